"""NumPy's structured dtypes."""

import unittest

import cases
import numpy as np
import strake

AFFINE = np.dtype([("a", "f8"), ("b", "f8")])
PACKED = np.dtype([("tag", "i1"), ("x", "f8"), ("name", "S3"), ("z", "c8")])


def table(n):
    rng = np.random.default_rng(n)
    rows = np.zeros(n, PACKED)
    rows["tag"], rows["x"] = rng.integers(-1, 2, (2, n))
    rows["name"], rows["z"] = (
        rng.choice([b"a", b"ab", b"b"], n),
        1j * rng.integers(2, size=n),
    )
    return rows


class Records(cases.Library, unittest.TestCase):
    def test_a_scan_finds_the_typedef_by_its_fields(self):
        maps = np.zeros((3, 2), AFFINE)
        maps["a"], maps["b"] = 10, [[1, 4], [2, 5], [3, 6]]
        options = {"source": cases.AFFINE, "op": "compose"}
        found = strake.scan(maps, axis=0, **options)
        self.assertEqual(found.dtype, AFFINE)
        self.assertEqual(found["b"].tolist(), [[1, 4], [12, 45], [123, 456]])
        self.assertEqual(strake.reduce(maps[0], init=(1, 9), **options), (100, 914))
        self.assertEqual(
            strake.reduce(strake.Struct("affine", maps[0]), **options), (100, 14)
        )
        made = strake.transform(
            np.ones(1), source=cases.AFFINE, fn="halve", dtype=AFFINE
        )
        self.assertEqual(made.tolist(), [(0.5, 1)])

    def test_a_typedef_that_differs_is_refused(self):
        options = {"source": cases.AFFINE, "op": "compose"}
        for fields in ([("b", "f8"), ("a", "f8")], [("a", "i8"), ("b", "f8")]):
            with self.assertRaisesRegex(strake.CompileError, "the dtype has"):
                strake.scan(np.zeros(2, fields), **options)
        with self.assertRaisesRegex(strake.InvalidError, "align=True"):
            strake.scan(np.zeros(2, [("a", "i1"), ("b", "f8")]), **options)
        with self.assertRaisesRegex(strake.UnsupportedError, "objects"):
            strake.sort(np.zeros(2, [("a", "O")]))
        self.assertRaises(strake.InvalidError, strake.cumsum, np.zeros(2, AFFINE))

    def test_records_move_and_sort_with_no_source(self):
        rows = table(300)
        self.same(strake.sort(rows), np.sort(rows))
        self.same(strake.unique(rows), np.unique(rows))
        self.same(
            strake.sort(rows["x"], rows)[1], rows[np.argsort(rows["x"], kind="stable")]
        )
        self.same(strake.copy_if(rows, rows["tag"]), rows[rows["tag"] != 0])
        self.same(strake.transform(rows[::-2]), rows[::-2])
        strake.fill(rows[:2], (1, 2.5, b"c", 1j))
        strake.fill(rows[2:], rows[0])
        self.assertEqual(set(rows.tolist()), {(1, 2.5, b"c", 1j)})

    def test_a_field_that_is_not_aligned(self):
        rows = table(60).reshape(20, 3)
        expected = rows.copy()
        for axis in (0, 1):
            expected["x"] = np.cumsum(expected["x"], axis)
            strake.cumsum(rows["x"], axis, out=rows["x"])
            self.same(rows, expected)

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

    def test_the_fields_that_a_view_omits_are_kept(self):
        # In the second, the omitted field lies where a C struct has its padding.
        for kinds in (("f8", "f8", "f8"), ("i1", "i1", "f8")):
            dtype = np.dtype(list(zip("abc", kinds)), align=True)
            new = np.array([(1, 0, 8), (3, 0, 7)], dtype)[["a", "c"]]
            for number, write in enumerate(
                [
                    lambda out, new=new: strake.transform(new, out=out),
                    lambda out, new=new: strake.copy_if(new, 1, out=out),
                    lambda out, new=new: strake.sort(new["a"], new, out_values=out),
                    lambda out: strake.sort(out, out=out),
                    lambda out: (
                        strake.fill(out, (1, 8)),
                        strake.fill(out[1:], (3, 7)),
                    ),
                ]
                * 2
            ):
                with self.subTest(kinds=kinds, number=number):
                    rows = np.array([(3, 2, 7), (1, 4, 8)], dtype)
                    write(rows[["a", "c"]])
                    self.assertEqual(rows.tolist(), [(1, 2, 8), (3, 4, 7)])

    def test_a_scan_of_a_view_of_some_fields(self):
        dtype = np.dtype([("a", "i1"), ("b", "i1"), ("c", "f8")], align=True)
        source = """typedef struct { int8_t a; double c; } pair;
        pair add(pair x, pair y) { return (pair){(int8_t)(x.a + y.a), x.c + y.c}; }"""
        rows = np.array([(1, 2, 3), (1, 4, 3), (0, 6, 0)], dtype)
        view = rows[["a", "c"]]
        self.same(strake.scan(1, keys=view), np.array([1, 2, 1]))
        strake.scan(view[:2], source=source, op="add", out=view[:2], total=view[2:])
        self.assertEqual(rows.tolist(), [(1, 2, 3), (2, 4, 6), (2, 6, 6)])

"""The algorithms that have names of their own, on chosen inputs."""

import itertools

import cases
import numpy as np
import strake

NAN = np.nan


def recurrence(a, b, initial=0.0):
    """Along the first axis."""
    h = np.empty(np.broadcast(a, b).shape, np.result_type(a, b))
    for t, (factor, term) in enumerate(zip(*np.broadcast_arrays(a, b))):
        h[t] = initial = factor * initial + term
    return h


class Cases(cases.Library):
    def array(self, *items, dtype=None):
        return self.put(np.array(items, dtype))

    def holds(self, found, *items):
        np.testing.assert_array_equal(self.get(found), np.array(items))

    def test_cumprod(self):
        x = np.array([[1 + 1j, 2], [1j, 3], [2, -1j]])
        self.same(strake.cumprod(self.put(x), 0), np.cumprod(x, 0))
        self.same(strake.cumprod(self.put(x)), np.cumprod(x))
        self.holds(
            strake.scan(self.put(x[:, 0].copy()), op="*", exclusive=True),
            1,
            1 + 1j,
            1j - 1,
        )
        self.same(
            strake.cumprod(self.array(100, 100, dtype="int8")), np.array([100, 10000])
        )

    def test_where_a_running_extreme_came_from(self):
        x = self.array(1, 3, 3, 2, NAN, 9, NAN)
        values, indices = strake.cummax(x, return_indices=True)
        self.holds(values, 1, 3, 3, 3, NAN, NAN, NAN)
        self.holds(indices, 0, 1, 2, 2, 4, 4, 6)
        table = self.array([2, 5], [1, 7], [1, 6])
        found = strake.cummin(table, 0, reverse=True, return_indices=True)
        self.holds(found.values, [1, 5], [1, 6], [1, 6])
        self.holds(found.indices, [1, 0], [1, 2], [2, 2])

    def test_linear_recurrence(self):
        rng = np.random.default_rng(3)
        a, b, start = rng.uniform(-1, 1, (600, 1)), rng.random((600, 5)), rng.random(5)
        for found, expected in [
            (strake.linear_recurrence(self.put(a), self.put(b), 0), recurrence(a, b)),
            (
                strake.linear_recurrence(
                    0.5, self.put(b.T.copy()), initial=self.put(start), reverse=True
                ),
                recurrence(0.5, b[::-1], start)[::-1].T,
            ),
            (
                strake.linear_recurrence(0.5j, self.put(b), 0, initial=2),
                recurrence(0.5j, b, 2),
            ),
        ]:
            np.testing.assert_allclose(self.get(found), expected, atol=1e-12)

    def test_your_own_operator_along_a_leading_axis(self):
        x = cases.digits(20, 3, dtype="float64")
        options = {
            "source": cases.AFFINE,
            "map": "halve",
            "op": "compose",
            "finish": "offset",
        }
        accumulator = strake.Struct("affine", np.zeros(2))
        found = strake.scan(
            self.put(x), axis=0, reverse=True, accumulator=accumulator, **options
        )
        self.same(found, recurrence(0.5, x[::-1])[::-1])

    def test_an_index_stays_with_its_item(self):
        x = cases.digits(4, 5, dtype="int64")
        options = {
            "source": "int64_t f(int64_t x, uint64_t i) { return x * i; }",
            "map": "f",
        }
        weighted = x * np.arange(20).reshape(4, 5)
        self.same(
            strake.scan(self.put(x), strake.Index(), axis=0, **options),
            np.cumsum(weighted, 0),
        )
        found = strake.scan(self.put(x), strake.Index(), reverse=True, **options)
        self.same(found, np.cumsum(weighted.ravel()[::-1])[::-1].reshape(4, 5))

    def test_reverse_with_rows_and_keys(self):
        x = self.array(1, 2, 3, 4)
        self.holds(strake.scan(x, row_length=2, reverse=True), 3, 2, 7, 4)
        self.holds(
            strake.scan(x, keys=self.array(0, 1, 1, 1), reverse=True), 1, 9, 7, 4
        )
        for options in ({"row_length": 3}, {"offsets": self.array(0, 4)}):
            self.assertRaises(
                strake.InvalidError, strake.scan, x, reverse=True, **options
            )

    def test_segments_and_a_limit_in_a_transform(self):
        out = self.array(9, 9, 9, 9, 9, 9)
        strake.transform(strake.Segment(), offsets=self.array(0, 2, 2, 5), out=out)
        self.holds(out, 0, 0, 2, 2, 2, 9)
        strake.transform(strake.Position(), row_length=4, out=out)
        self.holds(out, 0, 1, 2, 3, 0, 1)
        table = self.put(np.zeros((2, 4), "int64"))
        strake.transform(7, out=table[:, :3], limit=self.array(4))
        self.holds(table, [7, 7, 7, 0], [7, 0, 0, 0])

    def test_adjacent_difference(self):
        self.holds(strake.adjacent_difference(self.array(1, 4, 9)), 1, 3, 5)
        self.holds(
            strake.adjacent_difference(self.array(1j, 4, 9j)), 1j, 4 - 1j, 9j - 4
        )
        self.holds(
            strake.adjacent_difference(self.array(True, False, False)),
            True,
            True,
            False,
        )

    def test_adjacent_difference_in_other_types(self):
        source = "double mean(int64_t a, int64_t b) { return (a + b) / 2.0; }"
        self.holds(
            strake.adjacent_difference(self.array(1, 2), source=source, op="mean"),
            1,
            1.5,
        )
        out = self.array(0, 0)
        self.holds(strake.adjacent_difference(self.array(0.6, 1.2), out=out), 0, 0)
        self.holds(
            strake.adjacent_difference(self.array(2, 1, dtype="uint8"), dtype=int),
            2,
            -1,
        )

    def test_sorts_of_segments_and_by_less(self):
        x, offsets = self.array(4, 9, 1, 7, 0), self.array(0, 3, 3, 4)
        self.holds(strake.sort(x, offsets=offsets), 1, 4, 9, 7, 0)
        self.holds(strake.argsort(x, offsets=offsets), 2, 0, 1, 0, -1)
        values, indices = strake.topk(x, 2, offsets=offsets)
        self.holds(values, [9, 4], [0, 0], [7, 0])
        self.holds(indices, [1, 0], [-1, -1], [0, -1])
        source = "bool nearer(int64_t a, int64_t b, int64_t to) { return (a - to) * (a - to) < (b - to) * (b - to); }"
        self.holds(
            strake.sort(x, source=source, less="nearer", context=[6]), 7, 4, 9, 1, 0
        )
        self.assertRaisesRegex(strake.InvalidError, "k: 6", strake.topk, x, 6)

    def test_nans_of_either_sign_sort_last(self):
        with np.errstate(invalid="ignore"):
            x = np.sqrt([4.0, -1, 1])
        self.holds(strake.sort(self.put(x)), 1, 2, NAN)
        self.holds(strake.sort(self.put(-x), descending=True), NAN, -1, -2)

    def test_lexsort(self):
        keys = cases.digits(3, 200, dtype="float32")
        self.same(strake.lexsort(self.put(keys)), np.lexsort(keys))
        columns = [self.put(keys[0]), self.put(keys[1].astype("int8"))]
        found = strake.lexsort(columns, descending=[True, False])
        self.same(found, np.lexsort([-keys[0], keys[1]]))

    def test_merges_and_sets(self):
        a, b = self.array(1, 2, 2, 2, 6), self.array(2, 2, 6, 6, 9)
        self.holds(strake.merge(a, b, keep="union"), 1, 2, 2, 2, 6, 6, 9)
        self.holds(strake.merge(a, b, keep="intersection"), 2, 2, 6)
        self.holds(strake.merge(a, b, keep="difference"), 1, 2)
        self.holds(strake.merge(a, b, keep="symmetric_difference"), 1, 2, 6, 9)
        keys, values = strake.merge(self.array(2, 5), self.array(2, 2.5), a[:2], b[3:])
        self.holds(keys, 2, 2, 2.5, 5)
        self.holds(values, 1, 6, 9, 2)

    def test_a_needle_is_not_narrowed(self):
        keys = self.array(1, 2, 3, dtype="int8")
        for needle in (2, 2.5, 1000, -1e300, NAN):
            self.assertEqual(
                int(strake.searchsorted(keys, needle)),
                np.searchsorted([1, 2, 3], needle),
            )

    def test_selecting_by_flags(self):
        x, flags = self.array(5, 6, 7, 8), self.array(False, True, False, True)
        self.holds(strake.copy_if(x, flags), 6, 8)
        items, places, count = strake.stable_partition(x, strake.Index(), flags)
        self.holds(items, 6, 8, 5, 7)
        self.holds(places, 1, 3, 0, 2)
        self.assertEqual(count, 2)
        self.assertEqual(strake.find(flags), 1)
        self.assertIsNone(strake.find(x[1::2], source=cases.IS_ODD, when="is_odd"))

    def test_a_short_output_is_refused_before_any_write(self):
        x, out = self.array(1, 2, 3, 5), self.array(0, 0)
        options = {"source": cases.IS_ODD, "when": "is_odd"}
        with self.assertRaisesRegex(strake.InvalidError, "only the first 2 of 3"):
            strake.copy_if(x, out=out, **options)
        self.holds(out, 0, 0)
        self.holds(strake.copy_if(x[:2], out=out[:1], **options), 1)
        self.holds(out, 1, 0)

    def test_nothing_kept_needs_no_room(self):
        x, count = self.array(2, 4), self.array(-1)
        options = {"source": cases.IS_ODD, "when": "is_odd", "out": x[:0]}
        self.assertEqual(len(strake.copy_if(x, **options)), 0)
        strake.copy_if(x, count=count, **options)
        self.holds(count, 0)

    def test_unique_consecutive(self):
        x = self.array(1, 1, 0.0, -0.0, NAN, -NAN, 1)
        self.holds(strake.unique_consecutive(x), 1, 0, NAN, NAN, 1)
        options = {"return_inverse": True, "return_counts": True, "equal_nan": True}
        values, inverse, counts = strake.unique_consecutive(x, **options)
        self.holds(values, 1, 0, NAN, 1)
        self.holds(inverse, 0, 0, 1, 1, 2, 2, 3)
        self.holds(counts, 2, 2, 2, 1)
        self.holds(strake.unique(self.array(1j, 2, 1j, -0.0, 0)), 0, 1j, 2)

    def test_reduce_by_key(self):
        first, second, x = cases.digits(3, 300) // 2
        runs = [
            (key, [row[2] for row in run])
            for key, run in itertools.groupby(
                zip(first, second, x), lambda row: row[:2]
            )
        ]
        keys, sums = strake.reduce_by_key(
            (self.put(first), self.put(second)), self.put(x)
        )
        self.holds(keys[1], *(key[1] for key, _ in runs))
        self.same(sums, np.array([sum(run) for _, run in runs], "int64"))
        keys, lengths = strake.reduce_by_key(self.array(7, 7, 2), 1)
        self.holds(keys, 7, 2)
        self.holds(lengths, 2, 1)

    def test_few_kept_of_many_do_not_hold_the_rest(self):
        found = self.get(
            strake.unique_consecutive(self.put(np.arange(400_000) // 100_000))
        )
        self.assertEqual(found.tolist(), [0, 1, 2, 3])
        self.assertLess(getattr(found.base, "nbytes", 0), 1000)

    def test_bincount(self):
        x, weights = (
            cases.digits(1000),
            cases.digits(1000, dtype="float32")[::-1].copy(),
        )
        self.same(strake.bincount(self.put(x)), np.bincount(x))
        self.same(
            strake.bincount(self.put(x), self.put(weights), 6),
            np.bincount(x, weights, 6),
        )
        self.same(strake.bincount(self.put(x[:0])), np.bincount(x[:0]))
        self.assertRaisesRegex(
            strake.InvalidError, "negative", strake.bincount, self.put(x - 1)
        )

    def test_histogram(self):
        on_edges = np.linspace(-1, 1, 301)
        for x, bins, range in [
            (np.arange(11), 4, None),
            (on_edges, 30, None),
            (on_edges.astype("float32"), 20, (-0.9, 0.7)),
            (np.append(on_edges, NAN), [-np.inf, -0.5, 0, 0, 0.1, 1], None),
            (np.ones(3), 2, None),
            (on_edges[:0], 2, None),
        ]:
            with self.subTest(bins=bins):
                found, expected = (
                    strake.histogram(self.put(x), bins, range),
                    np.histogram(x, bins, range),
                )
                self.same(found[0], expected[0])
                self.same(found[1], expected[1])
        x = self.put(np.arange(8.0))
        self.holds(strake.histogram(x, x[::3], weights=x)[0], 3, 18)
        self.assertRaises(strake.InvalidError, strake.histogram, self.array(1, NAN))

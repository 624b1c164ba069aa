"""Tests against NumPy's own functions, for arrays of any library and on any device."""

import numpy as np
import strake

NUMBERS = ["int8", "int16", "int32", "int64", "uint8", "float16", "float32", "float64"]
SAXPY = "float saxpy(float a, float x, float y) { return a * x + y; }"
IS_ODD = "bool is_odd(int64_t x) { return x & 1; }"
AFFINE = """
typedef struct { double a, b; } affine;
affine compose(affine f, affine g) { return (affine){g.a * f.a, g.a * f.b + g.b}; }
affine halve(double x) { return (affine){0.5, x}; }
double offset(affine f, double x) { return f.b; }
"""


def digits(*shape, dtype="int32"):
    """Small enough that sums are exact in any order."""
    return np.random.default_rng(shape).integers(0, 4, shape).astype(dtype)


class Library:
    """Mixed into a TestCase whose put() copies a NumPy array into its library."""

    has_negative_strides = True

    def get(self, array):
        return np.asarray(array)

    def same(self, found, expected):
        np.testing.assert_array_equal(self.get(found), expected, strict=True)


class Cases(Library):
    def test_cumsum_of_each_type(self):
        for dtype in [*NUMBERS, "bool"]:
            for n in (0, 1, 500):
                with self.subTest(dtype=dtype, n=n):
                    x = digits(n, dtype=dtype)
                    given = self.put(x)
                    found = strake.cumsum(given)
                    self.assertIs(type(found), type(given))
                    self.same(found, np.cumsum(x))

    def test_cumsum_of_many_items(self):
        x = digits(3_000_001, dtype="float32")
        self.same(strake.cumsum(self.put(x)), np.cumsum(x))

    def test_cumsum_axes(self):
        x = digits(3, 5, 37)
        self.same(strake.cumsum(self.put(x)), np.cumsum(x))
        self.same(strake.cumsum(self.put(x), -1), np.cumsum(x, -1))
        self.same(strake.cumsum(self.put(x), 0), np.cumsum(x, 0))
        for error in (strake.InvalidError, IndexError):
            self.assertRaisesRegex(error, "axis", strake.cumsum, self.put(x), 3)

    def test_an_axis_is_an_integer(self):
        for function in (strake.cumsum, strake.sort):
            for axis in (0.0, ()):
                self.assertRaises(TypeError, function, self.put(digits(3, 4)), axis)

    def test_cumsum_into_a_shifted_view_of_its_input(self):
        x = digits(100, dtype="int64")
        for _ in range(3):
            given = self.put(x.copy())
            strake.cumsum(given[:-1], out=given[1:])
            self.same(given[1:], np.cumsum(x[:-1]))

    def test_totals_along_an_axis_need_their_shape(self):
        x = digits(2, 3, 4, dtype="int64")
        wrong = self.put(np.zeros((3, 2), "int64"))
        with self.assertRaisesRegex(strake.InvalidError, "out has the shape"):
            strake.reduce(self.put(x), axis=2, out=wrong)
        with self.assertRaisesRegex(strake.InvalidError, "total has the shape"):
            strake.scan(self.put(x), axis=2, total=wrong)
        for shape in ((2, 3), (2, 3, 1), (6,)):
            out = strake.reduce(
                self.put(x), axis=2, out=self.put(np.zeros(shape, "int64"))
            )
            self.same(out, x.sum(2).reshape(shape))

    def test_with_an_axis_a_column_and_a_row_broadcast(self):
        v = np.arange(1.0, 4)
        given = self.put(v[:, None]), self.put(v)
        times = {"source": "double f(double a, double b) { return a * b; }", "map": "f"}
        for axis in (0, 1):
            self.same(
                strake.reduce(*given, axis=axis, **times), np.outer(v, v).sum(axis)
            )
            self.same(
                strake.scan(*given, axis=axis, **times), np.outer(v, v).cumsum(axis)
            )

    def test_an_index_of_n_does_not_broadcast_a_column(self):
        column = self.put(np.arange(1.0, 4)[:, None])
        times = {"source": "double f(double a, double b) { return a * b; }", "map": "f"}
        found = strake.scan(column, strake.Index(3), axis=0, **times)
        self.same(found, np.array([[0.0], [2], [8]]))

    def test_keepdims_changes_no_total(self):
        given = self.put(np.arange(1.0, 4)[:, None]), self.put(np.array([1.0, 10, 100]))
        times = {"source": "double f(double a, double b) { return a * b; }", "map": "f"}
        self.assertEqual(strake.reduce(*given, **times), 321)
        self.same(strake.reduce(*given, keepdims=True, **times), np.array([[321.0]]))

    def test_floats_have_the_bits_of_seq(self):
        x = np.random.default_rng(1).standard_normal(100_003, dtype="float32")
        expected = strake.cumsum(x, policy="seq")
        self.same(strake.cumsum(self.put(x)), expected)
        self.assertEqual(strake.reduce(self.put(x)), expected[-1])

    def test_a_column_is_written_in_place(self):
        x = digits(100, 3)
        given = self.put(x)
        column = given[:, 1]
        self.assertIs(strake.scan(column, out=column), column)
        x[:, 1] = np.cumsum(x[:, 1])
        self.same(given, x)

    def test_exclusive_scan_with_init_and_total(self):
        x = digits(1000)
        total = self.put(np.zeros(1, "int64"))
        found = strake.scan(self.put(x), exclusive=True, init=7, total=total)
        self.same(found, 7 + np.cumsum(x) - x)
        self.same(total, np.array([7 + x.sum()]))

    def test_segmented_scans(self):
        x = self.put(np.arange(1, 7))
        expected = np.array([1, 3, 3, 7, 12, 6])
        self.same(strake.scan(x, keys=self.put(np.array([8, 8, 2, 2, 2, 8]))), expected)
        totals = self.put(np.zeros(4, "int64"))
        offsets = self.put(np.array([0, 2, 2, 5, 6]))
        self.same(strake.scan(x, offsets=offsets, total=totals), expected)
        self.same(totals, np.array([3, 0, 12, 6]))
        self.same(strake.scan(x, op="*", row_length=4), np.array([1, 2, 6, 24, 5, 30]))

    def test_scan_of_structs(self):
        pairs = np.stack([np.full(20, 0.5), digits(20)], axis=1)
        expected = pairs.copy()
        for i in range(1, 20):
            expected[i] = 0.5 * expected[i - 1] + [0, pairs[i, 1]]
        given = strake.Struct("affine", self.put(pairs))
        self.same(strake.scan(given, source=AFFINE, op="compose"), expected)
        total = strake.reduce(given, source=AFFINE, op="compose")
        self.assertEqual(total, tuple(expected[-1]))
        found = strake.scan(
            self.put(pairs[:, 1].copy()),
            source=AFFINE,
            map="halve",
            op="compose",
            finish="offset",
            accumulator=strake.Struct("affine", np.zeros(2)),
        )
        self.same(found, expected[:, 1])

    def test_reduce(self):
        x = digits(7, 11)
        given = self.put(x)
        self.assertEqual(strake.reduce(given), x.sum())
        self.assertEqual(strake.reduce(given, op="min", init=-3), -3)
        self.assertEqual(strake.reduce(given[:0]), 0)
        self.same(strake.reduce(given, row_length=11), x.sum(axis=1))
        times = "int64_t times(int64_t a, int64_t b) { return a * b; }"
        dot = strake.reduce(given, given, source=times, map="times")
        self.assertEqual(dot, (x * x).sum())
        offsets = self.put(np.array([0, 11, 77]))
        found = strake.reduce(given, offsets=offsets)
        self.same(found, np.array([x[0].sum(), x[1:].sum()]))

    def test_fill(self):
        for dtype in [*NUMBERS, "bool"]:
            with self.subTest(dtype=dtype):
                x = np.zeros((6, 9, 5), dtype)
                given = self.put(x)
                strake.fill(given[1::2, :, 1:4], 3)
                x[1::2, :, 1:4] = 3
                self.same(given, x)
        pairs = self.put(np.zeros((4, 2)))
        value = strake.Struct("affine", np.array([1.0, 2.0]))
        strake.fill(strake.Struct("affine", pairs), value)
        self.same(pairs, np.tile([1.0, 2.0], (4, 1)))
        strake.fill(strake.Struct("affine", pairs[:1]), (3, 4))
        self.same(pairs[:2], np.array([[3.0, 4], [1, 2]]))
        self.assertRaises(
            strake.InvalidError, strake.fill, strake.Struct("affine", pairs), (1, 2, 3)
        )

    def test_transform(self):
        x, y = digits(5, 40, dtype="float32"), np.ones((5, 40), "float32")
        for a in (2, 2.0, np.float32(2), np.array(2.0), self.put(np.array(2.0))):
            found = strake.transform(
                a, self.put(x), self.put(y), source=SAXPY, fn="saxpy"
            )
            self.same(found, 2 * x + y)
        self.same(strake.transform(self.put(x), dtype="int8"), x.astype("int8"))

    def test_transform_with_when_and_two_outputs(self):
        source = (
            IS_ODD
            + "void halves(int64_t x, int64_t *q, int64_t *r) { *q = x / 2; *r = 1; }"
        )
        out = (self.put(np.full(4, -1)), self.put(np.full(4, -1)))
        strake.transform(
            strake.Index(), source=source, fn="halves", when="is_odd", out=out
        )
        self.same(out[0], np.array([-1, 0, -1, 1]))
        self.same(out[1], np.array([-1, 1, -1, 1]))

    def test_for_each_scatters(self):
        source = "void square(uint64_t i, int64_t *to) { to[3 - i] = i * i; }"
        to = self.put(np.zeros(4, "int64"))
        strake.for_each(strake.Index(4), strake.Pointer(to), source=source, fn="square")
        self.same(to, np.array([9, 4, 1, 0]))

    def test_copy_if(self):
        x = digits(5000)
        odd = x[x % 2 == 1]
        self.same(strake.copy_if(self.put(x), source=IS_ODD, when="is_odd"), odd)
        count, out = self.put(np.zeros(1, "int64")), self.put(np.full(12, -1, "int32"))
        strake.copy_if(
            self.put(x), source=IS_ODD, when="is_odd", out=out[:10], count=count
        )
        self.same(count, np.array([len(odd)]))
        self.same(out, np.append(odd[:10], np.int32([-1, -1])))

    def test_sort(self):
        x = digits(5000, dtype="float32")
        given = self.put(x)
        keys, order = strake.sort(given, self.put(np.arange(5000)), descending=True)
        self.same(order, np.argsort(-x, kind="stable"))
        self.same(keys, np.sort(x)[::-1])
        self.same(given, x)
        strake.sort(given, out=given)
        self.same(given, np.sort(x))

    def test_sort_of_strided_arrays(self):
        for dtype in NUMBERS:
            with self.subTest(dtype):
                x = digits(15000, dtype=dtype)
                given = self.put(x)
                self.same(strake.sort(given[::3]), np.sort(x[::3]))
                keys, values = strake.sort(given[::3], self.put(np.arange(10000))[::2])
                self.same(keys, np.sort(x[::3]))
                self.same(values, 2 * np.argsort(x[::3], kind="stable"))
                self.same(given, x)

    def test_sort_of_columns_in_place(self):
        table = digits(5000, 3)
        given = self.put(table)
        keys, values = given[:, 2], given[:, 0]
        strake.sort(keys, values, descending=True, out=keys, out_values=values)
        table[:, ::2] = table[np.argsort(-table[:, 2], kind="stable"), ::2]
        self.same(given, table)

    def test_sort_of_structs_by_a_field(self):
        table = digits(5000, 3)
        given = self.put(table)
        keys, rows = strake.sort(given[:, 1], strake.Struct("row", given))
        self.same(keys, np.sort(table[:, 1]))
        self.same(rows, table[np.argsort(table[:, 1], kind="stable")])

    def test_warm_up_compiles_and_writes_nothing(self):
        x = self.put(np.ones(5, "int64"))
        with strake.warm_up():
            strake.cumsum(x, out=x)
            with self.assertRaises(strake.CompileError):
                strake.scan(x, source="int broken(int a, int b) { oops; }", op="broken")
        self.same(x, np.ones(5, "int64"))
        self.same(strake.cumsum(x, out=x), np.arange(1, 6))

    def test_bad_calls_raise_and_write_nothing(self):
        x = self.put(np.ones(6, "int32"))
        invalid, unsupported = strake.InvalidError, strake.UnsupportedError
        for error, message, call in [
            (invalid, "out has the shape", lambda: strake.scan(x, out=x[:5])),
            (invalid, "keys has the shape", lambda: strake.scan(x, keys=x[:2])),
            (invalid, "overlaps", lambda: strake.scan(x[:5], out=x[1:])),
            (
                invalid,
                "out has 1 items, not 3",
                lambda: strake.reduce(x, row_length=2, out=x[:1]),
            ),
            (
                invalid,
                "total has 1 items",
                lambda: strake.scan(x, row_length=2, total=x[:1]),
            ),
            (invalid, "values has 2 items", lambda: strake.sort(x, x[:2])),
            (invalid, "row_length", lambda: strake.scan(x, row_length=-1)),
            (invalid, "offsets is empty", lambda: strake.scan(x, offsets=x[:0])),
            (invalid, "value", lambda: strake.fill(x, 2**40)),
            (invalid, "value", lambda: strake.fill(x, 1.5)),
            (
                invalid,
                "no function g",
                lambda: strake.transform(x, source=SAXPY, fn="g"),
            ),
            (invalid, "NUL", lambda: strake.scan(x, op="+\0")),
            (invalid, "dtype", lambda: strake.scan(x, out=x, dtype="int8")),
            (unsupported, "8 inputs", lambda: strake.transform(*[x] * 9)),
            (
                strake.UnavailableError,
                "unknown policy",
                lambda: strake.scan(x, policy="tpu"),
            ),
            (
                strake.CompileError,
                "oops",
                lambda: strake.transform(
                    x, source="int f(int x) { return oops; }", fn="f", out=x
                ),
            ),
            (TypeError, r"in\[1\]", lambda: strake.transform(x, [1, 2])),
        ]:
            with self.subTest(message), self.assertRaisesRegex(error, message):
                call()
        self.same(x, np.ones(6, "int32"))

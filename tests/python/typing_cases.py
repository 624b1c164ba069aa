"""A result's type, and the values that a wrong type would lose."""

import cases
import numpy as np
import strake

WEIGH = "double weigh(int64_t w, double x) { return w * x; }"
HALF = """
#if 0
int half(int x);
#endif
#define REAL double
typedef REAL real;
real half(int64_t x) { return x / 2.0; }
"""
MAPS = """
int whole(double x) { return (int)x; }
int64_t wide(double x) { return (int64_t)x; }
int odd_past_float(double x) { return 16777217; }
uint8_t flag(int64_t x) { return x > 0; }
uint64_t big_flag(int64_t x) { return x > 0; }
bool is_positive(double x) { return x > 0; }
float times(float a, float b) { return a * b; }
float look_up(float at, const float *table) { return table[(int)at]; }
int add(int a, int b) { return a + b; }
"""


class Cases(cases.Library):
    def test_the_type_is_the_functions(self):
        ones, halves = self.put(np.ones(3, "int64")), self.put(np.full(3, 0.5))
        self.assertEqual(strake.reduce(ones, halves, source=WEIGH, map="weigh"), 1.5)
        self.same(
            strake.scan(ones, halves, source=WEIGH, map="weigh"),
            np.array([0.5, 1, 1.5]),
        )
        self.same(strake.transform(ones, source=HALF, fn="half"), np.full(3, 0.5))
        self.same(strake.copy_if(ones, source=HALF, fn="half"), np.full(3, 0.5))
        self.same(
            strake.reduce_by_key(ones, ones, source=HALF, map="half")[1],
            np.array([1.5]),
        )
        self.same(
            strake.transform(ones, source=HALF, fn="half", dtype="int8"),
            np.zeros(3, "int8"),
        )

    def test_the_first_arrays_type_stays_if_it_loses_nothing(self):
        for given, fn, expected in [
            ("float64", "whole", "float64"),
            ("int64", "whole", "int64"),
            ("float32", "is_positive", "float32"),
            ("int16", "flag", "int16"),
            ("float32", "whole", "int32"),
            ("float64", "wide", "int64"),
            ("uint8", "whole", "int32"),
        ]:
            with self.subTest(given=given, fn=fn):
                x = self.put(np.ones(2, given))
                for found in (
                    strake.transform(x, source=MAPS, fn=fn),
                    strake.copy_if(x, source=MAPS, fn=fn),
                    strake.scan(x, source=MAPS, map=fn, op="max"),
                ):
                    self.same(found, np.ones(2, expected))
        x = self.put(np.array([3, 4]))
        self.same(strake.scan(x, source=MAPS, map="flag", op="add"), np.array([1, 2]))
        self.same(strake.copy_if(strake.Index(), x), np.array([0, 1]))
        x = self.put(np.full(2, 3.0))
        self.same(strake.transform(x, x, source=MAPS, fn="times"), np.full(2, 9.0))

    def test_a_map_to_integers(self):
        def total(items, dtype, map, **options):
            x = self.put(np.array(items, dtype))
            return strake.reduce(x, source=MAPS, map=map, **options)

        offsets = self.put(np.array([0, 0, 2]))
        for real in ("float32", "float64"):
            for map in ("whole", "wide"):
                self.assertEqual(total([2**20] * 4, real, map, op="*"), 2.0**80)
                self.assertEqual(total([1, 2], real, map, init=0.5), 3.5)
            found = total([1, 2], real, "odd_past_float", op="max", offsets=offsets)
            self.same(found, np.array([-np.inf, 16777217]))
            self.assertEqual(total([1, 3], real, "whole", op="^"), 2)
        for dtype in ("int32", "int64", "float64"):
            for map in ("flag", "big_flag"):
                self.assertEqual(total([1, 2, 3], dtype, map, init=-10), -7)

    def test_a_16_bit_real_does_not_narrow_a_wider_array(self):
        items = np.array([1e5, 1.0001], "float32")
        half, full = self.put(np.ones(2, "float16")), self.put(items)
        for pair in ((half, full), (full, half)):
            self.same(strake.transform(*pair, source=MAPS, fn="times"), items)
            self.same(strake.scan(*pair, source=MAPS, map="times"), np.cumsum(items))
        found = strake.transform(half, strake.Pointer(full), source=MAPS, fn="look_up")
        self.same(found, items[[1, 1]])
        for found in (
            strake.transform(half, half, source=MAPS, fn="times"),
            strake.transform(1.0, half, source=MAPS, fn="times"),
            strake.copy_if(half, full),
        ):
            self.same(found, np.ones(2, "float16"))

    def test_a_wider_accumulator(self):
        x, ones = self.put(np.array([100, 100], "int8")), self.put(np.ones(70000, "f2"))
        self.assertEqual(strake.reduce(ones, accumulator="f4"), 70000)
        options = {"op": "max", "accumulator": "int32"}
        self.assertEqual(strake.reduce(x, init=1000, **options), 1000)
        self.same(strake.scan(x, init=1000, **options), np.int32([1000, 1000]))
        self.same(strake.scan(x, exclusive=True, **options), np.int32([-(2**31), 100]))
        self.same(strake.scan(x, **options), np.int8([100, 100]))
        self.same(strake.scan(x, accumulator="f8"), np.array([100, 200]))
        self.same(strake.scan(x, accumulator="f8", init=0.5), np.array([100.5, 200.5]))
        self.assertIs(type(strake.reduce(x, accumulator="f8")), int)
        x = self.put(np.full(2, 2**40))
        self.same(strake.scan(x, op="*", accumulator="f8"), 2.0 ** np.array([40, 80]))
        x = self.put(np.float32([1, 2**-30]))
        self.assertEqual(strake.reduce(x, accumulator="f8"), 1)
        self.same(strake.scan(x, accumulator="f8"), np.float32([1, 1]))

    def test_an_init_that_the_result_cannot_hold(self):
        def total(items, **options):
            return strake.reduce(self.put(np.array([1, 2], items)), **options)

        for items, options in [
            ("int64", {"init": 2**63}),
            ("int64", {"init": 1000, "dtype": "int8"}),
            ("int64", {"init": 1000, "accumulator": "int8"}),
            ("int64", {"init": 1000, "op": "max", "out": self.put(np.int8([0]))}),
            ("int64", {"init": np.nan}),
            ("int8", {"init": 1000, "op": "|"}),
            ("float16", {"init": 1e6, "op": "max"}),
            ("float16", {"init": 1e6}),
            ("float32", {"init": 1e300}),
        ]:
            with self.subTest(items=items, options=options):
                self.assertRaisesRegex(
                    strake.InvalidError, "init", total, items, **options
                )
        self.assertEqual(total("uint8", init=-10), -7)
        self.assertEqual(total("uint8", init=-1, op="max"), 2)
        self.assertEqual(total("uint8", init=-1, op="&"), 0)
        self.assertEqual(total("int32", init=2**63 - 1, op="min"), 1)
        self.assertEqual(total("float32", init=1e300, op="min"), 1)

    def test_a_batch_of_one_keeps_its_axis(self):
        w, x = np.array([1, 2, 3], "float32"), np.ones((1, 3), "float32")
        options = {"source": MAPS, "map": "times"}
        for pair in ((self.put(w), self.put(x)), (self.put(x), self.put(w))):
            for axis in (0, 1, -2):
                self.same(strake.reduce(*pair, axis=axis, **options), (w * x).sum(axis))
                self.same(
                    strake.scan(*pair, axis=axis, **options), (w * x).cumsum(axis)
                )
            self.same(strake.reduce(*pair, keepdims=True, **options), np.float32([[6]]))

    def test_cumsum_with_no_axes(self):
        x = self.put(np.array(3.0))
        self.same(strake.cumsum(x), np.array([3.0]))
        self.same(strake.cumsum(x, -1), np.array(3.0))

    def test_a_difference_does_not_wrap_on_its_way_to_an_output(self):
        x = self.put(np.uint8([200, 100]))
        for dtype in ("int64", "float32"):
            found = strake.adjacent_difference(x, out=self.put(np.zeros(2, dtype)))
            self.same(found, np.array([200, -100], dtype))

    def test_the_type_of_an_operator_and_of_finish(self):
        x = self.put(np.array([3, 4, 12]))
        source = "double norm(double a, double b) { return sqrt(a * a + b * b); }"
        self.assertEqual(strake.reduce(x[::2], source=source, op="norm"), np.sqrt(153))
        source = "double mean(int64_t sum, int64_t x, uint64_t i) { return sum / (i + 1.0); }"
        found = strake.scan(x, strake.Index(), source=source, finish="mean")
        self.same(found, np.array([3, 3.5, 19 / 3]))

    def test_an_operator_does_not_narrow_the_first_item(self):
        source = "bool either(int64_t a, int64_t b) { return a || b; }"
        self.same(
            strake.scan(self.put(np.array([256, 0])), source=source, op="either"),
            np.array([256, 1]),
        )

    def test_your_own_max(self):
        x = self.put(np.array([[1.5, 1], [-5, 2], [3, 0]]))
        for source, expected in [
            (
                "double max(double a, double b) { return fabs(b) > fabs(a) ? b : a; }",
                -5,
            ),
            ("static const int max = 3; /* not an operator */", 3),
        ]:
            self.assertEqual(strake.reduce(x, source=source, op="max"), expected)
            self.same(
                strake.reduce(x, source=source, op="max", axis=0),
                np.array([expected, 2.0]),
            )

    def test_an_init_is_not_narrowed(self):
        x = self.put(np.array([1, 2], "int8"))
        for options in ({"init": 0.5}, {"init": 1000, "op": "max"}, {"init": 1j}):
            self.assertRaisesRegex(
                strake.InvalidError, "dtype", strake.reduce, x, **options
            )
        self.assertEqual(strake.reduce(x, init=0.5, dtype=float), 3.5)
        self.assertEqual(strake.reduce(x, init=0.5, accumulator=float), 3.5)
        self.assertEqual(strake.reduce(x, init=np.inf, op="min"), 1)

    def test_only_the_result_converts_to_an_output(self):
        x, out = self.put(np.full(4, 0.6)), self.put(np.zeros(4, "int64"))
        self.same(strake.cumsum(x, out=out), np.array([0, 1, 1, 2]))
        self.same(strake.reduce(x, out=out[:1]), np.array([2]))
        self.same(strake.cumsum(x, dtype="int64"), np.zeros(4, "int64"))
        wide, narrow = self.put(np.array([3, 257])), self.put(np.zeros(1, "int8"))
        self.same(strake.reduce(wide, op="min", out=narrow), np.array([3], "int8"))
        with self.assertRaisesRegex(strake.InvalidError, "complex128 does not convert"):
            strake.cumsum(self.put(np.full(4, 1j)), out=x)

    def test_an_unused_source_is_refused(self):
        x = self.put(np.ones(3))
        for function in (
            strake.transform,
            strake.scan,
            strake.reduce,
            strake.copy_if,
            strake.sort,
            strake.argsort,
            strake.find,
            strake.stable_partition,
            strake.unique_consecutive,
            strake.adjacent_difference,
        ):
            with self.subTest(function.__name__):
                self.assertRaisesRegex(
                    strake.InvalidError, "source is given", function, x, source=WEIGH
                )
        self.assertRaises(strake.CompileError, strake.scan, x, source="oops", op="+")
        self.assertEqual(strake.reduce(x, source=WEIGH, op="+"), 3)
        self.assertRaisesRegex(
            strake.InvalidError, "out_values", strake.sort, x, out_values=x
        )

    def test_a_bool_is_0_or_1(self):
        flags, x = self.put(np.ones((2, 2), bool)), self.put(np.array([0, 2, 256]))
        twice = {"source": "int64_t twice(int64_t x) { return 2 * x; }"}
        both = {
            "source": "void both(int64_t x, uint8_t *a, uint8_t *b) { *a = x; *b = 7; }"
        }
        pair = (self.put(np.zeros(3, bool)), self.put(np.zeros(3, bool)))
        for number, (found, expected) in enumerate(
            [
                (strake.scan(flags, op="&", exclusive=True), [[1, 1], [1, 1]]),
                (
                    strake.scan(flags, op="min", exclusive=True, axis=0),
                    [[1, 1], [1, 1]],
                ),
                (strake.reduce(flags[:0], op="&", axis=0), [1, 1]),
                (
                    strake.reduce(flags[0], op="&", offsets=self.put(np.array([0, 0]))),
                    [1],
                ),
                (strake.transform(x, dtype=bool), [0, 1, 1]),
                (strake.transform(x, fn="twice", dtype=bool, **twice), [0, 1, 1]),
                (strake.scan(x, op="max", map="twice", dtype=bool, **twice), [0, 1, 1]),
                (strake.copy_if(x, dtype=bool), [1, 1]),
                (strake.transform(x, fn="both", out=pair, **both)[1], [1, 1, 1]),
            ]
        ):
            with self.subTest(number):
                self.assertEqual(self.get(found).dtype, bool)
                self.assertEqual(self.get(found).view("uint8").tolist(), expected)
        self.assertRaises(strake.InvalidError, strake.scan, flags, op="|", init=2)

    def test_complex_numbers_in_your_own_source(self):
        z = self.put(np.array([3 + 4j, 1j], "complex64"))
        source = "float size(complex64 z) { return sqrtf(z.real * z.real + z.imag * z.imag); }"
        self.same(
            strake.transform(z, source=source, fn="size"), np.array([5, 1], "float32")
        )
        self.same(strake.cumsum(z, dtype="complex128"), np.array([3 + 4j, 3 + 5j]))
        strake.fill(z, 2j)
        self.assertEqual(strake.reduce(z, init=1), 1 + 4j)

    def test_a_name_stays_text(self):
        x = self.put(np.ones((2, 2)))
        for options in ({"map": "weigh(1, 2) + weigh"}, {"op": "0;"}):
            with self.assertRaisesRegex(strake.InvalidError, "identifier"):
                strake.scan(x, axis=0, source=WEIGH, **options)

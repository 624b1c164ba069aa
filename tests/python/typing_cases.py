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
            strake.transform(ones, source=cases.IS_ODD, fn="is_odd"), np.full(3, True)
        )
        self.same(
            strake.transform(ones, source=HALF, fn="half", dtype="int8"),
            np.zeros(3, "int8"),
        )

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

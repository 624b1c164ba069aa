"""The calls of release 0.1.0, with the results that it gave. Mend the package, not these."""

import unittest
import zlib

import numpy as np
import strake

SOURCE = """
typedef struct { int a, b; } affine;
affine compose(affine f, affine g) { return (affine){g.a * f.a, g.a * f.b + g.b}; }
affine digit(int x) { return (affine){10, x}; }
int plus(affine f, int x, int extra) { return f.b + extra; }
bool is_odd(int x) { return x & 1; }
int negate(int x) { return -x; }
void mirror(uint64_t i, int *to) { to[5 - i] = (int)i; }
"""


def ints(*items):
    return np.array(items or (3, 1, 4, 1, 5, 9), dtype=np.int32)


class Released(unittest.TestCase):
    def same(self, array, *items):
        self.assertEqual(array.tolist(), list(items))

    def test_real_bits(self):
        i = np.arange(1, 70001)
        x = (i * 7919 % 2003 - 1001).astype(np.float32) / i.astype(np.float32)
        for policy in ("seq", strake.Policy("cpu:threads=2")):
            sums = strake.cumsum(x, policy=policy)
            rows = strake.cumsum(x.reshape(70, 1000), axis=-1, policy=policy)
            self.assertEqual(zlib.crc32(sums.tobytes()), 0x71198470)
            self.assertEqual(zlib.crc32(rows.tobytes()), 0x1D2A2E23)
            self.assertEqual(strake.reduce(x, policy=policy), sums[-1])

    def test_fill_and_transform(self):
        x = ints()
        strake.fill(x[::2], 8)
        self.same(x, 8, 1, 8, 1, 8, 9)
        strake.transform(x, source=SOURCE, fn="negate", when="is_odd", out=x)
        self.same(x, 8, -1, 8, -1, 8, -9)
        self.assertEqual(strake.transform(x, dtype=np.float16).dtype, np.float16)
        strake.for_each(strake.Index(6), strake.Pointer(x), source=SOURCE, fn="mirror")
        self.same(x, 5, 4, 3, 2, 1, 0)

    def test_scan(self):
        x, out, total = ints(), ints(), ints(0)
        strake.scan(x, op="*", exclusive=True, init=2, total=total, out=out)
        self.same(out, 2, 6, 6, 24, 24, 120)
        self.same(total, 1080)
        self.assertEqual(strake.cumsum(x).dtype, np.int64)
        self.same(strake.scan(x, row_length=4), 3, 4, 8, 9, 5, 14)
        self.same(strake.scan(x, keys=ints(7, 7, 2, 2, 2, 7)), 3, 4, 4, 5, 10, 9)
        self.same(strake.scan(x, op="max", offsets=ints(0, 3, 6)), 3, 3, 4, 1, 5, 9)

    def test_structs(self):
        maps = strake.Struct("affine", ints(10, 1, 10, 2).reshape(2, 2))
        self.assertEqual(strake.reduce(maps, source=SOURCE, op="compose"), (100, 12))
        numbers = strake.scan(
            ints(1, 2, 3),
            5000,
            source=SOURCE,
            map="digit",
            map_inputs=1,
            op="compose",
            finish="plus",
            accumulator=strake.Struct("affine", ints(1, 0)),
            dtype=np.int32,
        )
        self.same(numbers, 5001, 5012, 5123)

    def test_reduce(self):
        x = ints()
        self.assertEqual(strake.reduce(x, source=SOURCE, map="negate", init=100), 77)
        self.same(strake.reduce(x, op="min", row_length=4), 1, 5)
        self.same(strake.reduce(x, offsets=ints(0, 2, 2, 6)), 4, 0, 19)

    def test_copy_if(self):
        x, out, count = ints(), ints(), ints(0)
        options = {"source": SOURCE, "when": "is_odd", "fn": "negate"}
        self.same(strake.copy_if(x, **options), -3, -1, -1, -5, -9)
        self.same(
            strake.copy_if(x, **options, out=out, count=count), -3, -1, -1, -5, -9, 9
        )
        self.same(count, 5)

    def test_sort(self):
        x, keys, values = ints(), ints(), ints()
        self.same(strake.sort(x), 1, 1, 3, 4, 5, 9)
        strake.sort(x, ints(*range(6)), descending=True, out=keys, out_values=values)
        self.same(keys, 9, 5, 4, 3, 1, 1)
        self.same(values, 5, 4, 2, 0, 1, 3)

    def test_policies_and_errors(self):
        x = ints()
        with strake.warm_up():
            strake.fill(x, 0)
        self.same(x, 3, 1, 4, 1, 5, 9)
        self.assertEqual(strake.Policy("seq").backend, "seq")
        self.assertIn(strake.__version__, strake.describe("seq", rows=True))
        self.assertRaises(strake.UnavailableError, strake.Policy, "tpu")
        self.assertRaises(strake.InvalidError, strake.scan, x, out=x[:5])
        self.assertRaises(
            strake.CompileError,
            strake.transform,
            x,
            source="int f(int x) { oops }",
            fn="f",
        )
        self.assertTrue(issubclass(strake.InvalidError, ValueError))
        self.assertTrue(issubclass(strake.OutOfMemoryError, MemoryError))
        for error in (strake.UnsupportedError, strake.DeviceError):
            self.assertTrue(issubclass(error, strake.Error))

"""NumPy's arrays, and those of other libraries on the host."""

import ctypes
import gc
import importlib.util
import unittest
import weakref
from concurrent.futures import ThreadPoolExecutor

import all_cases
import cases
import numpy as np
import strake


class Foreign:
    """An array of an unknown library, from before DLPack 1.0."""

    def __init__(self, array, device=(1, 0)):
        self.array, self.device, self.shape = array, device, array.shape

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()

    def __dlpack_device__(self):
        return self.device


class NumPy(all_cases.AllCases, unittest.TestCase):
    def put(self, array):
        return array.copy()

    def test_wide_unsigned_types(self):
        for dtype in ("uint16", "uint32", "uint64"):
            x = np.array([np.iinfo(dtype).max, 2], dtype)
            self.same(strake.cumsum(x), np.cumsum(x))
            self.assertEqual(strake.reduce(x, op="max"), x[0])

    def test_reversed_and_broadcast_inputs(self):
        x = cases.digits(50)
        self.same(strake.cumsum(x[::-2]), np.cumsum(x[::-2]))
        self.same(strake.cumsum(np.broadcast_to(2, 3)), np.array([2, 4, 6]))

    def test_a_read_only_output_is_refused(self):
        x = np.ones(3)
        x.flags.writeable = False
        with self.assertRaisesRegex(strake.InvalidError, "out is read-only"):
            strake.fill(x, 0)

    def test_a_bool_output_that_could_wrap_is_refused(self):
        flags, x = np.ones(256, bool), np.array([0.5, 256, 2])
        out = np.zeros(256, bool)
        source = "bool p(double x) { return x != 0; }"
        for number, call in enumerate(
            [
                lambda: strake.reduce(flags, dtype=bool),
                lambda: strake.reduce(flags, out=out[:1]),
                lambda: strake.reduce(flags, accumulator=bool),
                lambda: strake.reduce(x, op="max", dtype=bool),
                lambda: strake.cumsum(flags, dtype=bool),
                lambda: strake.scan(flags, op="*", out=out),
                lambda: strake.scan(flags, total=out[:1]),
            ]
        ):
            with self.subTest(number):
                self.assertRaisesRegex(strake.UnsupportedError, "bool", call)
        self.assertFalse(out.any())
        self.assertIs(strake.reduce(flags, op="max"), True)
        self.same(strake.transform(flags), flags)
        self.same(strake.transform(x, source=source, fn="p", dtype=bool), flags[:3])

    def test_sort_of_reversed_and_repeated_items(self):
        x = cases.digits(5000)
        keys, values = strake.sort(x[::-1], np.arange(5000)[::-1])
        self.same(keys, np.sort(x))
        self.same(values, 4999 - np.argsort(x[::-1], kind="stable"))
        repeated = np.broadcast_to(x[:1], 5000)
        self.same(strake.sort(repeated), repeated)
        strake.sort(x, out=values.view("int32")[::-2])
        self.same(values.view("int32")[1::2], np.sort(x)[::-1])

    def test_other_spellings_of_a_dtype(self):
        x = np.ones(3, "int8")
        for dtype in ("f8", np.longlong):
            self.same(strake.cumsum(x, dtype=dtype), np.cumsum(x, dtype=dtype))
        for dtype in (">f8", "no such type"):
            self.assertRaises(strake.UnsupportedError, strake.cumsum, x, dtype=dtype)

    def test_fill_with_an_integer_past_64_bits(self):
        x = np.zeros(3)
        strake.fill(x, 10**20)
        self.same(x, np.full(3, 1e20))
        self.assertRaises(strake.InvalidError, strake.fill, np.zeros(3, int), 10**20)

    def test_no_op_is_a_sum(self):
        x = np.full(3, 100, "int8")
        self.same(strake.scan(x, op=None), np.cumsum(x))
        self.assertEqual(strake.reduce(x, op=None), 300)

    def test_an_alignment_does_not_wrap(self):
        pairs = strake.Struct("pair", np.zeros((3, 2)), align=2**64 + 8)
        with self.assertRaisesRegex(strake.InvalidError, "align: .* out of range"):
            strake.transform(pairs)

    def test_arrays_are_released(self):
        x = np.ones(3)
        reference = weakref.ref(x)
        gc.disable()
        self.addCleanup(gc.enable)
        strake.cumsum(x, out=x)
        del x
        self.assertIsNone(reference())

    def test_an_unknown_library(self):
        x = np.ones(3)
        strake.scan(Foreign(x), out=Foreign(x))
        self.same(x, np.array([1.0, 2, 3]))
        self.same(strake.scan(Foreign(x)), np.array([1.0, 3, 6]))
        with self.assertRaisesRegex(strake.UnsupportedError, "device type 10"):
            strake.fill(Foreign(x, (10, 0)), 0)
        with self.assertRaisesRegex(strake.InvalidError, "cannot reach"):
            strake.fill(Foreign(x, (2, 0)), 0, policy="cpu")

    def test_only_the_protocol(self):
        class Bare:
            def __dlpack__(self, **options):
                return np.array([3, 1, 2]).__dlpack__(**options)

        self.same(strake.cumsum(Bare()), np.array([3, 4, 6]))
        self.same(strake.sort(Bare()), np.array([1, 2, 3]))
        self.assertEqual(strake.reduce(Bare()), 6)

    def test_an_output_and_bins_with_only_the_protocol(self):
        x, out = np.array([1.0, 2]), np.zeros(2)
        self.same(strake.copy_if(x, np.array([0, 1]), out=Foreign(out)), x[1:])
        self.same(out, np.array([2.0, 0]))
        counts, _ = strake.histogram(x, Foreign(np.array([0, 1.5, 3])))
        self.same(counts, np.array([1, 1]))
        with self.assertRaisesRegex(strake.UnsupportedError, "masked"):
            strake.histogram(x, np.ma.array([0, 2, 9.0], mask=[0, 1, 0]))

    def test_any_byte_but_0_is_true(self):
        raw = np.uint8([[2, 0, 255], [1, 4, 0]])
        for number, function in enumerate(
            [
                strake.cumsum,
                lambda x: strake.cumsum(x[::-1, 0]),
                lambda x: strake.cumsum(x.T),
                lambda x: strake.cumsum(x, 0),
                lambda x: strake.scan(x, op="&"),
                lambda x: strake.scan(1, keys=x),
                lambda x: strake.transform(x, dtype="int8"),
                lambda x: strake.copy_if(x, dtype="int8"),
                lambda x: strake.transform(x[0, 0, ...], out=np.zeros(1)),
                lambda x: strake.bincount(x.ravel()),
                lambda x: strake.searchsorted(np.array([False, True]), x),
                strake.adjacent_difference,
                strake.argmax,
                strake.argsort,
                strake.cummax,
                strake.sort,
                strake.unique,
            ]
        ):
            with self.subTest(number):
                found, expected = function(raw.view(bool)), function(raw != 0)
                self.assertEqual(found.tobytes(), expected.tobytes())
        self.same(strake.cumsum(raw.view(bool)), np.array([1, 1, 2, 3, 4, 4]))

    def test_a_pointer_does_not_write_read_only_memory(self):
        x, fixed = np.ones(1), np.frombuffer(bytes(bytearray(8)))
        pointer = strake.Pointer(fixed)
        source = """
        double writes(double x, double *p) { return *p = x; }
        static void put(double *p) { *p = 1; }
        void beside(double x, double *q, double *p) { put(p); }
        bool less(double a, double b, double *p) { return ++*p; }
        double reads(double x, double *p) { return *p + x; }
        void moves(double x, double *to, double p[]) { *to = p[0] + 5; }
        """
        both = (x, strake.Pointer(x), pointer)
        for function, inputs, options in [
            (strake.transform, (x, pointer), {"fn": "writes"}),
            (strake.scan, (x, pointer), {"map": "writes"}),
            (strake.find, (x, pointer), {"when": "writes"}),
            (strake.for_each, both, {"fn": "beside"}),
            (strake.sort, (np.ones(2),), {"less": "less", "context": [pointer]}),
        ]:
            with self.assertRaisesRegex(strake.InvalidError, "read-only"):
                function(*inputs, source=source, **options)
        self.same(fixed, np.zeros(1))
        self.same(strake.transform(x, pointer, source=source, fn="reads"), np.ones(1))
        strake.for_each(np.ones(1), *both[1:], source=source, fn="moves")
        self.same(x, np.full(1, 5.0))

    @unittest.skipUnless(importlib.util.find_spec("pyarrow"), "needs PyArrow")
    def test_pyarrow(self):
        x = importlib.import_module("pyarrow").array([9, 3, 1, 2])[1:]
        self.same(strake.cumsum(x), np.array([3, 4, 6]))
        self.assertRaisesRegex(strake.InvalidError, "read-only", strake.fill, x, 0)

    def test_strides_that_wrap(self):
        x = np.arange(6.0).reshape(2, 3)[::-1, ::-1]

        class AsCuPyExports(Foreign):
            def __dlpack__(self, stream=None):
                capsule = x.__dlpack__()
                pointer = ctypes.PYFUNCTYPE(
                    ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p
                )
                tensor = pointer(("PyCapsule_GetPointer", ctypes.pythonapi))(
                    capsule, b"dltensor"
                )
                strides = ctypes.POINTER(ctypes.c_uint64).from_address(tensor + 32)
                for axis, stride in enumerate(x.strides):
                    strides[axis] = stride % 2**64 // x.itemsize
                return capsule

        self.same(strake.cumsum(AsCuPyExports(x)), np.cumsum(x))

    def test_an_immutable_array_is_not_written(self):
        x = np.ones(3)
        array = type("ArrayImpl", (Foreign,), {"__module__": "jaxlib._jax"})(x)
        self.assertRaisesRegex(strake.InvalidError, "read-only", strake.fill, array, 0)
        source = "void put(uint64_t i, double *to) { to[i] = 0; }"
        with self.assertRaisesRegex(strake.InvalidError, "read-only"):
            strake.for_each(
                strake.Index(3), strake.Pointer(array), source=source, fn="put"
            )
        self.assertEqual(strake.reduce(array), 3)

    def test_an_array_that_means_more_than_its_bytes(self):
        class Metres(np.ndarray):
            def __array_ufunc__(self, *args, **keywords):
                return NotImplemented

        x = np.array([4, -9999, 6])
        for array in (
            np.ma.masked_less(x, 0),
            x.view(Metres),
            x.astype(">i8"),
            x.astype("m8[s]"),
        ):
            self.assertRaises(strake.UnsupportedError, strake.reduce, array)
        self.assertRaises(strake.UnsupportedError, strake.reduce, x, init=np.ma.masked)
        self.assertEqual(strake.reduce(np.ma.masked_less(x[::2], 0)), 10)

    def test_an_output_that_repeats_its_items_is_refused(self):
        x = np.ones((3, 2))
        out = np.lib.stride_tricks.as_strided(np.zeros(4), (3, 2), (8, 8))
        for axis in (0, 1):
            self.assertRaisesRegex(
                strake.InvalidError, "overlap", strake.cumsum, x, axis, out=out
            )

    def test_threads_share_a_policy(self):
        policy = strake.Policy("cpu:threads=2")
        self.assertEqual(policy.backend, "cpu")
        sizes = range(100_000, 100_016)
        with ThreadPoolExecutor(4) as pool:
            sums = pool.map(lambda n: strake.reduce(np.ones(n), policy=policy), sizes)
            self.assertEqual(list(sums), list(sizes))

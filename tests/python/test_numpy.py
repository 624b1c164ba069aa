"""NumPy's arrays, and all that needs no GPU."""

import ctypes
import gc
import os
import subprocess
import sys
import tempfile
import unittest
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import cases
import numpy as np
import strake
from strake import _library, _policy, _producers, _types

INCLUDE = Path(__file__).parents[2] / "include"


def compile_library(folder, name, source, *options):
    path = Path(folder, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    command = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", path, *options]
    subprocess.run(command, input=source, text=True, check=True)
    return path


class Foreign:
    """An array of an unknown library, from before DLPack 1.0."""

    def __init__(self, array, device=(1, 0)):
        self.array, self.device, self.shape = array, device, array.shape

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()

    def __dlpack_device__(self):
        return self.device


class NumPy(cases.Cases, unittest.TestCase):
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
                lambda: strake.transform(x, dtype=bool),
                lambda: strake.copy_if(x, source=source, when="p", out=out),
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
        with self.assertRaisesRegex(strake.InvalidError, "out must be given"):
            strake.scan(Foreign(x))
        with self.assertRaisesRegex(strake.UnsupportedError, "device type 10"):
            strake.fill(Foreign(x, (10, 0)), 0)
        with self.assertRaisesRegex(strake.InvalidError, "cannot reach"):
            strake.fill(Foreign(x, (2, 0)), 0, policy="cpu")

    def test_threads_share_a_policy(self):
        policy = strake.Policy("cpu:threads=2")
        self.assertEqual(policy.backend, "cpu")
        sizes = range(100_000, 100_016)
        with ThreadPoolExecutor(4) as pool:
            sums = pool.map(lambda n: strake.reduce(np.ones(n), policy=policy), sizes)
            self.assertEqual(list(sums), list(sizes))


class Package(unittest.TestCase):
    def test_structs_match_the_headers(self):
        structs = {
            "strake_view": _library.View,
            "strake_transform_args": _library.TransformArgs,
            "strake_scan_args": _library.ScanArgs,
            "strake_reduce_args": _library.ReduceArgs,
            "strake_copy_if_args": _library.CopyIfArgs,
            "strake_sort_args": _library.SortArgs,
        }
        facts = []
        for name, struct in structs.items():
            # A call passes its struct's size, so each ends where the first release's did.
            is_whole = struct is _library.View
            end = f"sizeof({name})" if is_whole else f"offsetof({name}, limit)"
            facts.append(f"{end} == {ctypes.sizeof(struct)}")
            for field, _ in struct._fields_:
                in_c = "in" if field == "inputs" else field
                facts.append(
                    f"offsetof({name}, {in_c}) == {getattr(struct, field).offset}"
                )
        source = "#include <strake/strake.h>\n"
        source += "".join(f'_Static_assert({fact}, "{fact}");\n' for fact in facts)
        with tempfile.TemporaryDirectory() as folder:
            compile_library(folder, "layout.so", source, f"-I{INCLUDE}")

    def test_a_gpu_policy_is_on_the_arrays_gpu(self):
        library = mock.Mock()
        library.strake_policy_open.return_value = 0
        library.strake_policy_backend.return_value = b"cuda"
        with mock.patch.multiple(_policy, library=library, _nvrtc=mock.Mock()):
            for spec in ("cuda:0", "cuda:0,sm=80"):
                with self.assertRaisesRegex(strake.InvalidError, "arrays on GPU 1"):
                    strake.fill(
                        Foreign(np.ones(3), (2, 1)), 0, policy=strake.Policy(spec)
                    )
            for spec, opened in [("auto", b"cuda:1"), ("cuda:sm=80", b"cuda:1,sm=80")]:
                policy = strake.Policy(spec)
                self.assertIs(policy._for_gpu(1), policy._for_gpu(1))
                self.assertEqual(library.strake_policy_open.call_args.args[0], opened)
            policy = strake.Policy("cuda:1")
            self.assertIs(policy._for_gpu(1), policy)

    def test_a_relative_library_path_is_made_absolute(self):
        with (
            mock.patch.dict(os.environ, STRAKE_LIBRARY="lib/libstrake.so"),
            mock.patch("ctypes.CDLL") as load,
        ):
            _library._load()
        load.assert_called_once_with(str(Path.cwd() / "lib/libstrake.so"))

    def test_bfloat16_rounds_to_even(self):
        bfloat16 = _types.BUILT_IN["bfloat16"]
        for given, expected in [(1 + 2**-8, 1), (1 + 3 * 2**-8, 1 + 2**-6), (-3, -3)]:
            self.assertEqual(bfloat16.unpack(bfloat16.pack("x", given)), expected)

    def test_policies_of_dropped_streams_close_unless_captured(self):
        policy = strake.Policy("seq")
        dropped = weakref.ref(policy._on(_producers.Stream(10, is_disposable=True)))
        captured = weakref.ref(policy._on(_producers.Stream(11, is_disposable=True)))
        self.assertIs(policy._on(_producers.Stream(11)), captured())
        self.assertIs(policy._on(_producers.Stream(11, is_disposable=True)), captured())
        for stream in range(_policy.MAX_DISPOSABLE_STREAMS):
            self.assertIsNotNone(dropped())
            policy._on(_producers.Stream(100 + stream, is_disposable=True))
        self.assertIsNone(dropped())
        self.assertIsNotNone(captured())

    def test_nvrtc_is_loaded_from_a_wheel(self):
        program = (
            "import contextlib, ctypes, sys, strake\n"
            "sys.path.insert(0, sys.argv[1])\n"
            "with contextlib.suppress(strake.UnavailableError): strake.Policy('cuda')\n"
            "print(ctypes.CDLL(sys.argv[2]).from_the_wheel())"
        )
        environment = {k: v for k, v in os.environ.items() if k != "STRAKE_NVRTC"}
        for wheel, soname in [
            ("cu13", "libnvrtc.so.13"),
            ("cuda_nvrtc", "libnvrtc.so.12"),
        ]:
            with self.subTest(wheel), tempfile.TemporaryDirectory() as site:
                source = "int from_the_wheel(void) { return 42; }"
                file = f"nvidia/{wheel}/lib/{soname}"
                compile_library(site, file, source, f"-Wl,-soname,{soname}")
                command = [sys.executable, "-c", program, site, soname]
                self.assertEqual(
                    subprocess.check_output(command, env=environment), b"42\n"
                )

    def test_describe(self):
        self.assertIn(f"Strake {strake.__version__}\n", strake.describe("seq"))
        self.assertIn('unknown policy "tpu"', strake.describe("tpu"))

"""Plans, policies, scratch and loading."""

import gc
import importlib.util
import inspect
import os
import pickle
import re
import subprocess
import sys
import tempfile
import unittest
import weakref
from pathlib import Path
from unittest import mock

import cases
import numpy as np
import strake
from strake import _policy, _producers, _replay, _types
from strake._library import core

MANUAL = Path(__file__).parents[2] / "docs/python.md"


def python(program, *arguments, **variables):
    environment = {**os.environ, **variables}
    environment.pop("STRAKE_NVRTC", None)
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.check_output(command, env=environment, text=True)


class Plans(unittest.TestCase):
    def test_a_plan_serves_other_sizes(self):
        rng = np.random.default_rng(1)
        for ours, theirs in [
            (strake.cumsum, np.cumsum),
            (lambda x: strake.cumsum(x, -1), lambda x: np.cumsum(x, -1)),
            (strake.sort, np.sort),
            (
                lambda x: strake.argsort(x, None),
                lambda x: np.argsort(x, None, "stable"),
            ),
            (strake.reduce, np.sum),
        ]:
            for shapes in (
                [5, 900, 2],
                [(2, 3), (7, 50)],
                [(1, 3), (1, 8)],
                [(3, 1), (9, 1)],
            ):
                first, *others = (rng.integers(0, 9, shape) for shape in shapes)
                ours(first)
                with mock.patch.object(
                    _replay, "Recording", side_effect=AssertionError
                ):
                    for x in others:
                        np.testing.assert_array_equal(ours(x), theirs(x), strict=True)

    def test_what_a_plan_depends_on_is_in_its_key(self):
        x, out = np.ones(4), np.zeros(8)
        for _ in range(2):
            for value in (0.0, -0.0, 1, True):
                strake.fill(x, value)
                self.assertEqual(x.tobytes(), np.full(4, value, float).tobytes())
            for start in (1, 2):
                self.assertEqual(strake.scan(x, init=np.array(start))[0], start + 1)
            self.assertEqual(strake.cumsum(x.view("int64"))[0], x.view("int64")[0])
            self.assertIs(strake.cumsum(out[:4], out=x), x)
            self.assertIs(strake.cumsum(x, out=x), x)
            self.assertIs(strake.cumsum(x[:], out=x), x)
        x.flags.writeable = False
        self.assertRaises(strake.InvalidError, strake.cumsum, out[:4], out=x)

    def test_a_structs_size_and_alignment_are_in_the_key(self):
        options = {
            "source": cases.AFFINE.replace(
                "double a, b", "alignas(16) double a; double b"
            ),
            "op": "compose",
        }
        for n, start in [(3, 0), (3, 0), (3, 1), (5, 0), (5, 1)]:
            maps = np.ones(2 * n + 1)[start : start + 2 * n].reshape(n, 2)
            self.assertEqual(
                strake.reduce(strake.Struct("affine", maps, 16), **options), (1, n)
            )

    def test_a_plan_serves_other_numbers(self):
        x, options = np.ones(3), {"source": cases.SAXPY, "fn": "saxpy"}
        for a, b in [(2, 2), (0.5, 3), (2, 3)]:
            strake.transform(a, x, b, **options)
        with mock.patch.object(_replay, "Recording", side_effect=AssertionError):
            for a, b in [(7, 7), (-0.25, 9), (4, -(2**20))]:
                self.assertEqual(
                    strake.transform(a, x, b, **options).tolist(), [a + b] * 3
                )
        self.assertEqual(strake.transform(2**63, x, 0, **options)[0], 2**63)

    def test_an_overlap_is_seen_after_a_call_with_none(self):
        for start in (20, 20, 1, 1):
            x = np.ones((40, 2))
            strake.cumsum(x[:20], 0, out=x[start : start + 20])
            self.assertEqual(x[start + 19, 0], 20)

    def test_plans_are_bounded_and_hold_no_array(self):
        policy = strake.Policy("seq")
        for n in range(_replay.MAX_PLANS + 10):
            x = np.ones(n)
            strake.fill(x, 0, policy=policy)
        self.assertLessEqual(len(policy._plans), _replay.MAX_PLANS)
        references = [
            weakref.ref(y) for y in (x, strake.cumsum(x), strake.cumsum(x), policy)
        ]
        del x, policy
        gc.collect()
        self.assertEqual([reference() for reference in references], [None] * 4)


class Streams(_producers.Producer):
    """NumPy's allocator, with whatever stream a test sets."""

    stream = _producers.Stream(10)

    def current_stream(self, gpu):
        return self.stream


class Policies(unittest.TestCase):
    def with_allocator(self, allocate):
        policy = strake.Policy("cpu")
        policy._handle = core.derive(policy._handle, 0, None, allocate)
        return policy

    def test_large_scratch_is_borrowed_and_given_back(self):
        blocks = []

        def allocate(size):
            block, address = _producers.NUMPY.scratch(None, size)
            blocks.append((weakref.ref(block), size))
            return block, address

        x, policy = (
            np.random.default_rng(1).random(300_000),
            self.with_allocator(allocate),
        )
        strake.sort(x[:1000], policy=policy)
        self.assertEqual(blocks, [])
        for turn in (1, 2):
            np.testing.assert_array_equal(
                strake.argsort(x, policy=policy), np.argsort(x)
            )
            self.assertGreater(sum(size for _, size in blocks), turn * x.nbytes)
            self.assertFalse(any(block() is not None for block, _ in blocks))

    def test_an_allocators_failure_is_raised_and_nothing_is_written(self):
        x = np.random.default_rng(1).random(300_000)
        before = x.copy()
        for allocate, error in [
            (
                lambda size: _producers.NUMPY.scratch(None, 2**60),
                strake.OutOfMemoryError,
            ),
            (mock.Mock(side_effect=KeyboardInterrupt), KeyboardInterrupt),
        ]:
            self.assertRaises(
                error, strake.sort, x, out=x, policy=self.with_allocator(allocate)
            )
            np.testing.assert_array_equal(x, before)

    def test_trim_frees_the_hosts_scratch(self):
        program = (
            "import numpy as np, strake\n"
            "pages = lambda: int(open('/proc/self/statm').read().split()[1])\n"
            "x = np.random.default_rng(1).random(1 << 22)\n"
            "strake.sort(x, out=x)\n"
            "held = pages(); strake.trim(); print(held - pages())"
        )
        self.assertGreater(int(python(program)) * os.sysconf("SC_PAGESIZE"), 16 << 20)

    def test_a_gpu_policy_is_on_the_arrays_gpu(self):
        fake = mock.Mock()
        fake.open.return_value = (object(), "cuda")
        with mock.patch.multiple(_policy, core=fake, _nvrtc=mock.Mock(), _open=set()):
            for spec in ("cuda:0", "cuda:0,sm=80"):
                with self.assertRaisesRegex(strake.InvalidError, "arrays on GPU 1"):
                    _policy.choose(strake.Policy(spec), 1)
            for spec, opened in [("auto", "cuda:1"), ("cuda:sm=80", "cuda:1,sm=80")]:
                policy = strake.Policy(spec)
                self.assertIs(policy._for_gpu(1), policy._for_gpu(1))
                fake.open.assert_called_with(opened)
            policy = strake.Policy("cuda:1")
            self.assertIs(policy._for_gpu(1), policy)

    def test_policies_of_dropped_streams_close_unless_captured(self):
        policy, library = strake.Policy("seq"), Streams()

        def use(handle, is_disposable):
            """A reference to the stream, which lives as long as its policy."""
            owner = np.empty(0)
            library.stream = _producers.Stream(handle, owner, is_disposable)
            policy._on_current_stream(library, 0)
            del library.stream
            return weakref.ref(owner)

        dropped, captured = use(10, True), use(11, True)
        use(11, False)
        use(11, True)
        for stream in range(_policy.MAX_DISPOSABLE_STREAMS):
            self.assertIsNotNone(dropped())
            use(100 + stream, True)
        self.assertIsNone(dropped())
        self.assertIsNotNone(captured())


class Package(unittest.TestCase):
    def test_what_needs_no_host_compiler(self):
        program = """if True:
            import numpy as np, strake
            x, flags = np.arange(12.0).reshape(3, 4), np.arange(12) % 2
            for f in (strake.cumsum, strake.cumprod, strake.cummax, strake.cummin, strake.argsort):
                f(x, -1), f(x[::-1, ::-1], None)
            strake.cumsum(x, -1, reverse=True), strake.reduce(x, axis=-1), strake.fill(x.T, 1)
            strake.sort(x), strake.topk(x, 2), strake.lexsort(x), strake.merge(x[0], x[1])
            strake.searchsorted(x[0], x), strake.bincount(flags), strake.adjacent_difference(x)
            strake.copy_if(x, flags), strake.stable_partition(x, flags), strake.find(x)
            strake.nonzero(flags), strake.argmax(flags), strake.unique(flags)
            strake.unique_consecutive(flags), strake.reduce_by_key(flags, x)
            try:
                strake.cumsum(x, 0)
            except strake.UnavailableError as error:
                print(error)
        """
        with tempfile.TemporaryDirectory() as cache:
            self.assertIn(
                "no-such-cc",
                python(program, STRAKE_CC="no-such-cc", STRAKE_CACHE_DIR=cache),
            )

    def test_the_manuals_examples(self):
        examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
        examples = [
            x
            for x in examples
            if "import torch" not in x or importlib.util.find_spec("torch")
        ]
        self.assertGreaterEqual(len(examples), 2)
        python("\n".join(examples))

    def test_each_function_is_documented(self):
        for name in strake.__all__:
            member = getattr(strake, name)
            self.assertTrue(member.__doc__, name)
            self.assertRegex(MANUAL.read_text(), rf"[`.]{name}\b")
        self.assertIn("reverse", inspect.signature(strake.cumsum).parameters)

    def test_a_function_acts_as_one_of_pythons(self):
        class Numbers(np.ndarray):
            sums = strake.cumsum

        self.assertIs(pickle.loads(pickle.dumps(strake.cumsum)), strake.cumsum)
        self.assertTrue(inspect.isroutine(strake.cumsum))
        self.assertEqual(np.arange(4).view(Numbers).sums().tolist(), [0, 1, 3, 6])

    def test_bfloat16_rounds_to_even(self):
        bfloat16 = _types.BFLOAT16
        for given, expected in [(1 + 2**-8, 1), (1 + 3 * 2**-8, 1 + 2**-6), (-3, -3)]:
            self.assertEqual(bfloat16.unpack(bfloat16.pack("x", given)), expected)

    def test_nvrtc_is_loaded_from_a_wheel_or_conda(self):
        program = (
            "import contextlib, ctypes, sys, strake\n"
            "sys.path, sys.prefix = [sys.argv[1]], sys.argv[1]\n"
            "with contextlib.suppress(strake.UnavailableError): strake.Policy('cuda')\n"
            "print(ctypes.CDLL(sys.argv[2]).from_the_wheel())"
        )
        for folder, soname in [
            ("nvidia/cu13/lib", "libnvrtc.so.13"),
            ("nvidia/cuda_nvrtc/lib", "libnvrtc.so.12"),
            ("lib", "libnvrtc.so.12"),
        ]:
            with self.subTest(folder), tempfile.TemporaryDirectory() as site:
                path = Path(site, folder, soname)
                path.parent.mkdir(parents=True)
                command = [
                    "cc",
                    "-shared",
                    "-x",
                    "c",
                    "-",
                    "-o",
                    path,
                    f"-Wl,-soname,{soname}",
                ]
                subprocess.run(
                    command,
                    input=b"int from_the_wheel(void) { return 42; }",
                    check=True,
                )
                self.assertEqual(python(program, site, soname), "42\n")

    def test_describe(self):
        self.assertIn(f"Strake {strake.__version__}\n", strake.describe("seq"))
        self.assertIn('unknown policy "tpu"', strake.describe("tpu"))

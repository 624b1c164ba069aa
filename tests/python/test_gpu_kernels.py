"""The C text that the package writes for a GPU, checked without one."""

import unittest
from unittest import mock

import cases
import numpy as np
import strake
from strake import _call, _nvrtc
from strake._library import core


class OnTheHost(cases.Library, unittest.TestCase):
    """The host runs it, as it would a GPU's threads in some order."""

    def setUp(self):
        patch = mock.patch.object(_call, "HOST_BACKENDS", ())
        patch.start()
        self.addCleanup(patch.stop)

    def test_columns_have_the_bits_of_a_row(self):
        lengths = [1, 2, 3, 4, 7, 15, 16, 17, 64, 65, 96, 127, 1000]
        for shape in [
            *((n, 5) for n in lengths),
            (300_000, 3),
            (16_400, 1030),
            (70, 40_000),
        ]:
            x = np.random.default_rng(2).standard_normal(shape, dtype="float32")
            rows, options = x.T.copy(), {"init": 0.1, "exclusive": True}
            self.same(strake.cumsum(x, 0), strake.cumsum(rows, 1).T)
            self.same(strake.reduce(x, axis=0), strake.reduce(rows, axis=1))
            self.same(
                strake.scan(x, axis=0, **options),
                strake.scan(rows, axis=1, **options).T,
            )

    def test_an_operator_that_does_not_commute(self):
        maps = np.random.default_rng(3).uniform(-1, 1, (333, 3, 2))
        options = {"source": cases.AFFINE, "op": "compose"}
        found = strake.scan(strake.Struct("affine", maps), axis=0, **options)
        rows = strake.Struct("affine", maps.transpose(1, 0, 2).copy())
        self.same(found, strake.scan(rows, axis=1, **options).transpose(1, 0, 2))

    def test_copies(self):
        x = cases.digits(5, 6, 7)[::-1, :, ::2].transpose(2, 0, 1)
        self.same(strake.transform(x), x)
        self.same(strake.transform(x, dtype="complex64"), x.astype("complex64"))


class WithNvrtc(unittest.TestCase):
    def setUp(self):
        _nvrtc.preload()
        self.policy = strake.Policy("seq")
        try:
            self.policy._handle, self.policy.backend = (
                core.open("sm_90", True)[0],
                "cuda",
            )
        except strake.UnavailableError as error:
            self.skipTest(str(error))

    def test_result_types(self):
        source = (
            cases.AFFINE + cases.IS_ODD + "const long long wide(int8_t x) { return x; }"
        )
        for fn, dtype in [("is_odd", "int8"), ("wide", "int64")]:
            found = strake.transform(
                np.ones(3, "int8"), source=source, fn=fn, policy=self.policy
            )
            self.assertEqual(found.dtype, dtype)

    def test_bools_and_read_only_pointers(self):
        found = strake.cumsum(np.ones((3, 2), bool), 0, policy=self.policy)
        self.assertEqual(found.dtype, "int64")
        source = """double reads(double x, double *p) { return *p; }
        double writes(double x, double *p) { return *p = x; }"""
        inputs = np.ones(1), strake.Pointer(np.frombuffer(bytes(8)))
        strake.transform(*inputs, source=source, fn="reads", policy=self.policy)
        with self.assertRaisesRegex(strake.InvalidError, "read-only"):
            strake.transform(*inputs, source=source, fn="writes", policy=self.policy)

    def test_whose_max_it_is(self):
        x = np.ones((3, 2), "int8")
        for source, dtype in [
            ("double max(double a, double b) { return a; }", float),
            ("// max", "int8"),
        ]:
            found = strake.reduce(
                x, source=source, op="max", axis=1, policy=self.policy
            )
            self.assertEqual(found.dtype, dtype)

    def test_each_kind_of_text_compiles(self):
        x = np.ones((20, 3), "float16")
        maps = np.ones((20, 3), [("a", "f8"), ("b", "f8")])
        for call in [
            lambda **on: strake.scan(
                x, axis=0, op="max", init=1, total=x[0].copy(), **on
            ),
            lambda **on: strake.linear_recurrence(1j, x, 0, initial=x[0], **on),
            lambda **on: strake.scan(
                maps, axis=0, source=cases.AFFINE, op="compose", **on
            ),
            lambda **on: strake.transform(x.T, dtype=bool, **on),
        ]:
            self.assertEqual(call(policy=self.policy).size, x.size)
        with self.assertRaisesRegex(strake.CompileError, "the dtype has a as int64"):
            wrong = maps.view([("a", "i8"), ("b", "f8")])
            strake.scan(
                wrong, axis=0, source=cases.AFFINE, op="compose", policy=self.policy
            )

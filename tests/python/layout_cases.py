"""Seeded random shapes, strides, axes and dtypes, against NumPy.

STRAKE_TEST_DRAWS and STRAKE_TEST_SEED choose how many and which.
"""

import os
from unittest import mock

import cases
import numpy as np
import strake
from strake import _replay

DRAWS = int(os.environ.get("STRAKE_TEST_DRAWS", "10"))
SEED = int(os.environ.get("STRAKE_TEST_SEED", "1"))
REALS = ["bool", "int8", "uint8", "int32", "int64", "float16", "float32", "float64"]
NUMBERS = [*REALS, "complex64", "complex128"]
EXTENTS = [0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 16, 17, 33]


def items(rng, shape, dtype, specials=False):
    """Small integers, so that sums are exact in any order."""
    x = np.asarray(rng.integers(-2 * (dtype[0] in "ifc"), 3, shape)).astype(dtype)
    if x.dtype.kind == "c":
        x += 1j * rng.integers(-2, 3, shape)
    if specials and x.dtype.kind in "fc":
        for part in (x.real, x.imag) if x.dtype.kind == "c" else (x,):
            for special in (np.nan, -np.nan, -0.0, np.inf):
                part[rng.random(shape) < 0.04] = special
    return x


class Cases(cases.Library):
    def draws(self, dtypes=NUMBERS, specials=False, least=0):
        """Each is (rng, x, axis). It comes twice with other items, so that its plan is replayed."""
        for draw in range(DRAWS):
            for turn in range(2):
                rng = np.random.default_rng([SEED, draw, len(self._testMethodName)])
                rank = int(rng.integers(1, 5))
                shape = tuple(max(int(x), least) for x in rng.choice(EXTENTS, rank))
                axis = [None, *range(-rank, rank)][rng.integers(2 * rank + 1)]
                other = np.random.default_rng([SEED, draw, turn])
                x = items(other, shape, str(rng.choice(dtypes)), specials)
                self.draw = f"draw {draw}: {x.dtype} {shape}, axis {axis}"
                yield rng, x, axis

    def scattered(self, rng, x):
        """The same items, with the axes in any order, and gaps or reversals along each."""
        order = rng.permutation(x.ndim) if rng.random() < 0.5 else np.arange(x.ndim)
        steps = rng.choice([1, 1, 1, 2, -1], x.ndim)
        steps = steps if self.has_negative_strides else abs(steps)
        slices = tuple(slice(None, None, int(step)) for step in steps)
        moved = x.transpose(order)
        whole = np.ones(np.array(moved.shape) * abs(steps), x.dtype)
        whole[slices] = moved
        view = self.put(whole)[slices]
        back = tuple(int(axis) for axis in np.argsort(order))
        return view.permute(back) if hasattr(view, "permute") else view.transpose(back)

    def alike(self, found, expected):
        found, expected = self.get(found), np.asarray(expected)
        np.testing.assert_array_equal(found, expected, self.draw, strict=True)
        np.testing.assert_array_equal(found.imag, expected.imag, self.draw)

    def test_random_cumsum(self):
        for rng, x, axis in self.draws([x for x in NUMBERS if x != "float16"]):
            reverse = bool(rng.integers(2))
            flip = (lambda y, axis=axis: np.flip(y, axis)) if reverse else np.asarray
            expected = flip(np.cumsum(flip(x), axis))
            if x.dtype == "uint8":
                expected = expected.astype("int64")
            out = self.scattered(rng, 0 * expected) if rng.integers(2) else None
            dtype = str(expected.dtype)
            given = self.scattered(rng, x)
            self.alike(
                strake.cumsum(given, axis, reverse=reverse, dtype=dtype, out=out),
                expected,
            )
            self.alike(given, x)

    def test_random_cummax_and_cummin(self):
        for rng, x, axis in self.draws(REALS, specials=True):
            ours, theirs = [(strake.cummax, np.maximum), (strake.cummin, np.minimum)][
                rng.integers(2)
            ]
            expected = theirs.accumulate(x.ravel() if axis is None else x, axis or 0)
            self.alike(ours(self.scattered(rng, x), axis), expected)

    def test_random_exclusive_scans_with_totals(self):
        for rng, x, axis in self.draws(["int32", "float64"]):
            axis, reverse = axis or 0, bool(rng.integers(2))
            flip = (lambda y, axis=axis: np.flip(y, axis)) if reverse else np.asarray
            expected = 5 + flip(np.cumsum(flip(x), axis)) - x
            totals = np.atleast_1d(5 + x.sum(axis))
            total = self.scattered(rng, 0 * totals)
            options = {"axis": axis, "reverse": reverse, "exclusive": True, "init": 5}
            self.alike(
                strake.scan(self.scattered(rng, x), total=total, **options), expected
            )
            self.alike(total, totals)

    def test_random_reduce(self):
        for rng, x, _ in self.draws(["int8", "float32", "complex128"]):
            axes = tuple(int(i) for i in np.flatnonzero(rng.integers(2, size=x.ndim)))
            found = strake.reduce(self.scattered(rng, x), axis=axes, keepdims=True)
            self.alike(found, x.sum(axes, keepdims=True))
            self.assertEqual(strake.reduce(self.scattered(rng, x)), x.sum())

    def test_random_broadcasting(self):
        for rng, x, _ in self.draws(["float32"], least=2):
            y = x[tuple(slice([None, 1][rng.integers(2)]) for _ in x.shape)] + 1
            y = y[0] if y.ndim > 1 and len(y) == 1 else y
            inputs = [self.scattered(rng, z) for z in (y, x)]
            out = self.scattered(rng, 0 * x) if rng.integers(2) else None
            found = strake.transform(
                3, *inputs, source=cases.SAXPY, fn="saxpy", out=out
            )
            self.alike(found, 3 * y + x)

    def test_random_sorts(self):
        for rng, x, axis in self.draws(specials=True):
            given = self.scattered(rng, x)
            order = np.argsort(x, axis, kind="stable")
            self.alike(strake.argsort(given, axis), order)
            places = np.arange(x.size).reshape(x.shape)
            keys, values = strake.sort(given, self.scattered(rng, places), axis=axis)
            self.alike(keys, np.sort(x, axis, kind="stable"))
            self.alike(
                values,
                np.take_along_axis(
                    places if axis is not None else places.ravel(), order, axis or 0
                ),
            )

    def test_random_topk(self):
        for rng, x, axis in self.draws(REALS, specials=True):
            axis, largest = axis or 0, bool(rng.integers(2))
            k = int(rng.integers(x.shape[axis] + 1))
            order = np.argsort(x, axis, kind="stable")
            if largest:  # of ties, the earlier first
                order = np.flip(
                    x.shape[axis]
                    - 1
                    - np.argsort(np.flip(x, axis), axis, kind="stable"),
                    axis,
                )
            order = order.take(range(k), axis)
            found = strake.topk(self.scattered(rng, x), k, axis, largest=largest)
            self.alike(found.indices, order)
            self.alike(found.values, np.take_along_axis(x, order, axis))

    def test_random_argmin_and_argmax(self):
        for rng, x, axis in self.draws(REALS, specials=True, least=1):
            given, keepdims = self.scattered(rng, x), bool(rng.integers(2))
            self.alike(
                strake.argmin(given, axis, keepdims=keepdims),
                x.argmin(axis, keepdims=keepdims),
            )
            self.alike(strake.argmax(given, axis), x.argmax(axis))

    def test_random_nonzero_and_unique(self):
        for rng, x, _ in self.draws(specials=True):
            given = self.scattered(rng, x)
            for found, expected in zip(
                strake.nonzero(given), np.nonzero(x), strict=True
            ):
                self.alike(found, expected)
            if x.dtype.kind != "c":
                options = {"return_inverse": True, "return_counts": True}
                values, inverse, counts = np.unique(x, **options)
                for found, expected in zip(
                    strake.unique(given, **options),
                    (values, inverse.reshape(x.shape), counts),
                ):
                    self.alike(found, expected)

    def test_random_searchsorted(self):
        for rng, x, _ in self.draws(specials=True):
            keys = np.sort(items(rng, 40, str(rng.choice(REALS)), specials=True))
            side = ["left", "right"][rng.integers(2)]
            found = strake.searchsorted(
                self.scattered(rng, keys), self.scattered(rng, x), side
            )
            self.alike(found, np.searchsorted(keys, x, side))

    def test_a_warm_call_is_not_planned_again(self):
        x = np.arange(600.0).reshape(200, 3)
        for call in (
            lambda x: strake.cumsum(x, 0, dtype=np.float32),
            lambda x: strake.sort(x, x, descending=True)[1],
            lambda x: strake.topk(x, 2).values,
            lambda x: strake.reduce(x, axis=(0,)),
            lambda x: strake.sort(x[:, 0], strake.Struct("row", x))[1],
        ):
            call(self.put(x))
            expected = self.get(call(self.put(x)))
            with mock.patch.object(_replay, "Recording", side_effect=AssertionError):
                self.same(call(self.put(2 * x)), 2 * expected)

    def test_every_axis_has_the_bits_of_a_row(self):
        for shape in [(70_001, 3), (1030, 517), (3, 40_001), (5, 1025, 70), (3, 2, 9)]:
            x = np.random.default_rng(2).standard_normal(shape, dtype="float32")
            axis = len(shape) - 2
            rows = np.moveaxis(x, axis, -1).copy()
            expected = np.moveaxis(strake.cumsum(rows, -1, policy="seq"), -1, axis)
            given = self.put(x)
            self.same(strake.reduce(given, axis=axis), expected.take(-1, axis))
            self.same(strake.cumsum(given, axis, out=given), expected)

    def test_an_output_that_overlaps_its_input_along_a_leading_axis(self):
        x = cases.digits(41, 6, dtype="float32")
        given = self.put(x)
        strake.cumsum(given[:-1], 0, out=given[1:])
        self.same(given[1:], np.cumsum(x[:-1], 0))

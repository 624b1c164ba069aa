"""argmin, argmax, bincount and histogram."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from . import _staging, _types
from ._arguments import checked_count
from ._call import Call
from ._errors import InvalidError, UnsupportedError
from ._memory import Memory, value_of, without_axis
from ._operands import Array, ArrayT, is_array
from ._policy import Where
from ._replay import algorithm
from ._sorts import Rows
from ._source import own, seen
from ._staging import input_items, reading, writing
from ._types import BOOL, FLOAT64, INT64, ItemType


def _real(call: Call, name: str, x: Any) -> Memory:
    memory = input_items(call, name, x)
    if not memory.item.is_built_in:
        raise UnsupportedError(
            f"{name} must be of real numbers, not {memory.item.name}"
        )
    return memory


def _locate(op: str, x: Any, axis: int | None, keepdims: bool, policy: Where) -> Any:
    call = Call(policy, [x])
    memory = _real(call, "x", x)
    rows = Rows(call, memory, axis)
    if rows.length == 0:
        raise InvalidError(f"x: an empty axis has no {op}imum")
    shape = without_axis(rows.shape, rows.axis)
    if keepdims:
        shape = (1,) * len(memory.shape) if axis is None else rows.resized(1)
    places, target = call.new(shape, INT64)
    fields: dict[str, Any] = {
        "accumulator": _types.widened(memory.item).code,
        **rows.fields,
    }
    if memory.item.kind == "f":
        # The library has -0.0 below 0.0, but to NumPy they tie.
        real = seen(memory.item)
        fields.update(
            source=own(f"{real} $unsigned_zero({real} $x) {{ return $x + 0; }}"),
            map=own("$unsigned_zero"),
        )
    if target.size:
        call.run(
            "reduce", op=op, inputs=[rows.read()], at=writing(call, target), **fields
        )
    return places


@algorithm
def argmin(
    x: ArrayT, axis: int | None = None, *, keepdims: bool = False, policy: Where = None
) -> ArrayT:
    """As numpy.argmin: the int64 index of the first least item, or of the first NaN.

    Without `axis` it is the row-major index, in an array with no axes.
    """
    return cast(ArrayT, _locate("min", x, axis, keepdims, policy))


@algorithm
def argmax(
    x: ArrayT, axis: int | None = None, *, keepdims: bool = False, policy: Where = None
) -> ArrayT:
    """As numpy.argmax: the int64 index of the first greatest item, or of the first NaN.

    Without `axis` it is the row-major index, in an array with no axes.
    """
    return cast(ArrayT, _locate("max", x, axis, keepdims, policy))


def _extremes(call: Call, memory: Memory, view: Any) -> list[Any]:
    found = []
    for op in ("min", "max"):
        result, read = call.result(memory.item)
        call.step("reduce", n=memory.size, op=op, inputs=[view], out=result)
        found.append(read())
    return found


def _count(
    call: Call,
    x: Memory,
    weights: Memory | None,
    bins: int,
    item: ItemType,
    **fields: Any,
) -> Any:
    if weights and weights.shape != x.shape:
        raise InvalidError(f"weights has the shape {weights.shape}, not {x.shape}")
    array, target = call.new((bins,), item)
    if bins:
        view = weights and reading(call, weights)
        call.run(
            "histogram",
            n=x.size,
            bins=bins,
            weights=view,
            out=writing(call, target),
            **fields,
        )
    return array


@algorithm
def bincount(
    x: ArrayT, weights: Array | None = None, minlength: int = 0, *, policy: Where = None
) -> ArrayT:
    """As numpy.bincount: how many times each integer from 0 occurs, or the sum of its `weights`.

    Counts are int64, and sums float64. It waits, to learn the greatest item.
    """
    call = Call(policy, [x, weights])
    memory = input_items(call, "x", x)
    if not memory.item.is_integer or len(memory.shape) != 1:
        raise InvalidError("x must be integers, along one axis")
    view = reading(call, memory)
    least, greatest = _extremes(call, memory, view) if memory.size else (0, -1)
    if least < 0:
        raise InvalidError(f"x has a negative item, {least}")
    bins = checked_count(
        "x: its greatest item", max(greatest + 1, checked_count("minlength", minlength))
    )
    amounts = None if weights is None else _real(call, "weights", weights)
    return cast(
        ArrayT,
        _count(
            call, memory, amounts, bins, FLOAT64 if amounts else INT64, inputs=[view]
        ),
    )


# The edges decide, so a guess from the range is checked against them. The last bin is closed.
_BIN = """
int64_t $bin($X $item, const $E *$edges, int64_t $bins, double $scale) {
  const $C $x = ($C)$item;
  if (!($x >= ($C)$edges[0] && $x <= ($C)$edges[$bins])) return -1;
  const double $guess = ((double)$x - (double)$edges[0]) * $scale;
  int64_t $low = $guess >= 0 && $guess < (double)$bins ? (int64_t)$guess : 0, $high = $bins;
  if ($x >= ($C)$edges[$low] && $x < ($C)$edges[$low + 1]) return $low;
  for ($low = 0; $high - $low > 1;) {
    const int64_t $middle = $low + ($high - $low) / 2;
    if ($x >= ($C)$edges[$middle]) $low = $middle; else $high = $middle;
  }
  return $low;
}
"""


def _edges(
    call: Call, x: Memory, view: Any, bins: Any, range: Any
) -> "np.ndarray[Any, Any]":
    """NumPy's own, from a sample with the same type and extremes."""
    if isinstance(bins, str):
        raise UnsupportedError(
            "bins: give a number or the edges, not an estimator's name"
        )
    if isinstance(bins, np.ndarray):
        call.borrow("bins", bins)  # which refuses masks and units
        bins = np.asarray(bins)
    elif is_array(bins):
        item = call.read("bins", bins).item
        if not hasattr(bins, "tolist"):
            if call.gpu is not None:
                raise UnsupportedError("bins: give a list, or an array that has tolist")
            bins = np.from_dlpack(bins)
        bins = np.array(bins.tolist(), item.dtype)
    needs_extremes = range is None and np.ndim(bins) == 0 and x.size
    dtype = np.uint8 if x.item is BOOL else x.item.dtype
    sample = np.array(_extremes(call, x, view) if needs_extremes else [], dtype)
    try:
        edges = np.histogram_bin_edges(sample, bins, range)
    except ValueError as error:
        raise InvalidError(f"bins: {error}") from error
    if len(edges) < 2 or np.isnan(edges).any():
        raise InvalidError("bins must have at least two edges, and no NaN")
    return edges


@algorithm
def histogram(
    x: ArrayT,
    bins: int | Sequence[float] | Array = 10,
    range: tuple[float, float] | None = None,
    *,
    weights: Array | None = None,
    policy: Where = None,
) -> tuple[ArrayT, ArrayT]:
    """As numpy.histogram: `bins` equal bins over `range`, or those between the edges `bins`.

    The last bin is closed, and items in none are not counted. Counts are int64. Sums of `weights`
    have their type, with integers widened to 64 bits. It waits, to copy the edges to the device.

    Returns (counts, edges).
    """
    call = Call(policy, [x, weights])
    call.never_replay()
    memory = _real(call, "x", x)
    view = reading(call, memory)
    on_host = _edges(call, memory, view, bins, range)
    edges, stored = call.upload(on_host)
    stored = _staging.as_type(call, stored, _types.widened(stored.item))
    common = _types.promoted("x and bins", memory.item, stored.item)
    count, span = len(on_host) - 1, float(on_host[-1]) - float(on_host[0])
    source = (
        _BIN.replace("$X", seen(memory.item))
        .replace("$E", stored.item.c_name)
        .replace("$C", seen(common))
    )
    numbers = [
        value_of(x, x.pack("bins", y)).view
        for x, y in ((INT64, count), (FLOAT64, count / (span or 1)))
    ]
    amounts = None if weights is None else _real(call, "weights", weights)
    item = _types.for_sums(amounts.item) if amounts else INT64
    inputs = [view, stored.pointer().view, *numbers]
    return _count(
        call,
        memory,
        amounts,
        count,
        item,
        source=own(source),
        bin=own("$bin"),
        inputs=inputs,
    ), edges

"""The scans that NumPy and PyTorch have names for, and a linear recurrence."""

import functools
from typing import Any, Literal, cast, overload

from . import _types
from ._arguments import Inputs, broadcast_shape, checked_axis, one_item, stands_for
from ._axes import indices, scan_along
from ._call import Call
from ._errors import InvalidError
from ._folds import Fold, complex_operator
from ._memory import Memory, Operand, value_of, without_axis
from ._operands import Array, ArrayT, DType, Number, ValuesAndIndices, is_array
from ._policy import Where
from ._replay import algorithm
from ._source import own, seen
from ._staging import as_type, copied, input_items, output_in_shape, reshaped
from ._types import ItemType


def _accumulate(
    op: str,
    x: Any,
    axis: int | None,
    dtype: DType,
    out: Any,
    reverse: bool,
    policy: Where,
    *,
    with_indices: bool = False,
) -> Any:
    call = Call(policy, [x, out])
    memory = input_items(call, "x", x)
    new_shape = (memory.size,) if axis is None else memory.shape
    if axis is None or not memory.shape:
        memory = reshaped(call, memory, (memory.size,))
    shape, axis = (
        memory.shape,
        checked_axis(0 if axis is None else axis, len(memory.shape)),
    )
    target = None if out is None else call.write("out", out)
    if target and not stands_for(target.shape, shape):
        raise InvalidError(f"out has the shape {target.shape}, not {shape}")
    fold = Fold(
        call, Inputs(call, [memory]), op=op, dtype=dtype, out=target and target.item
    )
    if target is None:
        out, target = call.new(new_shape, fold.item)
    target = output_in_shape(call, target, shape)
    if call.may_clash(target, memory):
        memory = copied(call, memory)
    scan_along(
        call,
        fold,
        [memory],
        shape,
        axis,
        out=target,
        reverse=reverse,
    )
    if axis == len(shape) - 1 and not reverse and target.item.is_built_in:
        call.takes_any_size()
    if not with_indices:
        return out
    places = _where_from(call, memory, target, axis, reverse)
    return ValuesAndIndices(out, places if new_shape else places.reshape(()))


def _where_from(
    call: Call, x: Memory, extremes: Memory, axis: int, reverse: bool
) -> Any:
    """The latest position, in the order of the scan, whose item was the extreme there."""
    strides = [8 * (i == axis) for i in range(len(x.shape))]
    inputs = [x, extremes, indices(call, (x.shape[axis],)).laid_out(x.shape, strides)]
    call.user_source = own(
        f"int64_t $place({seen(x.item)} $x, {seen(x.item)} $extreme, uint64_t $i) {{\n"
        f"  return $x == $extreme || $x != $x ? (int64_t)$i : {'INT64_MAX' if reverse else 0}; }}"
    )
    fold = Fold(
        call,
        Inputs(call, inputs),
        op="min" if reverse else "max",
        map=own("$place"),
        dtype="int64",
    )
    array, target = call.new(x.shape, _types.INT64)
    scan_along(call, fold, inputs, x.shape, axis, out=target, reverse=reverse)
    return array


@algorithm
def cumsum(
    x: ArrayT,
    axis: int | None = None,
    *,
    dtype: DType = None,
    out: Array | None = None,
    reverse: bool = False,
    policy: Where = None,
) -> ArrayT:
    """As numpy.cumsum: running sums along `axis`, or of all items as one flat array.

    Integers widen to 64 bits unless `dtype` is given. `reverse` sums from the end. `out` may be
    `x`. Every axis, layout and backend gives the same bits for the same items.
    """
    return cast(ArrayT, _accumulate("+", x, axis, dtype, out, reverse, policy))


@algorithm
def cumprod(
    x: ArrayT,
    axis: int | None = None,
    *,
    dtype: DType = None,
    out: Array | None = None,
    reverse: bool = False,
    policy: Where = None,
) -> ArrayT:
    """As numpy.cumprod. The arguments are those of `cumsum`.

    Products of runs of items are formed on the way, so with reals those must not overflow.
    """
    return cast(ArrayT, _accumulate("*", x, axis, dtype, out, reverse, policy))


@overload
def cummax(
    x: ArrayT,
    axis: int | None = None,
    *,
    reverse: bool = False,
    return_indices: Literal[False] = False,
    policy: Where = None,
) -> ArrayT: ...
@overload
def cummax(
    x: ArrayT,
    axis: int | None = None,
    *,
    reverse: bool = False,
    return_indices: Literal[True],
    policy: Where = None,
) -> ValuesAndIndices[ArrayT]: ...
@algorithm
def cummax(
    x: Array,
    axis: int | None = None,
    *,
    reverse: bool = False,
    return_indices: bool = False,
    policy: Where = None,
) -> Any:
    """The running maximum along `axis`, or of all items as one flat array. A NaN stays to the end.

    With `return_indices`, gives (values, indices) as torch.cummax does: of ties, the latest.
    """
    return _accumulate(
        "max", x, axis, None, None, reverse, policy, with_indices=return_indices
    )


@overload
def cummin(
    x: ArrayT,
    axis: int | None = None,
    *,
    reverse: bool = False,
    return_indices: Literal[False] = False,
    policy: Where = None,
) -> ArrayT: ...
@overload
def cummin(
    x: ArrayT,
    axis: int | None = None,
    *,
    reverse: bool = False,
    return_indices: Literal[True],
    policy: Where = None,
) -> ValuesAndIndices[ArrayT]: ...
@algorithm
def cummin(
    x: Array,
    axis: int | None = None,
    *,
    reverse: bool = False,
    return_indices: bool = False,
    policy: Where = None,
) -> Any:
    """The running minimum along `axis`, or of all items as one flat array. A NaN stays to the end.

    With `return_indices`, gives (values, indices) as torch.cummin does: of ties, the latest.
    """
    return _accumulate(
        "min", x, axis, None, None, reverse, policy, with_indices=return_indices
    )


_REAL_STEP = """
static inline $T $times($T $a, $T $b) { return $a * $b; }
static inline $T $plus($T $a, $T $b) { return $a + $b; }
"""
_AFFINE = """
typedef struct { $T $a, $b; } $affine;
$affine $step($T $a, $T $b) { return ($affine){$a, $b}; }
$affine $then($affine $f, $affine $g) {
  return ($affine){$times($g.$a, $f.$a), $plus($times($g.$a, $f.$b), $g.$b)};
}
$T $from_zero($affine $f, $T $a, $T $b) { return $f.$b; }
$T $from_initial($affine $f, $T $a, $T $b, $T $h) { return $plus($times($f.$a, $h), $f.$b); }
"""


def _recurrence_type(operands: list[tuple[Any, Operand]]) -> ItemType:
    """Python's numbers do not widen an array's type, as in NumPy and PyTorch."""
    arrays = [x.item for given, x in operands if hasattr(given, "__dlpack__")]
    item = functools.reduce(functools.partial(_types.promoted, "a and b"), arrays)
    if item.kind == "V":
        raise InvalidError(f"a and b must be numbers, not {item.name}")
    item = _types.FLOAT64 if item.is_integer else item
    if any(x.item.kind == "c" for _, x in operands):
        return _types.promoted("a and b", item, _types.NUMBERS["complex64"])
    return item


def _in_type(call: Call, operand: Operand, item: ItemType) -> Operand:
    """C converts between reals, but not to the struct that a complex number is."""
    if item.kind != "c" or operand.item is item:
        return operand
    if isinstance(operand, Memory):
        return as_type(call, operand, item)
    return value_of(item, item.pack("a value", operand.number))


@algorithm
def linear_recurrence(
    a: Array | Number,
    b: ArrayT,
    axis: int = -1,
    *,
    initial: Array | Number | None = None,
    reverse: bool = False,
    policy: Where = None,
) -> ArrayT:
    """h[t] = a[t] * h[t - 1] + b[t] along `axis`, where h[-1] is `initial`, or else 0.

    `a` and `b` broadcast, and `initial` broadcasts to their shape without the axis. `reverse` runs
    from the end, with h[t + 1]. The result has their common real or complex type. Products of many
    `a` are formed on the way, so those must not overflow.
    """
    call = Call(policy, [b, a, initial])
    given = [
        (name, x)
        for name, x in (("a", a), ("b", b), ("initial", initial))
        if x is not None
    ]
    operands: list[Operand] = [
        input_items(call, name, x)
        if name == "b" or getattr(x, "ndim", is_array(x))
        else one_item(call, name, x)
        for name, x in given
    ]
    shape = broadcast_shape(
        {name: x.shape for name, x in zip("ab", operands) if isinstance(x, Memory)}
    )
    axis = checked_axis(axis, len(shape))
    item = call.use(_recurrence_type([(x, y) for (_, x), y in zip(given, operands)]))
    operands = [_in_type(call, x, item) for x in operands]
    if isinstance(start := operands[-1], Memory) and initial is not None:
        rest = without_axis(shape, axis)
        if broadcast_shape({"b": rest, "initial": start.shape}) != rest:
            raise InvalidError(f"initial has the shape {start.shape}, not {rest}")
        operands[-1] = start.broadcast(rest).repeated(axis, shape[axis])
    operands = [x.broadcast(shape) if isinstance(x, Memory) else x for x in operands]

    arithmetic = _REAL_STEP
    if item.kind == "c":
        functions = (("*", "$times"), ("+", "$plus"))
        arithmetic = "".join(
            complex_operator(op, item)[1].replace("$complex", name)
            for op, name in functions
        )
    call.user_source = own(f"typedef {seen(item)} $T;{arithmetic}{_AFFINE}")
    fold = Fold(
        call,
        Inputs(call, operands),
        op=own("$then"),
        map=own("$step"),
        map_inputs=2,
        finish=own("$from_zero" if initial is None else "$from_initial"),
        accumulator=_types.of_fields(own("$affine"), _types.widened(item), 2, None),
        out=item,
    )
    fold.made = item
    array, target = call.new(shape, item)
    scan_along(call, fold, operands, shape, axis, out=target, reverse=reverse)
    return cast(ArrayT, array)

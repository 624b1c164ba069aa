"""Scans and reductions, whole or along any axis."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, overload

from . import _columns, _staging, _types
from ._arguments import (
    Inputs,
    checked_axis,
    checked_count,
    fitted,
    limit_of,
    refuse_both,
    segments_of,
    sized,
)
from ._call import Call
from ._errors import InvalidError, UnsupportedError
from ._folds import Fold
from ._memory import INDEX, Constant, Memory, Operand, Shape, counter
from ._operands import (
    Array,
    ArrayT,
    DType,
    Input,
    Items,
    Value,
    is_array,
    unwrap,
)
from ._policy import Where
from ._replay import algorithm
from ._staging import output_in_shape, reading, receiving, reshaped, writing

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


def _each(
    operands: Sequence[Operand], change: Callable[[Memory], Memory]
) -> list[Operand]:
    return [change(x) if isinstance(x, Memory) else x for x in operands]


def indices(call: Call, shape: Shape) -> Memory:
    memory = call.temporary(shape, _types.UINT64)
    call.step(
        "transform",
        n=memory.size,
        inputs=[counter(INDEX).view],
        out=[writing(call, memory)],
    )
    return memory


def _in_shape(call: Call, inputs: Inputs, moves_indices: bool) -> list[Operand]:
    """The inputs with exactly their common shape. An Index keeps its value if the items move."""
    operands = [
        indices(call, inputs.shape)
        if moves_indices and isinstance(x, Constant) and x.kind == INDEX
        else x
        for x in inputs.operands
    ]
    return _each(
        operands,
        lambda x: x if x.shape == inputs.shape else reshaped(call, x, inputs.shape),
    )


def _scan_rows(
    call: Call,
    fold: Fold,
    inputs: Sequence[Operand],
    n: int,
    out: Memory | None,
    total: Memory | None,
    *,
    exclusive: bool = False,
    **restarts: Any,
) -> None:
    """The library's own scan or reduction, in row-major order."""
    is_partial = bool(restarts.get("offsets") or restarts.get("limit"))
    fields = {
        "n": n,
        "inputs": [reading(call, x) for x in inputs],
        **fold.fields(),
        **restarts,
    }
    totals = total and writing(call, total, fold.accumulator)
    if out is None:
        call.run("reduce", out=totals, **fields)
        return
    view = writing(call, out, fold.made_for(out.item), is_partial=is_partial)
    map_inputs = fold.map_inputs if fold.map else 0
    call.run(
        "scan",
        out=view,
        total=totals,
        finish=fold.finish,
        map_inputs=map_inputs,
        exclusive=exclusive,
        **fields,
    )


def scan_along(
    call: Call,
    fold: Fold,
    inputs: Sequence[Operand],
    shape: Shape,
    axis: int,
    *,
    out: Memory | None = None,
    total: Memory | None = None,
    reverse: bool = False,
    exclusive: bool = False,
) -> None:
    """The arrays have that shape, and `total` all of it but the axis. No `out` is a reduction."""
    n, length = math.prod(shape), shape[axis]
    if n == 0:
        if total and total.size:
            one = call.temporary((), fold.accumulator)
            call.step(
                "reduce",
                n=0,
                out=writing(call, one),
                inputs=[reading(call, x) for x in inputs[: fold.map_inputs]],
                **fold.fields(),
            )
            _staging.copy(call, one.broadcast(total.shape), total)
        return call.finish()
    is_last = math.prod(shape[axis + 1 :]) == 1
    has_array = out is not None or any(isinstance(x, Memory) for x in inputs)
    by_columns = (
        not is_last
        and has_array
        and _columns.can_scan(fold, inputs, bool(out) + bool(total))
    )
    if reverse:
        # Rows that are also taken from the last stay evenly spaced.
        axes = [axis] if by_columns else None
        inputs = _each(inputs, lambda x: x.flipped(axes))
        out = out and out.flipped(axes)
        total = total if by_columns else total and total.flipped()
    if not by_columns:
        inputs, out = (
            _each(inputs, lambda x: x.with_last(axis)),
            out and out.with_last(axis),
        )
        rows = length if n > length else 0
        return _scan_rows(
            call, fold, inputs, n, out, total, exclusive=exclusive, row_length=rows
        )
    if exclusive and fold.is_users_op and fold.init is None:
        raise InvalidError(
            f"init must be set: {fold.op} has no known identity to store for an empty prefix"
        )
    if out and total and call.may_clash(total, out):
        total = _staging.stand_in(call, total, total.item, False)
    out = out and receiving(call, out, fold.made_for(out.item))
    total = total and receiving(call, total, fold.accumulator)
    _columns.scan_columns(
        call, fold, inputs, axis, out=out, total=total, exclusive=exclusive
    )
    call.finish()


def _restarts(
    call: Call,
    given: Inputs,
    row_length: int | None,
    offsets: Array | None,
    limit: Array | None,
) -> tuple[dict[str, Any], Shape]:
    """The fields for rows, offsets or a limit, and the shape of the totals."""
    fields = {"limit": limit_of(call, limit), **segments_of(call, offsets)}
    shape: Shape = () if offsets is None else (fields["segments"],)
    if row_length is not None:
        length = fields["row_length"] = checked_count("row_length", row_length, least=1)
        is_last_axis = len(given.shape) > 1 and given.shape[-1] == length
        shape = given.shape[:-1] if is_last_axis else (-(-given.n // length),)
    return fields, shape


def _refuse_beside(name: str, **others: object) -> None:
    for other, value in others.items():
        if value is not None:
            raise InvalidError(f"{name} and {other} cannot both be given")


def _without(shape: Shape, axis: int) -> Shape:
    return shape[:axis] + shape[axis + 1 :]


@overload
def scan(*inputs: Input, out: ArrayT, **options: "Unpack[_options.Scan]") -> ArrayT: ...
@overload
def scan(
    x: ArrayT, /, *inputs: Input, out: None = None, **options: "Unpack[_options.Scan]"
) -> ArrayT: ...
@overload
def scan(
    *inputs: Input, out: Items | None = None, **options: "Unpack[_options.Scan]"
) -> Any: ...
@algorithm
def scan(
    *inputs: Input,
    op: str | None = None,
    source: str | None = None,
    map: str | None = None,
    map_inputs: int = 0,
    finish: str | None = None,
    axis: int | None = None,
    reverse: bool = False,
    exclusive: bool = False,
    init: Value | None = None,
    total: Items | None = None,
    accumulator: DType = None,
    row_length: int | None = None,
    keys: Items | None = None,
    equal: str | None = None,
    offsets: Array | None = None,
    limit: Array | None = None,
    out: Items | None = None,
    dtype: DType = None,
    policy: Where = None,
) -> Any:
    """The prefixes of map(inputs...) under `op`, each stored as finish(prefix, inputs...).

    `op` is "+" (the default), "*", "min", "max", "&", "|", "^", or an associative function
    op(earlier, later) in `source`. `map` takes the first `map_inputs` inputs, or all. `init` comes
    before the first item, and `exclusive` leaves each item out of its own prefix.

    It runs along `axis`, or else over all items in row-major order; `reverse` starts from the end.
    Without `axis` it may restart every `row_length` items, where `keys` differ (by their bytes, or
    by the function `equal`), or at `offsets`. `total` is an array that receives the totals.

    Returns `out`, or a new array of the inputs' shape.
    """
    refuse_both(out, dtype)
    call = Call(policy, [*inputs, out], source)
    outputs = {} if out is None else {"out": call.write("out", out)}
    others = {} if keys is None else {"keys": call.read("keys", keys)}
    given = Inputs(call, inputs, outputs, others)
    target = outputs.get("out")
    restarts, totals_shape = _restarts(call, given, row_length, offsets, limit)
    if axis is not None:
        _refuse_beside(
            "axis",
            row_length=row_length,
            keys=keys,
            equal=equal,
            offsets=offsets,
            limit=limit,
        )
        axis = checked_axis(axis, len(given.shape))
        totals_shape = _without(given.shape, axis)
    may_be_empty = not given.n or offsets is not None or limit is not None
    fold = Fold(
        call,
        given,
        op=op,
        map=map,
        map_inputs=map_inputs,
        finish=finish,
        init=init,
        accumulator=accumulator,
        dtype=dtype,
        out=target and target.item,
        equal=equal,
        stores_empty=exclusive or (total is not None and may_be_empty),
    )
    totals = None if total is None else call.write("total", total)
    if totals and totals.item is _types.BOOL and fold.op in ("+", "*"):
        raise UnsupportedError(
            f'total: "{fold.op}" cannot give a bool; use "max" or "min"'
        )
    if totals and keys is None:
        sized("total", totals, math.prod(totals_shape))
    if target is None:
        out, target = call.new(given.shape, fold.item)

    if axis is not None:
        is_in_order = not reverse and axis == len(given.shape) - 1
        scan_along(
            call,
            fold,
            _in_shape(call, given, not is_in_order),
            given.shape,
            axis,
            out=output_in_shape(call, target, given.shape),
            total=totals and output_in_shape(call, totals, totals_shape),
            reverse=reverse,
            exclusive=exclusive,
        )
        return unwrap(out)
    operands = given.operands
    key_items = fitted(others["keys"], given.shape) if others else None
    if reverse:
        _refuse_beside("reverse", offsets=offsets, limit=limit)
        if given.n % restarts.get("row_length", 1):
            raise InvalidError(
                "reverse needs a row_length that divides the number of items"
            )
        operands, target = (
            _each(_in_shape(call, given, True), Memory.flipped),
            target.flipped(),
        )
        key_items, totals = (
            key_items and key_items.flipped(),
            totals and totals.flipped(),
        )
    key_view = key_items and reading(call, key_items)
    _scan_rows(
        call,
        fold,
        operands,
        given.n,
        target,
        totals,
        exclusive=exclusive,
        keys=key_view,
        equal=equal,
        **restarts,
    )
    return unwrap(out)


def _merge_axes(
    call: Call, given: Inputs, axes: list[int]
) -> tuple[list[Operand], Shape, int]:
    """The inputs with those axes as one, their shape, and which axis that is."""
    rank, shape = len(given.shape), given.shape
    operands = _in_shape(call, given, axes != list(range(rank - len(axes), rank)))
    if len(axes) == 1:
        return operands, shape, axes[0]
    kept = [axis for axis in range(rank) if axis not in axes]
    at = axes[0] if axes else rank
    order = [*kept[:at], *axes, *kept[at:]]
    extents = [shape[axis] for axis in kept]
    shape = (*extents[:at], math.prod(shape[axis] for axis in axes), *extents[at:])
    return (
        _each(operands, lambda x: reshaped(call, x.permuted(order), shape)),
        shape,
        at,
    )


@overload
def reduce(
    *inputs: Input,
    out: ArrayT,
    axis: int | tuple[int, ...] | None = None,
    keepdims: bool = False,
    row_length: int | None = None,
    offsets: Array | None = None,
    **options: "Unpack[_options.Reduce]",
) -> ArrayT: ...
@overload
def reduce(
    x: ArrayT, /, *inputs: Input, row_length: int, **options: "Unpack[_options.Reduce]"
) -> ArrayT: ...
@overload
def reduce(
    x: ArrayT, /, *inputs: Input, offsets: Array, **options: "Unpack[_options.Reduce]"
) -> ArrayT: ...
@overload
def reduce(
    *inputs: Input,
    out: Items | None = None,
    axis: int | tuple[int, ...] | None = None,
    keepdims: bool = False,
    row_length: int | None = None,
    offsets: Array | None = None,
    **options: "Unpack[_options.Reduce]",
) -> Any: ...
@algorithm
def reduce(
    *inputs: Input,
    op: str | None = None,
    source: str | None = None,
    map: str | None = None,
    axis: int | tuple[int, ...] | None = None,
    keepdims: bool = False,
    init: Value | None = None,
    accumulator: DType = None,
    row_length: int | None = None,
    offsets: Array | None = None,
    limit: Array | None = None,
    out: Items | None = None,
    dtype: DType = None,
    policy: Where = None,
) -> Any:
    """The total that `scan` gives, with the same bits and the same arguments.

    Returns an array if `out` is given or any axis is left, as with `axis`, `keepdims`, `row_length`
    or `offsets`. Otherwise it waits, and returns a Python number or a struct's tuple.
    """
    refuse_both(out, dtype)
    call = Call(policy, [*inputs, out], source)
    given = Inputs(call, inputs)
    restarts, shape = _restarts(call, given, row_length, offsets, limit)
    rank = len(given.shape)
    axes = list(range(rank))
    if axis is not None or keepdims:
        _refuse_beside(
            "axis or keepdims", row_length=row_length, offsets=offsets, limit=limit
        )
    if axis is not None:
        axes = sorted(
            checked_axis(x, rank)
            for x in (axis if isinstance(axis, tuple) else (axis,))
        )
        if len(set(axes)) < len(axes):
            raise InvalidError(f"axis: {axis} has a repeat")
        shape = tuple(extent for i, extent in enumerate(given.shape) if i not in axes)
    target = (
        None if out is None else sized("out", call.write("out", out), math.prod(shape))
    )
    fold = Fold(
        call,
        given,
        op=op,
        map=map,
        init=init,
        accumulator=accumulator,
        dtype=dtype,
        out=target and target.item,
        stores_empty=not given.n or offsets is not None or limit is not None,
    )
    if target is None and not shape and not keepdims:
        item = fold.item
        is_converted = item is _types.BOOL or "c" in (item.kind, fold.accumulator.kind)
        view, read = call.result(
            fold.accumulator if is_converted else item,
            lambda x: item.unpack(item.pack("the total", x)) if is_converted else x,
        )
        call.run(
            "reduce",
            n=given.n,
            inputs=given.views(),
            out=view,
            **fold.fields(),
            **restarts,
        )
        if len(inputs) == 1 and limit is None and is_array(inputs[0]):
            call.takes_any_size()
        return read()
    if target is None:
        kept = tuple(1 if i in axes else extent for i, extent in enumerate(given.shape))
        out, target = call.new(kept if keepdims else shape, fold.item)
    if len(axes) == rank:
        _scan_rows(call, fold, given.operands, given.n, None, target, **restarts)
    else:
        total = output_in_shape(call, target, shape)
        scan_along(call, fold, *_merge_axes(call, given, axes), total=total)
    return unwrap(out)

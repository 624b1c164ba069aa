"""Runs a scan or a reduction along an axis: as the library's rows, or else as columns."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from . import _columns, _staging, _types
from ._arguments import (
    Inputs,
)
from ._call import Call
from ._errors import InvalidError
from ._folds import Fold
from ._memory import INDEX, Constant, Memory, Operand, Shape, counter
from ._staging import reading, receiving, reshaped, writing


def each_array(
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


def in_shape(call: Call, inputs: Inputs, moves_indices: bool) -> list[Operand]:
    """The inputs with exactly their common shape. An Index keeps its value if the items move."""
    operands = [
        indices(call, inputs.shape)
        if moves_indices and isinstance(x, Constant) and x.kind == INDEX
        else x
        for x in inputs.operands
    ]
    return each_array(
        operands,
        lambda x: x if x.shape == inputs.shape else reshaped(call, x, inputs.shape),
    )


def scan_rows(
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
        inputs = each_array(inputs, lambda x: x.flipped(axes))
        out = out and out.flipped(axes)
        total = total if by_columns else total and total.flipped()
    if not by_columns:
        inputs, out = (
            each_array(inputs, lambda x: x.with_last(axis)),
            out and out.with_last(axis),
        )
        rows = length if n > length else 0
        return scan_rows(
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


def merge_axes(
    call: Call, given: Inputs, axes: list[int]
) -> tuple[list[Operand], Shape, int]:
    """The inputs with those axes as one, their shape, and which axis that is."""
    rank, shape = len(given.shape), given.shape
    operands = in_shape(call, given, axes != list(range(rank - len(axes), rank)))
    if len(axes) == 1:
        return operands, shape, axes[0]
    kept = [axis for axis in range(rank) if axis not in axes]
    at = axes[0] if axes else rank
    order = [*kept[:at], *axes, *kept[at:]]
    extents = [shape[axis] for axis in kept]
    shape = (*extents[:at], math.prod(shape[axis] for axis in axes), *extents[at:])
    return (
        each_array(operands, lambda x: reshaped(call, x.permuted(order), shape)),
        shape,
        at,
    )

"""scan and reduce."""

import math
from typing import TYPE_CHECKING, Any, overload

from . import _types
from ._arguments import (
    Inputs,
    check_totals,
    checked_axis,
    checked_count,
    fitted,
    limit_of,
    refuse_both,
    segments_of,
    sized,
)
from ._axes import each_array, in_shape, merge_axes, scan_along, scan_rows
from ._call import Call
from ._errors import InvalidError, UnsupportedError
from ._folds import Fold
from ._memory import Memory, Shape, without_axis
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
from ._staging import input_items, output_in_shape, output_items, reading, without_gaps

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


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
    outputs = {} if out is None else {"out": output_items(call, "out", out)}
    others = (
        {}
        if keys is None
        else {"keys": without_gaps(call, input_items(call, "keys", keys))}
    )
    given = Inputs(call, inputs, outputs, others, has_axis=axis is not None)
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
        totals_shape = without_axis(given.shape, axis)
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
    totals = None if total is None else output_items(call, "total", total)
    if totals and totals.item is _types.BOOL and fold.op in ("+", "*"):
        raise UnsupportedError(
            f'total: "{fold.op}" cannot give a bool; use "max" or "min"'
        )
    if totals and keys is None:
        sized("total", totals, math.prod(totals_shape))
        if axis is not None:
            check_totals("total", totals, totals_shape)
    if target is None:
        out, target = call.new(given.shape, fold.item)

    if axis is not None:
        is_in_order = not reverse and axis == len(given.shape) - 1
        scan_along(
            call,
            fold,
            in_shape(call, given, not is_in_order),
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
            each_array(in_shape(call, given, True), Memory.flipped),
            target.flipped(),
        )
        key_items, totals = (
            key_items and key_items.flipped(),
            totals and totals.flipped(),
        )
    key_view = key_items and reading(call, key_items)
    scan_rows(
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
    given = Inputs(call, inputs, has_axis=axis is not None, keeps_axes=keepdims)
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
        None
        if out is None
        else sized("out", output_items(call, "out", out), math.prod(shape))
    )
    if target and axis is not None:
        check_totals("out", target, shape)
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
        view, read = call.result(*fold.as_number())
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
        scan_rows(call, fold, given.operands, given.n, None, target, **restarts)
    else:
        total = output_in_shape(call, target, shape)
        scan_along(call, fold, *merge_axes(call, given, axes), total=total)
    return unwrap(out)

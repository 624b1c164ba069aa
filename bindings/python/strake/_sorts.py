"""Sorts, top-k, merges and searches. NaNs are the greatest, as in NumPy."""

import contextlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, cast, get_args, overload

from . import _staging, _types
from ._arguments import (
    broadcast_shape,
    checked_axis,
    checked_count,
    host_value,
    limit_of,
    segments_of,
    sized,
    stands_for,
)
from ._call import Call
from ._errors import InvalidError, UnsupportedError
from ._memory import DISCARDED, INDEX, POSITION, Memory, Shape, counter
from ._operands import (
    Array,
    ArrayT,
    Input,
    Items,
    Number,
    Struct,
    ValuesAndIndices,
    is_array,
    unwrap,
)
from ._orders import order_fields
from ._policy import Where
from ._replay import algorithm
from ._staging import as_type, output_in_shape, reading, reshaped, writing
from ._types import BOOL, INT64, ItemType

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options

_MINUS_ONE = INT64.pack("", -1)
_MAX_COLUMNS = 8
Keep = Literal["all", "union", "intersection", "difference", "symmetric_difference"]
_KEEP = get_args(Keep)


class Rows:
    """An array as rows along an axis, or with None as one row."""

    def __init__(self, call: Call, memory: Memory, axis: int | None) -> None:
        self._call = call
        self.memory = (
            memory if axis is not None else reshaped(call, memory, (memory.size,))
        )
        self.shape = self.memory.shape
        self.axis = checked_axis(axis or 0, len(self.shape))
        self.length = self.shape[self.axis]
        self.is_last = self.axis == len(self.shape) - 1
        # One row is a plain call, which every backend has.
        self.fields = {
            "n": memory.size,
            "row_length": self.length if memory.size > self.length else 0,
        }

    def read(self, memory: Memory | None = None) -> Any:
        return reading(self._call, (memory or self.memory).with_last(self.axis))

    def write(self, memory: Memory, is_partial: bool = False) -> Any:
        return writing(self._call, memory.with_last(self.axis), is_partial=is_partial)

    def resized(self, length: int) -> Shape:
        return (*self.shape[: self.axis], length, *self.shape[self.axis + 1 :])

    def segments(self, offsets: Array | None) -> dict[str, Any]:
        if offsets is not None and len(self.shape) > 1:
            raise InvalidError("offsets needs an array of one axis, or axis=None")
        return segments_of(self._call, offsets)

    def positions(self, offsets: Array | None) -> Any:
        return counter(
            POSITION if self.fields["row_length"] or offsets is not None else INDEX
        ).view


@overload
def sort(
    keys: ArrayT, values: None = None, **options: "Unpack[_options.Sort]"
) -> ArrayT: ...
@overload
def sort(
    keys: ArrayT, values: Items, **options: "Unpack[_options.Sort]"
) -> tuple[ArrayT, ArrayT]: ...
@overload
def sort(
    keys: Struct, values: Items | None = None, **options: "Unpack[_options.Sort]"
) -> Any: ...
@algorithm
def sort(
    keys: Items,
    values: Items | None = None,
    *,
    axis: int | None = -1,
    descending: bool = False,
    source: str | None = None,
    less: str | None = None,
    context: Sequence[Input] = (),
    offsets: Array | None = None,
    limit: Array | None = None,
    out: Items | None = None,
    out_values: Items | None = None,
    policy: Where = None,
) -> Any:
    """As numpy.sort, and stable in either direction. `values` move with their keys.

    `less` names a function less(a, b, context...) in `source` that gives another order. `offsets`
    sorts each segment alone, and `limit` only so many items. `out` may be `keys`.

    Returns the keys, or (keys, values).
    """
    if values is None and out_values is not None:
        raise InvalidError("out_values is given, but values is not")
    call = Call(policy, [keys, values], source)
    rows = Rows(call, call.read("keys", keys), axis)
    is_partial = offsets is not None or limit is not None

    def column(name: str, memory: Memory, given: Any) -> tuple[Any, Any, Any]:
        """The result, and the views of the input and the output."""
        if given is None:
            given, target = call.new(rows.shape, memory.item)
            if is_partial:
                _staging.copy(call, memory, target)
        else:
            target = call.write(name, given)
            if not stands_for(target.shape, rows.shape):
                raise InvalidError(
                    f"{name} has the shape {target.shape}, not {rows.shape}"
                )
            if target.item is BOOL and memory.item is not BOOL:
                raise InvalidError(f"{name} is of bool, not {memory.item.name}")
            target = output_in_shape(call, target, rows.shape, is_partial)
        return unwrap(given), rows.read(memory), rows.write(target, is_partial)

    fields = {**rows.fields, **rows.segments(offsets), "limit": limit_of(call, limit)}
    result, fields["keys"], fields["sorted_keys"] = column("out", rows.memory, out)
    if values is not None:
        memory = call.read("values", values)
        if memory.shape != rows.shape and stands_for(memory.shape, rows.shape):
            memory = reshaped(call, memory, rows.shape)
        elif len(rows.shape) == 1:
            sized("values", memory, rows.length)
        elif (
            broadcast_shape({"keys": rows.shape, "values": memory.shape}) != rows.shape
        ):
            raise InvalidError(f"values has the shape {memory.shape}, not {rows.shape}")
        moved, fields["values"], fields["sorted_values"] = column(
            "out_values", memory.broadcast(rows.shape), out_values
        )
        result = (result, moved)
    call.run(
        "sort",
        **fields,
        **order_fields(call, rows.memory.item, descending, less, context),
    )
    if rows.is_last and values is None and out is None and not is_partial:
        call.takes_any_size()
    return result


@algorithm
def argsort(
    x: ArrayT,
    axis: int | None = -1,
    *,
    descending: bool = False,
    source: str | None = None,
    less: str | None = None,
    context: Sequence[Input] = (),
    offsets: Array | None = None,
    policy: Where = None,
) -> ArrayT:
    """As numpy.argsort with kind="stable": int64 indices. The arguments are those of `sort`.

    With `offsets`, they count from the start of each segment, and are -1 outside any.
    """
    call = Call(policy, [x], source)
    rows = Rows(call, call.read("x", x), axis)
    order, target = call.new(rows.shape, INT64)
    if offsets is not None:
        _staging.fill(call, target, _MINUS_ONE)
    call.run(
        "sort",
        keys=rows.read(),
        sorted_keys=DISCARDED,
        values=rows.positions(offsets),
        sorted_values=rows.write(target),
        **rows.fields,
        **rows.segments(offsets),
        **order_fields(call, rows.memory.item, descending, less, context),
    )
    if rows.is_last and offsets is None:
        call.takes_any_size()
    return cast(ArrayT, order)


@algorithm
def lexsort(
    keys: Sequence[ArrayT] | ArrayT,
    *,
    descending: bool | Sequence[bool] = False,
    policy: Where = None,
) -> ArrayT:
    """As numpy.lexsort: the stable order of a table's rows, whose last key is the most significant.

    `keys` is up to 7 real or integer columns, or an array with one in each row. `descending` is for
    all of them, or has a flag for each.
    """
    arrays = [keys] if is_array(keys) else list(cast(Sequence[ArrayT], keys))
    call = Call(policy, arrays)
    columns = [call.read(f"keys[{i}]", x) for i, x in enumerate(arrays)]
    if is_array(keys) and len(columns[0].shape) == 2:
        columns = [
            columns[0].row(i) for i in range(min(columns[0].shape[0], _MAX_COLUMNS))
        ]
    if not columns or any(
        x.shape != columns[0].shape or len(x.shape) != 1 for x in columns
    ):
        raise InvalidError("keys must be columns of one axis and one length")
    if len(columns) >= _MAX_COLUMNS:
        raise UnsupportedError(f"keys: past the limit of {_MAX_COLUMNS - 1} columns")
    flags = (
        list(descending)
        if isinstance(descending, Sequence)
        else [descending] * len(columns)
    )
    if len(flags) != len(columns):
        raise InvalidError(f"descending has {len(flags)} flags, not {len(columns)}")
    order, target = call.new(columns[0].shape, INT64)
    call.run(
        "sort_columns",
        n=target.size,
        inputs=[*(reading(call, x) for x in reversed(columns)), counter(INDEX).view],
        out=[*[DISCARDED] * len(columns), writing(call, target)],
        key_inputs=len(columns),
        descending=flags[::-1],
        nans_greatest=True,
    )
    return cast(ArrayT, order)


@algorithm
def topk(
    x: ArrayT,
    k: int,
    axis: int | None = -1,
    *,
    largest: bool = True,
    sorted: bool = True,
    offsets: Array | None = None,
    policy: Where = None,
) -> ValuesAndIndices[ArrayT]:
    """As torch.topk: the k largest or smallest items along `axis`, and their int64 indices.

    Ties go to the earlier item. Without `sorted`, they come in their input order. With `offsets`,
    each segment gives a row of k, and a short one is padded with zeros whose index is -1.
    """
    call = Call(policy, [x])
    rows = Rows(call, call.read("x", x), axis)
    k, segments = checked_count("k", k), rows.segments(offsets)
    if not segments and k > rows.length:
        raise InvalidError(
            f"k: {k} is more than the {rows.length} items along the axis"
        )
    shape = (segments["segments"], k) if segments else rows.resized(k)
    (values, top), (indices, places) = (
        call.new(shape, rows.memory.item),
        call.new(shape, INT64),
    )
    if segments:
        _staging.fill(call, top, bytes(top.item.size))
        _staging.fill(call, places, _MINUS_ONE)
    write = (lambda memory: writing(call, memory)) if segments else rows.write
    if top.size:
        call.run(
            "top_k",
            k=k,
            keys=rows.read(),
            values=rows.positions(offsets),
            top_keys=write(top),
            top_values=write(places),
            smallest=not largest,
            unsorted=not sorted,
            nans_greatest=top.item.kind == "f",
            **rows.fields,
            **segments,
        )
    return ValuesAndIndices(values, indices)


def _line(call: Call, name: str, operand: Items) -> Memory:
    memory = call.read(name, operand)
    if len(memory.shape) != 1:
        raise InvalidError(f"{name} must have one axis")
    return memory


def _needle(call: Call, number: Any, keys: ItemType) -> Memory:
    """One number in the call's memory, in the keys' type if that holds it exactly."""
    item, data = host_value(call, "v", number)
    if keys.is_built_in and item.is_built_in:
        with contextlib.suppress(InvalidError):
            narrow = keys.pack("v", item.unpack(data))
            if keys.unpack(narrow) == item.unpack(data):
                item, data = keys, narrow
    memory = call.temporary((), item)
    _staging.fill(call, memory, data)
    return memory


@overload
def searchsorted(
    a: ArrayT,
    v: Items | Number,
    side: Literal["left", "right"] = "left",
    **options: "Unpack[_options.Order]",
) -> ArrayT: ...
@overload
def searchsorted(
    a: Struct,
    v: Items,
    side: Literal["left", "right"] = "left",
    **options: "Unpack[_options.Order]",
) -> Any: ...
@algorithm
def searchsorted(
    a: Items,
    v: Items | Number,
    side: Literal["left", "right"] = "left",
    *,
    descending: bool = False,
    source: str | None = None,
    less: str | None = None,
    context: Sequence[Input] = (),
    policy: Where = None,
) -> Any:
    """As numpy.searchsorted: where each of `v` would go in the sorted `a`, as int64.

    They are compared in their common type, in the order that `sort` gives with the same arguments.
    Returns an array of the shape of `v`, which for a number has no axes.
    """
    if side not in ("left", "right"):
        raise InvalidError(f'side must be "left" or "right", not {side!r}')
    call = Call(policy, [a, v], source)
    keys = _line(call, "a", a)
    needles = call.read("v", v) if is_array(v) else _needle(call, v, keys.item)
    item = call.use(_types.promoted("a and v", keys.item, needles.item))
    places, target = call.new(needles.shape, INT64)
    call.run(
        "search",
        n=needles.size,
        needles=reading(call, as_type(call, needles, item)),
        sorted_n=keys.size,
        sorted=reading(call, as_type(call, keys, item)),
        **{"lower" if side == "left" else "upper": writing(call, target)},
        **order_fields(call, item, descending, less, context),
    )
    return places


@overload
def merge(
    a: ArrayT, b: Items, *, keep: Keep = "all", **options: "Unpack[_options.Order]"
) -> ArrayT: ...
@overload
def merge(
    a: ArrayT,
    b: Items,
    a_values: Items,
    b_values: Items | None = None,
    *,
    keep: Keep = "all",
    **options: "Unpack[_options.Order]",
) -> tuple[ArrayT, ArrayT]: ...
@overload
def merge(
    a: Struct,
    b: Items,
    a_values: Items | None = None,
    b_values: Items | None = None,
    *,
    keep: Keep = "all",
    **options: "Unpack[_options.Order]",
) -> Any: ...
@algorithm
def merge(
    a: Items,
    b: Items,
    a_values: Items | None = None,
    b_values: Items | None = None,
    *,
    keep: Keep = "all",
    descending: bool = False,
    source: str | None = None,
    less: str | None = None,
    context: Sequence[Input] = (),
    policy: Where = None,
) -> Any:
    """Merges two sorted arrays, in their common type. Of equal keys, those of `a` come first.

    The other choices of `keep` are the operations on sets with repeats, as in C++: the j-th of
    equal keys in `a` is paired with the j-th in `b`. Those wait for the count.

    Returns the keys, or (keys, values).
    """
    if keep not in _KEEP:
        raise InvalidError(f"keep must be one of {', '.join(_KEEP)}, not {keep!r}")
    if a_values is None and b_values is not None:
        raise InvalidError("b_values is given, but a_values is not")
    call = Call(policy, [a, b, a_values, b_values], source)
    first, second = _line(call, "a", a), _line(call, "b", b)
    sizes = {"a": first.size, "b": second.size}
    room = {"intersection": min(sizes.values()), "difference": first.size}.get(
        keep, sum(sizes.values())
    )
    columns = {"keys": {"a": first, "b": second}}
    if a_values is not None:
        given = (("a", a_values), ("b", b_values))
        columns["values"] = {
            side: sized(f"{side}_values", call.read(f"{side}_values", x), sizes[side])
            for side, x in given
            if x is not None
        }
    fields: dict[str, Any] = {
        "a_n": first.size,
        "b_n": second.size,
        "keep": _KEEP.index(keep),
    }
    outputs = []
    for name, sides in columns.items():
        item = call.use(
            _types.promoted(name, sides["a"].item, sides.get("b", sides["a"]).item)
        )
        fields.update(
            {
                f"{side}_{name}": reading(call, as_type(call, x, item))
                for side, x in sides.items()
            }
        )
        outputs.append(call.new((room,), item))
        fields[name] = writing(call, outputs[-1][1])
    count = None
    if keep != "all":
        fields["count"], count = call.result(INT64)
    call.run(
        "merge",
        **fields,
        **order_fields(call, outputs[0][1].item, descending, less, context),
    )
    results = tuple(
        _staging.trimmed(call, *x, count()) if count else x[0] for x in outputs
    )
    return results if a_values is not None else results[0]

"""Sorts and top-k. NaNs are the greatest, as in NumPy."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast, overload

from . import _staging
from ._arguments import (
    broadcast_shape,
    checked_axis,
    checked_count,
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
    Struct,
    ValuesAndIndices,
    is_array,
    unwrap,
)
from ._orders import order_fields
from ._policy import Where
from ._replay import algorithm
from ._staging import (
    input_items,
    output_in_shape,
    output_items,
    reading,
    reshaped,
    writing,
)
from ._types import BOOL, INT64

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options

_MINUS_ONE = INT64.pack("", -1)
_MAX_COLUMNS = 8


class Rows:
    """An array as rows along an axis, or with None as one row."""

    def __init__(self, call: Call, memory: Memory, axis: int | None) -> None:
        self._call = call
        self.memory = (
            memory if axis is not None else reshaped(call, memory, (memory.size,))
        )
        self.shape = self.memory.shape
        self.axis = checked_axis(0 if axis is None else axis, len(self.shape))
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
    rows = Rows(call, input_items(call, "keys", keys), axis)
    is_partial = offsets is not None or limit is not None

    def column(name: str, memory: Memory, given: Any) -> tuple[Any, Any, Any]:
        """The result, and the views of the input and the output."""
        if given is None:
            given, target = call.new(rows.shape, memory.item)
            if is_partial:
                _staging.copy(call, memory, target)
        else:
            target = output_items(call, name, given)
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
        memory = input_items(call, "values", values)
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
    rows = Rows(call, input_items(call, "x", x), axis)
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
    columns = [input_items(call, f"keys[{i}]", x) for i, x in enumerate(arrays)]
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
    rows = Rows(call, input_items(call, "x", x), axis)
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

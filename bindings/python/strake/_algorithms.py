"""The algorithms. Their arguments mean what they do in <strake/algorithms.h>."""

import ctypes
import math
from collections.abc import Sequence
from typing import Any, TypeAlias

from . import _library as c
from . import _types
from ._call import Call, host_item, unwrap
from ._call import count as checked_count
from ._dlpack import Array
from ._errors import InvalidError, UnsupportedError
from ._library import View, library, text
from ._operands import Input, Items, Struct, Value
from ._policy import Policy
from ._types import ItemType

Where: TypeAlias = Policy | str | None
Outs: TypeAlias = Items | tuple[Items, ...] | None


def _run(call: Call, function: Any, args: ctypes.Structure) -> None:
    call.run(function, args, ctypes.sizeof(args))


def _listed(out: Outs) -> tuple[Items, ...]:
    outs = () if out is None else out if isinstance(out, tuple) else (out,)
    if len(outs) > c.MAX_OUTPUTS:
        raise UnsupportedError(f"out: past the limit of {c.MAX_OUTPUTS} outputs")
    return outs


def _result_type(call: Call, dtype: Any, op: str | None = None) -> ItemType:
    if dtype is not None:
        return _types.from_dtype("dtype", dtype)
    return _types.for_sums(call.item) if op in ("+", "*") else call.item


def _refuse_both(out: object, dtype: object) -> None:
    if out is not None and dtype is not None:
        raise InvalidError("dtype is for a new array, but out is given")


def _refuse_conversion_to_bool(call: Call) -> None:
    """The library stores a bool as a uint8_t, which keeps 2 and wraps 256 to 0."""
    if "out[0]" in call.bools and "in[0]" not in call.bools:
        raise UnsupportedError(
            "out[0]: a conversion to bool needs an fn that returns one"
        )


def _refuse_fold_to_bool(call: Call, name: str, op: str, map: str | None) -> None:
    if name not in call.bools:
        return
    if op in ("+", "*"):
        raise UnsupportedError(f'{name}: "{op}" cannot give a bool; use "max" or "min"')
    if op in ("min", "max", "&", "|", "^") and not map and "in[0]" not in call.bools:
        raise UnsupportedError(
            f"{name}: a conversion to bool needs a map that returns one"
        )


def _accumulator(accumulator: Any) -> int:
    if accumulator is None:
        return 0
    if isinstance(accumulator, Struct):
        return host_item("accumulator", accumulator)[0].code
    item = _types.from_dtype("accumulator", accumulator)
    if item is _types.BOOL:
        raise UnsupportedError("accumulator: bool is not supported; use uint8")
    return item.code


def _segment(
    call: Call,
    args: c.ScanArgs | c.ReduceArgs,
    row_length: int | None,
    offsets: Array | None,
) -> tuple[int, ...]:
    """Sets the rows or offsets, and gives the shape of the totals."""
    shape: tuple[int, ...] = ()
    if row_length is not None:
        args.row_length = checked_count("row_length", row_length, least=1)
        is_last_axis = len(call.shape) > 1 and call.shape[-1] == row_length
        shape = call.shape[:-1] if is_last_axis else (-(-call.n // args.row_length),)
    if offsets is not None:
        memory = call.memory("offsets", offsets)
        if memory.count == 0:
            raise InvalidError(
                "offsets is empty, but needs one more item than there are segments"
            )
        args.offsets = call.view("offsets", memory, None)
        args.segments = memory.count - 1
        shape = (args.segments,)
    return shape


def fill(out: Items, value: Value, *, policy: Where = None) -> None:
    """Stores `value` in every item of an array of any shape and strides."""
    call = Call(policy, [out])
    memory = call.memory("out", out, is_written=True)
    if isinstance(value, int) and not memory.item.field:  # it may not fit 64 bits
        item, data = memory.item, memory.item.pack("value", value)
    else:
        item, data = host_item("value", value)
    if item.field or memory.item.field:
        if item.code != memory.item.code:
            raise InvalidError(f"value is a {item.name}, not a {memory.item.name}")
    elif item is not memory.item:
        data = memory.item.pack("value", item.unpack(data))
    rank = len(memory.shape)
    extents = (ctypes.c_size_t * rank)(*memory.shape)
    strides = (ctypes.c_int64 * rank)(*memory.strides)
    call.run(
        library.strake_fill_nd, memory.address, rank, extents, strides, data, len(data)
    )


def _transform(
    call: Call,
    inputs: Any,
    outputs: Sequence[View],
    source: str | None,
    fn: str | None,
    when: str | None,
) -> None:
    args = c.TransformArgs(
        n=call.n,
        source=text("source", source),
        fn=text("fn", fn),
        when=text("when", when),
        inputs=inputs,
        out=c.Outputs(*outputs),
    )
    _run(call, library.strake_transform_sized, args)


def transform(
    *inputs: Input,
    source: str | None = None,
    fn: str | None = None,
    when: str | None = None,
    out: Outs = None,
    dtype: Any = None,
    policy: Where = None,
) -> Any:
    """out = fn(inputs...), where when(inputs...) holds. Without `fn`, converts the input."""
    _refuse_both(out, dtype)
    if when is not None and out is None:
        raise InvalidError("out must be given with when, which leaves items alone")
    outs = _listed(out)
    call = Call(policy, [*inputs, *outs])
    views = call.inputs(inputs)
    if out is None:
        outs = (call.empty(call.shape, _result_type(call, dtype)),)
    outputs = [call.items(f"out[{i}]", x, is_written=True) for i, x in enumerate(outs)]
    if fn is None:
        _refuse_conversion_to_bool(call)
    _transform(call, views, outputs, source, fn, when)
    return tuple(map(unwrap, outs)) if isinstance(out, tuple) else unwrap(outs[0])


def for_each(
    *inputs: Input, source: str, fn: str, when: str | None = None, policy: Where = None
) -> None:
    """Calls fn(inputs...) for each item, in parallel. It writes through a Pointer."""
    call = Call(policy, inputs)
    _transform(call, call.inputs(inputs), [], source, fn, when)


def scan(
    *inputs: Input,
    op: str | None = "+",
    source: str | None = None,
    map: str | None = None,
    map_inputs: int = 0,
    finish: str | None = None,
    exclusive: bool = False,
    init: Value | None = None,
    total: Items | None = None,
    accumulator: Any = None,
    row_length: int | None = None,
    keys: Items | None = None,
    offsets: Array | None = None,
    out: Items | None = None,
    dtype: Any = None,
    policy: Where = None,
) -> Any:
    """Prefixes under `op`, in row-major order. `total` is an array that receives the totals."""
    _refuse_both(out, dtype)
    call = Call(policy, [*inputs, out])
    op = "+" if op is None else op
    args = c.ScanArgs(
        source=text("source", source),
        map=text("map", map),
        map_inputs=checked_count("map_inputs", map_inputs),
        op=text("op", op),
        finish=text("finish", finish),
        inputs=call.inputs(inputs),
        init=call.value("init", init),
        keys=call.items("keys", keys),
        accumulator=_accumulator(accumulator),
        exclusive=exclusive,
    )
    if out is None:
        out = call.empty(call.shape, _result_type(call, dtype, op))
    args.out = call.items("out", out, is_written=True)
    args.n = call.n
    totals = math.prod(_segment(call, args, row_length, offsets))
    args.total = call.array(
        "total", total, None if keys is not None else totals, is_written=True
    )
    if finish is None:
        _refuse_fold_to_bool(call, "out", op, map)
    _refuse_fold_to_bool(call, "total", op, map)
    _run(call, library.strake_scan_sized, args)
    return unwrap(out)


def cumsum(
    x: Array,
    axis: int | None = None,
    *,
    dtype: Any = None,
    out: Array | None = None,
    policy: Where = None,
) -> Any:
    """As numpy.cumsum, over all items or along the last axis."""
    _refuse_both(out, dtype)
    call = Call(policy, [x, out])
    args = c.ScanArgs(inputs=c.Inputs(call.items("x", x)))
    args.n = call.n
    if axis is not None:
        if axis not in (-1, len(call.shape) - 1):
            raise UnsupportedError(f"axis: {axis} is not the last axis")
        args.row_length = call.shape[-1] if len(call.shape) > 1 else 0
    if out is None:
        shape = (call.n,) if axis is None else call.shape
        out = call.empty(shape, _result_type(call, dtype, "+"))
    args.out = call.items("out", out, is_written=True)
    _refuse_fold_to_bool(call, "out", "+", None)
    _run(call, library.strake_scan_sized, args)
    return out


def reduce(
    *inputs: Input,
    op: str | None = "+",
    source: str | None = None,
    map: str | None = None,
    init: Value | None = None,
    accumulator: Any = None,
    row_length: int | None = None,
    offsets: Array | None = None,
    out: Items | None = None,
    dtype: Any = None,
    policy: Where = None,
) -> Any:
    """A scan's total, as a Python number, which waits for it. With `out` or segments, an array."""
    _refuse_both(out, dtype)
    call = Call(policy, [*inputs, out])
    op = "+" if op is None else op
    args = c.ReduceArgs(
        source=text("source", source),
        map=text("map", map),
        op=text("op", op),
        inputs=call.inputs(inputs),
        init=call.value("init", init),
        accumulator=_accumulator(accumulator),
    )
    args.n = call.n
    shape = _segment(call, args, row_length, offsets)
    item = _result_type(call, dtype, op)
    if out is None and not shape:
        args.out = call.host(item, c.RESULT)
        if item is _types.BOOL:
            call.bools.add("out")
        _refuse_fold_to_bool(call, "out", op, map)
        _run(call, library.strake_reduce_sized, args)
        return item.unpack(ctypes.string_at(args.out.data, item.size))
    if out is None:
        out = call.empty(shape, item)
    args.out = call.array("out", out, math.prod(shape), is_written=True)
    _refuse_fold_to_bool(call, "out", op, map)
    _run(call, library.strake_reduce_sized, args)
    return unwrap(out)


def copy_if(
    *inputs: Input,
    source: str,
    when: str,
    fn: str | None = None,
    out: Outs = None,
    dtype: Any = None,
    count: Array | None = None,
    policy: Where = None,
) -> Any:
    """The items where when(inputs...) holds, in order, as a slice of `out`.

    With `count`, an array to receive their number, it does not wait, and returns all of `out`.
    """
    _refuse_both(out, dtype)
    outs = _listed(out)
    call = Call(policy, [*inputs, *outs])
    args = c.CopyIfArgs(
        source=text("source", source),
        when=text("when", when),
        fn=text("fn", fn),
        inputs=call.inputs(inputs),
        count=call.array("count", count, 1, is_written=True),
        has_capacity=True,
    )
    args.n = args.capacity = call.n
    if out is None:
        outs = (call.empty((call.n,), _result_type(call, dtype)),)
    for i, operand in enumerate(outs):
        memory = call.memory(f"out[{i}]", operand, is_written=True)
        if len(memory.shape) != 1 or (call.n and not memory.count):
            raise InvalidError(f"out[{i}] must have one axis, and room for an item")
        args.out[i] = call.view(f"out[{i}]", memory, None)
        args.capacity = min(args.capacity, memory.count)
    if fn is None:
        _refuse_conversion_to_bool(call)
    if count is None:
        args.count = call.host(_types.INT64, c.RESULT)
    _run(call, library.strake_copy_if_sized, args)

    results = tuple(map(unwrap, outs))
    if count is None:
        kept = _types.INT64.unpack(ctypes.string_at(args.count.data, _types.INT64.size))
        if kept > args.capacity:
            raise InvalidError(
                f"out holds only the first {args.capacity} of {kept} kept items"
            )
        results = tuple(result[:kept] for result in results)
    return results if isinstance(out, tuple) else results[0]


def sort(
    keys: Array,
    values: Items | None = None,
    *,
    descending: bool = False,
    out: Array | None = None,
    out_values: Items | None = None,
    policy: Where = None,
) -> Any:
    """The keys in order, or (keys, values). It is stable. `out` may be `keys`."""
    call = Call(policy, [keys, values])
    args = c.SortArgs(keys=call.items("keys", keys), descending=descending)
    args.n = call.n
    if len(call.shape) != 1:
        raise InvalidError("keys must have one axis")
    if out is None:
        out = call.empty(call.shape, call.item)
    args.sorted_keys = call.items("out", out, is_written=True)
    if values is not None:
        memory = call.memory("values", values)
        args.values = call.view("values", memory, call.n)
        if out_values is None:
            out_values = call.empty(call.shape, memory.item)
    args.sorted_values = call.items("out_values", out_values, is_written=True)
    _run(call, library.strake_sort_sized, args)
    return out if values is None else (out, unwrap(out_values))

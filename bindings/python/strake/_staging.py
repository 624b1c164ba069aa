"""Copies between layouts. The library takes evenly spaced items, so others get a stand-in."""

import functools
import math
from typing import Any

from . import _records, _types
from ._call import Call
from ._errors import InvalidError
from ._memory import (
    Constant,
    Memory,
    Operand,
    Shape,
    View,
    coalesced,
    packed_strides,
    value_of,
)
from ._source import converted, loaded, seen
from ._tasks import run_tasks
from ._types import BOOL, UINT8, ItemType

_HOST_LANES, _TRANSPOSING_LANES, _FEW_LANES = 1024, 64, 16
_WORTH_FREEING = 1 << 20  # bytes


def _library_converts(given: ItemType, to: ItemType) -> bool:
    """It has no complex numbers, and stores a bool as a uint8_t, which keeps 2."""
    return given is to or (to is not BOOL and "c" not in (given.kind, to.kind))


def _as_words(memory: Memory, size: int) -> Memory:
    shape = (*memory.shape, memory.item.size // size)
    return Memory(
        memory.array,
        memory.offset,
        _types.unsigned(size),
        shape,
        (*memory.strides, size),
    )


def _copy_by_tasks(call: Call, source: Memory, target: Memory) -> None:
    body = f"""for (int64_t $i = 0; $i < $lanes; $i++) {{
      const {seen(source.item)} $x =
          {loaded(source.item, f"*({source.item.c_name} *)($from + $i * $from_lane)")};
      *({target.item.c_name} *)($to + $i * $to_lane) = {converted("$x", target.item, source.item)};
    }}"""
    lanes, order = 1, None
    if call.is_on_host:
        lanes, rank = _HOST_LANES, len(target.shape)
        if target.shape[-1] < _FEW_LANES:
            longest = target.shape.index(max(target.shape))
            source, target = source.with_last(longest), target.with_last(longest)
        # Tasks that share the source's or the target's lines follow one another.
        steps = [
            min(abs(a) or abs(b), abs(b))
            for a, b in zip(source.strides, target.strides)
        ]
        order = sorted(
            range(rank),
            key=lambda axis: steps[axis] * (lanes if axis == rank - 1 else 1),
        )
        if abs(source.strides[-1]) > 64 and order[0] != rank - 1:
            lanes = _TRANSPOSING_LANES
    run_tasks(call, {"from": source, "to": target}, body, lanes=lanes, order=order)


def copy(call: Call, source: Memory, target: Memory) -> None:
    """Converts the items of one shape, whatever their strides, alignment and overlap."""
    if not target.size:
        return
    given, to = source.item, target.item
    if given is not to and (
        "V" in (given.kind, to.kind) or (given.kind == "c" and to.kind not in "cb")
    ):
        raise InvalidError(f"{given.name} does not convert to {to.name}")
    if call.may_clash(target, source):
        source = copied(call, source)
    if given is to:
        size = min(call.alignment(source), call.alignment(target), 8)
        source, target = _as_words(source, size), _as_words(target, size)
    elif not is_aligned(call, target):
        return copy(call, copied(call, source, to), target)
    else:
        source = aligned(call, source)
    target, source = coalesced([target, source])
    if len(target.shape) > 1 or not _library_converts(source.item, target.item):
        return _copy_by_tasks(call, source, target)
    inputs, outputs = [source.view(source.strides[0])], [target.view(target.strides[0])]
    call.step("transform", n=target.size, inputs=inputs, out=outputs)


def copied(call: Call, memory: Memory, item: ItemType | None = None) -> Memory:
    """A contiguous copy."""
    temporary = call.temporary(memory.shape, item or memory.item)
    copy(call, memory, temporary)
    return temporary


def fill(call: Call, target: Memory, data: bytes) -> None:
    if len(target.shape) > 1:
        (target,) = coalesced([target])
    call.step(
        "fill_array",
        out=target.view(0),
        value=value_of(target.item, data).view,
        size=len(data),
        rank=len(target.shape),
        extents=list(target.shape),
        strides=list(target.strides),
    )


def is_aligned(call: Call, memory: Memory) -> bool:
    return call.alignment(memory) >= memory.item.align or not memory.size


def aligned(call: Call, memory: Memory) -> Memory:
    return memory if is_aligned(call, memory) else copied(call, memory)


def as_type(call: Call, memory: Memory, item: ItemType) -> Memory:
    return memory if memory.item is item else copied(call, memory, item)


def reshaped(call: Call, memory: Memory, shape: Shape) -> Memory:
    """An input with its items in the same row-major order, and evenly spaced."""
    stride = memory.flat_stride()
    if stride is None:
        return reshaped(call, copied(call, memory), shape)
    return memory.laid_out(shape, packed_strides(shape, stride))


def reading(call: Call, operand: Operand) -> View:
    """The view of an input's items in row-major order."""
    if isinstance(operand, Constant):
        return operand.view
    stride = operand.flat_stride()
    if stride is None or not is_aligned(call, operand):
        return copied(call, operand).view(operand.item.size)
    return operand.view(stride)


def input_items(call: Call, name: str, operand: Any) -> Memory:
    """An array whose values matter. Any byte but 0 is a true bool, so those are copied as 1."""
    memory = call.read(name, operand)
    if memory.item is not BOOL or not memory.size:
        return memory
    raw = memory._replace(item=UINT8)
    if not call.is_on_host:  # a plugin may have no compiler
        return copied(call, raw, BOOL) if call.backend == "cuda" else memory
    flags = call.temporary(memory.shape, BOOL)
    call.step("host_bools", n=raw.size, inputs=reading(call, raw), out=flags.view(1))
    return flags


def _has_gaps(item: ItemType) -> bool:
    return _records.spans(item) != [(0, item.size)]


def _copy_fields(call: Call, source: Memory, target: Memory) -> None:
    for start, end in _records.spans(source.item):
        size = math.gcd(start, end, call.alignment(source), call.alignment(target), 8)
        words = (start // size, (end - start) // size, len(source.shape))
        copy(call, *(_as_words(x, size).sliced(*words) for x in (source, target)))


def without_gaps(call: Call, memory: Memory) -> Memory:
    """An input with zeros between its fields, so that its bytes can be compared."""
    if not _has_gaps(memory.item):
        return memory
    temporary = call.temporary(memory.shape, memory.item)
    fill(call, temporary, bytes(memory.item.size))
    _copy_fields(call, memory, temporary)
    return temporary


def output_items(call: Call, name: str, operand: Any) -> Memory:
    """An array to store whole items in. What looks like padding may be fields that a view omits."""
    memory = call.write(name, operand)
    if not _has_gaps(memory.item):
        return memory
    refuse_repeats(memory)
    temporary = copied(call, memory)
    call.after_stand_ins.append(
        functools.partial(_copy_fields, call, temporary, memory)
    )
    return temporary


def stand_in(call: Call, memory: Memory, item: ItemType, is_partial: bool) -> Memory:
    """Contiguous items that reach an output when the call finishes."""
    refuse_repeats(memory)
    temporary = (
        copied(call, memory, item) if is_partial else call.temporary(memory.shape, item)
    )
    call.after_run.insert(0, functools.partial(copy, call, temporary, memory))
    return temporary


def refuse_repeats(output: Memory) -> None:
    if output.may_overlap_itself():
        raise InvalidError("out: its items may overlap one another")


def receiving(
    call: Call, memory: Memory, made: ItemType | None, is_partial: bool = False
) -> Memory:
    """An output that the library can store items of the type `made` in."""
    if made is not None and not _library_converts(made, memory.item):
        if made.kind == "c" and memory.item.kind not in "cb":
            raise InvalidError(
                f"out: {made.name} does not convert to {memory.item.name}"
            )
        return stand_in(call, memory, made, is_partial)
    return (
        memory
        if is_aligned(call, memory)
        else stand_in(call, memory, memory.item, is_partial)
    )


def writing(
    call: Call,
    memory: Memory,
    made: ItemType | None = None,
    *,
    is_partial: bool = False,
) -> View:
    """The view of an output's items in row-major order. A partial one keeps those not written."""
    memory = receiving(call, memory, made, is_partial)
    stride = memory.flat_stride()
    if stride is None:
        return stand_in(call, memory, memory.item, is_partial).view(memory.item.size)
    return memory.view(stride)


def output_in_shape(
    call: Call, memory: Memory, shape: Shape, is_partial: bool = False
) -> Memory:
    """An output with its items in the same row-major order."""
    if memory.shape == shape:
        return memory
    if memory.flat_stride() is None:
        memory = stand_in(call, memory, memory.item, is_partial)
    return reshaped(call, memory, shape)


def trimmed(call: Call, array: Any, memory: Memory, count: int) -> Any:
    """The first items of a new array. A few are copied, so as not to hold all of its memory."""
    if 2 * count >= memory.size or memory.size * memory.item.size < _WORTH_FREEING:
        return array[:count]
    array, target = call.new((count,), memory.item)
    copy(call, memory.sliced(0, count), target)
    return array

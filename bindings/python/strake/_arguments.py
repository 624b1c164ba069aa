"""Reads the arguments that several algorithms have: inputs, values, axes and segments."""

import contextlib
import ctypes
import math
import operator
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _signatures, _types
from ._call import Call, gpu_of
from ._errors import InvalidError, UnsupportedError
from ._memory import (
    INDEX,
    POSITION,
    SEGMENT,
    Constant,
    Memory,
    Operand,
    Shape,
    View,
    counter,
    value_of,
)
from ._operands import (
    Index,
    Items,
    Outs,
    Pointer,
    Position,
    Segment,
    Struct,
    is_array,
    unwrap,
)
from ._producers import producer_of
from ._staging import input_items, is_aligned, reading
from ._types import ItemType

MAX_INPUTS, MAX_OUTPUTS = 8, 4
_PYTHON_NUMBERS = {bool: "bool", int: "int64", float: "float64", complex: "complex128"}


class AxisError(InvalidError, IndexError):
    """An IndexError too, as in NumPy and PyTorch."""


def checked_count(name: str, number: int, least: int = 0) -> int:
    if not least <= operator.index(number) < 2**63:
        raise InvalidError(f"{name}: {number} is out of range")
    return int(number)


def checked_axis(axis: int, rank: int) -> int:
    if not -rank <= operator.index(axis) < rank:
        raise AxisError(f"axis: {axis} is out of range for {rank} axes")
    return int(axis) % rank


def listed(out: Outs) -> tuple[Items, ...]:
    outs = () if out is None else out if isinstance(out, tuple) else (out,)
    if len(outs) > MAX_OUTPUTS:
        raise UnsupportedError(f"out: past the limit of {MAX_OUTPUTS} outputs")
    return outs


def refuse_both(out: object, dtype: object) -> None:
    if out is not None and dtype is not None:
        raise InvalidError("dtype is for a new array, but out is given")


def refuse_unused_source(call: Call, **functions: str | None) -> None:
    """A struct's typedef is a use too."""
    is_used = any(x is not None for x in functions.values())
    if call.user_source and not is_used and all(x.kind != "V" for x in call.structs):
        raise InvalidError(
            f"source is given, but no {' or '.join(functions)} names a function in it"
        )


def host_value(call: Call, name: str, operand: Any) -> tuple[ItemType, bytes]:
    """The type and bytes of a number, or of the one item of an array on the host."""
    if isinstance(operand, np.generic):
        operand = np.asarray(operand)
    if not is_array(operand):
        for kind, spelling in _PYTHON_NUMBERS.items():
            if isinstance(operand, kind):
                is_large = isinstance(operand, int) and operand >= 2**63
                item = _types.UINT64 if is_large else _types.NUMBERS[spelling]
                return call.use(item), item.pack(name, operand)
        raise TypeError(
            f"{name} must be an array or a number, not {type(operand).__name__}"
        )
    if gpu_of(name, unwrap(operand)) is not None:
        raise InvalidError(f"{name} must be on the host")
    call.never_replay()
    memory, found = call.borrow(name, operand)
    if memory.size != 1:
        raise InvalidError(f"{name} has {memory.size} items, not 1")
    data = ctypes.string_at(found.address, memory.item.size)
    return memory.item, min(data, b"\1") if memory.item is _types.BOOL else data


def one_item(call: Call, name: str, operand: Any) -> Operand:
    """A number or an array of one item. Those on the host are read now."""
    if is_array(operand) and gpu_of(name, unwrap(operand)) is not None:
        return sized(name, input_items(call, name, operand), 1).laid_out((), ())
    return value_of(*host_value(call, name, operand))


def sized(name: str, memory: Memory, n: int) -> Memory:
    if memory.size != n:
        raise InvalidError(f"{name} has {memory.size} items, not {n}")
    return memory


def limit_of(call: Call, limit: Any) -> View | None:
    return (
        None
        if limit is None
        else reading(call, sized("limit", call.read("limit", limit), 1))
    )


def segments_of(call: Call, offsets: Any) -> dict[str, Any]:
    """The fields for optional offsets."""
    if offsets is None:
        return {}
    memory = call.read("offsets", offsets)
    if memory.size == 0:
        raise InvalidError(
            "offsets is empty, but needs one more item than there are segments"
        )
    return {"offsets": reading(call, memory), "segments": memory.size - 1}


def stands_for(a: Shape, b: Shape) -> bool:
    """A flat array may stand for any shape of its size."""
    return a == b or (1 in (len(a), len(b)) and math.prod(a) == math.prod(b))


def check_totals(name: str, memory: Memory, shape: Shape) -> None:
    """Axes of one item may be kept or dropped, and a flat array stands for any shape."""
    if not stands_for(
        *(tuple(x for x in each if x != 1) for each in (memory.shape, shape))
    ):
        raise InvalidError(f"{name} has the shape {memory.shape}, not {shape}")


def broadcast_shape(shapes: Mapping[str, Shape]) -> Shape:
    common: Shape = ()
    for name, shape in shapes.items():
        try:
            common = np.broadcast_shapes(common, shape)
        except ValueError:
            raise InvalidError(f"{name} has the shape {shape}, not {common}") from None
    return common


def common_shape(shapes: Mapping[str, Shape]) -> Shape:
    if not shapes:
        raise InvalidError("in: no array or Index(n) gives the number of items")
    first, *others = shapes.values()
    return (
        first if all(stands_for(x, first) for x in others) else broadcast_shape(shapes)
    )


def fitted(memory: Memory, shape: Shape) -> Memory:
    """For a shape from common_shape. An array of its size keeps its own, which is as good."""
    return memory if memory.size == math.prod(shape) else memory.broadcast(shape)


class Inputs:
    """The inputs of a call's functions, and the shape that they and its other arrays share.

    `item` is the first array's type. `likely` is too, except that a function's float does not stand
    for a 16-bit real beside other reals. With `has_axis` the arrays broadcast as in NumPy if they
    can, and with that or `keeps_axes` a flat input does not hide another's axes. `has_flags` says
    that the last input is only compared with 0.
    """

    def __init__(
        self,
        call: Call,
        operands: Sequence[Any],
        outputs: Mapping[str, Memory] = {},
        others: Mapping[str, Memory] = {},
        *,
        has_axis: bool = False,
        keeps_axes: bool = False,
        has_flags: bool = False,
    ) -> None:
        if len(operands) > MAX_INPUTS:
            raise UnsupportedError(f"in: past the limit of {MAX_INPUTS} inputs")
        self._call = call
        self._shapes: dict[str, Shape] = {}
        self._pointers: list[tuple[str, Any, Constant]] = []
        self._items: list[ItemType] = []
        found = [
            self._read(f"in[{i}]", x, has_flags and i == len(operands) - 1)
            for i, x in enumerate(operands)
        ]
        self.item = self._items[0] if self._items else _types.UINT64
        arrays = [*self._items, *(x.item for _, _, x in self._pointers)]
        is_mixed = any(x is not self.item and not x.is_integer for x in arrays)
        self.likely = _types.widened(self.item) if is_mixed else self.item
        if has_axis:
            names = [f"in[{i}]" for i, x in enumerate(found) if isinstance(x, Memory)]
            with contextlib.suppress(ValueError):
                joined = np.broadcast_shapes(*(self._shapes[x] for x in names))
                self._shapes.update(dict.fromkeys(names, joined))
        if has_axis or keeps_axes:
            self._shapes = dict(sorted(self._shapes.items(), key=lambda x: -len(x[1])))
        self._shapes.update(
            {name: x.shape for name, x in {**others, **outputs}.items()}
        )
        self.shape = common_shape(self._shapes)
        self.n = math.prod(self.shape)
        for name, memory in outputs.items():
            if memory.size != self.n:
                raise InvalidError(
                    f"{name} has the shape {memory.shape}, not {self.shape}"
                )
        self.operands = [
            fitted(x, self.shape) if isinstance(x, Memory) else x for x in found
        ]

    def _read(self, name: str, operand: Any, is_flags: bool) -> Operand:
        call = self._call
        if operand is None:
            raise TypeError(f"{name} is None")
        if isinstance(operand, Index) and operand.n is not None:
            self._shapes[name] = (checked_count(name, operand.n),)
            self._items.append(_types.UINT64)
        if isinstance(operand, Index | Segment | Position):
            return counter(
                {Index: INDEX, Segment: SEGMENT, Position: POSITION}[type(operand)]
            )
        if isinstance(operand, Pointer):
            pointer = pointer_to(call, name, operand)
            self._pointers.append((name, operand.array, pointer))
            return pointer
        if is_array(operand) and _has_axes(call, name, operand):
            operand = (
                call.read(name, operand)
                if is_flags
                else input_items(call, name, operand)
            )
        if isinstance(operand, Memory):
            self._shapes[name] = operand.shape
            self._items.append(operand.item)
        if isinstance(operand, Memory | Constant):
            return operand
        found = one_item(call, name, operand)
        return call.varying(operand, found) if isinstance(found, Constant) else found

    def views(self) -> list[View]:
        return [reading(self._call, x) for x in self.operands]

    def note_scatters(
        self, function: str | None, arguments: Sequence[Operand | ItemType]
    ) -> None:
        for name, array, pointer in self._pointers if function else ():
            if any(x is pointer for x in arguments):
                note_scatter(self._call, name, array, pointer, str(function), arguments)


def note_scatter(
    call: Call,
    name: str,
    array: Any,
    pointer: Constant,
    function: str,
    arguments: Sequence[Operand | ItemType],
) -> None:
    """Takes an array that the function gets a mutable pointer to as written."""
    producer = producer_of(unwrap(array))
    is_read_only = call.borrow(name, array)[1].is_read_only
    is_watched = is_read_only or (producer and producer.mark_written)
    if not is_watched or _signatures.only_reads(call, function, arguments, pointer):
        return
    if not is_read_only:
        call.write(name, array)
    elif not _signatures.could_be_const(call, function, arguments, pointer):
        raise InvalidError(
            f"{name} is read-only, so {function} must take a pointer to const"
        )


def _has_axes(call: Call, name: str, operand: Any) -> bool:
    if isinstance(operand, Struct) or producer_of(operand) is None:
        return bool(call.borrow(name, operand)[0].shape)
    return bool(operand.ndim)


def pointer_to(call: Call, name: str, operand: Pointer) -> Constant:
    memory = call.read(name, operand.array)
    if memory.flat_stride() != memory.item.size or not is_aligned(call, memory):
        raise InvalidError(f"{name}: a Pointer needs a contiguous array")
    return memory.pointer()

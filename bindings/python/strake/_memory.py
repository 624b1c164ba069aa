"""Where an array's items lie, and other views of the same items."""

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias, cast

from ._types import UINT64, ItemType

Shape: TypeAlias = tuple[int, ...]
# A strake_view: kind, type, stride, place and offset. The place is the number of one of the call's
# arrays, or a value's bytes.
View: TypeAlias = tuple[int, int, int, int | bytes | None, int]
ARRAY, STRIDED, VALUE, RESULT, INDEX, POINTER, DISCARD, SEGMENT, POSITION = range(1, 10)
ADDRESS = 256  # the extension's own kind: a value that is its place's address


class Constant(NamedTuple):
    """An input that has no items in memory: a value, a pointer or an index."""

    view: View
    item: ItemType

    @property
    def kind(self) -> int:
        return self.view[0]

    @property
    def number(self) -> Any:
        """Of a value."""
        return self.item.unpack(cast(bytes, self.view[3]))


def counter(kind: int) -> Constant:
    return Constant((kind, UINT64.code, 0, None, 0), UINT64)


def value_of(item: ItemType, data: bytes) -> Constant:
    return Constant((VALUE, item.code, 0, data, 0), item)


DISCARDED: View = (DISCARD, 0, 0, None, 0)


def without_axis(shape: Shape, axis: int) -> Shape:
    return shape[:axis] + shape[axis + 1 :]


def packed_strides(shape: Shape, stride: int) -> Shape:
    strides = []
    for extent in reversed(shape):
        strides.append(stride)
        stride *= extent
    return tuple(reversed(strides))


class Memory(NamedTuple):
    array: int  # its number in the call
    offset: int
    item: ItemType
    shape: Shape
    strides: Shape  # in bytes

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def flat_stride(self) -> int | None:
        """The bytes from each item to the next in row-major order, if that is one number."""
        axes = [axis for axis in zip(self.shape, self.strides) if axis[0] != 1]
        if not axes or 0 in self.shape:
            return self.item.size
        for (_, outer), (extent, inner) in itertools.pairwise(axes):
            if outer != extent * inner:
                return None
        return axes[-1][1]

    def view(self, stride: int) -> View:
        kind = ARRAY if stride == self.item.size else STRIDED
        return (kind, self.item.code, stride, self.array, self.offset)

    def pointer(self) -> Constant:
        return Constant(
            (POINTER, self.item.code, 0, self.array, self.offset), self.item
        )

    def address(self, item: ItemType) -> Constant:
        return Constant((ADDRESS, item.code, 0, self.array, self.offset), item)

    def laid_out(self, shape: Iterable[int], strides: Iterable[int]) -> "Memory":
        return Memory(self.array, self.offset, self.item, tuple(shape), tuple(strides))

    def permuted(self, axes: Sequence[int]) -> "Memory":
        return self.laid_out(
            (self.shape[i] for i in axes), (self.strides[i] for i in axes)
        )

    def with_last(self, axis: int) -> "Memory":
        """With that axis moved to the end."""
        return self.permuted([*range(axis), *range(axis + 1, len(self.shape)), axis])

    def flipped(self, axes: Iterable[int] | None = None) -> "Memory":
        offset, strides = self.offset, list(self.strides)
        for axis in range(len(strides)) if axes is None else axes:
            offset += max(self.shape[axis] - 1, 0) * strides[axis]
            strides[axis] = -strides[axis]
        return self._replace(offset=offset, strides=tuple(strides))

    def sliced(self, start: int, count: int, axis: int = 0) -> "Memory":
        shape = (*self.shape[:axis], count, *self.shape[axis + 1 :])
        return self._replace(
            offset=self.offset + start * self.strides[axis], shape=shape
        )

    def row(self, index: int) -> "Memory":
        return self.sliced(index, 1).laid_out(self.shape[1:], self.strides[1:])

    def repeated(self, axis: int, extent: int) -> "Memory":
        """With a new axis, along which it does not change."""
        shape, strides = list(self.shape), list(self.strides)
        shape.insert(axis, extent)
        strides.insert(axis, 0)
        return self.laid_out(shape, strides)

    def broadcast(self, shape: Shape) -> "Memory":
        added = len(shape) - len(self.shape)
        own = (0 if extent == 1 else x for extent, x in zip(self.shape, self.strides))
        return self.laid_out(shape, (*(0,) * added, *own))

    def bounds(self) -> tuple[int, int]:
        """The offsets of its first byte, and of the one past its last."""
        reaches = [(extent - 1) * x for extent, x in zip(self.shape, self.strides)]
        below, above = (
            sum(x for x in reaches if x < 0),
            sum(x for x in reaches if x > 0),
        )
        return self.offset + below, self.offset + above + self.item.size

    def may_overlap_itself(self) -> bool:
        span = self.item.size
        for stride, extent in sorted(zip(map(abs, self.strides), self.shape)):
            if extent > 1 and stride < span:
                return self.size > 0
            span += (extent - 1) * stride
        return False


Operand: TypeAlias = Memory | Constant


def coalesced(memories: Sequence[Memory]) -> list[Memory]:
    """Arrays of one shape in the fewest axes, at least one, by the first's falling strides."""
    leader = memories[0]
    axes = [axis for axis, extent in enumerate(leader.shape) if extent != 1]
    axes.sort(key=lambda axis: -abs(leader.strides[axis]))
    shape: list[int] = []
    strides: list[list[int]] = []
    for axis in axes:
        extent, own = leader.shape[axis], [x.strides[axis] for x in memories]
        if strides and strides[-1] == [extent * stride for stride in own]:
            shape[-1] *= extent
            strides[-1] = own
        else:
            shape.append(extent)
            strides.append(own)
    if not shape:
        return [x.laid_out((1,), (x.item.size,)) for x in memories]
    return [x.laid_out(shape, own) for x, own in zip(memories, zip(*strides))]

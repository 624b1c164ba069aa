"""What an algorithm takes, besides plain arrays and numbers."""

from dataclasses import dataclass, replace
from typing import SupportsFloat, TypeAlias

from . import _types
from ._dlpack import Array, Memory
from ._errors import InvalidError


@dataclass(frozen=True)
class Struct:
    """An array whose last axis holds the fields of the typedef `name` in `source`.

    `align` is the typedef's alignment, if that is more than a field's size.
    """

    name: str
    array: Array
    align: int | None = None


@dataclass(frozen=True)
class Pointer:
    """Every item is a pointer to this contiguous array, to gather from or scatter to."""

    array: Array | Struct


@dataclass(frozen=True)
class Index:
    """Item i is i, a uint64_t. `n` is the number of items, where no array gives it."""

    n: int | None = None


Items: TypeAlias = Array | Struct
Value: TypeAlias = Array | Struct | SupportsFloat
Input: TypeAlias = Array | Struct | Pointer | Index | SupportsFloat


def as_structs(name: str, struct: Struct, fields: Memory) -> Memory:
    field_size = fields.item.size
    is_packed = fields.shape and (
        fields.count == 0 or fields.shape[-1] == 1 or fields.strides[-1] == field_size
    )
    if not is_packed:
        raise InvalidError(
            f"{name}: a Struct needs a contiguous last axis, for its fields"
        )
    item = _types.define(struct.name, fields.item, fields.shape[-1], struct.align)
    return replace(
        fields, item=item, shape=fields.shape[:-1], strides=fields.strides[:-1]
    )

"""Item types, and their values as bytes."""

import struct
import sys
from contextlib import suppress
from ctypes import c_uint32
from dataclasses import dataclass
from typing import Any

from ._errors import InvalidError, UnsupportedError
from ._library import check, library, text


@dataclass(frozen=True)
class ItemType:
    name: str  # as NumPy and PyTorch spell it
    code: int  # its strake_type
    size: int
    format: str = ""  # for the struct module
    field: "ItemType | None" = None  # what a user's struct is made of
    align: int | None = None

    def pack(self, name: str, value: Any) -> bytes:
        try:
            if self.name == "bfloat16":
                return _pack_bfloat16(value)
            return struct.pack(self.format, value)
        except (struct.error, OverflowError) as error:
            raise InvalidError(f"{name}: {value!r} is not a {self.name}") from error

    def unpack(self, data: bytes) -> Any:
        if self.name == "bfloat16":
            return struct.unpack("<f", b"\0\0" + data)[0]
        if self.field:
            step = self.field.size
            starts = range(0, self.size, step)
            return tuple(self.field.unpack(data[at : at + step]) for at in starts)
        return struct.unpack(self.format, data)[0]


def _pack_bfloat16(value: Any) -> bytes:
    (bits,) = struct.unpack("<I", struct.pack("<f", value))
    is_nan = bits & 0x7FFFFFFF > 0x7F800000
    rounding = 0 if is_nan else 0x7FFF + (bits >> 16 & 1)
    return struct.pack("<H", (bits + rounding) >> 16)


BUILT_IN = {
    item.name: item
    for item in (
        ItemType("int8", 1, 1, "=b"),
        ItemType("int16", 2, 2, "=h"),
        ItemType("int32", 3, 4, "=i"),
        ItemType("int64", 4, 8, "=q"),
        ItemType("uint8", 5, 1, "=B"),
        ItemType("uint16", 6, 2, "=H"),
        ItemType("uint32", 7, 4, "=I"),
        ItemType("uint64", 8, 8, "=Q"),
        ItemType("float32", 9, 4, "=f"),
        ItemType("float64", 10, 8, "=d"),
        ItemType("float16", 11, 2, "=e"),
        ItemType("bfloat16", 12, 2, "=H"),
        ItemType("bool", 5, 1, "=?"),
    )
}
BOOL = BUILT_IN["bool"]
INT64 = BUILT_IN["int64"]
UINT64 = BUILT_IN["uint64"]
FLOAT64 = BUILT_IN["float64"]


def from_dtype(name: str, dtype: Any) -> ItemType:
    """Takes a name such as "float32", or a dtype or scalar type of any library."""
    if isinstance(dtype, type):
        spelling = dtype.__name__.rstrip("_")
    else:
        spelling = str(dtype).removeprefix("torch.")
    spelling = {"int": "int64", "float": "float64"}.get(spelling, spelling)
    if spelling not in BUILT_IN and (numpy := sys.modules.get("numpy")):
        with suppress(TypeError, ValueError, SyntaxError):
            spelling = str(numpy.dtype(dtype))
    if spelling not in BUILT_IN:
        raise UnsupportedError(f"{name}: Strake has no type {spelling}")
    return BUILT_IN[spelling]


def for_sums(item: ItemType) -> ItemType:
    """The type that NumPy sums `item` in."""
    if item.field:
        return item
    if item.name.startswith("uint"):
        return UINT64
    return INT64 if item is BOOL or item.name.startswith("int") else item


def define(name: str, field: ItemType, fields: int, align: int | None) -> ItemType:
    size = fields * field.size
    if align is not None and not 0 <= align < 2**63:  # ctypes would wrap it
        raise InvalidError(f"align: {align} is out of range")
    code = c_uint32()
    check(
        library.strake_type_define(text("name", name), size, align or field.size, code)
    )
    return ItemType(name, code.value, size, field=field, align=align)

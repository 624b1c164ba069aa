"""Item types, and their values as bytes."""

import functools
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._errors import InvalidError, UnsupportedError
from ._library import core, text


@dataclass(frozen=True, eq=False)
class ItemType:
    name: str  # as NumPy and PyTorch spell it, or a struct's typedef
    c_name: str
    code: int  # its strake_type
    size: int
    align: int
    kind: str  # NumPy's letter: b, i, u, f, c, or V for any struct
    dtype: "np.dtype[Any]"  # bfloat16 has float32's
    field: "ItemType | None" = None  # of a Struct whose fields are an array's last axis
    typedef: str = ""  # C text that goes before the source
    checks: str = ""  # and after it

    @property
    def is_integer(self) -> bool:
        return self.kind in "biu"

    @property
    def is_built_in(self) -> bool:
        return self.kind in "biuf"

    @property
    def is_half(self) -> bool:
        return self.kind == "f" and self.size == 2

    def pack(self, name: str, value: Any) -> bytes:
        try:
            if self is BFLOAT16:
                return _pack_bfloat16(value)
            if self.field:
                fields = zip(value, range(0, self.size, self.field.size), strict=True)
                return b"".join(self.field.pack(name, x) for x, _ in fields)
            if self.kind == "V":
                return np.array(value, self.dtype).tobytes()
            if self.kind == "c":
                part, value = f"={self.dtype.char.lower()}", complex(value)
                return struct.pack(part, value.real) + struct.pack(part, value.imag)
            letter = {"int64": "q", "uint64": "Q"}.get(self.name, self.dtype.char)
            return struct.pack(f"={letter}", value)
        except (struct.error, OverflowError, TypeError, ValueError) as error:
            raise InvalidError(f"{name}: {value!r} is not a {self.name}") from error

    def unpack(self, data: bytes) -> Any:
        if self is BFLOAT16:
            return struct.unpack("<f", b"\0\0" + data)[0]
        if self.field:
            step = self.field.size
            starts = range(0, self.size, step)
            return tuple(self.field.unpack(data[at : at + step]) for at in starts)
        return np.frombuffer(data, self.dtype).item()


def _pack_bfloat16(value: Any) -> bytes:
    (bits,) = struct.unpack("<I", struct.pack("<f", value))
    is_nan = bits & 0x7FFFFFFF > 0x7F800000
    rounding = 0 if is_nan else 0x7FFF + (bits >> 16 & 1)
    return struct.pack("<H", (bits + rounding) >> 16)


def _number(name: str, c_name: str, code: int) -> ItemType:
    dtype = np.dtype(name)
    return ItemType(
        name, c_name, code, dtype.itemsize, dtype.itemsize, dtype.kind, dtype
    )


def _complex(name: str, part: str) -> ItemType:
    dtype = np.dtype(name)
    size = dtype.itemsize
    code = core.define_type(name, size, size // 2)
    typedef = f"typedef struct {{ {part} real, imag; }} {name};"
    return ItemType(name, name, code, size, size // 2, "c", dtype, typedef=typedef)


_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
NUMBERS = {
    item.name: item
    for item in (
        *(_number(name, f"{name}_t", code) for code, name in enumerate(_INTEGERS, 1)),
        _number("float32", "float", 9),
        _number("float64", "double", 10),
        _number("float16", "uint16_t", 11),
        ItemType("bfloat16", "uint16_t", 12, 2, 2, "f", np.dtype("float32")),
        _number("bool", "uint8_t", 5),
        _complex("complex64", "float"),
        _complex("complex128", "double"),
    )
}
BOOL, UINT8, INT64, UINT64 = (NUMBERS[x] for x in ("bool", "uint8", "int64", "uint64"))
BFLOAT16, FLOAT32, FLOAT64 = (NUMBERS[x] for x in ("bfloat16", "float32", "float64"))
BY_DTYPE = {item.dtype: item for item in NUMBERS.values() if item is not BFLOAT16}


def named(name: str, spelling: str) -> ItemType:
    if spelling not in NUMBERS:
        raise UnsupportedError(f"{name}: Strake has no type {spelling}")
    return NUMBERS[spelling]


def unsigned(size: int) -> ItemType:
    return NUMBERS[f"uint{8 * size}"]


def widened(item: ItemType) -> ItemType:
    """What functions and accumulators see."""
    return FLOAT32 if item.is_half else item


def for_sums(item: ItemType) -> ItemType:
    """The type that NumPy sums `item` in."""
    return UINT64 if item.kind == "u" else INT64 if item.is_integer else item


def holds(item: ItemType, other: ItemType) -> bool:
    """Whether every value of `other` is one of `item`."""
    if item is other or not (item.is_built_in and other.is_built_in):
        return item is other
    if other.is_integer and not item.is_integer:
        return other.size < item.size
    return not item.is_half and bool(np.can_cast(other.dtype, item.dtype))


def kept(item: ItemType, made: ItemType) -> ItemType:
    """A result has its input's type, unless that would narrow what a function made."""
    return item if holds(item, made) else made


def promoted(name: str, a: ItemType, b: ItemType) -> ItemType:
    """NumPy's common type."""
    if a is b:
        return a
    if "V" in (a.kind, b.kind):
        raise InvalidError(f"{name}: {a.name} and {b.name} have no common type")
    return BY_DTYPE[np.promote_types(a.dtype, b.dtype)]


@functools.lru_cache(maxsize=None, typed=True)
def of_fields(name: str, field: ItemType, fields: int, align: int | None) -> ItemType:
    """The user's typedef `name`, of so many fields of one type."""
    if align is not None and not 0 <= align < 2**63:
        raise InvalidError(f"align: {align} is out of range")
    size, align = fields * field.size, align or field.align
    code = core.define_type(text("name", name) or "", size, align)
    dtype = np.dtype((field.dtype, (fields,)))
    return ItemType(name, name, code, size, align, "V", dtype, field, field.typedef)

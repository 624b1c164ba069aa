"""Any library's dtypes as item types, and NumPy's structured ones as C structs."""

import functools
import re
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import _types
from ._errors import InvalidError, UnsupportedError
from ._library import core, text
from ._source import IS_SAME, own
from ._types import ItemType

_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TYPEDEF = re.compile(r"\btypedef\s+struct\b[\w\s]{0,300}\{([^{}]*)\}\s*(\w+)\s*;")
_FIELD = re.compile(r"\b(\w+)\s*(?:\[[^][]*\]\s*)*[,;]")


def from_dtype(name: str, dtype: Any, source: str | None = None) -> ItemType:
    """Takes a name such as "float32", or a dtype or scalar type of any library."""
    if not isinstance(dtype, np.dtype):
        spelling = dtype.__name__ if isinstance(dtype, type) else str(dtype)
        spelling = spelling.removeprefix("torch.")
        if spelling in _types.NUMBERS:
            return _types.NUMBERS[spelling]
        try:
            dtype = np.dtype(dtype)
        except (TypeError, ValueError, SyntaxError):
            return _types.named(name, spelling)
    if dtype.names:
        return record(name, dtype, _typedef_with(name, dtype.names, source))
    return _types.BY_DTYPE.get(dtype) or _types.named(name, str(dtype))


@functools.lru_cache(maxsize=256)
def _typedef_with(name: str, fields: tuple[str, ...], source: str | None) -> str | None:
    """The compiler checks the layout of what this finds."""
    found = {
        typedef
        for body, typedef in _TYPEDEF.findall(_COMMENT.sub(" ", source or ""))
        if set(_FIELD.findall(body)) == set(fields)
    }
    if len(found) > 1:
        raise InvalidError(
            f"{name}: {' and '.join(sorted(found))} have the same fields; "
            "name one with strake.Struct"
        )
    return found.pop() if found else None


def leaves(
    dtype: "np.dtype[Any]", at: int = 0
) -> Iterator[tuple[int, "np.dtype[Any]"]]:
    """The offset and type of each plain field, in order."""
    if dtype.subdtype:
        for i in range(dtype.itemsize // max(dtype.base.itemsize, 1)):
            yield from leaves(dtype.base, at + i * dtype.base.itemsize)
    elif dtype.names and dtype.fields:
        for field in dtype.names:
            yield from leaves(dtype[field], at + dtype.fields[field][1])
    else:
        yield at, dtype


def spans(item: ItemType) -> list[tuple[int, int]]:
    """The start and end of each run of an item's bytes that is in its fields."""
    found: list[tuple[int, int]] = []
    fields = leaves(item.dtype) if item.dtype.names else ()
    for start, end in sorted((at, at + x.itemsize) for at, x in fields):
        if found and start <= found[-1][1]:
            start, earlier_end = found.pop()
            end = max(end, earlier_end)
        found.append((start, end))
    return found or [(0, item.size)]


def _field_check(typedef: str, name: str, dtype: "np.dtype[Any]", offset: int) -> str:
    field = f"(({typedef} *)0)->{name}"
    facts = [
        f"offsetof({typedef}, {name}) == {offset}",
        f"sizeof({field}) == {dtype.itemsize}",
    ]
    if dtype.kind in "iu" or dtype.char in "fd":
        is_real = f"($is_same($type_of({field}), float) || $is_same($type_of({field}), double))"
        facts.append(is_real if dtype.kind == "f" else f"!{is_real}")
    if dtype.kind in "iu" and dtype.itemsize > 1:
        facts.append(f"((($type_of({field}))-1 > 0) == {int(dtype.kind == 'u')})")
    message = f"the dtype has {name} as {dtype.base.name} at byte {offset}, but {typedef} does not"
    return f'_Static_assert({" && ".join(facts)}, "{message}");\n'


def record(
    name: str, dtype: "np.dtype[Any]", typedef: str | None, align: int | None = None
) -> ItemType:
    """With no typedef, the items can be moved, sorted and compared, but no function takes them."""
    try:
        return _record(dtype, text("name", typedef), align)
    except (InvalidError, UnsupportedError) as error:
        raise type(error)(f"{name}: {error}") from None


@functools.cache
def _record(dtype: "np.dtype[Any]", typedef: str | None, align: int | None) -> ItemType:
    size = dtype.itemsize
    core.define_type(
        "record", size, 1
    )  # refuses a size past the limit, before any walk
    fields = list(leaves(dtype))
    if dtype.hasobject or not all(field.isnative for _, field in fields):
        raise UnsupportedError(f"{dtype} holds objects, or is of another byte order")
    natural = max(field.alignment for _, field in fields)
    is_packed = size % natural or any(at % field.alignment for at, field in fields)
    if typedef is None:
        align = 1 if is_packed else min(natural, 8)
        name = f"record_with_no_typedef_{size}_{align}"
        words = (
            f"typedef struct {{ uint{8 * align}_t words[{size // align}]; }} {name};"
        )
        code = core.define_type(name, size, align)
        return ItemType(name, name, code, size, align, "V", dtype, typedef=words)

    if is_packed:
        raise InvalidError(
            f"{dtype} is packed, unlike a C struct; make it with align=True"
        )
    align = align or natural
    code = core.define_type(typedef, size, align)
    checks = ""
    for name, (field, offset, *_) in (dtype.fields or {}).items():
        if not str(name).isidentifier():
            raise InvalidError(f"the field {name!r} has no name in C")
        checks += _field_check(typedef, name, field, offset)
    digest = zlib.crc32(checks.encode())
    checks = own(f"{IS_SAME}static inline void $check_{digest}(void) {{\n{checks}}}\n")
    return ItemType(typedef, typedef, code, size, align, "V", dtype, checks=checks)

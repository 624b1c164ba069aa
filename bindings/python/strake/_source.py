"""Pieces of the C text that the package writes.

It converts and combines numbers with the library's own macros, so its rules are the same.
"""

from ._errors import InvalidError
from ._library import text
from ._types import BOOL, ItemType, widened

IS_SAME = """
#ifndef $is_same
#ifdef __cplusplus
template <class $A, class $B> struct $same { enum { $value = 0 }; };
template <class $A> struct $same<$A, $A> { enum { $value = 1 }; };
template <class $A> struct $same<const $A, $A> { enum { $value = 1 }; };
#define $type_of(x) decltype(x)
#define $is_same(a, b) ($same<a, b>::$value)
#else
#define $type_of(x) __typeof__(x)
#define $is_same(a, b) __builtin_types_compatible_p(a, b)
#endif
#endif
"""

_STORAGE = {"float16": "f16", "bfloat16": "bf16"}


def own(template: str) -> str:
    """Spells each $name so that it meets no name or macro of the user's.

    The prefix is short, since each call reads its whole source.
    """
    return template.replace("$", "_py_")


def function_name(argument: str, name: str | None, source: str | None) -> str | None:
    """Checks a name of the user's before it is written into C text."""
    if text(argument, name) is None:
        return None
    if not str(name).isidentifier():
        raise InvalidError(f'{argument}: "{name}" is not a C identifier')
    if source is None:
        raise InvalidError(f"{argument}: there is no source, so there is no {name}")
    if str(name) not in source and not any(x in source for x in "#\\"):
        raise InvalidError(f"{argument}: source defines no function {name}")
    return name


def loaded(item: ItemType, stored: str) -> str:
    """What a function sees of a stored item."""
    return f"strake_widen_{_STORAGE[item.name]}({stored})" if item.is_half else stored


def converted(variable: str, to: ItemType, given: ItemType | None = None) -> str:
    """A variable as an item to store. Its type need be given only if it may be complex."""
    is_complex = given is not None and given.kind == "c"
    if to is BOOL:
        parts = [f"{variable}.real", f"{variable}.imag"] if is_complex else [variable]
        return f"(uint8_t)({' || '.join(f'{part} != 0' for part in parts)})"
    if to.kind == "c" and given is not None:
        part = "float" if to.size == 8 else "double"
        real, imag = (
            (f"{variable}.real", f"{variable}.imag") if is_complex else (variable, "0")
        )
        return f"({to.c_name}){{({part}){real}, ({part}){imag}}}"
    if to.is_half:
        return f"strake_narrow_{_STORAGE[to.name]}(STRAKE_TO_ODD({variable}))"
    return f"STRAKE_CONVERT({to.c_name}, {variable})" if to.is_built_in else variable


def seen(item: ItemType) -> str:
    return widened(item).c_name

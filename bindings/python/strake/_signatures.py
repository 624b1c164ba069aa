"""Asks the call's compiler about the user's functions. Nothing is run, so it works in a capture."""

import copy
import itertools
import re
from collections.abc import Sequence

from . import _types
from ._call import Call
from ._errors import CompileError
from ._memory import INDEX, POINTER, Constant, Operand, counter
from ._source import IS_SAME, own, seen
from ._types import ItemType

MAX_ANSWERS = 4096

_C_TYPES = {
    "bool": ["bool"],
    "int8": ["signed char", "char"],
    "int16": ["short"],
    "int32": ["int"],
    "int64": ["long", "long long"],
    "uint8": ["unsigned char"],
    "uint16": ["unsigned short"],
    "uint32": ["unsigned"],
    "uint64": ["unsigned long", "unsigned long long"],
    "float32": ["float"],
    "float64": ["double", "long double"],
}
# C++ has these as errors already.
_KEEP_CONST = """
#if defined(__clang__)
#pragma clang diagnostic error "-Wincompatible-pointer-types-discards-qualifiers"
#elif defined(__GNUC__)
#pragma GCC diagnostic error "-Wdiscarded-qualifiers"
#endif
"""

_complaints: dict[tuple[str, str | None], str] = {}


def _complaint(call: Call, preamble: str, body: str) -> str:
    """The compiler's message about a function's body, or nothing if it compiles."""
    source = call.source(f"{preamble}void $probe(uint64_t $i) {{\n{body}}}\n")
    complaint = _complaints.get((call.backend, source))
    if complaint is None:
        try:
            inputs = [counter(INDEX).view]
            call.compile(
                "transform", n=1, source=source, fn=own("$probe"), inputs=inputs
            )
            complaint = ""
        except CompileError as error:
            complaint = str(error)
        if len(_complaints) >= MAX_ANSWERS:
            _complaints.clear()
        _complaints[call.backend, source] = complaint
    return complaint


def check(call: Call, body: str = "") -> None:
    """Raises if the source, with a function of that body, does not compile."""
    if complaint := _complaint(call, "", body):
        raise CompileError(complaint)


def _argument(operand: Operand | ItemType, qualifier: str = "") -> str:
    if isinstance(operand, Constant) and operand.kind == POINTER:
        return f"({qualifier} {operand.item.c_name} *)$i"
    return f"*({seen(operand if isinstance(operand, ItemType) else operand.item)} *)$i"


def returned(
    call: Call, function: str, arguments: Sequence[Operand | ItemType], likely: ItemType
) -> ItemType:
    """The type that a function returns. It is `likely` if that is a 16-bit real, for a float.

    Each other type has an assertion that names it. So the usual case compiles, and is cached.
    """
    candidates = [(_types.NUMBERS[name], c_names) for name, c_names in _C_TYPES.items()]
    candidates += [(item, [item.c_name]) for item in call.structs]
    body = (
        f"typedef $type_of({function}({', '.join(map(_argument, arguments))})) $made;\n"
    )
    for number, (item, c_names) in enumerate(candidates):
        if item is not _types.widened(likely):
            is_same = " || ".join(f"$is_same($made, {name})" for name in c_names)
            body += f'_Static_assert(!({is_same}), "$returns_{number}");\n'
    complaint = _complaint(call, IS_SAME, body)
    if not complaint:
        return likely
    # The first line has the first error. After another, the assertions may fail for no reason.
    found = re.search(own(r"$returns_(\d+)"), complaint.partition("\n")[0])
    if not found:
        raise CompileError(complaint)
    return candidates[int(found[1])][0]


def defines(call: Call, name: str) -> bool:
    """Whether the source has a function or a macro of that name."""
    if not re.search(rf'\b{name}\b|#\s*include\s*"|##', call.user_source or ""):
        return False
    clash = (
        f"#ifdef {name}\n#error\n#endif\ntypedef struct {{ int $unused; }} {name};\n"
    )
    use = f"#ifndef {name}\n(void)&**{name};\n#endif\n"
    return bool(_complaint(call, clash, "")) and not _complaint(call, "", use)


def only_reads(
    call: Call,
    function: str,
    arguments: Sequence[Operand | ItemType],
    pointer: Constant,
) -> bool:
    """Whether a function takes that one of its arguments as a pointer to const."""
    listed = ", ".join(_argument(x, "const" if x is pointer else "") for x in arguments)
    return not _complaint(call, _KEEP_CONST, f"if (!$i) {function}({listed});\n")


def could_be_const(
    call: Call,
    function: str,
    arguments: Sequence[Operand | ItemType],
    pointer: Constant,
) -> bool:
    """Whether the source still compiles with const before that parameter, and so only reads."""
    check(call, f"if (!$i) {function}({', '.join(map(_argument, arguments))});\n")

    def with_const(definition: re.Match[str]) -> str:
        pairs = itertools.zip_longest(definition[1].split(","), arguments, fillvalue="")
        listed = ",".join(f"const {x}" if y is pointer else str(x) for x, y in pairs)
        return f"{function}({listed})"

    source = call.user_source or ""
    changed = re.sub(rf"\b{function}\s*\(([^()]*)\)(?=\s*\{{)", with_const, source)
    trial = copy.copy(call)
    trial.user_source = _KEEP_CONST + changed.removeprefix("\ufeff")
    return only_reads(trial, function, arguments, pointer)

"""How keys compare. Complex and structured ones get a function that compares as NumPy does."""

from collections.abc import Sequence
from typing import Any

from . import _records, _types
from ._arguments import note_scatter, one_item, pointer_to, refuse_unused_source
from ._call import Call
from ._errors import InvalidError, UnsupportedError
from ._memory import Constant, Memory
from ._operands import Pointer
from ._source import function_name, loaded, own, seen
from ._types import ItemType


def _parts(item: ItemType) -> list[tuple[int, ItemType]]:
    """The offset and type of each number in an item."""
    if item.field:
        return [(at, item.field) for at in range(0, item.size, item.field.size)]
    if item.kind != "V":
        return [(0, item)]
    parts = []
    for at, dtype in _records.leaves(item.dtype):
        if dtype.kind == "S":
            parts += [(at + i, _types.UINT8) for i in range(dtype.itemsize)]
        else:
            parts.append((at, _records.from_dtype("a field of the keys", dtype)))
    return parts


def _with_parts(
    item: ItemType, a: str, b: str, real: str, complex_first: str = ""
) -> str:
    """The text `real` for each number of two items, which it knows as $x and $y.

    A complex number is two reals, and `complex_first` sees them as $x, $xi, $y and $yi.
    """

    def read(name: str, whole: str, at: int, part: ItemType) -> str:
        return (
            f"{part.c_name} {name}_stored; memcpy(&{name}_stored, (const char *)&{whole} + {at}, {part.size});\n"
            f"const {seen(part)} {name} = {loaded(part, f'{name}_stored')};\n"
        )

    def compare(at: int, part: ItemType) -> str:
        return f"{{ {read('$x', a, at, part)}{read('$y', b, at, part)}{real} }}\n"

    text = ""
    for at, part in _parts(item):
        if part.kind != "c":
            text += compare(at, part)
            continue
        half = _types.FLOAT32 if part.size == 8 else _types.FLOAT64
        names = (
            ("$x", a, 0),
            ("$xi", a, half.size),
            ("$y", b, 0),
            ("$yi", b, half.size),
        )
        reads = "".join(
            read(name, whole, at + more, half) for name, whole, more in names
        )
        text += f"{{ {reads}{complex_first} {{ {compare(at, half)}{compare(at + half.size, half)} }} }}\n"
    return text


_LESS = "if ($x < $y || ($x == $x && $y != $y)) return true; if ($y < $x || ($y == $y && $x != $x)) return false;"
# NumPy has numbers first, then those with a NaN in the imaginary part, in the real part, and in both.
_COMPLEX_LESS = """const int $p = 2 * ($x != $x) + ($xi != $xi), $q = 2 * ($y != $y) + ($yi != $yi);
if ($p != $q) return $p < $q;"""


def order_fields(
    call: Call,
    item: ItemType,
    descending: bool,
    less: str | None = None,
    context: Sequence[Any] = (),
) -> dict[str, Any]:
    """The fields that give a sort, a merge or a search its order."""
    refuse_unused_source(call, less=less)
    fields: dict[str, Any] = {"descending": descending}
    if less is not None:
        constants: list[Constant] = []
        for i, x in enumerate(context):
            name = f"context[{i}]"
            found = (
                pointer_to(call, name, x)
                if isinstance(x, Pointer)
                else one_item(call, name, x)
            )
            if isinstance(found, Memory):
                raise InvalidError(f"{name} must be a Pointer, or a value on the host")
            constants.append(found)
        function_name("less", less, call.user_source)
        arguments: list[Constant | ItemType] = [item, item, *constants]
        for i, (x, constant) in enumerate(zip(context, constants)):
            if isinstance(x, Pointer):
                note_scatter(call, f"context[{i}]", x.array, constant, less, arguments)
        views = [x.view for x in constants]
        return {**fields, "source": call.source(), "less": less, "context": views}
    if context:
        raise InvalidError("context is given, but there is no less to take it")
    if item.is_built_in:
        # CUB has only its own order, in which a NaN goes by its sign.
        return {**fields, "nans_greatest": item.kind == "f" and call.backend != "cub"}
    if item.field:
        raise UnsupportedError(f"keys: a {item.name} has no order; give less")
    body = _with_parts(item, "$a", "$b", _LESS, _COMPLEX_LESS)
    function = (
        f"bool $less({item.c_name} $a, {item.c_name} $b) {{\n{body}return false; }}\n"
    )
    return {**fields, "source": call.source(function), "less": own("$less")}


def equal_function(items: Sequence[ItemType], equal_nan: bool) -> tuple[str, str]:
    """The name and text of a function that compares keys by value."""
    both_nan = " && !($x != $x && $y != $y)" if equal_nan else ""
    # To NumPy, a complex number with a NaN in either part is a NaN.
    unless_nans = (
        "if (!(($x != $x || $xi != $xi) && ($y != $y || $yi != $yi)))"
        if equal_nan
        else ""
    )
    differs = f"if ($x != $y{both_nan}) return false;"
    body = ""
    for k, item in enumerate(items):
        body += _with_parts(
            _types.widened(item), f"$a{k}", f"$b{k}", differs, unless_nans
        )
    parameters = ", ".join(
        f"{seen(x)} ${side}{k}" for side in "ab" for k, x in enumerate(items)
    )
    return own("$equal"), f"bool $equal({parameters}) {{\n{body}return true; }}\n"

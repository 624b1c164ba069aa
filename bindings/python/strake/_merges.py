"""Merges, operations on sets, and searches, all of sorted arrays."""

import contextlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, get_args, overload

from . import _staging, _types
from ._arguments import (
    host_value,
    sized,
)
from ._call import Call
from ._errors import InvalidError
from ._memory import Memory
from ._operands import (
    ArrayT,
    Input,
    Items,
    Number,
    Struct,
    is_array,
)
from ._orders import order_fields
from ._policy import Where
from ._replay import algorithm
from ._staging import as_type, input_items, reading, writing
from ._types import INT64, ItemType

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options

Keep = Literal["all", "union", "intersection", "difference", "symmetric_difference"]
_KEEP = get_args(Keep)


def _line(call: Call, name: str, operand: Items) -> Memory:
    memory = input_items(call, name, operand)
    if len(memory.shape) != 1:
        raise InvalidError(f"{name} must have one axis")
    return memory


def _needle(call: Call, number: Any, keys: ItemType) -> Memory:
    """One number in the call's memory, in the keys' type if that holds it exactly."""
    item, data = host_value(call, "v", number)
    if keys.is_built_in and item.is_built_in:
        with contextlib.suppress(InvalidError):
            narrow = keys.pack("v", item.unpack(data))
            if keys.unpack(narrow) == item.unpack(data):
                item, data = keys, narrow
    memory = call.temporary((), item)
    _staging.fill(call, memory, data)
    return memory


@overload
def searchsorted(
    a: ArrayT,
    v: Items | Number,
    side: Literal["left", "right"] = "left",
    **options: "Unpack[_options.Order]",
) -> ArrayT: ...
@overload
def searchsorted(
    a: Struct,
    v: Items,
    side: Literal["left", "right"] = "left",
    **options: "Unpack[_options.Order]",
) -> Any: ...
@algorithm
def searchsorted(
    a: Items,
    v: Items | Number,
    side: Literal["left", "right"] = "left",
    *,
    descending: bool = False,
    source: str | None = None,
    less: str | None = None,
    context: Sequence[Input] = (),
    policy: Where = None,
) -> Any:
    """As numpy.searchsorted: where each of `v` would go in the sorted `a`, as int64.

    They are compared in their common type, in the order that `sort` gives with the same arguments.
    Returns an array of the shape of `v`, which for a number has no axes.
    """
    if side not in ("left", "right"):
        raise InvalidError(f'side must be "left" or "right", not {side!r}')
    call = Call(policy, [a, v], source)
    keys = _line(call, "a", a)
    needles = input_items(call, "v", v) if is_array(v) else _needle(call, v, keys.item)
    item = call.use(_types.promoted("a and v", keys.item, needles.item))
    places, target = call.new(needles.shape, INT64)
    call.run(
        "search",
        n=needles.size,
        needles=reading(call, as_type(call, needles, item)),
        sorted_n=keys.size,
        sorted=reading(call, as_type(call, keys, item)),
        **{"lower" if side == "left" else "upper": writing(call, target)},
        **order_fields(call, item, descending, less, context),
    )
    return places


@overload
def merge(
    a: ArrayT, b: Items, *, keep: Keep = "all", **options: "Unpack[_options.Order]"
) -> ArrayT: ...
@overload
def merge(
    a: ArrayT,
    b: Items,
    a_values: Items,
    b_values: Items | None = None,
    *,
    keep: Keep = "all",
    **options: "Unpack[_options.Order]",
) -> tuple[ArrayT, ArrayT]: ...
@overload
def merge(
    a: Struct,
    b: Items,
    a_values: Items | None = None,
    b_values: Items | None = None,
    *,
    keep: Keep = "all",
    **options: "Unpack[_options.Order]",
) -> Any: ...
@algorithm
def merge(
    a: Items,
    b: Items,
    a_values: Items | None = None,
    b_values: Items | None = None,
    *,
    keep: Keep = "all",
    descending: bool = False,
    source: str | None = None,
    less: str | None = None,
    context: Sequence[Input] = (),
    policy: Where = None,
) -> Any:
    """Merges two sorted arrays, in their common type. Of equal keys, those of `a` come first.

    The other choices of `keep` are the operations on sets with repeats, as in C++: the j-th of
    equal keys in `a` is paired with the j-th in `b`. Those wait for the count.

    Returns the keys, or (keys, values).
    """
    if keep not in _KEEP:
        raise InvalidError(f"keep must be one of {', '.join(_KEEP)}, not {keep!r}")
    if a_values is None and b_values is not None:
        raise InvalidError("b_values is given, but a_values is not")
    call = Call(policy, [a, b, a_values, b_values], source)
    first, second = _line(call, "a", a), _line(call, "b", b)
    sizes = {"a": first.size, "b": second.size}
    room = {"intersection": min(sizes.values()), "difference": first.size}.get(
        keep, sum(sizes.values())
    )
    columns = {"keys": {"a": first, "b": second}}
    if a_values is not None:
        given = (("a", a_values), ("b", b_values))
        columns["values"] = {
            side: sized(
                f"{side}_values", input_items(call, f"{side}_values", x), sizes[side]
            )
            for side, x in given
            if x is not None
        }
    fields: dict[str, Any] = {
        "a_n": first.size,
        "b_n": second.size,
        "keep": _KEEP.index(keep),
    }
    outputs = []
    for name, sides in columns.items():
        item = call.use(
            _types.promoted(name, sides["a"].item, sides.get("b", sides["a"]).item)
        )
        fields.update(
            {
                f"{side}_{name}": reading(call, as_type(call, x, item))
                for side, x in sides.items()
            }
        )
        outputs.append(call.new((room,), item))
        fields[name] = writing(call, outputs[-1][1])
    count = None
    if keep != "all":
        fields["count"], count = call.result(INT64)
    call.run(
        "merge",
        **fields,
        **order_fields(call, outputs[0][1].item, descending, less, context),
    )
    results = tuple(
        _staging.trimmed(call, *x, count()) if count else x[0] for x in outputs
    )
    return results if a_values is not None else results[0]

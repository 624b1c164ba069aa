"""fill, transform, for_each and adjacent_difference."""

from typing import TYPE_CHECKING, Any, cast, overload

from . import _signatures, _staging, _types
from ._arguments import (
    Inputs,
    checked_count,
    host_value,
    limit_of,
    listed,
    refuse_both,
    refuse_unused_source,
    segments_of,
    sized,
)
from ._call import Call
from ._errors import InvalidError, UnsupportedError
from ._folds import complex_operator, is_users_op
from ._memory import INDEX, Constant, Memory
from ._operands import Array, ArrayT, DType, Input, Items, Outs, Value, unwrap
from ._policy import Where
from ._replay import algorithm
from ._source import function_name
from ._staging import input_items, output_items, reading, writing
from ._types import BOOL, UINT8, ItemType, promoted, widened

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


@algorithm
def fill(out: Items, value: Value, *, policy: Where = None) -> None:
    """Stores `value` in every item of an array of any shape and strides.

    A struct's value is a tuple or an array of one item. A value that the type cannot hold, such as
    1.5 for integers, is refused.
    """
    call = Call(policy, [out])
    memory = output_items(call, "out", out)
    to = memory.item
    if isinstance(value, tuple if to.kind == "V" else int):  # which may not fit 64 bits
        data = to.pack("value", value)
    else:
        item, data = host_value(call, "value", value)
        if "V" in (item.kind, to.kind):
            if item.dtype != to.dtype or (item.field and item.code != to.code):
                raise InvalidError(f"value is a {item.name}, not a {to.name}")
        elif item is not to:
            data = to.pack("value", item.unpack(data))
    _staging.fill(call, memory, data)
    call.finish()


class Results:
    """The outputs of `fn`, or of a plain conversion, and what it makes for each."""

    def __init__(self, call: Call, inputs: Inputs, fn: str | None) -> None:
        self._call, self._inputs, self._fn = call, inputs, fn

    def made(self, position: int = 0) -> ItemType:
        inputs = self._inputs
        if self._fn:
            return _signatures.returned(
                self._call, self._fn, inputs.operands, inputs.likely
            )
        if position >= len(inputs.operands):
            raise InvalidError(f"out[{position}] has no input, and there is no fn")
        return inputs.operands[position].item

    def new_type(self, dtype: DType) -> ItemType:
        if dtype is not None:
            return self._call.item_type("dtype", dtype)
        made, item = self.made(), self._inputs.item
        first = None if self._fn else self._inputs.operands[0]
        if isinstance(first, Constant) and first.kind == INDEX:
            # No array is long enough for an index to need all 64 bits.
            return item if item.is_built_in and item.size == 8 else made
        return _types.kept(item, made)

    def made_for(self, outputs: list[Memory]) -> list[ItemType | None]:
        """The compiler is asked only about those that the library may not convert to."""
        if self._fn and len(outputs) > 1:
            made = [UINT8 if x.item is BOOL else x.item for x in outputs]
            arguments = [*self._inputs.operands, *(_pointer_for(x) for x in outputs)]
            self._inputs.note_scatters(self._fn, arguments)
            return list(made)
        self._inputs.note_scatters(self._fn, self._inputs.operands)
        return [
            self.made(i) if not self._fn or x.item.kind in "bc" else None
            for i, x in enumerate(outputs)
        ]


def _pointer_for(output: Memory) -> Any:
    return output._replace(item=widened(output.item)).pointer()


def _regions(
    call: Call, row_length: int | None, offsets: Array | None, limit: Array | None
) -> dict[str, Any]:
    rows = (
        None if row_length is None else checked_count("row_length", row_length, least=1)
    )
    return {
        "row_length": rows,
        "limit": limit_of(call, limit),
        **segments_of(call, offsets),
    }


@overload
def transform(
    *inputs: Input, out: ArrayT, **options: "Unpack[_options.Transform]"
) -> ArrayT: ...
@overload
def transform(
    x: ArrayT,
    /,
    *inputs: Input,
    out: None = None,
    **options: "Unpack[_options.Transform]",
) -> ArrayT: ...
@overload
def transform(
    *inputs: Input, out: Outs = None, **options: "Unpack[_options.Transform]"
) -> Any: ...
@algorithm
def transform(
    *inputs: Input,
    source: str | None = None,
    fn: str | None = None,
    when: str | None = None,
    out: Outs = None,
    dtype: DType = None,
    row_length: int | None = None,
    offsets: Array | None = None,
    limit: Array | None = None,
    policy: Where = None,
) -> Any:
    """out = fn(inputs...), where when(inputs...) holds. Without `fn`, converts the input.

    The inputs broadcast. Without `dtype`, a new array has the first array's type if that holds
    all that `fn` can return, and else the type that `fn` returns. With a tuple for `out`, `fn` is
    void and takes a pointer to each. `row_length` or `offsets` give Segment() and Position() their
    meaning. `limit` is an array of one count: items past it are left alone.

    Returns `out`, or the new array.
    """
    refuse_both(out, dtype)
    if when is not None and out is None:
        raise InvalidError("out must be given with when, which leaves items alone")
    outs = listed(out)
    call = Call(policy, [*inputs, *outs], source)
    fn, when = function_name("fn", fn, source), function_name("when", when, source)
    outputs = [output_items(call, f"out[{i}]", x) for i, x in enumerate(outs)]
    given = Inputs(call, inputs, {f"out[{i}]": x for i, x in enumerate(outputs)})
    results = Results(call, given, fn)
    if out is None:
        item = results.new_type(dtype)
        array, memory = call.new(given.shape, item)
        outs, outputs = (array,), [memory]
    refuse_unused_source(call, fn=fn, when=when)

    is_partial = when is not None or offsets is not None or limit is not None
    first = given.operands[0] if len(inputs) == len(outs) == 1 else None
    if (
        not (fn or is_partial or source)
        and isinstance(first, Memory)
        and first.shape == outputs[0].shape
    ):
        _staging.refuse_repeats(outputs[0])
        _staging.copy(call, first, outputs[0])
        call.finish()
    else:
        given.note_scatters(when, given.operands)
        made = results.made_for(outputs)
        call.run(
            "transform",
            n=given.n,
            source=call.source(),
            fn=fn,
            when=when,
            inputs=given.views(),
            out=[
                writing(call, x, item, is_partial=is_partial)
                for x, item in zip(outputs, made)
            ],
            **_regions(call, row_length, offsets, limit),
        )
    return tuple(map(unwrap, outs)) if isinstance(out, tuple) else unwrap(outs[0])


@algorithm
def for_each(
    *inputs: Input,
    source: str,
    fn: str,
    when: str | None = None,
    row_length: int | None = None,
    offsets: Array | None = None,
    limit: Array | None = None,
    policy: Where = None,
) -> None:
    """Calls fn(inputs...) for each item, in parallel. It writes through a Pointer.

    The other arguments are as in `transform`.
    """
    call = Call(policy, inputs, source)
    given = Inputs(call, inputs)
    for name, function in (("fn", fn), ("when", when)):
        given.note_scatters(function_name(name, function, source), given.operands)
    regions = _regions(call, row_length, offsets, limit)
    call.run(
        "transform",
        n=given.n,
        source=call.source(),
        fn=fn,
        when=when,
        inputs=given.views(),
        **regions,
    )


def _difference_type(item: ItemType, out: ItemType) -> ItemType:
    """One in which a difference that the output can hold does not wrap."""
    if _types.holds(out, item):
        return out
    if item.is_integer and item.size < 8 and out is not BOOL:
        return _types.INT64
    return _types.FLOAT64 if item is _types.UINT64 and out.kind in "fc" else item


@algorithm
def adjacent_difference(
    x: ArrayT,
    *,
    op: str | None = None,
    source: str | None = None,
    out: ArrayT | None = None,
    dtype: DType = None,
    policy: Where = None,
) -> ArrayT:
    """out[0] = x[0], and out[i] = op(x[i], x[i - 1]), in row-major order. It undoes `cumsum`.

    `op` subtracts by default. It may be a built-in operator, or a function in `source`.
    """
    refuse_both(out, dtype)
    call = Call(policy, [x, out], source)
    memory = input_items(call, "x", x)
    has_users_op = is_users_op(call, op)
    refuse_unused_source(call, op=op if has_users_op else None)
    item = memory.item if dtype is None else call.item_type("dtype", dtype)
    target = (
        None
        if out is None
        else sized("out", output_items(call, "out", out), memory.size)
    )
    if target and op in (None, "-", "+", "*"):
        item = _difference_type(item, target.item)
    made = item
    if has_users_op and (dtype is None or item is BOOL):
        made = _signatures.returned(
            call, str(function_name("op", op, source)), [item, item], item
        )
        made = made if "V" in (item.kind, made.kind) else promoted("op", item, made)
    if target is None:
        out, target = call.new(memory.shape, made if dtype is None else item)
    item = made
    added = ""
    if op in (None, "-") and item is BOOL:
        op = "^"  # as in numpy.diff
    elif op in (None, "-", "+", "*") and item.kind == "c":
        op, added = complex_operator(op or "-", item)
    elif item is BOOL and op in ("+", "*"):
        raise UnsupportedError(f'op: "{op}" cannot give a bool; use "max" or "min"')
    if item is not target.item:
        target = _staging.stand_in(call, target, item, False)
    call.run(
        "adjacent_difference",
        n=memory.size,
        source=call.source(added),
        op=op,
        inputs=reading(call, _staging.as_type(call, memory, item)),
        out=writing(call, target),
    )
    return cast(ArrayT, unwrap(out))

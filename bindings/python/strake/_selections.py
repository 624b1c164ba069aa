"""Algorithms that keep or find some of the items. Those that return a count or a slice wait."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast, overload

import numpy as np

from . import _staging
from ._arguments import (
    Inputs,
    limit_of,
    listed,
    refuse_both,
    refuse_unused_source,
    sized,
)
from ._call import Call
from ._errors import InvalidError
from ._memory import INDEX, Memory, counter, packed_strides, value_of
from ._operands import Array, ArrayT, DType, Input, Outs, unwrap
from ._policy import Where
from ._replay import algorithm
from ._source import function_name, own
from ._staging import as_type, output_items, reading, trimmed, writing
from ._transforms import Results
from ._types import BOOL, INT64

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


def _choose(
    call: Call, inputs: Sequence[Input], when: str | None, reads_last: bool
) -> tuple[Inputs, dict[str, Any]]:
    """The inputs, and the fields that choose among them: by `when`, or else by the last input."""
    given = Inputs(call, inputs, has_flags=when is None and not reads_last)
    given.note_scatters(function_name("when", when, call.user_source), given.operands)
    flags = given.operands[-1]
    if when is None and isinstance(flags, Memory) and flags.item.kind == "c":
        given.operands[-1] = as_type(call, flags, BOOL)
    return given, {"n": given.n, "when": when, "inputs": given.views()}


def _columns(given: Inputs, when: str | None) -> int:
    """Flags that follow other inputs are not themselves moved."""
    return max(len(given.operands) - (when is None), 1)


def _sliceable(call: Call, array: Any) -> Any:
    if hasattr(array, "__getitem__"):
        return array
    if call.gpu is not None:
        raise InvalidError("out cannot be sliced, so count must be given")
    return np.from_dlpack(array)


@overload
def copy_if(
    *inputs: Input, out: ArrayT, **options: "Unpack[_options.CopyIf]"
) -> ArrayT: ...
@overload
def copy_if(
    x: ArrayT, /, *inputs: Input, out: None = None, **options: "Unpack[_options.CopyIf]"
) -> ArrayT: ...
@overload
def copy_if(
    *inputs: Input, out: Outs = None, **options: "Unpack[_options.CopyIf]"
) -> Any: ...
@algorithm
def copy_if(
    *inputs: Input,
    source: str | None = None,
    when: str | None = None,
    fn: str | None = None,
    out: Outs = None,
    dtype: DType = None,
    count: Array | None = None,
    limit: Array | None = None,
    policy: Where = None,
) -> Any:
    """The items where when(inputs...) holds, or else where the last input is not 0, in order.

    It keeps fn(inputs...), or else the first input; with a tuple for `out`, one input for each.

    Returns the kept items, as a slice of `out` if that is given. If they do not fit, it raises and
    writes nothing. With `count`, an array to receive their number, it does not wait, stores as many
    as fit, and returns all of `out`.
    """
    refuse_both(out, dtype)
    outs = listed(out)
    call = Call(policy, [*inputs, *outs], source)
    outputs = [output_items(call, f"out[{i}]", x) for i, x in enumerate(outs)]
    given, fields = _choose(
        call, inputs, when, bool(fn) or len(inputs) <= max(len(outs), 1)
    )
    results = Results(call, given, function_name("fn", fn, source))
    if out is None:
        item = results.new_type(dtype)
        array, memory = call.new((given.n,), item)
        outs, outputs = (array,), [memory]
    refuse_unused_source(call, when=when, fn=fn)
    for i, memory in enumerate(outputs):
        if len(memory.shape) != 1:
            raise InvalidError(f"out[{i}] must have one axis")
    capacity = min([given.n, *(x.size for x in outputs)])
    # What may not fit waits in a temporary until it is known to.
    may_refuse = count is None and capacity < given.n
    targets = [
        call.temporary((capacity,), x.item) if may_refuse else x for x in outputs
    ]
    made = results.made_for(targets)
    views = [
        writing(call, x, item, is_partial=out is not None)
        for x, item in zip(targets, made)
    ]
    fields.update(
        source=call.source(), fn=fn, out=views, capacity=capacity, has_capacity=True
    )
    fields["limit"] = limit_of(call, limit)

    arrays = tuple(map(unwrap, outs))
    if count is not None:
        call.run(
            "copy_if",
            count=writing(call, sized("count", call.write("count", count), 1), INT64),
            **fields,
        )
        return arrays if isinstance(out, tuple) else arrays[0]
    arrays = tuple(_sliceable(call, x) for x in arrays)
    view, read = call.result(INT64)
    call.step("copy_if", count=view, **fields)
    kept = read()
    if kept > capacity:
        raise InvalidError(f"out holds only the first {capacity} of {kept} kept items")
    for target, memory in zip(targets, outputs) if may_refuse else ():
        call.after_run.append(
            functools.partial(
                _staging.copy, call, target.sliced(0, kept), memory.sliced(0, kept)
            )
        )
    call.finish()
    if out is None:
        return trimmed(call, arrays[0], outputs[0], kept)
    arrays = tuple(x[:kept] for x in arrays)
    return arrays if isinstance(out, tuple) else arrays[0]


@algorithm
def stable_partition(
    *inputs: Input,
    source: str | None = None,
    when: str | None = None,
    policy: Where = None,
) -> tuple[Any, ...]:
    """Puts the items where when(inputs...) holds first, and keeps the order within both parts.

    Without `when`, the last input is the flags. Each other input, up to 4, is moved.

    Returns a flat array for each of those, and then the number of items in the first part.
    """
    call = Call(policy, inputs, source)
    given, fields = _choose(call, inputs, when, len(inputs) == 1)
    refuse_unused_source(call, when=when)
    moved = given.operands[: _columns(given, when)]
    # Values and pointers are there for `when` alone.
    while moved and not isinstance(moved[-1], Memory) and moved[-1].kind != INDEX:
        moved.pop()
    outputs = [
        call.new((given.n,), x.item if isinstance(x, Memory) else INT64) for x in moved
    ]
    view, read = call.result(INT64)
    views = [writing(call, memory) for _, memory in outputs]
    call.run("partition", source=call.source(), out=views, count=view, **fields)
    return (*(array for array, _ in outputs), read())


@algorithm
def find(
    *inputs: Input,
    source: str | None = None,
    when: str | None = None,
    policy: Where = None,
) -> int | None:
    """The first row-major index where when(inputs...) holds, or else where the last input is not 0.

    It stops early. Returns None if there is none.
    """
    call = Call(policy, inputs, source)
    given, fields = _choose(call, inputs, when, False)
    refuse_unused_source(call, when=when)
    n = given.n
    view, read = call.result(INT64, lambda at: at if at < n else None)
    call.run("find", source=call.source(), at=view, **fields)
    return cast(int | None, read())


@algorithm
def nonzero(x: ArrayT, *, policy: Where = None) -> tuple[ArrayT, ...]:
    """As numpy.nonzero: for each axis, the int64 indices of the items that are not 0."""
    call = Call(policy, [x])
    memory = call.read("x", x)
    if not memory.shape:
        raise InvalidError("x must have an axis")
    flags = reading(
        call, as_type(call, memory, BOOL) if memory.item.kind == "c" else memory
    )
    view, read = call.result(INT64)
    call.step("copy_if", n=memory.size, inputs=[flags], count=view)
    # A warm-up has no count, but compiles only for a call that has items.
    count = min(memory.size, 1) if call.is_warming_up else read()
    outputs = [call.new((count,), INT64) for _ in memory.shape]
    last = writing(call, outputs[-1][1])
    call.step(
        "copy_if",
        n=memory.size,
        inputs=[counter(INDEX).view, flags],
        out=[last],
        capacity=count,
        has_capacity=True,
    )
    source = own(
        "int64_t $along(uint64_t $i, uint64_t $step, uint64_t $n) { return (int64_t)($i / $step % $n); }"
    )
    steps = packed_strides(memory.shape, 1)
    for (_, target), step, extent in (
        zip(outputs, steps, memory.shape) if len(steps) > 1 else ()
    ):
        numbers = [
            value_of(INT64, INT64.pack("", number)).view for number in (step, extent)
        ]
        call.step(
            "transform",
            n=count,
            source=source,
            fn=own("$along"),
            inputs=[last, *numbers],
            out=[writing(call, target)],
        )
    return tuple(array for array, _ in outputs)

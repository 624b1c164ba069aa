"""Algorithms on runs of equal neighbours. They wait, to learn how many runs there are."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

from . import _staging
from ._arguments import Inputs, fitted, refuse_unused_source
from ._call import Call
from ._errors import InvalidError
from ._folds import Fold
from ._memory import INDEX, SEGMENT, Memory, counter, value_of
from ._operands import ArrayT, DType, Input, Items, Value
from ._orders import equal_function, order_fields
from ._policy import Where
from ._replay import algorithm
from ._source import function_name, own
from ._staging import input_items, reading, trimmed, writing
from ._types import INT64

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


def _equality(
    call: Call, keys: Sequence[Memory], equal: str | None, equal_nan: bool
) -> tuple[str | None, str]:
    """A function's name and any text for it. Integers are equal if their bytes are."""
    if equal is not None or all(x.item.is_integer for x in keys):
        return function_name("equal", equal, call.user_source), ""
    return equal_function([x.item for x in keys], equal_nan)


def _runs(
    call: Call,
    keys: Memory,
    equal: str | None,
    equal_nan: bool,
    numbers: Memory | None,
    with_counts: bool,
) -> tuple[Any, list[Any]]:
    """Each run's first key, and the runs' lengths if asked. `numbers` gets each item's run."""
    n = keys.size
    equal, added = _equality(call, [keys], equal, equal_nan)
    view, read = call.result(INT64)
    fields = {"n": n, "source": call.source(added), "equal": equal, "count": view}
    firsts = call.new((n,), keys.item)
    given, kept = reading(call, keys), writing(call, firsts[1])
    if numbers is None and not with_counts:
        call.step("unique", inputs=[given], out=[kept], **fields)
        return trimmed(call, *firsts, read()), []
    lengths = call.new((n,), INT64)
    starts = numbers and call.temporary((n + 1,), INT64)
    one = value_of(INT64, INT64.pack("", 1)).view
    call.step(
        "reduce_by_key",
        keys=[given],
        out_keys=[kept],
        inputs=[one],
        out=writing(call, lengths[1]),
        starts=starts and writing(call, starts),
        **fields,
    )
    count = read()
    if numbers and starts:
        _staging.fill(call, starts.row(count), INT64.pack("", n))
        call.run(
            "transform",
            n=n,
            offsets=reading(call, starts),
            segments=count,
            inputs=[counter(SEGMENT).view],
            out=[writing(call, numbers)],
        )
    return trimmed(call, *firsts, count), [
        trimmed(call, *lengths, count)
    ] if with_counts else []


@overload
def unique_consecutive(x: ArrayT, **options: "Unpack[_options.Runs]") -> ArrayT: ...
@overload
def unique_consecutive(
    x: Items,
    *,
    return_inverse: bool = False,
    return_counts: bool = False,
    **options: "Unpack[_options.Runs]",
) -> Any: ...
@algorithm
def unique_consecutive(
    x: Items,
    *,
    return_inverse: bool = False,
    return_counts: bool = False,
    equal_nan: bool = False,
    source: str | None = None,
    equal: str | None = None,
    policy: Where = None,
) -> Any:
    """As torch.unique_consecutive: the first item of each run of equal ones, in row-major order.

    NaNs differ unless `equal_nan`. `equal` names a function equal(before, item) in `source`.

    Returns those items, or a tuple with what else is asked for: the number of each item's run, in
    the shape of `x`, and the length of each run.
    """
    call = Call(policy, [x], source)
    memory = input_items(call, "x", x)
    refuse_unused_source(call, equal=equal)
    inverse, numbers = call.new(memory.shape, INT64) if return_inverse else (None, None)
    values, counts = _runs(call, memory, equal, equal_nan, numbers, return_counts)
    return _results(values, inverse, counts)


def _results(values: Any, inverse: Any, counts: list[Any]) -> Any:
    others = counts if inverse is None else [inverse, *counts]
    return (values, *others) if others else values


@overload
def unique(x: ArrayT, **options: "Unpack[_options.Unique]") -> ArrayT: ...
@overload
def unique(
    x: Items,
    *,
    return_inverse: bool = False,
    return_counts: bool = False,
    **options: "Unpack[_options.Unique]",
) -> Any: ...
@algorithm
def unique(
    x: Items,
    *,
    return_inverse: bool = False,
    return_counts: bool = False,
    equal_nan: bool = True,
    policy: Where = None,
) -> Any:
    """As numpy.unique: the distinct items, sorted. The results are as in `unique_consecutive`."""
    call = Call(policy, [x])
    memory = input_items(call, "x", x)
    n, flat = memory.size, (memory.size,)
    keys = call.temporary(flat, memory.item)
    fields = {"n": n, "keys": reading(call, memory), "sorted_keys": writing(call, keys)}
    numbers = inverse = None
    if return_inverse:
        order, numbers = call.temporary(flat, INT64), call.temporary(flat, INT64)
        fields.update(values=counter(INDEX).view, sorted_values=writing(call, order))
    call.step("sort", **fields, **order_fields(call, memory.item, False))
    values, counts = _runs(call, keys, None, equal_nan, numbers, return_counts)
    if numbers:
        inverse, target = call.new(memory.shape, INT64)
        source = own(
            "void $put(int64_t $at, int64_t $x, int64_t *$to) { $to[$at] = $x; }"
        )
        inputs = [reading(call, order), reading(call, numbers), target.pointer().view]
        call.step("transform", n=n, source=source, fn=own("$put"), inputs=inputs)
    return _results(values, inverse, counts)


@overload
def reduce_by_key(
    keys: ArrayT, *inputs: Input, **options: "Unpack[_options.ByKey]"
) -> tuple[ArrayT, ArrayT]: ...
@overload
def reduce_by_key(
    keys: tuple[ArrayT, ...], *inputs: Input, **options: "Unpack[_options.ByKey]"
) -> tuple[tuple[ArrayT, ...], ArrayT]: ...
@overload
def reduce_by_key(
    keys: Items | tuple[Items, ...], *inputs: Input, **options: "Unpack[_options.ByKey]"
) -> tuple[Any, Any]: ...
@algorithm
def reduce_by_key(
    keys: Items | tuple[Items, ...],
    *inputs: Input,
    op: str | None = None,
    source: str | None = None,
    map: str | None = None,
    equal: str | None = None,
    equal_nan: bool = True,
    init: Value | None = None,
    accumulator: DType = None,
    dtype: DType = None,
    policy: Where = None,
) -> tuple[Any, Any]:
    """One total of map(inputs...) for each run of equal neighbouring keys. Sort first to group all.

    `keys` is an array or a tuple of up to 4. `equal` names a function of the earlier item's keys
    and then the later's. The other arguments are as in `reduce`. An input of 1 counts each run.

    Returns (keys, totals), with the keys of each run's first item.
    """
    arrays = keys if isinstance(keys, tuple) else (keys,)
    call = Call(policy, [*arrays, *inputs], source)
    named = {
        f"keys[{i}]": input_items(call, f"keys[{i}]", x) for i, x in enumerate(arrays)
    }
    if not named:
        raise InvalidError("keys is empty")
    given = Inputs(call, inputs, others=named)
    fold = Fold(
        call,
        given,
        op=op,
        map=map,
        equal=equal,
        init=init,
        accumulator=accumulator,
        dtype=dtype,
    )
    columns = [fitted(x, given.shape) for x in named.values()]
    equal, added = _equality(call, columns, equal, equal_nan)
    fold.added += added
    firsts = [call.new((given.n,), x.item) for x in columns]
    totals = call.new((given.n,), fold.item)
    view, read = call.result(INT64)
    call.run(
        "reduce_by_key",
        n=given.n,
        keys=[reading(call, x) for x in columns],
        inputs=given.views(),
        equal=equal,
        out_keys=[writing(call, memory) for _, memory in firsts],
        out=writing(call, totals[1], fold.accumulator),
        count=view,
        **fold.fields(),
    )
    runs = read()
    found = tuple(trimmed(call, *x, runs) for x in firsts)
    return found if isinstance(keys, tuple) else found[0], trimmed(call, *totals, runs)

"""Runs C text over strided arrays of one shape, as a transform over tasks.

A task is a run of `lanes` items along the last axis. On a GPU neighbouring threads must touch
neighbouring items, so there a task is one item, or its items are as far apart as there are tasks.
"""

import math
import struct
from collections.abc import Mapping, Sequence

from . import _types
from ._call import Call
from ._memory import INDEX, POINTER, Constant, Memory, counter, value_of
from ._source import own, seen

MAX_OPERANDS = 6  # a transform's 8 inputs, less the index and the layout
# The cpu backend shares work out by the number of indices, so a task takes one for each so many of
# its items, and all but its first do nothing.
_ITEMS_PER_INDEX, _MAX_SPREAD = 128, 11

INDEPENDENT = """
#if defined(__clang__)
#pragma clang loop vectorize(assume_safety)
#elif defined(__GNUC__)
#pragma GCC ivdep
#endif
"""


def parameter(operand: Constant) -> str:
    """The C type that a function sees."""
    return f"{operand.item.c_name} *" if operand.kind == POINTER else seen(operand.item)


def run_tasks(
    call: Call,
    arrays: Mapping[str, Memory],
    body: str,
    *,
    lanes: int,
    functions: str = "",
    numbers: Mapping[str, int] = {},
    constants: Mapping[str, Constant] = {},
    items_per_lane: int = 1,
    order: Sequence[int] | None = None,
) -> None:
    """In `body`, each name has a $ before it. An array's is the address of the task's first item.

    $NAME_lane is its stride along the last axis, $lanes the task's length, and $atAXIS its index
    along each other axis. `order` lists the axes from the one that changes fastest between tasks.
    `functions` may use the user's source; without them, that is left out.
    """
    shape = next(iter(arrays.values())).shape
    last = len(shape) - 1
    counts = [*shape[:last], -(-shape[last] // lanes)]
    work = min(lanes, shape[last]) * items_per_lane // _ITEMS_PER_INDEX
    is_run = lanes > 1 and call.is_on_host
    spread = min(max(work.bit_length() - 1, 0), _MAX_SPREAD) if is_run else 0
    layout = {"spread": spread, "width": shape[last], **numbers}
    lines = []
    if is_run:
        lines += [
            "if ($task & (((uint64_t)1 << $spread) - 1)) return;",
            "$task >>= $spread;",
        ]
    axes = list(order or range(last, -1, -1))
    if not is_run:  # then a task is short, and its divisions count
        lines += [f"const int64_t $at{x} = 0;" for x in range(last) if counts[x] == 1]
        axes = [x for x in axes if counts[x] > 1 or x == last]
    *inner, outermost = axes
    for axis in inner:
        layout[f"count{axis}"] = counts[axis]
        lines.append(
            f"const int64_t $at{axis} = (int64_t)($task % (uint64_t)$count{axis});"
        )
        lines.append(f"$task /= (uint64_t)$count{axis};")
    lines.append(f"const int64_t $at{outermost} = (int64_t)$task;")
    if is_run:
        first, apart = f"$at{last} * {lanes}", "1"
        length = f"$width - $first < {lanes} ? $width - $first : {lanes}"
    else:
        first, apart = f"$at{last}", "$apart"
        layout["apart"] = counts[last]
        length = "1" + "".join(
            f" + ($first + {i} * $apart < $width)" for i in range(1, lanes)
        )
    lines.append(f"const int64_t $first = {first}, $lanes = {length};")
    for name, memory in arrays.items():
        # A stride that the compiler knows lets it use vectors.
        if is_run and memory.strides[last] == memory.item.size:
            step = str(memory.item.size)
        else:
            layout[f"{name}_step"], step = memory.strides[last], f"${name}_step"
        lines.append(f"const int64_t ${name}_lane = {step} * {apart};")
        layout.update(
            {f"{name}_by{axis}": memory.strides[axis] for axis in range(last)}
        )
        outer = "".join(f" + $at{axis} * ${name}_by{axis}" for axis in range(last))
        lines.append(f"${name} += $first * {step}{outer};")

    size = len(layout)
    layout_type = _types.of_fields(own(f"$layout{size}"), _types.INT64, size, None)
    if call.gpu is None and not call.is_on_host:
        # The library must check that the GPU can reach these, and find where.
        places = [x._replace(item=_types.UINT8).pointer() for x in arrays.values()]
        parameters = [f"uint8_t *${name}" for name in arrays]
    else:
        # The library asks the driver about each pointer, but not about a value.
        address = _types.of_fields(own("$address"), _types.UINT64, 1, None)
        places = [x.address(address) for x in arrays.values()]
        parameters = [f"$address ${name}_at" for name in arrays]
        lines[:0] = [f"uint8_t *${name} = ${name}_at.$byte;" for name in arrays]
    parameters += [f"{parameter(x)} ${name}" for name, x in constants.items()]
    reads = ", ".join(f"${name} = $l.$n[{i}]" for i, name in enumerate(layout))
    # Each call searches its source for the function's name, so that comes early.
    text = (
        f"/* $run */ typedef struct {{ int64_t $n[{size}]; }} $layout{size};\n"
        f"typedef struct {{ uint8_t *$byte; }} $address;\n{functions}\n"
        f"void $run(uint64_t $task, $layout{size} $l, {', '.join(parameters)}) {{\n"
        f"const int64_t {reads};\n" + "\n".join(lines) + f"\n{body}\n}}\n"
    )
    typedefs = " ".join(sorted({x.item.typedef for x in arrays.values()}))
    inputs = [
        counter(INDEX),
        value_of(layout_type, struct.pack(f"{size}q", *layout.values())),
        *places,
        *constants.values(),
    ]
    call.step(
        "transform",
        n=math.prod(counts) << spread,
        source=call.source(text) if functions else f"{typedefs}\n{own(text)}",
        fn=own("$run"),
        inputs=[x.view for x in inputs],
    )

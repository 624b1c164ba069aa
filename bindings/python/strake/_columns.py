"""Scans along an axis whose items are far apart, with the bits of the library's scan of a row.

That order folds the aligned power-of-two blocks of a prefix from the left, and each block is a
balanced tree. A task walks down its columns in groups of rows, which it combines in registers, and
keeps a stack of the blocks that are not yet merged. If there are too few columns to go round, they
are cut into chunks. A chunk is such a block, so a row scan of the chunks' totals gives the prefix
before each, and the chunks' size changes no bits.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ._call import Call
from ._folds import OPERATORS, Fold
from ._memory import Constant, Memory, Operand, coalesced
from ._source import converted, loaded, seen
from ._staging import aligned, copied, refuse_repeats
from ._tasks import INDEPENDENT, MAX_OPERANDS, parameter, run_tasks
from ._types import ItemType

MAX_ACCUMULATOR = 64  # bytes; a task's stack has room for many


class Tuning(NamedTuple):
    lanes: int  # columns in a task
    group: int  # rows, a power of two
    levels: int  # of the stack, so a chunk has up to 2^(levels - 1) groups
    enough_tasks: int  # to leave columns whole
    wanted_tasks: int  # once they are cut
    least_chunk: int
    longest_whole: int  # rows that are walked sooner than the extra steps would start


def tuning_for(
    call: Call, item: ItemType, width: int, length: int, items: int
) -> Tuning:
    if not call.is_on_host:
        if length <= 4 and item.size <= 8:
            # One column would keep too few loads in flight.
            group = 2 if length <= 2 else 4
            return Tuning(8 // group, group, 13, 0, 1, group, group)
        group = 16 if item.size <= 8 and length >= 16 else 8 if item.size <= 16 else 4
        return Tuning(1, group, 13, 1 << 15, 1 << 18, 2 * group, 16 * group)
    # Many rows at once would fight over the sets of a cache, but narrow ones need the longer loop.
    group = 4 if width >= 16 or item.size > 8 else 16
    is_serial = call.backend == "seq" or items < 1 << 18
    return Tuning(1024 // item.size, group, 13, 1 if is_serial else 16, 256, 256, 512)


def can_scan(fold: Fold, inputs: Sequence[Operand], outputs: int) -> bool:
    operands = len(inputs) + outputs + 1 + (fold.init is not None)
    return operands <= MAX_OPERANDS and fold.accumulator.size <= MAX_ACCUMULATOR


def _at(name: str, item: ItemType, row: str = "") -> str:
    down = f" + ({row}) * ${name}_row" if row else ""
    return f"*({item.c_name} *)(${name} + $i * ${name}_lane{down})"


def _item(k: int, x: Memory, j: object) -> str:
    return loaded(x.item, _at(f"in{k}", x.item, f"$row + {j}"))


class _Kernel:
    """Writes the C text. Its variables are numbered by the row in a group."""

    def __init__(
        self, fold: Fold, inputs: Sequence[Operand], tuning: Tuning, exclusive: bool
    ) -> None:
        self.fold, self.inputs, self.tuning, self.exclusive = (
            fold,
            inputs,
            tuning,
            exclusive,
        )
        self.acc = fold.accumulator.c_name
        self.is_short = False  # then a task loads all its items before it stores any

    def _lanes(self, body: str) -> str:
        if self.is_short:  # a fixed count keeps the arrays in registers
            return f"for (int $i = 0; $i < {self.tuning.lanes}; $i++) if ($i < $lanes) {{\n{body}}}\n"
        pragma = INDEPENDENT if self.tuning.lanes > 1 else ""
        return f"{pragma}for (int64_t $i = 0; $i < $lanes; $i++) {{\n{body}}}\n"

    def _arguments(self, j: object, count: int | None = None) -> str:
        inputs = enumerate(self.inputs[:count])
        return ", ".join(
            f"$x{k}_{j}" if isinstance(x, Memory) else f"$in{k}" for k, x in inputs
        )

    def _function(
        self, name: str, result: ItemType, parameters: Sequence[str], value: str
    ) -> str:
        return (
            f"static inline {result.c_name} ${name}({', '.join(parameters)}) {{\n"
            f"STRAKE_AUTO $y = {value}; return {converted('$y', result)}; }}\n"
        )

    def functions(self, out: Memory | None) -> str:
        fold, acc = self.fold, self.acc
        accumulator, count = fold.accumulator, fold.map_inputs
        parameters = [
            f"{seen(x.item)} $x{k}_0"
            if isinstance(x, Memory)
            else f"{parameter(x)} $in{k}"
            for k, x in enumerate(self.inputs)
        ]
        if fold.is_users_op:
            combined = f"{fold.op}($a, $b)"
        else:
            family = "INTEGER" if accumulator.is_integer else f"F{8 * accumulator.size}"
            combined = f"STRAKE_{family}_{OPERATORS[fold.op]}({acc}, $a, $b)"
        mapped = f"{fold.map or ''}({self._arguments(0, count)})"
        text = fold.added + self._function(
            "op", accumulator, [f"{acc} $a", f"{acc} $b"], combined
        )
        text += self._function("map", accumulator, parameters[:count], mapped)
        if out:
            finished = (
                f"{fold.finish}($a, {self._arguments(0)})" if fold.finish else "$a"
            )
            text += self._function(
                "finish", out.item, [f"{acc} $a", *parameters], finished
            )
        return text

    def _load(self, j: object, guard: str = "") -> str:
        text = ""
        for k, x in enumerate(self.inputs):
            if isinstance(x, Memory):
                text += f"{seen(x.item)} $x{k}_{j} = STRAKE_ZERO; {guard}$x{k}_{j} = {_item(k, x, j)};\n"
        return text

    def _tree(self, guards: Sequence[str]) -> str:
        """Loads a group, and makes $t of each row the largest block that ends there."""
        text = "".join(self._load(j, guard) for j, guard in enumerate(guards))
        for j, guard in enumerate(guards):
            mapped = f"$map({self._arguments(j, self.fold.map_inputs)})"
            text += f"{self.acc} $t{j} = STRAKE_ZERO; {guard}{{ $t{j} = {mapped};"
            width = 1
            while j & width:
                text += f" $t{j} = $op($t{j - width}, $t{j});"
                width *= 2
            text += " }\n"
        return text

    def _store(self, out: Memory | None, j: int, prefix: str) -> str:
        if out is None:
            return ""
        return f"{_at('out', out.item, f'$row + {j}')} = $finish({prefix}, {self._arguments(j)});"

    def _prefixes(self, out: Memory | None, guards: Sequence[str]) -> str:
        """Makes $p of each row its inclusive prefix, and stores the outputs."""
        text = f"const {self.acc} $start = $prefix[$i];\n{self.acc} $last = $start;\n"
        for j, guard in enumerate(guards):
            before = j & (j + 1)  # the rows ahead of the block
            value = (
                f"$op($p{before - 1}, $t{j})"
                if before
                else f"$has_prefix ? $op($start, $t{j}) : $t{j}"
            )
            store = self._store(out, j, "$last" if self.exclusive else f"$p{j}")
            text += f"{self.acc} $p{j} = STRAKE_ZERO; {guard}{{ $p{j} = {value}; {store} $last = $p{j}; }}\n"
        return text

    def _groups(self, in_group: str, after_merge: str) -> str:
        """The loop over whole groups. Each goes on the stack, and merges as a binary counter carries."""
        group, lanes, levels = self.tuning.group, self.tuning.lanes, self.tuning.levels
        return f"""{self.acc} $blocks[{levels}][{lanes}], $sum[{lanes}];
        int $depth = 0;
        for (int64_t $done = 1; $row + {group} <= $end; $row += {group}, $done++, $depth++) {{
          {self._lanes(self._tree([""] * group) + in_group + f"$sum[$i] = $t{group - 1};")}
          for (int64_t $rest = $done; !($rest & 1); $rest >>= 1) {{
            $depth--;
            {self._lanes("$sum[$i] = $op($blocks[$depth][$i], $sum[$i]);")}
          }}
          {self._lanes("$blocks[$depth][$i] = $sum[$i];")}
          {after_merge}
        }}
        """

    def totals(self) -> str:
        """The body that stores each whole chunk's total."""
        store = self._lanes(f"{_at('chunks', self.fold.accumulator)} = $blocks[0][$i];")
        return f"int64_t $row = 0; const int64_t $end = $chunk;\n{self._groups('', '')}{store}"

    def _start(self) -> str:
        fold = self.fold
        if fold.init is None:
            identity = (
                not fold.is_users_op
                and f"STRAKE_IDENTITY_{OPERATORS[fold.op]}({self.acc})"
            )
            return f"const {self.acc} $initial = {identity or 'STRAKE_ZERO'};\n"
        value = "$init"
        if isinstance(fold.init, Memory):
            value = loaded(fold.init.item, "*$init")
        return f"STRAKE_AUTO $given = {value};\nconst {self.acc} $initial = {converted('$given', fold.accumulator)};\n"

    def _store_total(self, total: Memory) -> str:
        return self._lanes(
            f"const {self.acc} $y = $prefix[$i]; {_at('total', total.item)} = {converted('$y', total.item)};"
        )

    def _part_of_group(self, out: Memory | None, rows: int) -> str:
        guards = [f"if ($row + {j} < $end) " for j in range(rows)]
        return self._lanes(
            self._tree(guards) + self._prefixes(out, guards) + "$prefix[$i] = $last;"
        )

    def short_columns(
        self, length: int, out: Memory | None, total: Memory | None
    ) -> str:
        """The body that scans columns of one group, which need no stack.

        The compiler unrolls its loops. Each call reads the text, and here that time counts.
        """
        self.is_short = True
        acc, group, lanes = self.acc, self.tuning.group, self.tuning.lanes
        arrays = [(k, x) for k, x in enumerate(self.inputs) if isinstance(x, Memory)]
        held = "".join(f"{seen(x.item)} $held{k}[{group}][{lanes}];" for k, x in arrays)
        loads = "".join(f"$held{k}[$j][$i] = {_item(k, x, '$j')};" for k, x in arrays)
        items = "".join(
            f"{seen(x.item)} $x{k}_j = $held{k}[$j][$i];" for k, x in arrays
        )
        rows = f'_Pragma("unroll") for (int $j = 0; $j < {group}; $j++)'
        rows += " if ($j < $length)" if length < group else ""
        first = "$t[$j]" if self.fold.init is None else "$op($initial, $t[$j])"
        prefix = "$prefix[$i]" if self.exclusive else "$p[$j]"
        store = (
            f"{_at('out', out.item, '$j')} = $finish({prefix}, {self._arguments('j')});"
            if out
            else ""
        )
        scan = (
            f"{acc} $t[{group}], $p[{group}]; $prefix[$i] = $initial;\n{rows} {{ {items}\n"
            f"$t[$j] = $map({self._arguments('j', self.fold.map_inputs)});\n"
            f"for (int $w = 1; $w < {group}; $w *= 2) if (!(~$j & (2 * $w - 1))) $t[$j] = $op($t[$j - $w], $t[$j]);\n"
            f"$p[$j] = $j & ($j + 1) ? $op($p[($j & ($j + 1)) - 1], $t[$j]) : {first};\n"
            f"{store} $prefix[$i] = $p[$j]; }}"
        )
        return (
            f"{self._start()}const int64_t $row = 0; {held} {acc} $prefix[{lanes}];\n"
            + self._lanes(f"{rows} {{ {loads} }}")
            + self._lanes(scan)
            + (self._store_total(total) if total else "")
        )

    def prefixes(
        self, chunk_axis: int, out: Memory | None, total: Memory | None
    ) -> str:
        """The body that scans a chunk, from the prefix before it."""
        group, lanes, levels = self.tuning.group, self.tuning.lanes, self.tuning.levels
        accumulator, last = self.fold.accumulator, group - 1
        in_group = self._prefixes(out, [""] * last) if out else ""
        if self.exclusive:
            in_group += self._store(out, last, "$last")
        # A block that has merged follows the prefix that was before its first part.
        after_merge = f"""
          if ($done & 1) {{ {self._lanes("$before[$depth][$i] = $prefix[$i];")} }}
          if ($row + {group} == $chunk) {{
            {self._lanes(f"$prefix[$i] = {_at('chunks', accumulator)};")}
          }} else if ($depth || $has_carry) {{
            {self._lanes("$prefix[$i] = $op($before[$depth][$i], $sum[$i]);")}
          }} else {{
            {self._lanes("$prefix[$i] = $sum[$i];")}
          }}
          $has_prefix = true;
        """
        if out and not self.exclusive:
            after_merge += self._lanes(
                self._load(last) + self._store(out, last, "$prefix[$i]")
            )
        store_total = (
            f"if ($left <= $chunk) {{ {self._store_total(total)} }}" if total else ""
        )
        return f"""{self._start()}
        const int64_t $number = $skipped + $at{chunk_axis}, $left = $length - $number * $chunk;
        const int64_t $end = $left < $chunk ? $left : $chunk;
        const bool $has_carry = $number > 0 || {int(self.fold.init is not None)};
        bool $has_prefix = $has_carry;
        int64_t $row = 0;
        {self.acc} $before[{levels}][{lanes}], $prefix[{lanes}];
        {self._lanes(f"$prefix[$i] = $number ? {_at('chunks', accumulator, '-1')} : $initial;")}
        {self._groups(in_group, after_merge)}
        if ($row < $end) {{ {self._part_of_group(out, last)} }}
        {store_total}"""


def _chunk_length(tuning: Tuning, tasks: int, length: int) -> int:
    """A power of two, or more than `length` to leave the columns whole."""
    most = tuning.group << tuning.levels - 1
    if length <= most and (
        tasks >= tuning.enough_tasks or length <= tuning.longest_whole
    ):
        return length + 1
    share = max(tasks * length // tuning.wanted_tasks, tuning.least_chunk)
    return min(1 << share.bit_length() - 1, most)


def scan_columns(
    call: Call,
    fold: Fold,
    inputs: Sequence[Operand],
    axis: int,
    *,
    out: Memory | None,
    total: Memory | None,
    exclusive: bool,
) -> None:
    """All the arrays have one shape and some items. `total` lacks the axis."""
    arrays = {"out": out} if out else {}
    for k, x in enumerate(inputs):
        if isinstance(x, Memory):
            is_in_the_way = any(y and call.may_clash(y, x) for y in (out, total))
            arrays[f"in{k}"] = copied(call, x) if is_in_the_way else aligned(call, x)
    for output in filter(None, (out, total)):
        refuse_repeats(output)
    length = next(iter(arrays.values())).shape[axis]
    if total:
        arrays["total"] = total.repeated(axis, length)
    row_strides = {name: x.strides[axis] for name, x in arrays.items()}
    columns = dict(
        zip(arrays, coalesced([x.sliced(0, 1, axis) for x in arrays.values()]))
    )
    *outer, width = shape = next(iter(columns.values())).shape

    accumulator = fold.accumulator
    tuning = tuning_for(call, accumulator, width, length, math.prod(shape) * length)
    chunk = _chunk_length(tuning, math.prod(outer) * -(-width // tuning.lanes), length)
    whole, count = length // chunk, -(-length // chunk)
    is_short = not whole and length <= tuning.group and not call.is_on_host
    # Each column's totals are a row for the library's scan. With none, any address will do.
    if whole:
        totals = call.temporary((*shape, whole), accumulator)
        row_strides["chunks"] = accumulator.size
        columns["chunks"] = totals.laid_out(shape, totals.strides[:-1])
    elif not is_short:
        row_strides["chunks"] = 0
        columns["chunks"] = next(iter(columns.values())).laid_out(
            shape, (0,) * len(shape)
        )
    constants = {f"in{k}": x for k, x in enumerate(inputs) if isinstance(x, Constant)}
    if fold.init:
        constants["init"] = (
            fold.init if isinstance(fold.init, Constant) else fold.init.pointer()
        )
    kernel = _Kernel(fold, inputs, tuning, exclusive)

    def run(body: str, first: int, chunks: int) -> None:
        chunked = {}
        for name, x in columns.items():
            stride = row_strides[name] * (1 if name == "chunks" else chunk)
            strides = (*x.strides[:-1], stride, x.strides[-1])
            chunked[name] = x.laid_out((*outer, count, width), strides).sliced(
                first, chunks, len(outer)
            )
        numbers = {"length": length, "chunk": chunk, "skipped": first}
        numbers.update({f"{name}_row": stride for name, stride in row_strides.items()})
        run_tasks(
            call,
            chunked,
            body,
            lanes=tuning.lanes,
            functions=kernel.functions(out),
            numbers=numbers,
            constants=constants,
            items_per_lane=min(chunk, length),
        )

    if whole:
        run(kernel.totals(), 0, whole)
        view = totals.view(accumulator.size)
        fields = {**fold.fields(), "map": None}
        call.step(
            "scan", n=totals.size, row_length=whole, inputs=[view], out=view, **fields
        )
    if is_short:
        run(kernel.short_columns(length, out, total), 0, 1)
        return
    first = 0 if out else count - 1
    run(kernel.prefixes(len(outer), out, total), first, count - first)

"""What a scan or a reduction combines, with what operator, and in what type."""

import functools
from collections.abc import Callable
from typing import Any

from . import _ranges, _signatures, _types
from ._arguments import (
    Inputs,
    checked_count,
    one_item,
    refuse_unused_source,
)
from ._call import Call
from ._errors import InvalidError, UnsupportedError
from ._inits import BITWISE, Init
from ._library import text
from ._memory import Constant, value_of
from ._operands import Struct
from ._source import converted, function_name, own, seen
from ._types import BOOL, ItemType, holds, kept

OPERATORS = {
    "+": "ADD",
    "*": "MULTIPLY",
    "min": "MIN",
    "max": "MAX",
    "&": "AND",
    "|": "OR",
    "^": "XOR",
}
_COMPLEX = {
    "+": "$a.real + $b.real, $a.imag + $b.imag",
    "-": "$a.real - $b.real, $a.imag - $b.imag",
    "*": "$a.real * $b.real - $a.imag * $b.imag, $a.real * $b.imag + $a.imag * $b.real",
}


def is_users_op(call: Call, op: str | None) -> bool:
    """A source's own min or max wins over the built-in one."""
    if op in ("min", "max"):
        return _signatures.defines(call, op)
    return op not in (None, "-", *OPERATORS)


def complex_operator(op: str, item: ItemType) -> tuple[str, str]:
    """A function's name and text."""
    name = item.c_name
    return (
        own("$complex"),
        f"{name} $complex({name} $a, {name} $b) {{ return ({name}){{{_COMPLEX[op]}}}; }}\n",
    )


class Fold:
    """`accumulator` is the type that it combines in, and `item` that of a new output."""

    def __init__(
        self,
        call: Call,
        inputs: Inputs,
        *,
        op: str | None,
        map: str | None = None,
        map_inputs: int = 0,
        finish: str | None = None,
        init: Any = None,
        accumulator: Any = None,
        dtype: Any = None,
        out: ItemType | None = None,
        equal: str | None = None,
        stores_empty: bool = False,
    ) -> None:
        source = call.user_source
        self._call, self._inputs = call, inputs
        self.op = "+" if text("op", op) is None else str(op)
        self.is_users_op = is_users_op(call, self.op)
        if self.is_users_op:
            function_name("op", op, source)
        self.map = function_name("map", map, source)
        self.finish = function_name("finish", finish, source)
        self.map_inputs = self._count_map_inputs(
            checked_count("map_inputs", map_inputs)
        )
        self.added = ""  # the functions that the package writes
        stated = None if dtype is None else call.item_type("dtype", dtype)
        given = self._read_accumulator(accumulator)
        start = (
            None
            if init is None or isinstance(init, tuple)
            else one_item(call, "init", init)
        )
        refuse_unused_source(call, op=op, map=map, finish=finish, equal=equal)
        if source and not (self.is_users_op or map or finish or equal or call.structs):
            _signatures.check(call)  # the library would not look at it
        self._given = given
        self._start = Init(
            start,
            self.op,
            self.is_users_op,
            stores_empty,
            has_result_type=bool(stated or out),
            has_chosen_type=bool(stated or out or given),
        )

        self.accumulator = _types.widened(
            given or self._choose_accumulator(stated, out)
        )
        self.item = out or stated or self._choose_item(given)
        self._check_operator()
        if isinstance(init, tuple):
            packed = self.accumulator.pack("init", init)
            self._start.operand = value_of(self.accumulator, packed)
        result = self.accumulator if self.finish else self.item
        self.init = self._start.fitted(self.accumulator, result)
        inputs.note_scatters(self.map, inputs.operands[: self.map_inputs])
        inputs.note_scatters(self.finish, [self.accumulator, *inputs.operands])
        if self.accumulator.kind == "c":
            self._write_complex_functions()

    def _count_map_inputs(self, asked: int) -> int:
        count = len(self._inputs.operands)
        if not count:
            raise InvalidError("in[0] is not given")
        if asked > (count if self.map else 1):
            raise InvalidError(
                f"map_inputs: {asked} is more than there is a map or inputs for"
            )
        taken = asked or (count if self.map else 1)
        if taken < count and not self.finish:
            raise InvalidError(
                f"in[{taken}] is given, but there is no map or other function to take it"
            )
        return taken

    def _read_accumulator(self, accumulator: Any) -> ItemType | None:
        if accumulator is None or isinstance(accumulator, ItemType):
            return accumulator
        if isinstance(accumulator, Struct):
            return self._call.borrow("accumulator", accumulator)[0].item
        item = self._call.item_type("accumulator", accumulator)
        if item is BOOL:
            raise UnsupportedError("accumulator: bool is not supported; use uint8")
        return item

    @functools.cached_property
    def _mapped(self) -> ItemType:
        """The type of the items that are combined."""
        operands, likely = self._inputs.operands, self._inputs.likely
        if not self.map:
            return operands[0].item
        return _signatures.returned(
            self._call, self.map, operands[: self.map_inputs], likely
        )

    def _summed(self, item: ItemType) -> ItemType:
        return _types.for_sums(item) if self.op in ("+", "*") else item

    @functools.cached_property
    def _combined(self) -> ItemType:
        """The first array's type if that loses nothing of those items, and else their own."""
        first, made, op = self._summed(self._inputs.item), self._mapped, self.op
        is_real = first.kind == "f"
        if not self.map or (is_real and op in BITWISE):
            return made
        if holds(first, made) or not (made.is_integer and first.is_built_in):
            return kept(first, made)
        if is_real and op == "*":  # which in integers would soon wrap
            return first
        needs_infinity = (
            is_real
            and op in ("min", "max")
            and self._start.stores_empty
            and made.size < 8
        )
        if needs_infinity or not self._start.fits(self._summed(made)):
            common = _types.promoted("map", first, made)
            return common if common.is_integer == first.is_integer else first
        return made

    @functools.cached_property
    def _natural(self) -> ItemType:
        """The type that the operator makes of those."""
        item = self._combined
        if self.is_users_op:
            taken = self._given if self._given and self._given.is_built_in else item
            made = _signatures.returned(self._call, self.op, [taken, taken], item)
            # The first item is stored without meeting the operator.
            if holds(item, made):
                return item
            if self._mapped.kind == "f" and made.is_integer:
                return _types.promoted("op", item, made)
            return kept(self._inputs.item, made)
        is_negative = (self._start.number or 0) < 0
        if is_negative and item.kind == "u" and item.size < 8 and self.op in ("+", "*"):
            return _types.INT64
        return self._summed(item)

    def _choose_accumulator(
        self, dtype: ItemType | None, out: ItemType | None
    ) -> ItemType:
        stated = dtype or out
        if stated is None or stated is BOOL or self.finish:
            return self._natural
        if dtype or not stated.is_integer:
            return stated
        # As in NumPy, only the result converts to an output's type. Wrapping comes to the same.
        wraps = not self.is_users_op and self.op not in ("min", "max")
        is_same = self._natural.is_integer and (wraps or holds(stated, self._natural))
        return stated if is_same else self._natural

    def _choose_item(self, accumulator: ItemType | None) -> ItemType:
        if self.finish:
            return kept(self._summed(self._inputs.item), self.made)
        if accumulator is None:
            return self._natural
        if (
            not accumulator.is_built_in
            or self.is_users_op
            and not self._inputs.item.is_built_in
        ):
            return accumulator
        item = self._natural
        if holds(item, accumulator):
            return item
        may_not_fit = (
            item.is_integer
            and not accumulator.is_integer
            and self.op == "*"
            and self._mapped is not BOOL
        )
        # A real identity saturates, and an integer one keeps its meaning only as unsigned.
        loses_identity = (
            self.op in ("min", "max")
            and self._start.stores_empty
            and self._start.operand is None
            and (item is BOOL or (item.kind == "i" and accumulator.is_integer))
        )
        is_lossy = may_not_fit or loses_identity or not self._start.fits(item)
        return self.accumulator if is_lossy else item

    def as_number(self) -> tuple[ItemType, Callable[[Any], Any]]:
        """The type to store a lone total in, and what makes the Python number of that."""
        item, accumulator = self.item, self.accumulator
        is_free = (
            self._given and not self._start.has_result_type and accumulator.is_built_in
        )
        if is_free and self._natural.is_built_in and item is not _types.BFLOAT16:
            return accumulator, functools.partial(_ranges.narrowed, self._natural)
        if item is BOOL or "c" in (item.kind, accumulator.kind):
            return accumulator, lambda x: item.unpack(item.pack("the total", x))
        return item, lambda x: x

    @functools.cached_property
    def made(self) -> ItemType:
        """The type that is stored, before it converts to the output's."""
        if not self.finish:
            return self.accumulator
        arguments = [self.accumulator, *self._inputs.operands]
        return _signatures.returned(
            self._call, self.finish, arguments, self._inputs.likely
        )

    def made_for(self, output: ItemType) -> ItemType | None:
        """The compiler is asked only about a type that the library may not convert to."""
        return self.made if not self.finish or output.kind in "bc" else None

    def _check_operator(self) -> None:
        op, accumulator = self.op, self.accumulator
        if not self.map and self._mapped.kind == "c" and accumulator.kind != "c":
            raise InvalidError(
                f"{self._mapped.name} does not convert to {accumulator.name}"
            )
        if self.is_users_op:
            return
        if self.item is BOOL and not self.finish and op in ("+", "*"):
            raise UnsupportedError(
                f'out: "{op}" cannot give a bool; use "max" or "min"'
            )
        if (
            self.item is BOOL
            and not self.finish
            and not self.map
            and self._mapped is not BOOL
        ):
            raise UnsupportedError(
                "out: a conversion to bool needs a map that returns one"
            )
        kinds = "biu" if op in BITWISE else "biufc" if op in ("+", "*") else "biuf"
        if op not in OPERATORS or accumulator.kind not in kinds:
            raise InvalidError(
                f'op: there is no built-in "{op}" for {accumulator.name}'
            )

    def _write_complex_functions(self) -> None:
        accumulator = self.accumulator
        if not self.is_users_op:
            self.op, self.added = complex_operator(self.op, accumulator)
            self.is_users_op = True
        if not self.map and self._mapped is not accumulator:
            widened = converted("$x", accumulator, self._mapped)
            self.added += f"{accumulator.c_name} $widen({seen(self._mapped)} $x) {{ return {widened}; }}\n"
            self.map = own("$widen")

    def fields(self) -> dict[str, Any]:
        """What the library's scans and reductions all take, apart from arrays."""
        init = self.init
        return {
            "source": self._call.source(self.added),
            "map": self.map,
            "op": self.op,
            "accumulator": self.accumulator.code,
            "init": init.view
            if isinstance(init, Constant)
            else init and init.view(init.item.size),
        }

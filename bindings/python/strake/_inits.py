"""A fold's `init`, and the types in which it keeps its effect."""

import math
from dataclasses import dataclass
from typing import Any

from . import _ranges
from ._errors import InvalidError
from ._memory import Constant, Operand, value_of
from ._types import BOOL, ItemType, holds

BITWISE = ("&", "|", "^")


@dataclass
class Init:
    operand: Operand | None
    op: str
    is_users_op: bool
    stores_empty: bool  # whether a result may be `init` alone
    has_result_type: bool  # from `dtype` or `out`
    has_chosen_type: bool  # from those or `accumulator`

    @property
    def number(self) -> Any:
        """Its value, if that is a real or an integer on the host."""
        operand = self.operand
        if isinstance(operand, Constant) and operand.item.is_built_in:
            return operand.number
        return None

    def fitted(self, accumulator: ItemType, result: ItemType) -> Operand | None:
        """What the library starts from. One that would be narrowed is refused."""
        init = self.operand
        if init is None:
            # The library's identities are a uint8_t's, and it has none for complex numbers.
            is_ours = accumulator is BOOL or accumulator.kind == "c"
            if not self.stores_empty or not is_ours or self.is_users_op:
                return None
            return value_of(
                accumulator, accumulator.pack("init", int(self.op in ("*", "&", "min")))
            )
        if "V" in (init.item.kind, accumulator.kind):
            return init
        number = init.number if isinstance(init, Constant) else None
        if init.item is accumulator and (number is None or accumulator.kind == "c"):
            return init
        if accumulator is BOOL and isinstance(number, int):
            number = number & 1 if self.op == "&" else self._clamped(BOOL, number)
        if number is not None and (
            accumulator.kind == "c" or accumulator is BOOL and number in (0, 1)
        ):
            return value_of(accumulator, accumulator.pack("init", number))
        if accumulator is BOOL or "c" in (init.item.kind, accumulator.kind):
            fits = False
        elif number is None:  # a device's number is not known
            wraps = init.item.is_integer and self.op in ("+", "*", *BITWISE)
            is_chosen = self.has_chosen_type
            fits = wraps or is_chosen or not accumulator.is_integer
            fits = fits or holds(accumulator, init.item)
        else:
            fits = self.fits(accumulator, is_chosen=True)
            # Integers that wrap may come back into the result's range.
            if self.op in ("min", "max") or result.kind == "f":
                fits = fits and self.fits(result, is_chosen=True)
        if not fits:
            raise InvalidError(
                f"init does not fit the result's type, {result.name}; give a dtype that holds it"
            )
        if isinstance(number, int) and self._clamped(accumulator, number) != number:
            number = self._clamped(accumulator, number)
            return value_of(accumulator, accumulator.pack("init", number))
        return init

    def _clamped(self, item: ItemType, number: Any) -> Any:
        """An `init` that no item can lose to stands for the identity, unless it would be stored."""
        if self.op not in ("min", "max") or self.is_users_op:
            return number
        if isinstance(number, int) and self.stores_empty and item.is_integer:
            # The greatest of a wider type has the same low bits as an unsigned one's.
            is_all_ones = item.kind == "u" and number > 0 and not number & (number + 1)
            if not is_all_ones:
                return number
        least, greatest = _ranges.limits(item)
        if not item.is_integer:
            is_past = number > greatest if self.op == "min" else number < least
            return number * math.inf if is_past else number
        return min(number, greatest) if self.op == "min" else max(number, least)

    def fits(self, item: ItemType, is_chosen: bool = False) -> bool:
        """Whether `init` has its effect in that type. In one that the caller chose, it may convert."""
        if self.number is None or not item.is_built_in:
            return True
        number = self._clamped(item, self.number)
        if not item.is_integer or not math.isfinite(number):
            return _ranges.contains(item, number)
        if is_chosen and self.has_result_type:
            number = int(number)
        is_modular = self.op in BITWISE or (
            is_chosen
            and (self.has_chosen_type)
            and (self.is_users_op or self.op in ("+", "*"))
        )
        if is_modular and isinstance(self.number, int):
            bits = 8 * item.size
            is_mask = self.op == "&" and item.kind != "i"
            return is_mask or bool(-(2 ** (bits - 1)) <= number < 2**bits)
        return _ranges.contains(item, number)

"""What a call did, in terms of its arrays' numbers, and the plans that replay.c reads."""

import math
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeAlias

from ._library import core
from ._memory import Shape

Plan: TypeAlias = tuple[Any, ...]


class Recording:
    def __init__(self, arrays: tuple[Any, ...]) -> None:
        self.arrays = list(arrays)  # the given ones come first
        self.given = len(arrays)
        self.locate: object = None
        self.allocations: list[tuple[Any, ...]] = []
        self.steps: list[object] = []
        self.written: list[tuple[Callable[[Any], None], int]] = []
        self.reading: tuple[Callable[[Any], Any], tuple[int]] | None = None
        # Cleared by whatever a call's key does not hold, such as the items of an array.
        self.can_replay = True
        self.can_resize = False

    def number_of(self, array: Any) -> int | None:
        for number, each in enumerate(self.arrays):
            if each is array:
                return number
        return None

    def _returning(self, result: Any) -> tuple[Any, tuple[int | None, ...]]:
        if isinstance(result, tuple):
            return getattr(type(result), "_make", tuple), tuple(
                map(self.number_of, result)
            )
        return None, () if result is None else (self.number_of(result),)

    def plan(self, result: Any) -> Plan | None:
        make, numbers = self.reading or self._returning(result)
        if not self.can_replay or None in numbers:
            return None
        work = (tuple(self.allocations), tuple(self.steps), tuple(self.written))
        return (self.locate, *work, make, numbers)

    def resizer(self, plan: Plan) -> Callable[[Shape], Plan] | None:
        """What makes the same plan for an array of another shape."""
        if not self.can_resize or len(self.steps) != 1:
            return None
        locate, allocations, (step,), *rest = plan
        is_fixed, is_flat = (
            bool(self.reading),
            all(len(x[1][0]) == 1 for x in allocations),
        )

        def resized(shape: Shape) -> Plan:
            n = math.prod(shape)
            new = (n,) if is_flat else shape
            sized = (
                allocations
                if is_fixed
                else tuple([(*each[-1](new), *each[2:]) for each in allocations])
            )
            return (locate, sized, (core.resized(step, n, shape[-1]),), *rest)

        return resized


recording: ContextVar[Recording] = ContextVar("recording")

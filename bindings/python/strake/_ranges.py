"""Which numbers a built-in type can hold."""

import math
from typing import Any

import numpy as np

from ._types import BOOL, ItemType


def limits(item: ItemType) -> tuple[Any, Any]:
    """The least and greatest finite values."""
    if item is BOOL:
        return 0, 1
    if item.is_integer:
        return np.iinfo(item.dtype).min, np.iinfo(item.dtype).max
    greatest = float(np.finfo(item.dtype).max)
    return -greatest, greatest


def contains(item: ItemType, number: Any) -> bool:
    """A real type may round the number, but not to infinity."""
    if not math.isfinite(number):
        return not item.is_integer
    if not item.is_integer:
        with np.errstate(over="ignore"):
            return bool(np.isfinite(item.dtype.type(number)))
    least, greatest = limits(item)
    return bool(least <= number <= greatest and number == int(number))


def narrowed(item: ItemType, number: Any) -> Any:
    """The number in that type, or else as it is if that would lose more than a real's last bits."""
    if not contains(item, number):
        return number
    found = item.unpack(item.pack("", int(number) if item.is_integer else number))
    return number if number and not found else found

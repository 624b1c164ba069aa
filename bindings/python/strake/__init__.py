"""Parallel algorithms on NumPy, PyTorch and CuPy arrays, with operators written in C."""

from . import _library
from ._cumulative import cummax, cummin, cumprod, cumsum, linear_recurrence
from ._errors import (
    CompileError,
    DeviceError,
    Error,
    InvalidError,
    OutOfMemoryError,
    UnavailableError,
    UnsupportedError,
)
from ._merges import merge, searchsorted
from ._operands import (
    Array,
    Index,
    Pointer,
    Position,
    Segment,
    Struct,
    ValuesAndIndices,
)
from ._policy import Policy, describe, trim, warm_up
from ._runs import reduce_by_key, unique, unique_consecutive
from ._scans import reduce, scan
from ._selections import copy_if, find, nonzero, stable_partition
from ._sorts import argsort, lexsort, sort, topk
from ._statistics import argmax, argmin, bincount, histogram
from ._transforms import adjacent_difference, fill, for_each, transform

__version__: str = _library.core.version

__all__ = [
    "Array",
    "CompileError",
    "DeviceError",
    "Error",
    "Index",
    "InvalidError",
    "OutOfMemoryError",
    "Pointer",
    "Policy",
    "Position",
    "Segment",
    "Struct",
    "UnavailableError",
    "UnsupportedError",
    "ValuesAndIndices",
    "adjacent_difference",
    "argmax",
    "argmin",
    "argsort",
    "bincount",
    "copy_if",
    "cummax",
    "cummin",
    "cumprod",
    "cumsum",
    "describe",
    "fill",
    "find",
    "for_each",
    "histogram",
    "lexsort",
    "linear_recurrence",
    "merge",
    "nonzero",
    "reduce",
    "reduce_by_key",
    "scan",
    "searchsorted",
    "sort",
    "stable_partition",
    "topk",
    "transform",
    "trim",
    "unique",
    "unique_consecutive",
    "warm_up",
]

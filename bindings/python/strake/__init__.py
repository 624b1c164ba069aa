"""Parallel algorithms on NumPy, PyTorch and CuPy arrays, with operators written in C."""

from . import _library
from ._algorithms import copy_if, cumsum, fill, for_each, reduce, scan, sort, transform
from ._errors import (
    CompileError,
    DeviceError,
    Error,
    InvalidError,
    OutOfMemoryError,
    UnavailableError,
    UnsupportedError,
)
from ._operands import Index, Pointer, Struct
from ._policy import Policy, describe, warm_up

__version__: str = _library.library.strake_version().decode()

__all__ = [
    "CompileError",
    "DeviceError",
    "Error",
    "Index",
    "InvalidError",
    "OutOfMemoryError",
    "Pointer",
    "Policy",
    "Struct",
    "UnavailableError",
    "UnsupportedError",
    "copy_if",
    "cumsum",
    "describe",
    "fill",
    "for_each",
    "reduce",
    "scan",
    "sort",
    "transform",
    "warm_up",
]

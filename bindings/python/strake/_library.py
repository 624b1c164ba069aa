"""The C interface, as ctypes sees it."""

import ctypes
import os
from ctypes import POINTER, c_bool, c_char_p, c_int64, c_size_t, c_uint32, c_void_p
from pathlib import Path

from ._errors import BY_STATUS, Error, InvalidError

SONAME = "libstrake.so.0"
MAX_INPUTS = 8
MAX_OUTPUTS = 4
NONE, ARRAY, STRIDED, VALUE, RESULT, INDEX, POINTED = range(7)


class View(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("stride", c_int64),
        ("type", c_uint32),
        ("kind", c_uint32),
    )


Inputs = View * MAX_INPUTS
Outputs = View * MAX_OUTPUTS


class TransformArgs(ctypes.Structure):
    _fields_ = (
        ("n", c_size_t),
        ("source", c_char_p),
        ("fn", c_char_p),
        ("when", c_char_p),
        ("inputs", Inputs),
        ("out", Outputs),
    )


class ScanArgs(ctypes.Structure):
    _fields_ = (
        ("n", c_size_t),
        ("source", c_char_p),
        ("map", c_char_p),
        ("map_inputs", c_size_t),
        ("op", c_char_p),
        ("finish", c_char_p),
        ("inputs", Inputs),
        ("out", View),
        ("init", View),
        ("total", View),
        ("accumulator", c_uint32),
        ("exclusive", c_bool),
        ("row_length", c_size_t),
        ("keys", View),
        ("offsets", View),
        ("segments", c_size_t),
    )


class ReduceArgs(ctypes.Structure):
    _fields_ = (
        ("n", c_size_t),
        ("source", c_char_p),
        ("map", c_char_p),
        ("op", c_char_p),
        ("inputs", Inputs),
        ("out", View),
        ("init", View),
        ("accumulator", c_uint32),
        ("row_length", c_size_t),
        ("offsets", View),
        ("segments", c_size_t),
    )


class CopyIfArgs(ctypes.Structure):
    _fields_ = (
        ("n", c_size_t),
        ("source", c_char_p),
        ("when", c_char_p),
        ("fn", c_char_p),
        ("inputs", Inputs),
        ("out", Outputs),
        ("capacity", c_size_t),
        ("count", View),
        ("has_capacity", c_bool),
    )


class SortArgs(ctypes.Structure):
    _fields_ = (
        ("n", c_size_t),
        ("keys", View),
        ("values", View),
        ("sorted_keys", View),
        ("sorted_values", View),
        ("descending", c_bool),
    )


def _load() -> ctypes.CDLL:
    bundled = Path(__file__).with_name(SONAME)
    path = bundled if bundled.exists() else SONAME
    if chosen := os.environ.get("STRAKE_LIBRARY"):
        # The library looks for its modules beside this path, perhaps after a chdir.
        path = Path(chosen).absolute()
    try:
        return ctypes.CDLL(str(path))
    except OSError as error:
        raise ImportError(
            f"{error}; install the package with pip, "
            "or set STRAKE_LIBRARY to the path of libstrake.so"
        ) from error


library = _load()


def check(status: int) -> None:
    if status:
        message = library.strake_last_error().decode(errors="replace")
        raise BY_STATUS.get(status, Error)(message)


def text(name: str, string: str | None) -> bytes | None:
    if string is None:
        return None
    if not isinstance(string, str):
        raise TypeError(f"{name} must be a str, not {type(string).__name__}")
    if "\0" in string:
        raise InvalidError(f"{name} holds a NUL")
    return string.encode()


def _declare(name: str, result: type | None, *parameters: type) -> None:
    function = getattr(library, name)
    function.restype = result
    function.argtypes = parameters


_status = ctypes.c_int
_declare("strake_version", c_char_p)
_declare("strake_last_error", c_char_p)
_declare("strake_describe", _status, c_char_p, ctypes.c_uint, POINTER(c_void_p))
_declare("strake_policy_open", _status, c_char_p, POINTER(c_void_p))
_declare("strake_policy_on", _status, c_void_p, c_void_p, POINTER(c_void_p))
_declare("strake_policy_warm_up", _status, c_void_p, POINTER(c_void_p))
_declare("strake_policy_close", None, c_void_p)
_declare("strake_policy_backend", c_char_p, c_void_p)
_declare("strake_sync", _status, c_void_p)
_declare("strake_type_define", _status, c_char_p, c_size_t, c_size_t, POINTER(c_uint32))
_declare(
    "strake_fill_nd",
    _status,
    c_void_p,
    c_void_p,
    c_size_t,
    POINTER(c_size_t),
    POINTER(c_int64),
    c_char_p,
    c_size_t,
)
_declare("strake_transform_sized", _status, c_void_p, POINTER(TransformArgs), c_size_t)
_declare("strake_scan_sized", _status, c_void_p, POINTER(ScanArgs), c_size_t)
_declare("strake_reduce_sized", _status, c_void_p, POINTER(ReduceArgs), c_size_t)
_declare("strake_copy_if_sized", _status, c_void_p, POINTER(CopyIfArgs), c_size_t)
_declare("strake_sort_sized", _status, c_void_p, POINTER(SortArgs), c_size_t)

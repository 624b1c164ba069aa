"""Borrows the array of any other library through DLPack."""

from typing import Any

from ._errors import InvalidError, UnsupportedError
from ._library import core
from ._producers import Borrowed

_HOST_DEVICES = (1, 3)  # plain and pinned
_GPU_DEVICES = (2, 13)  # plain and managed
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_BOOL_KIND = 6
_READ_ONLY, _COPIED = 1, 2
# Their arrays never change, but not every release says so in its export.
_IMMUTABLE = {"jax", "jaxlib", "pyarrow", "tensorflow"}


def _export(name: str, array: Any, stream: int | None) -> object:
    ordered = {} if stream is None else {"stream": stream}
    try:
        try:
            return array.__dlpack__(**ordered, max_version=(1, 0), copy=False)
        except TypeError:  # from a producer older than DLPack 1.0
            return array.__dlpack__(**ordered)
    except BufferError as error:
        raise InvalidError(f"{name}: {error}") from error


def gpu_of(name: str, array: Any) -> int | None:
    """The number of the GPU that holds the array, or None for the host."""
    if hasattr(array, "__dlpack_device__"):
        device, number = array.__dlpack_device__()
    elif hasattr(array, "__dlpack__"):
        device, number = core.read_capsule(_export(name, array, None))[1]
    else:
        raise TypeError(f"{name} must be an array, not {type(array).__name__}")
    if device in _HOST_DEVICES:
        return None
    if device in _GPU_DEVICES:
        return int(number)
    raise UnsupportedError(f"{name}: DLPack device type {device} is not supported")


def borrow(name: str, array: Any, stream: int | None) -> Borrowed:
    """The producer orders its own work before that on `stream`."""
    capsule = _export(name, array, stream)
    address, _, packed, flags, shape, strides = core.read_capsule(capsule)
    kind, bits, lanes = packed & 255, packed >> 8 & 255, packed >> 16
    spelling = (
        "bool"
        if kind == _BOOL_KIND
        else f"{_KINDS.get(kind, f'kind {kind}, bits ')}{bits}"
    )
    if lanes != 1:
        raise UnsupportedError(
            f"{name}: Strake has no type {spelling} of {lanes} lanes"
        )
    libraries = {base.__module__.partition(".")[0] for base in type(array).__mro__}
    is_read_only = bool(flags & (_READ_ONLY | _COPIED) or libraries & _IMMUTABLE)
    return Borrowed(address, spelling, shape, strides, is_read_only, capsule)

"""Borrows an array's memory through DLPack."""

import ctypes
import itertools
import math
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass
from typing import Any, Protocol

from ._errors import InvalidError, UnsupportedError
from ._types import BUILT_IN, ItemType

_HOST_DEVICES = (1, 3)  # plain and pinned
GPU_DEVICES = (2, 13)  # plain and managed
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_BOOL_KIND = 6
_READ_ONLY = 1


class Array(Protocol):
    """Anything that speaks DLPack."""

    def __dlpack_device__(self) -> tuple[Any, int]: ...


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("kind", c_uint8),
        ("bits", c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


class _VersionedTensor(ctypes.Structure):
    _fields_ = (
        ("major", c_uint32),
        ("minor", c_uint32),
        ("manager", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", _Tensor),
    )


# Private prototypes, since ctypes.pythonapi's are shared with every other package.
_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@dataclass
class Memory:
    address: int
    item: ItemType
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in bytes
    is_read_only: bool
    capsule: object  # never marked as used, so dropping it releases the array

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    def flat_stride(self, name: str) -> int:
        """The bytes from each item to the next, in row-major order."""
        axes = [axis for axis in zip(self.shape, self.strides) if axis[0] != 1]
        if not axes or self.count == 0:
            return self.item.size
        for (_, outer), (extent, inner) in itertools.pairwise(axes):
            if outer != extent * inner:
                raise UnsupportedError(
                    f"{name}: the items are not evenly spaced in row-major order; "
                    "pass a contiguous copy"
                )
        return axes[-1][1]


def gpu_of(name: str, array: Any) -> int | None:
    """The number of the GPU that holds the array, or None for the host."""
    if not hasattr(array, "__dlpack_device__"):
        raise TypeError(f"{name} must be an array, not {type(array).__name__}")
    device, number = array.__dlpack_device__()
    if device in _HOST_DEVICES:
        return None
    if device in GPU_DEVICES:
        return int(number)
    raise UnsupportedError(f"{name}: DLPack device type {device} is not supported")


def _export(name: str, array: Any, stream: int | None) -> object:
    try:
        try:
            return array.__dlpack__(stream=stream, max_version=(1, 0), copy=False)
        except TypeError:  # from a producer older than DLPack 1.0
            return array.__dlpack__(stream=stream)
    except BufferError as error:
        raise InvalidError(f"{name}: {error}") from error


def _item_type(name: str, tensor: _Tensor) -> ItemType:
    kind = _KINDS.get(tensor.kind, f"kind {tensor.kind}, bits ")
    spelling = "bool" if tensor.kind == _BOOL_KIND else f"{kind}{tensor.bits}"
    if spelling not in BUILT_IN or tensor.lanes != 1:
        raise UnsupportedError(f"{name}: Strake has no type {spelling}")
    return BUILT_IN[spelling]


def borrow(name: str, array: Any, stream: int | None) -> Memory:
    capsule = _export(name, array, stream)
    label = _capsule_name(capsule)
    address = _capsule_pointer(capsule, label)
    if label == b"dltensor_versioned":
        managed = _VersionedTensor.from_address(address)
        if managed.major != 1:
            raise UnsupportedError(f"{name}: DLPack {managed.major} is not supported")
        tensor, flags = managed.tensor, managed.flags
    else:
        tensor, flags = _Tensor.from_address(address), 0

    item = _item_type(name, tensor)
    shape = tuple(tensor.shape[axis] for axis in range(tensor.ndim))
    strides = tuple(
        item.size
        * (tensor.strides[axis] if tensor.strides else math.prod(shape[axis + 1 :]))
        for axis in range(tensor.ndim)
    )
    first = (tensor.data or 0) + tensor.byte_offset
    return Memory(first, item, shape, strides, bool(flags & _READ_ONLY), capsule)

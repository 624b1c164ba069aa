"""What DLPack leaves out: a library's current stream, and how it makes an array.

No library is imported here. One that made an array is already loaded.
"""

import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from ._errors import InvalidError, UnsupportedError
from ._types import ItemType

LEGACY_STREAM = 1
PER_THREAD_STREAM = 2


@dataclass
class Stream:
    handle: int
    owner: object = None  # keeps the stream alive
    is_disposable: bool = False  # of a kind that programs make and drop freely


def _producer(array: Any) -> tuple[str, Any]:
    for name, kind in (("numpy", "ndarray"), ("torch", "Tensor"), ("cupy", "ndarray")):
        module = sys.modules.get(name)
        if module is not None and isinstance(array, getattr(module, kind)):
            return name, module
    return "", None


def current_stream(array: Any, gpu: int) -> Stream | None:
    name, module = _producer(array)
    if name == "torch":
        stream = module.cuda.current_stream(gpu)
        return Stream(stream.cuda_stream or LEGACY_STREAM, stream)
    if name == "cupy":
        with array.device:
            stream = module.cuda.get_current_stream()
            is_own = (
                type(stream) is module.cuda.Stream and stream.ptr > PER_THREAD_STREAM
            )
            is_disposable = is_own and not stream.is_capturing()
        return Stream(stream.ptr or LEGACY_STREAM, stream, is_disposable)
    return None


def on_its_device(array: Any) -> AbstractContextManager[object]:
    """PyTorch exports, and CuPy allocates, only on the current device."""
    name, module = _producer(array)
    context: AbstractContextManager[object] = nullcontext()
    if name == "torch" and array.is_cuda:
        context = module.cuda.device(array.device)
    if name == "cupy":
        context = array.device
    return context


def empty(like: Any, shape: tuple[int, ...], item: ItemType) -> Any:
    name, module = _producer(like)
    if module is None:
        raise InvalidError(
            "out must be given, unless an input is from NumPy, PyTorch or CuPy"
        )
    if item.field:
        return empty(like, (*shape, item.size // item.field.size), item.field)
    if name == "torch":
        return module.empty(shape, dtype=getattr(module, item.name), device=like.device)
    if item.name == "bfloat16":
        raise UnsupportedError(f"dtype: {name} has no bfloat16")
    with on_its_device(like):
        return module.empty(shape, dtype=item.name)

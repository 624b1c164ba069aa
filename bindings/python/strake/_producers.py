"""The libraries that make arrays: their memory, streams and allocators.

PyTorch and CuPy are not imported here. One that made an array is already loaded.
"""

import functools
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from . import _types
from ._errors import InvalidError, OutOfMemoryError, UnsupportedError
from ._library import core
from ._memory import Shape, packed_strides
from ._types import ItemType

LEGACY_STREAM = 1
PER_THREAD_STREAM = 2

# A function, and its arguments with the shape first.
Allocation: TypeAlias = tuple[Callable[..., Any], tuple[Any, ...]]


class Reader(NamedTuple):
    """How the extension reads an array."""

    method: (
        object  # None for NumPy's struct, DLPack's exchange table, or a method's name
    )
    is_special: Callable[[Any], bool] | None = None  # and so is planned each time
    # Each is (function or attribute's name, subject, usual answer). A subject of None is the array,
    # and ... is no argument. They run without a Python frame, and if all answer as usual, an array
    # that is not complex is not special.
    probes: tuple[tuple[Callable[..., Any] | str, object, object], ...] = ()


# By type, how the extension puts an argument in a call's key. None is for a hashable constant, an
# array has a core.reader, and a wrapper has the names of its attributes.
readers: dict[type, object] = {}


class Stream(NamedTuple):
    handle: int
    owner: object = None  # keeps the stream alive
    is_disposable: bool = False  # of a kind that programs make and drop freely


class Borrowed(NamedTuple):
    address: int
    dtype: Any
    shape: Shape
    strides: Shape
    is_read_only: bool
    owner: object


class Producer:
    """NumPy, and what the others have in common with it."""

    array_type: type = np.ndarray
    reader = Reader(None)
    mark_written: Callable[[Any], None] | None = None
    # Gives a GPU's current stream as a number, if streams are never destroyed.
    raw_stream: Callable[[int], int] | None = None

    def gpu_of(self, name: str, array: Any) -> int | None:
        return None

    def borrow(self, name: str, array: Any, is_written: bool) -> Borrowed:
        if type(array) is not np.ndarray:
            _check_subclass(name, array)
        address, is_read_only = core.numpy_address(array), not array.flags.writeable
        return Borrowed(
            address, array.dtype, array.shape, array.strides, is_read_only, array
        )

    def address(self, array: Any) -> int:
        return core.numpy_address(array)

    def allocation(self, shape: Shape, item: ItemType, gpu: int | None) -> Allocation:
        dtype = self.dtype(item)
        return (np.empty, (shape, dtype))

    def assign(self, array: Any, items: Any) -> None:
        array[...] = items

    def dtype(self, item: ItemType) -> Any:
        if item is not _types.BFLOAT16:
            return item.dtype
        try:
            return np.dtype("bfloat16")  # which ml_dtypes adds
        except TypeError:
            raise UnsupportedError("dtype: NumPy and CuPy have no bfloat16") from None

    def current_stream(self, gpu: int) -> Stream:
        raise NotImplementedError

    def wait(self, gpu: int) -> None:
        """Waits for the current stream."""
        raise NotImplementedError

    def scratch(self, gpu: int | None, size: int) -> tuple[object, int]:
        """A block's owner and address, from the library's allocator on its current stream."""
        function, args = self.allocation((size,), _types.UINT8, gpu)
        try:
            block = function(*args)
        except (MemoryError, RuntimeError) as error:
            raise OutOfMemoryError(f"no scratch of {size} bytes: {error}") from error
        return block, self.address(block)


def _check_subclass(name: str, array: Any) -> None:
    masked = sys.modules.get("numpy.ma")
    if masked and isinstance(array, masked.MaskedArray):
        if array.mask is not masked.nomask and any(array.mask.tobytes()):
            raise UnsupportedError(
                f"{name} has masked items; pass its filled() or compressed()"
            )
    elif type(array).__array_ufunc__ is not np.ndarray.__array_ufunc__:
        raise UnsupportedError(
            f"{name}: a {type(array).__name__} has arithmetic of its own, as with units; "
            "pass numpy.asarray of it"
        )


def _is_making_graph() -> bool:
    """make_fx would record a result's allocation, but not the call that fills it."""
    proxies = sys.modules.get("torch.fx.experimental.proxy_tensor")
    return getattr(proxies, "get_proxy_mode", lambda: None)() is not None


class _Torch(Producer):
    def __init__(self, torch: Any) -> None:
        self.torch = torch
        self.array_type = torch.Tensor
        self.mark_written = torch.autograd.graph.increment_version
        self.raw_stream = getattr(torch._C, "_cuda_getCurrentRawStream", None)
        forward_ad, is_tracing = torch.autograd.forward_ad, torch._C._is_tracing
        has_modes = torch._C._is_torch_function_mode_enabled
        dispatch_modes = torch._C._len_torch_dispatch_stack

        def is_special(x: Any) -> bool:
            return bool(
                x.requires_grad
                or x.is_neg()
                or x.is_conj()
                or forward_ad._current_level >= 0
                or is_tracing()
                or ((dispatch_modes() or has_modes()) and _is_making_graph())
            )

        probes = (
            ("requires_grad", None, False),
            (torch.Tensor.is_neg, None, False),
            ("_current_level", forward_ad, -1),
            (is_tracing, ..., False),
            (dispatch_modes, ..., 0),
            (has_modes, ..., False),
        )
        method = getattr(torch.Tensor, "__dlpack_c_exchange_api__", "__dlpack__")
        self.reader = Reader(method, is_special, probes)

    def gpu_of(self, name: str, array: Any) -> int | None:
        if array.is_cpu:
            return None
        if not array.is_cuda or self.torch.version.hip:
            raise UnsupportedError(
                f"{name}: the device {array.device} is not supported"
            )
        return int(array.get_device())

    def _check(self, name: str, x: Any) -> None:
        torch = self.torch
        if (
            x.requires_grad and torch.is_grad_enabled()
        ) or torch.autograd.forward_ad.unpack_dual(x).tangent is not None:
            raise InvalidError(
                f"{name} has a gradient, which this call would lose; "
                "use its detach(), or strake.torch"
            )
        if torch._C._is_tracing() or _is_making_graph():
            raise UnsupportedError(
                f"{name}: torch.jit.trace and make_fx see only strake.torch's calls"
            )
        if (
            x.layout != torch.strided
            or x.is_nested
            or type(x).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__
            or not torch._C._has_storage(x)
            or (x.numel() and not x.data_ptr())
        ):
            raise UnsupportedError(f"{name} is not a plain dense tensor")

    def borrow(self, name: str, array: Any, is_written: bool) -> Borrowed:
        self._check(name, array)
        if array.is_neg() or array.is_conj():
            if is_written:
                raise UnsupportedError(f"{name} is a lazily negated or conjugated view")
            array = array.resolve_neg().resolve_conj()
        size = array.element_size()
        strides = tuple([size * stride for stride in array.stride()])
        return Borrowed(
            array.data_ptr(), array.dtype, tuple(array.shape), strides, False, array
        )

    def address(self, array: Any) -> int:
        return int(array.data_ptr())

    def allocation(self, shape: Shape, item: ItemType, gpu: int | None) -> Allocation:
        if item.kind == "V":
            raise UnsupportedError(
                "dtype: PyTorch has no structured types; use strake.Struct"
            )
        torch, dtype = self.torch, getattr(self.torch, item.name)
        # What compiled graphs call, from 2.3. It takes a third of the time of torch.empty.
        guards = getattr(getattr(torch._C, "_dynamo", None), "guards", None)
        quick = getattr(
            guards, f"_empty_strided_{'cpu' if gpu is None else 'cuda'}", None
        )
        if quick and (gpu is None or gpu == torch.cuda.current_device()):
            shape = tuple(map(int, shape))
            return (quick, (shape, packed_strides(shape, 1), dtype))
        device = torch.device("cpu") if gpu is None else torch.device("cuda", gpu)
        return (functools.partial(torch.empty, dtype=dtype, device=device), (shape,))

    def assign(self, array: Any, items: Any) -> None:
        array.copy_(self.torch.from_numpy(np.array(items)))

    def current_stream(self, gpu: int) -> Stream:
        # torch.cuda.current_stream takes as long as a launch. PyTorch never destroys a stream.
        return Stream(self.torch._C._cuda_getCurrentRawStream(gpu) or LEGACY_STREAM)

    def wait(self, gpu: int) -> None:
        self.torch.cuda.current_stream(gpu).synchronize()


class _CuPy(Producer):
    def __init__(self, cupy: Any) -> None:
        self.cupy = cupy
        self.array_type = cupy.ndarray
        self.reader = Reader("__dlpack__")

    def _on(self, gpu: int | None, function: Callable[..., Any], *args: Any) -> Any:
        """CuPy allocates, and has a stream, only for the current device."""
        if self.cupy.cuda.runtime.getDevice() == gpu:
            return function(*args)
        with self.cupy.cuda.Device(gpu):
            return function(*args)

    def gpu_of(self, name: str, array: Any) -> int | None:
        return int(array.device.id)

    def borrow(self, name: str, array: Any, is_written: bool) -> Borrowed:
        return Borrowed(
            array.data.ptr, array.dtype, array.shape, array.strides, False, array
        )

    def address(self, array: Any) -> int:
        return int(array.data.ptr)

    def allocation(self, shape: Shape, item: ItemType, gpu: int | None) -> Allocation:
        return (self._empty, (shape, self.dtype(item), gpu))

    def _empty(self, shape: Shape, dtype: Any, gpu: int) -> Any:
        return self._on(gpu, self.cupy.ndarray, shape, dtype)

    def assign(self, array: Any, items: Any) -> None:
        self._on(array.device.id, array.set, np.ascontiguousarray(items))

    def _current_stream(self) -> Stream:
        cuda = self.cupy.cuda
        stream = cuda.get_current_stream()
        is_own = type(stream) is cuda.Stream and stream.ptr > PER_THREAD_STREAM
        return Stream(
            stream.ptr or LEGACY_STREAM, stream, is_own and not stream.is_capturing()
        )

    def current_stream(self, gpu: int) -> Stream:
        stream: Stream = self._on(gpu, self._current_stream)
        return stream

    def wait(self, gpu: int) -> None:
        self._on(gpu, lambda: self.cupy.cuda.get_current_stream().synchronize())


NUMPY = Producer()
readers[np.ndarray] = core.reader(*NUMPY.reader)


@functools.cache
def _producer(name: str) -> Producer:
    producer = (_Torch if name == "torch" else _CuPy)(sys.modules[name])
    readers[producer.array_type] = core.reader(*producer.reader)
    return producer


def producer_of(array: Any) -> Producer | None:
    if isinstance(array, np.ndarray):
        return NUMPY
    for name, kind in (("torch", "Tensor"), ("cupy", "ndarray")):
        if isinstance(array, getattr(sys.modules.get(name), kind, ())):
            return _producer(name)
    return None


def default(gpu: int | None) -> Producer | None:
    """What makes the results for the arrays of any other library."""
    if gpu is None:
        return NUMPY
    if "cupy" in sys.modules:
        return _producer("cupy")
    has_torch = "torch" in sys.modules and sys.modules["torch"].cuda.is_available()
    return _producer("torch") if has_torch else None

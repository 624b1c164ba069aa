"""One call: where it runs, and its operands as views."""

import ctypes
import math
import operator
from collections.abc import Sequence
from typing import Any

from . import _dlpack, _producers, _types
from . import _library as c
from ._dlpack import Memory
from ._errors import InvalidError, UnsupportedError
from ._library import View, check, library
from ._operands import Index, Pointer, Struct, as_structs
from ._policy import HOST_BACKENDS, Policy, is_warming_up, named
from ._types import ItemType

_UNORDERED = -1  # asks DLPack's producer for no synchronisation


def unwrap(operand: Any) -> Any:
    while isinstance(operand, Pointer | Struct):
        operand = operand.array
    return operand


def _is_array(operand: Any) -> bool:
    return hasattr(unwrap(operand), "__dlpack_device__")


def _has_axes(operand: Any) -> bool:
    """Apart from the one that holds a Struct's fields."""
    return len(unwrap(operand).shape) > isinstance(operand, Struct)


def _place(gpu: int | None) -> str:
    return "the host" if gpu is None else f"GPU {gpu}"


def _number_type(name: str, number: Any) -> ItemType:
    if hasattr(number, "dtype"):
        return _types.from_dtype(name, number.dtype)
    if isinstance(number, int):
        return _types.UINT64 if number >= 2**63 else _types.INT64
    if isinstance(number, float):
        return _types.FLOAT64
    raise TypeError(f"{name} must be an array or a number, not {type(number).__name__}")


def host_item(name: str, operand: Any) -> tuple[ItemType, bytes]:
    """The type and bytes of a number, or of the one item of an array on the host."""
    if not _is_array(operand):
        item = _number_type(name, operand)
        return item, item.pack(
            name, operand.item() if hasattr(operand, "item") else operand
        )
    if _dlpack.gpu_of(name, unwrap(operand)) is not None:
        raise InvalidError(f"{name} must be on the host")
    memory = _dlpack.borrow(name, unwrap(operand), None)
    if isinstance(operand, Struct):
        memory = as_structs(name, operand, memory)
    if memory.count != 1:
        raise InvalidError(f"{name} has {memory.count} items, not 1")
    return memory.item, ctypes.string_at(memory.address, memory.item.size)


def count(name: str, number: int, least: int = 0) -> int:
    """ctypes would wrap an integer that does not fit."""
    if not least <= operator.index(number) < 2**63:
        raise InvalidError(f"{name}: {number} is out of range")
    return int(number)


class Call:
    """Runs on the current stream of the first GPU array among `operands`, else on the host."""

    def __init__(self, policy: Policy | str | None, operands: Sequence[Any]) -> None:
        # A single value is often NumPy's, whatever library the other arrays are from.
        given = sorted(filter(_is_array, operands), key=_has_axes, reverse=True)
        arrays = [unwrap(x) for x in given]
        on_gpus = [x for x in arrays if x.__dlpack_device__()[0] in _dlpack.GPU_DEVICES]
        self._first = next(iter(on_gpus or arrays), None)
        self._gpu = int(on_gpus[0].__dlpack_device__()[1]) if on_gpus else None
        self._stream = None
        if self._gpu is not None:
            self._stream = _producers.current_stream(self._first, self._gpu)
            self._stream = self._stream or _producers.Stream(_producers.LEGACY_STREAM)
        if policy is None:
            policy = "cpu" if self._gpu is None else f"cuda:{self._gpu}"
        if not isinstance(policy, Policy | str):
            raise TypeError(
                f"policy must be a Policy or a str, not {type(policy).__name__}"
            )
        chosen = policy if isinstance(policy, Policy) else named(policy)
        self._policy = chosen._for_gpu(self._gpu)
        is_on_host = self._policy.backend in HOST_BACKENDS
        if is_on_host and self._gpu is not None:
            raise InvalidError(
                f"policy: {self._policy.backend} cannot reach a GPU's arrays"
            )
        self._must_wait = self._gpu is None and not is_on_host
        self._borrowed: list[object] = []
        self.bools: set[str] = set()  # the operands whose uint8_t views hide a bool
        # Of the first operand with an item for each index:
        self._shape: tuple[int, ...] | None = None
        self.item = _types.UINT64

    @property
    def shape(self) -> tuple[int, ...]:
        if self._shape is None:
            raise InvalidError("in: no array or Index(n) gives the number of items")
        return self._shape

    @property
    def n(self) -> int:
        return math.prod(self.shape)

    def empty(self, shape: tuple[int, ...], item: ItemType) -> Any:
        """A new output, from the library of the inputs."""
        array = _producers.empty(self._first, shape, item)
        return Struct(item.name, array, item.align) if item.field else array

    def _stream_to_ask_for(self, array: Any) -> int | None:
        if self._gpu is None or self._stream is None:
            return None
        own = _producers.current_stream(array, self._gpu)
        if own and own.handle == self._stream.handle:
            return _UNORDERED
        # DLPack orders the producer's work before this call, but nothing orders what it does next.
        self._must_wait = True
        return self._stream.handle

    def memory(self, name: str, operand: Any, *, is_written: bool = False) -> Memory:
        if isinstance(operand, Struct):
            return as_structs(
                name, operand, self.memory(name, operand.array, is_written=is_written)
            )
        gpu = _dlpack.gpu_of(name, operand)
        if gpu != self._gpu:
            raise InvalidError(
                f"{name} is on {_place(gpu)}, but another array is on {_place(self._gpu)}"
            )
        with _producers.on_its_device(operand):
            memory = _dlpack.borrow(name, operand, self._stream_to_ask_for(operand))
        if is_written and memory.is_read_only:
            raise InvalidError(f"{name} is read-only")
        if memory.item is _types.BOOL:
            self.bools.add(name)
        self._borrowed.append(memory)
        return memory

    def array(
        self, name: str, operand: Any, n: int | None, *, is_written: bool = False
    ) -> View:
        """The view of an optional array, which must have `n` items if that is given."""
        if operand is None:
            return View()
        return self.view(name, self.memory(name, operand, is_written=is_written), n)

    @staticmethod
    def view(name: str, memory: Memory, n: int | None) -> View:
        if n is not None and memory.count != n:
            raise InvalidError(f"{name} has {memory.count} items, not {n}")
        stride = memory.flat_stride(name)
        kind = c.ARRAY if stride == memory.item.size else c.STRIDED
        return View(memory.address, stride, memory.item.code, kind)

    def items(self, name: str, operand: Any, *, is_written: bool = False) -> View:
        """The view of an optional array with an item for each index."""
        if operand is None:
            return View()
        memory = self.memory(name, operand, is_written=is_written)
        self._take_shape(name, memory.shape, memory.item)
        return self.view(name, memory, None)

    def _take_shape(self, name: str, shape: tuple[int, ...], item: ItemType) -> None:
        if self._shape is None:
            self._shape, self.item = shape, item
        # A flat array may stand for any shape. Others of the same size are likely a mistake.
        is_flat = 1 in (len(shape), len(self._shape))
        if shape != self._shape and not (is_flat and math.prod(shape) == self.n):
            raise InvalidError(f"{name} has the shape {shape}, not {self._shape}")

    def host(self, item: ItemType, kind: int, data: bytes = b"") -> View:
        buffer = ctypes.create_string_buffer(data, item.size)
        self._borrowed.append(buffer)
        return View(ctypes.addressof(buffer), 0, item.code, kind)

    def value(self, name: str, operand: Any) -> View:
        """One optional item: a number or an array. Those on the host are read during the call."""
        if operand is None:
            return View()
        if _is_array(operand) and _dlpack.gpu_of(name, unwrap(operand)) is not None:
            return self.array(name, operand, 1)
        item, data = host_item(name, operand)
        if item is _types.BOOL or isinstance(operand, bool):
            self.bools.add(name)
        return self.host(item, c.VALUE, data)

    def _input(self, name: str, operand: Any) -> View:
        if operand is None:
            raise TypeError(f"{name} is None")
        if isinstance(operand, Index):
            if operand.n is not None:
                self._take_shape(name, (count(name, operand.n),), _types.UINT64)
            return View(None, 0, _types.UINT64.code, c.INDEX)
        if isinstance(operand, Pointer):
            view = self.array(name, operand.array, None)
            if view.kind != c.ARRAY:
                raise InvalidError(f"{name}: a Pointer needs a contiguous array")
            return View(view.data, 0, view.type, c.POINTED)
        if not _is_array(operand):
            return self.value(name, operand)
        if _has_axes(operand):
            return self.items(name, operand)
        view = self.value(name, operand)
        return (
            view if view.kind == c.VALUE else View(view.data, 0, view.type, c.STRIDED)
        )

    def inputs(self, operands: Sequence[Any]) -> Any:
        if len(operands) > c.MAX_INPUTS:
            raise UnsupportedError(f"in: past the limit of {c.MAX_INPUTS} inputs")
        return c.Inputs(*(self._input(f"in[{i}]", x) for i, x in enumerate(operands)))

    def run(self, function: Any, *arguments: Any) -> None:
        handle = self._policy._on(self._stream)
        if is_warming_up.get():
            warm = ctypes.c_void_p()
            check(library.strake_policy_warm_up(handle.pointer, warm))
            try:
                check(function(warm, *arguments))
            finally:
                library.strake_policy_close(warm)
            return
        check(function(handle.pointer, *arguments))
        if self._must_wait:
            check(library.strake_sync(handle.pointer))

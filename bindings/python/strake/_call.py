"""One call: where it runs, its arrays, and the steps that it takes."""

import functools
import math
from collections.abc import Callable, Iterable
from typing import Any, cast

import numpy as np

from . import _dlpack, _producers, _records, _types
from ._errors import InvalidError
from ._library import core, text
from ._memory import RESULT, VALUE, Constant, Memory, Shape, View, packed_strides
from ._operands import Struct, is_array, unwrap
from ._policy import HOST_BACKENDS, Where, choose, is_warming_up
from ._producers import LEGACY_STREAM, Borrowed, Producer, producer_of
from ._recording import recording
from ._source import own
from ._types import ItemType

_ALLOCATORS_ALIGN = 16


def gpu_of(name: str, array: Any) -> int | None:
    producer = producer_of(array)
    return producer.gpu_of(name, array) if producer else _dlpack.gpu_of(name, array)


def _place(gpu: int | None) -> str:
    return "the host" if gpu is None else f"GPU {gpu}"


def _home(operands: Iterable[Any]) -> tuple[int | None, Producer | None]:
    """The GPU and library of the first GPU array, or else of the first array."""
    best: tuple[Any, ...] = ((), None, None)
    for operand in filter(is_array, operands):
        array = unwrap(operand)
        gpu, producer = gpu_of("an array", array), producer_of(array)
        # A single value is often NumPy's, whatever library the other arrays are from.
        has_axes = producer is not None and array.ndim > isinstance(operand, Struct)
        merit = (gpu is not None, has_axes)
        if merit > best[0]:
            best = (merit, gpu, producer)
    _, gpu, producer = best
    return gpu, producer or _producers.default(gpu)


class Call:
    """Runs on the current stream of the first GPU array among `operands`, else on the host."""

    def __init__(
        self, policy: Where, operands: Iterable[Any], source: str | None = None
    ) -> None:
        self.user_source = text("source", source)
        self.gpu, self._producer = _home(operands)
        chosen = choose(policy, self.gpu)
        self.backend = chosen.backend
        self.is_on_host = self.backend in HOST_BACKENDS
        self.is_warming_up = is_warming_up.get()
        self._must_wait = self.gpu is None and not self.is_on_host
        self._record = record = recording.get()
        self._addresses = [0] * record.given
        self._owners: list[object] = []
        self._unreported: list[tuple[Callable[[Any], None], int]] = []
        self._structs: dict[ItemType, None] = {}  # those whose text the source needs
        self.after_run: list[Callable[[], None]] = []
        self.after_stand_ins: list[Callable[[], None]] = []
        self._handle = record.locate = chosen._handle
        if self.gpu is not None:
            locate = chosen._locator(self._producer, self.gpu)
            self._handle, record.locate = locate(), locate

    def never_replay(self) -> None:
        self._record.can_replay = False

    # ---- Types and source ----

    def use(self, item: ItemType) -> ItemType:
        if not item.is_built_in:
            self._structs[item] = None
        if item.align > _ALLOCATORS_ALIGN:
            self.never_replay()
        return item

    def item_type(self, name: str, dtype: Any) -> ItemType:
        return self.use(_records.from_dtype(name, dtype, self.user_source))

    @property
    def structs(self) -> list[ItemType]:
        return list(self._structs)

    def source(self, added: str = "") -> str | None:
        """The user's source, with the types that the call's arrays need, and then `added`."""
        if self.user_source is None and not added:
            return None
        whole = self.user_source or ""
        if typedefs := sorted({x.typedef for x in self._structs} - {""}):
            # On its first line where that can be, so that errors give the user's own lines.
            whole = whole.removeprefix("\ufeff")
            gap = "\n" if "#" in whole.partition("\n")[0] else " "
            whole = " ".join(typedefs) + gap + whole
        checks = "".join(sorted({x.checks for x in self._structs}))
        return f"{whole}\n\n{checks}{own(added)}" if checks or added else whole

    # ---- Arrays ----

    def _borrow(
        self, name: str, array: Any, gpu: int | None, is_written: bool
    ) -> Borrowed:
        producer = producer_of(array)
        if gpu is None or (producer and producer is self._producer):
            stream = None
        else:
            self.never_replay()
            stream = (
                self._producer.current_stream(gpu).handle
                if self._producer
                else LEGACY_STREAM
            )
            # Nothing would order what the other library does next after this call.
            if producer is None or producer.current_stream(gpu).handle != stream:
                self._must_wait = True
                if producer:
                    producer.wait(gpu)
        if producer:
            return producer.borrow(name, array, is_written)
        return _dlpack.borrow(name, array, stream)

    def _number(self, array: Any, address: int) -> int:
        number = self._record.number_of(array)
        if number is None:
            self.never_replay()
            return self._add(array, address)
        self._addresses[number] = address
        return number

    def _add(self, array: Any, address: int) -> int:
        self._record.arrays.append(array)
        self._addresses.append(address)
        return len(self._addresses) - 1

    def borrow(
        self, name: str, operand: Any, *, is_written: bool = False
    ) -> tuple[Memory, Borrowed]:
        """Of an array or a Struct, wherever it is."""
        array = operand.array if isinstance(operand, Struct) else operand
        found = self._borrow(name, array, gpu_of(name, array), is_written)
        self._owners.append(found.owner)
        shape, strides = found.shape, found.strides
        if not isinstance(operand, Struct):
            item = self.item_type(name, found.dtype)
        elif getattr(found.dtype, "names", None):
            item = _records.record(name, found.dtype, operand.name, operand.align)
        else:
            field = self.item_type(name, found.dtype)
            if not shape or not (
                0 in shape or shape[-1] == 1 or strides[-1] == field.size
            ):
                raise InvalidError(
                    f"{name}: a Struct needs a contiguous last axis, for its fields"
                )
            item = _types.of_fields(operand.name, field, shape[-1], operand.align)
            shape, strides = shape[:-1], strides[:-1]
        number = self._number(array, found.address)
        return Memory(number, 0, self.use(item), shape, strides), found

    def _here(
        self, name: str, operand: Any, is_written: bool
    ) -> tuple[Memory, Borrowed]:
        gpu = gpu_of(name, operand.array if isinstance(operand, Struct) else operand)
        if gpu != self.gpu:
            raise InvalidError(
                f"{name} is on {_place(gpu)}, but another array is on {_place(self.gpu)}"
            )
        return self.borrow(name, operand, is_written=is_written)

    def read(self, name: str, operand: Any) -> Memory:
        return self._here(name, operand, False)[0]

    def write(self, name: str, operand: Any) -> Memory:
        memory, found = self._here(name, operand, True)
        if found.is_read_only:
            raise InvalidError(f"{name} is read-only")
        producer = producer_of(unwrap(operand))
        if producer and producer.mark_written:
            self._unreported.append((producer.mark_written, memory.array))
        return memory

    def varying(self, number: Any, value: Constant) -> Constant:
        """An input's value, which a replay takes from its own argument where it can."""
        place = self._record.number_of(number) if type(number) in (int, float) else None
        if place is None:
            return value
        kept = np.frombuffer(cast(bytes, value.view[3]), np.uint8)
        self._owners.append(kept)
        self._addresses[place] = core.numpy_address(kept)
        return Constant((VALUE, value.item.code, 0, place, 0), value.item)

    def _allocate(
        self, shape: Shape, item: ItemType, producer: Producer | None = None
    ) -> tuple[Any, int]:
        producer = producer or self._producer
        if producer is None:
            raise InvalidError(
                "this call needs a new array on the GPU; import PyTorch or CuPy"
            )
        gpu = None if producer is _producers.NUMPY else self.gpu
        for_shape = functools.partial(producer.allocation, item=item, gpu=gpu)
        function, args = for_shape(shape)
        array = function(*args)
        self._record.allocations.append((function, args, type(array), gpu, for_shape))
        return array, self._add(array, producer.address(array))

    def new(self, shape: Shape, item: ItemType) -> tuple[Any, Memory]:
        """An output, from the library of the inputs."""
        if item.field:
            array, number = self._allocate(
                (*shape, item.size // item.field.size), item.field
            )
        else:
            array, number = self._allocate(shape, item)
        return array, Memory(number, 0, item, shape, packed_strides(shape, item.size))

    def upload(self, items: Any) -> tuple[Any, Memory]:
        """A new array with the items of one of NumPy's."""
        self.never_replay()
        array, memory = self.new(items.shape, self.item_type("dtype", items.dtype))
        cast(Producer, self._producer).assign(array, items)
        return array, memory

    def temporary(self, shape: Shape, item: ItemType) -> Memory:
        spare = item.align if item.align > _ALLOCATORS_ALIGN else 0
        _, number = self._allocate(
            (math.prod(shape) * item.size + spare,), _types.UINT8
        )
        offset = -self._addresses[number] % item.align
        return Memory(number, offset, item, shape, packed_strides(shape, item.size))

    def alignment(self, memory: Memory) -> int:
        """The largest power of two that divides the item's size, and each item's address."""
        bits = self._addresses[memory.array] + memory.offset | memory.item.size
        for extent, stride in zip(memory.shape, memory.strides):
            bits |= stride if extent > 1 else 0
        return bits & -bits

    def may_clash(self, written: Memory, read: Memory) -> bool:
        """Whether they may share bytes, other than item for item."""
        if not written.size or not read.size:
            return False
        ours, theirs = self._addresses[written.array], self._addresses[read.array]
        (start, end), (other_start, other_end) = written.bounds(), read.bounds()
        if ours + start >= theirs + other_end or theirs + other_start >= ours + end:
            return False
        first, second = (
            (address + x.offset, x.item.size, x.shape, x.strides)
            for address, x in ((ours, written), (theirs, read))
        )
        return first != second

    def result(
        self, item: ItemType, returned: Callable[[Any], Any] | None = None
    ) -> tuple[View, Callable[[], Any]]:
        """A view of one item on the host, and a function that reads it after the run.

        A call that does no more with it than to return `returned` of it can be replayed.
        """
        array, number = self._allocate((item.size,), _types.UINT8, _producers.NUMPY)
        array.fill(0)  # a warm-up writes nothing

        def read(arrays: tuple[Any, ...]) -> Any:
            value = item.unpack(arrays[0].tobytes())
            return returned(value) if returned else value

        if returned:
            self._record.reading = (read, (number,))
        else:
            self.never_replay()
        return (RESULT, item.code, 0, number, 0), lambda: read((array,))

    def takes_any_size(self) -> None:
        """Says that a call of one step on a contiguous array depends on its shape only by `n`, by
        rows along the last axis, and by new arrays of that shape or of `n` items."""
        self._record.can_resize = True

    # ---- Steps ----

    def compile(self, algorithm: str, **fields: Any) -> None:
        core.run(self._handle, core.step(algorithm, fields), self._addresses, True)

    def step(self, algorithm: str, **fields: Any) -> None:
        """One call of the library, with the fields of its arguments in <strake/algorithms.h>."""
        step = core.step(algorithm, fields)
        core.run(self._handle, step, self._addresses, self.is_warming_up)
        self._record.steps.append(step)
        if self._must_wait and not self.is_warming_up:
            self.never_replay()
            core.sync(self._handle)

    def run(self, algorithm: str, **fields: Any) -> None:
        """A step that writes the caller's arrays, or their stand-ins."""
        self.step(algorithm, **fields)
        self.finish()

    def finish(self) -> None:
        """Copies stand-ins to their outputs, and tells autograd what has changed."""
        for copies in (self.after_run, self.after_stand_ins):
            while copies:
                copies.pop(0)()
        for mark_written, number in () if self.is_warming_up else self._unreported:
            mark_written(self._record.arrays[number])
        self._record.written += self._unreported
        self._unreported = []

"""Policies, and the copy of one that serves each CUDA stream."""

import functools
import itertools
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeAlias

from . import _nvrtc
from ._errors import InvalidError
from ._library import core, text
from ._producers import LEGACY_STREAM, PER_THREAD_STREAM, Producer, Stream

HOST_BACKENDS = ("seq", "cpu")
GPU_BACKENDS = ("cuda", "cub")
MAX_DISPOSABLE_STREAMS = 32

is_warming_up = ContextVar("is_warming_up", default=False)
_Key: TypeAlias = tuple[int, int, Producer | None]


class _ByStream(dict[int, object]):
    """C policies by the handle of the current stream, for streams that are never destroyed."""

    def __init__(self, locate: Callable[[], object]) -> None:
        self._locate = locate

    def __missing__(self, stream: int) -> object:
        handle = self._locate()
        if stream != PER_THREAD_STREAM:
            self[stream] = handle
        return handle


class Policy:
    """Where work runs: "seq", "cpu:threads=4", "cuda:1". None is $STRAKE_POLICY, else "auto".

    `backend` is the name of the backend that it opened.
    """

    def __init__(self, spec: str | None = None) -> None:
        if (
            text("spec", spec) is None
            or str(spec).partition(":")[0] not in HOST_BACKENDS
        ):
            _nvrtc.preload()
        # A C policy closes when its last user lets go.
        self._handle, self.backend = core.open(spec)
        self._spec = os.environ.get("STRAKE_POLICY", "") if spec is None else spec
        self._lock = threading.Lock()
        self._lasting: dict[_Key, object] = {}
        self._disposable: dict[_Key, object] = {}  # least recently used first
        self._by_gpu: dict[int, Policy] = {}
        self._plans: dict[Any, Any] = {}  # of the calls that name this object
        _open.add(self)

    def __repr__(self) -> str:
        return f"<strake.Policy {self.backend}>"

    def _for_gpu(self, gpu: int | None) -> "Policy":
        """Every GPU's default stream has the same handle, so the policy must name the GPU."""
        if gpu is None or self.backend not in GPU_BACKENDS:
            return self
        options = [x for x in self._spec.partition(":")[2].split(",") if x]
        for ordinal in options:
            if not ordinal.isdecimal():
                continue
            if int(ordinal) != gpu:
                raise InvalidError(
                    f"policy: {self._spec} cannot reach the arrays on GPU {gpu}"
                )
            return self
        with self._lock:
            if gpu not in self._by_gpu:
                spec = ",".join([f"{self.backend}:{gpu}", *options])
                self._by_gpu[gpu] = Policy(spec)
            return self._by_gpu[gpu]

    def _locator(self, producer: Producer | None, gpu: int) -> Callable[[], object]:
        """_on_current_stream, with a short way for the streams that it has met."""
        locate = functools.partial(self._on_current_stream, producer, gpu)
        if producer is None or producer.raw_stream is None:
            return locate
        # Built of C callables, since a Python frame is a twentieth of a small call.
        streams = map(producer.raw_stream, itertools.repeat(gpu))
        return map(_ByStream(locate).__getitem__, streams).__next__

    def _on_current_stream(self, producer: Producer | None, gpu: int) -> object:
        """The C policy on that library's stream, whose scratch is from its allocator."""
        stream = producer.current_stream(gpu) if producer else Stream(LEGACY_STREAM)
        thread = threading.get_ident() if stream.handle == PER_THREAD_STREAM else 0
        key = (stream.handle, thread, producer)
        if handle := self._lasting.get(key):
            return handle
        with self._lock:
            handle = self._lasting.get(key) or self._disposable.pop(key, None)
            if handle is None:
                allocate = None
                if producer and self.backend == "cuda":
                    allocate = functools.partial(producer.scratch, gpu)
                handle = core.derive(
                    self._handle, stream.handle, stream.owner, allocate
                )
            # A captured graph uses its policy's scratch, so that policy is kept from then on.
            if not stream.is_disposable or key in self._lasting:
                self._lasting[key] = handle
                return handle
            self._disposable[key] = handle
            if len(self._disposable) > MAX_DISPOSABLE_STREAMS:
                del self._disposable[next(iter(self._disposable))]
            return handle


Where: TypeAlias = Policy | str | None

_open: "weakref.WeakSet[Policy]" = weakref.WeakSet()
_named: dict[str, Policy] = {}


def choose(policy: Where, gpu: int | None) -> Policy:
    """The policy for a call on that GPU's arrays. All calls that name one spec share one."""
    if policy is None:
        policy = "cpu" if gpu is None else f"cuda:{gpu}"
    if isinstance(policy, str):
        policy = _named.get(policy) or _named.setdefault(policy, Policy(policy))
    if not isinstance(policy, Policy):
        raise TypeError(
            f"policy must be a Policy or a str, not {type(policy).__name__}"
        )
    if gpu is not None and policy.backend in HOST_BACKENDS:
        raise InvalidError(f"policy: {policy.backend} cannot reach a GPU's arrays")
    return policy._for_gpu(gpu)


def trim() -> None:
    """Waits for queued work, and frees the scratch that Strake keeps between calls."""
    for policy in list(_open):
        with policy._lock:
            handles = [
                policy._handle,
                *policy._lasting.values(),
                *policy._disposable.values(),
            ]
        for handle in handles:
            core.trim(handle)


@contextmanager
def warm_up() -> Iterator[None]:
    """Calls made inside are checked and compiled, but not run. Their results mean nothing."""
    token = is_warming_up.set(True)
    try:
        yield
    finally:
        is_warming_up.reset(token)


def describe(spec: str | None = None, *, rows: bool = False) -> str:
    """The report of strake-info: backends, devices, compilers, cache and tuning."""
    _nvrtc.preload()
    return core.describe(text("spec", spec), rows)

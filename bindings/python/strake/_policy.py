"""Policies, and the copy of one that serves each CUDA stream."""

import ctypes
import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from ctypes import c_void_p

from . import _nvrtc
from ._errors import InvalidError
from ._library import check, library, text
from ._producers import PER_THREAD_STREAM, Stream

HOST_BACKENDS = ("seq", "cpu")
GPU_BACKENDS = ("cuda", "cub")
MAX_DISPOSABLE_STREAMS = 32

is_warming_up = ContextVar("is_warming_up", default=False)


def _close(pointer: c_void_p, _stream_owner: object) -> None:
    library.strake_policy_close(pointer)


class Handle:
    """A C policy. It closes when its last user lets go, and before its stream does."""

    def __init__(self, pointer: c_void_p, stream_owner: object = None) -> None:
        self.pointer = pointer
        # Not at exit, when a daemon thread may still be inside a call.
        weakref.finalize(self, _close, pointer, stream_owner).atexit = False


class Policy:
    """Where work runs: "seq", "cpu:threads=4", "cuda:1". None is $STRAKE_POLICY, else "auto"."""

    def __init__(self, spec: str | None = None) -> None:
        encoded = text("spec", spec)
        if spec is None or spec.partition(":")[0] not in HOST_BACKENDS:
            _nvrtc.preload()
        pointer = c_void_p()
        check(library.strake_policy_open(encoded, pointer))
        self._handle = Handle(pointer)
        self._lock = threading.Lock()
        self._lasting: dict[tuple[int, int], Handle] = {}
        self._disposable: dict[
            tuple[int, int], Handle
        ] = {}  # least recently used first
        self.backend: str = library.strake_policy_backend(pointer).decode()
        self._spec = os.environ.get("STRAKE_POLICY", "") if spec is None else spec
        self._by_gpu: dict[int, Policy] = {}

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

    def _on(self, stream: Stream | None) -> Handle:
        if stream is None:
            return self._handle
        thread = threading.get_ident() if stream.handle == PER_THREAD_STREAM else 0
        key = (stream.handle, thread)
        with self._lock:
            handle = self._lasting.get(key) or self._disposable.pop(key, None)
            if handle is None:
                pointer = c_void_p()
                check(
                    library.strake_policy_on(
                        self._handle.pointer, stream.handle, pointer
                    )
                )
                handle = Handle(pointer, stream.owner)
            # A captured graph uses its policy's scratch, so that policy is kept from then on.
            if not stream.is_disposable or key in self._lasting:
                self._lasting[key] = handle
                return handle
            self._disposable[key] = handle
            if len(self._disposable) > MAX_DISPOSABLE_STREAMS:
                del self._disposable[next(iter(self._disposable))]
            return handle


_named: dict[str, Policy] = {}


def named(spec: str) -> Policy:
    """The policy that all calls naming `spec` share."""
    return _named.get(spec) or _named.setdefault(spec, Policy(spec))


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
    report = c_void_p()
    status = library.strake_describe(text("spec", spec), rows, report)
    if not report:
        check(status)
    try:
        return ctypes.string_at(report).decode(errors="replace")
    finally:
        ctypes.CDLL(None).free(report)

"""The compiled extension. Policies and steps are capsules."""

from collections.abc import Callable
from typing import Any

from typing_extensions import Self

version: str

def describe(spec: str | None, rows: bool, /) -> str: ...
def define_type(name: str, size: int, align: int, /) -> int: ...
def open(spec: str | None, is_compiler: bool = False, /) -> tuple[object, str]:
    """A policy and its backend. A compiler's spec is its targets."""

def derive(
    policy: object,
    stream: int,
    stream_owner: object,
    allocate: Callable[[int], tuple[object, int]] | None,
    /,
) -> object:
    """A policy on the stream. `allocate` gives a block's owner and address."""

def sync(policy: object, /) -> None: ...
def trim(policy: object, /) -> None: ...
def step(algorithm: str, fields: dict[str, Any], /) -> object: ...
def resized(step: object, n: int, row_length: int, /) -> object: ...
def run(
    policy: object, step: object, addresses: list[int], warm_up: bool, /
) -> None: ...
def numpy_address(array: object, /) -> int: ...
def read_capsule(
    capsule: object, /
) -> tuple[int, tuple[int, int], int, int, tuple[int, ...], tuple[int, ...]]:
    """The address, device, type, flags, shape and strides in bytes."""

def reader(
    method: object, is_special: object, probes: tuple[object, ...], /
) -> object: ...

class Entry:
    def __new__(cls, *fields: object) -> Self: ...
    def __call__(self, *args: Any, **keywords: Any) -> Any: ...

def set_planner(planner: Callable[..., Any], readers: dict[type, Any], /) -> None: ...
def call(
    plans: dict[Any, Any],
    function: Callable[..., Any],
    args: tuple[Any, ...],
    keywords: dict[str, Any],
    args_are_inputs: bool,
    /,
) -> Any: ...

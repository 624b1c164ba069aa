"""The keywords that a function's overloads share, for type checkers."""

from collections.abc import Sequence
from typing import TypedDict

from ._operands import Array, DType, Input, Items, Value
from ._policy import Where


class Sourced(TypedDict, total=False):
    source: str | None
    policy: Where


class Transform(Sourced, total=False):
    fn: str | None
    when: str | None
    dtype: DType
    row_length: int | None
    offsets: Array | None
    limit: Array | None


class CopyIf(Sourced, total=False):
    fn: str | None
    when: str | None
    dtype: DType
    count: Array | None
    limit: Array | None


class Fold(Sourced, total=False):
    op: str | None
    map: str | None
    init: Value | None
    accumulator: DType
    dtype: DType


class Reduce(Fold, total=False):
    limit: Array | None


class Scan(Reduce, total=False):
    map_inputs: int
    finish: str | None
    axis: int | None
    reverse: bool
    exclusive: bool
    total: Items | None
    row_length: int | None
    keys: Items | None
    equal: str | None
    offsets: Array | None


class ByKey(Fold, total=False):
    equal: str | None
    equal_nan: bool


class Order(Sourced, total=False):
    descending: bool
    less: str | None
    context: Sequence[Input]


class Sort(Order, total=False):
    axis: int | None
    offsets: Array | None
    limit: Array | None
    out: Items | None
    out_values: Items | None


class Unique(TypedDict, total=False):
    equal_nan: bool
    policy: Where


class Runs(Unique, total=False):
    source: str | None
    equal: str | None

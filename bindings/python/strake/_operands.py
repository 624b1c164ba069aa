"""What an algorithm takes, besides plain arrays and numbers."""

from dataclasses import dataclass
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    NamedTuple,
    Protocol,
    SupportsComplex,
    SupportsFloat,
    TypeAlias,
    TypeVar,
)


class Array(Protocol):
    """A NumPy, PyTorch or CuPy array, or anything else that speaks DLPack."""

    @property
    def __dlpack__(self) -> Any: ...


@dataclass(frozen=True)
class Struct:
    """An array whose items are the typedef `name` in `source`.

    Its fields are those of a structured dtype, or else the array's last axis. `align` is the
    typedef's alignment, if that is more than its fields need.
    """

    name: str
    array: Array
    align: int | None = None


@dataclass(frozen=True)
class Pointer:
    """Every item is a pointer to this contiguous array, to gather from or scatter to."""

    array: Array | Struct


@dataclass(frozen=True)
class Index:
    """Item i is i, a uint64_t. `n` is the number of items, where no array gives it."""

    n: int | None = None


@dataclass(frozen=True)
class Segment:
    """In a transform, the number of the row or segment that holds the item, a uint64_t."""


@dataclass(frozen=True)
class Position:
    """In a transform, the item's distance from the start of its row or segment, a uint64_t."""


ArrayT = TypeVar("ArrayT", bound=Array)

if TYPE_CHECKING:

    class ValuesAndIndices(NamedTuple, Generic[ArrayT]):
        values: ArrayT
        indices: ArrayT

else:  # Python 3.10 has no generic NamedTuple, but takes a subscript of any tuple.

    class ValuesAndIndices(NamedTuple):
        """Items, and where along the axis each came from."""

        values: Any
        indices: Any


Number: TypeAlias = SupportsFloat | SupportsComplex | complex
Items: TypeAlias = Array | Struct
Value: TypeAlias = Array | Struct | Number | tuple[Any, ...]
Input: TypeAlias = Array | Struct | Pointer | Index | Segment | Position | Number
Outs: TypeAlias = Items | tuple[Items, ...] | None
DType: TypeAlias = (
    object  # a name such as "float32", or any library's dtype or scalar type
)


def unwrap(operand: Any) -> Any:
    while isinstance(operand, Pointer | Struct):
        operand = operand.array
    return operand


def is_array(operand: Any) -> bool:
    return hasattr(unwrap(operand), "__dlpack__")

"""PyTorch operators with gradients, which torch.compile sees whole.

Importing this registers strake::cumsum and strake::linear_recurrence.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from . import _cumulative
from ._arguments import checked_axis
from ._errors import InvalidError, UnsupportedError

__all__ = ["cumsum", "linear_recurrence"]

_library = torch.library.Library("strake", "DEF")


def _register(
    schema: str, kernel: Any, fake: Any, backward: Any, setup_context: Any, vmap: Any
) -> Callable[..., Tensor]:
    """Defines an operator, and gives a function that calls it."""
    name = _library.define(schema, tags=(torch.Tag.pt2_compliant_tag,))
    for device in ("CPU", "CUDA"):
        _library.impl(name, kernel, device)
    torch.library.register_fake(f"strake::{name}", fake, lib=_library)
    torch.library.register_autograd(
        f"strake::{name}", backward, setup_context=setup_context, lib=_library
    )
    torch.library.register_vmap(f"strake::{name}", vmap, lib=_library)
    operator = getattr(torch.ops.strake, name)
    # torch.func cannot use a backward pass that is registered with an operator.
    methods = {
        "forward": lambda *arguments: operator(*arguments),
        "setup_context": setup_context,
        "backward": backward,
        "vmap": vmap,
    }
    function: Any = type(
        name,
        (torch.autograd.Function,),
        {key: staticmethod(method) for key, method in methods.items()},
    )

    # Dynamo cannot trace the Function inside a transform.
    transformed = torch.compiler.allow_in_graph(
        lambda *arguments: function.apply(*arguments)
    )

    def call(*arguments: Any) -> Tensor:
        is_transformed = torch._C._are_functorch_transforms_active()
        result: Tensor = (transformed if is_transformed else operator)(*arguments)
        return result

    return call


def _batch_first(x: Tensor, at: int | None, size: int) -> Tensor:
    return x.expand(size, *x.shape) if at is None else x.movedim(at, 0)


def _refuse_forward_mode() -> None:
    """PyTorch would take the tangent of an operator that has no rule for it as zero."""
    if torch.autograd.forward_ad._current_level >= 0:
        raise UnsupportedError("strake.torch has no forward-mode derivatives")


def _plain(x: Tensor) -> Tensor:
    return x.detach() if x.requires_grad else x


def _sum_type(x: Tensor) -> torch.dtype:
    return x.dtype if x.is_floating_point() or x.is_complex() else torch.int64


def _cumsum(x: Tensor, dim: int, reverse: bool) -> Tensor:
    _refuse_forward_mode()
    sums: Tensor = _cumulative.cumsum(
        _plain(x), dim, dtype=_sum_type(x), reverse=reverse
    )
    return sums


def _cumsum_fake(x: Tensor, dim: int, reverse: bool) -> Tensor:
    return x.new_empty(x.shape, dtype=_sum_type(x))


def _cumsum_setup(ctx: Any, inputs: tuple[Tensor, int, bool], output: Tensor) -> None:
    _, ctx.dim, ctx.reverse = inputs


def _cumsum_backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None]:
    return _call_cumsum(grad, ctx.dim, not ctx.reverse), None, None


def _cumsum_vmap(
    info: Any, at: tuple[Any, ...], x: Tensor, dim: int, reverse: bool
) -> tuple[Tensor, int]:
    return _call_cumsum(x.movedim(at[0], 0), dim + (dim >= 0), reverse), 0


_call_cumsum = _register(
    "cumsum(Tensor x, int dim, bool reverse) -> Tensor",
    _cumsum,
    _cumsum_fake,
    _cumsum_backward,
    _cumsum_setup,
    _cumsum_vmap,
)


def cumsum(x: Tensor, dim: int, *, reverse: bool = False) -> Tensor:
    """As torch.cumsum, with the same bits on every run and device. `reverse` sums from the end."""
    _refuse_forward_mode()
    dim = checked_axis(dim, max(x.dim(), 1))
    if x.dim() == 0:
        return cumsum(x.reshape(1), 0).reshape(())
    return _call_cumsum(x, dim, reverse)


def _recurrence(
    a: Tensor, b: Tensor, initial: Tensor | None, dim: int, reverse: bool
) -> Tensor:
    _refuse_forward_mode()
    start = None if initial is None else _plain(initial)
    h: Tensor = _cumulative.linear_recurrence(
        _plain(a), _plain(b), dim, initial=start, reverse=reverse
    )
    return h


def _recurrence_fake(
    a: Tensor, b: Tensor, initial: Tensor | None, dim: int, reverse: bool
) -> Tensor:
    return b.new_empty(b.shape)


def _recurrence_setup(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    a, _, initial, ctx.dim, ctx.reverse = inputs
    ctx.save_for_backward(a, initial, output)


def _delayed(x: Tensor, first: Tensor | None, dim: int, reverse: bool) -> Tensor:
    """Each step's item of the step before. The first gets `first`, or else 0."""
    edge = (
        torch.zeros_like(x.narrow(dim, 0, 1)) if first is None else first.unsqueeze(dim)
    )
    rest = x.narrow(dim, int(reverse), x.shape[dim] - 1)
    return torch.cat([rest, edge] if reverse else [edge, rest], dim)


def _recurrence_backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
    """The gradient of h obeys the same recurrence, run the other way with the next step's a."""
    a, initial, h = ctx.saved_tensors
    dim, reverse = ctx.dim, ctx.reverse
    if h.shape[dim] == 0:
        return (
            grad,
            grad,
            None if initial is None else torch.zeros_like(initial),
            None,
            None,
        )
    next_a = _delayed(a.conj(), None, dim, not reverse)
    grad_b = _call_recurrence(next_a, grad, None, dim, not reverse)
    grad_a = grad_initial = None
    if ctx.needs_input_grad[0]:
        grad_a = grad_b * _delayed(h, initial, dim, reverse).conj()
    if initial is not None and ctx.needs_input_grad[2]:
        first = -1 if reverse else 0
        grad_initial = grad_b.select(dim, first) * a.select(dim, first).conj()
    return grad_a, grad_b, grad_initial, None, None


def _recurrence_vmap(
    info: Any, at: tuple[Any, ...], *arguments: Any
) -> tuple[Tensor, int]:
    *tensors, dim, reverse = arguments
    batched = [
        x if x is None else _batch_first(x, i, info.batch_size)
        for x, i in zip(tensors, at)
    ]
    return _call_recurrence(*batched, dim + (dim >= 0), reverse), 0


_call_recurrence = _register(
    "linear_recurrence(Tensor a, Tensor b, Tensor? initial, int dim, bool reverse) -> Tensor",
    _recurrence,
    _recurrence_fake,
    _recurrence_backward,
    _recurrence_setup,
    _recurrence_vmap,
)


def _recurrence_type(
    given: list[Tensor | complex], arrays: list[Tensor]
) -> torch.dtype:
    dtype = arrays[0].dtype
    for array in arrays:
        dtype = torch.promote_types(dtype, array.dtype)
    if not (dtype.is_floating_point or dtype.is_complex):
        reals = [x for x in given if isinstance(x, Tensor) and x.is_floating_point()]
        dtype = reals[0].dtype if reals else torch.get_default_dtype()
    if any(
        x.is_complex() if isinstance(x, Tensor) else isinstance(x, complex)
        for x in given
    ):
        dtype = torch.promote_types(dtype, torch.complex64)
    return dtype


def linear_recurrence(
    a: Tensor | complex,
    b: Tensor | complex,
    dim: int = -1,
    *,
    initial: Tensor | complex | None = None,
    reverse: bool = False,
) -> Tensor:
    """h[t] = a[t] * h[t - 1] + b[t] along `dim`, where h[-1] is `initial`, or else 0.

    `a` and `b` broadcast, and `initial` broadcasts to their shape without `dim`. `reverse` runs
    from the end, with h[t + 1]. All three have gradients, of any order. A Python number, or a tensor
    with no axes, does not widen the result's type, and is not rounded to a 16-bit one.
    """
    _refuse_forward_mode()
    given = [x for x in (a, b, initial) if x is not None]
    arrays = [x for x in given if isinstance(x, Tensor) and x.dim()]
    if not any(isinstance(x, Tensor) and x.dim() for x in (a, b)):
        raise InvalidError("a or b must be a tensor with an axis")
    dtype = working = _recurrence_type(given, arrays)
    if any(not isinstance(x, Tensor) or x.dtype != dtype for x in given):
        working = torch.promote_types(dtype, torch.float32)

    def as_tensor(x: Tensor | complex) -> Tensor:
        if not isinstance(x, Tensor):
            return torch.full((), x, dtype=working, device=arrays[0].device)
        return x.to(x.device if x.dim() else arrays[0].device, working)

    a, b = as_tensor(a), as_tensor(b)
    shape = torch.broadcast_shapes(a.shape, b.shape)
    dim = checked_axis(dim, len(shape))
    if initial is not None:
        initial = as_tensor(initial).expand(shape[:dim] + shape[dim + 1 :])
    a, b = a.expand(shape), b.expand(shape)
    return _call_recurrence(a, b, initial, dim, reverse).to(dtype)

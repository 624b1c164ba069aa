"""Plans a call in Python once, so that the extension can replay it on other arrays of its layout."""

import functools
import inspect
import sys
import types
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from ._library import core
from ._operands import Index, Pointer, Position, Segment, Struct
from ._policy import Policy, is_warming_up
from ._producers import readers
from ._recording import Recording, recording

MAX_PLANS = 1024

Function = TypeVar("Function", bound=Callable[..., Any])

_plans: dict[Any, Any] = {}
_CONSTANTS = (type(None), bool, int, str, type, Policy, Index, Position, Segment)
readers.update(dict.fromkeys(_CONSTANTS))
readers.update({Struct: ["name", "array", "align"], Pointer: ["array"]})


def _learn_constants(arguments: tuple[Any, ...]) -> None:
    """These are of too many types to list, or of a library that may not be loaded."""
    torch_dtype = getattr(sys.modules.get("torch"), "dtype", np.dtype)
    for argument in arguments:
        if isinstance(argument, (np.dtype, torch_dtype, np.integer, np.bool_)):
            readers[type(argument)] = None


def _takes_inputs(function: Callable[..., Any]) -> bool:
    return bool(function.__code__.co_flags & inspect.CO_VARARGS)


def _plan(
    plans: dict[Any, Any],
    key: object,
    sizeless_key: object,
    arrays: tuple[Any, ...],
    function: Callable[..., Any],
    args: tuple[Any, ...],
    keywords: dict[str, Any],
) -> Any:
    """Runs a call that has no plan, and keeps one if the call has a key."""
    if len(plans) >= MAX_PLANS:
        plans.clear()
    plans.pop(function, None)  # its last plan, which this one may replace
    if resized := plans.get(sizeless_key):
        plans[key] = resized(arrays[0].shape)
        return core.call(plans, function, args, keywords, _takes_inputs(function))
    made = Recording(arrays)
    token = recording.set(made)
    try:
        result = function(*args, **keywords)
    finally:
        recording.reset(token)
    if key is None:
        _learn_constants((*args, *keywords.values()))
    elif plan := made.plan(result):
        plans[key] = plan
        if sizeless_key and (resized := made.resizer(plan)):
            plans[sizeless_key] = resized
    return result


core.set_planner(_plan, readers)


class Algorithm(core.Entry):
    """A public function. Its call is the extension's, and the rest makes it act as Python's do."""

    __name__: str

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else types.MethodType(self, instance)

    def __reduce__(self) -> str:
        return self.__name__

    def __repr__(self) -> str:
        return f"<function strake.{self.__name__}>"


# Once dynamo is loaded: a function that gives None unless it is watching Python's frames.
_dynamo_probe: list[Callable[[], object]] = []


def algorithm(function: Function) -> Function:
    """Makes a public function of one whose work is all done through one Call."""
    takes_inputs = _takes_inputs(function)

    def untraced(*args: Any, **keywords: Any) -> Any:
        return slow(*args, **keywords)

    def slow(*args: Any, **keywords: Any) -> Any:
        """For a warm-up, and where torch.compile may be tracing."""
        if "torch._dynamo" in sys.modules:
            torch = sys.modules["torch"]
            if torch.compiler.is_dynamo_compiling():
                return torch.compiler.disable(untraced)(*args, **keywords)
            frames = torch._C._dynamo.eval_frame
            if not _dynamo_probe and hasattr(frames, "get_eval_frame_callback"):
                _dynamo_probe.append(frames.get_eval_frame_callback)
        if is_warming_up.get():
            return _plan(_plans, None, None, (), function, args, keywords)
        policy = keywords.get("policy")
        plans = policy._plans if isinstance(policy, Policy) else _plans
        return core.call(plans, function, args, keywords, takes_inputs)

    shared = (_plans, sys.modules, is_warming_up.get, Policy, _dynamo_probe)
    entry = Algorithm(function, takes_inputs, slow, *shared)
    return cast(Function, functools.update_wrapper(entry, function))

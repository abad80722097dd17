"""Asking a backend's method which scalar function it would run.

Given a `StandIn`, a scalar function or a fold computes nothing, and returns what it was called with.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any, NoReturn

import numpy as np

from framework.trait.dtypes import DType, Shape
from framework.trait.fusing import Fuser
from framework.trait.records import record_of

# All that a generated method names besides its kernels. None of it has an effect, or tells a
# stand-in from an array. `np.zeros((), x.dtype)` is passed for an input whose dtype alone is used.
_PLAIN_MODULES = {f"framework.trait.{name}" for name in ("dtypes", "kinds", "shapes")}
_PLAIN_WORDS = {
    *"abs all any bool divmod float int len max min round sorted sum tuple".split(),
    *"dtype endswith shape startswith zeros".split(),
    *[name for name in dir(math) if not name.startswith("_")],
}


class StandIn:
    """An operand that shows its form and no elements, so that array work on it fails."""

    __slots__ = ("data", "dtype", "shape")

    def __init__(self, data: Any, shape: Shape, dtype: DType) -> None:
        self.data = data  # the primitive that it stands for, or None until that is computed
        self.shape = shape
        self.dtype = dtype

    def _refuse(self, *arguments: object, **options: object) -> NoReturn:
        raise TypeError("a stand-in for an array has no elements to look at")

    __array__ = __bool__ = __eq__ = __ne__ = _refuse
    __hash__ = object.__hash__


# Each is a stand-in for the result, on which a hand-edited method may go on working.
@dataclass(eq=False, slots=True)
class Call(StandIn):
    function: Any
    operands: tuple[Any, ...]


@dataclass(eq=False, slots=True)
class FoldCall(StandIn):
    inputs: Any
    dim: Any
    keepdim: bool
    combine: Any
    map: Any
    finish: Any
    init: Any


def describer(backend: Any, op: str, fuser: Fuser[Any]) -> Callable[..., Any] | None:
    """A function of the op's arguments, with stand-ins for its tensors, that gives the one `Call` or
    `FoldCall` which the backend's method comes to, or else None.

    There is none for a method that could have an effect, as it may have to run a second time.
    """
    record = record_of(backend, op.removesuffix("__backward"))
    family = record.family if record and record.results == 1 else None
    folds = family == "reduction" and fuser.fold is not None and not op.endswith("__backward")
    function = getattr(getattr(backend, op), "__func__", None)
    if not (folds or family == "elementwise") or not isinstance(function, FunctionType):
        return None
    if function.__closure__ or not _is_plain(function.__code__, function.__globals__, fuser):
        return None
    return functools.partial(_describe, function)


def _describe(method: FunctionType, *arguments: Any) -> Call | FoldCall | None:
    try:
        call = method(None, *arguments)
    except Exception:  # array work; or a bad attribute, which will raise again
        return None
    if type(call) is list and len(call) == 1:  # the gradients of an op with one input
        (call,) = call
    return call if type(call) is Call or type(call) is FoldCall else None


def _is_plain(code: CodeType, scope: dict[str, Any], fuser: Fuser[Any]) -> bool:
    def is_plain(value: Any) -> bool:
        if any(value is known for known in (math, np, fuser.fold, fuser.step)):
            return value is not None
        is_ours = getattr(value, "__module__", None) in _PLAIN_MODULES
        return is_ours or fuser.is_scalar_function(value)

    if any(isinstance(constant, CodeType) for constant in code.co_consts):  # an inner function
        return False
    return all(is_plain(scope[x]) if x in scope else x in _PLAIN_WORDS for x in code.co_names)

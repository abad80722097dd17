"""Finding out which scalar function a backend's method would run, without running it."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from types import FunctionType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from framework.trait.fusing import Fuser

_PURE_MODULES = {f"framework.trait.{name}" for name in ("dtypes", "kinds", "shapes")}
# A formula that uses only an input's dtype passes `np.zeros((), x.dtype)` in its place.
_PURE_NUMPY = SimpleNamespace(zeros=np.zeros)


class Call(NamedTuple):
    function: Any
    operands: tuple[Any, ...]


class FoldCall(NamedTuple):
    inputs: Any
    dim: Any
    keepdim: bool
    combine: Any
    map: Any = None
    finish: Any = None
    init: Any = None
    commutes: bool = False


class _Recorder(NamedTuple):
    function: Any

    def __call__(self, *operands: Any) -> Call:
        return Call(self.function, operands)


def traceable(method: Any, fuser: Fuser[Any]) -> Callable[..., Any] | None:
    """A copy of a bound method that returns a `Call` or a `FoldCall` where it would compute.

    The copy has no `self` and no global that could have an effect, such as drawing a random
    number. So a hand-written body fails harmlessly, and its op can still be run as it is.
    """
    function = getattr(method, "__func__", None)
    if not isinstance(function, FunctionType) or function.__closure__:
        return None
    code, scope = function.__code__, function.__globals__
    found = {name: scope[name] for name in code.co_names if name in scope}
    if not any(map(fuser.is_scalar_function, found.values())):
        return None
    stand_ins = {name: _stand_in(value, fuser) for name, value in found.items()}
    names = {name: value for name, value in stand_ins.items() if value is not None}
    return functools.partial(FunctionType(code, names), None)


def _stand_in(value: Any, fuser: Fuser[Any]) -> Any:
    if fuser.is_scalar_function(value):
        return _Recorder(value)
    if value is np:
        return _PURE_NUMPY
    if fuser.fold is not None and value is fuser.fold:
        return FoldCall
    if fuser.step is not None and value is fuser.step:
        return lambda recorder, *numbers: value(recorder.function, *numbers)
    if value is math or getattr(value, "__module__", None) in _PURE_MODULES:
        return value
    return None

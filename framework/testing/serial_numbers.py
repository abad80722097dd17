"""What the operators and functions of a loops body give for Python numbers."""

from __future__ import annotations

import functools
import inspect
import math
import operator
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.trait.registry import get_backend

Function = Callable[..., Any]


def _ieee(fast: Function, exact: np.ufunc) -> Function:
    """Python raises where IEEE arithmetic gives NaN or an infinity."""

    def call(*operands: Any) -> Any:
        try:
            return fast(*operands)
        except (ArithmeticError, ValueError):
            return float(exact(*map(float, operands)))

    return call


def _by_kind(for_ints: Function, for_floats: Function) -> Function:
    return lambda a, b: (for_floats if float in (type(a), type(b)) else for_ints)(a, b)


def _int_power(base: int, exponent: int) -> Any:
    # Past 64, only the parity matters: any base but -1, 0 and 1 has overflowed.
    return base ** min(exponent, 64 + exponent % 2)


# By the name of the syntax node. Those that are not here are Python's own.
OPERATORS: Mapping[str, Function] = {
    "Div": _ieee(operator.truediv, np.divide),
    "FloorDiv": _by_kind(operator.floordiv, lambda a, b: float(np.floor_divide(a, b))),
    "Mod": _by_kind(operator.mod, _ieee(operator.mod, np.remainder)),
    "Pow": _by_kind(_int_power, _ieee(math.pow, np.power)),
    "Invert": lambda x: not x if isinstance(x, bool) else ~x,
}
_exp = _ieee(math.exp, np.exp)
# A call through the API takes a hundred times as long.
_COMMON: Mapping[str, Function] = {
    "exp": _exp,
    "sigmoid": lambda x: _exp(x) / (1 + _exp(x)) if x < 0 else 1 / (1 + _exp(-x)),
    "logaddexp": lambda x, y: float(np.logaddexp(x, y)),
    "square": lambda x: x * x,
    "isnan": math.isnan,
    "isinf": math.isinf,
    "isfinite": math.isfinite,
    **{
        name: _ieee(getattr(math, name), getattr(np, name))
        for name in ("log", "log1p", "expm1", "sqrt", "sin", "cos", "tanh")
    },
    **{
        name: functools.partial(lambda f, x: float(f(x)) if type(x) is float else x, function)
        for name, function in (("floor", np.floor), ("ceil", np.ceil), ("trunc", np.trunc))
    },
}


@functools.cache
def elementwise(name: str, package: str = "") -> Function | None:
    """The op of that name as a function of numbers, if there is one."""
    op = getattr(sys.modules.get(package), name, None) if package else None
    op = op if inspect.isfunction(op) else getattr(F, name, None)
    if not inspect.isfunction(op):
        return None
    through_numpy = _on_numbers(op)
    fast = _COMMON.get(name)
    if fast is None:
        return through_numpy
    return lambda *given, **named: through_numpy(*given, **named) if named else fast(*given)


def _on_numbers(op: Function) -> Function:
    parameters = inspect.signature(op).parameters
    inputs = [name for name, each in parameters.items() if "Tensor" in str(each.annotation)]
    backend = get_backend("numpy")

    def attempt(arguments: Mapping[str, Any], to_float: tuple[type, ...]) -> Any:
        tensors = {
            name: Tensor(backend, np.array(float(x) if type(x) in to_float else x))
            for name in inputs
            if (x := arguments.get(name)) is not None
        }
        found = op(**{**arguments, **tensors})
        if isinstance(found, Tensor):
            return found.item()
        items = [x.item() for x in found]
        return found._make(items) if hasattr(found, "_make") else tuple(items)

    def call(*given: Any, **named: Any) -> Any:
        arguments = dict(zip(parameters, given, strict=False)) | named
        # Kinds never mix in an op, but they do in a body.
        for to_float in ((), (int,)):
            try:
                return attempt(arguments, to_float)
            except TypeError:
                continue
        return attempt(arguments, (int, bool))

    return call

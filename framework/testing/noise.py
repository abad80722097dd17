"""How far rounding moves a formula's result, found by running it with every step rounded at random.

This is the part of an allowance that the inputs' conditioning does not show: `exp(x) - 1` is well
conditioned at 0, and still keeps no digit there.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from types import SimpleNamespace
from typing import Any

import numpy as np

from framework.api import functional as F
from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.registry import get_backend

_SEEDS = 3
_EXACT = frozenset(
    "absolute ceil clip conjugate copysign fabs floor floor_divide fmax fmin fmod heaviside maximum "
    "minimum modf negative positive remainder rint sign trunc".split()
)
_EXACT_IF_ROUND = (np.add, np.subtract, np.multiply)
_HUGE = 1e300
# Nudges of a unit or two in the last place would often cancel exactly.
_LEAST_SIZE = 2.0**-46

# The relative size of a rounding, and the source of its sign.
_rounding: ContextVar[tuple[float, np.random.Generator]] = ContextVar("rounding")


class Noisy(np.ndarray[Any, Any]):
    """An array whose inexact ufuncs round at random.

    A step that overflows or underflows gets a finite stand-in, so that the result moves if it
    rested on that.
    """

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        plain = _viewed(inputs, np.ndarray)
        options = {key: _viewed(value, np.ndarray) for key, value in options.items()}
        result = getattr(ufunc, method)(*plain, **options)
        if getattr(result, "dtype", None) == np.float64 and ufunc.__name__ not in _EXACT:
            size, random = _rounding.get()
            result = np.asarray(result)
            shares = self._shares(result, random)
            shares = shares + np.copysign(0.5, shares)  # no less than a real rounding
            if method == "__call__" and ufunc in _EXACT_IF_ROUND and not options.get("out"):
                shares = shares * ~(is_round(result) & is_round(plain[0]) & is_round(plain[1]))
            result *= 1 + size * shares
            if method == "__call__" and ufunc.signature is None:
                _bring_in_range(result, plain, cancels=ufunc in (np.add, np.subtract))
        return _viewed(result, type(self))

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return _viewed(super().__array_function__(function, types, args, kwargs), type(self))

    def _shares(self, result: Array, random: np.random.Generator) -> Array:
        return random.uniform(-1, 1, result.shape)

    def take(self, *arguments: Any, **options: Any) -> Any:
        """How a kernel of loops reads an element."""
        return np.asarray(super().take(*arguments, **options)).view(_Steady)


class _Steady(Noisy):
    """Rounds equal values alike, as loops find a maximum again by computing it twice."""

    def _shares(self, result: Array, random: np.random.Generator) -> Array:
        key: Any = random.bit_generator.seed_seq
        mixed = np.multiply(result.view(np.uint64), key.generate_state(1, np.uint64)[0] | 1)
        return np.asarray(mixed / 2.0**63 - 1)


def rounded(value: float) -> float:
    """One step of a formula over Python numbers, rounded at random as those of a Noisy array are."""
    if abs(value) <= 64 and (value * 4).is_integer():
        return value
    size, random = _rounding.get()
    share = random.uniform(-1, 1)
    return value * (1 + size * (share + math.copysign(0.5, share)))


def is_round(values: Array | float) -> Array:
    """Numbers such as 3 and -0.5, which lose nothing to rounding on their way to a comparison."""
    x = np.asarray(values, float)
    with np.errstate(all="ignore"):
        return np.asarray((np.abs(x) <= 64) & (np.rint(x * 4) == x * 4))


def _bring_in_range(result: Array, inputs: Sequence[Any], cancels: bool) -> None:
    ordinary = functools.reduce(np.logical_and, [np.isfinite(x) & (x != 0) for x in inputs])
    np.copyto(result, np.copysign(_HUGE, result), where=ordinary & np.isinf(result))
    if not cancels:
        np.copyto(
            result, np.copysign(1 / _HUGE, result), where=ordinary & (np.abs(result) < 1 / _HUGE)
        )


def _viewed(value: Any, form: type[Array]) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_viewed(item, form) for item in value)
    return value.view(form) if isinstance(value, np.ndarray) else value


def noisy(array: Array) -> Array:
    return array.copy().view(Noisy)


@functools.cache
def noisy_backend() -> Backend[Any]:
    """The numpy backend, with each kernel running on Noisy arrays."""

    def kernel(method: Callable[..., Any]) -> Callable[..., Any]:
        return lambda self, *args: _viewed(method(self, *_viewed(args, Noisy)), np.ndarray)

    plain = type(get_backend("numpy"))
    ops = [name for name in dir(plain) if name.partition("__")[0] in vars(F)]
    methods = {op: kernel(getattr(plain, op)) for op in ops}

    def find_ops(self: Backend[Any], package: str) -> Any:
        own = get_backend("numpy").ops_of(package)
        noisy = {op: kernel(getattr(type(own), op)) for op in own.package_methods}
        bound = {op: functools.partial(x, own) for op, x in noisy.items()}
        return SimpleNamespace(package_methods=own.package_methods, **bound)

    backend: Backend[Any] = type("Noisy", (plain,), {**methods, "_find_ops": find_ops})()
    return backend


def spread(run: Callable[[], Sequence[Array]], exact: Sequence[Array], size: float) -> list[Array]:
    """How far `run`, which uses Noisy arrays, strays from `exact`: infinitely, if its kind changes."""
    found = [np.zeros(x.shape) for x in exact]
    # Each way in turn, so that one run crosses a jump on which the exact result lies.
    for seed, sign in itertools.product(range(_SEEDS), (1, -1)):
        token = _rounding.set((sign * max(size, _LEAST_SIZE), np.random.default_rng(seed)))
        try:
            results = run()
        except Exception:  # such as a reference that takes no subclass: it then earns nothing
            break
        finally:
            _rounding.reset(token)
        for most, ours, theirs in zip(found, results, exact, strict=False):
            if np.size(ours) == theirs.size:
                np.maximum(most, _distance(np.reshape(ours, theirs.shape), theirs), out=most)
    return found


def _distance(first: Array, second: Array) -> Array:
    a, b = np.array(first, np.float64), np.array(second, np.float64)
    with np.errstate(all="ignore"):
        gap = np.nan_to_num(np.abs(a - b), nan=np.inf, posinf=np.inf)
    return np.where((a == b) | (np.isnan(a) & np.isnan(b)), 0, gap)

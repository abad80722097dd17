"""Decorators that let a numpy kernel be plain array code."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np

from framework.trait.dtypes import Array, DType, Shape, code_of, is_narrow, working_dtype

Method = TypeVar("Method", bound=Callable[..., Any])
# What array code gives: an array, or for 0-d inputs a NumPy scalar, which `kernel` makes an array.
Values: TypeAlias = Any


@functools.cache
def marked(stored: DType) -> DType:
    """The working dtype, with a mark that lets a formula still ask for the one that it was given."""
    return np.dtype(working_dtype(stored), metadata={"stored": stored})


def stored_dtype(x: Array) -> DType:
    """The dtype that an input had before `kernel` widened it."""
    stored: DType = dict(x.dtype.metadata or {}).get("stored", x.dtype)
    return stored


def _narrow_dtype(values: Iterable[Any]) -> DType | None:
    for x in values:
        if isinstance(x, np.ndarray):
            if is_narrow(x.dtype):
                return np.dtype(x.dtype)
        elif isinstance(x, list) and (found := _narrow_dtype(x)):
            return found
    return None


def _widen(value: Any) -> Any:
    if isinstance(value, list):
        return [_widen(item) for item in value]
    return value.astype(marked(value.dtype)) if _narrow_dtype([value]) else value


def _settle(result: Any, stored: DType | None) -> Any:
    if isinstance(result, tuple | list):
        return type(result)(_settle(item, stored) for item in result)
    if result is None:
        return None
    array = np.asarray(result)
    return array.astype(stored) if stored and code_of(array.dtype) == "f" else array


def kernel(method: Method) -> Method:
    """Compute a narrow dtype in float32, keep NumPy's warnings quiet, and keep 0-d results arrays."""

    @functools.wraps(method)
    def run(self: Any, *args: Any, **kwargs: Any) -> Any:
        if stored := _narrow_dtype((*args, *kwargs.values())):
            args = tuple(map(_widen, args))
            kwargs = {name: _widen(value) for name, value in kwargs.items()}
        with np.errstate(all="ignore"):
            return _settle(method(self, *args, **kwargs), stored)

    return cast(Method, run)


def elementwise(method: Method) -> Method:
    """As `kernel`; each result also gets the broadcast shape if the formula leaves an input out."""
    compute = kernel(method)

    @functools.wraps(method)
    def run(self: Any, *args: Any, **kwargs: Any) -> Array | tuple[Array, ...]:
        result: Array | tuple[Array, ...] = compute(self, *args, **kwargs)
        shapes = {arg.shape for arg in (*args, *kwargs.values()) if isinstance(arg, np.ndarray)}
        if isinstance(result, tuple):
            return tuple([_broadcast(each, shapes) for each in result])
        return _broadcast(result, shapes)

    return cast(Method, run)


def _broadcast(result: Array, shapes: set[Shape]) -> Array:
    if shapes == {result.shape}:
        return result
    return np.broadcast_to(result, np.broadcast_shapes(*shapes))

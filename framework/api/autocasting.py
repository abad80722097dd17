"""Mixed precision: each op's spec says whether its inputs are narrowed, widened or left alone."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, TypeVar, cast

from framework.trait.dtypes import DTYPES, FORMATS, DType, DTypeLike, code_of, working_dtype

Function = TypeVar("Function", bound=Callable[..., Any])

current: ContextVar[DType | None] = ContextVar("autocast", default=None)


def checked(dtype: DTypeLike | None) -> DType | None:
    narrow = [name for name in DTYPES if FORMATS[name].working]
    name = getattr(dtype, "__name__", str(dtype))
    if dtype is not None and name not in narrow:
        raise TypeError(f"autocast: dtype must be {', '.join(narrow)} or None, got {dtype!r}")
    return None if dtype is None else DTYPES[name]


@contextmanager
def autocast(dtype: DTypeLike | None) -> Iterator[None]:
    """In this block or decorated function, take products in 16 bits, and sums and losses in float32.

    Parameters and their gradients keep their dtype, and float64 is left alone.

    Args:
        dtype: "bfloat16" or "float16", whose gradients need an `optim.LossScaler`. None turns it off.

    >>> import framework as fw
    >>> with fw.autocast("float16"):
    ...     y = fw.ones(2, 2) @ fw.ones(2, 2)
    ...     print(y.dtype, y.sum().dtype)
    float16 float32
    """
    token = current.set(checked(dtype))
    try:
        yield
    finally:
        current.reset(token)


# Two plain decorators, because mypy cannot see through one with an argument in an import cycle.
def autocast_narrow(function: Function) -> Function:
    return _casting(function, "narrow")


def autocast_wide(function: Function) -> Function:
    return _casting(function, "wide")


def _casting(function: Function, rule: Literal["narrow", "wide"]) -> Function:
    @functools.wraps(function)
    def run(*args: Any, **kwargs: Any) -> Any:
        if (dtype := current.get()) is None:
            return function(*args, **kwargs)
        dtype = dtype if rule == "narrow" else working_dtype(dtype)
        named = {name: _converted(x, dtype) for name, x in kwargs.items()}
        return function(*[_converted(x, dtype) for x in args], **named)

    vars(run)["autocast"] = rule
    return cast(Function, run)


def _converted(value: Any, dtype: DType) -> Any:
    if type(value) in (list, tuple):
        return type(value)([_converted(item, dtype) for item in value])
    if not hasattr(value, "primitive") or value.dtype is dtype:
        return value
    return value.cast(dtype) if code_of(value.dtype) == "f" and value.dtype.itemsize <= 4 else value

"""Running a composite's body in float32 for inputs of a narrow dtype, and rounding its results once."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

from framework.api import functional as F
from framework.trait.dtypes import DType, code_of, is_narrow, working_dtype

# A tensor, several, or None.
T = TypeVar("T")


def narrow_dtype(*inputs: Any) -> DType | None:
    """The narrow dtype that all the Float ones have, if there is such a one. A list has one dtype."""
    found = None
    for x in inputs:
        if x is not None:
            dtype = (x[0] if isinstance(x, list) else x).dtype
            if code_of(dtype) == "f":
                if not is_narrow(dtype) or (found is not None and found != dtype):
                    return None
                found = dtype
    return found


def converted(value: T, choose: Callable[[DType], DType]) -> T:
    """Each Float tensor in the dtype that is chosen for its own."""
    given: Any = value
    if isinstance(given, list | tuple):
        items = [converted(item, choose) for item in given]
        # A named tuple keeps its class.
        return cast(T, getattr(type(given), "_make", type(given))(items))
    if given is None or code_of(given.dtype) != "f" or choose(given.dtype) == given.dtype:
        return value
    return cast(T, F.cast(given, choose(given.dtype)))


def widen(value: T) -> T:
    return converted(value, working_dtype)


def narrow(value: T, stored: DType | None) -> T:
    return value if stored is None else converted(value, lambda _: stored)


def callers_dtype(of: Any, stored: DType | None) -> DType:
    """The dtype that a tensor of the body, or a dtype there, has for the caller."""
    dtype: DType = getattr(of, "dtype", of)
    return stored if stored is not None and dtype == working_dtype(stored) else dtype

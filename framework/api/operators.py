"""The operators that are more than an op under another name."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np

from framework.api import functional as F
from framework.api import tracking
from framework.api.kinds import Bool, Float, Int, KindT, NumericT

if TYPE_CHECKING:
    from framework.api.tensor import Tensor

Binary = TypeVar("Binary", bound=Callable[..., Any])


def reflected(op: Binary) -> Binary:
    """`2 - x`, which Python calls with the tensor first."""

    def method(x: Tensor[Any], other: Any) -> Any:
        return op(other, x)

    return cast(Binary, method)


def augmented(op: Binary) -> Binary:
    """`x += y`, which binds the name `x` to a new tensor."""

    def method(x: Tensor[Any], other: Any) -> Any:
        tracking.refuse_leaf(op.__name__.lstrip("_"), x)
        return op(x, other)

    return cast(Binary, method)


def divide(x: Tensor[Float] | float, y: Tensor[Float] | float) -> Tensor[Float]:
    try:
        return F._div(x, y)
    except TypeError:
        if any(getattr(operand, "kind", None) is Int for operand in (x, y)):
            raise TypeError(
                "div: `/` needs Float tensors; use `//` to divide integers, or convert with .float()"
            ) from None
        raise


def power(x: Tensor[NumericT], exponent: Tensor[NumericT] | float) -> Tensor[NumericT]:
    # By far the commonest power, and one multiplication where `pow` takes a log and an exp.
    if type(exponent) is int and exponent == 2:
        return F.square(x)
    return F.pow(x, exponent)


def _is_operand(value: object) -> bool:
    return hasattr(value, "primitive") or isinstance(value, int | float | np.generic | np.ndarray)


def equal(x: Tensor[KindT], other: Tensor[KindT] | float) -> Tensor[Bool]:
    # `x == None` and `x in [None, "a"]` get Python's own answer.
    return F.eq(x, other) if _is_operand(other) else cast("Tensor[Bool]", NotImplemented)


def not_equal(x: Tensor[KindT], other: Tensor[KindT] | float) -> Tensor[Bool]:
    return F.ne(x, other) if _is_operand(other) else cast("Tensor[Bool]", NotImplemented)

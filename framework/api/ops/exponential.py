"""The exponential ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from framework.api import check
from framework.api.operands import unify
from framework.trait.kinds import Float

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _share(x: Tensor[Float] | float, level: Tensor[Float] | float) -> Tensor[Float]:
    """`exp(x - level)` for a `level` that is at least `x`: 0 for an `x` of `-inf`, and 1 where both
    are `inf`.
    """
    x, level = unify("share", Float, x, level)
    return x.wrap(x.backend._share(x.primitive, level.primitive))


def erf(x: Tensor[Float]) -> Tensor[Float]:
    """The error function.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.erf(x), [0.0, 0.842700793])
    """
    check.kind("erf", x, Float)
    return x.wrap(x.backend.erf(x.primitive))


def erfc(x: Tensor[Float]) -> Tensor[Float]:
    """`1 - erf(x)`, accurate for large `x`.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.erfc(x), [1.0, 0.157299207])
    """
    check.kind("erfc", x, Float)
    return x.wrap(x.backend.erfc(x.primitive))


def exp(x: Tensor[Float]) -> Tensor[Float]:
    """e to the power `x`.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.exp(x), [1.0, 2.718281828])
    """
    check.kind("exp", x, Float)
    return x.wrap(x.backend.exp(x.primitive))


def exp2(x: Tensor[Float]) -> Tensor[Float]:
    """2 to the power `x`.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-1.0, 3.0])
        >>> fw.testing.assert_close(fw.exp2(x), [0.5, 8.0])
    """
    check.kind("exp2", x, Float)
    return x.wrap(x.backend.exp2(x.primitive))


def expm1(x: Tensor[Float]) -> Tensor[Float]:
    """`exp(x) - 1`, accurate near zero.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.expm1(x), [0.0, 1.718281828])
    """
    check.kind("expm1", x, Float)
    return x.wrap(x.backend.expm1(x.primitive))


def log(x: Tensor[Float]) -> Tensor[Float]:
    """The natural logarithm.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 0.0])
        >>> fw.testing.assert_close(fw.log(x), [0.0, 0.693147181, -math.inf])
    """
    check.kind("log", x, Float)
    return x.wrap(x.backend.log(x.primitive))


def log10(x: Tensor[Float]) -> Tensor[Float]:
    """The logarithm to base 10.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 1000.0])
        >>> fw.testing.assert_close(fw.log10(x), [0.0, 3.0])
    """
    check.kind("log10", x, Float)
    return x.wrap(x.backend.log10(x.primitive))


def log1p(x: Tensor[Float]) -> Tensor[Float]:
    """`log(1 + x)`, accurate near zero.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.log1p(x), [0.0, 0.693147181])
    """
    check.kind("log1p", x, Float)
    return x.wrap(x.backend.log1p(x.primitive))


def log2(x: Tensor[Float]) -> Tensor[Float]:
    """The logarithm to base 2.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.5, 8.0])
        >>> fw.testing.assert_close(fw.log2(x), [-1.0, 3.0])
    """
    check.kind("log2", x, Float)
    return x.wrap(x.backend.log2(x.primitive))


def logaddexp(x: Tensor[Float] | float, y: Tensor[Float] | float) -> Tensor[Float]:
    """`log(exp(x) + exp(y))`, without overflow on the way.

    Formula:
        gap = where(x == y, 0, abs(x - y))
        maximum(x, y) + log1p(exp(-gap))

    Args:
        x: A tensor of kind Float, or a number.
        y: A tensor of kind Float, or a number.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1000.0, -math.inf])
        >>> y = fw.tensor([0.0, 0.0, -math.inf])
        >>> fw.testing.assert_close(fw.logaddexp(x, y), [0.693147181, 1000.0, -math.inf])
    """
    x, y = unify("logaddexp", Float, x, y)
    return x.wrap(x.backend.logaddexp(x.primitive, y.primitive))


def logit(x: Tensor[Float], eps: float | None = None) -> Tensor[Float]:
    """The inverse of `sigmoid`. With `eps`, `x` is first clamped to `[eps, 1 - eps]`.

    Formula:
        p = x if eps is None else where(x < eps, eps, where(x > 1 - eps, 1 - eps, x))
        log(p / (1 - p))

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.5, 0.75])
        >>> fw.testing.assert_close(fw.logit(x), [0.0, 1.098612289])
    """
    check.kind("logit", x, Float)
    if eps is not None:
        eps = check.number("logit", "eps", eps)
    return x.wrap(x.backend.logit(x.primitive, eps))


def xlogy(x: Tensor[Float] | float, y: Tensor[Float] | float) -> Tensor[Float]:
    """`x * log(y)`, but 0 where `x` is 0 and `y` is not NaN.

    Formula:
        where((x == 0) & ~isnan(y), 0, x * log(y))

    Args:
        x: A tensor of kind Float, or a number.
        y: A tensor of kind Float, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 2.0])
        >>> y = fw.tensor([0.0, 2.0])
        >>> fw.testing.assert_close(fw.xlogy(x, y), [0.0, 1.386294361])
    """
    x, y = unify("xlogy", Float, x, y)
    return x.wrap(x.backend.xlogy(x.primitive, y.primitive))

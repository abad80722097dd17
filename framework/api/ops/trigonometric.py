"""The trigonometric ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from framework.api import check
from framework.api.operands import unify
from framework.trait.kinds import Float

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def acos(x: Tensor[Float]) -> Tensor[Float]:
    """The angle in [0, pi] whose cosine is `x`.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, -1.0])
        >>> fw.testing.assert_close(fw.acos(x), [0.0, 3.141592654])
    """
    check.kind("acos", x, Float)
    return x.wrap(x.backend.acos(x.primitive))


def acosh(x: Tensor[Float]) -> Tensor[Float]:
    """The inverse of `cosh`, for `x` of at least 1.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 1.25])
        >>> fw.testing.assert_close(fw.acosh(x), [0.0, 0.693147181])
    """
    check.kind("acosh", x, Float)
    return x.wrap(x.backend.acosh(x.primitive))


def asin(x: Tensor[Float]) -> Tensor[Float]:
    """The angle in [-pi/2, pi/2] whose sine is `x`.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.asin(x), [0.0, 1.570796327])
    """
    check.kind("asin", x, Float)
    return x.wrap(x.backend.asin(x.primitive))


def asinh(x: Tensor[Float]) -> Tensor[Float]:
    """The inverse of `sinh`.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 0.75])
        >>> fw.testing.assert_close(fw.asinh(x), [0.0, 0.693147181])
    """
    check.kind("asinh", x, Float)
    return x.wrap(x.backend.asinh(x.primitive))


def atan(x: Tensor[Float]) -> Tensor[Float]:
    """The angle in [-pi/2, pi/2] whose tangent is `x`.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.atan(x), [0.0, 0.785398163])
    """
    check.kind("atan", x, Float)
    return x.wrap(x.backend.atan(x.primitive))


def atan2(y: Tensor[Float] | float, x: Tensor[Float] | float) -> Tensor[Float]:
    """The angle in [-pi, pi] of the point `(x, y)`.

    Args:
        y: A tensor of kind Float, or a number.
        x: A tensor of kind Float, or a number.

    Example:
        >>> import framework as fw
        >>> y = fw.tensor([1.0, 0.0])
        >>> x = fw.tensor([1.0, -1.0])
        >>> fw.testing.assert_close(fw.atan2(y, x), [0.785398163, 3.141592654])
    """
    y, x = unify("atan2", Float, y, x)
    return y.wrap(y.backend.atan2(y.primitive, x.primitive))


def atanh(x: Tensor[Float]) -> Tensor[Float]:
    """The inverse of `tanh`.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 0.6])
        >>> fw.testing.assert_close(fw.atanh(x), [0.0, 0.693147181])
    """
    check.kind("atanh", x, Float)
    return x.wrap(x.backend.atanh(x.primitive))


def cos(x: Tensor[Float]) -> Tensor[Float]:
    """The cosine of an angle in radians.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.cos(x), [1.0, 0.540302306])
    """
    check.kind("cos", x, Float)
    return x.wrap(x.backend.cos(x.primitive))


def cosh(x: Tensor[Float]) -> Tensor[Float]:
    """The hyperbolic cosine.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.cosh(x), [1.0, 1.543080635])
    """
    check.kind("cosh", x, Float)
    return x.wrap(x.backend.cosh(x.primitive))


def deg2rad(x: Tensor[Float]) -> Tensor[Float]:
    """Degrees as radians.

    Formula:
        x * (pi / 180)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 180.0])
        >>> fw.testing.assert_close(fw.deg2rad(x), [0.0, 3.141592654])
    """
    check.kind("deg2rad", x, Float)
    return x.wrap(x.backend.deg2rad(x.primitive))


def rad2deg(x: Tensor[Float]) -> Tensor[Float]:
    """Radians as degrees.

    Formula:
        x * (180 / pi)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.rad2deg(x), [0.0, 57.295779513])
    """
    check.kind("rad2deg", x, Float)
    return x.wrap(x.backend.rad2deg(x.primitive))


def sin(x: Tensor[Float]) -> Tensor[Float]:
    """The sine of an angle in radians.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.sin(x), [0.0, 0.841470985])
    """
    check.kind("sin", x, Float)
    return x.wrap(x.backend.sin(x.primitive))


def sinc(x: Tensor[Float]) -> Tensor[Float]:
    """`sin(pi * x) / (pi * x)`, and 1 at 0.

    Near 0 a series stands in for the quotient, whose derivatives would cancel badly there.

    Formula:
        angle = pi * x
        squared = angle * angle
        series = 1 - squared * (1 / 6 - squared * (1 / 120 - squared * (1 / 5040 - squared * (1 / 362880))))
        where(abs(angle) < 0.1, series, sin(angle) / angle)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 0.5, 1.0])
        >>> fw.testing.assert_close(fw.sinc(x), [1.0, 0.636619772, 0.0])
    """
    check.kind("sinc", x, Float)
    return x.wrap(x.backend.sinc(x.primitive))


def sinh(x: Tensor[Float]) -> Tensor[Float]:
    """The hyperbolic sine.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.sinh(x), [0.0, 1.175201194])
    """
    check.kind("sinh", x, Float)
    return x.wrap(x.backend.sinh(x.primitive))


def tan(x: Tensor[Float]) -> Tensor[Float]:
    """The tangent of an angle in radians.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.tan(x), [0.0, 1.557407725])
    """
    check.kind("tan", x, Float)
    return x.wrap(x.backend.tan(x.primitive))


def tanh(x: Tensor[Float]) -> Tensor[Float]:
    """The hyperbolic tangent.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0, 200.0])
        >>> fw.testing.assert_close(fw.tanh(x), [0.0, 0.761594156, 1.0])
    """
    check.kind("tanh", x, Float)
    return x.wrap(x.backend.tanh(x.primitive))

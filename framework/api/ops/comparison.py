"""The comparison ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING, overload

from framework.api import check
from framework.api.kinds import KindT, NumericT
from framework.api.operands import unify
from framework.trait.kinds import Bool, Float, Kind, Numeric

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


@overload
def eq(x: Tensor[KindT], y: Tensor[KindT] | float) -> Tensor[Bool]: ...


@overload
def eq(x: float, y: Tensor[KindT] | float) -> Tensor[Bool]: ...


def eq(x: Tensor[KindT] | float, y: Tensor[KindT] | float) -> Tensor[Bool]:
    """Where `x` equals `y`.

    Args:
        x: A tensor of kind Float, Int or Bool, or a number.
        y: A tensor of kind Float, Int or Bool, or a number.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0, math.nan])
        >>> y = fw.tensor(2.0)
        >>> fw.testing.assert_close(fw.eq(x, y), [False, True, False, False])
    """
    x, y = unify("eq", Kind, x, y, numbers="compared")
    return x.wrap(x.backend.eq(x.primitive, y.primitive))


@overload
def fmax(x: Tensor[NumericT], y: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


@overload
def fmax(x: float, y: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


def fmax(x: Tensor[NumericT] | float, y: Tensor[NumericT] | float) -> Tensor[NumericT]:
    """The greater of the two; or, if one is NaN, the other. At a tie `x` gets the gradient.

    Formula:
        where((x >= y) | (y != y), x, y)

    Args:
        x: A tensor of kind Float or Int, or a number.
        y: A tensor of kind Float or Int, or a number.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, math.nan, 3.0])
        >>> y = fw.tensor([2.0, 2.0, math.nan])
        >>> fw.testing.assert_close(fw.fmax(x, y), [2.0, 2.0, 3.0])
    """
    x, y = unify("fmax", Numeric, x, y)
    return x.wrap(x.backend.fmax(x.primitive, y.primitive))


@overload
def fmin(x: Tensor[NumericT], y: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


@overload
def fmin(x: float, y: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


def fmin(x: Tensor[NumericT] | float, y: Tensor[NumericT] | float) -> Tensor[NumericT]:
    """The lesser of the two; or, if one is NaN, the other. At a tie `x` gets the gradient.

    Formula:
        where((x <= y) | (y != y), x, y)

    Args:
        x: A tensor of kind Float or Int, or a number.
        y: A tensor of kind Float or Int, or a number.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, math.nan, 3.0])
        >>> y = fw.tensor([2.0, 2.0, math.nan])
        >>> fw.testing.assert_close(fw.fmin(x, y), [1.0, 2.0, 3.0])
    """
    x, y = unify("fmin", Numeric, x, y)
    return x.wrap(x.backend.fmin(x.primitive, y.primitive))


@overload
def ge(x: Tensor[KindT], y: Tensor[KindT] | float) -> Tensor[Bool]: ...


@overload
def ge(x: float, y: Tensor[KindT] | float) -> Tensor[Bool]: ...


def ge(x: Tensor[KindT] | float, y: Tensor[KindT] | float) -> Tensor[Bool]:
    """Where `x` is at least `y`.

    Args:
        x: A tensor of kind Float, Int or Bool, or a number.
        y: A tensor of kind Float, Int or Bool, or a number.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0, math.nan])
        >>> y = fw.tensor(2.0)
        >>> fw.testing.assert_close(fw.ge(x, y), [False, True, True, False])
    """
    x, y = unify("ge", Kind, x, y, numbers="compared")
    return x.wrap(x.backend.ge(x.primitive, y.primitive))


@overload
def gt(x: Tensor[KindT], y: Tensor[KindT] | float) -> Tensor[Bool]: ...


@overload
def gt(x: float, y: Tensor[KindT] | float) -> Tensor[Bool]: ...


def gt(x: Tensor[KindT] | float, y: Tensor[KindT] | float) -> Tensor[Bool]:
    """Where `x` is greater than `y`.

    Args:
        x: A tensor of kind Float, Int or Bool, or a number.
        y: A tensor of kind Float, Int or Bool, or a number.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0, math.nan])
        >>> y = fw.tensor(2.0)
        >>> fw.testing.assert_close(fw.gt(x, y), [False, False, True, False])
    """
    x, y = unify("gt", Kind, x, y, numbers="compared")
    return x.wrap(x.backend.gt(x.primitive, y.primitive))


@overload
def heaviside(x: Tensor[NumericT], values: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


@overload
def heaviside(x: float, values: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


def heaviside(x: Tensor[NumericT] | float, values: Tensor[NumericT] | float) -> Tensor[NumericT]:
    """1 where `x` is above 0, `values` where it is 0, and otherwise 0.

    Formula:
        where(x == 0, values, where(x > 0, ones_like(x), zeros_like(x)))

    Args:
        x: A tensor of kind Float or Int, or a number.
        values: A tensor of kind Float or Int, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-2.0, 0.0, 2.0])
        >>> values = fw.tensor(0.5)
        >>> fw.testing.assert_close(fw.heaviside(x, values), [0.0, 0.5, 1.0])
    """
    x, values = unify("heaviside", Numeric, x, values)
    return x.wrap(x.backend.heaviside(x.primitive, values.primitive))


def isclose(
    x: Tensor[Float] | float,
    y: Tensor[Float] | float,
    rtol: float = 1e-05,
    atol: float = 1e-08,
    equal_nan: bool = False,
) -> Tensor[Bool]:
    """Where `x` is within `atol + rtol * abs(y)` of `y`.

    Formula:
        gap = abs(x - y)
        close = (x == y) | (isfinite(gap) & (gap <= atol + rtol * abs(y)))
        close | (isnan(x) & isnan(y)) if equal_nan else close

    Args:
        x: A tensor of kind Float, or a number.
        y: A tensor of kind Float, or a number.
        rtol: Needs `rtol >= 0`.
        atol: Needs `atol >= 0`.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 1.0, math.inf, math.nan])
        >>> y = fw.tensor([1.000001, 1.5, math.inf, math.nan])
        >>> fw.testing.assert_close(fw.isclose(x, y), [True, False, True, False])
    """
    x, y = unify("isclose", Float, x, y, numbers="compared")
    rtol = check.number("isclose", "rtol", rtol)
    atol = check.number("isclose", "atol", atol)
    equal_nan = check.flag("isclose", "equal_nan", equal_nan)
    check.holds("isclose", rtol >= 0, "rtol >= 0", rtol=rtol)
    check.holds("isclose", atol >= 0, "atol >= 0", atol=atol)
    return x.wrap(x.backend.isclose(x.primitive, y.primitive, rtol, atol, equal_nan))


def isfinite(x: Tensor[KindT]) -> Tensor[Bool]:
    """Where `x` is neither infinite nor NaN.

    Formula:
        abs(x) < inf if x.kind is Float else True

    Args:
        x: A tensor of kind Float, Int or Bool.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, math.nan, math.inf, -math.inf])
        >>> fw.testing.assert_close(fw.isfinite(x), [True, False, False, False])
    """
    check.kind("isfinite", x, Kind)
    return x.wrap(x.backend.isfinite(x.primitive))


def isinf(x: Tensor[KindT]) -> Tensor[Bool]:
    """Where `x` is infinite.

    Formula:
        abs(x) == inf if x.kind is Float else False

    Args:
        x: A tensor of kind Float, Int or Bool.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, math.nan, math.inf, -math.inf])
        >>> fw.testing.assert_close(fw.isinf(x), [False, False, True, True])
    """
    check.kind("isinf", x, Kind)
    return x.wrap(x.backend.isinf(x.primitive))


def isnan(x: Tensor[KindT]) -> Tensor[Bool]:
    """Where `x` is NaN.

    Formula:
        x != x

    Args:
        x: A tensor of kind Float, Int or Bool.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, math.nan, math.inf, -math.inf])
        >>> fw.testing.assert_close(fw.isnan(x), [False, True, False, False])
    """
    check.kind("isnan", x, Kind)
    return x.wrap(x.backend.isnan(x.primitive))


@overload
def le(x: Tensor[KindT], y: Tensor[KindT] | float) -> Tensor[Bool]: ...


@overload
def le(x: float, y: Tensor[KindT] | float) -> Tensor[Bool]: ...


def le(x: Tensor[KindT] | float, y: Tensor[KindT] | float) -> Tensor[Bool]:
    """Where `x` is at most `y`.

    Args:
        x: A tensor of kind Float, Int or Bool, or a number.
        y: A tensor of kind Float, Int or Bool, or a number.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0, math.nan])
        >>> y = fw.tensor(2.0)
        >>> fw.testing.assert_close(fw.le(x, y), [True, True, False, False])
    """
    x, y = unify("le", Kind, x, y, numbers="compared")
    return x.wrap(x.backend.le(x.primitive, y.primitive))


@overload
def lt(x: Tensor[KindT], y: Tensor[KindT] | float) -> Tensor[Bool]: ...


@overload
def lt(x: float, y: Tensor[KindT] | float) -> Tensor[Bool]: ...


def lt(x: Tensor[KindT] | float, y: Tensor[KindT] | float) -> Tensor[Bool]:
    """Where `x` is less than `y`.

    Args:
        x: A tensor of kind Float, Int or Bool, or a number.
        y: A tensor of kind Float, Int or Bool, or a number.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0, math.nan])
        >>> y = fw.tensor(2.0)
        >>> fw.testing.assert_close(fw.lt(x, y), [True, False, False, False])
    """
    x, y = unify("lt", Kind, x, y, numbers="compared")
    return x.wrap(x.backend.lt(x.primitive, y.primitive))


@overload
def ne(x: Tensor[KindT], y: Tensor[KindT] | float) -> Tensor[Bool]: ...


@overload
def ne(x: float, y: Tensor[KindT] | float) -> Tensor[Bool]: ...


def ne(x: Tensor[KindT] | float, y: Tensor[KindT] | float) -> Tensor[Bool]:
    """Where `x` differs from `y`.

    Args:
        x: A tensor of kind Float, Int or Bool, or a number.
        y: A tensor of kind Float, Int or Bool, or a number.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0, math.nan])
        >>> y = fw.tensor(2.0)
        >>> fw.testing.assert_close(fw.ne(x, y), [True, False, True, True])
    """
    x, y = unify("ne", Kind, x, y, numbers="compared")
    return x.wrap(x.backend.ne(x.primitive, y.primitive))


def signbit(x: Tensor[NumericT]) -> Tensor[Bool]:
    """Whether the sign is negative, as that of -0.0 is.

    Formula:
        copysign(1.0, x.float()) < 0

    Args:
        x: A tensor of kind Float or Int.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-1.0, -0.0, 0.0])
        >>> fw.testing.assert_close(fw.signbit(x), [True, True, False])
    """
    check.kind("signbit", x, Numeric)
    return x.wrap(x.backend.signbit(x.primitive))

"""The arithmetic ops, as users call them."""

from __future__ import annotations

import builtins
from typing import TYPE_CHECKING, Literal, overload

from framework.api import check
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.index_checks import can_divide
from framework.api.kinds import KindT, NumericT
from framework.api.named_sizes import check_sizes
from framework.api.operands import align, as_tensor, unify
from framework.trait.dtypes import Scalar
from framework.trait.kinds import Bool, Float, Int, Kind, Numeric

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _add(x: Tensor[NumericT] | float, y: Tensor[NumericT] | float) -> Tensor[NumericT]:
    """The sum: what `x + y` runs."""
    x, y = unify("add", Numeric, x, y)
    return x.wrap(x.backend._add(x.primitive, y.primitive))


def _common_divisors(x: Tensor[Int], y: Tensor[Int]) -> Tensor[Int]:
    """The greatest common divisors, by Euclid's algorithm. Two numbers of 64 bits take at most 92
    turns.
    """
    x, y = align("common_divisors", Int, x, y)
    check_sizes("common_divisors", "x[N], y[N]", x.shape, y.shape)
    return x.wrap(x.backend._common_divisors(x.primitive, y.primitive))


def _div(x: Tensor[Float] | float, y: Tensor[Float] | float) -> Tensor[Float]:
    """The quotient: what `x / y` runs."""
    x, y = unify("div", Float, x, y)
    return x.wrap(x.backend._div(x.primitive, y.primitive))


def _masked(x: Tensor[Float] | float, weight: Tensor[Float] | float) -> Tensor[Float]:
    """`x`, with 0 for an infinity or NaN whose weight is 0."""
    x, weight = unify("masked", Float, x, weight)
    return x.wrap(x.backend._masked(x.primitive, weight.primitive))


def _rint(x: Tensor[Float]) -> Tensor[Float]:
    """The nearest whole number; a half goes to the even one."""
    check.kind("rint", x, Float)
    return x.wrap(x.backend._rint(x.primitive))


def _sub(x: Tensor[NumericT] | float, y: Tensor[NumericT] | float) -> Tensor[NumericT]:
    """The difference: what `x - y` runs."""
    x, y = unify("sub", Numeric, x, y)
    return x.wrap(x.backend._sub(x.primitive, y.primitive))


def _times(x: Tensor[Float] | float, y: Tensor[Float] | float) -> Tensor[Float]:
    """`x * y`, but 0 where either is 0, even if the other is infinite or NaN."""
    x, y = unify("times", Float, x, y)
    return x.wrap(x.backend._times(x.primitive, y.primitive))


def abs(x: Tensor[NumericT]) -> Tensor[NumericT]:
    """The absolute value.

    Args:
        x: A tensor of kind Float or Int.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-2.0, 0.0, 3.0])
        >>> fw.testing.assert_close(fw.abs(x), [2.0, 0.0, 3.0])
    """
    check.kind("abs", x, Numeric)
    return x.wrap(x.backend.abs(x.primitive))


@overload
def add(
    x: Tensor[NumericT], y: Tensor[NumericT] | float, *, alpha: Scalar = 1
) -> Tensor[NumericT]: ...


@overload
def add(x: float, y: Tensor[NumericT] | float, *, alpha: Scalar = 1) -> Tensor[NumericT]: ...


def add(
    x: Tensor[NumericT] | float, y: Tensor[NumericT] | float, *, alpha: Scalar = 1
) -> Tensor[NumericT]:
    """The sum of `x` and `alpha` times `y`.

    Formula:
        x + y if alpha == 1 else x + alpha * y

    Args:
        x: A tensor of kind Float or Int, or a number.
        y: A tensor of kind Float or Int, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0])
        >>> y = fw.tensor([10.0, 20.0])
        >>> fw.testing.assert_close(fw.add(x, y), [11.0, 22.0])
    """
    x, y = unify("add", Numeric, x, y)
    alpha = check.scalar("add", "alpha", alpha)
    check.fits("add", alpha, x.dtype)
    return x.wrap(x.backend.add(x.primitive, y.primitive, alpha))


def ceil(x: Tensor[NumericT]) -> Tensor[NumericT]:
    """The nearest whole number that is not smaller.

    Args:
        x: A tensor of kind Float or Int.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-1.5, 0.5, 2.0])
        >>> fw.testing.assert_close(fw.ceil(x), [-1.0, 1.0, 2.0])
    """
    check.kind("ceil", x, Numeric)
    return x.wrap(x.backend.ceil(x.primitive))


@overload
def clamp(
    x: Tensor[NumericT],
    min: Tensor[NumericT] | float | None = None,
    max: Tensor[NumericT] | float | None = None,
) -> Tensor[NumericT]: ...


@overload
def clamp(
    x: float,
    min: Tensor[NumericT] | float | None = None,
    max: Tensor[NumericT] | float | None = None,
) -> Tensor[NumericT]: ...


def clamp(
    x: Tensor[NumericT] | float,
    min: Tensor[NumericT] | float | None = None,
    max: Tensor[NumericT] | float | None = None,
) -> Tensor[NumericT]:
    """`x` brought into the range from `min` to `max`. Where they cross, `max` wins.

    Formula:
        raised = x if min is None else maximum(x, min)
        raised if max is None else minimum(raised, max)

    Args:
        x: A tensor of kind Float or Int, or a number.
        min: A tensor of kind Float or Int, or a number, or None.
        max: A tensor of kind Float or Int, or a number, or None.

    Needs:
        min is not None or max is not None

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-2.0, 0.0, 0.5, 3.0])
        >>> min = fw.tensor(0.0)
        >>> max = fw.tensor(1.0)
        >>> fw.testing.assert_close(fw.clamp(x, min, max), [0.0, 0.0, 0.5, 1.0])
    """
    x, min, max = unify("clamp", Numeric, x, min, max, optional=(1, 2))
    if not (min is not None or max is not None):
        raise ValueError("clamp: give min, max or both")
    return x.wrap(
        x.backend.clamp(
            x.primitive,
            None if min is None else min.primitive,
            None if max is None else max.primitive,
        )
    )


def copysign(x: Tensor[Float] | float, y: Tensor[Float] | float) -> Tensor[Float]:
    """The magnitude of `x` with the sign of `y`.

    Args:
        x: A tensor of kind Float, or a number.
        y: A tensor of kind Float, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([2.0, -3.0])
        >>> y = fw.tensor([-0.0, 1.0])
        >>> fw.testing.assert_close(fw.copysign(x, y), [-2.0, 3.0])
    """
    x, y = unify("copysign", Float, x, y)
    return x.wrap(x.backend.copysign(x.primitive, y.primitive))


@overload
def div(
    x: Tensor[NumericT],
    y: Tensor[NumericT] | float,
    *,
    rounding_mode: Literal["trunc", "floor"] | None = None,
) -> Tensor[NumericT]: ...


@overload
def div(
    x: float, y: Tensor[NumericT] | float, *, rounding_mode: Literal["trunc", "floor"] | None = None
) -> Tensor[NumericT]: ...


def div(
    x: Tensor[NumericT] | float,
    y: Tensor[NumericT] | float,
    *,
    rounding_mode: Literal["trunc", "floor"] | None = None,
) -> Tensor[NumericT]:
    """The quotient, rounded towards zero or downwards if `rounding_mode` says so.

    Int tensors need a rounding mode.

    Formula:
        unfloored = (x - fmod(x, y)) // y if x.kind is Int else trunc(x / y) if rounding_mode == "trunc" else x / y
        x // y if rounding_mode == "floor" else unfloored

    Args:
        x: A tensor of kind Float or Int, or a number.
        y: A tensor of kind Float or Int, or a number.
        rounding_mode: "trunc", "floor" or None.

    Needs:
        x.kind is Float or rounding_mode is not None

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([7.0, -7.0])
        >>> y = fw.tensor([2.0, 2.0])
        >>> fw.testing.assert_close(fw.div(x, y), [3.5, -3.5])
    """
    x, y = unify("div", Numeric, x, y)
    check.choice("div", "rounding_mode", rounding_mode, "trunc", "floor", None)
    if not (x.kind is Float or rounding_mode is not None):
        raise TypeError("div: Int needs a rounding_mode; use `//`, or convert with .float()")
    if not (x.numel() == 0 or can_divide(y)):
        raise ValueError("div: integer division by zero")
    return x.wrap(x.backend.div(x.primitive, y.primitive, rounding_mode))


def floor(x: Tensor[NumericT]) -> Tensor[NumericT]:
    """The nearest whole number that is not larger.

    Args:
        x: A tensor of kind Float or Int.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-1.5, 0.5, 2.0])
        >>> fw.testing.assert_close(fw.floor(x), [-2.0, 0.0, 2.0])
    """
    check.kind("floor", x, Numeric)
    return x.wrap(x.backend.floor(x.primitive))


@overload
def floor_divide(x: Tensor[NumericT], y: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


@overload
def floor_divide(x: float, y: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


def floor_divide(x: Tensor[NumericT] | float, y: Tensor[NumericT] | float) -> Tensor[NumericT]:
    """The quotient rounded downwards.

    Args:
        x: A tensor of kind Float or Int, or a number.
        y: A tensor of kind Float or Int, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([7.0, -7.0])
        >>> y = fw.tensor([2.0, 2.0])
        >>> fw.testing.assert_close(fw.floor_divide(x, y), [3.0, -4.0])
    """
    x, y = unify("floor_divide", Numeric, x, y)
    if not (x.numel() == 0 or can_divide(y)):
        raise ValueError("floor_divide: integer division by zero")
    return x.wrap(x.backend.floor_divide(x.primitive, y.primitive))


@overload
def fmod(x: Tensor[NumericT], y: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


@overload
def fmod(x: float, y: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


def fmod(x: Tensor[NumericT] | float, y: Tensor[NumericT] | float) -> Tensor[NumericT]:
    """The remainder of a division rounded towards zero, which has the sign of `x`.

    Args:
        x: A tensor of kind Float or Int, or a number.
        y: A tensor of kind Float or Int, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-7.0, 7.0])
        >>> y = fw.tensor([3.0, -3.0])
        >>> fw.testing.assert_close(fw.fmod(x, y), [-1.0, 1.0])
    """
    x, y = unify("fmod", Numeric, x, y)
    if not (x.numel() == 0 or can_divide(y)):
        raise ValueError("fmod: integer division by zero")
    return x.wrap(x.backend.fmod(x.primitive, y.primitive))


def frac(x: Tensor[Float]) -> Tensor[Float]:
    """The fractional part, with the sign of `x`.

    Formula:
        x - trunc(x)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-1.25, 2.5])
        >>> fw.testing.assert_close(fw.frac(x), [-0.25, 0.5])
    """
    check.kind("frac", x, Float)
    return x.wrap(x.backend.frac(x.primitive))


@composite_op
def gcd(x: Tensor[Int], y: Tensor[Int] | int) -> Tensor[Int]:
    """The greatest common divisor, which is 0 only for two zeros.

    Args:
        x: A tensor of kind Int.
        y: A tensor of kind Int, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([12, 0, -9])
        >>> y = fw.tensor([18, 5, 6])
        >>> fw.testing.assert_close(fw.gcd(x, y), [6, 5, 3])
    """
    y = as_tensor("gcd", y, like=x)
    x, y = align("gcd", Int, x, y, lift=False)
    shape = check.broadcast("gcd", x.shape, y.shape)
    if x.dtype != "uint64":
        return (
            F._common_divisors(x.expand(shape).flatten(), y.expand(shape).flatten())
            .reshape(shape)
            .cast(x.dtype)
        )
    # Loops count in int64, which the numbers fit after Euclid's first two turns.
    high, low = F.maximum(x, y), F.minimum(x, y)
    first = high % F.maximum(low, 1)
    second = low % F.maximum(first, 1)
    rest = F._common_divisors(first.flatten(), second.flatten()).reshape(shape).cast(x.dtype)
    return F.where(low == 0, high, F.where(first == 0, low, rest))


def hypot(x: Tensor[Float] | float, y: Tensor[Float] | float) -> Tensor[Float]:
    """The length of the vector `(x, y)`, without overflow on the way.

    Args:
        x: A tensor of kind Float, or a number.
        y: A tensor of kind Float, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([3.0, 5.0])
        >>> y = fw.tensor([4.0, 12.0])
        >>> fw.testing.assert_close(fw.hypot(x, y), [5.0, 13.0])
    """
    x, y = unify("hypot", Float, x, y)
    return x.wrap(x.backend.hypot(x.primitive, y.primitive))


@composite_op
def lcm(x: Tensor[Int], y: Tensor[Int] | int) -> Tensor[Int]:
    """The least common multiple. Like a product, it wraps round where it does not fit.

    Args:
        x: A tensor of kind Int.
        y: A tensor of kind Int, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([4, 0, -9])
        >>> y = fw.tensor([6, 5, 6])
        >>> fw.testing.assert_close(fw.lcm(x, y), [12, 0, 18])
    """
    y = as_tensor("lcm", y, like=x)
    x, y = align("lcm", Int, x, y, lift=False)
    divisor = F.gcd(x, y)
    return (x // F.where(divisor == 0, 1, divisor) * y).abs()


def lerp(
    x: Tensor[Float] | float, end: Tensor[Float] | float, weight: Tensor[Float] | float
) -> Tensor[Float]:
    """The point that is the fraction `weight` of the way from `x` to `end`.

    A weight of 0 or 1 gives that end exactly.

    Formula:
        span = end - x
        where(abs(weight) < 0.5, x + weight * span, end - span * (1 - weight))

    Args:
        x: A tensor of kind Float, or a number.
        end: A tensor of kind Float, or a number.
        weight: A tensor of kind Float, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 10.0])
        >>> end = fw.tensor([4.0, 20.0])
        >>> weight = fw.tensor([0.25, 1.0])
        >>> fw.testing.assert_close(fw.lerp(x, end, weight), [1.0, 20.0])
    """
    x, end, weight = unify("lerp", Float, x, end, weight)
    return x.wrap(x.backend.lerp(x.primitive, end.primitive, weight.primitive))


@overload
def maximum(x: Tensor[KindT], y: Tensor[KindT] | float) -> Tensor[KindT]: ...


@overload
def maximum(x: float, y: Tensor[KindT] | float) -> Tensor[KindT]: ...


def maximum(x: Tensor[KindT] | float, y: Tensor[KindT] | float) -> Tensor[KindT]:
    """The larger of two values, or NaN if either is. A tie shares the gradient.

    Args:
        x: A tensor of kind Float, Int or Bool, or a number.
        y: A tensor of kind Float, Int or Bool, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 5.0, 2.0])
        >>> y = fw.tensor([3.0, 4.0, 2.0])
        >>> fw.testing.assert_close(fw.maximum(x, y), [3.0, 5.0, 2.0])
    """
    x, y = unify("maximum", Kind, x, y)
    return x.wrap(x.backend.maximum(x.primitive, y.primitive))


@overload
def minimum(x: Tensor[KindT], y: Tensor[KindT] | float) -> Tensor[KindT]: ...


@overload
def minimum(x: float, y: Tensor[KindT] | float) -> Tensor[KindT]: ...


def minimum(x: Tensor[KindT] | float, y: Tensor[KindT] | float) -> Tensor[KindT]:
    """The smaller of two values, or NaN if either is. A tie shares the gradient.

    Args:
        x: A tensor of kind Float, Int or Bool, or a number.
        y: A tensor of kind Float, Int or Bool, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 5.0, 2.0])
        >>> y = fw.tensor([3.0, 4.0, 2.0])
        >>> fw.testing.assert_close(fw.minimum(x, y), [1.0, 4.0, 2.0])
    """
    x, y = unify("minimum", Kind, x, y)
    return x.wrap(x.backend.minimum(x.primitive, y.primitive))


@overload
def mul(x: Tensor[NumericT], y: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


@overload
def mul(x: float, y: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


def mul(x: Tensor[NumericT] | float, y: Tensor[NumericT] | float) -> Tensor[NumericT]:
    """The product.

    Args:
        x: A tensor of kind Float or Int, or a number.
        y: A tensor of kind Float or Int, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0], [2.0]])
        >>> y = fw.tensor([[3.0, 4.0, 5.0]])
        >>> fw.testing.assert_close(fw.mul(x, y), [[3.0, 4.0, 5.0], [6.0, 8.0, 10.0]])
    """
    x, y = unify("mul", Numeric, x, y)
    return x.wrap(x.backend.mul(x.primitive, y.primitive))


def nan_to_num(
    x: Tensor[Float], nan: float = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Tensor[Float]:
    """`x` with NaN and the infinities replaced; by default the latter become the dtype's limits.

    Formula:
        top = highest(x) if posinf is None else posinf
        bottom = lowest(x) if neginf is None else neginf
        where(isnan(x), nan, where(x == inf, top, where(x == -inf, bottom, x)))

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([math.nan, math.inf, -math.inf, 3.0])
        >>> fw.testing.assert_close(fw.nan_to_num(x, posinf=9.0, neginf=-9.0), [0.0, 9.0, -9.0, 3.0])
    """
    check.kind("nan_to_num", x, Float)
    nan = check.number("nan_to_num", "nan", nan)
    if posinf is not None:
        posinf = check.number("nan_to_num", "posinf", posinf)
    if neginf is not None:
        neginf = check.number("nan_to_num", "neginf", neginf)
    return x.wrap(x.backend.nan_to_num(x.primitive, nan, posinf, neginf))


def neg(x: Tensor[NumericT]) -> Tensor[NumericT]:
    """The negative.

    Args:
        x: A tensor of kind Float or Int.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, -2.0])
        >>> fw.testing.assert_close(fw.neg(x), [-1.0, 2.0])
    """
    check.kind("neg", x, Numeric)
    return x.wrap(x.backend.neg(x.primitive))


@overload
def pow(x: Tensor[NumericT], exponent: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


@overload
def pow(x: float, exponent: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


def pow(x: Tensor[NumericT] | float, exponent: Tensor[NumericT] | float) -> Tensor[NumericT]:
    """`x` to the power `exponent`. A negative power of an Int is rounded towards zero.

    Args:
        x: A tensor of kind Float or Int, or a number.
        exponent: A tensor of kind Float or Int, or a number.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([2.0, -3.0, 9.0, -9.0])
        >>> exponent = fw.tensor([3.0, 2.0, 0.5, 0.5])
        >>> fw.testing.assert_close(fw.pow(x, exponent), [8.0, 9.0, 3.0, math.nan])
    """
    x, exponent = unify("pow", Numeric, x, exponent)
    return x.wrap(x.backend.pow(x.primitive, exponent.primitive))


def reciprocal(x: Tensor[Float]) -> Tensor[Float]:
    """One over `x`.

    Formula:
        1 / x

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([2.0, -4.0])
        >>> fw.testing.assert_close(fw.reciprocal(x), [0.5, -0.25])
    """
    check.kind("reciprocal", x, Float)
    return x.wrap(x.backend.reciprocal(x.primitive))


@overload
def remainder(x: Tensor[NumericT], y: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


@overload
def remainder(x: float, y: Tensor[NumericT] | float) -> Tensor[NumericT]: ...


def remainder(x: Tensor[NumericT] | float, y: Tensor[NumericT] | float) -> Tensor[NumericT]:
    """The remainder of a division rounded downwards, which has the sign of `y`.

    Args:
        x: A tensor of kind Float or Int, or a number.
        y: A tensor of kind Float or Int, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-7.0, 7.0])
        >>> y = fw.tensor([3.0, -3.0])
        >>> fw.testing.assert_close(fw.remainder(x, y), [2.0, -2.0])
    """
    x, y = unify("remainder", Numeric, x, y)
    if not (x.numel() == 0 or can_divide(y)):
        raise ValueError("remainder: integer division by zero")
    return x.wrap(x.backend.remainder(x.primitive, y.primitive))


def round(x: Tensor[NumericT], *, decimals: int = 0) -> Tensor[NumericT]:
    """The nearest number with that many decimals; a half goes to the even one.

    Formula:
        scale = 10.0 ** abs(decimals)
        # A number too large to scale has no decimals.
        rounded = where(isinf(x * scale), x, _rint(x * scale) / scale) if decimals > 0 else _rint(x / scale) * scale
        x if x.kind is Int else _rint(x) if decimals == 0 else rounded

    Args:
        x: A tensor of kind Float or Int.
        decimals: Needs `abs(decimals) <= 308`.

    Needs:
        x.kind is Float or decimals >= 0

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.5, 1.5, 2.5, -2.5])
        >>> fw.testing.assert_close(fw.round(x), [0.0, 2.0, 2.0, -2.0])
    """
    check.kind("round", x, Numeric)
    decimals = check.integer("round", "decimals", decimals)
    if not (x.kind is Float or decimals >= 0):
        raise TypeError("round: an Int cannot be rounded to tens; convert it with .float()")
    check.holds("round", builtins.abs(decimals) <= 308, "abs(decimals) <= 308", decimals=decimals)
    return x.wrap(x.backend.round(x.primitive, decimals))


def rsqrt(x: Tensor[Float]) -> Tensor[Float]:
    """One over the square root.

    Formula:
        1 / sqrt(x)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.25, 16.0])
        >>> fw.testing.assert_close(fw.rsqrt(x), [2.0, 0.25])
    """
    check.kind("rsqrt", x, Float)
    return x.wrap(x.backend.rsqrt(x.primitive))


def sign(x: Tensor[NumericT]) -> Tensor[NumericT]:
    """1 for a positive value, -1 for a negative one, and 0 for zero and NaN.

    Formula:
        where(x > 0, 1, 0) - where(x < 0, 1, 0)

    Args:
        x: A tensor of kind Float or Int.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([-2.0, 0.0, 3.0, math.nan])
        >>> fw.testing.assert_close(fw.sign(x), [-1.0, 0.0, 1.0, 0.0])
    """
    check.kind("sign", x, Numeric)
    return x.wrap(x.backend.sign(x.primitive))


def sqrt(x: Tensor[Float]) -> Tensor[Float]:
    """The square root; NaN for a negative value.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.25, 9.0])
        >>> fw.testing.assert_close(fw.sqrt(x), [0.5, 3.0])
    """
    check.kind("sqrt", x, Float)
    return x.wrap(x.backend.sqrt(x.primitive))


def square(x: Tensor[NumericT]) -> Tensor[NumericT]:
    """`x` times itself.

    Formula:
        x * x

    Args:
        x: A tensor of kind Float or Int.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-3.0, 2.0])
        >>> fw.testing.assert_close(fw.square(x), [9.0, 4.0])
    """
    check.kind("square", x, Numeric)
    return x.wrap(x.backend.square(x.primitive))


@overload
def sub(
    x: Tensor[NumericT], y: Tensor[NumericT] | float, *, alpha: Scalar = 1
) -> Tensor[NumericT]: ...


@overload
def sub(x: float, y: Tensor[NumericT] | float, *, alpha: Scalar = 1) -> Tensor[NumericT]: ...


def sub(
    x: Tensor[NumericT] | float, y: Tensor[NumericT] | float, *, alpha: Scalar = 1
) -> Tensor[NumericT]:
    """`x` less `alpha` times `y`.

    Formula:
        x - y if alpha == 1 else x - alpha * y

    Args:
        x: A tensor of kind Float or Int, or a number.
        y: A tensor of kind Float or Int, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([10.0, 20.0])
        >>> y = fw.tensor([1.0, 2.0])
        >>> fw.testing.assert_close(fw.sub(x, y), [9.0, 18.0])
    """
    x, y = unify("sub", Numeric, x, y)
    alpha = check.scalar("sub", "alpha", alpha)
    check.fits("sub", alpha, x.dtype)
    return x.wrap(x.backend.sub(x.primitive, y.primitive, alpha))


def trunc(x: Tensor[NumericT]) -> Tensor[NumericT]:
    """The whole part, rounding towards zero.

    Args:
        x: A tensor of kind Float or Int.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-1.5, 0.5, 2.75])
        >>> fw.testing.assert_close(fw.trunc(x), [-1.0, 0.0, 2.0])
    """
    check.kind("trunc", x, Numeric)
    return x.wrap(x.backend.trunc(x.primitive))


def where(
    condition: Tensor[Bool] | bool, x: Tensor[KindT] | float, y: Tensor[KindT] | float
) -> Tensor[KindT]:
    """`x` where `condition` holds, and `y` elsewhere.

    Args:
        condition: A tensor of kind Bool, or a number.
        x: A tensor of kind Float, Int or Bool, or a number.
        y: A tensor of kind Float, Int or Bool, or a number.

    Example:
        >>> import math
        >>> import framework as fw
        >>> condition = fw.tensor([True, False])
        >>> x = fw.tensor([1.0, math.nan])
        >>> y = fw.tensor([3.0, 4.0])
        >>> fw.testing.assert_close(fw.where(condition, x, y), [1.0, 4.0])
    """
    condition, x, y = unify("where", (Bool, Kind, Kind), condition, x, y)
    return condition.wrap(condition.backend.where(condition.primitive, x.primitive, y.primitive))

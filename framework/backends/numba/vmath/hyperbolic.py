"""Hyperbolic functions and their inverses, through expm1 and log1p so that nothing cancels."""

from __future__ import annotations

import math

from framework.backends.numba.vmath.basic import copysign, fma, sqrt
from framework.backends.numba.vmath.emit import Value, where
from framework.backends.numba.vmath.exponential import exponent_range, reduce, scale, small_expm1
from framework.backends.numba.vmath.floats import at_most, power_of_two
from framework.backends.numba.vmath.logarithm import log1p

# Beyond this, exp(-x) is lost beside exp(x).
_ONE_SIDED = 20
# Beyond this, 1 is lost beside x; its square is still a float32.
_HUGE = 2.0**60


def sinh(x: Value) -> Value:
    size = abs(x)
    grown = _moderate_expm1(_capped(size))
    near = 0.5 * (grown + grown / (grown + 1))
    return copysign(where(size > _ONE_SIDED, _half_exp(size), near), x)


def cosh(x: Value) -> Value:
    half = _half_exp(abs(x))
    return half + 0.25 / half


def tanh(x: Value) -> Value:
    grown = _moderate_expm1(2 * at_most(abs(x), _ONE_SIDED))
    return copysign(grown / (grown + 2), x)


def asinh(x: Value) -> Value:
    size = abs(x)
    excess = fma(size, size / (1 + sqrt(fma(size, size, 1))), size)
    return copysign(_inverse(size, excess), x)


def acosh(x: Value) -> Value:
    above = x - 1
    excess = above + sqrt(fma(above, above, 2 * above))
    return where(x < 1, math.nan, _inverse(x, excess))


def atanh(x: Value) -> Value:
    size = abs(x)
    return copysign(0.5 * log1p(2 * size / (1 - size)), x)


def _moderate_expm1(x: Value) -> Value:
    """For an x that is far from overflow."""
    n, r = reduce(x)
    factor = power_of_two(n)
    return fma(small_expm1(r), factor, factor - 1)


def _capped(x: Value) -> Value:
    return at_most(x, exponent_range(x)[1] * math.log(2))


def _half_exp(x: Value) -> Value:
    """`exp(x) / 2`, which is finite for a little longer than `exp(x)`."""
    n, r = reduce(_capped(x))
    return scale(1 + small_expm1(r), n - 1)


def _inverse(x: Value, excess: Value) -> Value:
    """`log(1 + excess)`, or `log(2 x)` where the excess may have overflowed."""
    huge = x > _HUGE
    result = log1p(where(huge, x, excess))
    return where(huge, result + math.log(2), result)

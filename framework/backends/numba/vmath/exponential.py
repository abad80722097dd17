"""Exponentials: `exp(x) = 2**n * exp(r)` for a whole n, with a polynomial for the small r."""

from __future__ import annotations

import math

from framework.backends.numba.vmath import coefficients
from framework.backends.numba.vmath.basic import fma
from framework.backends.numba.vmath.emit import Value, where
from framework.backends.numba.vmath.floats import (
    at_least,
    at_most,
    bias,
    fraction_bits,
    nearest_integer,
    polynomial,
    power_of_two,
)


def exp(x: Value) -> Value:
    low, high = (limit * math.log(2) for limit in exponent_range(x))
    n, r = reduce(at_most(at_least(x, low), high))
    series = fma(fma(polynomial(r, coefficients.EXP), r, 1), r, 1)
    # Masks put -inf into exp all the time, and Intel takes a hundred cycles to underflow.
    return scale(where(x < low, 0, series), n)


def exp2(x: Value) -> Value:
    low, high = exponent_range(x)
    n, series = exp2_parts(at_most(at_least(x, low), high))
    return scale(where(x < low, 0, series), n)


def expm1(x: Value) -> Value:
    n, r = reduce(at_most(at_least(x, -40), (bias(x) + 1.25) * math.log(2)))
    # Halved, because 2**n overflows a little before the result does.
    half = power_of_two(n - 1)
    result = fma(small_expm1(r), half, half - 0.5) * 2
    return where(abs(x) < 2.0**-60, x, result)


def exponent_range(x: Value) -> tuple[int, int]:
    """Two to these powers is well into underflow, and well into overflow."""
    return -bias(x) - fraction_bits(x) - 1, bias(x) + 3


def reduce(x: Value) -> tuple[Value, Value]:
    """n and r with `x = n * log(2) + r`. Only the low bits of n count."""
    whole, n = nearest_integer(x, 1 / math.log(2))
    head, tail = coefficients.LN_2[x.width]
    return n, fma(whole, -tail, fma(whole, -head, x))


def small_expm1(r: Value) -> Value:
    return fma(r * r, polynomial(r, coefficients.EXP), r)


def exp2_parts(x: Value) -> tuple[Value, Value]:
    """n and m with `2**x = 2**n * m`."""
    whole, n = nearest_integer(x, 1)
    r = x - whole
    return n, fma(polynomial(r, coefficients.EXP2), r, 1)


def scale(x: Value, n: Value) -> Value:
    """`x * 2**n` in two steps, so that it overflows, or rounds to a subnormal, as it should."""
    half = n >> 1
    return x * power_of_two(half) * power_of_two(n - half)

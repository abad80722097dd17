"""Powers of floats and of integers, and the root of a sum of squares."""

from __future__ import annotations

import math

from framework.backends.numba.vmath import coefficients
from framework.backends.numba.vmath.basic import copysign, fma, sqrt, trunc
from framework.backends.numba.vmath.branching import only_if, repeat, with_vector_versions
from framework.backends.numba.vmath.emit import Value, where
from framework.backends.numba.vmath.exponential import exponent_range, scale
from framework.backends.numba.vmath.floats import (
    at_least,
    at_most,
    bias,
    exact_product,
    exact_sum,
    nearest_integer,
    polynomial,
    power_of_two,
)
from framework.backends.numba.vmath.logarithm import decompose, decompose_normal


def power(x: Value, y: Value) -> Value:
    return _float_power(x, y) if x.is_float else _integer_power(x, y)


def hypot(x: Value, y: Value) -> Value:
    # Scaling by a power of two keeps the squares from overflow and underflow.
    limit = 2.0 ** (2 * bias(x) // 5)
    larger = where(abs(x) > abs(y), abs(x), abs(y))
    huge, tiny = larger > limit, larger < 1 / limit
    factor = where(huge, limit**-2, where(tiny, limit**2, x.like(1)))
    inverse = where(huge, limit**2, where(tiny, limit**-2, x.like(1)))
    across, up = x * factor, y * factor
    result = sqrt(fma(across, across, up * up)) * inverse
    return where(abs(x).equals(math.inf) | abs(y).equals(math.inf), math.inf, result)


@with_vector_versions
def _float_power(x: Value, y: Value) -> Value:
    # The commonest power is as fast as the product, and agrees with it to the last bit.
    return only_if(~y.equals(2), lambda: [_any_power(x, y)], [x * x])[0]


def _any_power(x: Value, y: Value) -> Value:
    result = (_single_power if x.width == 32 else _double_power)(abs(x), y)
    ordinary = (x > 0) & (x < math.inf) & (abs(y) < math.inf)
    return only_if(~ordinary, lambda: [_unusual_power(x, y, result)], [result])[0]


def _unusual_power(x: Value, y: Value, result: Value) -> Value:
    """`result` is `abs(x)**y` if both are finite and x is not 0."""
    size = abs(x)
    extreme = size.equals(0) | size.equals(math.inf) | abs(y).equals(math.inf)
    result = where(extreme, where((size < 1) ^ (y < 0), 0, x.like(math.inf)), result)
    whole = _is_whole(y)
    result = where(size.equals(1), 1, result)
    result = where(whole & ~_is_whole(0.5 * y), copysign(result, x), result)
    undefined = x.is_nan() | y.is_nan() | (~whole & (x < 0) & (x > -math.inf))
    return where(x.equals(1) | y.equals(0), 1, where(undefined, math.nan, result))


def _is_whole(x: Value) -> Value:
    return trunc(x).equals(x)


def _single_power(size: Value, y: Value) -> Value:
    """`2**(y * log2(size))` in float64, as the product magnifies the error of the logarithm."""
    e, f = decompose_normal(size.to_float(64))
    logarithm = fma(f, polynomial(f, coefficients.POWER_LOG2), e)
    low, high = exponent_range(size)
    exponent = at_most(at_least(y.to_float(64) * logarithm, low), high)
    whole, n = nearest_integer(exponent, 1)
    r = exponent - whole
    return (fma(polynomial(r, coefficients.POWER_EXP2), r, 1) * power_of_two(n)).to_float(32)


def _double_power(size: Value, y: Value) -> Value:
    """`exp(y * log(size))`, with each step kept as a float and the tail that it leaves."""
    logarithm, tail = _long_log(size)
    product, product_tail = exact_product(y, logarithm)
    low, high = (limit * math.log(2) for limit in exponent_range(size))
    exponent = at_most(at_least(product, low), high)
    tail = where(exponent.equals(product), fma(y, tail, product_tail), 0)

    whole, n = nearest_integer(exponent, 1 / math.log(2))
    ln_2, ln_2_tail = coefficients.LN_2[64]
    r, tail = fma(whole, -ln_2, exponent), fma(whole, -ln_2_tail, tail)
    linear, linear_tail = exact_sum(r.like(1), r)
    curve = r * r * polynomial(r, coefficients.EXP)
    return scale(linear + (curve + fma(tail, linear + curve, linear_tail)), n)


def _long_log(x: Value) -> tuple[Value, Value]:
    """log(x) to about 64 bits, as `e * log(2) + 2 s + 2/3 s**3 + ...` with `s = f / (2 + f)`."""
    e, f = decompose(x)
    divisor, divisor_tail = exact_sum(f.like(2), f)
    inverse = 1 / divisor
    s = f * inverse
    s_tail = fma(-s, divisor_tail, fma(-s, divisor, f)) * inverse

    square, square_tail = exact_product(s, s)
    cube, cube_tail = exact_product(square, s)
    two_thirds, two_thirds_tail = coefficients.TWO_THIRDS
    cubic, tail = exact_product(cube, two_thirds)
    tail = fma(fma(square_tail, s, cube_tail), two_thirds, fma(cube, two_thirds_tail, tail))
    # The series has the slope 2 / (1 - s**2).
    tail = fma(2 * s_tail, fma(square, 1 + square, 1), tail)

    ln_2, ln_2_tail = coefficients.LN_2[64]
    total, total_tail = exact_product(e, ln_2)
    tail = tail + fma(e, ln_2_tail, total_tail)
    for term in (2 * s, cubic, cube * square * polynomial(square, coefficients.POWER_ATANH)):
        total, total_tail = exact_sum(total, term)
        tail = tail + total_tail
    return total, tail


def _integer_power(x: Value, y: Value) -> Value:
    """By repeated squaring. A negative power is rounded towards zero."""

    def step(product: Value, square: Value, bits: Value) -> tuple[Value, Value, Value]:
        return where((bits & 1).equals(1), product * square, product), square * square, bits >> 1

    start = x.like(1), x, where(y < 0, y & 1, y)
    product, _, _ = repeat(step, start, until=lambda product, square, bits: bits.equals(0))
    unit = x.equals(1) | x.equals(-1)
    return where((y < 0) & ~unit, 0, product)

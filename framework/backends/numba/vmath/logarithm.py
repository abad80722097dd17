"""Logarithms: `x = 2**e * (1 + f)` with 1 + f between sqrt(1/2) and sqrt(2), and a series in f."""

from __future__ import annotations

import math

from framework.backends.numba.vmath import coefficients
from framework.backends.numba.vmath.basic import fma
from framework.backends.numba.vmath.emit import Value, where
from framework.backends.numba.vmath.floats import bias, fraction_bits, polynomial, power_of_two


def log(x: Value) -> Value:
    e, f = decompose(x)
    return _with_edges(x, fma(e, math.log(2), _small_log1p(f)))


def log2(x: Value) -> Value:
    e, f = decompose(x)
    return _with_edges(x, fma(_small_log1p(f), 1 / math.log(2), e))


def log10(x: Value) -> Value:
    e, f = decompose(x)
    head, tail = coefficients.LOG10_2[x.width]
    return _with_edges(x, fma(e, head, fma(_small_log1p(f), math.log10(math.e), e * tail)))


def log1p(x: Value) -> Value:
    e = _exponent(1 + x)
    # f is x / 2**e + (1 / 2**e - 1), which keeps the bits that 1 + x rounds away.
    f = _divided(x, e) + fma(power_of_two(2 - e), 0.25, -1)
    result = fma(e.to_float(x.width), math.log(2), _small_log1p(f))
    return where(x.equals(0), x, _with_edges(1 + x, result))


def decompose(x: Value) -> tuple[Value, Value]:
    """e and f, both floats, of a positive finite x."""
    subnormal = x < 2.0 ** (1 - bias(x))
    e, f = decompose_normal(where(subnormal, x * 2.0 ** fraction_bits(x), x))
    return where(subnormal, e - fraction_bits(x), e), f


def decompose_normal(x: Value) -> tuple[Value, Value]:
    e = _exponent(x)
    return e.to_float(x.width), _divided(x, e) - 1


def _with_edges(x: Value, result: Value) -> Value:
    """`result` where x is positive and finite, and elsewhere what any logarithm of x is."""
    edge = where(x.equals(0), -math.inf, where(x < 0, math.nan, x))
    return where((x > 0) & (x < math.inf), result, edge)


def _exponent(x: Value) -> Value:
    return (x.bits() - x.like(math.sqrt(0.5)).bits()) >> fraction_bits(x)


def _divided(x: Value, e: Value) -> Value:
    return (x.bits() - (e << fraction_bits(x))).from_bits()


def _small_log1p(f: Value) -> Value:
    if f.width == 32:
        return fma(f * f, polynomial(f, coefficients.LOG), f)
    # 2 atanh(s) takes a third of the terms. Its 2 s is f - s * f, which starts from an exact f.
    s = f / (2 + f)
    square = s * s
    return fma(s, fma(square, polynomial(square, coefficients.ATANH), -f), f)

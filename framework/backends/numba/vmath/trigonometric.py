"""Sine, cosine and tangent, from the sine and cosine of the angle to the nearest axis."""

from __future__ import annotations

from framework.backends.numba.vmath import coefficients, quadrants
from framework.backends.numba.vmath.basic import fma
from framework.backends.numba.vmath.branching import with_vector_versions
from framework.backends.numba.vmath.emit import Value, where
from framework.backends.numba.vmath.floats import odd_series, polynomial


@with_vector_versions
def sin(x: Value) -> Value:
    n, sine, cosine = _on_axis(x)
    return _flip(where(_is_even(n), sine, cosine), (n << (x.width - 2)) ^ x.bits())


@with_vector_versions
def cos(x: Value) -> Value:
    n, sine, cosine = _on_axis(x)
    return _flip(where(_is_even(n), cosine, sine), (n + 1) << (x.width - 2))


@with_vector_versions
def tan(x: Value) -> Value:
    n, sine, cosine = _on_axis(x)
    even = _is_even(n)
    return _flip(where(even, sine, -cosine) / where(even, cosine, sine), x.bits())


def _on_axis(x: Value) -> tuple[Value, Value, Value]:
    """n, sin(r) and cos(r) for `abs(x) = n * pi/2 + r`."""
    n, r = quadrants.reduce(abs(x))
    square = r * r
    cosine = fma(square, polynomial(square, coefficients.COS), 1)
    return n, odd_series(r, coefficients.SIN), cosine


def _is_even(n: Value) -> Value:
    return (n & 1).equals(0)


def _flip(x: Value, sign: Value) -> Value:
    """x, negated where the integer `sign` is negative."""
    return (x.bits() ^ (sign & -(1 << (x.width - 1)))).from_bits()

"""Quotients rounded down, and exact remainders. An integer divided by zero gives 0, as in NumPy."""

from __future__ import annotations

import math

from framework.backends.numba.vmath.basic import copysign, floor, fma, trunc
from framework.backends.numba.vmath.branching import only_if, with_vector_versions
from framework.backends.numba.vmath.emit import Value, where
from framework.backends.numba.vmath.floats import fraction_bits


def fmod(x: Value, y: Value) -> Value:
    """The remainder that has the sign of x."""
    if x.is_float:
        return _float_fmod(x, y)
    return where(y.equals(0), 0, x - _truncated_quotient(x, y) * y)


def remainder(x: Value, y: Value) -> Value:
    """The remainder that has the sign of y."""
    rest = fmod(x, y)
    rest = where(_signs_differ(rest, y), rest + y, rest)
    return copysign(rest, y) if x.is_float else rest


def floor_divide(x: Value, y: Value) -> Value:
    rest = fmod(x, y)
    quotient = (x - rest) / y if x.is_float else _truncated_quotient(x, y)
    quotient = where(_signs_differ(rest, y), quotient - 1, quotient)
    if not x.is_float:
        return where(y.equals(0), 0, quotient)
    # The quotient is whole but for its rounding errors. `floor(x / y)` would make 1 // 0.1 ten.
    whole = floor(quotient)
    whole = where(quotient - whole > 0.5, whole + 1, whole)
    return where(y.equals(0), x / y, copysign(whole, x / y))


@with_vector_versions
def _float_fmod(x: Value, y: Value) -> Value:
    size, divisor = abs(x), abs(y)
    quotient = trunc(size / divisor)
    # Exact while the quotient fits a significand. It may have been rounded up to the next integer.
    rest = fma(-quotient, divisor, size)
    rest = copysign(where(rest < 0, rest + divisor, rest), x)
    easy = (quotient < 2.0 ** fraction_bits(x)) & (divisor < math.inf)
    return only_if(~easy, lambda: [x % y], [rest])[0]


def _signs_differ(rest: Value, y: Value) -> Value:
    return ~rest.equals(0) & ((rest < 0) ^ (y < 0))


def _truncated_quotient(x: Value, y: Value) -> Value:
    """The processor traps on a division by 0, and on the lowest integer divided by -1."""
    if not x.signed:
        return x / where(y.equals(0), 1, y)
    return where(y.equals(-1), -x, x / where(y.equals(0) | y.equals(-1), 1, y))

"""Quotients rounded down, and exact remainders. An integer divided by zero gives 0, as in NumPy."""

from __future__ import annotations

from framework.backends.numba.vmath.basic import copysign, floor
from framework.backends.numba.vmath.emit import Value, call, where


def fmod(x: Value, y: Value) -> Value:
    """The remainder that has the sign of x."""
    if x.is_float:
        return call("fmod", x, y)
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


def _signs_differ(rest: Value, y: Value) -> Value:
    return ~rest.equals(0) & ((rest < 0) ^ (y < 0))


def _truncated_quotient(x: Value, y: Value) -> Value:
    """The processor traps on a division by 0, and on the lowest integer divided by -1."""
    if not x.signed:
        return x / where(y.equals(0), 1, y)
    return where(y.equals(-1), -x, x / where(y.equals(0) | y.equals(-1), 1, y))

"""What the approximations share: the layout of a float, polynomials and exact products."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from framework.backends.numba.vmath.basic import fma
from framework.backends.numba.vmath.emit import Operand, Value, where


def fraction_bits(x: Value) -> int:
    return 23 if x.width == 32 else 52


def bias(x: Value) -> int:
    """What the exponent field holds for 1.0, which is also the largest exponent."""
    return 127 if x.width == 32 else 1023


def at_most(x: Value, limit: float) -> Value:
    """NaN stays NaN."""
    return where(x > limit, limit, x)


def at_least(x: Value, limit: float) -> Value:
    return where(x < limit, limit, x)


def nearest_integer(x: Value, factor: Operand) -> tuple[Value, Value]:
    """`x * factor` rounded to a whole float, and an integer whose low bits are that number's.

    The product must be below `2**(fraction_bits - 1)`.
    """
    # In a sum of this size, the last bit is worth 1.
    offset = 1.5 * 2 ** fraction_bits(x)
    shifted = fma(x, factor, offset)
    return shifted - offset, shifted.bits()


def power_of_two(n: Value) -> Value:
    """`2**n` as a normal float. Only as many low bits of n count as a sign and exponent have."""
    model = n.from_bits()
    return ((n + bias(model)) << fraction_bits(model)).from_bits()


def polynomial(x: Value, table: Mapping[int, Sequence[float]]) -> Value:
    *lower, highest = table[x.width]
    total = x.like(highest)
    for coefficient in reversed(lower):
        total = fma(total, x, coefficient)
    return total


def odd_series(x: Value, table: Mapping[int, Sequence[float]]) -> Value:
    """`x + x**3 P(x**2)`."""
    square = x * x
    return fma(x, square * polynomial(square, table), x)


def exact_product(x: Value, y: Operand) -> tuple[Value, Value]:
    """The rounded product, and what the rounding left out."""
    product = x * y
    return product, fma(x, y, -product)


def exact_sum(larger: Value, smaller: Value) -> tuple[Value, Value]:
    """The rounded sum, and what the rounding left out. `larger` may also be zero."""
    total = larger + smaller
    return total, (larger - total) + smaller

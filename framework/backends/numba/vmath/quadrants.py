"""`x = n * pi/2 + r` for any finite x, with r accurate however near x is to a multiple of pi/2.

An ordinary x has n * pi/2 taken off in three parts. A huge one is multiplied by 2/pi, whose leading
bits add only whole turns, so its exponent picks the bits that matter.
"""

from __future__ import annotations

import math

from framework.backends.numba.vmath import coefficients
from framework.backends.numba.vmath.basic import fma
from framework.backends.numba.vmath.branching import only_if
from framework.backends.numba.vmath.emit import Value, where
from framework.backends.numba.vmath.floats import nearest_integer

_HUGE = {32: 2.0**20, 64: 2.0**40}
_LOW_HALF = 2**32 - 1


def reduce(size: Value) -> tuple[Value, Value]:
    """n, of which the two low bits count, and an r within 1 of zero. `size` is not negative."""
    whole, n = nearest_integer(size, 2 / math.pi)
    r = size
    for part in coefficients.HALF_PI[size.width]:
        r = fma(whole, -part, r)
    reduce_huge = _reduce_single if size.width == 32 else _reduce_double
    n, r = only_if(size > _HUGE[size.width], lambda: reduce_huge(size), (n, r))
    return n, r


def _reduce_single(size: Value) -> tuple[Value, Value]:
    wide = size.to_float(64)
    head, tail = map(wide.like, coefficients.TWO_OVER_PI)
    for start, later_head, later_tail in coefficients.TWO_OVER_PI_FROM:
        reached = size >= 2.0**start
        head, tail = where(reached, later_head, head), where(reached, later_tail, tail)
    whole, n = nearest_integer(wide, head)
    fraction = fma(wide, tail, fma(wide, head, -whole))
    return n.low_bits(32), (fraction * (math.pi / 2)).to_float(32)


def _reduce_double(size: Value) -> tuple[Value, Value]:
    bits = size.bits().as_unsigned()
    significand = (bits & (2**52 - 1)) | 2**52
    first, second, third = _window((bits >> 52) - 1023)
    # size * 2/pi modulo 4, in 128 bits of which two come before the point.
    middle = significand * second
    low = middle + _high_product(significand, third)
    high = significand * first + _high_product(significand, second)
    # The low word is read as signed, so that a small negative fraction does not cancel.
    high = where(low < middle, high + 1, high) + (low >> 63)
    n = (high + 2**61) >> 62
    r = _radians((high - (n << 62)).as_signed(), low.as_signed())
    return n.as_signed(), where(size < math.inf, r, math.nan)


def _window(exponent: Value) -> list[Value]:
    """The 192 bits of 2/pi that matter to a float with this exponent, from 0 to 1023."""
    words = [exponent.like(word) for word in coefficients.TWO_OVER_PI_WORDS]
    for step in (8, 4, 2, 1):
        stays = (exponent & (64 * step)).equals(0)
        words = [where(stays, *pair) for pair in zip(words, words[step:], strict=False)]
    shift = exponent & 63
    pairs = zip(words, words[1:], strict=False)
    return [(word << shift) | (following >> 1 >> (63 - shift)) for word, following in pairs]


def _high_product(significand: Value, word: Value) -> Value:
    """The high word of a product, from the products of halves that vector units have."""
    top, bottom = significand >> 32, significand & _LOW_HALF
    upper, lower = word >> 32, word & _LOW_HALF
    cross = bottom * upper
    carried = top * lower + ((bottom * lower) >> 32) + (cross & _LOW_HALF)
    return top * upper + (cross >> 32) + (carried >> 32)


def _radians(high: Value, low: Value) -> Value:
    """`(high + low / 2**64) / 2**62` quarter turns."""
    leading = high.to_float(64)
    trailing = fma(low.to_float(64), 2.0**-64, (high - leading.to_integer()).to_float(64))
    head, tail = (part * 2.0**-62 for part in coefficients.HALF_PI[64][:2])
    return fma(leading, head, fma(leading, tail, trailing * head))

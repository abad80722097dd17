"""The inverse sine, cosine and tangent: a series near zero, and reflections of it elsewhere."""

from __future__ import annotations

from framework.backends.numba.vmath import coefficients
from framework.backends.numba.vmath.basic import copysign, fma, sqrt
from framework.backends.numba.vmath.emit import Value, where
from framework.backends.numba.vmath.floats import odd_series, polynomial


def asin(x: Value) -> Value:
    near, angle = _folded_asin(abs(x))
    return copysign(where(near, angle, _short_of(1, 2 * angle)), x)


def acos(x: Value) -> Value:
    near, angle = _folded_asin(abs(x))
    far = where(x < 0, _short_of(2, 2 * angle), 2 * angle)
    return where(near, _short_of(1, copysign(angle, x)), far)


def atan(x: Value) -> Value:
    size = abs(x)
    steep = size > 1
    angle = odd_series(where(steep, 1 / size, size), coefficients.ATAN)
    return copysign(where(steep, _short_of(1, angle), angle), x)


def atan2(y: Value, x: Value) -> Value:
    rise, run = abs(y), abs(x)
    steep = rise > run
    slope = where(steep, run, rise) / where(steep, rise, run)
    # 0 / 0 counts as flat, and inf / inf as the diagonal.
    slope = where(rise.equals(run), where(run.equals(0), run, 1), slope)
    angle = odd_series(slope, coefficients.ATAN)
    flat = where(x.bits() < 0, _short_of(2, angle), angle)
    return copysign(where(steep, _short_of(1, copysign(angle, x)), flat), y)


def _folded_asin(size: Value) -> tuple[Value, Value]:
    """Whether `size` is at most 1/2; and if so its asin, else half of its acos."""
    near = size <= 0.5
    square = where(near, size * size, fma(size, -0.5, 0.5))
    sine = where(near, size, sqrt(square))
    return near, fma(sine, square * polynomial(square, coefficients.ASIN), sine)


def _short_of(quarter_turns: int, angle: Value) -> Value:
    head, tail, _ = coefficients.HALF_PI[angle.width]
    return quarter_turns * head - (angle - quarter_turns * tail)

"""Finding a step along a line that meets the strong Wolfe conditions, as in Nocedal and Wright, 3.5."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

_DECREASE, _CURVATURE = 1e-4, 0.9
_LEAST_MOVE = 1e-9


class Point(NamedTuple):
    step: float
    loss: float
    slope: float
    gradient: Any


def _least_between(a: Point, b: Point, low: float, high: float) -> float:
    """Where the cubic through two points is least, within bounds."""
    a, b = sorted([a, b], key=lambda point: point.step)
    if a.step < b.step:
        bend = a.slope + b.slope - 3 * (a.loss - b.loss) / (a.step - b.step)
        if 0 <= (square := bend * bend - a.slope * b.slope) < math.inf:
            root = math.sqrt(square)
            if spread := b.slope - a.slope + 2 * root:
                best = b.step - (b.step - a.step) * (b.slope + root - bend) / spread
                return min(max(best, low), high)
    return (low + high) / 2


def strong_wolfe(
    at: Callable[[float], Point], start: Point, step: float, reach: float, most: int
) -> Point:
    """The best point of at most `most` more than the first. A step of 1 moves a parameter by `reach`."""

    def is_too_far(point: Point) -> bool:
        return not point.loss <= start.loss + _DECREASE * point.step * start.slope

    def is_flat(point: Point) -> bool:
        return abs(point.slope) <= -_CURVATURE * start.slope

    # Go further until a good point must lie between two.
    before, point, used = start, at(step), 0
    while used < most and not (is_too_far(point) or used > 1 and point.loss >= before.loss):
        if is_flat(point):
            return point
        if point.slope >= 0:
            break
        least = point.step + 0.01 * (point.step - before.step)
        before, point = point, at(_least_between(before, point, least, 10 * point.step))
        used += 1
    before = start if used >= most else before
    best, other = (point, before) if point.loss < before.loss else (before, point)

    crept = False
    for _ in range(most - used):
        low, high = sorted([best.step, other.step])
        if (high - low) * reach < _LEAST_MOVE:
            break
        step, margin = _least_between(best, other, low, high), (high - low) / 10
        # One point may lie close to an end, but not two in a row.
        is_close = min(high - step, step - low) < margin
        if is_close and (crept or not low < step < high):
            step, is_close = high - margin if high - step < step - low else low + margin, False
        crept, point = is_close, at(step)
        if is_too_far(point) or point.loss >= best.loss:
            best, other = (point, best) if point.loss < best.loss else (best, point)
        elif is_flat(point):
            return point
        else:
            best, other = point, best if point.slope * (other.step - best.step) >= 0 else other
    return best

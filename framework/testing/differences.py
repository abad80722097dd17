"""Finite differences that know how far they can be trusted."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from framework.trait.dtypes import Array

STEP = 2.0**-20
_TOLERANCE = 1e-6
_ROUNDING = 64 * float(np.finfo(np.float64).eps) / STEP


@dataclass(frozen=True)
class Slope:
    value: Array
    error: Array
    smooth: Array  # false at a kink, a jump or a pole, and where the function is not finite

    def rejects(self, claimed: Any) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(self.smooth & ~(np.abs(claimed - self.value) <= self.error))


def slope_at_zero(function: Callable[[float], Any], magnitude: Any = 0.0) -> Slope:
    """The derivative of each element of `function(t)`. `magnitude` is that of what it sums."""
    values = [np.asarray(function(STEP * k), np.float64) for k in (-2, -1, 0, 1, 2)]
    with np.errstate(all="ignore"):
        far_left, left, centre, right, far_right = values
        near, far = (right - left) / (2 * STEP), (far_right - far_left) / (4 * STEP)
        # One-sided slopes of the second order, which agree wherever the first derivative exists.
        forward = (4 * right - 3 * centre - far_right) / (2 * STEP)
        backward = (3 * centre - 4 * left + far_left) / (2 * STEP)
        doubt = np.abs(forward - backward) + np.abs(near - far)
        noise = _ROUNDING * (np.abs(centre) + magnitude)
        smooth = np.isfinite(doubt) & (doubt <= 1e-4 * (1 + np.abs(near)) + noise)
        return Slope(near, 2 * doubt + noise + _TOLERANCE * (1 + np.abs(near)), smooth)

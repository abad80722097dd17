"""The numpy kernels for the cumulative ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.numpy.runtime.folds import fold_kernel, scan
from framework.backends.numpy.runtime.kernel import Values, elementwise, stored_dtype
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class CumulativeKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @elementwise
    def _carry(
        self, total: Array, level: Array, earlier: Array, earlier_level: Array, binary: bool
    ) -> Values:
        if binary:
            gap = earlier_level - level
            exp2_gap = np.exp2(gap)
            chosen = np.where((exp2_gap == 0) & np.invert(np.abs(earlier) < math.inf), 0, earlier)
            selected = np.where(
                (earlier == 0) & np.invert(np.abs(exp2_gap) < math.inf), 0, exp2_gap
            )
            return total + chosen * selected
        gap = earlier_level - level
        exp_gap = np.exp(gap)
        chosen = np.where((exp_gap == 0) & np.invert(np.abs(earlier) < math.inf), 0, earlier)
        selected = np.where((earlier == 0) & np.invert(np.abs(exp_gap) < math.inf), 0, exp_gap)
        return total + chosen * selected

    @elementwise
    def _ldexp(self, x: Array, power: Array) -> Values:
        held = np.minimum(
            np.maximum(power, -(2400 if stored_dtype(x) == "float64" else 300)),
            2400 if stored_dtype(x) == "float64" else 300,
        )
        third = np.trunc(held / 3)
        exp2_third = np.exp2(third)
        return x * exp2_third * exp2_third * np.exp2(held - 2 * third)

    @fold_kernel
    def _running_extreme(self, x: Array, dim: int, largest: bool) -> Array:
        if largest:
            return scan(x, np.maximum, dim)
        return scan(x, np.minimum, dim)

    @fold_kernel
    def cumprod(self, x: Array, dim: int) -> Array:
        return scan(x, lambda lhs, rhs: lhs * rhs, dim)

    @fold_kernel
    def cumsum(self, x: Array, dim: int) -> Array:
        return scan(x, lambda lhs, rhs: lhs + rhs, dim)

    @fold_kernel
    def logcumsumexp(self, x: Array, dim: int) -> Array:
        def combine(lhs: Array, rhs: Array) -> Values:
            exp_term = np.exp(-np.where(lhs == rhs, 0, np.abs(lhs - rhs)))
            return np.maximum(lhs, rhs) + np.log1p(exp_term)

        return scan(x, combine, dim)

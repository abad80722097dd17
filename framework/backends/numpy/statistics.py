"""The numpy kernels for the statistics ops."""

from __future__ import annotations

import numpy as np

from framework.backends.numpy.runtime.folds import fold, fold_kernel
from framework.backends.numpy.runtime.kernel import Values, elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class StatisticsKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @elementwise
    def _half_gap(self, x: Array, y: Array) -> Values:
        return x * 0.5 - y * 0.5

    @fold_kernel
    def nansum(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Values:
        return fold(
            x,
            lambda lhs, rhs: lhs + rhs,
            dim,
            keepdim,
            init=0,
            map=lambda x: np.where(x != x, 0, x),
        )

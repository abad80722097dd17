"""The numpy kernels for the exponential ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.numpy.runtime import special
from framework.backends.numpy.runtime.kernel import Values, elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class ExponentialKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @elementwise
    def _share(self, x: Array, level: Array) -> Values:
        exp_term = np.exp(np.where((x == math.inf) & (level == math.inf), 0, x - level))
        return np.where(x == -math.inf, 0, exp_term)

    @elementwise
    def erf(self, x: Array) -> Values:
        return special.erf(x)

    @elementwise
    def erfc(self, x: Array) -> Values:
        return special.erfc(x)

    @elementwise
    def exp(self, x: Array) -> Values:
        return np.exp(x)

    @elementwise
    def exp2(self, x: Array) -> Values:
        return np.exp2(x)

    @elementwise
    def expm1(self, x: Array) -> Values:
        return np.expm1(x)

    @elementwise
    def log(self, x: Array) -> Values:
        return np.log(x)

    @elementwise
    def log10(self, x: Array) -> Values:
        return np.log10(x)

    @elementwise
    def log1p(self, x: Array) -> Values:
        return np.log1p(x)

    @elementwise
    def log2(self, x: Array) -> Values:
        return np.log2(x)

    @elementwise
    def logaddexp(self, x: Array, y: Array) -> Values:
        gap = np.where(x == y, 0, np.abs(x - y))
        return np.maximum(x, y) + np.log1p(np.exp(-gap))

    @elementwise
    def logit(self, x: Array, eps: float | None) -> Values:
        if eps is None:
            return np.log(x / (1 - x))
        p = np.where(x < eps, eps, np.where(x > 1 - eps, 1 - eps, x))
        return np.log(p / (1 - p))

    @elementwise
    def xlogy(self, x: Array, y: Array) -> Values:
        return np.where((x == 0) & np.invert(y != y), 0, x * np.log(y))

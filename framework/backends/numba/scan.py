"""The numba kernels for the scan ops."""

from __future__ import annotations

from framework.backends.numba import vmath
from framework.backends.numba.loops.extremes import running_extreme
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.folds import Step, scan
from framework.backends.numba.runtime.jit import Number
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def _running_extreme_scalar_combine(lhs: Number, rhs: Number) -> Number:
    return vmath.minimum(lhs, rhs)


@elementwise
def _running_extreme_scalar_combine_largest(lhs: Number, rhs: Number) -> Number:
    return vmath.maximum(lhs, rhs)


@elementwise
def cumprod_scalar_combine(lhs: Number, rhs: Number) -> Number:
    return lhs * rhs


@elementwise
def cumsum_scalar_combine(lhs: Number, rhs: Number) -> Number:
    return lhs + rhs


@elementwise
def logcumsumexp_scalar_combine(lhs: float, rhs: float) -> float:
    real = type(lhs)
    exp_term = vmath.exp(-vmath.where(lhs == rhs, real(0), abs(lhs - rhs)))
    return vmath.maximum(lhs, rhs) + vmath.log1p(exp_term)


class ScanKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _running_extreme(self, x: Array, dim: int, largest: bool) -> Array:
        if largest:
            return scan([x], dim, combine=Step(_running_extreme_scalar_combine_largest))
        return scan([x], dim, combine=Step(_running_extreme_scalar_combine))

    def _running_extreme_index(self, x: Array, dim: int, largest: bool) -> Array | None:
        return running_extreme(x, dim, largest)

    def cumprod(self, x: Array, dim: int) -> Array:
        return scan([x], dim, combine=Step(cumprod_scalar_combine))

    def cumsum(self, x: Array, dim: int) -> Array:
        return scan([x], dim, combine=Step(cumsum_scalar_combine))

    def logcumsumexp(self, x: Array, dim: int) -> Array:
        return scan([x], dim, combine=Step(logcumsumexp_scalar_combine))

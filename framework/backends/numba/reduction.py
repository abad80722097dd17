"""The numba kernels for the reduction ops."""

from __future__ import annotations

from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.folds import Step, fold
from framework.backends.numba.runtime.jit import Number
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def sum_scalar_combine(lhs: Number, rhs: Number) -> Number:
    return lhs + rhs


class ReductionKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def sum(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Array:
        return fold([x], dim, keepdim, combine=Step(sum_scalar_combine), init=0)

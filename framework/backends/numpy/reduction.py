"""The numpy kernels for the reduction ops."""

from __future__ import annotations

from framework.backends.numpy.runtime.folds import fold
from framework.backends.numpy.runtime.kernel import Values, kernel
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class ReductionKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @kernel
    def sum(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Values:
        return fold(x, lambda lhs, rhs: lhs + rhs, dim, keepdim, init=0)

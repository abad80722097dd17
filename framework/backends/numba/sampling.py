"""The numba kernels for the sampling ops."""

from __future__ import annotations

from framework.backends.numba.loops.random_flags import bernoulli
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, DType
from framework.trait.registry import get_backend


class SamplingKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _bernoulli(self, size: tuple[int, ...], p: float) -> Array | None:
        return bernoulli(size, p)

    def _randint(self, low: int, high: int, size: tuple[int, ...], dtype: DType) -> Array:
        numpy: Backend[Array] = get_backend("numpy")
        return numpy._randint(low, high, size, dtype)

    def rand(self, size: tuple[int, ...], dtype: DType) -> Array:
        numpy: Backend[Array] = get_backend("numpy")
        return numpy.rand(size, dtype)

    def randn(self, size: tuple[int, ...], dtype: DType) -> Array:
        numpy: Backend[Array] = get_backend("numpy")
        return numpy.randn(size, dtype)

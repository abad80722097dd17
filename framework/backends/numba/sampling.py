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
        result: Array = get_backend("numpy")._randint(low, high, size, dtype)
        return result

    def rand(self, size: tuple[int, ...], dtype: DType) -> Array:
        result: Array = get_backend("numpy").rand(size, dtype)
        return result

    def randn(self, size: tuple[int, ...], dtype: DType) -> Array:
        result: Array = get_backend("numpy").randn(size, dtype)
        return result

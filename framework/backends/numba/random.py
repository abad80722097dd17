"""The numba kernels for the random ops."""

from __future__ import annotations

from framework.backends.numba import vmath
from framework.backends.numba.loops.random_flags import bernoulli
from framework.backends.numba.runtime.elementwise import elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, DType
from framework.trait.registry import get_backend


@elementwise
def _drop_scalar(x: float, kept: bool, scale: float) -> float:
    real = type(x)
    return vmath.where(kept, x * scale, real(0))


class RandomKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _bernoulli(self, size: tuple[int, ...], p: float) -> Array | None:
        return bernoulli(size, p)

    def _drop(self, x: Array, kept: Array, scale: float) -> Array:
        return _drop_scalar(x, kept, scale)

    def _randint(self, low: int, high: int, size: tuple[int, ...], dtype: DType) -> Array:
        result: Array = get_backend("numpy")._randint(low, high, size, dtype)
        return result

    def rand(self, size: tuple[int, ...], dtype: DType) -> Array:
        result: Array = get_backend("numpy").rand(size, dtype)
        return result

    def randn(self, size: tuple[int, ...], dtype: DType) -> Array:
        result: Array = get_backend("numpy").randn(size, dtype)
        return result

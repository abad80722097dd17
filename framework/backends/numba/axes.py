"""The numba kernels for the axes ops."""

from __future__ import annotations

from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.registry import get_backend


class AxesKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _flip(self, x: Array, dims: tuple[int, ...]) -> Array:
        result: Array = get_backend("numpy")._flip(x, dims)
        return result

    def _permute(self, x: Array, dims: tuple[int, ...]) -> Array:
        result: Array = get_backend("numpy")._permute(x, dims)
        return result

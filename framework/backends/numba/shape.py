"""The numba kernels for the shape ops."""

from __future__ import annotations

from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.registry import get_backend


class ShapeKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _expand(self, x: Array, size: tuple[int, ...]) -> Array:
        numpy: Backend[Array] = get_backend("numpy")
        return numpy._expand(x, size)

    def _reshape(self, x: Array, shape: tuple[int, ...]) -> Array:
        numpy: Backend[Array] = get_backend("numpy")
        return numpy._reshape(x, shape)

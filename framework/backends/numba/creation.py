"""The numba kernels for the creation ops."""

from __future__ import annotations

from framework.trait.backend import Backend
from framework.trait.dtypes import Array, DType, Scalar
from framework.trait.registry import get_backend


class CreationKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def cast(self, x: Array, dtype: DType) -> Array:
        numpy: Backend[Array] = get_backend("numpy")
        return numpy.cast(x, dtype)

    def full(self, size: tuple[int, ...], fill_value: Scalar, dtype: DType) -> Array:
        numpy: Backend[Array] = get_backend("numpy")
        return numpy.full(size, fill_value, dtype)

"""The numba kernels for the linalg ops."""

from __future__ import annotations

from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.registry import get_backend


class LinalgKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _matmul(self, a: Array, b: Array, transpose_a: bool, transpose_b: bool) -> Array:
        numpy: Backend[Array] = get_backend("numpy")
        return numpy._matmul(a, b, transpose_a, transpose_b)

"""The numba kernels for the linalg ops."""

from __future__ import annotations

from framework.backends.numba.loops import products
from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.registry import get_backend


class LinalgKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _matmul(self, a: Array, b: Array, transpose_a: bool, transpose_b: bool) -> Array:
        a, b = a.mT if transpose_a else a, b.mT if transpose_b else b
        if products.is_worthwhile(a, b):
            return products.matmul(a, b)
        numpy: Backend[Array] = get_backend("numpy")
        return numpy._matmul(a, b, False, False)

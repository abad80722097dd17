"""The numba kernels for the factorization ops."""

from __future__ import annotations

from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.registry import get_backend


class FactorizationKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _cholesky(self, x: Array) -> tuple[Array, Array]:
        parts: tuple[Array, Array] = get_backend("numpy")._cholesky(x)
        return parts

    def _cofactors(self, x: Array) -> Array:
        numpy: Backend[Array] = get_backend("numpy")
        return numpy._cofactors(x)

    def _qr(self, x: Array, complete: bool) -> tuple[Array, Array]:
        parts: tuple[Array, Array] = get_backend("numpy")._qr(x, complete)
        return parts

    def _solve(self, a: Array, b: Array) -> tuple[Array, Array]:
        parts: tuple[Array, Array] = get_backend("numpy")._solve(a, b)
        return parts

    def det(self, x: Array) -> Array:
        numpy: Backend[Array] = get_backend("numpy")
        return numpy.det(x)

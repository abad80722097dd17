"""The numba kernels for the factorization ops."""

from __future__ import annotations

from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.registry import get_backend


class FactorizationKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _cholesky(self, x: Array) -> tuple[Array, Array]:
        result: tuple[Array, Array] = get_backend("numpy")._cholesky(x)
        return result

    def _cofactors(self, x: Array) -> Array:
        result: Array = get_backend("numpy")._cofactors(x)
        return result

    def _qr(self, x: Array, complete: bool) -> tuple[Array, Array]:
        result: tuple[Array, Array] = get_backend("numpy")._qr(x, complete)
        return result

    def _solve(self, a: Array, b: Array) -> tuple[Array, Array]:
        result: tuple[Array, Array] = get_backend("numpy")._solve(a, b)
        return result

    def det(self, x: Array) -> Array:
        result: Array = get_backend("numpy").det(x)
        return result

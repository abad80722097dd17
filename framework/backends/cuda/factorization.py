"""The cuda kernels for the factorization ops."""

from __future__ import annotations

from framework.backends.cuda.kernels import factorization
from framework.backends.cuda.runtime.array import DeviceArray, empty
from framework.backends.cuda.runtime.copies import convert
from framework.trait.backend import Backend


class FactorizationKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _cholesky(self, x: DeviceArray) -> tuple[DeviceArray, DeviceArray]:
        return factorization.cholesky(x)

    def _cofactors(self, x: DeviceArray) -> DeviceArray:
        return factorization.cofactors(x)

    def _qr(self, x: DeviceArray, complete: bool) -> tuple[DeviceArray, DeviceArray]:
        return factorization.qr(x, complete)

    def _solve(self, a: DeviceArray, b: DeviceArray) -> tuple[DeviceArray, DeviceArray]:
        x, _, singular = factorization.solve(a, b)
        return convert(x, a.dtype), singular

    def det(self, x: DeviceArray) -> DeviceArray:
        _, determinants, _ = factorization.solve(x, empty((*x.shape[:-1], 0), x.dtype))
        return convert(determinants, x.dtype)

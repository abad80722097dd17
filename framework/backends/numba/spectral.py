"""The numba kernels for the spectral ops."""

from __future__ import annotations

from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.registry import get_backend


class SpectralKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _irfft(self, real: Array, imaginary: Array, n: int) -> Array:
        result: Array = get_backend("numpy")._irfft(real, imaginary, n)
        return result

    def _rfft(self, x: Array) -> tuple[Array, Array]:
        result: tuple[Array, Array] = get_backend("numpy")._rfft(x)
        return result

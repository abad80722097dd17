"""The numpy kernels for the spectral ops."""

from __future__ import annotations

import numpy as np

from framework.backends.numpy.runtime.kernel import kernel
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class SpectralKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @kernel
    def _irfft(self, real: Array, imaginary: Array, n: int) -> Array:
        spectrum = np.ascontiguousarray(np.stack([real, imaginary], -1)).view(
            f"c{2 * real.itemsize}"
        )[..., 0]
        signal = np.fft.irfft(spectrum, n, norm="forward")
        return np.where(np.isfinite(signal).all(-1, keepdims=True), signal, np.nan)

    @kernel
    def _rfft(self, x: Array) -> tuple[Array, Array]:
        spectrum, is_finite = np.fft.rfft(x), np.isfinite(x).all(-1, keepdims=True)
        return np.where(is_finite, spectrum.real, np.nan), np.where(
            is_finite, spectrum.imag, np.nan
        )

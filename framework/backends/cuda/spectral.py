"""The cuda kernels for the spectral ops."""

from __future__ import annotations

from framework.backends.cuda.kernels import fourier
from framework.backends.cuda.runtime.array import DeviceArray
from framework.trait.backend import Backend


class SpectralKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _irfft(self, real: DeviceArray, imaginary: DeviceArray, n: int) -> DeviceArray:
        return fourier.irfft(real, imaginary, n)

    def _rfft(self, x: DeviceArray) -> tuple[DeviceArray, DeviceArray]:
        return fourier.rfft(x)

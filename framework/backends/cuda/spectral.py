"""The cuda kernels for the spectral ops."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.on_host import on_host
from framework.trait.backend import Backend


class SpectralKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _irfft(self, real: DeviceArray, imaginary: DeviceArray, n: int) -> DeviceArray:
        result: DeviceArray = on_host(
            self, "_irfft", ("real", "imaginary"), real=real, imaginary=imaginary, n=n
        )
        return result

    def _rfft(self, x: DeviceArray) -> tuple[DeviceArray, DeviceArray]:
        result: tuple[DeviceArray, DeviceArray] = on_host(self, "_rfft", ("x",), x=x)
        return result

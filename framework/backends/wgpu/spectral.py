"""The wgpu kernels for the spectral ops."""

from __future__ import annotations

from framework.backends.on_host import on_host
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.trait.backend import Backend


class SpectralKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _irfft(self, real: WgpuArray, imaginary: WgpuArray, n: int) -> WgpuArray:
        result: WgpuArray = on_host(
            self, "_irfft", ("real", "imaginary"), real=real, imaginary=imaginary, n=n
        )
        return result

    def _rfft(self, x: WgpuArray) -> tuple[WgpuArray, WgpuArray]:
        result: tuple[WgpuArray, WgpuArray] = on_host(self, "_rfft", ("x",), x=x)
        return result

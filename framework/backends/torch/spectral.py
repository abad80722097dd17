"""The torch kernels for the spectral ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.kernel import kernel
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


class SpectralKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @kernel
    def _irfft(self, real: TorchTensor, imaginary: TorchTensor, n: int) -> TorchTensor:
        if not real.numel():
            return real.new_empty(*real.shape[:-1], n)
        signal: TorchTensor = torch.fft.irfft(torch.complex(real, imaginary), n, norm="forward")
        return signal.where(signal.isfinite().all(-1, True), torch.nan)

    @kernel
    def _rfft(self, x: TorchTensor) -> tuple[TorchTensor, TorchTensor]:
        if not x.numel():  # MKL refuses an empty batch
            nothing = x.new_empty(*x.shape[:-1], x.shape[-1] // 2 + 1)
            return nothing, nothing
        spectrum, is_finite = torch.fft.rfft(x), x.isfinite().all(-1, True)
        return spectrum.real.where(is_finite, torch.nan), spectrum.imag.where(is_finite, torch.nan)

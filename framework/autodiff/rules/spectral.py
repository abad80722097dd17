"""The gradients of the spectral ops."""

from __future__ import annotations

from typing import Any

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record, record_all
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend


class SpectralRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    @widens_gradient
    def _irfft(self, real: Tracked, imaginary: Tracked, n: int) -> Tracked:
        real_dtype = real.value.dtype

        def joint_grad(grad: Any) -> Any:
            counts, (cosines, sines) = (
                F._bin_counts(n, real_dtype, backend=grad.backend),
                F._rfft(grad),
            )
            return cosines * counts, sines * counts

        return record(F._irfft(real.value, imaginary.value, n), ((real, imaginary), joint_grad))

    @widens_gradient
    def _rfft(self, x: Tracked) -> tuple[Tracked, Tracked]:
        x_shape = x.value.shape
        x_dtype = x.value.dtype

        def x_grad(grad: Any) -> Any:
            counts = F._bin_counts(x_shape[-1], x_dtype, backend=grad[0].backend)
            return F._irfft(grad[0] / counts, grad[1] / counts, x_shape[-1])

        return record_all(F._rfft(x.value), (x, x_grad))

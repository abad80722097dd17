"""The gradients of the rounding ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.api.operands import scalar_like
from framework.autodiff.graph import Tracked, record
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend


class RoundingRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _rint(self, x: Tracked) -> Tracked:
        return record(F._rint(x.value), (x, lambda grad: scalar_like(grad, 0)))

    def ceil(self, x: Tracked) -> Tracked:
        return record(x.value.ceil(), (x, lambda grad: scalar_like(grad, 0)))

    def floor(self, x: Tracked) -> Tracked:
        return record(x.value.floor(), (x, lambda grad: scalar_like(grad, 0)))

    @widens_gradient
    def frac(self, x: Tracked) -> Tracked:
        return record(x.value.frac(), (x, lambda grad: grad))

    @widens_gradient
    def nan_to_num(
        self, x: Tracked, nan: float, posinf: float | None, neginf: float | None
    ) -> Tracked:
        value = x.value
        return record(
            value.nan_to_num(nan, posinf, neginf),
            (x, lambda grad: F.where(value.isfinite(), grad, 0)),
            kernel=("nan_to_num", value, nan, posinf, neginf),
        )

    def round(self, x: Tracked, decimals: int) -> Tracked:
        return record(x.value.round(decimals=decimals), (x, lambda grad: scalar_like(grad, 0)))

    def trunc(self, x: Tracked) -> Tracked:
        return record(x.value.trunc(), (x, lambda grad: scalar_like(grad, 0)))

"""The gradients of the slopes ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record, untracked
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend


class SlopesRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _count_true(self, mask: Tracked, dim: tuple[int, ...], keepdim: bool) -> Tracked:
        return untracked(F._count_true(mask.value, dim, keepdim))

    @widens_gradient
    def _extreme_backward(self, slope: Tracked, chosen: Tracked, ties: Tracked) -> Tracked:
        slope_value = slope.value
        chosen_value = chosen.value
        ties_value = ties.value
        return record(
            F._extreme_backward(slope_value, chosen_value, ties_value),
            (slope, lambda grad: F.where(chosen_value, grad / ties_value, 0)),
            (
                ties,
                lambda grad: F.where(
                    chosen_value, -grad * slope_value / ties_value / ties_value, 0
                ),
            ),
            kernel=("_extreme_backward", slope_value, chosen_value, ties_value),
        )

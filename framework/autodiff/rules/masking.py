"""The gradients of the masking ops."""

from __future__ import annotations

import math

from framework.api import functional as F
from framework.api.operands import scalar_like
from framework.autodiff.graph import Tracked, record
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend


class MaskingRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    @widens_gradient
    def _masked(self, x: Tracked, weight: Tracked) -> Tracked:
        x_value = x.value
        weight_value = weight.value
        return record(
            F._masked(x_value, weight_value),
            (x, lambda grad: F.where((weight_value == 0) & ~x_value.isfinite(), 0, grad)),
            (weight, lambda grad: scalar_like(grad, 0)),
            kernel=("_masked", x_value, weight_value) if x.node else None,
        )

    @widens_gradient
    def _masked_scores(self, scores: Tracked, mask: Tracked, hidden: Tracked) -> Tracked:
        mask_value = mask.value
        hidden_value = hidden.value
        return record(
            F._masked_scores(scores.value, mask_value, hidden_value),
            (scores, lambda grad: F.where(hidden_value | (mask_value == -math.inf), 0, grad)),
            (mask, lambda grad: F.where(hidden_value | (mask_value == -math.inf), 0, grad)),
            kernel=("_masked_scores", mask_value, hidden_value),
        )

    @widens_gradient
    def _share(self, x: Tracked, level: Tracked) -> Tracked:
        out = F._share(x.value, level.value)
        return record(
            out,
            (x, lambda grad: F._times(grad, out)),
            (level, lambda grad: -F._times(grad, out)),
            kernel=("_share", out) if level.node else None,
        )

    @widens_gradient
    def _times(self, x: Tracked, y: Tracked) -> Tracked:
        x_value = x.value
        y_value = y.value
        return record(
            F._times(x_value, y_value),
            (x, lambda grad: F._times(grad, F._masked(y_value, x_value))),
            (y, lambda grad: F._times(grad, F._masked(x_value, y_value))),
            kernel=("_times", x_value, y_value),
        )

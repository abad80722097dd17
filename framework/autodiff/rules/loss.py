"""The gradients of the loss ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record
from framework.trait.backend import Backend


class LossRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _huber(self, error: Tracked, delta: float) -> Tracked:
        value = error.value
        return record(
            F._huber(value, delta), (error, lambda grad: grad * F.clamp(value, -delta, delta))
        )

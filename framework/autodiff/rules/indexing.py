"""The gradients of the indexing ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record
from framework.trait.backend import Backend


class IndexingRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def masked_fill(self, x: Tracked, mask: Tracked, value: Tracked) -> Tracked:
        mask_value = mask.value
        return record(
            F.masked_fill(x.value, mask_value, value.value),
            (x, lambda grad: F.where(mask_value, 0, grad)),
            (value, lambda grad: F.where(mask_value, grad, 0)),
        )

"""The gradients of the joining ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record, unwrap
from framework.trait.backend import Backend


class JoiningRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def cat(self, tensors: list[Tracked], dim: int) -> Tracked:
        values = unwrap(tensors)
        sizes = [each.shape[dim] for each in values]
        return record(F.cat(values, dim), (tensors, lambda grad: F._split(grad, sizes, dim)))

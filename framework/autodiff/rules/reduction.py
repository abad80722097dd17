"""The gradients of the reduction ops."""

from __future__ import annotations

from framework.autodiff.graph import Tracked, record, restore_axes
from framework.trait.backend import Backend


class ReductionRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def sum(self, x: Tracked, dim: tuple[int, ...], keepdim: bool) -> Tracked:
        x_shape = x.value.shape
        return record(
            x.value.sum(dim, keepdim, dtype=x.value.dtype),
            (x, lambda grad: restore_axes(grad, x_shape, dim)),
        )

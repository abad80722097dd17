"""The gradients of the axes ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record
from framework.trait.backend import Backend


class AxesRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _flip(self, x: Tracked, dims: tuple[int, ...]) -> Tracked:
        return record(F._flip(x.value, dims), (x, lambda grad: F._flip(grad, dims)))

    def _permute(self, x: Tracked, dims: tuple[int, ...]) -> Tracked:
        return record(
            F._permute(x.value, dims),
            (
                x,
                lambda grad: F._permute(
                    grad, tuple([dims.index(axis) for axis in range(len(dims))])
                ),
            ),
        )

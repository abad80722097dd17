"""The gradients of the shape ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record
from framework.trait.backend import Backend


class ShapeRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _expand(self, x: Tracked, size: tuple[int, ...]) -> Tracked:
        return record(F._expand(x.value, size), (x, lambda grad: grad))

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

    def _reshape(self, x: Tracked, shape: tuple[int, ...]) -> Tracked:
        x_shape = x.value.shape
        return record(F._reshape(x.value, shape), (x, lambda grad: F._reshape(grad, x_shape)))

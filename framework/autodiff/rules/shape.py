"""The gradients of the shape ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record
from framework.trait.backend import Backend


class ShapeRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _expand(self, x: Tracked, size: tuple[int, ...]) -> Tracked:
        return record(F._expand(x.value, size), (x, lambda grad: grad))

    def _reshape(self, x: Tracked, shape: tuple[int, ...]) -> Tracked:
        x_shape = x.value.shape
        return record(F._reshape(x.value, shape), (x, lambda grad: F._reshape(grad, x_shape)))

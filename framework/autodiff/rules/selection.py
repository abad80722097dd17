"""The gradients of the selection ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, untracked
from framework.trait.backend import Backend


class SelectionRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _kept_boxes(self, boxes: Tracked, iou_threshold: float) -> Tracked:
        return untracked(F._kept_boxes(boxes.value, iou_threshold))

    def argmax(self, x: Tracked, dim: int | None, keepdim: bool) -> Tracked | None:
        return untracked(x.value.argmax(dim, keepdim))

    def argmin(self, x: Tracked, dim: int | None, keepdim: bool) -> Tracked | None:
        return untracked(x.value.argmin(dim, keepdim))

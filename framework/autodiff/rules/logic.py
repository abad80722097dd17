"""The gradients of the logic ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, untracked
from framework.trait.backend import Backend


class LogicRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def bitwise_and(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.bitwise_and(x.value, y.value))

    def bitwise_left_shift(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.bitwise_left_shift(x.value, y.value))

    def bitwise_not(self, x: Tracked) -> Tracked:
        return untracked(x.value.bitwise_not())

    def bitwise_or(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.bitwise_or(x.value, y.value))

    def bitwise_right_shift(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.bitwise_right_shift(x.value, y.value))

    def bitwise_xor(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.bitwise_xor(x.value, y.value))

    def logical_and(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.logical_and(x.value, y.value))

    def logical_not(self, x: Tracked) -> Tracked:
        return untracked(x.value.logical_not())

    def logical_or(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.logical_or(x.value, y.value))

    def logical_xor(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.logical_xor(x.value, y.value))

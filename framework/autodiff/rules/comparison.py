"""The gradients of the comparison ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, untracked
from framework.trait.backend import Backend


class ComparisonRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def eq(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.eq(x.value, y.value))

    def ge(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.ge(x.value, y.value))

    def gt(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.gt(x.value, y.value))

    def isclose(self, x: Tracked, y: Tracked, rtol: float, atol: float, equal_nan: bool) -> Tracked:
        return untracked(F.isclose(x.value, y.value, rtol, atol, equal_nan))

    def isfinite(self, x: Tracked) -> Tracked:
        return untracked(x.value.isfinite())

    def isinf(self, x: Tracked) -> Tracked:
        return untracked(x.value.isinf())

    def isnan(self, x: Tracked) -> Tracked:
        return untracked(x.value.isnan())

    def le(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.le(x.value, y.value))

    def lt(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.lt(x.value, y.value))

    def ne(self, x: Tracked, y: Tracked) -> Tracked:
        return untracked(F.ne(x.value, y.value))

"""The gradients of the sorting ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, untracked
from framework.trait.backend import Backend


class SortingRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _argsort(self, x: Tracked, dim: int, descending: bool, count: int) -> Tracked:
        return untracked(F._argsort(x.value, dim, descending, count))

    def _bisect(self, rows: Tracked, values: Tracked, right: bool) -> Tracked | None:
        return untracked(F._bisect(rows.value, values.value, right))

    def _bisect_floats(self, rows: Tracked, values: Tracked, steps: int, right: bool) -> Tracked:
        return untracked(F._bisect_floats(rows.value, values.value, steps, right))

    def _bisect_ints(self, rows: Tracked, values: Tracked, steps: int, right: bool) -> Tracked:
        return untracked(F._bisect_ints(rows.value, values.value, steps, right))

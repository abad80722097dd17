"""The gradients of the ranges ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, untracked
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Scalar


class RangesRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _progression(self, start: Scalar, step: Scalar, length: int, dtype: DType) -> Tracked:
        return untracked(F._progression(start, step, length, dtype, backend=self.base))

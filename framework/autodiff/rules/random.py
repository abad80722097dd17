"""The gradients of the random ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record, untracked
from framework.trait.backend import Backend
from framework.trait.dtypes import DType


class RandomRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _bernoulli(self, size: tuple[int, ...], p: float) -> Tracked | None:
        return untracked(F._bernoulli(size, p, backend=self.base))

    def _drop(self, x: Tracked, kept: Tracked, scale: float) -> Tracked:
        kept_value = kept.value
        return record(
            F._drop(x.value, kept_value, scale), (x, lambda grad: F._drop(grad, kept_value, scale))
        )

    def _randint(self, low: int, high: int, size: tuple[int, ...], dtype: DType) -> Tracked:
        return untracked(F._randint(low, high, size, dtype, backend=self.base))

    def rand(self, size: tuple[int, ...], dtype: DType) -> Tracked:
        return untracked(F.rand(size, dtype=dtype, backend=self.base))

    def randn(self, size: tuple[int, ...], dtype: DType) -> Tracked:
        return untracked(F.randn(size, dtype=dtype, backend=self.base))

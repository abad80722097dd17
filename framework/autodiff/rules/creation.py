"""The gradients of the creation ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record, untracked
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Scalar


class CreationRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _progression(self, start: Scalar, step: Scalar, length: int, dtype: DType) -> Tracked:
        return untracked(F._progression(start, step, length, dtype, backend=self.base))

    def cast(self, x: Tracked, dtype: DType) -> Tracked:
        return record(x.value.cast(dtype), (x, lambda grad: grad))

    def full(self, size: tuple[int, ...], fill_value: Scalar, dtype: DType) -> Tracked:
        return untracked(F.full(size, fill_value, dtype=dtype, backend=self.base))

"""The gradients of the softmaxes ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend
from framework.trait.dtypes import DType


class SoftmaxesRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    @widens_gradient
    def log_softmax(self, x: Tracked, dim: int, dtype: DType) -> Tracked | None:
        out = x.value.log_softmax(dim, dtype)
        return record(out, (x, lambda grad: F._log_softmax_backward(grad, out, dim)))

    @widens_gradient
    def softmax(self, x: Tracked, dim: int, dtype: DType) -> Tracked | None:
        out = x.value.softmax(dim, dtype)
        return record(out, (x, lambda grad: F._softmax_backward(grad, out, dim)))

"""The gradients of the classification ops."""

from __future__ import annotations

from typing import Any, Literal

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record
from framework.trait.backend import Backend


class ClassificationRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _cross_entropy(
        self,
        x: Tracked,
        labels: Tracked,
        ignore_index: int,
        reduction: Literal["none", "mean", "sum"],
    ) -> Tracked | None:
        x_value = x.value
        labels_value = labels.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F._cross_entropy_backward(grad, x_value, labels_value, ignore_index, reduction)

        return record(F._cross_entropy(x_value, labels_value, ignore_index, reduction), (x, x_grad))

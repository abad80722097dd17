"""The gradients of the normalization ops."""

from __future__ import annotations

from typing import Any

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record, unwrap
from framework.trait.backend import Backend


class NormalizationRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def layer_norm(
        self,
        x: Tracked,
        normalized_shape: tuple[int, ...],
        weight: Tracked | None,
        bias: Tracked | None,
        eps: float,
    ) -> Tracked | None:
        x_value = x.value
        weight_value = unwrap(weight)

        def joint_grad(grad: Any) -> Any:
            return F._layer_norm_backward(grad, x_value, len(normalized_shape), eps, weight_value)

        return record(
            F.layer_norm(x_value, normalized_shape, weight_value, unwrap(bias), eps),
            ((x, weight, bias), joint_grad),
        )

"""The gradients of the normalization ops."""

from __future__ import annotations

from typing import Any

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record, record_all, unwrap
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend


class NormalizationRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _batch_norm(
        self, x: Tracked, eps: float, weight: Tracked | None, bias: Tracked | None
    ) -> tuple[Tracked, Tracked, Tracked] | None:
        x_value = x.value
        weight_value = unwrap(weight)

        def joint_grad(grad: Any) -> Any:
            return F._batch_norm_backward(grad[0], grad[1], grad[2], x_value, eps, weight_value)

        return record_all(
            F._batch_norm(x_value, eps, weight_value, unwrap(bias)), ((x, weight, bias), joint_grad)
        )

    @widens_gradient
    def _rescale(self, x: Tracked, centre: Tracked, scale: Tracked, shift: Tracked) -> Tracked:
        x_value = x.value
        centre_value = centre.value
        scale_value = scale.value
        return record(
            F._rescale(x_value, centre_value, scale_value, shift.value),
            (x, lambda grad: grad * scale_value),
            (centre, lambda grad: -grad * scale_value),
            (scale, lambda grad: grad * (x_value - centre_value)),
            (shift, lambda grad: grad),
            kernel=("_rescale", x_value, centre_value, scale_value)
            if centre.node or scale.node
            else None,
        )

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

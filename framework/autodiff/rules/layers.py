"""The gradients of the layers ops."""

from __future__ import annotations

import math
from typing import Any

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record, unwrap
from framework.trait.backend import Backend


class LayersRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _drop(self, x: Tracked, kept: Tracked, scale: float) -> Tracked:
        kept_value = kept.value
        return record(
            F._drop(x.value, kept_value, scale), (x, lambda grad: F._drop(grad, kept_value, scale))
        )

    def linear(self, x: Tracked, weight: Tracked, bias: Tracked | None) -> Tracked | None:
        x_value = x.value
        weight_value = weight.value
        bias_value = unwrap(bias)
        x_shape = x_value.shape
        x_ndim = x_value.ndim
        weight_shape = weight_value.shape
        weight_ndim = weight_value.ndim

        def x_grad(grad: Any) -> Any:
            if weight_ndim == 1:
                return grad.unsqueeze(-1) * weight_value
            return F._matmul(grad, weight_value) if grad.ndim == 2 else grad @ weight_value

        def weight_grad(grad: Any) -> Any:
            if x_ndim == weight_ndim == 2:
                return F._matmul(grad, x_value, True)
            count = math.prod(x_shape[:-1])
            slopes = F._reshape(grad, (count, math.prod(weight_shape[:-1])))
            return F._reshape(
                F._matmul(slopes, F._reshape(x_value, (count, x_shape[-1])), True), weight_shape
            )

        def bias_grad(grad: Any) -> Any:
            return (
                F._bias_backward(grad)
                if bias_value is not None and bias_value.ndim == 1 < grad.ndim
                else grad
            )

        return record(
            F.linear(x_value, weight_value, bias_value),
            (x, x_grad),
            (weight, weight_grad),
            (bias, bias_grad),
        )

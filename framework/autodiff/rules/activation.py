"""The gradients of the activation ops."""

from __future__ import annotations

import math
from typing import Any, Literal

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend
from framework.trait.dtypes import DType


class ActivationRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    @widens_gradient
    def celu(self, x: Tracked, alpha: float) -> Tracked:
        value = x.value
        return record(
            value.celu(alpha),
            (x, lambda grad: F.where(value > 0, grad, grad * (value / alpha).exp())),
            kernel=("celu", value, alpha),
        )

    @widens_gradient
    def elu(self, x: Tracked, alpha: float) -> Tracked:
        value = x.value
        return record(
            value.elu(alpha),
            (x, lambda grad: F.where(value > 0, grad, alpha * grad * value.exp())),
            kernel=("elu", value, alpha),
        )

    @widens_gradient
    def gelu(self, x: Tracked, approximate: Literal["none", "tanh"]) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            near = F.clamp(value, -40, 40)
            if approximate == "none":
                return grad * (
                    0.5 * (value * -math.sqrt(0.5)).erfc()
                    + near * (-0.5 * near * near).exp() * (1 / math.sqrt(2 * math.pi))
                )
            inner = math.sqrt(8 / math.pi) * (near + 0.044715 * near * near * near)
            decay = F.where(inner < 0, inner, -inner).exp()
            gate = 1 / (1 + decay)
            density = decay * gate * gate * math.sqrt(8 / math.pi) * (1 + 0.134145 * near * near)
            return grad * (F.where(inner < 0, decay * gate, gate) + near * density)

        return record(value.gelu(approximate), (x, x_grad), kernel=("gelu", value, approximate))

    @widens_gradient
    def hardshrink(self, x: Tracked, lambd: float) -> Tracked:
        value = x.value
        return record(
            value.hardshrink(lambd),
            (x, lambda grad: F.where(value.abs() <= lambd, 0, grad)),
            kernel=("hardshrink", value, lambd),
        )

    @widens_gradient
    def hardsigmoid(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.hardsigmoid(),
            (x, lambda grad: F.where((value > -3) & (value < 3), grad / 6, 0)),
            kernel=("hardsigmoid", value),
        )

    @widens_gradient
    def hardswish(self, x: Tracked) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F.where(value <= -3, 0, F.where(value < 3, grad * (value / 3 + 0.5), grad))

        return record(value.hardswish(), (x, x_grad), kernel=("hardswish", value))

    @widens_gradient
    def hardtanh(self, x: Tracked, min_val: float, max_val: float) -> Tracked:
        value = x.value
        return record(
            value.hardtanh(min_val, max_val),
            (x, lambda grad: F.where((value <= min_val) | (value >= max_val), 0, grad)),
            kernel=("hardtanh", value, min_val, max_val),
        )

    @widens_gradient
    def leaky_relu(self, x: Tracked, negative_slope: float) -> Tracked:
        value = x.value
        return record(
            value.leaky_relu(negative_slope),
            (x, lambda grad: F.where(value > 0, grad, grad * negative_slope)),
            kernel=("leaky_relu", value, negative_slope),
        )

    @widens_gradient
    def log_softmax(self, x: Tracked, dim: int, dtype: DType) -> Tracked | None:
        out = x.value.log_softmax(dim, dtype)
        return record(out, (x, lambda grad: F._log_softmax_backward(grad, out, dim)))

    @widens_gradient
    def logsigmoid(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.logsigmoid(),
            (x, lambda grad: grad * (-value).sigmoid()),
            kernel=("logsigmoid", value),
        )

    @widens_gradient
    def mish(self, x: Tracked) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            softplus_x = value.softplus()
            decay = (2 * F.where(softplus_x < 0, softplus_x, -softplus_x)).exp()
            product = 4 * F.where(value > 20.0, 1, value.sigmoid()) * decay
            return grad * (softplus_x.tanh() + product / (1 + decay).square() * value)

        return record(value.mish(), (x, x_grad), kernel=("mish", value))

    def relu(self, x: Tracked) -> Tracked:
        out = x.value.relu()
        return record(out, (x, lambda grad: F.where(out <= 0, 0, grad)), kernel=("relu", out))

    @widens_gradient
    def relu6(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.relu6(),
            (x, lambda grad: F.where((value <= 0) | (value >= 6), 0, grad)),
            kernel=("relu6", value),
        )

    @widens_gradient
    def selu(self, x: Tracked) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return (
                1.0507009873554805 * grad * F.where(value > 0, 1, 1.6732632423543772 * value.exp())
            )

        return record(value.selu(), (x, x_grad), kernel=("selu", value))

    @widens_gradient
    def sigmoid(self, x: Tracked) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            decay = F.where(value < 0, value, -value).exp()
            return grad * (decay / (1 + decay).square())

        return record(value.sigmoid(), (x, x_grad), kernel=("sigmoid", value))

    @widens_gradient
    def silu(self, x: Tracked) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            gate = value.sigmoid()
            return grad * gate * (1 + value * (1 - gate))

        return record(value.silu(), (x, x_grad), kernel=("silu", value))

    @widens_gradient
    def softmax(self, x: Tracked, dim: int, dtype: DType) -> Tracked | None:
        out = x.value.softmax(dim, dtype)
        return record(out, (x, lambda grad: F._softmax_backward(grad, out, dim)))

    @widens_gradient
    def softplus(self, x: Tracked, beta: float, threshold: float) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            scaled = value * beta
            return F.where(scaled > threshold, grad, grad * scaled.sigmoid())

        return record(
            value.softplus(beta, threshold),
            (x, x_grad),
            kernel=("softplus", value, beta, threshold),
        )

    @widens_gradient
    def softshrink(self, x: Tracked, lambd: float) -> Tracked:
        value = x.value
        return record(
            value.softshrink(lambd),
            (x, lambda grad: F.where(value.abs() <= lambd, 0, grad)),
            kernel=("softshrink", value, lambd),
        )

    @widens_gradient
    def softsign(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.softsign(),
            (x, lambda grad: grad / (1 + value.abs()).square()),
            kernel=("softsign", value),
        )

    @widens_gradient
    def tanhshrink(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.tanhshrink(),
            (x, lambda grad: grad * value.tanh().square()),
            kernel=("tanhshrink", value),
        )

    @widens_gradient
    def threshold(self, x: Tracked, threshold: float, value: float) -> Tracked:
        x_value = x.value
        return record(
            x_value.threshold(threshold, value),
            (x, lambda grad: F.where(x_value <= threshold, 0, grad)),
            kernel=("threshold", x_value, threshold, value),
        )

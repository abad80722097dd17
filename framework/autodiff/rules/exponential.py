"""The gradients of the exponential ops."""

from __future__ import annotations

import math
from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend


class ExponentialRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    @widens_gradient
    def _share(self, x: Tracked, level: Tracked) -> Tracked:
        out = F._share(x.value, level.value)
        return record(
            out,
            (x, lambda grad: F._times(grad, out)),
            (level, lambda grad: -F._times(grad, out)),
            kernel=("_share", out) if level.node else None,
        )

    @widens_gradient
    def erf(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.erf(),
            (x, lambda grad: grad * (2 / math.sqrt(math.pi)) * (-value * value).exp()),
            kernel=("erf", value),
        )

    @widens_gradient
    def erfc(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.erfc(),
            (x, lambda grad: -grad * (2 / math.sqrt(math.pi)) * (-value * value).exp()),
            kernel=("erfc", value),
        )

    @widens_gradient
    def exp(self, x: Tracked) -> Tracked:
        out = x.value.exp()
        return record(out, (x, lambda grad: grad * out))

    @widens_gradient
    def exp2(self, x: Tracked) -> Tracked:
        out = x.value.exp2()
        return record(out, (x, lambda grad: grad * out * math.log(2)), kernel=("exp2", out))

    @widens_gradient
    def expm1(self, x: Tracked) -> Tracked:
        value = x.value
        return record(value.expm1(), (x, lambda grad: grad * value.exp()), kernel=("expm1", value))

    @widens_gradient
    def log(self, x: Tracked) -> Tracked:
        value = x.value
        return record(value.log(), (x, lambda grad: grad / value))

    @widens_gradient
    def log10(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.log10(), (x, lambda grad: grad / (value * math.log(10))), kernel=("log10", value)
        )

    @widens_gradient
    def log1p(self, x: Tracked) -> Tracked:
        value = x.value
        return record(value.log1p(), (x, lambda grad: grad / (1 + value)), kernel=("log1p", value))

    @widens_gradient
    def log2(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.log2(), (x, lambda grad: grad / (value * math.log(2))), kernel=("log2", value)
        )

    @widens_gradient
    def logaddexp(self, x: Tracked, y: Tracked) -> Tracked:
        x_value = x.value
        y_value = y.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return (
                grad
                * F.where(x_value.isinf() & (x_value == y_value), 0, x_value - y_value).sigmoid()
            )

        def y_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return (
                grad
                * F.where(x_value.isinf() & (x_value == y_value), 0, y_value - x_value).sigmoid()
            )

        return record(
            F.logaddexp(x_value, y_value),
            (x, x_grad),
            (y, y_grad),
            kernel=("logaddexp", x_value, y_value),
        )

    @widens_gradient
    def logit(self, x: Tracked, eps: float | None) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            outside = (
                (value < 0) | (value > 1) if eps is None else (value < eps) | (value > 1 - eps)
            )
            return F.where(outside, math.nan if eps is None else 0.0, grad / (value * (1 - value)))

        return record(value.logit(eps), (x, x_grad), kernel=("logit", value, eps))

    @widens_gradient
    def xlogy(self, x: Tracked, y: Tracked) -> Tracked:
        x_value = x.value
        y_value = y.value
        return record(
            F.xlogy(x_value, y_value),
            (x, lambda grad: F.where((x_value == 0) & (y_value <= 0), 0, grad * y_value.log())),
            (y, lambda grad: grad * x_value / F.where((x_value == 0) & (y_value == 0), 1, y_value)),
            kernel=("xlogy", x_value, y_value),
        )

"""The gradients of the linalg ops."""

from __future__ import annotations

import math
from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record, untracked, unwrap
from framework.autodiff.loops import by_loops
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend
from framework.trait.shapes import reduced_shape


class LinalgRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _distances(self, x1: Tracked, x2: Tracked, p: float) -> Tracked:
        x1_value = x1.value
        x2_value = x2.value
        return record(
            F._distances(x1_value, x2_value, p),
            ([x1, x2], by_loops("_distances", [x1, x2], x1_value, x2_value, p, second=[0, 1])),
        )

    def _matmul(self, a: Tracked, b: Tracked, transpose_a: bool, transpose_b: bool) -> Tracked:
        a_value = a.value
        b_value = b.value

        def a_grad(grad: Tensor[Any]) -> Tensor[Any]:
            if transpose_a:
                return F._matmul(b_value, grad, transpose_b, True)
            return F._matmul(grad, b_value, False, not transpose_b)

        def b_grad(grad: Tensor[Any]) -> Tensor[Any]:
            if transpose_b:
                return F._matmul(grad, a_value, True, transpose_a)
            return F._matmul(a_value, grad, not transpose_a, False)

        return record(
            F._matmul(a_value, b_value, transpose_a, transpose_b), (a, a_grad), (b, b_grad)
        )

    @widens_gradient
    def _power_norm(
        self, x: Tracked, ord: float, dim: tuple[int, ...], keepdim: bool, factor: float
    ) -> Tracked | None:
        value = x.value
        x_shape = value.shape
        out = F._power_norm(value, ord, dim, keepdim, factor)

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            shape = reduced_shape(x_shape, dim, True)
            slope, norm = grad.reshape(shape) * factor, out.reshape(shape)
            if ord == 1:
                return F._times(slope, value.sign())
            if ord == 2:
                return F._times(slope * factor, value / F.where(norm == 0, math.inf, norm))
            vanishes = (value == 0) | (norm == 0)
            share = F.where(vanishes, 1, value.abs()) / F.where(vanishes, 1, norm) * factor
            return F._times(slope, F.where(vanishes, 0, value.sign() * share ** (ord - 1)))

        return record(out, (x, x_grad))

    def _power_sum(
        self, x: Tracked, unit: Tracked, ord: float, dim: tuple[int, ...], keepdim: bool
    ) -> Tracked:
        return untracked(F._power_sum(x.value, unit.value, ord, dim, keepdim))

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
            if grad.ndim == 2:
                return F._matmul(grad, weight_value)
            return F._reshape(
                F._matmul(
                    F._reshape(grad, (math.prod(x_shape[:-1]), weight_shape[0])), weight_value
                ),
                x_shape,
            )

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

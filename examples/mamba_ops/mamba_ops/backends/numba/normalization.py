"""The numba kernels for the normalization ops."""

from __future__ import annotations

import math

from framework.backends.numba import vmath
from framework.backends.numba.runtime.rows import row_kernel
from framework.backends.rows import Gradients, Kept, Length, Out, Results, Row, Saved, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, Shape


@row_kernel
def gated_norm__row(
    columns: Length,
    x: Row[float],
    gate: Row[float],
    weight: Row[float],
    shrink: float,
    scaled_count: float,
    eps: float,
    result: Out[float],
    saved_inverse_root: Saved[float],
    kept_y: Kept,
) -> None:
    real = type(x[0])
    square_sum = 0.0
    for i in range(columns):
        y = x[i] * (gate[i] / (real(1) + vmath.exp(-gate[i])))
        kept_y[i] = y
        square_sum = vmath.running_sum(square_sum, y * y * shrink)
    square_sum = real(square_sum)
    inverse_root = real(1) / vmath.sqrt(square_sum / scaled_count + eps)
    for i in range(columns):
        y = kept_y[i]
        result[i] = y * inverse_root * weight[i]
    saved_inverse_root[0] = inverse_root


@row_kernel
def gated_norm__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    gate: Row[float],
    weight: Row[float],
    inverse_root: float,
    inverse_count: float,
    x_grad: Out[float],
    gate_grad: Out[float],
    weight_grad: Out[float],
    kept_ratio: Kept,
    kept_total: Kept,
) -> None:
    real = type(grad[0])
    d_inverse_root = 0.0
    for i in range(columns):
        total = real(1) + vmath.exp(-gate[i])
        ratio = gate[i] / total
        y = x[i] * ratio
        product = grad[i] * weight[i]
        kept_ratio[i] = ratio
        kept_total[i] = total
        d_inverse_root = vmath.running_sum(d_inverse_root, product * y)
        weight_grad[i] = grad[i] * (y * inverse_root)
    d_inverse_root = real(d_inverse_root)
    product_2 = real(2) * (
        -d_inverse_root * inverse_root * inverse_root * inverse_root / real(2) * inverse_count
    )
    for i in range(columns):
        ratio = kept_ratio[i]
        total = kept_total[i]
        product = grad[i] * weight[i]
        y = x[i] * ratio
        d_y = product * inverse_root + product_2 * y
        quotient = real(1) / total
        x_grad[i] = d_y * ratio
        gate_grad[i] = d_y * x[i] * quotient * (real(1) + gate[i] * (real(1) - quotient))


class NormalizationKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def gated_norm__forward(
        self, shape: Shape, x: Array, gate: Array, weight: Array, eps: float
    ) -> Results[Array]:
        shrink = 0.5 ** math.ceil(math.log2(shape[-1]))
        return gated_norm__row.results(shape, x, gate, weight, shrink, shape[-1] * shrink, eps)

    def gated_norm__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[Array],
        saved: list[Array],
        x: Array,
        gate: Array,
        weight: Array,
        eps: float,
    ) -> Gradients[Array]:
        return gated_norm__row_backward.gradients(
            shape, wanted, grads[0], x, gate, weight, saved[0], 1 / shape[-1]
        )

"""The cuda kernels for the normalization ops."""

from __future__ import annotations

import math

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.rows import row_kernel
from framework.backends.rows import Gradients, Kept, Out, Results, Row, Saved, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Shape


@row_kernel
def gated_norm__row(
    x: Row[float],
    gate: Row[float],
    weight: Row[float],
    shrink: float,
    scaled_count: float,
    eps: float,
    result: Out[float],
    saved_inverse_root: Saved[float],
    kept_y: Kept,
) -> str:
    return """
    Real square_sum = 0;
    row.each([&](auto i) {
        auto y = x[i] * (gate[i] / (Real(1.0) + op::exp(-gate[i])));
        kept_y.set(i, y);
        square_sum += y * y * shrink;
    });
    square_sum = row.sum(square_sum);
    auto inverse_root = Real(1.0) / op::sqrt(square_sum / scaled_count + eps);
    row.each([&](auto i) {
        auto y = kept_y[i];
        result.set(i, y * inverse_root * weight[i]);
    });
    saved_inverse_root.set(inverse_root);
    """


@row_kernel
def gated_norm__row_backward(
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
) -> str:
    return """
    Real d_inverse_root = 0;
    row.each([&](auto i) {
        auto total = Real(1.0) + op::exp(-gate[i]);
        auto ratio = op::quotient(gate[i], total);
        auto y = x[i] * ratio;
        auto product = grad[i] * weight[i];
        kept_ratio.set(i, ratio);
        kept_total.set(i, total);
        d_inverse_root += product * y;
        weight_grad.set(i, grad[i] * (y * inverse_root));
    });
    d_inverse_root = row.sum(d_inverse_root);
    auto product_2 = Real(2.0) * (op::quotient(-d_inverse_root * inverse_root * inverse_root * inverse_root, Real(2.0)) * inverse_count);
    row.each([&](auto i) {
        auto ratio = kept_ratio[i];
        auto total = kept_total[i];
        auto product = grad[i] * weight[i];
        auto y = x[i] * ratio;
        auto d_y = product * inverse_root + product_2 * y;
        auto quotient = op::quotient(Real(1.0), total);
        x_grad.set(i, d_y * ratio);
        gate_grad.set(i, d_y * x[i] * quotient * (Real(1.0) + gate[i] * (Real(1.0) - quotient)));
    });
    """


class NormalizationKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def gated_norm__forward(
        self, shape: Shape, x: DeviceArray, gate: DeviceArray, weight: DeviceArray, eps: float
    ) -> Results[DeviceArray]:
        shrink = 0.5 ** math.ceil(math.log2(shape[-1]))
        return gated_norm__row.results(shape, x, gate, weight, shrink, shape[-1] * shrink, eps)

    def gated_norm__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[DeviceArray],
        saved: list[DeviceArray],
        x: DeviceArray,
        gate: DeviceArray,
        weight: DeviceArray,
        eps: float,
    ) -> Gradients[DeviceArray]:
        return gated_norm__row_backward.gradients(
            shape, wanted, grads[0], x, gate, weight, saved[0], 1 / shape[-1]
        )

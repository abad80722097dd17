"""The cuda kernels for the normalization ops."""

from __future__ import annotations

import math

from framework.backends.cuda.kernels import batch_norm, rows
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.rows import pointwise, row_kernel
from framework.backends.rows import Gradients, Out, Results, Row, Saved, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Shape, epsilon, working_dtype


@elementwise("Real", x="Real", centre="Real", scale="Real", shift="Real")
def _rescale_scalar() -> str:
    return """
    return (x - centre) * scale + shift;"""


@pointwise
def _rescale__row_backward(
    grad: Row[float],
    x: Row[float],
    centre: Row[float],
    scale: Row[float],
    x_grad: Out[float],
    centre_grad: Out[float],
    scale_grad: Out[float],
    shift_grad: Out[float],
) -> str:
    return """
    row.each([&](auto i) {
        auto grad_value = grad[i];
        auto product = grad_value * scale[i];
        auto product_2 = -grad_value * scale[i];
        auto product_3 = grad_value * (x[i] - centre[i]);
        x_grad.set(i, product);
        centre_grad.set(i, product_2);
        scale_grad.set(i, product_3);
        shift_grad.set(i, grad_value);
    });
    """


@row_kernel
def rms_norm__row(
    x: Row[float],
    weight: Row[float],
    sqrt_x_eps: float,
    minus_x: float,
    limit: float,
    scaled_normalized_shape: float,
    least: float,
    result: Out[float],
    saved_inverse_root: Saved[float],
    saved_scale: Saved[float],
) -> str:
    return """
    Real x_max = -op::inf();
    row.each([&](auto i) {
        x_max = op::maximum(x_max, op::abs(x[i]));
    });
    x_max = row.max(x_max);
    auto scale = op::exp2(-op::minimum(op::maximum(op::floor(op::log2(op::maximum(op::maximum(x_max, Real(0.0)), sqrt_x_eps))), minus_x), limit));
    Real scaled_sum = 0;
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        scaled_sum += scaled * scaled;
    });
    scaled_sum = row.sum(scaled_sum);
    auto inverse_root = Real(1.0) / op::sqrt(scaled_sum / scaled_normalized_shape + scale * least * scale);
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        auto product = scaled * inverse_root;
        result.set(i, product * weight[i]);
    });
    saved_inverse_root.set(inverse_root);
    saved_scale.set(scale);
    """


@row_kernel
def rms_norm__row_no_weight(
    x: Row[float],
    sqrt_x_eps: float,
    minus_x: float,
    limit: float,
    scaled_normalized_shape: float,
    least: float,
    result: Out[float],
    saved_inverse_root: Saved[float],
    saved_scale: Saved[float],
) -> str:
    return """
    Real x_max = -op::inf();
    row.each([&](auto i) {
        x_max = op::maximum(x_max, op::abs(x[i]));
    });
    x_max = row.max(x_max);
    auto scale = op::exp2(-op::minimum(op::maximum(op::floor(op::log2(op::maximum(op::maximum(x_max, Real(0.0)), sqrt_x_eps))), minus_x), limit));
    Real scaled_sum = 0;
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        scaled_sum += scaled * scaled;
    });
    scaled_sum = row.sum(scaled_sum);
    auto inverse_root = Real(1.0) / op::sqrt(scaled_sum / scaled_normalized_shape + scale * least * scale);
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        result.set(i, scaled * inverse_root);
    });
    saved_inverse_root.set(inverse_root);
    saved_scale.set(scale);
    """


@row_kernel
def rms_norm__row_backward(
    grad: Row[float],
    x: Row[float],
    weight: Row[float],
    inverse_root: float,
    scale: float,
    normalized_shape_term: float,
    x_grad: Out[float],
    weight_grad: Out[float],
) -> str:
    return """
    Real d_inverse_root = 0;
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        auto result = scaled * inverse_root;
        auto d_result = grad[i] * weight[i];
        d_inverse_root += d_result * scaled;
        weight_grad.set(i, grad[i] * result);
    });
    d_inverse_root = row.sum(d_inverse_root);
    auto ratio = -d_inverse_root * inverse_root * inverse_root * inverse_root / Real(2.0);
    auto is_not = op::bit_not(op::abs(ratio) < Real(op::inf()));
    auto is_equal = ratio == Real(0.0);
    row.each([&](auto i) {
        auto d_result = grad[i] * weight[i];
        auto scaled = x[i] * scale;
        auto product = scaled * normalized_shape_term;
        auto chosen = op::where(op::bit_and(is_equal, op::bit_not(op::abs(product) < Real(op::inf()))), Real(0.0), product);
        auto d_scaled = d_result * inverse_root + op::where(op::bit_and(product == Real(0.0), is_not), Real(0.0), ratio) * chosen;
        x_grad.set(i, d_scaled * scale);
    });
    """


@row_kernel
def rms_norm__row_backward_no_weight(
    grad: Row[float],
    x: Row[float],
    inverse_root: float,
    scale: float,
    normalized_shape_term: float,
    x_grad: Out[float],
) -> str:
    return """
    Real d_inverse_root = 0;
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        d_inverse_root += grad[i] * scaled;
    });
    d_inverse_root = row.sum(d_inverse_root);
    auto ratio = -d_inverse_root * inverse_root * inverse_root * inverse_root / Real(2.0);
    auto is_not = op::bit_not(op::abs(ratio) < Real(op::inf()));
    auto is_equal = ratio == Real(0.0);
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        auto product = scaled * normalized_shape_term;
        auto chosen = op::where(op::bit_and(is_equal, op::bit_not(op::abs(product) < Real(op::inf()))), Real(0.0), product);
        auto d_scaled = grad[i] * inverse_root + op::where(op::bit_and(product == Real(0.0), is_not), Real(0.0), ratio) * chosen;
        x_grad.set(i, d_scaled * scale);
    });
    """


class NormalizationKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _batch_norm(
        self, x: DeviceArray, eps: float, weight: DeviceArray | None, bias: DeviceArray | None
    ) -> tuple[DeviceArray, DeviceArray, DeviceArray] | None:
        return batch_norm.forward(x, eps, weight, bias) if batch_norm.suits(x) else None

    def _batch_norm_backward(
        self,
        slope: DeviceArray,
        mean_slope: DeviceArray,
        variance_slope: DeviceArray,
        x: DeviceArray,
        eps: float,
        weight: DeviceArray | None,
    ) -> tuple[DeviceArray, DeviceArray, DeviceArray] | None:
        if not batch_norm.suits(x):
            return None
        return batch_norm.backward(slope, mean_slope, variance_slope, x, eps, weight)

    def _layer_norm_backward(
        self, slope: DeviceArray, x: DeviceArray, rank: int, eps: float, weight: DeviceArray | None
    ) -> tuple[DeviceArray, DeviceArray, DeviceArray] | None:
        return rows.layer_norm_backward(slope, x, rank, eps, weight)

    def _rescale(
        self, x: DeviceArray, centre: DeviceArray, scale: DeviceArray, shift: DeviceArray
    ) -> DeviceArray:
        return _rescale_scalar(x, centre, scale, shift)

    def _rescale__backward(
        self,
        wanted: Wanted,
        grad: DeviceArray,
        x: DeviceArray,
        centre: DeviceArray,
        scale: DeviceArray,
    ) -> Gradients[DeviceArray]:
        return _rescale__row_backward.gradients(
            grad.shape, wanted, grad, x, centre, scale, copies={3: 0}
        )

    def layer_norm(
        self,
        x: DeviceArray,
        normalized_shape: tuple[int, ...],
        weight: DeviceArray | None,
        bias: DeviceArray | None,
        eps: float,
    ) -> DeviceArray | None:
        return rows.layer_norm(x, len(normalized_shape), weight, bias, eps)

    def rms_norm__forward(
        self,
        shape: Shape,
        x: DeviceArray,
        normalized_shape: tuple[int, ...],
        weight: DeviceArray | None,
        eps: float | None,
    ) -> Results[DeviceArray]:
        if weight is None:
            limit = 1000 if working_dtype(x.dtype) == "float64" else 120
            least = epsilon(working_dtype(x.dtype)) if eps is None else eps
            return rms_norm__row_no_weight.results(
                shape,
                x,
                math.sqrt(max(least, 0)),
                -limit,
                limit,
                math.prod(normalized_shape) * 1.0 * 1.0,
                least,
            )
        limit = 1000 if working_dtype(x.dtype) == "float64" else 120
        least = epsilon(working_dtype(x.dtype)) if eps is None else eps
        return rms_norm__row.results(
            shape,
            x,
            weight,
            math.sqrt(max(least, 0)),
            -limit,
            limit,
            math.prod(normalized_shape) * 1.0 * 1.0,
            least,
        )

    def rms_norm__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[DeviceArray],
        saved: list[DeviceArray],
        x: DeviceArray,
        normalized_shape: tuple[int, ...],
        weight: DeviceArray | None,
        eps: float | None,
    ) -> Gradients[DeviceArray]:
        if weight is None:
            return rms_norm__row_backward_no_weight.gradients(
                shape,
                wanted,
                grads[0],
                x,
                saved[0],
                saved[1],
                2 / math.prod(normalized_shape) if math.prod(normalized_shape) else math.inf,
            )
        return rms_norm__row_backward.gradients(
            shape,
            wanted,
            grads[0],
            x,
            weight,
            saved[0],
            saved[1],
            2 / math.prod(normalized_shape) if math.prod(normalized_shape) else math.inf,
        )

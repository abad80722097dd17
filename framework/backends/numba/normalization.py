"""The numba kernels for the normalization ops."""

from __future__ import annotations

import math

from framework.backends.numba import vmath
from framework.backends.numba.loops.batch_norm import batch_norm, batch_norm_backward, suits
from framework.backends.numba.loops.layer_norm import layer_norm, layer_norm_backward
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.rows import pointwise, row_kernel
from framework.backends.rows import Gradients, Length, Out, Results, Row, Saved, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, Shape, epsilon, working_dtype


@elementwise
def _rescale_scalar(x: float, centre: float, scale: float, shift: float) -> float:
    return (x - centre) * scale + shift


@pointwise
def _rescale__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    centre: Row[float],
    scale: Row[float],
    x_grad: Out[float],
    centre_grad: Out[float],
    scale_grad: Out[float],
    shift_grad: Out[float],
) -> None:
    for i in range(columns):
        grad_value = grad[i]
        product = grad_value * scale[i]
        product_2 = -grad_value * scale[i]
        product_3 = grad_value * (x[i] - centre[i])
        x_grad[i] = product
        centre_grad[i] = product_2
        scale_grad[i] = product_3
        shift_grad[i] = grad_value


@row_kernel
def rms_norm__row(
    columns: Length,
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
) -> None:
    real = type(x[0])
    x_max = real(-math.inf)
    for i in range(columns):
        x_max = vmath.running_max(x_max, abs(x[i]))
    scale = vmath.exp2(
        -vmath.minimum(
            vmath.maximum(
                vmath.floor(vmath.log2(vmath.maximum(vmath.maximum(x_max, real(0)), sqrt_x_eps))),
                minus_x,
            ),
            limit,
        )
    )
    scaled_sum = 0.0
    for i in range(columns):
        scaled = x[i] * scale
        scaled_sum = vmath.running_sum(scaled_sum, scaled * scaled)
    scaled_sum = real(scaled_sum)
    inverse_root = real(1) / vmath.sqrt(
        scaled_sum / scaled_normalized_shape + scale * least * scale
    )
    for i in range(columns):
        scaled = x[i] * scale
        product = scaled * inverse_root
        result[i] = product * weight[i]
    saved_inverse_root[0] = inverse_root
    saved_scale[0] = scale


@row_kernel
def rms_norm__row_no_weight(
    columns: Length,
    x: Row[float],
    sqrt_x_eps: float,
    minus_x: float,
    limit: float,
    scaled_normalized_shape: float,
    least: float,
    result: Out[float],
    saved_inverse_root: Saved[float],
    saved_scale: Saved[float],
) -> None:
    real = type(x[0])
    x_max = real(-math.inf)
    for i in range(columns):
        x_max = vmath.running_max(x_max, abs(x[i]))
    scale = vmath.exp2(
        -vmath.minimum(
            vmath.maximum(
                vmath.floor(vmath.log2(vmath.maximum(vmath.maximum(x_max, real(0)), sqrt_x_eps))),
                minus_x,
            ),
            limit,
        )
    )
    scaled_sum = 0.0
    for i in range(columns):
        scaled = x[i] * scale
        scaled_sum = vmath.running_sum(scaled_sum, scaled * scaled)
    scaled_sum = real(scaled_sum)
    inverse_root = real(1) / vmath.sqrt(
        scaled_sum / scaled_normalized_shape + scale * least * scale
    )
    for i in range(columns):
        scaled = x[i] * scale
        result[i] = scaled * inverse_root
    saved_inverse_root[0] = inverse_root
    saved_scale[0] = scale


@row_kernel
def rms_norm__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    weight: Row[float],
    inverse_root: float,
    scale: float,
    normalized_shape_term: float,
    x_grad: Out[float],
    weight_grad: Out[float],
) -> None:
    real = type(grad[0])
    d_inverse_root = 0.0
    for i in range(columns):
        scaled = x[i] * scale
        result = scaled * inverse_root
        d_result = grad[i] * weight[i]
        d_inverse_root = vmath.running_sum(d_inverse_root, d_result * scaled)
        weight_grad[i] = grad[i] * result
    d_inverse_root = real(d_inverse_root)
    ratio = -d_inverse_root * inverse_root * inverse_root * inverse_root / real(2)
    is_not = vmath.invert(abs(ratio) < real(math.inf))
    is_equal = ratio == real(0)
    for i in range(columns):
        d_result = grad[i] * weight[i]
        scaled = x[i] * scale
        product = scaled * normalized_shape_term
        chosen = vmath.where(
            is_equal & vmath.invert(abs(product) < real(math.inf)), real(0), product
        )
        d_scaled = (
            d_result * inverse_root
            + vmath.where((product == real(0)) & is_not, real(0), ratio) * chosen
        )
        x_grad[i] = d_scaled * scale


@row_kernel
def rms_norm__row_backward_no_weight(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    inverse_root: float,
    scale: float,
    normalized_shape_term: float,
    x_grad: Out[float],
) -> None:
    real = type(grad[0])
    d_inverse_root = 0.0
    for i in range(columns):
        scaled = x[i] * scale
        d_inverse_root = vmath.running_sum(d_inverse_root, grad[i] * scaled)
    d_inverse_root = real(d_inverse_root)
    ratio = -d_inverse_root * inverse_root * inverse_root * inverse_root / real(2)
    is_not = vmath.invert(abs(ratio) < real(math.inf))
    is_equal = ratio == real(0)
    for i in range(columns):
        scaled = x[i] * scale
        product = scaled * normalized_shape_term
        chosen = vmath.where(
            is_equal & vmath.invert(abs(product) < real(math.inf)), real(0), product
        )
        d_scaled = (
            grad[i] * inverse_root
            + vmath.where((product == real(0)) & is_not, real(0), ratio) * chosen
        )
        x_grad[i] = d_scaled * scale


class NormalizationKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _batch_norm(
        self, x: Array, eps: float, weight: Array | None, bias: Array | None
    ) -> tuple[Array, Array, Array] | None:
        return batch_norm(x, eps, weight, bias) if suits(x) else None

    def _batch_norm_backward(
        self,
        slope: Array,
        mean_slope: Array,
        variance_slope: Array,
        x: Array,
        eps: float,
        weight: Array | None,
    ) -> tuple[Array, Array, Array] | None:
        if not suits(x):
            return None
        return batch_norm_backward(slope, mean_slope, variance_slope, x, eps, weight)

    def _layer_norm_backward(
        self, slope: Array, x: Array, rank: int, eps: float, weight: Array | None
    ) -> tuple[Array, Array, Array] | None:
        return layer_norm_backward(slope, x, rank, eps, weight) if x.size else None

    def _rescale(self, x: Array, centre: Array, scale: Array, shift: Array) -> Array:
        return _rescale_scalar(x, centre, scale, shift)

    def _rescale__backward(
        self, wanted: Wanted, grad: Array, x: Array, centre: Array, scale: Array
    ) -> Gradients[Array]:
        return _rescale__row_backward.gradients(
            grad.shape, wanted, grad, x, centre, scale, copies={3: 0}
        )

    def layer_norm(
        self,
        x: Array,
        normalized_shape: tuple[int, ...],
        weight: Array | None,
        bias: Array | None,
        eps: float,
    ) -> Array | None:
        return layer_norm(x, len(normalized_shape), weight, bias, eps) if x.size else None

    def rms_norm__forward(
        self,
        shape: Shape,
        x: Array,
        normalized_shape: tuple[int, ...],
        weight: Array | None,
        eps: float | None,
    ) -> Results[Array]:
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
        grads: list[Array],
        saved: list[Array],
        x: Array,
        normalized_shape: tuple[int, ...],
        weight: Array | None,
        eps: float | None,
    ) -> Gradients[Array]:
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

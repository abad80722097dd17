"""The numba kernels for the statistics ops."""

from __future__ import annotations

import math

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.folds import Step, fold
from framework.backends.numba.runtime.rows import row_kernel
from framework.backends.rows import (
    Gradients,
    Kept,
    Length,
    Out,
    OutValue,
    Results,
    Row,
    Saved,
    Wanted,
    unreduced,
)
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, Shape, working_dtype


@elementwise
def _half_gap_scalar(x: float, y: float) -> float:
    real = type(x)
    return x * real(0.5) - y * real(0.5)


@elementwise
def nansum_scalar_map(x: float) -> float:
    real = type(x)
    return vmath.where(x != x, real(0), x)


@elementwise
def nansum_scalar_combine(lhs: float, rhs: float) -> float:
    return lhs + rhs


@elementwise
def nansum_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return vmath.where(x != x, real(0), grad)


@row_kernel
def std__row(
    columns: Length,
    x: Row[float],
    shrink: float,
    scaled_count: float,
    minus_x: float,
    limit: float,
    factor: float,
    result: OutValue[float],
    saved_product: Saved[float],
    saved_mean: Saved[float],
    saved_norm: Saved[float],
) -> None:
    real = type(x[0])
    x_sum = 0.0
    for i in range(columns):
        x_sum = vmath.running_sum(x_sum, x[i] * shrink)
    x_sum = real(x_sum)
    product = x_sum / scaled_count * real(0.5)
    rough_sum = 0.0
    for i in range(columns):
        rough = x[i] * real(0.5) - product
        rough_sum = vmath.running_sum(rough_sum, rough * shrink)
    rough_sum = real(rough_sum)
    mean = rough_sum / scaled_count
    wide_max = real(-math.inf)
    for i in range(columns):
        rough = x[i] * real(0.5) - product
        wide = rough - mean
        wide_max = vmath.running_max(wide_max, abs(wide))
    exp2_term = vmath.exp2(
        -vmath.minimum(
            vmath.maximum(
                vmath.floor(vmath.log2(vmath.maximum(vmath.maximum(wide_max, real(0)), real(0.0)))),
                minus_x,
            ),
            limit,
        )
    )
    unit = real(1) / exp2_term
    wide_sum = 0.0
    for i in range(columns):
        rough = x[i] * real(0.5) - product
        wide = rough - mean
        ratio = wide / unit
        wide_sum = vmath.running_sum(wide_sum, ratio * ratio)
    wide_sum = real(wide_sum)
    norm = vmath.sqrt(wide_sum) * factor * unit
    result[0] = norm
    saved_product[0] = product
    saved_mean[0] = mean
    saved_norm[0] = norm


@row_kernel
def std__row_backward(
    columns: Length,
    grad: float,
    x: Row[float],
    product: float,
    mean: float,
    norm: float,
    factor: float,
    inverse_count: float,
    x_grad: Out[float],
    kept_product_3: Kept,
) -> None:
    real = type(grad)
    chosen = vmath.where(norm == real(0), real(math.inf), norm)
    product_2 = grad * factor * factor
    is_not = vmath.invert(abs(product_2) < real(math.inf))
    is_equal = product_2 == real(0)
    d_mean = 0.0
    for i in range(columns):
        ratio = (x[i] * real(0.5) - product - mean) / chosen
        selected = vmath.where(is_equal & vmath.invert(abs(ratio) < real(math.inf)), real(0), ratio)
        product_3 = vmath.where((ratio == real(0)) & is_not, real(0), product_2) * selected
        kept_product_3[i] = product_3
        d_mean = vmath.running_sum(d_mean, product_3)
    d_mean = real(d_mean)
    product_4 = -d_mean * inverse_count
    for i in range(columns):
        product_3 = kept_product_3[i]
        x_grad[i] = (product_3 + product_4) * real(0.5)


@row_kernel
def var__row(
    columns: Length,
    x: Row[float],
    shrink: float,
    scaled_count: float,
    count_correction_term: float,
    scaled_count_correction: float,
    result: OutValue[float],
    saved_product: Saved[float],
    saved_mean: Saved[float],
) -> None:
    real = type(x[0])
    x_sum = 0.0
    for i in range(columns):
        x_sum = vmath.running_sum(x_sum, x[i] * shrink)
    x_sum = real(x_sum)
    product = x_sum / scaled_count * real(0.5)
    rough_sum = 0.0
    for i in range(columns):
        rough = x[i] * real(0.5) - product
        rough_sum = vmath.running_sum(rough_sum, rough * shrink)
    rough_sum = real(rough_sum)
    mean = rough_sum / scaled_count
    difference_sum = 0.0
    for i in range(columns):
        rough = x[i] * real(0.5) - product
        product_2 = (rough - mean) * count_correction_term
        difference_sum = vmath.running_sum(difference_sum, product_2 * product_2)
    difference_sum = real(difference_sum)
    result[0] = difference_sum / scaled_count_correction
    saved_product[0] = product
    saved_mean[0] = mean


@row_kernel
def var__row_backward(
    columns: Length,
    grad: float,
    x: Row[float],
    product: float,
    mean: float,
    count_correction_term: float,
    inverse_count: float,
    x_grad: Out[float],
) -> None:
    real = type(grad)
    is_not = vmath.invert(abs(grad) < real(math.inf))
    is_equal = grad == real(0)
    d_mean = 0.0
    for i in range(columns):
        product_2 = (x[i] * real(0.5) - product - mean) * count_correction_term
        chosen = vmath.where(
            is_equal & vmath.invert(abs(product_2) < real(math.inf)), real(0), product_2
        )
        product_3 = vmath.where((product_2 == real(0)) & is_not, real(0), grad) * chosen
        d_mean = vmath.running_sum(d_mean, product_3)
    d_mean = real(d_mean)
    product_4 = -d_mean * inverse_count
    for i in range(columns):
        product_2 = (x[i] * real(0.5) - product - mean) * count_correction_term
        chosen = vmath.where(
            is_equal & vmath.invert(abs(product_2) < real(math.inf)), real(0), product_2
        )
        product_3 = vmath.where((product_2 == real(0)) & is_not, real(0), grad) * chosen
        x_grad[i] = (product_3 + product_4) * real(0.5)


class StatisticsKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _half_gap(self, x: Array, y: Array) -> Array:
        return _half_gap_scalar(x, y)

    def nansum(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Array:
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(nansum_scalar_map),
            combine=Step(nansum_scalar_combine),
            init=0,
            commutes=True,
        )

    def nansum__backward(
        self, wanted: Wanted, grad: Array, x: Array, dim: tuple[int, ...], keepdim: bool
    ) -> Gradients[Array]:
        grad = unreduced(self, grad, wanted, dim)
        return [nansum_scalar_backward(grad, x)]

    def std__forward(
        self, shape: Shape, x: Array, dim: tuple[int, ...], correction: float, keepdim: bool
    ) -> Results[Array]:
        shrink = 0.5 ** math.ceil(math.log2(shape[-1]))
        limit = 1000 if working_dtype(x.dtype) == "float64" else 120
        return std__row.results(
            shape,
            x,
            shrink,
            shape[-1] * shrink,
            -limit,
            limit,
            2 / math.sqrt(max(shape[-1] - correction, 0.0))
            if max(shape[-1] - correction, 0.0)
            else math.inf,
        )

    def std__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[Array],
        saved: list[Array],
        x: Array,
        dim: tuple[int, ...],
        correction: float,
        keepdim: bool,
    ) -> Gradients[Array]:
        return std__row_backward.gradients(
            shape,
            wanted,
            grads[0],
            x,
            saved[0],
            saved[1],
            saved[2],
            2 / math.sqrt(max(shape[-1] - correction, 0.0))
            if max(shape[-1] - correction, 0.0)
            else math.inf,
            1 / shape[-1],
        )

    def var__forward(
        self, shape: Shape, x: Array, dim: tuple[int, ...], correction: float, keepdim: bool
    ) -> Results[Array]:
        shrink = 0.5 ** math.ceil(math.log2(shape[-1]))
        count_correction_term = 0.5 ** math.ceil(
            math.log2(max(max(shape[-1] - correction, 0.0) / 4, 1)) / 2
        )
        return var__row.results(
            shape,
            x,
            shrink,
            shape[-1] * shrink,
            count_correction_term,
            max(shape[-1] - correction, 0.0) / 4 * count_correction_term * count_correction_term,
        )

    def var__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[Array],
        saved: list[Array],
        x: Array,
        dim: tuple[int, ...],
        correction: float,
        keepdim: bool,
    ) -> Gradients[Array]:
        return var__row_backward.gradients(
            shape,
            wanted,
            grads[0],
            x,
            saved[0],
            saved[1],
            2 / (max(shape[-1] - correction, 0.0) / 4)
            if max(shape[-1] - correction, 0.0) / 4
            else math.inf,
            1 / shape[-1],
        )

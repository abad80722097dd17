"""The numba kernels for the dispersion ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.folds import Step, fold
from framework.backends.numba.runtime.rows import pointwise, row_kernel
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
)
from framework.backends.square_range import LEAST_SQUARE, MOST_SQUARE
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, DType, Shape, is_narrow, working_dtype


@elementwise
def _power_sum_scalar_map(x: float, unit: float, ord: float) -> float:
    return vmath.power(abs(x / unit), ord)


@elementwise
def _power_sum_scalar_map_ord_is_2(x: float, unit: float) -> float:
    ratio = x / unit
    return ratio * ratio


@elementwise
def _power_sum_scalar_combine(lhs: float, rhs: float) -> float:
    return lhs + rhs


@elementwise
def _power_sum_scalar_finish(acc: float, inverse_ord: float) -> float:
    return vmath.power(acc, inverse_ord)


@elementwise
def _power_sum_scalar_finish_ord_is_2(acc: float) -> float:
    return vmath.sqrt(acc)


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
    kept_weighted: Kept,
) -> None:
    real = type(grad)
    chosen = vmath.where(norm == real(0), real(math.inf), norm)
    scaled = grad * factor * factor
    is_not = vmath.invert(abs(scaled) < real(math.inf))
    is_equal = scaled == real(0)
    d_mean = 0.0
    for i in range(columns):
        ratio = (x[i] * real(0.5) - product - mean) / chosen
        selected = vmath.where(is_equal & vmath.invert(abs(ratio) < real(math.inf)), real(0), ratio)
        weighted = vmath.where((ratio == real(0)) & is_not, real(0), scaled) * selected
        kept_weighted[i] = weighted
        d_mean = vmath.running_sum(d_mean, weighted)
    d_mean = real(d_mean)
    weighted_2 = -d_mean * inverse_count
    for i in range(columns):
        weighted = kept_weighted[i]
        x_grad[i] = (weighted + weighted_2) * real(0.5)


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
        scaled = (rough - mean) * count_correction_term
        difference_sum = vmath.running_sum(difference_sum, scaled * scaled)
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
        scaled = (x[i] * real(0.5) - product - mean) * count_correction_term
        chosen = vmath.where(is_equal & vmath.invert(abs(scaled) < real(math.inf)), real(0), scaled)
        weighted = vmath.where((scaled == real(0)) & is_not, real(0), grad) * chosen
        d_mean = vmath.running_sum(d_mean, weighted)
    d_mean = real(d_mean)
    weighted_2 = -d_mean * inverse_count
    for i in range(columns):
        scaled = (x[i] * real(0.5) - product - mean) * count_correction_term
        chosen = vmath.where(is_equal & vmath.invert(abs(scaled) < real(math.inf)), real(0), scaled)
        weighted = vmath.where((scaled == real(0)) & is_not, real(0), grad) * chosen
        x_grad[i] = (weighted + weighted_2) * real(0.5)


@row_kernel
def vector_norm__row(
    columns: Length,
    x: Row[float],
    minus_x: float,
    limit: float,
    result: OutValue[float],
    saved_norm: Saved[float],
) -> None:
    real = type(x[0])
    x_max = real(-math.inf)
    for i in range(columns):
        x_max = vmath.running_max(x_max, abs(x[i]))
    exp2_term = vmath.exp2(
        -vmath.minimum(
            vmath.maximum(
                vmath.floor(vmath.log2(vmath.maximum(vmath.maximum(x_max, real(0)), real(0.0)))),
                minus_x,
            ),
            limit,
        )
    )
    unit = real(1) / exp2_term
    x_sum = 0.0
    for i in range(columns):
        ratio = x[i] / unit
        x_sum = vmath.running_sum(x_sum, ratio * ratio)
    x_sum = real(x_sum)
    norm = vmath.sqrt(x_sum) * unit
    result[0] = norm
    saved_norm[0] = norm


@row_kernel
def vector_norm__row_float16(
    columns: Length, x: Row[float], result: OutValue[float], saved_norm: Saved[float]
) -> None:
    real = type(x[0])
    x_sum = 0.0
    for i in range(columns):
        x_sum = vmath.running_sum(x_sum, x[i] * x[i])
    x_sum = real(x_sum)
    norm = vmath.sqrt(x_sum)
    result[0] = norm
    saved_norm[0] = norm


@pointwise
def vector_norm__row_backward(
    columns: Length, grad: float, x: Row[float], norm: float, x_grad: Out[float]
) -> None:
    real = type(grad)
    chosen = vmath.where(norm == real(0), real(math.inf), norm)
    is_not = vmath.invert(abs(grad) < real(math.inf))
    is_equal = grad == real(0)
    for i in range(columns):
        ratio = x[i] / chosen
        selected = vmath.where(is_equal & vmath.invert(abs(ratio) < real(math.inf)), real(0), ratio)
        x_grad[i] = vmath.where((ratio == real(0)) & is_not, real(0), grad) * selected


class DispersionKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _power_norm(
        self, x: Array, ord: float, dim: tuple[int, ...], keepdim: bool, factor: float
    ) -> Array | None:
        """One pass, where the plain sum of squares turns out to be in range."""
        if ord != 2 or is_narrow(x.dtype) or not x.size:
            return None
        squares = self._square_sum(x, dim, keepdim, 1.0, 1.0)
        if not LEAST_SQUARE < squares.min() <= squares.max() < MOST_SQUARE:
            return None
        with np.errstate(over="ignore"):
            return np.asarray(np.sqrt(squares) * factor)

    def _power_sum(
        self, x: Array, unit: Array, ord: float, dim: tuple[int, ...], keepdim: bool
    ) -> Array:
        if ord == 2:
            return fold(
                [x, unit],
                dim,
                keepdim,
                map=Step(_power_sum_scalar_map_ord_is_2),
                combine=Step(_power_sum_scalar_combine),
                finish=Step(_power_sum_scalar_finish_ord_is_2),
                init=0,
                commutes=True,
            )
        return fold(
            [x, unit],
            dim,
            keepdim,
            map=Step(_power_sum_scalar_map, ord),
            combine=Step(_power_sum_scalar_combine),
            finish=Step(_power_sum_scalar_finish, 1 / ord),
            init=0,
            commutes=True,
        )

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

    def vector_norm__forward(
        self, shape: Shape, x: Array, ord: float, dim: tuple[int, ...], keepdim: bool, dtype: DType
    ) -> Results[Array]:
        if x.dtype == "float16":
            return vector_norm__row_float16.results(shape, x)
        limit = 1000 if working_dtype(x.dtype) == "float64" else 120
        return vector_norm__row.results(shape, x, -limit, limit)

    def vector_norm__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[Array],
        saved: list[Array],
        x: Array,
        ord: float,
        dim: tuple[int, ...],
        keepdim: bool,
        dtype: DType,
    ) -> Gradients[Array]:
        return vector_norm__row_backward.gradients(shape, wanted, grads[0], x, saved[0])

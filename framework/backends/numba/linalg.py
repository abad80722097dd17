"""The numba kernels for the linalg ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.loops import Place, Read, Write
from framework.backends.numba import vmath
from framework.backends.numba.grids.kernels import Loops, Real, loop_kernel
from framework.backends.numba.loops import products
from framework.backends.numba.runtime.elementwise import contiguous, elementwise
from framework.backends.numba.runtime.folds import Step, fold
from framework.backends.numba.runtime.rows import pointwise, row_kernel
from framework.backends.numba.runtime.threads import THREADED_SIZE
from framework.backends.rows import Gradients, Length, Out, OutValue, Results, Row, Saved, Wanted
from framework.backends.square_range import LEAST_SQUARE, MOST_SQUARE
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, DType, Shape, is_narrow, working_dtype
from framework.trait.registry import get_backend

_FEW_ROWS = 256  # that may be added up in order without losing accuracy


@loop_kernel()
def _distances__loop(
    real: Real,
    batch: Place,
    i: Place,
    j: Place,
    p: float,
    P: int,
    M: int,
    R: int,
    x1: Read[float],
    x2: Read[float],
    out: Write[float],
) -> int:
    if p == real(math.inf):
        chosen = real(0)
        if M > 0:
            greatest = real(-math.inf)
            for m in range(M):
                greatest = vmath.running_max(
                    greatest, abs(x1[(batch * P + i) * M + m] - x2[(batch * R + j) * M + m])
                )
            chosen = greatest
        else:
            chosen = real(0.0)
        out[(batch * P + i) * R + j] = chosen
    else:
        total = real(0)
        for m_2 in range(M):
            gap = x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2]
            result = real(0)
            if p == real(2):
                result_2 = gap * gap
                result = result_2
            else:
                if p == real(1):
                    result_3 = abs(gap)
                    result = result_3
                else:
                    if p == real(0):
                        result_4 = vmath.where(
                            gap != gap,
                            real(math.nan),
                            vmath.where(gap != real(0), real(1.0), real(0.0)),
                        )
                        result = result_4
                    else:
                        result_5 = vmath.where(gap != real(0), vmath.power(abs(gap), p), real(0.0))
                        result = result_5
            total = vmath.running_sum(total, result)
        total_now = total
        result_6 = real(0)
        if (p == real(0)) | (p == real(1)):
            result_6 = total_now
        else:
            if total_now == real(0):
                result_6 = real(0.0)
            else:
                result_7 = vmath.where(
                    p == real(2), vmath.sqrt(total_now), vmath.power(total_now, real(1) / p)
                )
                result_6 = result_7
        out[(batch * P + i) * R + j] = result_6
    return 0


@loop_kernel(sums={"x2_grad": (1,), "x1_grad": (2,)})
def _distances__loop_backward(
    real: Real,
    batch: Place,
    i: Place,
    j: Place,
    p: float,
    P: int,
    M: int,
    R: int,
    grad_out: Read[float],
    x1: Read[float],
    x2: Read[float],
    x1_grad: Write[float],
    x2_grad: Write[float],
) -> int:
    if p == real(math.inf):
        grad_out_value = grad_out[(batch * P + i) * R + j]
        if M > 0:
            greatest = real(-math.inf)
            for m in range(M):
                greatest = vmath.running_max(
                    greatest, abs(x1[(batch * P + i) * M + m] - x2[(batch * R + j) * M + m])
                )
            greatest_now = greatest
            ties = real(0)
            for m_2 in range(M):
                candidate = abs(x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2])
                if candidate == greatest_now:
                    ties = vmath.running_sum(ties, real(1))
            ratio = grad_out_value / ties
            d_tied_total = vmath.where(
                (grad_out_value == real(0)) & (ratio != ratio), real(0), ratio
            )
            for m_2 in range(M):
                difference = x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2]
                candidate = abs(difference)
                d_candidate = real(0)
                if candidate == greatest_now:
                    d_candidate = d_tied_total
                is_equal = d_candidate == real(0)
                chosen = vmath.where(difference > real(0), real(1), real(0))
                sign = chosen - vmath.where(difference < real(0), real(1), real(0))
                product = d_candidate * sign
                d_x1_value = vmath.where(is_equal & (product != product), real(0), product)
                product_2 = -d_candidate * sign
                d_x2_value = vmath.where(is_equal & (product_2 != product_2), real(0), product_2)
                x2_grad[(batch * R + j) * M + m_2] += d_x2_value
                x1_grad[(batch * P + i) * M + m_2] += d_x1_value
    else:
        total = real(0)
        for m_3 in range(M):
            gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3]
            result = real(0)
            if p == real(2):
                result_2 = gap * gap
                result = result_2
            else:
                if p == real(1):
                    result_3 = abs(gap)
                    result = result_3
                else:
                    if p == real(0):
                        result_4 = vmath.where(
                            gap != gap,
                            real(math.nan),
                            vmath.where(gap != real(0), real(1.0), real(0.0)),
                        )
                        result = result_4
                    else:
                        result_5 = vmath.where(gap != real(0), vmath.power(abs(gap), p), real(0.0))
                        result = result_5
            total = vmath.running_sum(total, result)
        total_now = total
        d_total = real(0)
        grad_out_value_2 = grad_out[(batch * P + i) * R + j]
        if (p == real(0)) | (p == real(1)):
            d_total = grad_out_value_2
        else:
            if vmath.invert(total_now == real(0)):
                ratio_2 = real(1) / p
                power_slope = vmath.where(
                    ratio_2 == real(0), real(0), ratio_2 * vmath.power(total_now, ratio_2 - real(1))
                )
                product_3 = grad_out_value_2 * vmath.where(
                    p == real(2), real(1) / vmath.sqrt(total_now) / real(2), power_slope
                )
                d_total_2 = vmath.where(
                    (grad_out_value_2 == real(0)) & (product_3 != product_3), real(0), product_3
                )
                d_total = d_total_2
        d_total_3 = d_total
        for m_3 in range(M):
            gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3]
            d_gap = real(0)
            if p == real(2):
                d_gap_2 = real(2) * d_total_3 * gap
                d_gap = d_gap_2
            else:
                if p == real(1):
                    chosen_2 = vmath.where(gap > real(0), real(1), real(0))
                    product_4 = d_total_3 * (
                        chosen_2 - vmath.where(gap < real(0), real(1), real(0))
                    )
                    d_gap_3 = vmath.where(
                        (d_total_3 == real(0)) & (product_4 != product_4), real(0), product_4
                    )
                    d_gap = d_gap_3
                else:
                    if vmath.invert(p == real(0)):
                        chosen_3 = vmath.where(gap > real(0), real(1), real(0))
                        product_5 = (
                            d_total_3
                            * (chosen_3 - vmath.where(gap < real(0), real(1), real(0)))
                            * p
                        )
                        chosen_4 = vmath.where(
                            p == real(0), real(0), product_5 * vmath.power(abs(gap), p - real(1))
                        )
                        chosen_5 = vmath.where(gap != real(0), chosen_4, real(0))
                        d_gap_4 = vmath.where(
                            (d_total_3 == real(0)) & (chosen_5 != chosen_5), real(0), chosen_5
                        )
                        d_gap = d_gap_4
            d_x2_value_2 = -d_gap
            x2_grad[(batch * R + j) * M + m_3] += d_x2_value_2
            x1_grad[(batch * P + i) * M + m_3] += d_gap
    return 0


@loop_kernel(sums={"d_x2": (1,), "d_x1": (2,)})
def _distances__loop_second(
    real: Real,
    batch: Place,
    i: Place,
    j: Place,
    p: float,
    P: int,
    M: int,
    R: int,
    grad_x1_grad: Read[float],
    grad_x2_grad: Read[float],
    grad_out: Read[float],
    x1: Read[float],
    x2: Read[float],
    d_grad_out: Write[float],
    d_x1: Write[float],
    d_x2: Write[float],
) -> int:
    if p == real(math.inf):
        grad_out_value = grad_out[(batch * P + i) * R + j]
        d_grad_out_value = real(0)
        if M > 0:
            greatest = real(-math.inf)
            for m in range(M):
                greatest = vmath.running_max(
                    greatest, abs(x1[(batch * P + i) * M + m] - x2[(batch * R + j) * M + m])
                )
            greatest_now = greatest
            ties = real(0)
            for m_2 in range(M):
                candidate = abs(x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2])
                if candidate == greatest_now:
                    ties = vmath.running_sum(ties, real(1))
            ratio = grad_out_value / ties
            both = (grad_out_value == real(0)) & (ratio != ratio)
            d_tied_total = vmath.where(both, real(0), ratio)
            d_d_tied_total = real(0)
            for m_2 in range(M):
                difference = x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2]
                candidate = abs(difference)
                d_candidate = real(0)
                is_equal = candidate == greatest_now
                if is_equal:
                    d_candidate = d_tied_total
                grad_x1_grad_value = grad_x1_grad[(batch * P + i) * M + m_2]
                grad_x2_grad_value = grad_x2_grad[(batch * R + j) * M + m_2]
                is_equal_2 = d_candidate == real(0)
                chosen = vmath.where(difference > real(0), real(1), real(0))
                sign = chosen - vmath.where(difference < real(0), real(1), real(0))
                product = -d_candidate * sign
                chosen_2 = vmath.where(
                    is_equal_2 & (product != product), real(0), -grad_x2_grad_value * sign
                )
                d_d_candidate = vmath.where(
                    (grad_x2_grad_value == real(0)) & (chosen_2 != chosen_2), real(0), chosen_2
                )
                product_2 = d_candidate * sign
                chosen_3 = vmath.where(
                    is_equal_2 & (product_2 != product_2), real(0), grad_x1_grad_value * sign
                )
                d_d_candidate_2 = d_d_candidate + vmath.where(
                    (grad_x1_grad_value == real(0)) & (chosen_3 != chosen_3), real(0), chosen_3
                )
                if is_equal:
                    d_d_tied_total = vmath.running_sum(d_d_tied_total, d_d_candidate_2)
            chosen_4 = vmath.where(both, real(0), d_d_tied_total / ties)
            d_grad_out_value_2 = vmath.where(
                (d_d_tied_total == real(0)) & (chosen_4 != chosen_4), real(0), chosen_4
            )
            d_grad_out_value = d_grad_out_value_2
        d_grad_out[(batch * P + i) * R + j] += d_grad_out_value
    else:
        total = real(0)
        for m_3 in range(M):
            gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3]
            result = real(0)
            if p == real(2):
                result_2 = gap * gap
                result = result_2
            else:
                if p == real(1):
                    result_3 = abs(gap)
                    result = result_3
                else:
                    if p == real(0):
                        result_4 = vmath.where(
                            gap != gap,
                            real(math.nan),
                            vmath.where(gap != real(0), real(1.0), real(0.0)),
                        )
                        result = result_4
                    else:
                        result_5 = vmath.where(gap != real(0), vmath.power(abs(gap), p), real(0.0))
                        result = result_5
            total = vmath.running_sum(total, result)
        total_now = total
        d_total = real(0)
        grad_out_value_2 = grad_out[(batch * P + i) * R + j]
        either = (p == real(0)) | (p == real(1))
        if either:
            d_total = grad_out_value_2
        else:
            if vmath.invert(total_now == real(0)):
                ratio_2 = real(1) / p
                power_slope = vmath.where(
                    ratio_2 == real(0), real(0), ratio_2 * vmath.power(total_now, ratio_2 - real(1))
                )
                product_3 = grad_out_value_2 * vmath.where(
                    p == real(2), real(1) / vmath.sqrt(total_now) / real(2), power_slope
                )
                d_total_2 = vmath.where(
                    (grad_out_value_2 == real(0)) & (product_3 != product_3), real(0), product_3
                )
                d_total = d_total_2
        d_total_3 = d_total
        d_total_4 = real(0)
        d_grad_out_value_3 = real(0)
        d_d_total = real(0)
        for m_3 in range(M):
            gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3]
            d_gap = real(0)
            d_d_gap = (
                grad_x1_grad[(batch * P + i) * M + m_3] + -grad_x2_grad[(batch * R + j) * M + m_3]
            )
            if p == real(2):
                product_4 = real(2) * d_d_gap
                d_gap_2 = product_4 * d_total_3
                d_gap = d_gap_2
                d_d_total = vmath.running_sum(d_d_total, product_4 * gap)
            else:
                if p == real(1):
                    chosen_5 = vmath.where(gap > real(0), real(1), real(0))
                    sign_2 = chosen_5 - vmath.where(gap < real(0), real(1), real(0))
                    product_5 = d_total_3 * sign_2
                    chosen_6 = vmath.where(
                        (d_total_3 == real(0)) & (product_5 != product_5), real(0), d_d_gap * sign_2
                    )
                    d_d_total = vmath.running_sum(
                        d_d_total,
                        vmath.where(
                            (d_d_gap == real(0)) & (chosen_6 != chosen_6), real(0), chosen_6
                        ),
                    )
                else:
                    if vmath.invert(p == real(0)):
                        is_equal_3 = d_d_gap == real(0)
                        differs = gap != real(0)
                        is_equal_4 = p == real(0)
                        chosen_7 = vmath.where(gap > real(0), real(1), real(0))
                        sign_3 = chosen_7 - vmath.where(gap < real(0), real(1), real(0))
                        magnitude = abs(gap)
                        difference_2 = p - real(1)
                        power = vmath.power(magnitude, difference_2)
                        chosen_8 = vmath.where(
                            differs,
                            vmath.where(is_equal_4, real(0), d_total_3 * sign_3 * p * power),
                            real(0),
                        )
                        both_2 = (d_total_3 == real(0)) & (chosen_8 != chosen_8)
                        product_6 = d_d_gap * sign_3
                        product_7 = (
                            product_6
                            * difference_2
                            * vmath.power(magnitude, p - real(2))
                            * d_total_3
                            * sign_3
                            * p
                        )
                        chosen_9 = vmath.where(
                            differs,
                            vmath.where(
                                is_equal_4,
                                real(0),
                                vmath.where(difference_2 == real(0), real(0), product_7),
                            ),
                            real(0),
                        )
                        chosen_10 = vmath.where(both_2, real(0), chosen_9)
                        d_gap_3 = vmath.where(
                            is_equal_3 & (chosen_10 != chosen_10), real(0), chosen_10
                        )
                        d_gap = d_gap_3
                        chosen_11 = vmath.where(
                            differs,
                            vmath.where(is_equal_4, real(0), product_6 * p * power),
                            real(0),
                        )
                        chosen_12 = vmath.where(both_2, real(0), chosen_11)
                        d_d_total = vmath.running_sum(
                            d_d_total,
                            vmath.where(is_equal_3 & (chosen_12 != chosen_12), real(0), chosen_12),
                        )
            d_x2_value = -d_gap
            d_x2[(batch * R + j) * M + m_3] += d_x2_value
            d_x1[(batch * P + i) * M + m_3] += d_gap
        d_d_total_2 = d_d_total
        if either:
            d_grad_out_value_3 = d_d_total_2
        else:
            if vmath.invert(total_now == real(0)):
                is_equal_5 = d_d_total_2 == real(0)
                is_equal_6 = p == real(2)
                root = vmath.sqrt(total_now)
                ratio_3 = real(1) / p
                is_equal_7 = ratio_3 == real(0)
                difference_3 = ratio_3 - real(1)
                chosen_slope = vmath.where(
                    is_equal_6,
                    real(1) / root / real(2),
                    vmath.where(
                        is_equal_7, real(0), ratio_3 * vmath.power(total_now, difference_3)
                    ),
                )
                product_8 = grad_out_value_2 * chosen_slope
                both_3 = (grad_out_value_2 == real(0)) & (product_8 != product_8)
                product_slope = vmath.where(
                    difference_3 == real(0),
                    real(0),
                    difference_3 * vmath.power(total_now, ratio_3 - real(2)) / p,
                )
                chosen_slope_slope = vmath.where(
                    is_equal_6,
                    real(-1) / root / root / root / real(4),
                    vmath.where(is_equal_7, real(0), product_slope),
                )
                chosen_13 = vmath.where(
                    both_3, real(0), d_d_total_2 * chosen_slope_slope * grad_out_value_2
                )
                d_total_5 = vmath.where(is_equal_5 & (chosen_13 != chosen_13), real(0), chosen_13)
                d_total_4 = d_total_5
                chosen_14 = vmath.where(both_3, real(0), d_d_total_2 * chosen_slope)
                d_grad_out_value_4 = vmath.where(
                    is_equal_5 & (chosen_14 != chosen_14), real(0), chosen_14
                )
                d_grad_out_value_3 = d_grad_out_value_4
        d_grad_out[(batch * P + i) * R + j] += d_grad_out_value_3
        d_total_6 = d_total_4
        for m_3 in range(M):
            gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3]
            d_gap_4 = real(0)
            if p == real(2):
                d_gap_5 = real(2) * d_total_6 * gap
                d_gap_4 = d_gap_5
            else:
                if p == real(1):
                    chosen_15 = vmath.where(gap > real(0), real(1), real(0))
                    product_9 = d_total_6 * (
                        chosen_15 - vmath.where(gap < real(0), real(1), real(0))
                    )
                    d_gap_6 = vmath.where(
                        (d_total_6 == real(0)) & (product_9 != product_9), real(0), product_9
                    )
                    d_gap_4 = d_gap_6
                else:
                    if vmath.invert(p == real(0)):
                        chosen_16 = vmath.where(gap > real(0), real(1), real(0))
                        product_10 = (
                            d_total_6
                            * (chosen_16 - vmath.where(gap < real(0), real(1), real(0)))
                            * p
                        )
                        chosen_17 = vmath.where(
                            p == real(0), real(0), product_10 * vmath.power(abs(gap), p - real(1))
                        )
                        chosen_18 = vmath.where(gap != real(0), chosen_17, real(0))
                        d_gap_7 = vmath.where(
                            (d_total_6 == real(0)) & (chosen_18 != chosen_18), real(0), chosen_18
                        )
                        d_gap_4 = d_gap_7
            d_x2_value_2 = -d_gap_4
            d_x2[(batch * R + j) * M + m_3] += d_x2_value_2
            d_x1[(batch * P + i) * M + m_3] += d_gap_4
    return 0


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
def normalize__row(
    columns: Length,
    x: Row[float],
    max_eps: float,
    minus_x: float,
    limit: float,
    result: Out[float],
    saved_square_sum: Saved[float],
    saved_x_max: Saved[float],
) -> None:
    real = type(x[0])
    x_max = real(-math.inf)
    for i in range(columns):
        x_max = vmath.running_max(x_max, abs(x[i]))
    scale = vmath.exp2(
        -vmath.minimum(
            vmath.maximum(
                vmath.floor(vmath.log2(vmath.maximum(vmath.maximum(x_max, real(0)), max_eps))),
                minus_x,
            ),
            limit,
        )
    )
    square_sum = 0.0
    for i in range(columns):
        scaled = x[i] * scale
        square_sum = vmath.running_sum(square_sum, scaled * scaled)
    square_sum = real(square_sum)
    product = scale * max_eps
    inverse_root = real(1) / vmath.sqrt(vmath.maximum(square_sum, product * product))
    for i in range(columns):
        scaled = x[i] * scale
        result[i] = scaled * inverse_root
    saved_square_sum[0] = square_sum
    saved_x_max[0] = x_max


@row_kernel
def normalize__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    square_sum: float,
    x_max: float,
    max_eps: float,
    minus_x: float,
    limit: float,
    x_grad: Out[float],
) -> None:
    real = type(grad[0])
    scale = vmath.exp2(
        -vmath.minimum(
            vmath.maximum(
                vmath.floor(vmath.log2(vmath.maximum(vmath.maximum(x_max, real(0)), max_eps))),
                minus_x,
            ),
            limit,
        )
    )
    d_inverse_root = 0.0
    for i in range(columns):
        scaled = x[i] * scale
        d_inverse_root = vmath.running_sum(d_inverse_root, grad[i] * scaled)
    d_inverse_root = real(d_inverse_root)
    product = scale * max_eps
    product_2 = product * product
    inverse_root = real(1) / vmath.sqrt(vmath.maximum(square_sum, product_2))
    passed = vmath.where(
        square_sum >= product_2,
        -d_inverse_root * inverse_root * inverse_root * inverse_root / real(2),
        real(0),
    )
    product_3 = real(2) * passed
    for i in range(columns):
        scaled = x[i] * scale
        d_scaled = grad[i] * inverse_root + product_3 * scaled
        x_grad[i] = d_scaled * scale


@row_kernel
def vecdot__row(columns: Length, x: Row[float], y: Row[float], result: OutValue[float]) -> None:
    real = type(x[0])
    product_sum = 0.0
    for i in range(columns):
        product_sum = vmath.running_sum(product_sum, x[i] * y[i])
    product_sum = real(product_sum)
    result[0] = product_sum


@pointwise
def vecdot__row_backward(
    columns: Length,
    grad: float,
    x: Row[float],
    y: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    for i in range(columns):
        product = grad * y[i]
        product_2 = grad * x[i]
        x_grad[i] = product
        y_grad[i] = product_2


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


class LinalgKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _bias_backward(self, slope: Array) -> Array | None:
        rows = math.prod(slope.shape[:-1])
        if is_narrow(slope.dtype) or rows > _FEW_ROWS or slope.size >= THREADED_SIZE:
            return None
        # So little work takes less time than it takes `sum` to plan its blocks.
        with np.errstate(all="ignore"):
            total: Array = np.add.reduce(contiguous(slope).reshape(rows, slope.shape[-1]))
        return total

    def _distances(self, x1: Array, x2: Array, p: float) -> Array:
        work = Loops("distances", [x1, x2])
        batch_shape = x1.shape[:-2]
        items = math.prod(batch_shape)
        P = x1.shape[-2]
        M = x1.shape[-1]
        R = x2.shape[-2]
        x1 = work.read(x1, float, items, P, M)
        x2 = work.read(x2, float, items, R, M)
        out = work.zeros(float, items, P, R)
        _distances__loop.run(work, (items, P, R), p, P, M, R, x1, x2, out)
        return work.result(out, *batch_shape, P, R)

    def _distances__backward(
        self, wanted: Wanted, grad_out: Array, x1: Array, x2: Array, p: float
    ) -> Gradients[Array]:
        work = Loops("distances", [grad_out, x1, x2])
        batch_shape = x1.shape[:-2]
        items = math.prod(batch_shape)
        P = x1.shape[-2]
        M = x1.shape[-1]
        R = x2.shape[-2]
        grad_out = work.read(grad_out, float, items, P, R)
        x1 = work.read(x1, float, items, P, M)
        x2 = work.read(x2, float, items, R, M)
        x1_grad = work.gradient(wanted[0])
        x2_grad = work.gradient(wanted[1])
        _distances__loop_backward.run(
            work, (items, P, R), p, P, M, R, grad_out, x1, x2, x1_grad, x2_grad
        )
        return work.gradients(x1_grad, x2_grad)

    def _distances__second(
        self,
        wanted: Wanted,
        grad_x1_grad: Array | None,
        grad_x2_grad: Array | None,
        grad_out: Array,
        x1: Array,
        x2: Array,
        p: float,
    ) -> Gradients[Array]:
        work = Loops("distances", [grad_x1_grad, grad_x2_grad, grad_out, x1, x2])
        batch_shape = x1.shape[:-2]
        items = math.prod(batch_shape)
        P = x1.shape[-2]
        M = x1.shape[-1]
        R = x2.shape[-2]
        grad_x1_grad = work.read(grad_x1_grad, float, items, P, M)
        grad_x2_grad = work.read(grad_x2_grad, float, items, R, M)
        grad_out = work.read(grad_out, float, items, P, R)
        x1 = work.read(x1, float, items, P, M)
        x2 = work.read(x2, float, items, R, M)
        d_grad_out = work.gradient(wanted[0])
        d_x1 = work.gradient(wanted[1])
        d_x2 = work.gradient(wanted[2])
        _distances__loop_second.run(
            work,
            (items, P, R),
            p,
            P,
            M,
            R,
            grad_x1_grad,
            grad_x2_grad,
            grad_out,
            x1,
            x2,
            d_grad_out,
            d_x1,
            d_x2,
        )
        return work.gradients(d_grad_out, d_x1, d_x2)

    def _matmul(self, a: Array, b: Array, transpose_a: bool, transpose_b: bool) -> Array:
        a, b = a.mT if transpose_a else a, b.mT if transpose_b else b
        if products.is_worthwhile(a, b):
            return products.matmul(a, b)
        numpy: Backend[Array] = get_backend("numpy")
        return numpy._matmul(a, b, False, False)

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

    def linear(self, x: Array, weight: Array, bias: Array | None) -> Array | None:
        if weight.ndim != 2 or not x.size or (bias is not None and bias.shape != weight.shape[:1]):
            return None
        rows = self._reshape(x, (x.size // x.shape[-1], x.shape[-1]))
        if products.is_worthwhile(rows, weight.T):
            y = products.matmul(rows, weight.T, bias)
        elif bias is not None and is_narrow(x.dtype):
            return None  # the body rounds once
        else:
            y = self._matmul(rows, weight, False, True)
            y = y if bias is None else self._add(y, bias)
        return y.reshape(*x.shape[:-1], len(weight))

    def normalize__forward(
        self, shape: Shape, x: Array, p: float, dim: tuple[int, ...], eps: float
    ) -> Results[Array]:
        limit = 1000 if x.dtype == "float64" else 120
        return normalize__row.results(shape, x, max(eps, 0), -limit, limit)

    def normalize__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[Array],
        saved: list[Array],
        x: Array,
        p: float,
        dim: tuple[int, ...],
        eps: float,
    ) -> Gradients[Array]:
        limit = 1000 if x.dtype == "float64" else 120
        return normalize__row_backward.gradients(
            shape, wanted, grads[0], x, saved[0], saved[1], max(eps, 0), -limit, limit
        )

    def vecdot__forward(self, shape: Shape, x: Array, y: Array, dim: int) -> Results[Array]:
        return vecdot__row.results(shape, x, y)

    def vecdot__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[Array],
        saved: list[Array],
        x: Array,
        y: Array,
        dim: int,
    ) -> Gradients[Array]:
        return vecdot__row_backward.gradients(shape, wanted, grads[0], x, y)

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

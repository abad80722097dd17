"""The numpy kernels for the linalg ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.array_loops import Lanes, Place, Read, Write
from framework.backends.numpy.runtime import special
from framework.backends.numpy.runtime.folds import fold
from framework.backends.numpy.runtime.kernel import Values, kernel
from framework.backends.numpy.runtime.loops import Loops, loop_kernel
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


def _for_blas(x: Array) -> Array:
    """NumPy may use a plain loop for matrices that are reversed, expanded or stepped through."""
    short, long = sorted(x.strides[-2:])
    return x if short == x.itemsize and long >= short * min(x.shape[-2:]) else x.copy()


@loop_kernel()
def _distances__loop(
    lanes: Lanes,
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
) -> None:
    for _ in lanes.where(p == math.inf):
        chosen = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where(M > 0):
            greatest = lanes.cell(np.asarray(-math.inf, lanes.real))
            for m in lanes.across(0, M):
                greatest.combine(
                    "max", np.abs(x1[(batch * P + i) * M + m] - x2[(batch * R + j) * M + m])
                )
            chosen.set(greatest.value)
        for _ in lanes.otherwise():
            chosen.set(np.asarray(0.0, lanes.real))
        out[(batch * P + i) * R + j] = chosen.value
    for _ in lanes.otherwise():
        total = lanes.cell(np.asarray(0, lanes.real))
        for m_2 in lanes.across(0, M):
            gap = x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2]
            result = lanes.cell(np.asarray(0, lanes.real))
            for _ in lanes.where(p == 2):
                result_2 = gap * gap
                result.set(result_2)
            for _ in lanes.otherwise():
                for _ in lanes.where(p == 1):
                    result_3 = np.abs(gap)
                    result.set(result_3)
                for _ in lanes.otherwise():
                    for _ in lanes.where(p == 0):
                        result_4 = np.where(
                            gap != gap,
                            math.nan,
                            np.where(gap != 0, np.asarray(1.0, lanes.real), 0.0),
                        )
                        result.set(result_4)
                    for _ in lanes.otherwise():
                        result_5 = np.where(gap != 0, special.power(np.abs(gap), p), 0.0)
                        result.set(result_5)
            total.combine("add", result.value)
        total_now = total.value
        result_6 = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where((p == 0) | (p == 1)):
            result_6.set(total_now)
        for _ in lanes.otherwise():
            for _ in lanes.where(total_now == 0):
                result_6.set(np.asarray(0.0, lanes.real))
            for _ in lanes.otherwise():
                result_7 = np.where(p == 2, np.sqrt(total_now), special.power(total_now, 1 / p))
                result_6.set(result_7)
        out[(batch * P + i) * R + j] = result_6.value


@loop_kernel()
def _distances__loop_backward(
    lanes: Lanes,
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
) -> None:
    for _ in lanes.where(p == math.inf):
        grad_out_value = grad_out[(batch * P + i) * R + j]
        for _ in lanes.where(M > 0):
            greatest = lanes.cell(np.asarray(-math.inf, lanes.real))
            for m in lanes.across(0, M):
                greatest.combine(
                    "max", np.abs(x1[(batch * P + i) * M + m] - x2[(batch * R + j) * M + m])
                )
            greatest_now = greatest.value
            ties = lanes.cell(np.asarray(0, lanes.real))
            for m_2 in lanes.across(0, M):
                candidate = np.abs(x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2])
                for _ in lanes.where(candidate == greatest_now):
                    ties.combine("add", np.asarray(1, lanes.real))
            ratio = grad_out_value / ties.value
            d_tied_total = np.where((grad_out_value == 0) & (ratio != ratio), 0, ratio)
            for m_2 in lanes.across(0, M):
                difference = x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2]
                candidate = np.abs(difference)
                d_candidate = lanes.cell(np.asarray(0, lanes.real))
                for _ in lanes.where(candidate == greatest_now):
                    d_candidate.set(d_tied_total)
                is_equal = d_candidate.value == 0
                chosen = np.where(difference > 0, np.asarray(1, lanes.real), 0)
                sign = chosen - np.where(difference < 0, np.asarray(1, lanes.real), 0)
                product = d_candidate.value * sign
                d_x1_value = np.where(is_equal & (product != product), 0, product)
                product_2 = -d_candidate.value * sign
                d_x2_value = np.where(is_equal & (product_2 != product_2), 0, product_2)
                x2_grad.combine("add", (batch * R + j) * M + m_2, d_x2_value)
                x1_grad.combine("add", (batch * P + i) * M + m_2, d_x1_value)
    for _ in lanes.otherwise():
        total = lanes.cell(np.asarray(0, lanes.real))
        for m_3 in lanes.across(0, M):
            gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3]
            result = lanes.cell(np.asarray(0, lanes.real))
            for _ in lanes.where(p == 2):
                result_2 = gap * gap
                result.set(result_2)
            for _ in lanes.otherwise():
                for _ in lanes.where(p == 1):
                    result_3 = np.abs(gap)
                    result.set(result_3)
                for _ in lanes.otherwise():
                    for _ in lanes.where(p == 0):
                        result_4 = np.where(
                            gap != gap,
                            math.nan,
                            np.where(gap != 0, np.asarray(1.0, lanes.real), 0.0),
                        )
                        result.set(result_4)
                    for _ in lanes.otherwise():
                        result_5 = np.where(gap != 0, special.power(np.abs(gap), p), 0.0)
                        result.set(result_5)
            total.combine("add", result.value)
        total_now = total.value
        d_total = lanes.cell(np.asarray(0, lanes.real))
        grad_out_value_2 = grad_out[(batch * P + i) * R + j]
        for _ in lanes.where((p == 0) | (p == 1)):
            d_total.set(grad_out_value_2)
        for _ in lanes.otherwise():
            for _ in lanes.where(np.invert(total_now == 0)):
                ratio_2 = 1 / p
                power_slope = np.where(
                    ratio_2 == 0, 0, ratio_2 * special.power(total_now, ratio_2 - 1)
                )
                product_3 = grad_out_value_2 * np.where(
                    p == 2, 1 / np.sqrt(total_now) / 2, power_slope
                )
                d_total_2 = np.where(
                    (grad_out_value_2 == 0) & (product_3 != product_3), 0, product_3
                )
                d_total.set(d_total_2)
        d_total_3 = d_total.value
        for m_3 in lanes.across(0, M):
            gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3]
            d_gap = lanes.cell(np.asarray(0, lanes.real))
            for _ in lanes.where(p == 2):
                d_gap_2 = 2 * d_total_3 * gap
                d_gap.set(d_gap_2)
            for _ in lanes.otherwise():
                for _ in lanes.where(p == 1):
                    chosen_2 = np.where(gap > 0, np.asarray(1, lanes.real), 0)
                    product_4 = d_total_3 * (
                        chosen_2 - np.where(gap < 0, np.asarray(1, lanes.real), 0)
                    )
                    d_gap_3 = np.where((d_total_3 == 0) & (product_4 != product_4), 0, product_4)
                    d_gap.set(d_gap_3)
                for _ in lanes.otherwise():
                    for _ in lanes.where(np.invert(p == 0)):
                        chosen_3 = np.where(gap > 0, np.asarray(1, lanes.real), 0)
                        product_5 = (
                            d_total_3
                            * (chosen_3 - np.where(gap < 0, np.asarray(1, lanes.real), 0))
                            * p
                        )
                        chosen_4 = np.where(
                            p == 0, 0, product_5 * special.power(np.abs(gap), p - 1)
                        )
                        chosen_5 = np.where(gap != 0, chosen_4, 0)
                        d_gap_4 = np.where((d_total_3 == 0) & (chosen_5 != chosen_5), 0, chosen_5)
                        d_gap.set(d_gap_4)
            d_x2_value_2 = -d_gap.value
            x2_grad.combine("add", (batch * R + j) * M + m_3, d_x2_value_2)
            x1_grad.combine("add", (batch * P + i) * M + m_3, d_gap.value)


@loop_kernel()
def _distances__loop_second(
    lanes: Lanes,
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
) -> None:
    for _ in lanes.where(p == math.inf):
        grad_out_value = grad_out[(batch * P + i) * R + j]
        d_grad_out_value = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where(M > 0):
            greatest = lanes.cell(np.asarray(-math.inf, lanes.real))
            for m in lanes.across(0, M):
                greatest.combine(
                    "max", np.abs(x1[(batch * P + i) * M + m] - x2[(batch * R + j) * M + m])
                )
            greatest_now = greatest.value
            ties = lanes.cell(np.asarray(0, lanes.real))
            for m_2 in lanes.across(0, M):
                candidate = np.abs(x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2])
                for _ in lanes.where(candidate == greatest_now):
                    ties.combine("add", np.asarray(1, lanes.real))
            ratio = grad_out_value / ties.value
            both = (grad_out_value == 0) & (ratio != ratio)
            d_tied_total = np.where(both, 0, ratio)
            d_d_tied_total = lanes.cell(np.asarray(0, lanes.real))
            for m_2 in lanes.across(0, M):
                difference = x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2]
                candidate = np.abs(difference)
                d_candidate = lanes.cell(np.asarray(0, lanes.real))
                is_equal = candidate == greatest_now
                for _ in lanes.where(is_equal):
                    d_candidate.set(d_tied_total)
                grad_x1_grad_value = grad_x1_grad[(batch * P + i) * M + m_2]
                grad_x2_grad_value = grad_x2_grad[(batch * R + j) * M + m_2]
                is_equal_2 = d_candidate.value == 0
                chosen = np.where(difference > 0, np.asarray(1, lanes.real), 0)
                sign = chosen - np.where(difference < 0, np.asarray(1, lanes.real), 0)
                product = -d_candidate.value * sign
                chosen_2 = np.where(
                    is_equal_2 & (product != product), 0, -grad_x2_grad_value * sign
                )
                d_d_candidate = np.where(
                    (grad_x2_grad_value == 0) & (chosen_2 != chosen_2), 0, chosen_2
                )
                product_2 = d_candidate.value * sign
                chosen_3 = np.where(
                    is_equal_2 & (product_2 != product_2), 0, grad_x1_grad_value * sign
                )
                d_d_candidate_2 = d_d_candidate + np.where(
                    (grad_x1_grad_value == 0) & (chosen_3 != chosen_3), 0, chosen_3
                )
                for _ in lanes.where(is_equal):
                    d_d_tied_total.combine("add", d_d_candidate_2)
            chosen_4 = np.where(both, 0, d_d_tied_total.value / ties.value)
            d_grad_out_value_2 = np.where(
                (d_d_tied_total.value == 0) & (chosen_4 != chosen_4), 0, chosen_4
            )
            d_grad_out_value.set(d_grad_out_value_2)
        d_grad_out.combine("add", (batch * P + i) * R + j, d_grad_out_value.value)
    for _ in lanes.otherwise():
        total = lanes.cell(np.asarray(0, lanes.real))
        for m_3 in lanes.across(0, M):
            gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3]
            result = lanes.cell(np.asarray(0, lanes.real))
            for _ in lanes.where(p == 2):
                result_2 = gap * gap
                result.set(result_2)
            for _ in lanes.otherwise():
                for _ in lanes.where(p == 1):
                    result_3 = np.abs(gap)
                    result.set(result_3)
                for _ in lanes.otherwise():
                    for _ in lanes.where(p == 0):
                        result_4 = np.where(
                            gap != gap,
                            math.nan,
                            np.where(gap != 0, np.asarray(1.0, lanes.real), 0.0),
                        )
                        result.set(result_4)
                    for _ in lanes.otherwise():
                        result_5 = np.where(gap != 0, special.power(np.abs(gap), p), 0.0)
                        result.set(result_5)
            total.combine("add", result.value)
        total_now = total.value
        d_total = lanes.cell(np.asarray(0, lanes.real))
        grad_out_value_2 = grad_out[(batch * P + i) * R + j]
        either = (p == 0) | (p == 1)
        for _ in lanes.where(either):
            d_total.set(grad_out_value_2)
        for _ in lanes.otherwise():
            for _ in lanes.where(np.invert(total_now == 0)):
                ratio_2 = 1 / p
                power_slope = np.where(
                    ratio_2 == 0, 0, ratio_2 * special.power(total_now, ratio_2 - 1)
                )
                product_3 = grad_out_value_2 * np.where(
                    p == 2, 1 / np.sqrt(total_now) / 2, power_slope
                )
                d_total_2 = np.where(
                    (grad_out_value_2 == 0) & (product_3 != product_3), 0, product_3
                )
                d_total.set(d_total_2)
        d_total_3 = d_total.value
        d_total_4 = lanes.cell(np.asarray(0, lanes.real))
        d_grad_out_value_3 = lanes.cell(np.asarray(0, lanes.real))
        d_d_total = lanes.cell(np.asarray(0, lanes.real))
        for m_3 in lanes.across(0, M):
            gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3]
            d_gap = lanes.cell(np.asarray(0, lanes.real))
            d_d_gap = (
                grad_x1_grad[(batch * P + i) * M + m_3] + -grad_x2_grad[(batch * R + j) * M + m_3]
            )
            for _ in lanes.where(p == 2):
                product_4 = 2 * d_d_gap
                d_gap_2 = product_4 * d_total_3
                d_gap.set(d_gap_2)
                d_d_total.combine("add", product_4 * gap)
            for _ in lanes.otherwise():
                for _ in lanes.where(p == 1):
                    chosen_5 = np.where(gap > 0, np.asarray(1, lanes.real), 0)
                    sign_2 = chosen_5 - np.where(gap < 0, np.asarray(1, lanes.real), 0)
                    product_5 = d_total_3 * sign_2
                    chosen_6 = np.where(
                        (d_total_3 == 0) & (product_5 != product_5), 0, d_d_gap * sign_2
                    )
                    d_d_total.combine(
                        "add", np.where((d_d_gap == 0) & (chosen_6 != chosen_6), 0, chosen_6)
                    )
                for _ in lanes.otherwise():
                    for _ in lanes.where(np.invert(p == 0)):
                        is_equal_3 = d_d_gap == 0
                        differs = gap != 0
                        is_equal_4 = p == 0
                        chosen_7 = np.where(gap > 0, np.asarray(1, lanes.real), 0)
                        sign_3 = chosen_7 - np.where(gap < 0, np.asarray(1, lanes.real), 0)
                        magnitude = np.abs(gap)
                        difference_2 = p - 1
                        power = special.power(magnitude, difference_2)
                        chosen_8 = np.where(
                            differs, np.where(is_equal_4, 0, d_total_3 * sign_3 * p * power), 0
                        )
                        both_2 = (d_total_3 == 0) & (chosen_8 != chosen_8)
                        product_6 = d_d_gap * sign_3
                        product_7 = (
                            product_6
                            * difference_2
                            * special.power(magnitude, p - 2)
                            * d_total_3
                            * sign_3
                            * p
                        )
                        chosen_9 = np.where(
                            differs,
                            np.where(is_equal_4, 0, np.where(difference_2 == 0, 0, product_7)),
                            0,
                        )
                        chosen_10 = np.where(both_2, 0, chosen_9)
                        d_gap_3 = np.where(is_equal_3 & (chosen_10 != chosen_10), 0, chosen_10)
                        d_gap.set(d_gap_3)
                        chosen_11 = np.where(
                            differs, np.where(is_equal_4, 0, product_6 * p * power), 0
                        )
                        chosen_12 = np.where(both_2, 0, chosen_11)
                        d_d_total.combine(
                            "add", np.where(is_equal_3 & (chosen_12 != chosen_12), 0, chosen_12)
                        )
            d_x2_value = -d_gap.value
            d_x2.combine("add", (batch * R + j) * M + m_3, d_x2_value)
            d_x1.combine("add", (batch * P + i) * M + m_3, d_gap.value)
        d_d_total_2 = d_d_total.value
        for _ in lanes.where(either):
            d_grad_out_value_3.set(d_d_total_2)
        for _ in lanes.otherwise():
            for _ in lanes.where(np.invert(total_now == 0)):
                is_equal_5 = d_d_total_2 == 0
                is_equal_6 = p == 2
                root = np.sqrt(total_now)
                ratio_3 = 1 / p
                is_equal_7 = ratio_3 == 0
                difference_3 = ratio_3 - 1
                chosen_slope = np.where(
                    is_equal_6,
                    1 / root / 2,
                    np.where(is_equal_7, 0, ratio_3 * special.power(total_now, difference_3)),
                )
                product_8 = grad_out_value_2 * chosen_slope
                both_3 = (grad_out_value_2 == 0) & (product_8 != product_8)
                product_slope = np.where(
                    difference_3 == 0, 0, difference_3 * special.power(total_now, ratio_3 - 2) / p
                )
                chosen_slope_slope = np.where(
                    is_equal_6, -1 / root / root / root / 4, np.where(is_equal_7, 0, product_slope)
                )
                chosen_13 = np.where(both_3, 0, d_d_total_2 * chosen_slope_slope * grad_out_value_2)
                d_total_5 = np.where(is_equal_5 & (chosen_13 != chosen_13), 0, chosen_13)
                d_total_4.set(d_total_5)
                chosen_14 = np.where(both_3, 0, d_d_total_2 * chosen_slope)
                d_grad_out_value_4 = np.where(is_equal_5 & (chosen_14 != chosen_14), 0, chosen_14)
                d_grad_out_value_3.set(d_grad_out_value_4)
        d_grad_out.combine("add", (batch * P + i) * R + j, d_grad_out_value_3.value)
        d_total_6 = d_total_4.value
        for m_3 in lanes.across(0, M):
            gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3]
            d_gap_4 = lanes.cell(np.asarray(0, lanes.real))
            for _ in lanes.where(p == 2):
                d_gap_5 = 2 * d_total_6 * gap
                d_gap_4.set(d_gap_5)
            for _ in lanes.otherwise():
                for _ in lanes.where(p == 1):
                    chosen_15 = np.where(gap > 0, np.asarray(1, lanes.real), 0)
                    product_9 = d_total_6 * (
                        chosen_15 - np.where(gap < 0, np.asarray(1, lanes.real), 0)
                    )
                    d_gap_6 = np.where((d_total_6 == 0) & (product_9 != product_9), 0, product_9)
                    d_gap_4.set(d_gap_6)
                for _ in lanes.otherwise():
                    for _ in lanes.where(np.invert(p == 0)):
                        chosen_16 = np.where(gap > 0, np.asarray(1, lanes.real), 0)
                        product_10 = (
                            d_total_6
                            * (chosen_16 - np.where(gap < 0, np.asarray(1, lanes.real), 0))
                            * p
                        )
                        chosen_17 = np.where(
                            p == 0, 0, product_10 * special.power(np.abs(gap), p - 1)
                        )
                        chosen_18 = np.where(gap != 0, chosen_17, 0)
                        d_gap_7 = np.where(
                            (d_total_6 == 0) & (chosen_18 != chosen_18), 0, chosen_18
                        )
                        d_gap_4.set(d_gap_7)
            d_x2_value_2 = -d_gap_4.value
            d_x2.combine("add", (batch * R + j) * M + m_3, d_x2_value_2)
            d_x1.combine("add", (batch * P + i) * M + m_3, d_gap_4.value)


class LinalgKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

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

    @kernel
    def _matmul(self, a: Array, b: Array, transpose_a: bool, transpose_b: bool) -> Values:
        a, b = _for_blas(a), _for_blas(b)
        return np.matmul(a.mT if transpose_a else a, b.mT if transpose_b else b)

    @kernel
    def _power_sum(
        self, x: Array, unit: Array, ord: float, dim: tuple[int, ...], keepdim: bool
    ) -> Values:
        if ord == 2:
            ratio = x / unit
            acc = fold(ratio * ratio, lambda lhs, rhs: lhs + rhs, dim, keepdim, init=0)
            return np.sqrt(acc)
        acc = fold(
            special.power(np.abs(x / unit), ord), lambda lhs, rhs: lhs + rhs, dim, keepdim, init=0
        )
        return special.power(acc, 1 / ord)

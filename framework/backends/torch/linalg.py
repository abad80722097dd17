"""The torch kernels for the linalg ops."""

from __future__ import annotations

import functools
import math

import torch

from framework.backends.array_loops import Lanes, Place, Read, Write
from framework.backends.rows import Gradients, Wanted
from framework.backends.torch.runtime import special
from framework.backends.torch.runtime.folds import fold
from framework.backends.torch.runtime.kernel import kernel
from framework.backends.torch.runtime.loops import Loops, loop_kernel
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend

_MOST_PRODUCTS = 2**24  # that are stored at once
_DEEPEST = 2**13  # PyTorch may add a product's terms in order, and lose digits in more


def _by_products(a: TorchTensor, b: TorchTensor) -> TorchTensor:
    """PyTorch has no matrix product of integers on a GPU."""
    total = torch.matmul(a[..., :0].float(), b[..., :0, :].float()).to(a.dtype)
    depth = max(_MOST_PRODUCTS // max(total.numel(), 1), 1)
    for left, right in zip(a.split(depth, -1), b.split(depth, -2), strict=True):
        total += (left.unsqueeze(-1) * right.unsqueeze(-3)).sum(-2, dtype=a.dtype)
    return total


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
    for _ in lanes.where(p == lanes.real(math.inf)):
        chosen = lanes.cell(lanes.real(0))
        for _ in lanes.where(M > lanes.integer(0)):
            greatest = lanes.cell(lanes.real(-math.inf))
            for m in lanes.across(lanes.integer(0), M):
                greatest.combine(
                    "max", torch.abs(x1[(batch * P + i) * M + m] - x2[(batch * R + j) * M + m])
                )
            chosen.set(greatest.value)
        for _ in lanes.otherwise():
            chosen.set(lanes.real(0.0))
        out[(batch * P + i) * R + j] = chosen.value
    for _ in lanes.otherwise():
        total = lanes.cell(lanes.real(0))
        for m_2 in lanes.across(lanes.integer(0), M):
            gap = x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2]
            result = lanes.cell(lanes.real(0))
            for _ in lanes.where(p == lanes.real(2)):
                result_2 = gap * gap
                result.set(result_2)
            for _ in lanes.otherwise():
                for _ in lanes.where(p == lanes.real(1)):
                    result_3 = torch.abs(gap)
                    result.set(result_3)
                for _ in lanes.otherwise():
                    for _ in lanes.where(p == lanes.real(0)):
                        result_4 = torch.where(
                            gap != gap,
                            lanes.real(math.nan),
                            torch.where(gap != lanes.real(0), lanes.real(1.0), lanes.real(0.0)),
                        )
                        result.set(result_4)
                    for _ in lanes.otherwise():
                        result_5 = torch.where(
                            gap != lanes.real(0), special.power(torch.abs(gap), p), lanes.real(0.0)
                        )
                        result.set(result_5)
            total.combine("add", result.value)
        total_now = total.value
        result_6 = lanes.cell(lanes.real(0))
        for _ in lanes.where((p == lanes.real(0)) | (p == lanes.real(1))):
            result_6.set(total_now)
        for _ in lanes.otherwise():
            for _ in lanes.where(total_now == lanes.real(0)):
                result_6.set(lanes.real(0.0))
            for _ in lanes.otherwise():
                result_7 = torch.where(
                    p == lanes.real(2),
                    torch.sqrt(total_now),
                    special.power(total_now, lanes.real(1) / p),
                )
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
    for _ in lanes.where(p == lanes.real(math.inf)):
        grad_out_value = grad_out[(batch * P + i) * R + j]
        for _ in lanes.where(M > lanes.integer(0)):
            greatest = lanes.cell(lanes.real(-math.inf))
            for m in lanes.across(lanes.integer(0), M):
                greatest.combine(
                    "max", torch.abs(x1[(batch * P + i) * M + m] - x2[(batch * R + j) * M + m])
                )
            greatest_now = greatest.value
            ties = lanes.cell(lanes.real(0))
            for m_2 in lanes.across(lanes.integer(0), M):
                candidate = torch.abs(x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2])
                for _ in lanes.where(candidate == greatest_now):
                    ties.combine("add", lanes.real(1))
            ratio = grad_out_value / ties.value
            d_tied_total = torch.where(
                (grad_out_value == lanes.real(0)) & (ratio != ratio), lanes.real(0), ratio
            )
            for m_2 in lanes.across(lanes.integer(0), M):
                difference = x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2]
                candidate = torch.abs(difference)
                d_candidate = lanes.cell(lanes.real(0))
                for _ in lanes.where(candidate == greatest_now):
                    d_candidate.set(d_tied_total)
                is_equal = d_candidate.value == lanes.real(0)
                chosen = torch.where(difference > lanes.real(0), lanes.real(1), lanes.real(0))
                sign = chosen - torch.where(
                    difference < lanes.real(0), lanes.real(1), lanes.real(0)
                )
                product = d_candidate.value * sign
                d_x1_value = torch.where(is_equal & (product != product), lanes.real(0), product)
                product_2 = -d_candidate.value * sign
                d_x2_value = torch.where(
                    is_equal & (product_2 != product_2), lanes.real(0), product_2
                )
                x2_grad.combine("add", (batch * R + j) * M + m_2, d_x2_value)
                x1_grad.combine("add", (batch * P + i) * M + m_2, d_x1_value)
    for _ in lanes.otherwise():
        total = lanes.cell(lanes.real(0))
        for m_3 in lanes.across(lanes.integer(0), M):
            gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3]
            result = lanes.cell(lanes.real(0))
            for _ in lanes.where(p == lanes.real(2)):
                result_2 = gap * gap
                result.set(result_2)
            for _ in lanes.otherwise():
                for _ in lanes.where(p == lanes.real(1)):
                    result_3 = torch.abs(gap)
                    result.set(result_3)
                for _ in lanes.otherwise():
                    for _ in lanes.where(p == lanes.real(0)):
                        result_4 = torch.where(
                            gap != gap,
                            lanes.real(math.nan),
                            torch.where(gap != lanes.real(0), lanes.real(1.0), lanes.real(0.0)),
                        )
                        result.set(result_4)
                    for _ in lanes.otherwise():
                        result_5 = torch.where(
                            gap != lanes.real(0), special.power(torch.abs(gap), p), lanes.real(0.0)
                        )
                        result.set(result_5)
            total.combine("add", result.value)
        total_now = total.value
        d_total = lanes.cell(lanes.real(0))
        grad_out_value_2 = grad_out[(batch * P + i) * R + j]
        for _ in lanes.where((p == lanes.real(0)) | (p == lanes.real(1))):
            d_total.set(grad_out_value_2)
        for _ in lanes.otherwise():
            for _ in lanes.where(torch.bitwise_not(total_now == lanes.real(0))):
                ratio_2 = lanes.real(1) / p
                power_slope = torch.where(
                    ratio_2 == lanes.real(0),
                    lanes.real(0),
                    ratio_2 * special.power(total_now, ratio_2 - lanes.real(1)),
                )
                product_3 = grad_out_value_2 * torch.where(
                    p == lanes.real(2),
                    lanes.real(1) / torch.sqrt(total_now) / lanes.real(2),
                    power_slope,
                )
                d_total_2 = torch.where(
                    (grad_out_value_2 == lanes.real(0)) & (product_3 != product_3),
                    lanes.real(0),
                    product_3,
                )
                d_total.set(d_total_2)
        d_total_3 = d_total.value
        for m_3 in lanes.across(lanes.integer(0), M):
            gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3]
            d_gap = lanes.cell(lanes.real(0))
            for _ in lanes.where(p == lanes.real(2)):
                d_gap_2 = lanes.real(2) * d_total_3 * gap
                d_gap.set(d_gap_2)
            for _ in lanes.otherwise():
                for _ in lanes.where(p == lanes.real(1)):
                    chosen_2 = torch.where(gap > lanes.real(0), lanes.real(1), lanes.real(0))
                    product_4 = d_total_3 * (
                        chosen_2 - torch.where(gap < lanes.real(0), lanes.real(1), lanes.real(0))
                    )
                    d_gap_3 = torch.where(
                        (d_total_3 == lanes.real(0)) & (product_4 != product_4),
                        lanes.real(0),
                        product_4,
                    )
                    d_gap.set(d_gap_3)
                for _ in lanes.otherwise():
                    for _ in lanes.where(torch.bitwise_not(p == lanes.real(0))):
                        chosen_3 = torch.where(gap > lanes.real(0), lanes.real(1), lanes.real(0))
                        product_5 = (
                            d_total_3
                            * (
                                chosen_3
                                - torch.where(gap < lanes.real(0), lanes.real(1), lanes.real(0))
                            )
                            * p
                        )
                        chosen_4 = torch.where(
                            p == lanes.real(0),
                            lanes.real(0),
                            product_5 * special.power(torch.abs(gap), p - lanes.real(1)),
                        )
                        chosen_5 = torch.where(gap != lanes.real(0), chosen_4, lanes.real(0))
                        d_gap_4 = torch.where(
                            (d_total_3 == lanes.real(0)) & (chosen_5 != chosen_5),
                            lanes.real(0),
                            chosen_5,
                        )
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
    for _ in lanes.where(p == lanes.real(math.inf)):
        grad_out_value = grad_out[(batch * P + i) * R + j]
        d_grad_out_value = lanes.cell(lanes.real(0))
        for _ in lanes.where(M > lanes.integer(0)):
            greatest = lanes.cell(lanes.real(-math.inf))
            for m in lanes.across(lanes.integer(0), M):
                greatest.combine(
                    "max", torch.abs(x1[(batch * P + i) * M + m] - x2[(batch * R + j) * M + m])
                )
            greatest_now = greatest.value
            ties = lanes.cell(lanes.real(0))
            for m_2 in lanes.across(lanes.integer(0), M):
                candidate = torch.abs(x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2])
                for _ in lanes.where(candidate == greatest_now):
                    ties.combine("add", lanes.real(1))
            ratio = grad_out_value / ties.value
            both = (grad_out_value == lanes.real(0)) & (ratio != ratio)
            d_tied_total = torch.where(both, lanes.real(0), ratio)
            d_d_tied_total = lanes.cell(lanes.real(0))
            for m_2 in lanes.across(lanes.integer(0), M):
                difference = x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2]
                candidate = torch.abs(difference)
                d_candidate = lanes.cell(lanes.real(0))
                is_equal = candidate == greatest_now
                for _ in lanes.where(is_equal):
                    d_candidate.set(d_tied_total)
                grad_x1_grad_value = grad_x1_grad[(batch * P + i) * M + m_2]
                grad_x2_grad_value = grad_x2_grad[(batch * R + j) * M + m_2]
                is_equal_2 = d_candidate.value == lanes.real(0)
                chosen = torch.where(difference > lanes.real(0), lanes.real(1), lanes.real(0))
                sign = chosen - torch.where(
                    difference < lanes.real(0), lanes.real(1), lanes.real(0)
                )
                product = -d_candidate.value * sign
                chosen_2 = torch.where(
                    is_equal_2 & (product != product), lanes.real(0), -grad_x2_grad_value * sign
                )
                d_d_candidate = torch.where(
                    (grad_x2_grad_value == lanes.real(0)) & (chosen_2 != chosen_2),
                    lanes.real(0),
                    chosen_2,
                )
                product_2 = d_candidate.value * sign
                chosen_3 = torch.where(
                    is_equal_2 & (product_2 != product_2), lanes.real(0), grad_x1_grad_value * sign
                )
                d_d_candidate_2 = d_d_candidate + torch.where(
                    (grad_x1_grad_value == lanes.real(0)) & (chosen_3 != chosen_3),
                    lanes.real(0),
                    chosen_3,
                )
                for _ in lanes.where(is_equal):
                    d_d_tied_total.combine("add", d_d_candidate_2)
            chosen_4 = torch.where(both, lanes.real(0), d_d_tied_total.value / ties.value)
            d_grad_out_value_2 = torch.where(
                (d_d_tied_total.value == lanes.real(0)) & (chosen_4 != chosen_4),
                lanes.real(0),
                chosen_4,
            )
            d_grad_out_value.set(d_grad_out_value_2)
        d_grad_out.combine("add", (batch * P + i) * R + j, d_grad_out_value.value)
    for _ in lanes.otherwise():
        total = lanes.cell(lanes.real(0))
        for m_3 in lanes.across(lanes.integer(0), M):
            gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3]
            result = lanes.cell(lanes.real(0))
            for _ in lanes.where(p == lanes.real(2)):
                result_2 = gap * gap
                result.set(result_2)
            for _ in lanes.otherwise():
                for _ in lanes.where(p == lanes.real(1)):
                    result_3 = torch.abs(gap)
                    result.set(result_3)
                for _ in lanes.otherwise():
                    for _ in lanes.where(p == lanes.real(0)):
                        result_4 = torch.where(
                            gap != gap,
                            lanes.real(math.nan),
                            torch.where(gap != lanes.real(0), lanes.real(1.0), lanes.real(0.0)),
                        )
                        result.set(result_4)
                    for _ in lanes.otherwise():
                        result_5 = torch.where(
                            gap != lanes.real(0), special.power(torch.abs(gap), p), lanes.real(0.0)
                        )
                        result.set(result_5)
            total.combine("add", result.value)
        total_now = total.value
        d_total = lanes.cell(lanes.real(0))
        grad_out_value_2 = grad_out[(batch * P + i) * R + j]
        either = (p == lanes.real(0)) | (p == lanes.real(1))
        for _ in lanes.where(either):
            d_total.set(grad_out_value_2)
        for _ in lanes.otherwise():
            for _ in lanes.where(torch.bitwise_not(total_now == lanes.real(0))):
                ratio_2 = lanes.real(1) / p
                power_slope = torch.where(
                    ratio_2 == lanes.real(0),
                    lanes.real(0),
                    ratio_2 * special.power(total_now, ratio_2 - lanes.real(1)),
                )
                product_3 = grad_out_value_2 * torch.where(
                    p == lanes.real(2),
                    lanes.real(1) / torch.sqrt(total_now) / lanes.real(2),
                    power_slope,
                )
                d_total_2 = torch.where(
                    (grad_out_value_2 == lanes.real(0)) & (product_3 != product_3),
                    lanes.real(0),
                    product_3,
                )
                d_total.set(d_total_2)
        d_total_3 = d_total.value
        d_total_4 = lanes.cell(lanes.real(0))
        d_grad_out_value_3 = lanes.cell(lanes.real(0))
        d_d_total = lanes.cell(lanes.real(0))
        for m_3 in lanes.across(lanes.integer(0), M):
            gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3]
            d_gap = lanes.cell(lanes.real(0))
            d_d_gap = (
                grad_x1_grad[(batch * P + i) * M + m_3] + -grad_x2_grad[(batch * R + j) * M + m_3]
            )
            for _ in lanes.where(p == lanes.real(2)):
                product_4 = lanes.real(2) * d_d_gap
                d_gap_2 = product_4 * d_total_3
                d_gap.set(d_gap_2)
                d_d_total.combine("add", product_4 * gap)
            for _ in lanes.otherwise():
                for _ in lanes.where(p == lanes.real(1)):
                    chosen_5 = torch.where(gap > lanes.real(0), lanes.real(1), lanes.real(0))
                    sign_2 = chosen_5 - torch.where(
                        gap < lanes.real(0), lanes.real(1), lanes.real(0)
                    )
                    product_5 = d_total_3 * sign_2
                    chosen_6 = torch.where(
                        (d_total_3 == lanes.real(0)) & (product_5 != product_5),
                        lanes.real(0),
                        d_d_gap * sign_2,
                    )
                    d_d_total.combine(
                        "add",
                        torch.where(
                            (d_d_gap == lanes.real(0)) & (chosen_6 != chosen_6),
                            lanes.real(0),
                            chosen_6,
                        ),
                    )
                for _ in lanes.otherwise():
                    for _ in lanes.where(torch.bitwise_not(p == lanes.real(0))):
                        is_equal_3 = d_d_gap == lanes.real(0)
                        differs = gap != lanes.real(0)
                        is_equal_4 = p == lanes.real(0)
                        chosen_7 = torch.where(gap > lanes.real(0), lanes.real(1), lanes.real(0))
                        sign_3 = chosen_7 - torch.where(
                            gap < lanes.real(0), lanes.real(1), lanes.real(0)
                        )
                        magnitude = torch.abs(gap)
                        difference_2 = p - lanes.real(1)
                        power = special.power(magnitude, difference_2)
                        chosen_8 = torch.where(
                            differs,
                            torch.where(is_equal_4, lanes.real(0), d_total_3 * sign_3 * p * power),
                            lanes.real(0),
                        )
                        both_2 = (d_total_3 == lanes.real(0)) & (chosen_8 != chosen_8)
                        product_6 = d_d_gap * sign_3
                        product_7 = (
                            product_6
                            * difference_2
                            * special.power(magnitude, p - lanes.real(2))
                            * d_total_3
                            * sign_3
                            * p
                        )
                        chosen_9 = torch.where(
                            differs,
                            torch.where(
                                is_equal_4,
                                lanes.real(0),
                                torch.where(
                                    difference_2 == lanes.real(0), lanes.real(0), product_7
                                ),
                            ),
                            lanes.real(0),
                        )
                        chosen_10 = torch.where(both_2, lanes.real(0), chosen_9)
                        d_gap_3 = torch.where(
                            is_equal_3 & (chosen_10 != chosen_10), lanes.real(0), chosen_10
                        )
                        d_gap.set(d_gap_3)
                        chosen_11 = torch.where(
                            differs,
                            torch.where(is_equal_4, lanes.real(0), product_6 * p * power),
                            lanes.real(0),
                        )
                        chosen_12 = torch.where(both_2, lanes.real(0), chosen_11)
                        d_d_total.combine(
                            "add",
                            torch.where(
                                is_equal_3 & (chosen_12 != chosen_12), lanes.real(0), chosen_12
                            ),
                        )
            d_x2_value = -d_gap.value
            d_x2.combine("add", (batch * R + j) * M + m_3, d_x2_value)
            d_x1.combine("add", (batch * P + i) * M + m_3, d_gap.value)
        d_d_total_2 = d_d_total.value
        for _ in lanes.where(either):
            d_grad_out_value_3.set(d_d_total_2)
        for _ in lanes.otherwise():
            for _ in lanes.where(torch.bitwise_not(total_now == lanes.real(0))):
                is_equal_5 = d_d_total_2 == lanes.real(0)
                is_equal_6 = p == lanes.real(2)
                root = torch.sqrt(total_now)
                ratio_3 = lanes.real(1) / p
                is_equal_7 = ratio_3 == lanes.real(0)
                difference_3 = ratio_3 - lanes.real(1)
                chosen_slope = torch.where(
                    is_equal_6,
                    lanes.real(1) / root / lanes.real(2),
                    torch.where(
                        is_equal_7, lanes.real(0), ratio_3 * special.power(total_now, difference_3)
                    ),
                )
                product_8 = grad_out_value_2 * chosen_slope
                both_3 = (grad_out_value_2 == lanes.real(0)) & (product_8 != product_8)
                product_slope = torch.where(
                    difference_3 == lanes.real(0),
                    lanes.real(0),
                    difference_3 * special.power(total_now, ratio_3 - lanes.real(2)) / p,
                )
                chosen_slope_slope = torch.where(
                    is_equal_6,
                    lanes.real(-1) / root / root / root / lanes.real(4),
                    torch.where(is_equal_7, lanes.real(0), product_slope),
                )
                chosen_13 = torch.where(
                    both_3, lanes.real(0), d_d_total_2 * chosen_slope_slope * grad_out_value_2
                )
                d_total_5 = torch.where(
                    is_equal_5 & (chosen_13 != chosen_13), lanes.real(0), chosen_13
                )
                d_total_4.set(d_total_5)
                chosen_14 = torch.where(both_3, lanes.real(0), d_d_total_2 * chosen_slope)
                d_grad_out_value_4 = torch.where(
                    is_equal_5 & (chosen_14 != chosen_14), lanes.real(0), chosen_14
                )
                d_grad_out_value_3.set(d_grad_out_value_4)
        d_grad_out.combine("add", (batch * P + i) * R + j, d_grad_out_value_3.value)
        d_total_6 = d_total_4.value
        for m_3 in lanes.across(lanes.integer(0), M):
            gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3]
            d_gap_4 = lanes.cell(lanes.real(0))
            for _ in lanes.where(p == lanes.real(2)):
                d_gap_5 = lanes.real(2) * d_total_6 * gap
                d_gap_4.set(d_gap_5)
            for _ in lanes.otherwise():
                for _ in lanes.where(p == lanes.real(1)):
                    chosen_15 = torch.where(gap > lanes.real(0), lanes.real(1), lanes.real(0))
                    product_9 = d_total_6 * (
                        chosen_15 - torch.where(gap < lanes.real(0), lanes.real(1), lanes.real(0))
                    )
                    d_gap_6 = torch.where(
                        (d_total_6 == lanes.real(0)) & (product_9 != product_9),
                        lanes.real(0),
                        product_9,
                    )
                    d_gap_4.set(d_gap_6)
                for _ in lanes.otherwise():
                    for _ in lanes.where(torch.bitwise_not(p == lanes.real(0))):
                        chosen_16 = torch.where(gap > lanes.real(0), lanes.real(1), lanes.real(0))
                        product_10 = (
                            d_total_6
                            * (
                                chosen_16
                                - torch.where(gap < lanes.real(0), lanes.real(1), lanes.real(0))
                            )
                            * p
                        )
                        chosen_17 = torch.where(
                            p == lanes.real(0),
                            lanes.real(0),
                            product_10 * special.power(torch.abs(gap), p - lanes.real(1)),
                        )
                        chosen_18 = torch.where(gap != lanes.real(0), chosen_17, lanes.real(0))
                        d_gap_7 = torch.where(
                            (d_total_6 == lanes.real(0)) & (chosen_18 != chosen_18),
                            lanes.real(0),
                            chosen_18,
                        )
                        d_gap_4.set(d_gap_7)
            d_x2_value_2 = -d_gap_4.value
            d_x2.combine("add", (batch * R + j) * M + m_3, d_x2_value_2)
            d_x1.combine("add", (batch * P + i) * M + m_3, d_gap_4.value)


class LinalgKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    def _distances(self, x1: TorchTensor, x2: TorchTensor, p: float) -> TorchTensor:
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
        self, wanted: Wanted, grad_out: TorchTensor, x1: TorchTensor, x2: TorchTensor, p: float
    ) -> Gradients[TorchTensor]:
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
        grad_x1_grad: TorchTensor | None,
        grad_x2_grad: TorchTensor | None,
        grad_out: TorchTensor,
        x1: TorchTensor,
        x2: TorchTensor,
        p: float,
    ) -> Gradients[TorchTensor]:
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
    def _matmul(
        self, a: TorchTensor, b: TorchTensor, transpose_a: bool, transpose_b: bool
    ) -> TorchTensor:
        a, b = a.mT if transpose_a else a, b.mT if transpose_b else b
        if a.is_cpu and a.dtype == torch.float32 and a.shape[-1] > _DEEPEST:
            parts = map(torch.matmul, a.split(_DEEPEST, -1), b.split(_DEEPEST, -2))
            return functools.reduce(torch.Tensor.add_, parts)
        return torch.matmul(a, b) if a.is_cpu or a.is_floating_point() else _by_products(a, b)

    @kernel
    def _power_sum(
        self, x: TorchTensor, unit: TorchTensor, ord: float, dim: tuple[int, ...], keepdim: bool
    ) -> TorchTensor:
        if ord == 2:
            ratio = x / unit
            acc = fold(ratio * ratio, torch.add, dim, keepdim, init=0)
            return torch.sqrt(acc)
        real = type_of(x)
        acc = fold(special.power(torch.abs(x / unit), real(ord)), torch.add, dim, keepdim, init=0)
        real_2 = type_of(acc)
        return special.power(acc, real_2(1 / ord))

    @kernel
    def linear(
        self, x: TorchTensor, weight: TorchTensor, bias: TorchTensor | None
    ) -> TorchTensor | None:
        if weight.ndim != 2 or (bias is not None and bias.shape != weight.shape[:1]):
            return None
        return torch.nn.functional.linear(x, weight, bias)

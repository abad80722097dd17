"""The torch kernels for the loss ops."""

from __future__ import annotations

import math

import torch

from framework.backends.array_loops import Lanes, Own, Place, Read, Write
from framework.backends.rows import Gradients, Wanted
from framework.backends.torch.runtime import special
from framework.backends.torch.runtime.kernel import elementwise
from framework.backends.torch.runtime.loops import Loops, loop_kernel
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in targets[n, s // 2]"),
        (IndexError, "an index is out of range in targets[n, s // 2 - 1]"),
        (IndexError, "an index is out of range in alpha[t - 1, s - 1]"),
        (IndexError, "an index is out of range in alpha[t - 1, s - 2]"),
        (IndexError, "an index is out of range in alpha[t - 1, s]"),
        (IndexError, "an index is out of range in log_probs[t, n, label]"),
        (IndexError, "an index is out of range in alpha[t, s]"),
        (IndexError, "an index is out of range in alpha[length - 1, states - 2]"),
        (IndexError, "an index is out of range in alpha[length - 1, states - 1]"),
    ]
)
def _ctc_losses__loop(
    lanes: Lanes,
    n: Place,
    blank: int,
    T: int,
    N: int,
    C: int,
    S: int,
    alpha_size1: int,
    log_probs: Read[float],
    targets: Read[int],
    input_lengths: Read[int],
    target_lengths: Read[int],
    out: Write[float],
    alpha: Own[float],
) -> None:
    input_lengths_value = input_lengths[n]
    states = lanes.integer(2) * target_lengths[n] + lanes.integer(1)
    alpha.clear()
    for t in lanes.along(lanes.integer(0), input_lengths_value):
        for s in lanes.across(lanes.integer(0), states):
            chosen = lanes.cell(lanes.integer(0))
            for _ in lanes.where(special.remainder(s, lanes.integer(2)) == lanes.integer(1)):
                lanes.require(
                    (special.floor_divide(s, lanes.integer(2)) >= lanes.integer(0))
                    & (special.floor_divide(s, lanes.integer(2)) < S),
                    1,
                )
                chosen.set(targets[n * S + special.floor_divide(s, lanes.integer(2))])
            for _ in lanes.otherwise():
                chosen.set(blank)
            chosen_now = chosen.value
            before = lanes.cell(lanes.real(0))
            for _ in lanes.where(t == lanes.integer(0)):
                before_2 = torch.where(s < lanes.integer(2), lanes.real(0.0), lanes.real(-math.inf))
                before.set(before_2)
            for _ in lanes.otherwise():
                chosen_2 = lanes.cell(lanes.truth(False))
                for _ in lanes.where(special.remainder(s, lanes.integer(2)) == lanes.integer(1)):
                    chosen_3 = lanes.cell(lanes.truth(False))
                    for _ in lanes.where(s > lanes.integer(1)):
                        lanes.require(
                            (
                                special.floor_divide(s, lanes.integer(2)) - lanes.integer(1)
                                >= lanes.integer(0)
                            )
                            & (special.floor_divide(s, lanes.integer(2)) - lanes.integer(1) < S),
                            2,
                        )
                        chosen_4 = (
                            targets[
                                n * S
                                + (special.floor_divide(s, lanes.integer(2)) - lanes.integer(1))
                            ]
                            != chosen_now
                        )
                        chosen_3.set(chosen_4)
                    for _ in lanes.otherwise():
                        chosen_5 = s > lanes.integer(1)
                        chosen_3.set(chosen_5)
                    chosen_2.set(chosen_3.value)
                for _ in lanes.otherwise():
                    chosen_6 = special.remainder(s, lanes.integer(2)) == lanes.integer(1)
                    chosen_2.set(chosen_6)
                chosen_7 = lanes.cell(lanes.real(0))
                for _ in lanes.where(s > lanes.integer(0)):
                    lanes.require(
                        (t - lanes.integer(1) >= lanes.integer(0)) & (t - lanes.integer(1) < T), 3
                    )
                    lanes.require(
                        (s - lanes.integer(1) >= lanes.integer(0))
                        & (s - lanes.integer(1) < lanes.integer(2) * S + lanes.integer(1)),
                        3,
                    )
                    chosen_7.set(
                        alpha[(t - lanes.integer(1)) * alpha_size1 + (s - lanes.integer(1))]
                    )
                for _ in lanes.otherwise():
                    chosen_7.set(lanes.real(-math.inf))
                chosen_4_now = chosen_7.value
                chosen_8 = lanes.cell(lanes.real(0))
                for _ in lanes.where(chosen_2.value):
                    lanes.require(
                        (t - lanes.integer(1) >= lanes.integer(0)) & (t - lanes.integer(1) < T), 4
                    )
                    lanes.require(
                        (s - lanes.integer(2) >= lanes.integer(0))
                        & (s - lanes.integer(2) < lanes.integer(2) * S + lanes.integer(1)),
                        4,
                    )
                    chosen_8.set(
                        alpha[(t - lanes.integer(1)) * alpha_size1 + (s - lanes.integer(2))]
                    )
                for _ in lanes.otherwise():
                    chosen_8.set(lanes.real(-math.inf))
                chosen_5_now = chosen_8.value
                lanes.require(
                    (t - lanes.integer(1) >= lanes.integer(0)) & (t - lanes.integer(1) < T), 5
                )
                lanes.require(
                    (s >= lanes.integer(0)) & (s < lanes.integer(2) * S + lanes.integer(1)), 5
                )
                alpha_value = alpha[(t - lanes.integer(1)) * alpha_size1 + s]
                greatest = torch.maximum(torch.maximum(alpha_value, chosen_4_now), chosen_5_now)
                peak = greatest
                result = lanes.cell(lanes.real(0))
                for _ in lanes.where(peak == lanes.real(-math.inf)):
                    result.set(lanes.real(-math.inf))
                for _ in lanes.otherwise():
                    total = (
                        torch.exp(alpha_value - peak)
                        + torch.exp(chosen_4_now - peak)
                        + torch.exp(chosen_5_now - peak)
                    )
                    result_2 = peak + torch.log(total)
                    result.set(result_2)
                before.set(result.value)
            lanes.require((t >= lanes.integer(0)) & (t < T), 6)
            lanes.require((chosen_now >= lanes.integer(0)) & (chosen_now < C), 6)
            lanes.require(
                (s >= lanes.integer(0)) & (s < lanes.integer(2) * S + lanes.integer(1)), 7
            )
            alpha[t * alpha_size1 + s] = before.value + log_probs[(t * N + n) * C + chosen_now]
    for _ in lanes.where(input_lengths_value == lanes.integer(0)):
        out[n] = torch.where(states == lanes.integer(1), lanes.real(0.0), lanes.real(math.inf))
    for _ in lanes.otherwise():
        chosen_9 = lanes.cell(lanes.real(0))
        for _ in lanes.where(states > lanes.integer(1)):
            lanes.require(
                (input_lengths_value - lanes.integer(1) >= lanes.integer(0))
                & (input_lengths_value - lanes.integer(1) < T),
                8,
            )
            lanes.require(
                (states - lanes.integer(2) >= lanes.integer(0))
                & (states - lanes.integer(2) < lanes.integer(2) * S + lanes.integer(1)),
                8,
            )
            chosen_9.set(
                alpha[
                    (input_lengths_value - lanes.integer(1)) * alpha_size1
                    + (states - lanes.integer(2))
                ]
            )
        for _ in lanes.otherwise():
            chosen_9.set(lanes.real(-math.inf))
        chosen_6_now = chosen_9.value
        lanes.require(
            (input_lengths_value - lanes.integer(1) >= lanes.integer(0))
            & (input_lengths_value - lanes.integer(1) < T),
            9,
        )
        lanes.require(
            (states - lanes.integer(1) >= lanes.integer(0))
            & (states - lanes.integer(1) < lanes.integer(2) * S + lanes.integer(1)),
            9,
        )
        alpha_value_2 = alpha[
            (input_lengths_value - lanes.integer(1)) * alpha_size1 + (states - lanes.integer(1))
        ]
        greatest_2 = torch.maximum(
            torch.maximum(alpha_value_2, chosen_6_now), lanes.real(-math.inf)
        )
        peak_2 = greatest_2
        result_3 = lanes.cell(lanes.real(0))
        for _ in lanes.where(peak_2 == lanes.real(-math.inf)):
            result_3.set(lanes.real(-math.inf))
        for _ in lanes.otherwise():
            total_2 = (
                torch.exp(alpha_value_2 - peak_2)
                + torch.exp(chosen_6_now - peak_2)
                + torch.exp(lanes.real(-math.inf) - peak_2)
            )
            result_4 = peak_2 + torch.log(total_2)
            result_3.set(result_4)
        out[n] = -result_3.value


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in targets[n, s // 2]"),
        (IndexError, "an index is out of range in targets[n, s // 2 - 1]"),
        (IndexError, "an index is out of range in alpha[t - 1, s - 1]"),
        (IndexError, "an index is out of range in alpha[t - 1, s - 2]"),
        (IndexError, "an index is out of range in alpha[t - 1, s]"),
        (IndexError, "an index is out of range in log_probs[t, n, label]"),
        (IndexError, "an index is out of range in alpha[t, s]"),
        (IndexError, "an index is out of range in alpha[length - 1, states - 2]"),
        (IndexError, "an index is out of range in alpha[length - 1, states - 1]"),
    ]
)
def _ctc_losses__loop_backward(
    lanes: Lanes,
    n: Place,
    blank: int,
    T: int,
    N: int,
    C: int,
    S: int,
    alpha_size1: int,
    grad_out: Read[float],
    log_probs: Read[float],
    targets: Read[int],
    input_lengths: Read[int],
    target_lengths: Read[int],
    log_probs_grad: Write[float],
    alpha: Own[float],
    d_alpha: Own[float],
) -> None:
    input_lengths_value = input_lengths[n]
    states = lanes.integer(2) * target_lengths[n] + lanes.integer(1)
    alpha.clear()
    for t in lanes.along(lanes.integer(0), input_lengths_value):
        for s in lanes.across(lanes.integer(0), states):
            chosen = lanes.cell(lanes.integer(0))
            for _ in lanes.where(special.remainder(s, lanes.integer(2)) == lanes.integer(1)):
                lanes.require(
                    (special.floor_divide(s, lanes.integer(2)) >= lanes.integer(0))
                    & (special.floor_divide(s, lanes.integer(2)) < S),
                    1,
                )
                chosen.set(targets[n * S + special.floor_divide(s, lanes.integer(2))])
            for _ in lanes.otherwise():
                chosen.set(blank)
            chosen_now = chosen.value
            before = lanes.cell(lanes.real(0))
            for _ in lanes.where(t == lanes.integer(0)):
                before_2 = torch.where(s < lanes.integer(2), lanes.real(0.0), lanes.real(-math.inf))
                before.set(before_2)
            for _ in lanes.otherwise():
                chosen_2 = lanes.cell(lanes.truth(False))
                for _ in lanes.where(special.remainder(s, lanes.integer(2)) == lanes.integer(1)):
                    chosen_3 = lanes.cell(lanes.truth(False))
                    for _ in lanes.where(s > lanes.integer(1)):
                        lanes.require(
                            (
                                special.floor_divide(s, lanes.integer(2)) - lanes.integer(1)
                                >= lanes.integer(0)
                            )
                            & (special.floor_divide(s, lanes.integer(2)) - lanes.integer(1) < S),
                            2,
                        )
                        chosen_4 = (
                            targets[
                                n * S
                                + (special.floor_divide(s, lanes.integer(2)) - lanes.integer(1))
                            ]
                            != chosen_now
                        )
                        chosen_3.set(chosen_4)
                    for _ in lanes.otherwise():
                        chosen_5 = s > lanes.integer(1)
                        chosen_3.set(chosen_5)
                    chosen_2.set(chosen_3.value)
                for _ in lanes.otherwise():
                    chosen_6 = special.remainder(s, lanes.integer(2)) == lanes.integer(1)
                    chosen_2.set(chosen_6)
                chosen_7 = lanes.cell(lanes.real(0))
                for _ in lanes.where(s > lanes.integer(0)):
                    lanes.require(
                        (t - lanes.integer(1) >= lanes.integer(0)) & (t - lanes.integer(1) < T), 3
                    )
                    lanes.require(
                        (s - lanes.integer(1) >= lanes.integer(0))
                        & (s - lanes.integer(1) < lanes.integer(2) * S + lanes.integer(1)),
                        3,
                    )
                    chosen_7.set(
                        alpha[(t - lanes.integer(1)) * alpha_size1 + (s - lanes.integer(1))]
                    )
                for _ in lanes.otherwise():
                    chosen_7.set(lanes.real(-math.inf))
                chosen_4_now = chosen_7.value
                chosen_8 = lanes.cell(lanes.real(0))
                for _ in lanes.where(chosen_2.value):
                    lanes.require(
                        (t - lanes.integer(1) >= lanes.integer(0)) & (t - lanes.integer(1) < T), 4
                    )
                    lanes.require(
                        (s - lanes.integer(2) >= lanes.integer(0))
                        & (s - lanes.integer(2) < lanes.integer(2) * S + lanes.integer(1)),
                        4,
                    )
                    chosen_8.set(
                        alpha[(t - lanes.integer(1)) * alpha_size1 + (s - lanes.integer(2))]
                    )
                for _ in lanes.otherwise():
                    chosen_8.set(lanes.real(-math.inf))
                chosen_5_now = chosen_8.value
                lanes.require(
                    (t - lanes.integer(1) >= lanes.integer(0)) & (t - lanes.integer(1) < T), 5
                )
                lanes.require(
                    (s >= lanes.integer(0)) & (s < lanes.integer(2) * S + lanes.integer(1)), 5
                )
                alpha_value = alpha[(t - lanes.integer(1)) * alpha_size1 + s]
                greatest = torch.maximum(torch.maximum(alpha_value, chosen_4_now), chosen_5_now)
                peak = greatest
                result = lanes.cell(lanes.real(0))
                for _ in lanes.where(peak == lanes.real(-math.inf)):
                    result.set(lanes.real(-math.inf))
                for _ in lanes.otherwise():
                    total = (
                        torch.exp(alpha_value - peak)
                        + torch.exp(chosen_4_now - peak)
                        + torch.exp(chosen_5_now - peak)
                    )
                    result_2 = peak + torch.log(total)
                    result.set(result_2)
                before.set(result.value)
            lanes.require((t >= lanes.integer(0)) & (t < T), 6)
            lanes.require((chosen_now >= lanes.integer(0)) & (chosen_now < C), 6)
            lanes.require(
                (s >= lanes.integer(0)) & (s < lanes.integer(2) * S + lanes.integer(1)), 7
            )
            alpha[t * alpha_size1 + s] = before.value + log_probs[(t * N + n) * C + chosen_now]
    d_alpha.clear()
    for _ in lanes.where(torch.bitwise_not(input_lengths_value == lanes.integer(0))):
        chosen_9 = lanes.cell(lanes.real(0))
        is_above = states > lanes.integer(1)
        for _ in lanes.where(is_above):
            lanes.require(
                (input_lengths_value - lanes.integer(1) >= lanes.integer(0))
                & (input_lengths_value - lanes.integer(1) < T),
                8,
            )
            lanes.require(
                (states - lanes.integer(2) >= lanes.integer(0))
                & (states - lanes.integer(2) < lanes.integer(2) * S + lanes.integer(1)),
                8,
            )
            chosen_9.set(
                alpha[
                    (input_lengths_value - lanes.integer(1)) * alpha_size1
                    + (states - lanes.integer(2))
                ]
            )
        for _ in lanes.otherwise():
            chosen_9.set(lanes.real(-math.inf))
        chosen_6_now = chosen_9.value
        lanes.require(
            (input_lengths_value - lanes.integer(1) >= lanes.integer(0))
            & (input_lengths_value - lanes.integer(1) < T),
            9,
        )
        lanes.require(
            (states - lanes.integer(1) >= lanes.integer(0))
            & (states - lanes.integer(1) < lanes.integer(2) * S + lanes.integer(1)),
            9,
        )
        alpha_value_2 = alpha[
            (input_lengths_value - lanes.integer(1)) * alpha_size1 + (states - lanes.integer(1))
        ]
        greatest_2 = torch.maximum(
            torch.maximum(alpha_value_2, chosen_6_now), lanes.real(-math.inf)
        )
        peak_2 = greatest_2
        d_chosen_6 = lanes.cell(lanes.real(0))
        d_alpha_value = lanes.cell(lanes.real(0))
        d_result_2 = -grad_out[n]
        for _ in lanes.where(torch.bitwise_not(peak_2 == lanes.real(-math.inf))):
            is_equal = d_result_2 == lanes.real(0)
            exp_slope = torch.exp(chosen_6_now - peak_2)
            exp_slope_2 = torch.exp(alpha_value_2 - peak_2)
            total_2 = exp_slope_2 + exp_slope + torch.exp(lanes.real(-math.inf) - peak_2)
            ratio = d_result_2 * exp_slope / total_2
            d_chosen_6_2 = torch.where(is_equal & (ratio != ratio), lanes.real(0), ratio)
            d_chosen_6.set(d_chosen_6_2)
            ratio_2 = d_result_2 * exp_slope_2 / total_2
            d_alpha_value_2 = torch.where(is_equal & (ratio_2 != ratio_2), lanes.real(0), ratio_2)
            d_alpha_value.set(d_alpha_value_2)
        d_alpha.combine(
            "add",
            (input_lengths_value - lanes.integer(1)) * alpha_size1 + (states - lanes.integer(1)),
            d_alpha_value.value,
        )
        d_chosen_6_3 = d_chosen_6.value
        for _ in lanes.where(is_above):
            lanes.require(
                (input_lengths_value - lanes.integer(1) >= lanes.integer(0))
                & (input_lengths_value - lanes.integer(1) < T),
                8,
            )
            lanes.require(
                (states - lanes.integer(2) >= lanes.integer(0))
                & (states - lanes.integer(2) < lanes.integer(2) * S + lanes.integer(1)),
                8,
            )
            d_alpha.combine(
                "add",
                (input_lengths_value - lanes.integer(1)) * alpha_size1
                + (states - lanes.integer(2)),
                d_chosen_6_3,
            )
    for t in lanes.along(lanes.integer(0), input_lengths_value, descending=True):
        for s in lanes.along(lanes.integer(0), states):
            chosen = lanes.cell(lanes.integer(0))
            for _ in lanes.where(special.remainder(s, lanes.integer(2)) == lanes.integer(1)):
                lanes.require(
                    (special.floor_divide(s, lanes.integer(2)) >= lanes.integer(0))
                    & (special.floor_divide(s, lanes.integer(2)) < S),
                    1,
                )
                chosen.set(targets[n * S + special.floor_divide(s, lanes.integer(2))])
            for _ in lanes.otherwise():
                chosen.set(blank)
            chosen_now = chosen.value
            lanes.require((t >= lanes.integer(0)) & (t < T), 6)
            lanes.require((chosen_now >= lanes.integer(0)) & (chosen_now < C), 6)
            lanes.require(
                (s >= lanes.integer(0)) & (s < lanes.integer(2) * S + lanes.integer(1)), 7
            )
            d_alpha_value_3 = d_alpha[t * alpha_size1 + s]
            log_probs_grad.combine("add", (t * N + n) * C + chosen_now, d_alpha_value_3)
            for _ in lanes.where(torch.bitwise_not(t == lanes.integer(0))):
                chosen_2 = lanes.cell(lanes.truth(False))
                for _ in lanes.where(special.remainder(s, lanes.integer(2)) == lanes.integer(1)):
                    chosen_3 = lanes.cell(lanes.truth(False))
                    for _ in lanes.where(s > lanes.integer(1)):
                        lanes.require(
                            (
                                special.floor_divide(s, lanes.integer(2)) - lanes.integer(1)
                                >= lanes.integer(0)
                            )
                            & (special.floor_divide(s, lanes.integer(2)) - lanes.integer(1) < S),
                            2,
                        )
                        chosen_4 = (
                            targets[
                                n * S
                                + (special.floor_divide(s, lanes.integer(2)) - lanes.integer(1))
                            ]
                            != chosen_now
                        )
                        chosen_3.set(chosen_4)
                    for _ in lanes.otherwise():
                        chosen_5 = s > lanes.integer(1)
                        chosen_3.set(chosen_5)
                    chosen_2.set(chosen_3.value)
                for _ in lanes.otherwise():
                    chosen_6 = special.remainder(s, lanes.integer(2)) == lanes.integer(1)
                    chosen_2.set(chosen_6)
                chosen_7 = lanes.cell(lanes.real(0))
                is_above_2 = s > lanes.integer(0)
                for _ in lanes.where(is_above_2):
                    lanes.require(
                        (t - lanes.integer(1) >= lanes.integer(0)) & (t - lanes.integer(1) < T), 3
                    )
                    lanes.require(
                        (s - lanes.integer(1) >= lanes.integer(0))
                        & (s - lanes.integer(1) < lanes.integer(2) * S + lanes.integer(1)),
                        3,
                    )
                    chosen_7.set(
                        alpha[(t - lanes.integer(1)) * alpha_size1 + (s - lanes.integer(1))]
                    )
                for _ in lanes.otherwise():
                    chosen_7.set(lanes.real(-math.inf))
                chosen_4_now = chosen_7.value
                chosen_8 = lanes.cell(lanes.real(0))
                for _ in lanes.where(chosen_2.value):
                    lanes.require(
                        (t - lanes.integer(1) >= lanes.integer(0)) & (t - lanes.integer(1) < T), 4
                    )
                    lanes.require(
                        (s - lanes.integer(2) >= lanes.integer(0))
                        & (s - lanes.integer(2) < lanes.integer(2) * S + lanes.integer(1)),
                        4,
                    )
                    chosen_8.set(
                        alpha[(t - lanes.integer(1)) * alpha_size1 + (s - lanes.integer(2))]
                    )
                for _ in lanes.otherwise():
                    chosen_8.set(lanes.real(-math.inf))
                chosen_5_now = chosen_8.value
                lanes.require(
                    (t - lanes.integer(1) >= lanes.integer(0)) & (t - lanes.integer(1) < T), 5
                )
                lanes.require(
                    (s >= lanes.integer(0)) & (s < lanes.integer(2) * S + lanes.integer(1)), 5
                )
                alpha_value = alpha[(t - lanes.integer(1)) * alpha_size1 + s]
                greatest = torch.maximum(torch.maximum(alpha_value, chosen_4_now), chosen_5_now)
                peak = greatest
                d_chosen_4 = lanes.cell(lanes.real(0))
                d_chosen_5 = lanes.cell(lanes.real(0))
                d_alpha_value_4 = lanes.cell(lanes.real(0))
                for _ in lanes.where(torch.bitwise_not(peak == lanes.real(-math.inf))):
                    is_equal_2 = d_alpha_value_3 == lanes.real(0)
                    exp_slope_3 = torch.exp(chosen_4_now - peak)
                    exp_slope_4 = torch.exp(alpha_value - peak)
                    exp_slope_5 = torch.exp(chosen_5_now - peak)
                    total_3 = exp_slope_4 + exp_slope_3 + exp_slope_5
                    ratio_3 = d_alpha_value_3 * exp_slope_3 / total_3
                    d_chosen_4_2 = torch.where(
                        is_equal_2 & (ratio_3 != ratio_3), lanes.real(0), ratio_3
                    )
                    d_chosen_4.set(d_chosen_4_2)
                    ratio_4 = d_alpha_value_3 * exp_slope_5 / total_3
                    d_chosen_5_2 = torch.where(
                        is_equal_2 & (ratio_4 != ratio_4), lanes.real(0), ratio_4
                    )
                    d_chosen_5.set(d_chosen_5_2)
                    ratio_5 = d_alpha_value_3 * exp_slope_4 / total_3
                    d_alpha_value_5 = torch.where(
                        is_equal_2 & (ratio_5 != ratio_5), lanes.real(0), ratio_5
                    )
                    d_alpha_value_4.set(d_alpha_value_5)
                d_alpha.combine(
                    "add", (t - lanes.integer(1)) * alpha_size1 + s, d_alpha_value_4.value
                )
                d_chosen_5_3 = d_chosen_5.value
                for _ in lanes.where(chosen_2.value):
                    lanes.require(
                        (t - lanes.integer(1) >= lanes.integer(0)) & (t - lanes.integer(1) < T), 4
                    )
                    lanes.require(
                        (s - lanes.integer(2) >= lanes.integer(0))
                        & (s - lanes.integer(2) < lanes.integer(2) * S + lanes.integer(1)),
                        4,
                    )
                    d_alpha.combine(
                        "add",
                        (t - lanes.integer(1)) * alpha_size1 + (s - lanes.integer(2)),
                        d_chosen_5_3,
                    )
                d_chosen_4_3 = d_chosen_4.value
                for _ in lanes.where(is_above_2):
                    lanes.require(
                        (t - lanes.integer(1) >= lanes.integer(0)) & (t - lanes.integer(1) < T), 3
                    )
                    lanes.require(
                        (s - lanes.integer(1) >= lanes.integer(0))
                        & (s - lanes.integer(1) < lanes.integer(2) * S + lanes.integer(1)),
                        3,
                    )
                    d_alpha.combine(
                        "add",
                        (t - lanes.integer(1)) * alpha_size1 + (s - lanes.integer(1)),
                        d_chosen_4_3,
                    )


class LossKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    def _ctc_losses(
        self,
        log_probs: TorchTensor,
        targets: TorchTensor,
        input_lengths: TorchTensor,
        target_lengths: TorchTensor,
        blank: int,
    ) -> TorchTensor:
        work = Loops("ctc_losses", [log_probs, targets, input_lengths, target_lengths], blank=blank)
        T = log_probs.shape[-3]
        N = log_probs.shape[-2]
        C = log_probs.shape[-1]
        S = targets.shape[-1]
        alpha_size1 = 2 * S + 1
        log_probs = work.read(log_probs, float, T, N, C)
        targets = work.read(targets, int, N, S)
        input_lengths = work.read(input_lengths, int, N)
        target_lengths = work.read(target_lengths, int, N)
        out = work.zeros(float, N)
        _ctc_losses__loop.run(
            work,
            (N,),
            blank,
            T,
            N,
            C,
            S,
            alpha_size1,
            log_probs,
            targets,
            input_lengths,
            target_lengths,
            out,
            T * (2 * S + 1),
        )
        return work.result(out, N)

    def _ctc_losses__backward(
        self,
        wanted: Wanted,
        grad_out: TorchTensor,
        log_probs: TorchTensor,
        targets: TorchTensor,
        input_lengths: TorchTensor,
        target_lengths: TorchTensor,
        blank: int,
    ) -> Gradients[TorchTensor]:
        work = Loops(
            "ctc_losses", [grad_out, log_probs, targets, input_lengths, target_lengths], blank=blank
        )
        T = log_probs.shape[-3]
        N = log_probs.shape[-2]
        C = log_probs.shape[-1]
        S = targets.shape[-1]
        alpha_size1 = 2 * S + 1
        grad_out = work.read(grad_out, float, N)
        log_probs = work.read(log_probs, float, T, N, C)
        targets = work.read(targets, int, N, S)
        input_lengths = work.read(input_lengths, int, N)
        target_lengths = work.read(target_lengths, int, N)
        log_probs_grad = work.gradient(wanted[0])
        _ctc_losses__loop_backward.run(
            work,
            (N,),
            blank,
            T,
            N,
            C,
            S,
            alpha_size1,
            grad_out,
            log_probs,
            targets,
            input_lengths,
            target_lengths,
            log_probs_grad,
            T * (2 * S + 1),
            T * (2 * S + 1),
        )
        return work.gradients(log_probs_grad)

    @elementwise
    def _divergence(self, x: TorchTensor, target: TorchTensor, log_target: bool) -> TorchTensor:
        if log_target:
            real = type_of(x)
            term = torch.where(target == x, real(0), torch.exp(target) * (target - x))
            chosen = torch.where(
                (x == real(-math.inf)) & torch.bitwise_not(target != target), real(math.inf), term
            )
            return torch.where(
                (target == real(-math.inf)) & torch.bitwise_not(x != x), real(0), chosen
            )
        real = type_of(x)
        logs = torch.log(target)
        term = target * (logs - x)
        chosen = torch.where(
            (x == real(-math.inf)) & torch.bitwise_not(logs != logs), real(math.inf), term
        )
        return torch.where((logs == real(-math.inf)) & torch.bitwise_not(x != x), real(0), chosen)

    @elementwise
    def _huber(self, error: TorchTensor, delta: float) -> TorchTensor:
        real = type_of(error)
        magnitude = torch.abs(error)
        return torch.where(
            magnitude < real(delta),
            error * error / real(2),
            real(delta) * (magnitude - real(delta / 2)),
        )

    @elementwise
    def _surprise(self, x: TorchTensor, target: TorchTensor) -> TorchTensor:
        real = type_of(x)
        product = (target - real(1)) * torch.maximum(torch.log1p(-x), real(-100))
        loss = product - target * torch.maximum(torch.log(x), real(-100))
        return torch.where((target < real(0)) | (target > real(1)), real(math.nan), loss)

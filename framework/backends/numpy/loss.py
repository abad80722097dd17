"""The numpy kernels for the loss ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.array_loops import Lanes, Own, Place, Read, Write
from framework.backends.numpy.runtime.kernel import Values, elementwise
from framework.backends.numpy.runtime.loops import Loops, loop_kernel
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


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
    states = 2 * target_lengths[n] + 1
    alpha.clear()
    for t in lanes.along(0, input_lengths_value):
        for s in lanes.across(0, states):
            chosen = lanes.cell(np.asarray(0, lanes.integer))
            for _ in lanes.where(np.remainder(s, 2) == 1):
                lanes.require((np.floor_divide(s, 2) >= 0) & (np.floor_divide(s, 2) < S), 1)
                chosen.set(targets[n * S + np.floor_divide(s, 2)])
            for _ in lanes.otherwise():
                chosen.set(blank)
            chosen_now = chosen.value
            before = lanes.cell(np.asarray(0, lanes.real))
            for _ in lanes.where(t == 0):
                before_2 = np.where(s < 2, np.asarray(0.0, lanes.real), -math.inf)
                before.set(before_2)
            for _ in lanes.otherwise():
                chosen_2 = lanes.cell(np.asarray(False, lanes.truth))
                for _ in lanes.where(np.remainder(s, 2) == 1):
                    chosen_3 = lanes.cell(np.asarray(False, lanes.truth))
                    for _ in lanes.where(s > 1):
                        lanes.require(
                            (np.floor_divide(s, 2) - 1 >= 0) & (np.floor_divide(s, 2) - 1 < S), 2
                        )
                        chosen_4 = targets[n * S + (np.floor_divide(s, 2) - 1)] != chosen_now
                        chosen_3.set(chosen_4)
                    for _ in lanes.otherwise():
                        chosen_5 = s > 1
                        chosen_3.set(chosen_5)
                    chosen_2.set(chosen_3.value)
                for _ in lanes.otherwise():
                    chosen_6 = np.remainder(s, 2) == 1
                    chosen_2.set(chosen_6)
                chosen_7 = lanes.cell(np.asarray(0, lanes.real))
                for _ in lanes.where(s > 0):
                    lanes.require((t - 1 >= 0) & (t - 1 < T), 3)
                    lanes.require((s - 1 >= 0) & (s - 1 < 2 * S + 1), 3)
                    chosen_7.set(alpha[(t - 1) * alpha_size1 + (s - 1)])
                for _ in lanes.otherwise():
                    chosen_7.set(np.asarray(-math.inf, lanes.real))
                chosen_4_now = chosen_7.value
                chosen_8 = lanes.cell(np.asarray(0, lanes.real))
                for _ in lanes.where(chosen_2.value):
                    lanes.require((t - 1 >= 0) & (t - 1 < T), 4)
                    lanes.require((s - 2 >= 0) & (s - 2 < 2 * S + 1), 4)
                    chosen_8.set(alpha[(t - 1) * alpha_size1 + (s - 2)])
                for _ in lanes.otherwise():
                    chosen_8.set(np.asarray(-math.inf, lanes.real))
                chosen_5_now = chosen_8.value
                lanes.require((t - 1 >= 0) & (t - 1 < T), 5)
                lanes.require((s >= 0) & (s < 2 * S + 1), 5)
                alpha_value = alpha[(t - 1) * alpha_size1 + s]
                greatest = np.maximum(np.maximum(alpha_value, chosen_4_now), chosen_5_now)
                peak = greatest
                result = lanes.cell(np.asarray(0, lanes.real))
                for _ in lanes.where(peak == -math.inf):
                    result.set(np.asarray(-math.inf, lanes.real))
                for _ in lanes.otherwise():
                    total = (
                        np.exp(alpha_value - peak)
                        + np.exp(chosen_4_now - peak)
                        + np.exp(chosen_5_now - peak)
                    )
                    result_2 = peak + np.log(total)
                    result.set(result_2)
                before.set(result.value)
            lanes.require((t >= 0) & (t < T), 6)
            lanes.require((chosen_now >= 0) & (chosen_now < C), 6)
            lanes.require((s >= 0) & (s < 2 * S + 1), 7)
            alpha[t * alpha_size1 + s] = before.value + log_probs[(t * N + n) * C + chosen_now]
    for _ in lanes.where(input_lengths_value == 0):
        out[n] = np.where(states == 1, np.asarray(0.0, lanes.real), math.inf)
    for _ in lanes.otherwise():
        chosen_9 = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where(states > 1):
            lanes.require((input_lengths_value - 1 >= 0) & (input_lengths_value - 1 < T), 8)
            lanes.require((states - 2 >= 0) & (states - 2 < 2 * S + 1), 8)
            chosen_9.set(alpha[(input_lengths_value - 1) * alpha_size1 + (states - 2)])
        for _ in lanes.otherwise():
            chosen_9.set(np.asarray(-math.inf, lanes.real))
        chosen_6_now = chosen_9.value
        lanes.require((input_lengths_value - 1 >= 0) & (input_lengths_value - 1 < T), 9)
        lanes.require((states - 1 >= 0) & (states - 1 < 2 * S + 1), 9)
        alpha_value_2 = alpha[(input_lengths_value - 1) * alpha_size1 + (states - 1)]
        greatest_2 = np.maximum(np.maximum(alpha_value_2, chosen_6_now), -math.inf)
        peak_2 = greatest_2
        result_3 = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where(peak_2 == -math.inf):
            result_3.set(np.asarray(-math.inf, lanes.real))
        for _ in lanes.otherwise():
            total_2 = (
                np.exp(alpha_value_2 - peak_2)
                + np.exp(chosen_6_now - peak_2)
                + np.exp(-math.inf - peak_2)
            )
            result_4 = peak_2 + np.log(total_2)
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
    states = 2 * target_lengths[n] + 1
    alpha.clear()
    for t in lanes.along(0, input_lengths_value):
        for s in lanes.across(0, states):
            chosen = lanes.cell(np.asarray(0, lanes.integer))
            for _ in lanes.where(np.remainder(s, 2) == 1):
                lanes.require((np.floor_divide(s, 2) >= 0) & (np.floor_divide(s, 2) < S), 1)
                chosen.set(targets[n * S + np.floor_divide(s, 2)])
            for _ in lanes.otherwise():
                chosen.set(blank)
            chosen_now = chosen.value
            before = lanes.cell(np.asarray(0, lanes.real))
            for _ in lanes.where(t == 0):
                before_2 = np.where(s < 2, np.asarray(0.0, lanes.real), -math.inf)
                before.set(before_2)
            for _ in lanes.otherwise():
                chosen_2 = lanes.cell(np.asarray(False, lanes.truth))
                for _ in lanes.where(np.remainder(s, 2) == 1):
                    chosen_3 = lanes.cell(np.asarray(False, lanes.truth))
                    for _ in lanes.where(s > 1):
                        lanes.require(
                            (np.floor_divide(s, 2) - 1 >= 0) & (np.floor_divide(s, 2) - 1 < S), 2
                        )
                        chosen_4 = targets[n * S + (np.floor_divide(s, 2) - 1)] != chosen_now
                        chosen_3.set(chosen_4)
                    for _ in lanes.otherwise():
                        chosen_5 = s > 1
                        chosen_3.set(chosen_5)
                    chosen_2.set(chosen_3.value)
                for _ in lanes.otherwise():
                    chosen_6 = np.remainder(s, 2) == 1
                    chosen_2.set(chosen_6)
                chosen_7 = lanes.cell(np.asarray(0, lanes.real))
                for _ in lanes.where(s > 0):
                    lanes.require((t - 1 >= 0) & (t - 1 < T), 3)
                    lanes.require((s - 1 >= 0) & (s - 1 < 2 * S + 1), 3)
                    chosen_7.set(alpha[(t - 1) * alpha_size1 + (s - 1)])
                for _ in lanes.otherwise():
                    chosen_7.set(np.asarray(-math.inf, lanes.real))
                chosen_4_now = chosen_7.value
                chosen_8 = lanes.cell(np.asarray(0, lanes.real))
                for _ in lanes.where(chosen_2.value):
                    lanes.require((t - 1 >= 0) & (t - 1 < T), 4)
                    lanes.require((s - 2 >= 0) & (s - 2 < 2 * S + 1), 4)
                    chosen_8.set(alpha[(t - 1) * alpha_size1 + (s - 2)])
                for _ in lanes.otherwise():
                    chosen_8.set(np.asarray(-math.inf, lanes.real))
                chosen_5_now = chosen_8.value
                lanes.require((t - 1 >= 0) & (t - 1 < T), 5)
                lanes.require((s >= 0) & (s < 2 * S + 1), 5)
                alpha_value = alpha[(t - 1) * alpha_size1 + s]
                greatest = np.maximum(np.maximum(alpha_value, chosen_4_now), chosen_5_now)
                peak = greatest
                result = lanes.cell(np.asarray(0, lanes.real))
                for _ in lanes.where(peak == -math.inf):
                    result.set(np.asarray(-math.inf, lanes.real))
                for _ in lanes.otherwise():
                    total = (
                        np.exp(alpha_value - peak)
                        + np.exp(chosen_4_now - peak)
                        + np.exp(chosen_5_now - peak)
                    )
                    result_2 = peak + np.log(total)
                    result.set(result_2)
                before.set(result.value)
            lanes.require((t >= 0) & (t < T), 6)
            lanes.require((chosen_now >= 0) & (chosen_now < C), 6)
            lanes.require((s >= 0) & (s < 2 * S + 1), 7)
            alpha[t * alpha_size1 + s] = before.value + log_probs[(t * N + n) * C + chosen_now]
    d_alpha.clear()
    for _ in lanes.where(np.invert(input_lengths_value == 0)):
        chosen_9 = lanes.cell(np.asarray(0, lanes.real))
        is_above = states > 1
        for _ in lanes.where(is_above):
            lanes.require((input_lengths_value - 1 >= 0) & (input_lengths_value - 1 < T), 8)
            lanes.require((states - 2 >= 0) & (states - 2 < 2 * S + 1), 8)
            chosen_9.set(alpha[(input_lengths_value - 1) * alpha_size1 + (states - 2)])
        for _ in lanes.otherwise():
            chosen_9.set(np.asarray(-math.inf, lanes.real))
        chosen_6_now = chosen_9.value
        lanes.require((input_lengths_value - 1 >= 0) & (input_lengths_value - 1 < T), 9)
        lanes.require((states - 1 >= 0) & (states - 1 < 2 * S + 1), 9)
        alpha_value_2 = alpha[(input_lengths_value - 1) * alpha_size1 + (states - 1)]
        greatest_2 = np.maximum(np.maximum(alpha_value_2, chosen_6_now), -math.inf)
        peak_2 = greatest_2
        d_chosen_6 = lanes.cell(np.asarray(0, lanes.real))
        d_alpha_value = lanes.cell(np.asarray(0, lanes.real))
        d_result_2 = -grad_out[n]
        for _ in lanes.where(np.invert(peak_2 == -math.inf)):
            is_equal = d_result_2 == 0
            exp_slope = np.exp(chosen_6_now - peak_2)
            exp_slope_2 = np.exp(alpha_value_2 - peak_2)
            total_2 = exp_slope_2 + exp_slope + np.exp(-math.inf - peak_2)
            ratio = d_result_2 * exp_slope / total_2
            d_chosen_6_2 = np.where(is_equal & (ratio != ratio), 0, ratio)
            d_chosen_6.set(d_chosen_6_2)
            ratio_2 = d_result_2 * exp_slope_2 / total_2
            d_alpha_value_2 = np.where(is_equal & (ratio_2 != ratio_2), 0, ratio_2)
            d_alpha_value.set(d_alpha_value_2)
        d_alpha.combine(
            "add", (input_lengths_value - 1) * alpha_size1 + (states - 1), d_alpha_value.value
        )
        d_chosen_6_3 = d_chosen_6.value
        for _ in lanes.where(is_above):
            lanes.require((input_lengths_value - 1 >= 0) & (input_lengths_value - 1 < T), 8)
            lanes.require((states - 2 >= 0) & (states - 2 < 2 * S + 1), 8)
            d_alpha.combine(
                "add", (input_lengths_value - 1) * alpha_size1 + (states - 2), d_chosen_6_3
            )
    for t in lanes.along(0, input_lengths_value, descending=True):
        for s in lanes.along(0, states):
            chosen = lanes.cell(np.asarray(0, lanes.integer))
            for _ in lanes.where(np.remainder(s, 2) == 1):
                lanes.require((np.floor_divide(s, 2) >= 0) & (np.floor_divide(s, 2) < S), 1)
                chosen.set(targets[n * S + np.floor_divide(s, 2)])
            for _ in lanes.otherwise():
                chosen.set(blank)
            chosen_now = chosen.value
            lanes.require((t >= 0) & (t < T), 6)
            lanes.require((chosen_now >= 0) & (chosen_now < C), 6)
            lanes.require((s >= 0) & (s < 2 * S + 1), 7)
            d_alpha_value_3 = d_alpha[t * alpha_size1 + s]
            log_probs_grad.combine("add", (t * N + n) * C + chosen_now, d_alpha_value_3)
            for _ in lanes.where(np.invert(t == 0)):
                chosen_2 = lanes.cell(np.asarray(False, lanes.truth))
                for _ in lanes.where(np.remainder(s, 2) == 1):
                    chosen_3 = lanes.cell(np.asarray(False, lanes.truth))
                    for _ in lanes.where(s > 1):
                        lanes.require(
                            (np.floor_divide(s, 2) - 1 >= 0) & (np.floor_divide(s, 2) - 1 < S), 2
                        )
                        chosen_4 = targets[n * S + (np.floor_divide(s, 2) - 1)] != chosen_now
                        chosen_3.set(chosen_4)
                    for _ in lanes.otherwise():
                        chosen_5 = s > 1
                        chosen_3.set(chosen_5)
                    chosen_2.set(chosen_3.value)
                for _ in lanes.otherwise():
                    chosen_6 = np.remainder(s, 2) == 1
                    chosen_2.set(chosen_6)
                chosen_7 = lanes.cell(np.asarray(0, lanes.real))
                is_above_2 = s > 0
                for _ in lanes.where(is_above_2):
                    lanes.require((t - 1 >= 0) & (t - 1 < T), 3)
                    lanes.require((s - 1 >= 0) & (s - 1 < 2 * S + 1), 3)
                    chosen_7.set(alpha[(t - 1) * alpha_size1 + (s - 1)])
                for _ in lanes.otherwise():
                    chosen_7.set(np.asarray(-math.inf, lanes.real))
                chosen_4_now = chosen_7.value
                chosen_8 = lanes.cell(np.asarray(0, lanes.real))
                for _ in lanes.where(chosen_2.value):
                    lanes.require((t - 1 >= 0) & (t - 1 < T), 4)
                    lanes.require((s - 2 >= 0) & (s - 2 < 2 * S + 1), 4)
                    chosen_8.set(alpha[(t - 1) * alpha_size1 + (s - 2)])
                for _ in lanes.otherwise():
                    chosen_8.set(np.asarray(-math.inf, lanes.real))
                chosen_5_now = chosen_8.value
                lanes.require((t - 1 >= 0) & (t - 1 < T), 5)
                lanes.require((s >= 0) & (s < 2 * S + 1), 5)
                alpha_value = alpha[(t - 1) * alpha_size1 + s]
                greatest = np.maximum(np.maximum(alpha_value, chosen_4_now), chosen_5_now)
                peak = greatest
                d_chosen_4 = lanes.cell(np.asarray(0, lanes.real))
                d_chosen_5 = lanes.cell(np.asarray(0, lanes.real))
                d_alpha_value_4 = lanes.cell(np.asarray(0, lanes.real))
                for _ in lanes.where(np.invert(peak == -math.inf)):
                    is_equal_2 = d_alpha_value_3 == 0
                    exp_slope_3 = np.exp(chosen_4_now - peak)
                    exp_slope_4 = np.exp(alpha_value - peak)
                    exp_slope_5 = np.exp(chosen_5_now - peak)
                    total_3 = exp_slope_4 + exp_slope_3 + exp_slope_5
                    ratio_3 = d_alpha_value_3 * exp_slope_3 / total_3
                    d_chosen_4_2 = np.where(is_equal_2 & (ratio_3 != ratio_3), 0, ratio_3)
                    d_chosen_4.set(d_chosen_4_2)
                    ratio_4 = d_alpha_value_3 * exp_slope_5 / total_3
                    d_chosen_5_2 = np.where(is_equal_2 & (ratio_4 != ratio_4), 0, ratio_4)
                    d_chosen_5.set(d_chosen_5_2)
                    ratio_5 = d_alpha_value_3 * exp_slope_4 / total_3
                    d_alpha_value_5 = np.where(is_equal_2 & (ratio_5 != ratio_5), 0, ratio_5)
                    d_alpha_value_4.set(d_alpha_value_5)
                d_alpha.combine("add", (t - 1) * alpha_size1 + s, d_alpha_value_4.value)
                d_chosen_5_3 = d_chosen_5.value
                for _ in lanes.where(chosen_2.value):
                    lanes.require((t - 1 >= 0) & (t - 1 < T), 4)
                    lanes.require((s - 2 >= 0) & (s - 2 < 2 * S + 1), 4)
                    d_alpha.combine("add", (t - 1) * alpha_size1 + (s - 2), d_chosen_5_3)
                d_chosen_4_3 = d_chosen_4.value
                for _ in lanes.where(is_above_2):
                    lanes.require((t - 1 >= 0) & (t - 1 < T), 3)
                    lanes.require((s - 1 >= 0) & (s - 1 < 2 * S + 1), 3)
                    d_alpha.combine("add", (t - 1) * alpha_size1 + (s - 1), d_chosen_4_3)


class LossKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    def _ctc_losses(
        self,
        log_probs: Array,
        targets: Array,
        input_lengths: Array,
        target_lengths: Array,
        blank: int,
    ) -> Array:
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
        grad_out: Array,
        log_probs: Array,
        targets: Array,
        input_lengths: Array,
        target_lengths: Array,
        blank: int,
    ) -> Gradients[Array]:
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
    def _divergence(self, x: Array, target: Array, log_target: bool) -> Values:
        if log_target:
            term = np.where(target == x, 0, np.exp(target) * (target - x))
            chosen = np.where((x == -math.inf) & np.invert(target != target), math.inf, term)
            return np.where((target == -math.inf) & np.invert(x != x), 0, chosen)
        logs = np.log(target)
        term = target * (logs - x)
        chosen = np.where((x == -math.inf) & np.invert(logs != logs), math.inf, term)
        return np.where((logs == -math.inf) & np.invert(x != x), 0, chosen)

    @elementwise
    def _huber(self, error: Array, delta: float) -> Values:
        magnitude = np.abs(error)
        return np.where(magnitude < delta, error * error / 2, delta * (magnitude - delta / 2))

    @elementwise
    def _surprise(self, x: Array, target: Array) -> Values:
        product = (target - 1) * np.maximum(np.log1p(-x), -100)
        loss = product - target * np.maximum(np.log(x), -100)
        return np.where((target < 0) | (target > 1), math.nan, loss)

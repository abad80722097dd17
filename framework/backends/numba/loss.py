"""The numba kernels for the loss ops."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from framework.backends.loops import Own, Place, Read, Write
from framework.backends.numba import vmath
from framework.backends.numba.grids.intrinsics import lane_row
from framework.backends.numba.grids.kernels import Lanes, Loops, Real, loop_kernel
from framework.backends.numba.grids.vectorising import lanes_are_apart
from framework.backends.numba.loops.cross_entropy import cross_entropy, cross_entropy_backward
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.rows import pointwise
from framework.backends.rows import Gradients, Length, Out, Row, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@loop_kernel(
    lanes=0,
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
    ],
)
def _ctc_losses__loop(
    real: Real,
    first_n: Place,
    lanes: Lanes,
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
) -> int:
    states_row = lane_row(np.int64)
    for lane in range(lanes):
        lanes_are_apart()
        n = first_n + lane
        states = 2 * target_lengths[n] + 1
        states_row[lane] = states
    for place in range(T * (2 * S + 1)):
        for lane in range(lanes):
            lanes_are_apart()
            alpha[place * lanes + lane] = real(0)
    for lane in range(lanes):
        n = first_n + lane
        input_lengths_value = input_lengths[n]
        states = states_row[lane]
        for t in range(input_lengths_value):
            for s in range(states):
                chosen = 0
                if vmath.remainder(s, 2) == 1:
                    if not ((vmath.floor_divide(s, 2) >= 0) & (vmath.floor_divide(s, 2) < S)):
                        return 1
                    chosen = targets[n * S + vmath.floor_divide(s, 2)]
                else:
                    chosen = blank
                chosen_now = chosen
                before = real(0)
                if t == 0:
                    before_2 = vmath.where(s < 2, real(0.0), real(-math.inf))
                    before = before_2
                else:
                    chosen_2 = False
                    if vmath.remainder(s, 2) == 1:
                        chosen_3 = False
                        if s > 1:
                            if not (
                                (vmath.floor_divide(s, 2) - 1 >= 0)
                                & (vmath.floor_divide(s, 2) - 1 < S)
                            ):
                                return 2
                            chosen_4 = targets[n * S + (vmath.floor_divide(s, 2) - 1)] != chosen_now
                            chosen_3 = chosen_4
                        else:
                            chosen_5 = s > 1
                            chosen_3 = chosen_5
                        chosen_2 = chosen_3
                    else:
                        chosen_6 = vmath.remainder(s, 2) == 1
                        chosen_2 = chosen_6
                    chosen_7 = real(0)
                    if s > 0:
                        if not ((t - 1 >= 0) & (t - 1 < T)):
                            return 3
                        if not ((s - 1 >= 0) & (s - 1 < 2 * S + 1)):
                            return 3
                        chosen_7 = alpha[((t - 1) * alpha_size1 + (s - 1)) * lanes + lane]
                    else:
                        chosen_7 = real(-math.inf)
                    chosen_4_now = chosen_7
                    chosen_8 = real(0)
                    if chosen_2:
                        if not ((t - 1 >= 0) & (t - 1 < T)):
                            return 4
                        if not ((s - 2 >= 0) & (s - 2 < 2 * S + 1)):
                            return 4
                        chosen_8 = alpha[((t - 1) * alpha_size1 + (s - 2)) * lanes + lane]
                    else:
                        chosen_8 = real(-math.inf)
                    chosen_5_now = chosen_8
                    if not ((t - 1 >= 0) & (t - 1 < T)):
                        return 5
                    if not ((s >= 0) & (s < 2 * S + 1)):
                        return 5
                    alpha_value = alpha[((t - 1) * alpha_size1 + s) * lanes + lane]
                    greatest = vmath.maximum(vmath.maximum(alpha_value, chosen_4_now), chosen_5_now)
                    peak = greatest
                    result = real(0)
                    if peak == real(-math.inf):
                        result = real(-math.inf)
                    else:
                        total = (
                            vmath.exp(alpha_value - peak)
                            + vmath.exp(chosen_4_now - peak)
                            + vmath.exp(chosen_5_now - peak)
                        )
                        result_2 = peak + vmath.log(total)
                        result = result_2
                    before = result
                if not ((t >= 0) & (t < T)):
                    return 6
                if not ((chosen_now >= 0) & (chosen_now < C)):
                    return 6
                if not ((s >= 0) & (s < 2 * S + 1)):
                    return 7
                alpha[(t * alpha_size1 + s) * lanes + lane] = (
                    before + log_probs[(t * N + n) * C + chosen_now]
                )
    for lane in range(lanes):
        n = first_n + lane
        input_lengths_value = input_lengths[n]
        states = states_row[lane]
        if input_lengths_value == 0:
            out[n] = vmath.where(states == 1, real(0.0), real(math.inf))
        else:
            chosen_9 = real(0)
            if states > 1:
                if not ((input_lengths_value - 1 >= 0) & (input_lengths_value - 1 < T)):
                    return 8
                if not ((states - 2 >= 0) & (states - 2 < 2 * S + 1)):
                    return 8
                chosen_9 = alpha[
                    ((input_lengths_value - 1) * alpha_size1 + (states - 2)) * lanes + lane
                ]
            else:
                chosen_9 = real(-math.inf)
            chosen_6_now = chosen_9
            if not ((input_lengths_value - 1 >= 0) & (input_lengths_value - 1 < T)):
                return 9
            if not ((states - 1 >= 0) & (states - 1 < 2 * S + 1)):
                return 9
            alpha_value_2 = alpha[
                ((input_lengths_value - 1) * alpha_size1 + (states - 1)) * lanes + lane
            ]
            greatest_2 = vmath.maximum(vmath.maximum(alpha_value_2, chosen_6_now), real(-math.inf))
            peak_2 = greatest_2
            result_3 = real(0)
            if peak_2 == real(-math.inf):
                result_3 = real(-math.inf)
            else:
                total_2 = (
                    vmath.exp(alpha_value_2 - peak_2)
                    + vmath.exp(chosen_6_now - peak_2)
                    + vmath.exp(real(-math.inf) - peak_2)
                )
                result_4 = peak_2 + vmath.log(total_2)
                result_3 = result_4
            out[n] = -result_3
    return 0


@loop_kernel(
    lanes=0,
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
    ],
)
def _ctc_losses__loop_backward(
    real: Real,
    first_n: Place,
    lanes: Lanes,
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
) -> int:
    states_row = lane_row(np.int64)
    for lane in range(lanes):
        lanes_are_apart()
        n = first_n + lane
        states = 2 * target_lengths[n] + 1
        states_row[lane] = states
    for place in range(T * (2 * S + 1)):
        for lane in range(lanes):
            lanes_are_apart()
            alpha[place * lanes + lane] = real(0)
    for lane in range(lanes):
        n = first_n + lane
        input_lengths_value = input_lengths[n]
        states = states_row[lane]
        for t in range(input_lengths_value):
            for s in range(states):
                chosen = 0
                if vmath.remainder(s, 2) == 1:
                    if not ((vmath.floor_divide(s, 2) >= 0) & (vmath.floor_divide(s, 2) < S)):
                        return 1
                    chosen = targets[n * S + vmath.floor_divide(s, 2)]
                else:
                    chosen = blank
                chosen_now = chosen
                before = real(0)
                if t == 0:
                    before_2 = vmath.where(s < 2, real(0.0), real(-math.inf))
                    before = before_2
                else:
                    chosen_2 = False
                    if vmath.remainder(s, 2) == 1:
                        chosen_3 = False
                        if s > 1:
                            if not (
                                (vmath.floor_divide(s, 2) - 1 >= 0)
                                & (vmath.floor_divide(s, 2) - 1 < S)
                            ):
                                return 2
                            chosen_4 = targets[n * S + (vmath.floor_divide(s, 2) - 1)] != chosen_now
                            chosen_3 = chosen_4
                        else:
                            chosen_5 = s > 1
                            chosen_3 = chosen_5
                        chosen_2 = chosen_3
                    else:
                        chosen_6 = vmath.remainder(s, 2) == 1
                        chosen_2 = chosen_6
                    chosen_7 = real(0)
                    if s > 0:
                        if not ((t - 1 >= 0) & (t - 1 < T)):
                            return 3
                        if not ((s - 1 >= 0) & (s - 1 < 2 * S + 1)):
                            return 3
                        chosen_7 = alpha[((t - 1) * alpha_size1 + (s - 1)) * lanes + lane]
                    else:
                        chosen_7 = real(-math.inf)
                    chosen_4_now = chosen_7
                    chosen_8 = real(0)
                    if chosen_2:
                        if not ((t - 1 >= 0) & (t - 1 < T)):
                            return 4
                        if not ((s - 2 >= 0) & (s - 2 < 2 * S + 1)):
                            return 4
                        chosen_8 = alpha[((t - 1) * alpha_size1 + (s - 2)) * lanes + lane]
                    else:
                        chosen_8 = real(-math.inf)
                    chosen_5_now = chosen_8
                    if not ((t - 1 >= 0) & (t - 1 < T)):
                        return 5
                    if not ((s >= 0) & (s < 2 * S + 1)):
                        return 5
                    alpha_value = alpha[((t - 1) * alpha_size1 + s) * lanes + lane]
                    greatest = vmath.maximum(vmath.maximum(alpha_value, chosen_4_now), chosen_5_now)
                    peak = greatest
                    result = real(0)
                    if peak == real(-math.inf):
                        result = real(-math.inf)
                    else:
                        total = (
                            vmath.exp(alpha_value - peak)
                            + vmath.exp(chosen_4_now - peak)
                            + vmath.exp(chosen_5_now - peak)
                        )
                        result_2 = peak + vmath.log(total)
                        result = result_2
                    before = result
                if not ((t >= 0) & (t < T)):
                    return 6
                if not ((chosen_now >= 0) & (chosen_now < C)):
                    return 6
                if not ((s >= 0) & (s < 2 * S + 1)):
                    return 7
                alpha[(t * alpha_size1 + s) * lanes + lane] = (
                    before + log_probs[(t * N + n) * C + chosen_now]
                )
    for place_2 in range(T * (2 * S + 1)):
        for lane in range(lanes):
            lanes_are_apart()
            d_alpha[place_2 * lanes + lane] = real(0)
    for lane in range(lanes):
        n = first_n + lane
        input_lengths_value = input_lengths[n]
        states = states_row[lane]
        if vmath.invert(input_lengths_value == 0):
            chosen_9 = real(0)
            is_above = states > 1
            if is_above:
                if not ((input_lengths_value - 1 >= 0) & (input_lengths_value - 1 < T)):
                    return 8
                if not ((states - 2 >= 0) & (states - 2 < 2 * S + 1)):
                    return 8
                chosen_9 = alpha[
                    ((input_lengths_value - 1) * alpha_size1 + (states - 2)) * lanes + lane
                ]
            else:
                chosen_9 = real(-math.inf)
            chosen_6_now = chosen_9
            if not ((input_lengths_value - 1 >= 0) & (input_lengths_value - 1 < T)):
                return 9
            if not ((states - 1 >= 0) & (states - 1 < 2 * S + 1)):
                return 9
            alpha_value_2 = alpha[
                ((input_lengths_value - 1) * alpha_size1 + (states - 1)) * lanes + lane
            ]
            greatest_2 = vmath.maximum(vmath.maximum(alpha_value_2, chosen_6_now), real(-math.inf))
            peak_2 = greatest_2
            d_chosen_6 = real(0)
            d_alpha_value = real(0)
            d_result_2 = -grad_out[n]
            if vmath.invert(peak_2 == real(-math.inf)):
                is_equal = d_result_2 == real(0)
                exp_slope = vmath.exp(chosen_6_now - peak_2)
                exp_slope_2 = vmath.exp(alpha_value_2 - peak_2)
                total_2 = exp_slope_2 + exp_slope + vmath.exp(real(-math.inf) - peak_2)
                ratio = d_result_2 * exp_slope / total_2
                d_chosen_6_2 = vmath.where(is_equal & (ratio != ratio), real(0), ratio)
                d_chosen_6 = d_chosen_6_2
                ratio_2 = d_result_2 * exp_slope_2 / total_2
                d_alpha_value_2 = vmath.where(is_equal & (ratio_2 != ratio_2), real(0), ratio_2)
                d_alpha_value = d_alpha_value_2
            d_alpha[((input_lengths_value - 1) * alpha_size1 + (states - 1)) * lanes + lane] += (
                d_alpha_value
            )
            d_chosen_6_3 = d_chosen_6
            if is_above:
                if not ((input_lengths_value - 1 >= 0) & (input_lengths_value - 1 < T)):
                    return 8
                if not ((states - 2 >= 0) & (states - 2 < 2 * S + 1)):
                    return 8
                d_alpha[
                    ((input_lengths_value - 1) * alpha_size1 + (states - 2)) * lanes + lane
                ] += d_chosen_6_3
    for lane in range(lanes):
        n = first_n + lane
        input_lengths_value = input_lengths[n]
        states = states_row[lane]
        for t in range(input_lengths_value - 1, -1, -1):
            for s in range(states):
                chosen = 0
                if vmath.remainder(s, 2) == 1:
                    if not ((vmath.floor_divide(s, 2) >= 0) & (vmath.floor_divide(s, 2) < S)):
                        return 1
                    chosen = targets[n * S + vmath.floor_divide(s, 2)]
                else:
                    chosen = blank
                chosen_now = chosen
                if not ((t >= 0) & (t < T)):
                    return 6
                if not ((chosen_now >= 0) & (chosen_now < C)):
                    return 6
                if not ((s >= 0) & (s < 2 * S + 1)):
                    return 7
                d_alpha_value_3 = d_alpha[(t * alpha_size1 + s) * lanes + lane]
                log_probs_grad[(t * N + n) * C + chosen_now] += d_alpha_value_3
                if vmath.invert(t == 0):
                    chosen_2 = False
                    if vmath.remainder(s, 2) == 1:
                        chosen_3 = False
                        if s > 1:
                            if not (
                                (vmath.floor_divide(s, 2) - 1 >= 0)
                                & (vmath.floor_divide(s, 2) - 1 < S)
                            ):
                                return 2
                            chosen_4 = targets[n * S + (vmath.floor_divide(s, 2) - 1)] != chosen_now
                            chosen_3 = chosen_4
                        else:
                            chosen_5 = s > 1
                            chosen_3 = chosen_5
                        chosen_2 = chosen_3
                    else:
                        chosen_6 = vmath.remainder(s, 2) == 1
                        chosen_2 = chosen_6
                    chosen_7 = real(0)
                    is_above_2 = s > 0
                    if is_above_2:
                        if not ((t - 1 >= 0) & (t - 1 < T)):
                            return 3
                        if not ((s - 1 >= 0) & (s - 1 < 2 * S + 1)):
                            return 3
                        chosen_7 = alpha[((t - 1) * alpha_size1 + (s - 1)) * lanes + lane]
                    else:
                        chosen_7 = real(-math.inf)
                    chosen_4_now = chosen_7
                    chosen_8 = real(0)
                    if chosen_2:
                        if not ((t - 1 >= 0) & (t - 1 < T)):
                            return 4
                        if not ((s - 2 >= 0) & (s - 2 < 2 * S + 1)):
                            return 4
                        chosen_8 = alpha[((t - 1) * alpha_size1 + (s - 2)) * lanes + lane]
                    else:
                        chosen_8 = real(-math.inf)
                    chosen_5_now = chosen_8
                    if not ((t - 1 >= 0) & (t - 1 < T)):
                        return 5
                    if not ((s >= 0) & (s < 2 * S + 1)):
                        return 5
                    alpha_value = alpha[((t - 1) * alpha_size1 + s) * lanes + lane]
                    greatest = vmath.maximum(vmath.maximum(alpha_value, chosen_4_now), chosen_5_now)
                    peak = greatest
                    d_chosen_4 = real(0)
                    d_chosen_5 = real(0)
                    d_alpha_value_4 = real(0)
                    if vmath.invert(peak == real(-math.inf)):
                        is_equal_2 = d_alpha_value_3 == real(0)
                        exp_slope_3 = vmath.exp(chosen_4_now - peak)
                        exp_slope_4 = vmath.exp(alpha_value - peak)
                        exp_slope_5 = vmath.exp(chosen_5_now - peak)
                        total_3 = exp_slope_4 + exp_slope_3 + exp_slope_5
                        ratio_3 = d_alpha_value_3 * exp_slope_3 / total_3
                        d_chosen_4_2 = vmath.where(
                            is_equal_2 & (ratio_3 != ratio_3), real(0), ratio_3
                        )
                        d_chosen_4 = d_chosen_4_2
                        ratio_4 = d_alpha_value_3 * exp_slope_5 / total_3
                        d_chosen_5_2 = vmath.where(
                            is_equal_2 & (ratio_4 != ratio_4), real(0), ratio_4
                        )
                        d_chosen_5 = d_chosen_5_2
                        ratio_5 = d_alpha_value_3 * exp_slope_4 / total_3
                        d_alpha_value_5 = vmath.where(
                            is_equal_2 & (ratio_5 != ratio_5), real(0), ratio_5
                        )
                        d_alpha_value_4 = d_alpha_value_5
                    d_alpha[((t - 1) * alpha_size1 + s) * lanes + lane] += d_alpha_value_4
                    d_chosen_5_3 = d_chosen_5
                    if chosen_2:
                        if not ((t - 1 >= 0) & (t - 1 < T)):
                            return 4
                        if not ((s - 2 >= 0) & (s - 2 < 2 * S + 1)):
                            return 4
                        d_alpha[((t - 1) * alpha_size1 + (s - 2)) * lanes + lane] += d_chosen_5_3
                    d_chosen_4_3 = d_chosen_4
                    if is_above_2:
                        if not ((t - 1 >= 0) & (t - 1 < T)):
                            return 3
                        if not ((s - 1 >= 0) & (s - 1 < 2 * S + 1)):
                            return 3
                        d_alpha[((t - 1) * alpha_size1 + (s - 1)) * lanes + lane] += d_chosen_4_3
    return 0


@elementwise
def _divergence_scalar(x: float, target: float) -> float:
    real = type(x)
    logs = vmath.log(target)
    term = target * (logs - x)
    chosen = vmath.where((x == real(-math.inf)) & vmath.invert(logs != logs), real(math.inf), term)
    return vmath.where((logs == real(-math.inf)) & vmath.invert(x != x), real(0), chosen)


@elementwise
def _divergence_scalar_log_target(x: float, target: float) -> float:
    real = type(x)
    term = vmath.where(target == x, real(0), vmath.exp(target) * (target - x))
    chosen = vmath.where(
        (x == real(-math.inf)) & vmath.invert(target != target), real(math.inf), term
    )
    return vmath.where((target == real(-math.inf)) & vmath.invert(x != x), real(0), chosen)


@pointwise
def _divergence__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    target: Row[float],
    x_grad: Out[float],
    target_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        absent = target[i] == real(0)
        is_not = vmath.invert(abs(grad[i]) < real(math.inf))
        is_equal = grad[i] == real(0)
        chosen = vmath.where(
            is_equal & vmath.invert(abs(target[i]) < real(math.inf)), real(0), target[i]
        )
        negated = -(vmath.where(absent & is_not, real(0), grad[i]) * chosen)
        selected = vmath.where(
            absent, real(0), vmath.log(vmath.where(absent, real(1), target[i])) - x[i] + real(1)
        )
        selected_2 = vmath.where(
            is_equal & vmath.invert(abs(selected) < real(math.inf)), real(0), selected
        )
        product = vmath.where((selected == real(0)) & is_not, real(0), grad[i]) * selected_2
        x_grad[i] = negated
        target_grad[i] = product


@pointwise
def _divergence__row_backward_log_target(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    target: Row[float],
    x_grad: Out[float],
    target_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        exp_target = vmath.exp(target[i])
        is_equal = exp_target == real(0)
        is_not = vmath.invert(abs(grad[i]) < real(math.inf))
        chosen = vmath.where(is_equal & is_not, real(0), grad[i])
        is_equal_2 = grad[i] == real(0)
        is_not_2 = vmath.invert(abs(exp_target) < real(math.inf))
        negated = -(chosen * vmath.where(is_equal_2 & is_not_2, real(0), exp_target))
        total = target[i] - x[i] + real(1)
        selected = vmath.where(is_equal & vmath.invert(abs(total) < real(math.inf)), real(0), total)
        product = vmath.where((total == real(0)) & is_not_2, real(0), exp_target) * selected
        selected_2 = vmath.where(
            is_equal_2 & vmath.invert(abs(product) < real(math.inf)), real(0), product
        )
        product_2 = vmath.where((product == real(0)) & is_not, real(0), grad[i]) * selected_2
        x_grad[i] = negated
        target_grad[i] = product_2


@elementwise
def _huber_scalar(error: float, delta: float, scaled_delta: float) -> float:
    real = type(error)
    magnitude = abs(error)
    return vmath.where(
        magnitude < delta, error * error / real(2), delta * (magnitude - scaled_delta)
    )


@elementwise
def _huber_scalar_backward(grad: float, error: float, minus_delta: float, delta: float) -> float:
    real = type(grad)
    minimum_term = vmath.minimum(vmath.maximum(error, minus_delta), delta)
    chosen = vmath.where(
        (minimum_term == real(0)) & vmath.invert(abs(grad) < real(math.inf)), real(0), grad
    )
    selected = vmath.where(
        (grad == real(0)) & vmath.invert(abs(minimum_term) < real(math.inf)), real(0), minimum_term
    )
    return chosen * selected


@elementwise
def _surprise_scalar(x: float, target: float) -> float:
    real = type(x)
    product = (target - real(1)) * vmath.maximum(vmath.log1p(-x), real(-100))
    loss = product - target * vmath.maximum(vmath.log(x), real(-100))
    return vmath.where((target < real(0)) | (target > real(1)), real(math.nan), loss)


@pointwise
def _surprise__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    target: Row[float],
    x_grad: Out[float],
    target_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        maximum_term = vmath.maximum(vmath.log1p(-x[i]), real(-100))
        maximum_term_2 = vmath.maximum(vmath.log(x[i]), real(-100))
        chosen = vmath.where(
            (target[i] < real(0)) | (target[i] > real(1)),
            real(math.nan),
            (target[i] - real(1)) * maximum_term - target[i] * maximum_term_2,
        )
        differs = chosen != chosen
        selected = vmath.where(
            differs,
            real(math.nan),
            (x[i] - target[i]) / vmath.maximum(x[i] * (real(1) - x[i]), real(1e-12)),
        )
        is_not = vmath.invert(abs(grad[i]) < real(math.inf))
        is_equal = grad[i] == real(0)
        selected_2 = vmath.where(
            is_equal & vmath.invert(abs(selected) < real(math.inf)), real(0), selected
        )
        product = vmath.where((selected == real(0)) & is_not, real(0), grad[i]) * selected_2
        selected_3 = vmath.where(differs, real(math.nan), maximum_term - maximum_term_2)
        selected_4 = vmath.where(
            is_equal & vmath.invert(abs(selected_3) < real(math.inf)), real(0), selected_3
        )
        product_2 = vmath.where((selected_3 == real(0)) & is_not, real(0), grad[i]) * selected_4
        x_grad[i] = product
        target_grad[i] = product_2


class LossKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _cross_entropy(
        self, x: Array, labels: Array, ignore_index: int, reduction: Literal["none", "mean", "sum"]
    ) -> Array | None:
        return cross_entropy(x, labels, ignore_index, reduction)

    def _cross_entropy_backward(
        self,
        slope: Array,
        x: Array,
        labels: Array,
        ignore_index: int,
        reduction: Literal["none", "mean", "sum"],
    ) -> Array | None:
        return cross_entropy_backward(slope, x, labels, ignore_index, reduction)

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

    def _divergence(self, x: Array, target: Array, log_target: bool) -> Array:
        if log_target:
            return _divergence_scalar_log_target(x, target)
        return _divergence_scalar(x, target)

    def _divergence__backward(
        self, wanted: Wanted, grad: Array, x: Array, target: Array, log_target: bool
    ) -> Gradients[Array]:
        if log_target:
            return _divergence__row_backward_log_target.gradients(
                grad.shape, wanted, grad, x, target
            )
        return _divergence__row_backward.gradients(grad.shape, wanted, grad, x, target)

    def _huber(self, error: Array, delta: float) -> Array:
        return _huber_scalar(error, delta, delta / 2)

    def _huber__backward(
        self, wanted: Wanted, grad: Array, error: Array, delta: float
    ) -> Gradients[Array]:
        return [_huber_scalar_backward(grad, error, -delta, delta)]

    def _surprise(self, x: Array, target: Array) -> Array:
        return _surprise_scalar(x, target)

    def _surprise__backward(
        self, wanted: Wanted, grad: Array, x: Array, target: Array
    ) -> Gradients[Array]:
        return _surprise__row_backward.gradients(grad.shape, wanted, grad, x, target)

"""The numba kernels for the loss ops."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np

from framework.backends.loops import Own, Place, Read, Update, Write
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
    lanes=1,
    transposed={"paths": (0, 1, 2)},
    errors=[
        (IndexError, "an index is out of range in targets[n, s // 2]"),
        (IndexError, "an index is out of range in paths[way, n, t - 1, s - 1]"),
        (IndexError, "an index is out of range in paths[way, n, t - 1, s - 2]"),
        (IndexError, "an index is out of range in paths[way, n, t - 1, s]"),
        (
            IndexError,
            "an index is out of range in log_probs[t if way == 0 else length - 1 - t, n, label(n, own)]",
        ),
        (IndexError, "an index is out of range in paths[way, n, t, s]"),
    ],
)
def _ctc_gradient__loop_part1(
    real: Real,
    sample: Place,
    first_way: Place,
    n: Place,
    lanes: Lanes,
    blank: int,
    N: int,
    T: int,
    C: int,
    S: int,
    paths_size4: int,
    log_probs: Read[float],
    targets: Read[int],
    input_lengths: Read[int],
    target_lengths: Read[int],
    paths: Update[float],
) -> int:
    input_lengths_value = input_lengths[sample * N + n]
    states = 2 * target_lengths[sample * N + n] + 1
    for t in range(input_lengths_value):
        for s in range(states):
            before = lane_row(real)
            if t == 0:
                before_2 = vmath.where(s < 2, real(0.0), real(-math.inf))
                for lane in range(lanes):
                    lanes_are_apart()
                    before[lane] = before_2
            else:
                chosen = lane_row(np.uint8)
                chosen_2 = lane_row(real)
                chosen_3 = lane_row(real)
                if vmath.remainder(s, 2) == 1:
                    chosen_4 = lane_row(np.uint8)
                    if s > 1:
                        for lane in range(lanes):
                            chosen_5 = 0
                            chosen_6 = 0
                            way = first_way + lane
                            is_equal = way == 0
                            own = vmath.where(is_equal, s, states - 1 - s)
                            ahead = vmath.where(is_equal, -2, 2)
                            s_2 = own + ahead
                            if vmath.remainder(s_2, 2) == 1:
                                if not (
                                    (vmath.floor_divide(s_2, 2) >= 0)
                                    & (vmath.floor_divide(s_2, 2) < S)
                                ):
                                    return 1
                                chosen_5 = targets[
                                    (sample * N + n) * S + vmath.floor_divide(s_2, 2)
                                ]
                            else:
                                chosen_5 = blank
                            if vmath.remainder(own, 2) == 1:
                                if not (
                                    (vmath.floor_divide(own, 2) >= 0)
                                    & (vmath.floor_divide(own, 2) < S)
                                ):
                                    return 1
                                chosen_6 = targets[
                                    (sample * N + n) * S + vmath.floor_divide(own, 2)
                                ]
                            else:
                                chosen_6 = blank
                            chosen_7 = chosen_5 != chosen_6
                            chosen_4[lane] = chosen_7
                    else:
                        chosen_8 = s > 1
                        for lane in range(lanes):
                            lanes_are_apart()
                            chosen_4[lane] = chosen_8
                    for lane in range(lanes):
                        lanes_are_apart()
                        chosen[lane] = chosen_4[lane] != 0
                else:
                    chosen_9 = vmath.remainder(s, 2) == 1
                    for lane in range(lanes):
                        lanes_are_apart()
                        chosen[lane] = chosen_9
                if s > 0:
                    if not ((t - 1 >= 0) & (t - 1 < T)):
                        return 2
                    if not ((s - 1 >= 0) & (s - 1 < 2 * S + 1)):
                        return 2
                    for lane in range(lanes):
                        lanes_are_apart()
                        chosen_2[lane] = paths[((t - 1) * paths_size4 + (s - 1)) * lanes + lane]
                else:
                    for lane in range(lanes):
                        lanes_are_apart()
                        chosen_2[lane] = real(-math.inf)
                for lane in range(lanes):
                    if chosen[lane] != 0:
                        if not ((t - 1 >= 0) & (t - 1 < T)):
                            return 3
                        if not ((s - 2 >= 0) & (s - 2 < 2 * S + 1)):
                            return 3
                        chosen_3[lane] = paths[((t - 1) * paths_size4 + (s - 2)) * lanes + lane]
                    else:
                        chosen_3[lane] = real(-math.inf)
                if not ((t - 1 >= 0) & (t - 1 < T)):
                    return 4
                if not ((s >= 0) & (s < 2 * S + 1)):
                    return 4
                for lane in range(lanes):
                    lanes_are_apart()
                    result = real(0)
                    chosen_5_now = chosen_2[lane]
                    chosen_6_now = chosen_3[lane]
                    paths_value = paths[((t - 1) * paths_size4 + s) * lanes + lane]
                    greatest = vmath.maximum(vmath.maximum(paths_value, chosen_5_now), chosen_6_now)
                    if greatest == real(-math.inf):
                        result = real(-math.inf)
                    else:
                        total = (
                            vmath.exp(paths_value - greatest)
                            + vmath.exp(chosen_5_now - greatest)
                            + vmath.exp(chosen_6_now - greatest)
                        )
                        result_2 = greatest + vmath.log(total)
                        result = result_2
                    before[lane] = result
            log_probs_value_row = lane_row(real)
            for lane in range(lanes):
                chosen_10 = 0
                way = first_way + lane
                is_equal = way == 0
                own = vmath.where(is_equal, s, states - 1 - s)
                if vmath.remainder(own, 2) == 1:
                    if not ((vmath.floor_divide(own, 2) >= 0) & (vmath.floor_divide(own, 2) < S)):
                        return 1
                    chosen_10 = targets[(sample * N + n) * S + vmath.floor_divide(own, 2)]
                else:
                    chosen_10 = blank
                chosen_7_now = chosen_10
                is_at_least = vmath.where(is_equal, t, input_lengths_value - 1 - t) >= 0
                if not (is_at_least & (vmath.where(is_equal, t, input_lengths_value - 1 - t) < T)):
                    return 5
                if not ((chosen_7_now >= 0) & (chosen_7_now < C)):
                    return 5
                log_probs_value_row[lane] = log_probs[
                    ((sample * T + vmath.where(is_equal, t, input_lengths_value - 1 - t)) * N + n)
                    * C
                    + chosen_7_now
                ]
            if not ((t >= 0) & (t < T)):
                return 6
            if not ((s >= 0) & (s < 2 * S + 1)):
                return 6
            for lane in range(lanes):
                lanes_are_apart()
                paths[(t * paths_size4 + s) * lanes + lane] = (
                    before[lane] + log_probs_value_row[lane]
                )
    return 0


@loop_kernel(
    lanes=1,
    errors=[
        (IndexError, "an index is out of range in paths[0, n, t, s]"),
        (IndexError, "an index is out of range in paths[1, n, length - 1 - t, states - 1 - s]"),
        (IndexError, "an index is out of range in targets[n, s // 2]"),
        (IndexError, "an index is out of range in log_probs[t, n, label(n, s)]"),
        (IndexError, "an index is out of range in through[s]"),
        (ValueError, "there is no value to take the max of"),
        (IndexError, "an index is out of range in out[t, n, label(n, s)]"),
    ],
)
def _ctc_gradient__loop_part2(
    real: Real,
    sample: Place,
    first_t: Place,
    n: Place,
    lanes: Lanes,
    blank: int,
    N: int,
    T: int,
    C: int,
    S: int,
    paths_size4: int,
    slope: Read[float],
    log_probs: Read[float],
    targets: Read[int],
    input_lengths: Read[int],
    target_lengths: Read[int],
    out: Write[float],
    paths: Read[float],
    through: Own[float],
) -> int:
    input_lengths_value = input_lengths[sample * N + n]
    target_lengths_value = target_lengths[sample * N + n]
    states = 2 * target_lengths_value + 1
    for lane in range(lanes):
        t = first_t + lane
        holds = False
        is_below = t < input_lengths_value
        if is_below:
            holds_2 = False
            both = (0 <= target_lengths_value) & (target_lengths_value <= S)
            if both:
                holds_3 = slope[sample * N + n] != real(0)
                holds_2 = holds_3
            holds_4 = both & holds_2
            holds = holds_4
        if is_below & holds:
            for place in range(2 * S + 1):
                through[place] = real(0)
            for s in range(states):
                if not ((s >= 0) & (s < 2 * S + 1)):
                    return 1
                if not ((input_lengths_value - 1 - t >= 0) & (input_lengths_value - 1 - t < T)):
                    return 2
                is_below_2 = states - 1 - s < 2 * S + 1
                if not ((states - 1 - s >= 0) & is_below_2):
                    return 2
                both_2 = (
                    paths[((sample * 2 * N + n) * T + t) * paths_size4 + s]
                    + paths[
                        (((sample * 2 + 1) * N + n) * T + (input_lengths_value - 1 - t))
                        * paths_size4
                        + (states - 1 - s)
                    ]
                )
                chosen = real(0)
                if both_2 == real(-math.inf):
                    chosen = real(-math.inf)
                else:
                    chosen_2 = 0
                    if vmath.remainder(s, 2) == 1:
                        if not ((vmath.floor_divide(s, 2) >= 0) & (vmath.floor_divide(s, 2) < S)):
                            return 3
                        chosen_2 = targets[(sample * N + n) * S + vmath.floor_divide(s, 2)]
                    else:
                        chosen_2 = blank
                    chosen_8_now = chosen_2
                    if not ((chosen_8_now >= 0) & (chosen_8_now < C)):
                        return 4
                    chosen_3 = both_2 - log_probs[((sample * T + t) * N + n) * C + chosen_8_now]
                    chosen = chosen_3
                through[s] = chosen
            greatest = real(-math.inf)
            for s_2 in range(states):
                if not ((s_2 >= 0) & (s_2 < 2 * S + 1)):
                    return 5
                greatest = vmath.running_max(greatest, through[s_2])
            greatest_3_now = greatest
            if not (0 < states):
                return 6
            if greatest_3_now != real(-math.inf):
                for s_3 in range(states):
                    if not ((s_3 >= 0) & (s_3 < 2 * S + 1)):
                        return 5
                    through[s_3] = vmath.exp(through[s_3] - greatest_3_now)
                total = real(0)
                for s_4 in range(states):
                    if not ((s_4 >= 0) & (s_4 < 2 * S + 1)):
                        return 5
                    total = vmath.running_sum(total, through[s_4])
                scale = slope[sample * N + n] / total
                for s_5 in range(states):
                    chosen_4 = 0
                    if vmath.remainder(s_5, 2) == 1:
                        if not (
                            (vmath.floor_divide(s_5, 2) >= 0) & (vmath.floor_divide(s_5, 2) < S)
                        ):
                            return 3
                        chosen_4 = targets[(sample * N + n) * S + vmath.floor_divide(s_5, 2)]
                    else:
                        chosen_4 = blank
                    if not ((chosen_4 >= 0) & (chosen_4 < C)):
                        return 7
                    if not ((s_5 >= 0) & (s_5 < 2 * S + 1)):
                        return 5
                    out[((sample * T + t) * N + n) * C + chosen_4] += -(scale * through[s_5])
    return 0


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in targets[n, s // 2]"),
        (IndexError, "an index is out of range in targets[n, s // 2 - 1]"),
        (IndexError, "an index is out of range in old[s]"),
        (IndexError, "an index is out of range in old[s - 2]"),
        (IndexError, "an index is out of range in log_probs[t, n, label]"),
        (IndexError, "an index is out of range in new[s]"),
        (IndexError, "an index is out of range in log_probs[length, n, blank]"),
        (IndexError, "an index is out of range in old[states - 1]"),
        (IndexError, "an index is out of range in old[states - 2]"),
    ]
)
def _ctc_losses__loop(
    real: Real,
    sample: Place,
    n: Place,
    blank: int,
    T: int,
    N: int,
    C: int,
    S: int,
    log_probs: Read[float],
    targets: Read[int],
    input_lengths: Read[int],
    target_lengths: Read[int],
    out: Write[float],
    old: Own[float],
    old_2: Own[float],
) -> int:
    input_lengths_value = input_lengths[sample * N + n]
    states = 2 * vmath.minimum(vmath.maximum(target_lengths[sample * N + n], -1), S + 1) + 1
    for place in range(2 * S + 1):
        old[place] = real(0)
    for place_2 in range(2 * S + 1):
        old_2[place_2] = real(0)
    for t in range(input_lengths_value):
        for s in range(states):
            chosen = 0
            if vmath.remainder(s, 2) == 1:
                if not ((vmath.floor_divide(s, 2) >= 0) & (vmath.floor_divide(s, 2) < S)):
                    return 1
                chosen = targets[(sample * N + n) * S + vmath.floor_divide(s, 2)]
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
                            (vmath.floor_divide(s, 2) - 1 >= 0) & (vmath.floor_divide(s, 2) - 1 < S)
                        ):
                            return 2
                        chosen_4 = (
                            targets[(sample * N + n) * S + (vmath.floor_divide(s, 2) - 1)]
                            != chosen_now
                        )
                        chosen_3 = chosen_4
                    else:
                        chosen_5 = s > 1
                        chosen_3 = chosen_5
                    chosen_2 = chosen_3
                else:
                    chosen_6 = vmath.remainder(s, 2) == 1
                    chosen_2 = chosen_6
                if not ((s >= 0) & (s < 2 * S + 1)):
                    return 3
                old_value = old[s]
                chosen_7 = real(0)
                if s > 0:
                    chosen_7 = old[s - 1]
                else:
                    chosen_7 = real(-math.inf)
                chosen_4_now = chosen_7
                chosen_8 = real(0)
                if chosen_2:
                    if not ((s - 2 >= 0) & (s - 2 < 2 * S + 1)):
                        return 4
                    chosen_8 = old[s - 2]
                else:
                    chosen_8 = real(-math.inf)
                chosen_5_now = chosen_8
                greatest = vmath.maximum(vmath.maximum(old_value, chosen_4_now), chosen_5_now)
                result = real(0)
                if greatest == real(-math.inf):
                    result = real(-math.inf)
                else:
                    total = (
                        vmath.exp(old_value - greatest)
                        + vmath.exp(chosen_4_now - greatest)
                        + vmath.exp(chosen_5_now - greatest)
                    )
                    result_2 = greatest + vmath.log(total)
                    result = result_2
                before = result
            if not ((t >= 0) & (t < T)):
                return 5
            if not ((chosen_now >= 0) & (chosen_now < C)):
                return 5
            if not ((s >= 0) & (s < 2 * S + 1)):
                return 6
            old_2[s] = before + log_probs[((sample * T + t) * N + n) * C + chosen_now]
        for s_2 in range(states):
            if not ((s_2 >= 0) & (s_2 < 2 * S + 1)):
                return 6
            old[s_2] = old_2[s_2]
    if input_lengths_value == 0:
        out[sample * N + n] = vmath.where(states == 1, real(0.0), real(math.inf))
    else:
        if input_lengths_value < 0:
            if not ((input_lengths_value >= 0) & (input_lengths_value < T)):
                return 7
            out[sample * N + n] = log_probs[
                ((sample * T + input_lengths_value) * N + n) * C + blank
            ]
        else:
            if not ((states - 1 >= 0) & (states - 1 < 2 * S + 1)):
                return 8
            old_value_2 = old[states - 1]
            chosen_9 = real(0)
            if states > 1:
                if not ((states - 2 >= 0) & (states - 2 < 2 * S + 1)):
                    return 9
                chosen_9 = old[states - 2]
            else:
                chosen_9 = real(-math.inf)
            chosen_6_now = chosen_9
            greatest_2 = vmath.maximum(vmath.maximum(old_value_2, chosen_6_now), real(-math.inf))
            result_3 = real(0)
            if greatest_2 == real(-math.inf):
                result_3 = real(-math.inf)
            else:
                total_2 = (
                    vmath.exp(old_value_2 - greatest_2)
                    + vmath.exp(chosen_6_now - greatest_2)
                    + vmath.exp(real(-math.inf) - greatest_2)
                )
                result_4 = greatest_2 + vmath.log(total_2)
                result_3 = result_4
            out[sample * N + n] = -result_3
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

    def _ctc_gradient(
        self,
        slope: Array,
        log_probs: Array,
        targets: Array,
        input_lengths: Array,
        target_lengths: Array,
        blank: int,
    ) -> Array:
        work = Loops(
            "ctc_gradient", [slope, log_probs, targets, input_lengths, target_lengths], blank=blank
        )
        vmap_shape = slope.shape[:-1]
        samples = math.prod(vmap_shape)
        N = slope.shape[-1]
        T = log_probs.shape[-3]
        C = log_probs.shape[-1]
        S = targets.shape[-1]
        paths_size4 = 2 * S + 1
        slope = work.read(slope, float, samples, N)
        log_probs = work.read(log_probs, float, samples, T, N, C)
        targets = work.read(targets, int, samples, N, S)
        input_lengths = work.read(input_lengths, int, samples, N)
        target_lengths = work.read(target_lengths, int, samples, N)
        out = work.zeros(float, samples, T, N, C)
        paths = work.zeros(float, samples, 2, N, T, 2 * S + 1)
        _ctc_gradient__loop_part1.run(
            work,
            (samples, 2, N),
            blank,
            N,
            T,
            C,
            S,
            paths_size4,
            log_probs,
            targets,
            input_lengths,
            target_lengths,
            paths,
        )
        _ctc_gradient__loop_part2.run(
            work,
            (samples, T, N),
            blank,
            N,
            T,
            C,
            S,
            paths_size4,
            slope,
            log_probs,
            targets,
            input_lengths,
            target_lengths,
            out,
            paths,
            2 * S + 1,
        )
        return work.result(out, *vmap_shape, T, N, C)

    def _ctc_losses(
        self,
        log_probs: Array,
        targets: Array,
        input_lengths: Array,
        target_lengths: Array,
        blank: int,
    ) -> Array:
        work = Loops("ctc_losses", [log_probs, targets, input_lengths, target_lengths], blank=blank)
        vmap_shape = log_probs.shape[:-3]
        samples = math.prod(vmap_shape)
        T = log_probs.shape[-3]
        N = log_probs.shape[-2]
        C = log_probs.shape[-1]
        S = targets.shape[-1]
        log_probs = work.read(log_probs, float, samples, T, N, C)
        targets = work.read(targets, int, samples, N, S)
        input_lengths = work.read(input_lengths, int, samples, N)
        target_lengths = work.read(target_lengths, int, samples, N)
        out = work.zeros(float, samples, N)
        _ctc_losses__loop.run(
            work,
            (samples, N),
            blank,
            T,
            N,
            C,
            S,
            log_probs,
            targets,
            input_lengths,
            target_lengths,
            out,
            2 * S + 1,
            2 * S + 1,
        )
        return work.result(out, *vmap_shape, N)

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

"""The torch kernels for the loss ops."""

from __future__ import annotations

import math

import torch

from framework.backends.array_loops import Lanes, Own, Place, Read, Update, Write
from framework.backends.torch.runtime import special
from framework.backends.torch.runtime.kernel import elementwise
from framework.backends.torch.runtime.loops import Loops, loop_kernel
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


@loop_kernel(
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
    ]
)
def _ctc_gradient__loop_part1(
    lanes: Lanes,
    way: Place,
    n: Place,
    blank: int,
    N: int,
    T: int,
    C: int,
    S: int,
    paths_size3: int,
    log_probs: Read[float],
    targets: Read[int],
    input_lengths: Read[int],
    target_lengths: Read[int],
    paths: Update[float],
) -> None:
    input_lengths_value = input_lengths[n]
    states = lanes.integer(2) * target_lengths[n] + lanes.integer(1)
    for t in lanes.along(lanes.integer(0), input_lengths_value):
        for s in lanes.across(lanes.integer(0), states):
            is_equal = way == lanes.integer(0)
            own = torch.where(is_equal, s, states - lanes.integer(1) - s)
            ahead = torch.where(is_equal, lanes.integer(-2), lanes.integer(2))
            before = lanes.cell(lanes.real(0))
            for _ in lanes.where(t == lanes.integer(0)):
                before_2 = torch.where(s < lanes.integer(2), lanes.real(0.0), lanes.real(-math.inf))
                before.set(before_2)
            for _ in lanes.otherwise():
                chosen = lanes.cell(lanes.truth(False))
                for _ in lanes.where(special.remainder(s, lanes.integer(2)) == lanes.integer(1)):
                    chosen_2 = lanes.cell(lanes.truth(False))
                    for _ in lanes.where(s > lanes.integer(1)):
                        s_2 = own + ahead
                        chosen_3 = lanes.cell(lanes.integer(0))
                        for _ in lanes.where(
                            special.remainder(s_2, lanes.integer(2)) == lanes.integer(1)
                        ):
                            lanes.require(
                                (special.floor_divide(s_2, lanes.integer(2)) >= lanes.integer(0))
                                & (special.floor_divide(s_2, lanes.integer(2)) < S),
                                1,
                            )
                            chosen_3.set(
                                targets[n * S + special.floor_divide(s_2, lanes.integer(2))]
                            )
                        for _ in lanes.otherwise():
                            chosen_3.set(blank)
                        chosen_4 = lanes.cell(lanes.integer(0))
                        for _ in lanes.where(
                            special.remainder(own, lanes.integer(2)) == lanes.integer(1)
                        ):
                            lanes.require(
                                (special.floor_divide(own, lanes.integer(2)) >= lanes.integer(0))
                                & (special.floor_divide(own, lanes.integer(2)) < S),
                                1,
                            )
                            chosen_4.set(
                                targets[n * S + special.floor_divide(own, lanes.integer(2))]
                            )
                        for _ in lanes.otherwise():
                            chosen_4.set(blank)
                        chosen_5 = chosen_3.value != chosen_4.value
                        chosen_2.set(chosen_5)
                    for _ in lanes.otherwise():
                        chosen_6 = s > lanes.integer(1)
                        chosen_2.set(chosen_6)
                    chosen.set(chosen_2.value)
                for _ in lanes.otherwise():
                    chosen_7 = special.remainder(s, lanes.integer(2)) == lanes.integer(1)
                    chosen.set(chosen_7)
                chosen_8 = lanes.cell(lanes.real(0))
                for _ in lanes.where(s > lanes.integer(0)):
                    lanes.require(
                        (t - lanes.integer(1) >= lanes.integer(0)) & (t - lanes.integer(1) < T), 2
                    )
                    lanes.require(
                        (s - lanes.integer(1) >= lanes.integer(0))
                        & (s - lanes.integer(1) < lanes.integer(2) * S + lanes.integer(1)),
                        2,
                    )
                    chosen_8.set(
                        paths[
                            ((way * N + n) * T + (t - lanes.integer(1))) * paths_size3
                            + (s - lanes.integer(1))
                        ]
                    )
                for _ in lanes.otherwise():
                    chosen_8.set(lanes.real(-math.inf))
                chosen_5_now = chosen_8.value
                chosen_9 = lanes.cell(lanes.real(0))
                for _ in lanes.where(chosen.value):
                    lanes.require(
                        (t - lanes.integer(1) >= lanes.integer(0)) & (t - lanes.integer(1) < T), 3
                    )
                    lanes.require(
                        (s - lanes.integer(2) >= lanes.integer(0))
                        & (s - lanes.integer(2) < lanes.integer(2) * S + lanes.integer(1)),
                        3,
                    )
                    chosen_9.set(
                        paths[
                            ((way * N + n) * T + (t - lanes.integer(1))) * paths_size3
                            + (s - lanes.integer(2))
                        ]
                    )
                for _ in lanes.otherwise():
                    chosen_9.set(lanes.real(-math.inf))
                chosen_6_now = chosen_9.value
                lanes.require(
                    (t - lanes.integer(1) >= lanes.integer(0)) & (t - lanes.integer(1) < T), 4
                )
                lanes.require(
                    (s >= lanes.integer(0)) & (s < lanes.integer(2) * S + lanes.integer(1)), 4
                )
                paths_value = paths[((way * N + n) * T + (t - lanes.integer(1))) * paths_size3 + s]
                greatest = torch.maximum(torch.maximum(paths_value, chosen_5_now), chosen_6_now)
                result = lanes.cell(lanes.real(0))
                for _ in lanes.where(greatest == lanes.real(-math.inf)):
                    result.set(lanes.real(-math.inf))
                for _ in lanes.otherwise():
                    total = (
                        torch.exp(paths_value - greatest)
                        + torch.exp(chosen_5_now - greatest)
                        + torch.exp(chosen_6_now - greatest)
                    )
                    result_2 = greatest + torch.log(total)
                    result.set(result_2)
                before.set(result.value)
            chosen_10 = lanes.cell(lanes.integer(0))
            for _ in lanes.where(special.remainder(own, lanes.integer(2)) == lanes.integer(1)):
                lanes.require(
                    (special.floor_divide(own, lanes.integer(2)) >= lanes.integer(0))
                    & (special.floor_divide(own, lanes.integer(2)) < S),
                    1,
                )
                chosen_10.set(targets[n * S + special.floor_divide(own, lanes.integer(2))])
            for _ in lanes.otherwise():
                chosen_10.set(blank)
            chosen_7_now = chosen_10.value
            is_at_least = torch.where(
                is_equal, t, input_lengths_value - lanes.integer(1) - t
            ) >= lanes.integer(0)
            lanes.require(
                is_at_least
                & (torch.where(is_equal, t, input_lengths_value - lanes.integer(1) - t) < T),
                5,
            )
            lanes.require((chosen_7_now >= lanes.integer(0)) & (chosen_7_now < C), 5)
            lanes.require((t >= lanes.integer(0)) & (t < T), 6)
            lanes.require(
                (s >= lanes.integer(0)) & (s < lanes.integer(2) * S + lanes.integer(1)), 6
            )
            paths[((way * N + n) * T + t) * paths_size3 + s] = (
                before.value
                + log_probs[
                    (torch.where(is_equal, t, input_lengths_value - lanes.integer(1) - t) * N + n)
                    * C
                    + chosen_7_now
                ]
            )


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in paths[0, n, t, s]"),
        (
            IndexError,
            "an index is out of range in paths[1, n, input_lengths[n] - 1 - t, 2 * target_lengths[n] - s]",
        ),
        (IndexError, "an index is out of range in targets[n, s // 2]"),
        (IndexError, "an index is out of range in log_probs[t, n, label(n, s)]"),
        (ValueError, "there is no value to take the max of"),
        (IndexError, "an index is out of range in out[t, n, label(n, s)]"),
    ]
)
def _ctc_gradient__loop_part2(
    lanes: Lanes,
    t: Place,
    n: Place,
    blank: int,
    N: int,
    T: int,
    C: int,
    S: int,
    paths_size3: int,
    slope: Read[float],
    log_probs: Read[float],
    targets: Read[int],
    input_lengths: Read[int],
    target_lengths: Read[int],
    out: Write[float],
    paths: Read[float],
) -> None:
    input_lengths_value = input_lengths[n]
    holds = lanes.cell(lanes.truth(False))
    is_below = t < input_lengths_value
    for _ in lanes.where(is_below):
        holds_2 = slope[n] != lanes.real(0)
        holds.set(holds_2)
    for _ in lanes.where(is_below & holds.value):
        target_lengths_value = target_lengths[n]
        states = lanes.integer(2) * target_lengths_value + lanes.integer(1)
        greatest = lanes.cell(lanes.real(-math.inf))
        for s in lanes.across(lanes.integer(0), states):
            lanes.require(
                (s >= lanes.integer(0)) & (s < lanes.integer(2) * S + lanes.integer(1)), 1
            )
            lanes.require(
                (input_lengths_value - lanes.integer(1) - t >= lanes.integer(0))
                & (input_lengths_value - lanes.integer(1) - t < T),
                2,
            )
            is_below_2 = lanes.integer(2) * target_lengths_value - s < lanes.integer(
                2
            ) * S + lanes.integer(1)
            lanes.require(
                (lanes.integer(2) * target_lengths_value - s >= lanes.integer(0)) & is_below_2, 2
            )
            both = (
                paths[(n * T + t) * paths_size3 + s]
                + paths[
                    ((N + n) * T + (input_lengths_value - lanes.integer(1) - t)) * paths_size3
                    + (lanes.integer(2) * target_lengths_value - s)
                ]
            )
            chosen = lanes.cell(lanes.real(0))
            for _ in lanes.where(both == lanes.real(-math.inf)):
                chosen.set(lanes.real(-math.inf))
            for _ in lanes.otherwise():
                chosen_2 = lanes.cell(lanes.integer(0))
                for _ in lanes.where(special.remainder(s, lanes.integer(2)) == lanes.integer(1)):
                    lanes.require(
                        (special.floor_divide(s, lanes.integer(2)) >= lanes.integer(0))
                        & (special.floor_divide(s, lanes.integer(2)) < S),
                        3,
                    )
                    chosen_2.set(targets[n * S + special.floor_divide(s, lanes.integer(2))])
                for _ in lanes.otherwise():
                    chosen_2.set(blank)
                chosen_8_now = chosen_2.value
                lanes.require((chosen_8_now >= lanes.integer(0)) & (chosen_8_now < C), 4)
                chosen_3 = both - log_probs[(t * N + n) * C + chosen_8_now]
                chosen.set(chosen_3)
            greatest.combine("max", chosen.value)
        greatest_3_now = greatest.value
        lanes.require(lanes.integer(0) < states, 5)
        for _ in lanes.where(greatest_3_now != lanes.real(-math.inf)):
            total = lanes.cell(lanes.real(0))
            for s_2 in lanes.across(lanes.integer(0), states):
                lanes.require(
                    (s_2 >= lanes.integer(0)) & (s_2 < lanes.integer(2) * S + lanes.integer(1)), 1
                )
                lanes.require(
                    (input_lengths_value - lanes.integer(1) - t >= lanes.integer(0))
                    & (input_lengths_value - lanes.integer(1) - t < T),
                    2,
                )
                is_below_3 = lanes.integer(2) * target_lengths_value - s_2 < lanes.integer(
                    2
                ) * S + lanes.integer(1)
                lanes.require(
                    (lanes.integer(2) * target_lengths_value - s_2 >= lanes.integer(0))
                    & is_below_3,
                    2,
                )
                both_2 = (
                    paths[(n * T + t) * paths_size3 + s_2]
                    + paths[
                        ((N + n) * T + (input_lengths_value - lanes.integer(1) - t)) * paths_size3
                        + (lanes.integer(2) * target_lengths_value - s_2)
                    ]
                )
                chosen_4 = lanes.cell(lanes.real(0))
                for _ in lanes.where(both_2 == lanes.real(-math.inf)):
                    chosen_4.set(lanes.real(-math.inf))
                for _ in lanes.otherwise():
                    chosen_5 = lanes.cell(lanes.integer(0))
                    for _ in lanes.where(
                        special.remainder(s_2, lanes.integer(2)) == lanes.integer(1)
                    ):
                        lanes.require(
                            (special.floor_divide(s_2, lanes.integer(2)) >= lanes.integer(0))
                            & (special.floor_divide(s_2, lanes.integer(2)) < S),
                            3,
                        )
                        chosen_5.set(targets[n * S + special.floor_divide(s_2, lanes.integer(2))])
                    for _ in lanes.otherwise():
                        chosen_5.set(blank)
                    chosen_12_now = chosen_5.value
                    lanes.require((chosen_12_now >= lanes.integer(0)) & (chosen_12_now < C), 4)
                    chosen_6 = both_2 - log_probs[(t * N + n) * C + chosen_12_now]
                    chosen_4.set(chosen_6)
                total.combine("add", torch.exp(chosen_4.value - greatest_3_now))
            scale = slope[n] / total.value
            for s_3 in lanes.across(lanes.integer(0), states):
                chosen_7 = lanes.cell(lanes.integer(0))
                for _ in lanes.where(special.remainder(s_3, lanes.integer(2)) == lanes.integer(1)):
                    lanes.require(
                        (special.floor_divide(s_3, lanes.integer(2)) >= lanes.integer(0))
                        & (special.floor_divide(s_3, lanes.integer(2)) < S),
                        3,
                    )
                    chosen_7.set(targets[n * S + special.floor_divide(s_3, lanes.integer(2))])
                for _ in lanes.otherwise():
                    chosen_7.set(blank)
                lanes.require((chosen_7.value >= lanes.integer(0)) & (chosen_7.value < C), 6)
                lanes.require(
                    (s_3 >= lanes.integer(0)) & (s_3 < lanes.integer(2) * S + lanes.integer(1)), 1
                )
                lanes.require(
                    (input_lengths_value - lanes.integer(1) - t >= lanes.integer(0))
                    & (input_lengths_value - lanes.integer(1) - t < T),
                    2,
                )
                is_below_4 = lanes.integer(2) * target_lengths_value - s_3 < lanes.integer(
                    2
                ) * S + lanes.integer(1)
                lanes.require(
                    (lanes.integer(2) * target_lengths_value - s_3 >= lanes.integer(0))
                    & is_below_4,
                    2,
                )
                both_3 = (
                    paths[(n * T + t) * paths_size3 + s_3]
                    + paths[
                        ((N + n) * T + (input_lengths_value - lanes.integer(1) - t)) * paths_size3
                        + (lanes.integer(2) * target_lengths_value - s_3)
                    ]
                )
                chosen_8 = lanes.cell(lanes.real(0))
                for _ in lanes.where(both_3 == lanes.real(-math.inf)):
                    chosen_8.set(lanes.real(-math.inf))
                for _ in lanes.otherwise():
                    chosen_9 = lanes.cell(lanes.integer(0))
                    for _ in lanes.where(
                        special.remainder(s_3, lanes.integer(2)) == lanes.integer(1)
                    ):
                        lanes.require(
                            (special.floor_divide(s_3, lanes.integer(2)) >= lanes.integer(0))
                            & (special.floor_divide(s_3, lanes.integer(2)) < S),
                            3,
                        )
                        chosen_9.set(targets[n * S + special.floor_divide(s_3, lanes.integer(2))])
                    for _ in lanes.otherwise():
                        chosen_9.set(blank)
                    chosen_15_now = chosen_9.value
                    lanes.require((chosen_15_now >= lanes.integer(0)) & (chosen_15_now < C), 4)
                    chosen_10 = both_3 - log_probs[(t * N + n) * C + chosen_15_now]
                    chosen_8.set(chosen_10)
                out.combine(
                    "add",
                    (t * N + n) * C + chosen_7.value,
                    -(scale * torch.exp(chosen_8.value - greatest_3_now)),
                )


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
                result = lanes.cell(lanes.real(0))
                for _ in lanes.where(greatest == lanes.real(-math.inf)):
                    result.set(lanes.real(-math.inf))
                for _ in lanes.otherwise():
                    total = (
                        torch.exp(alpha_value - greatest)
                        + torch.exp(chosen_4_now - greatest)
                        + torch.exp(chosen_5_now - greatest)
                    )
                    result_2 = greatest + torch.log(total)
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
        result_3 = lanes.cell(lanes.real(0))
        for _ in lanes.where(greatest_2 == lanes.real(-math.inf)):
            result_3.set(lanes.real(-math.inf))
        for _ in lanes.otherwise():
            total_2 = (
                torch.exp(alpha_value_2 - greatest_2)
                + torch.exp(chosen_6_now - greatest_2)
                + torch.exp(lanes.real(-math.inf) - greatest_2)
            )
            result_4 = greatest_2 + torch.log(total_2)
            result_3.set(result_4)
        out[n] = -result_3.value


class LossKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    def _ctc_gradient(
        self,
        slope: TorchTensor,
        log_probs: TorchTensor,
        targets: TorchTensor,
        input_lengths: TorchTensor,
        target_lengths: TorchTensor,
        blank: int,
    ) -> TorchTensor:
        work = Loops(
            "ctc_gradient", [slope, log_probs, targets, input_lengths, target_lengths], blank=blank
        )
        N = slope.shape[-1]
        T = log_probs.shape[-3]
        C = log_probs.shape[-1]
        S = targets.shape[-1]
        paths_size3 = 2 * S + 1
        slope = work.read(slope, float, N)
        log_probs = work.read(log_probs, float, T, N, C)
        targets = work.read(targets, int, N, S)
        input_lengths = work.read(input_lengths, int, N)
        target_lengths = work.read(target_lengths, int, N)
        out = work.zeros(float, T, N, C)
        paths = work.zeros(float, 2, N, T, 2 * S + 1)
        _ctc_gradient__loop_part1.run(
            work,
            (2, N),
            blank,
            N,
            T,
            C,
            S,
            paths_size3,
            log_probs,
            targets,
            input_lengths,
            target_lengths,
            paths,
        )
        _ctc_gradient__loop_part2.run(
            work,
            (T, N),
            blank,
            N,
            T,
            C,
            S,
            paths_size3,
            slope,
            log_probs,
            targets,
            input_lengths,
            target_lengths,
            out,
            paths,
        )
        return work.result(out, T, N, C)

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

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
    sample: Place,
    way: Place,
    n: Place,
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
) -> None:
    input_lengths_value = input_lengths[sample * N + n]
    states = lanes.integer(2) * target_lengths[sample * N + n] + lanes.integer(1)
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
                                targets[
                                    (sample * N + n) * S
                                    + special.floor_divide(s_2, lanes.integer(2))
                                ]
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
                                targets[
                                    (sample * N + n) * S
                                    + special.floor_divide(own, lanes.integer(2))
                                ]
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
                            (
                                ((sample * lanes.integer(2) + way) * N + n) * T
                                + (t - lanes.integer(1))
                            )
                            * paths_size4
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
                            (
                                ((sample * lanes.integer(2) + way) * N + n) * T
                                + (t - lanes.integer(1))
                            )
                            * paths_size4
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
                paths_value = paths[
                    (((sample * lanes.integer(2) + way) * N + n) * T + (t - lanes.integer(1)))
                    * paths_size4
                    + s
                ]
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
                chosen_10.set(
                    targets[(sample * N + n) * S + special.floor_divide(own, lanes.integer(2))]
                )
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
            paths[(((sample * lanes.integer(2) + way) * N + n) * T + t) * paths_size4 + s] = (
                before.value
                + log_probs[
                    (
                        (
                            sample * T
                            + torch.where(is_equal, t, input_lengths_value - lanes.integer(1) - t)
                        )
                        * N
                        + n
                    )
                    * C
                    + chosen_7_now
                ]
            )


@loop_kernel(
    errors=[
        (IndexError, "an index is out of range in paths[0, n, t, s]"),
        (IndexError, "an index is out of range in paths[1, n, length - 1 - t, states - 1 - s]"),
        (IndexError, "an index is out of range in targets[n, s // 2]"),
        (IndexError, "an index is out of range in log_probs[t, n, label(n, s)]"),
        (IndexError, "an index is out of range in through[s]"),
        (ValueError, "there is no value to take the max of"),
        (IndexError, "an index is out of range in out[t, n, label(n, s)]"),
    ]
)
def _ctc_gradient__loop_part2(
    lanes: Lanes,
    sample: Place,
    t: Place,
    n: Place,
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
) -> None:
    input_lengths_value = input_lengths[sample * N + n]
    target_lengths_value = target_lengths[sample * N + n]
    states = lanes.integer(2) * target_lengths_value + lanes.integer(1)
    holds = lanes.cell(lanes.truth(False))
    is_below = t < input_lengths_value
    for _ in lanes.where(is_below):
        holds_2 = lanes.cell(lanes.truth(False))
        both = (lanes.integer(0) <= target_lengths_value) & (target_lengths_value <= S)
        for _ in lanes.where(both):
            holds_3 = slope[sample * N + n] != lanes.real(0)
            holds_2.set(holds_3)
        holds_4 = both & holds_2.value
        holds.set(holds_4)
    for _ in lanes.where(is_below & holds.value):
        through.clear()
        for s in lanes.across(lanes.integer(0), states):
            lanes.require(
                (s >= lanes.integer(0)) & (s < lanes.integer(2) * S + lanes.integer(1)), 1
            )
            lanes.require(
                (input_lengths_value - lanes.integer(1) - t >= lanes.integer(0))
                & (input_lengths_value - lanes.integer(1) - t < T),
                2,
            )
            is_below_2 = states - lanes.integer(1) - s < lanes.integer(2) * S + lanes.integer(1)
            lanes.require((states - lanes.integer(1) - s >= lanes.integer(0)) & is_below_2, 2)
            both_2 = (
                paths[((sample * lanes.integer(2) * N + n) * T + t) * paths_size4 + s]
                + paths[
                    (
                        ((sample * lanes.integer(2) + lanes.integer(1)) * N + n) * T
                        + (input_lengths_value - lanes.integer(1) - t)
                    )
                    * paths_size4
                    + (states - lanes.integer(1) - s)
                ]
            )
            chosen = lanes.cell(lanes.real(0))
            for _ in lanes.where(both_2 == lanes.real(-math.inf)):
                chosen.set(lanes.real(-math.inf))
            for _ in lanes.otherwise():
                chosen_2 = lanes.cell(lanes.integer(0))
                for _ in lanes.where(special.remainder(s, lanes.integer(2)) == lanes.integer(1)):
                    lanes.require(
                        (special.floor_divide(s, lanes.integer(2)) >= lanes.integer(0))
                        & (special.floor_divide(s, lanes.integer(2)) < S),
                        3,
                    )
                    chosen_2.set(
                        targets[(sample * N + n) * S + special.floor_divide(s, lanes.integer(2))]
                    )
                for _ in lanes.otherwise():
                    chosen_2.set(blank)
                chosen_8_now = chosen_2.value
                lanes.require((chosen_8_now >= lanes.integer(0)) & (chosen_8_now < C), 4)
                chosen_3 = both_2 - log_probs[((sample * T + t) * N + n) * C + chosen_8_now]
                chosen.set(chosen_3)
            through[s] = chosen.value
        greatest = lanes.cell(lanes.real(-math.inf))
        for s_2 in lanes.across(lanes.integer(0), states):
            lanes.require(
                (s_2 >= lanes.integer(0)) & (s_2 < lanes.integer(2) * S + lanes.integer(1)), 5
            )
            greatest.combine("max", through[s_2])
        greatest_3_now = greatest.value
        lanes.require(lanes.integer(0) < states, 6)
        for _ in lanes.where(greatest_3_now != lanes.real(-math.inf)):
            for s_3 in lanes.across(lanes.integer(0), states):
                lanes.require(
                    (s_3 >= lanes.integer(0)) & (s_3 < lanes.integer(2) * S + lanes.integer(1)), 5
                )
                through[s_3] = torch.exp(through[s_3] - greatest_3_now)
            total = lanes.cell(lanes.real(0))
            for s_4 in lanes.across(lanes.integer(0), states):
                lanes.require(
                    (s_4 >= lanes.integer(0)) & (s_4 < lanes.integer(2) * S + lanes.integer(1)), 5
                )
                total.combine("add", through[s_4])
            scale = slope[sample * N + n] / total.value
            for s_5 in lanes.across(lanes.integer(0), states):
                chosen_4 = lanes.cell(lanes.integer(0))
                for _ in lanes.where(special.remainder(s_5, lanes.integer(2)) == lanes.integer(1)):
                    lanes.require(
                        (special.floor_divide(s_5, lanes.integer(2)) >= lanes.integer(0))
                        & (special.floor_divide(s_5, lanes.integer(2)) < S),
                        3,
                    )
                    chosen_4.set(
                        targets[(sample * N + n) * S + special.floor_divide(s_5, lanes.integer(2))]
                    )
                for _ in lanes.otherwise():
                    chosen_4.set(blank)
                lanes.require((chosen_4.value >= lanes.integer(0)) & (chosen_4.value < C), 7)
                lanes.require(
                    (s_5 >= lanes.integer(0)) & (s_5 < lanes.integer(2) * S + lanes.integer(1)), 5
                )
                out.combine(
                    "add", ((sample * T + t) * N + n) * C + chosen_4.value, -(scale * through[s_5])
                )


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
    lanes: Lanes,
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
) -> None:
    input_lengths_value = input_lengths[sample * N + n]
    states = lanes.integer(2) * torch.minimum(
        torch.maximum(target_lengths[sample * N + n], lanes.integer(-1)), S + lanes.integer(1)
    ) + lanes.integer(1)
    old.clear()
    old_2.clear()
    for t in lanes.along(lanes.integer(0), input_lengths_value):
        for s in lanes.across(lanes.integer(0), states):
            chosen = lanes.cell(lanes.integer(0))
            for _ in lanes.where(special.remainder(s, lanes.integer(2)) == lanes.integer(1)):
                lanes.require(
                    (special.floor_divide(s, lanes.integer(2)) >= lanes.integer(0))
                    & (special.floor_divide(s, lanes.integer(2)) < S),
                    1,
                )
                chosen.set(
                    targets[(sample * N + n) * S + special.floor_divide(s, lanes.integer(2))]
                )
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
                                (sample * N + n) * S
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
                lanes.require(
                    (s >= lanes.integer(0)) & (s < lanes.integer(2) * S + lanes.integer(1)), 3
                )
                old_value = old[s]
                chosen_7 = lanes.cell(lanes.real(0))
                for _ in lanes.where(s > lanes.integer(0)):
                    chosen_7.set(old[s - lanes.integer(1)])
                for _ in lanes.otherwise():
                    chosen_7.set(lanes.real(-math.inf))
                chosen_4_now = chosen_7.value
                chosen_8 = lanes.cell(lanes.real(0))
                for _ in lanes.where(chosen_2.value):
                    lanes.require(
                        (s - lanes.integer(2) >= lanes.integer(0))
                        & (s - lanes.integer(2) < lanes.integer(2) * S + lanes.integer(1)),
                        4,
                    )
                    chosen_8.set(old[s - lanes.integer(2)])
                for _ in lanes.otherwise():
                    chosen_8.set(lanes.real(-math.inf))
                chosen_5_now = chosen_8.value
                greatest = torch.maximum(torch.maximum(old_value, chosen_4_now), chosen_5_now)
                result = lanes.cell(lanes.real(0))
                for _ in lanes.where(greatest == lanes.real(-math.inf)):
                    result.set(lanes.real(-math.inf))
                for _ in lanes.otherwise():
                    total = (
                        torch.exp(old_value - greatest)
                        + torch.exp(chosen_4_now - greatest)
                        + torch.exp(chosen_5_now - greatest)
                    )
                    result_2 = greatest + torch.log(total)
                    result.set(result_2)
                before.set(result.value)
            lanes.require((t >= lanes.integer(0)) & (t < T), 5)
            lanes.require((chosen_now >= lanes.integer(0)) & (chosen_now < C), 5)
            lanes.require(
                (s >= lanes.integer(0)) & (s < lanes.integer(2) * S + lanes.integer(1)), 6
            )
            old_2[s] = before.value + log_probs[((sample * T + t) * N + n) * C + chosen_now]
        for s_2 in lanes.across(lanes.integer(0), states):
            lanes.require(
                (s_2 >= lanes.integer(0)) & (s_2 < lanes.integer(2) * S + lanes.integer(1)), 6
            )
            old[s_2] = old_2[s_2]
    for _ in lanes.where(input_lengths_value == lanes.integer(0)):
        out[sample * N + n] = torch.where(
            states == lanes.integer(1), lanes.real(0.0), lanes.real(math.inf)
        )
    for _ in lanes.otherwise():
        for _ in lanes.where(input_lengths_value < lanes.integer(0)):
            lanes.require((input_lengths_value >= lanes.integer(0)) & (input_lengths_value < T), 7)
            out[sample * N + n] = log_probs[
                ((sample * T + input_lengths_value) * N + n) * C + blank
            ]
        for _ in lanes.otherwise():
            lanes.require(
                (states - lanes.integer(1) >= lanes.integer(0))
                & (states - lanes.integer(1) < lanes.integer(2) * S + lanes.integer(1)),
                8,
            )
            old_value_2 = old[states - lanes.integer(1)]
            chosen_9 = lanes.cell(lanes.real(0))
            for _ in lanes.where(states > lanes.integer(1)):
                lanes.require(
                    (states - lanes.integer(2) >= lanes.integer(0))
                    & (states - lanes.integer(2) < lanes.integer(2) * S + lanes.integer(1)),
                    9,
                )
                chosen_9.set(old[states - lanes.integer(2)])
            for _ in lanes.otherwise():
                chosen_9.set(lanes.real(-math.inf))
            chosen_6_now = chosen_9.value
            greatest_2 = torch.maximum(
                torch.maximum(old_value_2, chosen_6_now), lanes.real(-math.inf)
            )
            result_3 = lanes.cell(lanes.real(0))
            for _ in lanes.where(greatest_2 == lanes.real(-math.inf)):
                result_3.set(lanes.real(-math.inf))
            for _ in lanes.otherwise():
                total_2 = (
                    torch.exp(old_value_2 - greatest_2)
                    + torch.exp(chosen_6_now - greatest_2)
                    + torch.exp(lanes.real(-math.inf) - greatest_2)
                )
                result_4 = greatest_2 + torch.log(total_2)
                result_3.set(result_4)
            out[sample * N + n] = -result_3.value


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
        log_probs: TorchTensor,
        targets: TorchTensor,
        input_lengths: TorchTensor,
        target_lengths: TorchTensor,
        blank: int,
    ) -> TorchTensor:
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

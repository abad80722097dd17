"""The cuda kernels for the loss ops."""

from __future__ import annotations

import math
from typing import Literal

from framework.backends.cuda.kernels import cross_entropy
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.loops import Loops, loop_kernel
from framework.backends.cuda.runtime.rows import pointwise
from framework.backends.loops import Joint, Place, Read, Update, Write
from framework.backends.rows import Gradients, Out, Row, Wanted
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
    sample: Place,
    n: Place,
    way: Place,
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
) -> str:
    return """
    Integer input_lengths_value = input_lengths[sample * N + n];
    Integer states = Integer(2) * target_lengths[sample * N + n] + Integer(1);
    for (Integer t = Integer(0); t < input_lengths_value; ++t) {
        if (!team.share(Integer(0), states, [&](Integer s) {
            bool is_equal = way == Integer(0);
            Integer own = op::where(is_equal, s, states - Integer(1) - s);
            Integer ahead = op::where(is_equal, Integer(-2), Integer(2));
            Real before = Real(0.0);
            if (t == Integer(0)) {
                Real before_2 = op::where(s < Integer(2), Real(0.0), Real(-op::inf()));
                before = before_2;
            } else {
                bool chosen = false;
                if (op::remainder(s, Integer(2)) == Integer(1)) {
                    bool chosen_2 = false;
                    if (s > Integer(1)) {
                        Integer s_2 = own + ahead;
                        Integer chosen_3 = Integer(0);
                        if (op::remainder(s_2, Integer(2)) == Integer(1)) {
                            if (!(op::bit_and(op::floor_divide(s_2, Integer(2)) >= Integer(0), op::floor_divide(s_2, Integer(2)) < S))) return team.fail(1);
                            chosen_3 = targets[(sample * N + n) * S + op::floor_divide(s_2, Integer(2))];
                        } else {
                            chosen_3 = blank;
                        }
                        Integer chosen_4 = Integer(0);
                        if (op::remainder(own, Integer(2)) == Integer(1)) {
                            if (!(op::bit_and(op::floor_divide(own, Integer(2)) >= Integer(0), op::floor_divide(own, Integer(2)) < S))) return team.fail(1);
                            chosen_4 = targets[(sample * N + n) * S + op::floor_divide(own, Integer(2))];
                        } else {
                            chosen_4 = blank;
                        }
                        bool chosen_5 = chosen_3 != chosen_4;
                        chosen_2 = chosen_5;
                    } else {
                        bool chosen_6 = s > Integer(1);
                        chosen_2 = chosen_6;
                    }
                    chosen = chosen_2;
                } else {
                    bool chosen_7 = op::remainder(s, Integer(2)) == Integer(1);
                    chosen = chosen_7;
                }
                Real chosen_8 = Real(0.0);
                if (s > Integer(0)) {
                    if (!(op::bit_and(t - Integer(1) >= Integer(0), t - Integer(1) < T))) return team.fail(2);
                    if (!(op::bit_and(s - Integer(1) >= Integer(0), s - Integer(1) < Integer(2) * S + Integer(1)))) return team.fail(2);
                    chosen_8 = paths[(((sample * Integer(2) + way) * N + n) * T + (t - Integer(1))) * paths_size4 + (s - Integer(1))];
                } else {
                    chosen_8 = Real(-op::inf());
                }
                Real chosen_5_now = chosen_8;
                Real chosen_9 = Real(0.0);
                if (chosen) {
                    if (!(op::bit_and(t - Integer(1) >= Integer(0), t - Integer(1) < T))) return team.fail(3);
                    if (!(op::bit_and(s - Integer(2) >= Integer(0), s - Integer(2) < Integer(2) * S + Integer(1)))) return team.fail(3);
                    chosen_9 = paths[(((sample * Integer(2) + way) * N + n) * T + (t - Integer(1))) * paths_size4 + (s - Integer(2))];
                } else {
                    chosen_9 = Real(-op::inf());
                }
                Real chosen_6_now = chosen_9;
                if (!(op::bit_and(t - Integer(1) >= Integer(0), t - Integer(1) < T))) return team.fail(4);
                if (!(op::bit_and(s >= Integer(0), s < Integer(2) * S + Integer(1)))) return team.fail(4);
                Real paths_value = paths[(((sample * Integer(2) + way) * N + n) * T + (t - Integer(1))) * paths_size4 + s];
                Real greatest = op::maximum(op::maximum(paths_value, chosen_5_now), chosen_6_now);
                Real result = Real(0.0);
                if (greatest == Real(-op::inf())) {
                    result = Real(-op::inf());
                } else {
                    Real total = op::exp(paths_value - greatest) + op::exp(chosen_5_now - greatest) + op::exp(chosen_6_now - greatest);
                    Real result_2 = greatest + op::log(total);
                    result = result_2;
                }
                before = result;
            }
            Integer chosen_10 = Integer(0);
            if (op::remainder(own, Integer(2)) == Integer(1)) {
                if (!(op::bit_and(op::floor_divide(own, Integer(2)) >= Integer(0), op::floor_divide(own, Integer(2)) < S))) return team.fail(1);
                chosen_10 = targets[(sample * N + n) * S + op::floor_divide(own, Integer(2))];
            } else {
                chosen_10 = blank;
            }
            Integer chosen_7_now = chosen_10;
            bool is_at_least = op::where(is_equal, t, input_lengths_value - Integer(1) - t) >= Integer(0);
            if (!(op::bit_and(is_at_least, op::where(is_equal, t, input_lengths_value - Integer(1) - t) < T))) return team.fail(5);
            if (!(op::bit_and(chosen_7_now >= Integer(0), chosen_7_now < C))) return team.fail(5);
            if (!(op::bit_and(t >= Integer(0), t < T))) return team.fail(6);
            if (!(op::bit_and(s >= Integer(0), s < Integer(2) * S + Integer(1)))) return team.fail(6);
            paths.set((((sample * Integer(2) + way) * N + n) * T + t) * paths_size4 + s, before + log_probs[((sample * T + op::where(is_equal, t, input_lengths_value - Integer(1) - t)) * N + n) * C + chosen_7_now]);
            return true;
        })) return false;
    }
    """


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
    sample: Place,
    n: Place,
    t: Place,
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
    through: Joint[float],
) -> str:
    return """
    Integer input_lengths_value = input_lengths[sample * N + n];
    Integer target_lengths_value = target_lengths[sample * N + n];
    Integer states = Integer(2) * target_lengths_value + Integer(1);
    bool holds = false;
    bool is_below = t < input_lengths_value;
    if (is_below) {
        bool holds_2 = false;
        bool both = op::bit_and(Integer(0) <= target_lengths_value, target_lengths_value <= S);
        if (both) {
            bool holds_3 = slope[sample * N + n] != Real(0.0);
            holds_2 = holds_3;
        }
        bool holds_4 = op::bit_and(both, holds_2);
        holds = holds_4;
    }
    if (op::bit_and(is_below, holds)) {
        if (!team.share(Integer(0), Integer(2) * S + Integer(1), [&](Integer place) {
            through.set(place, Real(0.0));
            return true;
        })) return false;
        if (!team.share(Integer(0), states, [&](Integer s) {
            if (!(op::bit_and(s >= Integer(0), s < Integer(2) * S + Integer(1)))) return team.fail(1);
            if (!(op::bit_and(input_lengths_value - Integer(1) - t >= Integer(0), input_lengths_value - Integer(1) - t < T))) return team.fail(2);
            bool is_below_2 = states - Integer(1) - s < Integer(2) * S + Integer(1);
            if (!(op::bit_and(states - Integer(1) - s >= Integer(0), is_below_2))) return team.fail(2);
            Real both_2 = paths[((sample * Integer(2) * N + n) * T + t) * paths_size4 + s] + paths[(((sample * Integer(2) + Integer(1)) * N + n) * T + (input_lengths_value - Integer(1) - t)) * paths_size4 + (states - Integer(1) - s)];
            Real chosen = Real(0.0);
            if (both_2 == Real(-op::inf())) {
                chosen = Real(-op::inf());
            } else {
                Integer chosen_2 = Integer(0);
                if (op::remainder(s, Integer(2)) == Integer(1)) {
                    if (!(op::bit_and(op::floor_divide(s, Integer(2)) >= Integer(0), op::floor_divide(s, Integer(2)) < S))) return team.fail(3);
                    chosen_2 = targets[(sample * N + n) * S + op::floor_divide(s, Integer(2))];
                } else {
                    chosen_2 = blank;
                }
                Integer chosen_8_now = chosen_2;
                if (!(op::bit_and(chosen_8_now >= Integer(0), chosen_8_now < C))) return team.fail(4);
                Real chosen_3 = both_2 - log_probs[((sample * T + t) * N + n) * C + chosen_8_now];
                chosen = chosen_3;
            }
            through.set(s, chosen);
            return true;
        })) return false;
        Real greatest = Real(-op::inf());
        if (!team.share(Integer(0), states, [&](Integer s_2) {
            if (!(op::bit_and(s_2 >= Integer(0), s_2 < Integer(2) * S + Integer(1)))) return team.fail(5);
            greatest = op::maximum(greatest, through[s_2]);
            return true;
        })) return false;
        greatest = team.max(greatest);
        Real greatest_3_now = greatest;
        if (!(Integer(0) < states)) return team.fail(6);
        if (greatest_3_now != Real(-op::inf())) {
            if (!team.share(Integer(0), states, [&](Integer s_3) {
                if (!(op::bit_and(s_3 >= Integer(0), s_3 < Integer(2) * S + Integer(1)))) return team.fail(5);
                through.set(s_3, op::exp(through[s_3] - greatest_3_now));
                return true;
            })) return false;
            Real total = Real(0.0);
            total = team.split(total);
            if (!team.share(Integer(0), states, [&](Integer s_4) {
                if (!(op::bit_and(s_4 >= Integer(0), s_4 < Integer(2) * S + Integer(1)))) return team.fail(5);
                total += through[s_4];
                return true;
            })) return false;
            total = team.add(total);
            Real scale = slope[sample * N + n] / total;
            for (Integer s_5 = Integer(0); s_5 < states; ++s_5) {
                Integer chosen_4 = Integer(0);
                if (op::remainder(s_5, Integer(2)) == Integer(1)) {
                    if (!(op::bit_and(op::floor_divide(s_5, Integer(2)) >= Integer(0), op::floor_divide(s_5, Integer(2)) < S))) return team.fail(3);
                    chosen_4 = targets[(sample * N + n) * S + op::floor_divide(s_5, Integer(2))];
                } else {
                    chosen_4 = blank;
                }
                if (!(op::bit_and(chosen_4 >= Integer(0), chosen_4 < C))) return team.fail(7);
                if (!(op::bit_and(s_5 >= Integer(0), s_5 < Integer(2) * S + Integer(1)))) return team.fail(5);
                team.alone([&] { out.add(((sample * T + t) * N + n) * C + chosen_4, -(scale * through[s_5])); });
            }
        }
    }
    """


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
    old: Joint[float],
    old_2: Joint[float],
) -> str:
    return """
    Integer input_lengths_value = input_lengths[sample * N + n];
    Integer states = Integer(2) * op::minimum(op::maximum(target_lengths[sample * N + n], Integer(-1)), S + Integer(1)) + Integer(1);
    if (!team.share(Integer(0), Integer(2) * S + Integer(1), [&](Integer place) {
        old.set(place, Real(0.0));
        return true;
    })) return false;
    if (!team.share(Integer(0), Integer(2) * S + Integer(1), [&](Integer place_2) {
        old_2.set(place_2, Real(0.0));
        return true;
    })) return false;
    for (Integer t = Integer(0); t < input_lengths_value; ++t) {
        if (!team.share(Integer(0), states, [&](Integer s) {
            Integer chosen = Integer(0);
            if (op::remainder(s, Integer(2)) == Integer(1)) {
                if (!(op::bit_and(op::floor_divide(s, Integer(2)) >= Integer(0), op::floor_divide(s, Integer(2)) < S))) return team.fail(1);
                chosen = targets[(sample * N + n) * S + op::floor_divide(s, Integer(2))];
            } else {
                chosen = blank;
            }
            Integer chosen_now = chosen;
            Real before = Real(0.0);
            if (t == Integer(0)) {
                Real before_2 = op::where(s < Integer(2), Real(0.0), Real(-op::inf()));
                before = before_2;
            } else {
                bool chosen_2 = false;
                if (op::remainder(s, Integer(2)) == Integer(1)) {
                    bool chosen_3 = false;
                    if (s > Integer(1)) {
                        if (!(op::bit_and(op::floor_divide(s, Integer(2)) - Integer(1) >= Integer(0), op::floor_divide(s, Integer(2)) - Integer(1) < S))) return team.fail(2);
                        bool chosen_4 = targets[(sample * N + n) * S + (op::floor_divide(s, Integer(2)) - Integer(1))] != chosen_now;
                        chosen_3 = chosen_4;
                    } else {
                        bool chosen_5 = s > Integer(1);
                        chosen_3 = chosen_5;
                    }
                    chosen_2 = chosen_3;
                } else {
                    bool chosen_6 = op::remainder(s, Integer(2)) == Integer(1);
                    chosen_2 = chosen_6;
                }
                if (!(op::bit_and(s >= Integer(0), s < Integer(2) * S + Integer(1)))) return team.fail(3);
                Real old_value = old[s];
                Real chosen_7 = Real(0.0);
                if (s > Integer(0)) {
                    chosen_7 = old[s - Integer(1)];
                } else {
                    chosen_7 = Real(-op::inf());
                }
                Real chosen_4_now = chosen_7;
                Real chosen_8 = Real(0.0);
                if (chosen_2) {
                    if (!(op::bit_and(s - Integer(2) >= Integer(0), s - Integer(2) < Integer(2) * S + Integer(1)))) return team.fail(4);
                    chosen_8 = old[s - Integer(2)];
                } else {
                    chosen_8 = Real(-op::inf());
                }
                Real chosen_5_now = chosen_8;
                Real greatest = op::maximum(op::maximum(old_value, chosen_4_now), chosen_5_now);
                Real result = Real(0.0);
                if (greatest == Real(-op::inf())) {
                    result = Real(-op::inf());
                } else {
                    Real total = op::exp(old_value - greatest) + op::exp(chosen_4_now - greatest) + op::exp(chosen_5_now - greatest);
                    Real result_2 = greatest + op::log(total);
                    result = result_2;
                }
                before = result;
            }
            if (!(op::bit_and(t >= Integer(0), t < T))) return team.fail(5);
            if (!(op::bit_and(chosen_now >= Integer(0), chosen_now < C))) return team.fail(5);
            if (!(op::bit_and(s >= Integer(0), s < Integer(2) * S + Integer(1)))) return team.fail(6);
            old_2.set(s, before + log_probs[((sample * T + t) * N + n) * C + chosen_now]);
            return true;
        })) return false;
        if (!team.share(Integer(0), states, [&](Integer s_2) {
            if (!(op::bit_and(s_2 >= Integer(0), s_2 < Integer(2) * S + Integer(1)))) return team.fail(6);
            old.set(s_2, old_2[s_2]);
            return true;
        })) return false;
    }
    if (input_lengths_value == Integer(0)) {
        team.alone([&] { out.set(sample * N + n, op::where(states == Integer(1), Real(0.0), Real(op::inf()))); });
    } else {
        if (input_lengths_value < Integer(0)) {
            if (!(op::bit_and(input_lengths_value >= Integer(0), input_lengths_value < T))) return team.fail(7);
            team.alone([&] { out.set(sample * N + n, log_probs[((sample * T + input_lengths_value) * N + n) * C + blank]); });
        } else {
            if (!(op::bit_and(states - Integer(1) >= Integer(0), states - Integer(1) < Integer(2) * S + Integer(1)))) return team.fail(8);
            Real old_value_2 = old[states - Integer(1)];
            Real chosen_9 = Real(0.0);
            if (states > Integer(1)) {
                if (!(op::bit_and(states - Integer(2) >= Integer(0), states - Integer(2) < Integer(2) * S + Integer(1)))) return team.fail(9);
                chosen_9 = old[states - Integer(2)];
            } else {
                chosen_9 = Real(-op::inf());
            }
            Real chosen_6_now = chosen_9;
            Real greatest_2 = op::maximum(op::maximum(old_value_2, chosen_6_now), Real(-op::inf()));
            Real result_3 = Real(0.0);
            if (greatest_2 == Real(-op::inf())) {
                result_3 = Real(-op::inf());
            } else {
                Real total_2 = op::exp(old_value_2 - greatest_2) + op::exp(chosen_6_now - greatest_2) + op::exp(Real(-op::inf()) - greatest_2);
                Real result_4 = greatest_2 + op::log(total_2);
                result_3 = result_4;
            }
            team.alone([&] { out.set(sample * N + n, -result_3); });
        }
    }
    """


@elementwise("Real", x="Real", target="Real")
def _divergence_scalar() -> str:
    return """
    auto logs = op::log(target);
    auto term = target * (logs - x);
    auto chosen = op::where(op::bit_and(x == Real(-op::inf()), op::bit_not(logs != logs)), Real(op::inf()), term);
    return op::where(op::bit_and(logs == Real(-op::inf()), op::bit_not(x != x)), Real(0.0), chosen);"""


@elementwise("Real", x="Real", target="Real")
def _divergence_scalar_log_target() -> str:
    return """
    auto term = op::where(target == x, Real(0.0), op::exp(target) * (target - x));
    auto chosen = op::where(op::bit_and(x == Real(-op::inf()), op::bit_not(target != target)), Real(op::inf()), term);
    return op::where(op::bit_and(target == Real(-op::inf()), op::bit_not(x != x)), Real(0.0), chosen);"""


@pointwise
def _divergence__row_backward(
    grad: Row[float], x: Row[float], target: Row[float], x_grad: Out[float], target_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto absent = target[i] == Real(0.0);
        auto is_not = op::bit_not(op::abs(grad[i]) < Real(op::inf()));
        auto is_equal = grad[i] == Real(0.0);
        auto chosen = op::where(op::bit_and(is_equal, op::bit_not(op::abs(target[i]) < Real(op::inf()))), Real(0.0), target[i]);
        auto negated = -(op::where(op::bit_and(absent, is_not), Real(0.0), grad[i]) * chosen);
        auto selected = op::where(absent, Real(0.0), op::log(op::where(absent, Real(1.0), target[i])) - x[i] + Real(1.0));
        auto selected_2 = op::where(op::bit_and(is_equal, op::bit_not(op::abs(selected) < Real(op::inf()))), Real(0.0), selected);
        auto product = op::where(op::bit_and(selected == Real(0.0), is_not), Real(0.0), grad[i]) * selected_2;
        x_grad.set(i, negated);
        target_grad.set(i, product);
    });
    """


@pointwise
def _divergence__row_backward_log_target(
    grad: Row[float], x: Row[float], target: Row[float], x_grad: Out[float], target_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto exp_target = op::exp(target[i]);
        auto is_equal = exp_target == Real(0.0);
        auto is_not = op::bit_not(op::abs(grad[i]) < Real(op::inf()));
        auto chosen = op::where(op::bit_and(is_equal, is_not), Real(0.0), grad[i]);
        auto is_equal_2 = grad[i] == Real(0.0);
        auto is_not_2 = op::bit_not(op::abs(exp_target) < Real(op::inf()));
        auto negated = -(chosen * op::where(op::bit_and(is_equal_2, is_not_2), Real(0.0), exp_target));
        auto total = target[i] - x[i] + Real(1.0);
        auto selected = op::where(op::bit_and(is_equal, op::bit_not(op::abs(total) < Real(op::inf()))), Real(0.0), total);
        auto product = op::where(op::bit_and(total == Real(0.0), is_not_2), Real(0.0), exp_target) * selected;
        auto selected_2 = op::where(op::bit_and(is_equal_2, op::bit_not(op::abs(product) < Real(op::inf()))), Real(0.0), product);
        auto product_2 = op::where(op::bit_and(product == Real(0.0), is_not), Real(0.0), grad[i]) * selected_2;
        x_grad.set(i, negated);
        target_grad.set(i, product_2);
    });
    """


@elementwise("Real", error="Real", delta="Real", scaled_delta="Real")
def _huber_scalar() -> str:
    return """
    auto magnitude = op::abs(error);
    return op::where(magnitude < delta, error * error / Real(2.0), delta * (magnitude - scaled_delta));"""


@elementwise("Real", grad="Real", error="Real", minus_delta="Real", delta="Real")
def _huber_scalar_backward() -> str:
    return """
    auto minimum_term = op::minimum(op::maximum(error, minus_delta), delta);
    auto chosen = op::where(op::bit_and(minimum_term == Real(0.0), op::bit_not(op::abs(grad) < Real(op::inf()))), Real(0.0), grad);
    auto selected = op::where(op::bit_and(grad == Real(0.0), op::bit_not(op::abs(minimum_term) < Real(op::inf()))), Real(0.0), minimum_term);
    return chosen * selected;"""


@elementwise("Real", x="Real", target="Real")
def _surprise_scalar() -> str:
    return """
    auto product = (target - Real(1.0)) * op::maximum(op::log1p(-x), Real(-100.0));
    auto loss = product - target * op::maximum(op::log(x), Real(-100.0));
    return op::where(op::bit_or(target < Real(0.0), target > Real(1.0)), Real(op::nan()), loss);"""


@pointwise
def _surprise__row_backward(
    grad: Row[float], x: Row[float], target: Row[float], x_grad: Out[float], target_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto maximum_term = op::maximum(op::log1p(-x[i]), Real(-100.0));
        auto maximum_term_2 = op::maximum(op::log(x[i]), Real(-100.0));
        auto chosen = op::where(op::bit_or(target[i] < Real(0.0), target[i] > Real(1.0)), Real(op::nan()), (target[i] - Real(1.0)) * maximum_term - target[i] * maximum_term_2);
        auto differs = chosen != chosen;
        auto selected = op::where(differs, Real(op::nan()), (x[i] - target[i]) / op::maximum(x[i] * (Real(1.0) - x[i]), Real(1e-12)));
        auto is_not = op::bit_not(op::abs(grad[i]) < Real(op::inf()));
        auto is_equal = grad[i] == Real(0.0);
        auto selected_2 = op::where(op::bit_and(is_equal, op::bit_not(op::abs(selected) < Real(op::inf()))), Real(0.0), selected);
        auto product = op::where(op::bit_and(selected == Real(0.0), is_not), Real(0.0), grad[i]) * selected_2;
        auto selected_3 = op::where(differs, Real(op::nan()), maximum_term - maximum_term_2);
        auto selected_4 = op::where(op::bit_and(is_equal, op::bit_not(op::abs(selected_3) < Real(op::inf()))), Real(0.0), selected_3);
        auto product_2 = op::where(op::bit_and(selected_3 == Real(0.0), is_not), Real(0.0), grad[i]) * selected_4;
        x_grad.set(i, product);
        target_grad.set(i, product_2);
    });
    """


class LossKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _cross_entropy(
        self,
        x: DeviceArray,
        labels: DeviceArray,
        ignore_index: int,
        reduction: Literal["none", "mean", "sum"],
    ) -> DeviceArray | None:
        return cross_entropy.forward(x, labels, ignore_index, reduction)

    def _cross_entropy_backward(
        self,
        slope: DeviceArray,
        x: DeviceArray,
        labels: DeviceArray,
        ignore_index: int,
        reduction: Literal["none", "mean", "sum"],
    ) -> DeviceArray | None:
        return cross_entropy.backward(slope, x, labels, ignore_index, reduction)

    def _ctc_gradient(
        self,
        slope: DeviceArray,
        log_probs: DeviceArray,
        targets: DeviceArray,
        input_lengths: DeviceArray,
        target_lengths: DeviceArray,
        blank: int,
    ) -> DeviceArray:
        work = Loops(
            "ctc_gradient", [slope, log_probs, targets, input_lengths, target_lengths], blank=blank
        )
        vmap_shape = slope.shape[:-1]
        samples = math.prod(vmap_shape)
        N = slope.shape[-1]
        T = log_probs.shape[-3]
        C = log_probs.shape[-1]
        S = targets.shape[-1]
        most_target_lengths = work.magnitude(target_lengths)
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
            (samples, N, 2),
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
            width=2 * most_target_lengths + 1,
        )
        _ctc_gradient__loop_part2.run(
            work,
            (samples, N, T),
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
            width=max(max(2 * S + 1, 0), 2 * most_target_lengths + 1),
        )
        return work.result(out, *vmap_shape, T, N, C)

    def _ctc_losses(
        self,
        log_probs: DeviceArray,
        targets: DeviceArray,
        input_lengths: DeviceArray,
        target_lengths: DeviceArray,
        blank: int,
    ) -> DeviceArray:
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
            width=2 * max(S + 1, 0) + 1,
        )
        return work.result(out, *vmap_shape, N)

    def _divergence(self, x: DeviceArray, target: DeviceArray, log_target: bool) -> DeviceArray:
        if log_target:
            return _divergence_scalar_log_target(x, target)
        return _divergence_scalar(x, target)

    def _divergence__backward(
        self,
        wanted: Wanted,
        grad: DeviceArray,
        x: DeviceArray,
        target: DeviceArray,
        log_target: bool,
    ) -> Gradients[DeviceArray]:
        if log_target:
            return _divergence__row_backward_log_target.gradients(
                grad.shape, wanted, grad, x, target
            )
        return _divergence__row_backward.gradients(grad.shape, wanted, grad, x, target)

    def _huber(self, error: DeviceArray, delta: float) -> DeviceArray:
        return _huber_scalar(error, delta, delta / 2)

    def _huber__backward(
        self, wanted: Wanted, grad: DeviceArray, error: DeviceArray, delta: float
    ) -> Gradients[DeviceArray]:
        return [_huber_scalar_backward(grad, error, -delta, delta)]

    def _surprise(self, x: DeviceArray, target: DeviceArray) -> DeviceArray:
        return _surprise_scalar(x, target)

    def _surprise__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, target: DeviceArray
    ) -> Gradients[DeviceArray]:
        return _surprise__row_backward.gradients(grad.shape, wanted, grad, x, target)

"""The cuda kernels for the loss ops."""

from __future__ import annotations

from typing import Literal

from framework.backends.cuda.kernels import cross_entropy
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.loops import Loops, loop_kernel
from framework.backends.cuda.runtime.rows import pointwise
from framework.backends.loops import Joint, Place, Read, Write
from framework.backends.rows import Gradients, Out, Row, Wanted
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
    alpha: Joint[float],
) -> str:
    return """
    Integer input_lengths_value = input_lengths[n];
    Integer states = Integer(2) * target_lengths[n] + Integer(1);
    if (!team.share(Integer(0), T * (Integer(2) * S + Integer(1)), [&](Integer place) {
        alpha.set(place, Real(0.0));
        return true;
    })) return false;
    for (Integer t = Integer(0); t < input_lengths_value; ++t) {
        if (!team.share(Integer(0), states, [&](Integer s) {
            Integer chosen = Integer(0);
            if (op::remainder(s, Integer(2)) == Integer(1)) {
                if (!(op::bit_and(op::floor_divide(s, Integer(2)) >= Integer(0), op::floor_divide(s, Integer(2)) < S))) return team.fail(1);
                chosen = targets[n * S + op::floor_divide(s, Integer(2))];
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
                        bool chosen_4 = targets[n * S + (op::floor_divide(s, Integer(2)) - Integer(1))] != chosen_now;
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
                Real chosen_7 = Real(0.0);
                if (s > Integer(0)) {
                    if (!(op::bit_and(t - Integer(1) >= Integer(0), t - Integer(1) < T))) return team.fail(3);
                    if (!(op::bit_and(s - Integer(1) >= Integer(0), s - Integer(1) < Integer(2) * S + Integer(1)))) return team.fail(3);
                    chosen_7 = alpha[(t - Integer(1)) * alpha_size1 + (s - Integer(1))];
                } else {
                    chosen_7 = Real(-op::inf());
                }
                Real chosen_4_now = chosen_7;
                Real chosen_8 = Real(0.0);
                if (chosen_2) {
                    if (!(op::bit_and(t - Integer(1) >= Integer(0), t - Integer(1) < T))) return team.fail(4);
                    if (!(op::bit_and(s - Integer(2) >= Integer(0), s - Integer(2) < Integer(2) * S + Integer(1)))) return team.fail(4);
                    chosen_8 = alpha[(t - Integer(1)) * alpha_size1 + (s - Integer(2))];
                } else {
                    chosen_8 = Real(-op::inf());
                }
                Real chosen_5_now = chosen_8;
                if (!(op::bit_and(t - Integer(1) >= Integer(0), t - Integer(1) < T))) return team.fail(5);
                if (!(op::bit_and(s >= Integer(0), s < Integer(2) * S + Integer(1)))) return team.fail(5);
                Real alpha_value = alpha[(t - Integer(1)) * alpha_size1 + s];
                Real greatest = op::maximum(op::maximum(alpha_value, chosen_4_now), chosen_5_now);
                Real peak = greatest;
                Real result = Real(0.0);
                if (peak == Real(-op::inf())) {
                    result = Real(-op::inf());
                } else {
                    Real total = op::exp(alpha_value - peak) + op::exp(chosen_4_now - peak) + op::exp(chosen_5_now - peak);
                    Real result_2 = peak + op::log(total);
                    result = result_2;
                }
                before = result;
            }
            if (!(op::bit_and(t >= Integer(0), t < T))) return team.fail(6);
            if (!(op::bit_and(chosen_now >= Integer(0), chosen_now < C))) return team.fail(6);
            if (!(op::bit_and(s >= Integer(0), s < Integer(2) * S + Integer(1)))) return team.fail(7);
            alpha.set(t * alpha_size1 + s, before + log_probs[(t * N + n) * C + chosen_now]);
            return true;
        })) return false;
    }
    if (input_lengths_value == Integer(0)) {
        team.alone([&] { out.set(n, op::where(states == Integer(1), Real(0.0), Real(op::inf()))); });
    } else {
        Real chosen_9 = Real(0.0);
        if (states > Integer(1)) {
            if (!(op::bit_and(input_lengths_value - Integer(1) >= Integer(0), input_lengths_value - Integer(1) < T))) return team.fail(8);
            if (!(op::bit_and(states - Integer(2) >= Integer(0), states - Integer(2) < Integer(2) * S + Integer(1)))) return team.fail(8);
            chosen_9 = alpha[(input_lengths_value - Integer(1)) * alpha_size1 + (states - Integer(2))];
        } else {
            chosen_9 = Real(-op::inf());
        }
        Real chosen_6_now = chosen_9;
        if (!(op::bit_and(input_lengths_value - Integer(1) >= Integer(0), input_lengths_value - Integer(1) < T))) return team.fail(9);
        if (!(op::bit_and(states - Integer(1) >= Integer(0), states - Integer(1) < Integer(2) * S + Integer(1)))) return team.fail(9);
        Real alpha_value_2 = alpha[(input_lengths_value - Integer(1)) * alpha_size1 + (states - Integer(1))];
        Real greatest_2 = op::maximum(op::maximum(alpha_value_2, chosen_6_now), Real(-op::inf()));
        Real peak_2 = greatest_2;
        Real result_3 = Real(0.0);
        if (peak_2 == Real(-op::inf())) {
            result_3 = Real(-op::inf());
        } else {
            Real total_2 = op::exp(alpha_value_2 - peak_2) + op::exp(chosen_6_now - peak_2) + op::exp(Real(-op::inf()) - peak_2);
            Real result_4 = peak_2 + op::log(total_2);
            result_3 = result_4;
        }
        team.alone([&] { out.set(n, -result_3); });
    }
    """


@loop_kernel(
    sums={"log_probs_grad": (1,)},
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
    alpha: Joint[float],
    d_alpha: Joint[float],
    d_alpha_terms: Joint[float],
    d_alpha_terms_2: Joint[float],
    d_alpha_terms_3: Joint[float],
) -> str:
    return """
    Integer input_lengths_value = input_lengths[n];
    Integer states = Integer(2) * target_lengths[n] + Integer(1);
    if (!team.share(Integer(0), T * (Integer(2) * S + Integer(1)), [&](Integer place) {
        alpha.set(place, Real(0.0));
        return true;
    })) return false;
    for (Integer t = Integer(0); t < input_lengths_value; ++t) {
        if (!team.share(Integer(0), states, [&](Integer s) {
            Integer chosen = Integer(0);
            if (op::remainder(s, Integer(2)) == Integer(1)) {
                if (!(op::bit_and(op::floor_divide(s, Integer(2)) >= Integer(0), op::floor_divide(s, Integer(2)) < S))) return team.fail(1);
                chosen = targets[n * S + op::floor_divide(s, Integer(2))];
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
                        bool chosen_4 = targets[n * S + (op::floor_divide(s, Integer(2)) - Integer(1))] != chosen_now;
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
                Real chosen_7 = Real(0.0);
                if (s > Integer(0)) {
                    if (!(op::bit_and(t - Integer(1) >= Integer(0), t - Integer(1) < T))) return team.fail(3);
                    if (!(op::bit_and(s - Integer(1) >= Integer(0), s - Integer(1) < Integer(2) * S + Integer(1)))) return team.fail(3);
                    chosen_7 = alpha[(t - Integer(1)) * alpha_size1 + (s - Integer(1))];
                } else {
                    chosen_7 = Real(-op::inf());
                }
                Real chosen_4_now = chosen_7;
                Real chosen_8 = Real(0.0);
                if (chosen_2) {
                    if (!(op::bit_and(t - Integer(1) >= Integer(0), t - Integer(1) < T))) return team.fail(4);
                    if (!(op::bit_and(s - Integer(2) >= Integer(0), s - Integer(2) < Integer(2) * S + Integer(1)))) return team.fail(4);
                    chosen_8 = alpha[(t - Integer(1)) * alpha_size1 + (s - Integer(2))];
                } else {
                    chosen_8 = Real(-op::inf());
                }
                Real chosen_5_now = chosen_8;
                if (!(op::bit_and(t - Integer(1) >= Integer(0), t - Integer(1) < T))) return team.fail(5);
                if (!(op::bit_and(s >= Integer(0), s < Integer(2) * S + Integer(1)))) return team.fail(5);
                Real alpha_value = alpha[(t - Integer(1)) * alpha_size1 + s];
                Real greatest = op::maximum(op::maximum(alpha_value, chosen_4_now), chosen_5_now);
                Real peak = greatest;
                Real result = Real(0.0);
                if (peak == Real(-op::inf())) {
                    result = Real(-op::inf());
                } else {
                    Real total = op::exp(alpha_value - peak) + op::exp(chosen_4_now - peak) + op::exp(chosen_5_now - peak);
                    Real result_2 = peak + op::log(total);
                    result = result_2;
                }
                before = result;
            }
            if (!(op::bit_and(t >= Integer(0), t < T))) return team.fail(6);
            if (!(op::bit_and(chosen_now >= Integer(0), chosen_now < C))) return team.fail(6);
            if (!(op::bit_and(s >= Integer(0), s < Integer(2) * S + Integer(1)))) return team.fail(7);
            alpha.set(t * alpha_size1 + s, before + log_probs[(t * N + n) * C + chosen_now]);
            return true;
        })) return false;
    }
    if (!team.share(Integer(0), T * (Integer(2) * S + Integer(1)), [&](Integer place_2) {
        d_alpha.set(place_2, Real(0.0));
        return true;
    })) return false;
    if (op::bit_not(input_lengths_value == Integer(0))) {
        Real chosen_9 = Real(0.0);
        bool is_above = states > Integer(1);
        if (is_above) {
            if (!(op::bit_and(input_lengths_value - Integer(1) >= Integer(0), input_lengths_value - Integer(1) < T))) return team.fail(8);
            if (!(op::bit_and(states - Integer(2) >= Integer(0), states - Integer(2) < Integer(2) * S + Integer(1)))) return team.fail(8);
            chosen_9 = alpha[(input_lengths_value - Integer(1)) * alpha_size1 + (states - Integer(2))];
        } else {
            chosen_9 = Real(-op::inf());
        }
        Real chosen_6_now = chosen_9;
        if (!(op::bit_and(input_lengths_value - Integer(1) >= Integer(0), input_lengths_value - Integer(1) < T))) return team.fail(9);
        if (!(op::bit_and(states - Integer(1) >= Integer(0), states - Integer(1) < Integer(2) * S + Integer(1)))) return team.fail(9);
        Real alpha_value_2 = alpha[(input_lengths_value - Integer(1)) * alpha_size1 + (states - Integer(1))];
        Real greatest_2 = op::maximum(op::maximum(alpha_value_2, chosen_6_now), Real(-op::inf()));
        Real peak_2 = greatest_2;
        Real d_chosen_6 = Real(0.0);
        Real d_alpha_value = Real(0.0);
        Real d_result_2 = -grad_out[n];
        if (op::bit_not(peak_2 == Real(-op::inf()))) {
            bool is_equal = d_result_2 == Real(0.0);
            Real exp_slope = op::exp(chosen_6_now - peak_2);
            Real exp_slope_2 = op::exp(alpha_value_2 - peak_2);
            Real total_2 = exp_slope_2 + exp_slope + op::exp(Real(-op::inf()) - peak_2);
            Real ratio = d_result_2 * exp_slope / total_2;
            Real d_chosen_6_2 = op::where(op::bit_and(is_equal, ratio != ratio), Real(0.0), ratio);
            d_chosen_6 = d_chosen_6_2;
            Real ratio_2 = d_result_2 * exp_slope_2 / total_2;
            Real d_alpha_value_2 = op::where(op::bit_and(is_equal, ratio_2 != ratio_2), Real(0.0), ratio_2);
            d_alpha_value = d_alpha_value_2;
        }
        team.alone([&] { d_alpha.add((input_lengths_value - Integer(1)) * alpha_size1 + (states - Integer(1)), d_alpha_value); });
        Real d_chosen_6_3 = d_chosen_6;
        if (is_above) {
            if (!(op::bit_and(input_lengths_value - Integer(1) >= Integer(0), input_lengths_value - Integer(1) < T))) return team.fail(8);
            if (!(op::bit_and(states - Integer(2) >= Integer(0), states - Integer(2) < Integer(2) * S + Integer(1)))) return team.fail(8);
            team.alone([&] { d_alpha.add((input_lengths_value - Integer(1)) * alpha_size1 + (states - Integer(2)), d_chosen_6_3); });
        }
    }
    for (Integer t = input_lengths_value - Integer(1); t >= Integer(0); --t) {
        if (!team.share(Integer(0), states, [&](Integer s) {
            d_alpha_terms.set(s, Real(0.0));
            d_alpha_terms_2.set(s, Real(0.0));
            d_alpha_terms_3.set(s, Real(0.0));
            Integer chosen = Integer(0);
            if (op::remainder(s, Integer(2)) == Integer(1)) {
                if (!(op::bit_and(op::floor_divide(s, Integer(2)) >= Integer(0), op::floor_divide(s, Integer(2)) < S))) return team.fail(1);
                chosen = targets[n * S + op::floor_divide(s, Integer(2))];
            } else {
                chosen = blank;
            }
            Integer chosen_now = chosen;
            if (!(op::bit_and(t >= Integer(0), t < T))) return team.fail(6);
            if (!(op::bit_and(chosen_now >= Integer(0), chosen_now < C))) return team.fail(6);
            if (!(op::bit_and(s >= Integer(0), s < Integer(2) * S + Integer(1)))) return team.fail(7);
            Real d_alpha_value_3 = d_alpha[t * alpha_size1 + s];
            log_probs_grad.add((t * N + n) * C + chosen_now, d_alpha_value_3);
            if (op::bit_not(t == Integer(0))) {
                bool chosen_2 = false;
                if (op::remainder(s, Integer(2)) == Integer(1)) {
                    bool chosen_3 = false;
                    if (s > Integer(1)) {
                        if (!(op::bit_and(op::floor_divide(s, Integer(2)) - Integer(1) >= Integer(0), op::floor_divide(s, Integer(2)) - Integer(1) < S))) return team.fail(2);
                        bool chosen_4 = targets[n * S + (op::floor_divide(s, Integer(2)) - Integer(1))] != chosen_now;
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
                Real chosen_7 = Real(0.0);
                bool is_above_2 = s > Integer(0);
                if (is_above_2) {
                    if (!(op::bit_and(t - Integer(1) >= Integer(0), t - Integer(1) < T))) return team.fail(3);
                    if (!(op::bit_and(s - Integer(1) >= Integer(0), s - Integer(1) < Integer(2) * S + Integer(1)))) return team.fail(3);
                    chosen_7 = alpha[(t - Integer(1)) * alpha_size1 + (s - Integer(1))];
                } else {
                    chosen_7 = Real(-op::inf());
                }
                Real chosen_4_now = chosen_7;
                Real chosen_8 = Real(0.0);
                if (chosen_2) {
                    if (!(op::bit_and(t - Integer(1) >= Integer(0), t - Integer(1) < T))) return team.fail(4);
                    if (!(op::bit_and(s - Integer(2) >= Integer(0), s - Integer(2) < Integer(2) * S + Integer(1)))) return team.fail(4);
                    chosen_8 = alpha[(t - Integer(1)) * alpha_size1 + (s - Integer(2))];
                } else {
                    chosen_8 = Real(-op::inf());
                }
                Real chosen_5_now = chosen_8;
                if (!(op::bit_and(t - Integer(1) >= Integer(0), t - Integer(1) < T))) return team.fail(5);
                if (!(op::bit_and(s >= Integer(0), s < Integer(2) * S + Integer(1)))) return team.fail(5);
                Real alpha_value = alpha[(t - Integer(1)) * alpha_size1 + s];
                Real greatest = op::maximum(op::maximum(alpha_value, chosen_4_now), chosen_5_now);
                Real peak = greatest;
                Real d_chosen_4 = Real(0.0);
                Real d_chosen_5 = Real(0.0);
                Real d_alpha_value_4 = Real(0.0);
                if (op::bit_not(peak == Real(-op::inf()))) {
                    bool is_equal_2 = d_alpha_value_3 == Real(0.0);
                    Real exp_slope_3 = op::exp(chosen_4_now - peak);
                    Real exp_slope_4 = op::exp(alpha_value - peak);
                    Real exp_slope_5 = op::exp(chosen_5_now - peak);
                    Real total_3 = exp_slope_4 + exp_slope_3 + exp_slope_5;
                    Real ratio_3 = d_alpha_value_3 * exp_slope_3 / total_3;
                    Real d_chosen_4_2 = op::where(op::bit_and(is_equal_2, ratio_3 != ratio_3), Real(0.0), ratio_3);
                    d_chosen_4 = d_chosen_4_2;
                    Real ratio_4 = d_alpha_value_3 * exp_slope_5 / total_3;
                    Real d_chosen_5_2 = op::where(op::bit_and(is_equal_2, ratio_4 != ratio_4), Real(0.0), ratio_4);
                    d_chosen_5 = d_chosen_5_2;
                    Real ratio_5 = d_alpha_value_3 * exp_slope_4 / total_3;
                    Real d_alpha_value_5 = op::where(op::bit_and(is_equal_2, ratio_5 != ratio_5), Real(0.0), ratio_5);
                    d_alpha_value_4 = d_alpha_value_5;
                }
                d_alpha_terms.add(s, d_alpha_value_4);
                Real d_chosen_5_3 = d_chosen_5;
                if (chosen_2) {
                    if (!(op::bit_and(t - Integer(1) >= Integer(0), t - Integer(1) < T))) return team.fail(4);
                    if (!(op::bit_and(s - Integer(2) >= Integer(0), s - Integer(2) < Integer(2) * S + Integer(1)))) return team.fail(4);
                    d_alpha_terms_2.add(s, d_chosen_5_3);
                }
                Real d_chosen_4_3 = d_chosen_4;
                if (is_above_2) {
                    if (!(op::bit_and(t - Integer(1) >= Integer(0), t - Integer(1) < T))) return team.fail(3);
                    if (!(op::bit_and(s - Integer(1) >= Integer(0), s - Integer(1) < Integer(2) * S + Integer(1)))) return team.fail(3);
                    d_alpha_terms_3.add(s, d_chosen_4_3);
                }
            }
            return true;
        })) return false;
        if (!team.share(Integer(0), states, [&](Integer s) {
            Real term = d_alpha_terms[s];
            if (term != Real(0.0)) {
                d_alpha.add((t - Integer(1)) * alpha_size1 + s, term);
            }
            return true;
        })) return false;
        if (!team.share(Integer(0), states, [&](Integer s) {
            Real term_2 = d_alpha_terms_2[s];
            if (term_2 != Real(0.0)) {
                d_alpha.add((t - Integer(1)) * alpha_size1 + (s - Integer(2)), term_2);
            }
            return true;
        })) return false;
        if (!team.share(Integer(0), states, [&](Integer s) {
            Real term_3 = d_alpha_terms_3[s];
            if (term_3 != Real(0.0)) {
                d_alpha.add((t - Integer(1)) * alpha_size1 + (s - Integer(1)), term_3);
            }
            return true;
        })) return false;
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

    def _ctc_losses(
        self,
        log_probs: DeviceArray,
        targets: DeviceArray,
        input_lengths: DeviceArray,
        target_lengths: DeviceArray,
        blank: int,
    ) -> DeviceArray:
        work = Loops("ctc_losses", [log_probs, targets, input_lengths, target_lengths], blank=blank)
        T = log_probs.shape[-3]
        N = log_probs.shape[-2]
        C = log_probs.shape[-1]
        S = targets.shape[-1]
        most_target_lengths = work.magnitude(target_lengths)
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
            width=2 * most_target_lengths + 1,
        )
        return work.result(out, N)

    def _ctc_losses__backward(
        self,
        wanted: Wanted,
        grad_out: DeviceArray,
        log_probs: DeviceArray,
        targets: DeviceArray,
        input_lengths: DeviceArray,
        target_lengths: DeviceArray,
        blank: int,
    ) -> Gradients[DeviceArray]:
        work = Loops(
            "ctc_losses", [grad_out, log_probs, targets, input_lengths, target_lengths], blank=blank
        )
        T = log_probs.shape[-3]
        N = log_probs.shape[-2]
        C = log_probs.shape[-1]
        S = targets.shape[-1]
        most_target_lengths = work.magnitude(target_lengths)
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
            2 * most_target_lengths + 1,
            2 * most_target_lengths + 1,
            2 * most_target_lengths + 1,
            width=2 * most_target_lengths + 1,
        )
        return work.gradients(log_probs_grad)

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

"""The wgpu kernels for the loss ops."""

from __future__ import annotations

from typing import Literal

from framework.backends.loops import Own, Place, Read, Write
from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.backends.wgpu.kernels import cross_entropy
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.loops import Loops, loop_kernel
from framework.backends.wgpu.runtime.rows import pointwise
from framework.trait.backend import Backend


@loop_kernel(
    slots=5,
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
) -> str:
    return """
    let input_lengths_value = keep_int(1, load_input_lengths(n));
    let states = keep_int(2, Integer(2) * load_target_lengths(n) + Integer(1));
    for (var place = keep_int(3, Integer(0)); place < T * (Integer(2) * S + Integer(1)); place = keep_int(3, place + 1)) {
        if pauses(3) { return PAUSED; }
        store_alpha(place, Real(0.0));
    }
    for (var t = keep_int(4, Integer(0)); t < input_lengths_value; t = keep_int(4, t + 1)) {
        if pauses(4) { return PAUSED; }
        for (var s = keep_int(5, Integer(0)); s < states; s = keep_int(5, s + 1)) {
            if pauses(5) { return PAUSED; }
            var chosen = Integer(0);
            if eq<Integer>(remainder<Integer>(s, Integer(2)), Integer(1)) {
                if fails(bitwise_and<bool>(ge<Integer>(floor_divide<Integer>(s, Integer(2)), Integer(0)), lt<Integer>(floor_divide<Integer>(s, Integer(2)), S))) { return 1u; }
                chosen = load_targets(n * S + floor_divide<Integer>(s, Integer(2)));
            } else {
                chosen = blank;
            }
            let chosen_now = chosen;
            var before = Real(0.0);
            if eq<Integer>(t, Integer(0)) {
                let before_2 = select(Real(-inf), Real(0.0), lt<Integer>(s, Integer(2)));
                before = before_2;
            } else {
                var chosen_2 = false;
                if eq<Integer>(remainder<Integer>(s, Integer(2)), Integer(1)) {
                    var chosen_3 = false;
                    if gt<Integer>(s, Integer(1)) {
                        if fails(bitwise_and<bool>(ge<Integer>(floor_divide<Integer>(s, Integer(2)) - Integer(1), Integer(0)), lt<Integer>(floor_divide<Integer>(s, Integer(2)) - Integer(1), S))) { return 2u; }
                        let chosen_4 = ne<Integer>(load_targets(n * S + (floor_divide<Integer>(s, Integer(2)) - Integer(1))), chosen_now);
                        chosen_3 = chosen_4;
                    } else {
                        let chosen_5 = gt<Integer>(s, Integer(1));
                        chosen_3 = chosen_5;
                    }
                    chosen_2 = chosen_3;
                } else {
                    let chosen_6 = eq<Integer>(remainder<Integer>(s, Integer(2)), Integer(1));
                    chosen_2 = chosen_6;
                }
                var chosen_7 = Real(0.0);
                if gt<Integer>(s, Integer(0)) {
                    if fails(bitwise_and<bool>(ge<Integer>(t - Integer(1), Integer(0)), lt<Integer>(t - Integer(1), T))) { return 3u; }
                    if fails(bitwise_and<bool>(ge<Integer>(s - Integer(1), Integer(0)), lt<Integer>(s - Integer(1), Integer(2) * S + Integer(1)))) { return 3u; }
                    chosen_7 = load_alpha((t - Integer(1)) * alpha_size1 + (s - Integer(1)));
                } else {
                    chosen_7 = Real(-inf);
                }
                let chosen_4_now = chosen_7;
                var chosen_8 = Real(0.0);
                if chosen_2 {
                    if fails(bitwise_and<bool>(ge<Integer>(t - Integer(1), Integer(0)), lt<Integer>(t - Integer(1), T))) { return 4u; }
                    if fails(bitwise_and<bool>(ge<Integer>(s - Integer(2), Integer(0)), lt<Integer>(s - Integer(2), Integer(2) * S + Integer(1)))) { return 4u; }
                    chosen_8 = load_alpha((t - Integer(1)) * alpha_size1 + (s - Integer(2)));
                } else {
                    chosen_8 = Real(-inf);
                }
                let chosen_5_now = chosen_8;
                if fails(bitwise_and<bool>(ge<Integer>(t - Integer(1), Integer(0)), lt<Integer>(t - Integer(1), T))) { return 5u; }
                if fails(bitwise_and<bool>(ge<Integer>(s, Integer(0)), lt<Integer>(s, Integer(2) * S + Integer(1)))) { return 5u; }
                let alpha_value = load_alpha((t - Integer(1)) * alpha_size1 + s);
                let greatest = maximum<Real>(maximum<Real>(alpha_value, chosen_4_now), chosen_5_now);
                let peak = greatest;
                var result = Real(0.0);
                if eq<Real>(peak, Real(-inf)) {
                    result = Real(-inf);
                } else {
                    let total = exp<Real>(alpha_value - peak) + exp<Real>(chosen_4_now - peak) + exp<Real>(chosen_5_now - peak);
                    let result_2 = peak + log<Real>(total);
                    result = result_2;
                }
                before = result;
            }
            if fails(bitwise_and<bool>(ge<Integer>(t, Integer(0)), lt<Integer>(t, T))) { return 6u; }
            if fails(bitwise_and<bool>(ge<Integer>(chosen_now, Integer(0)), lt<Integer>(chosen_now, C))) { return 6u; }
            if fails(bitwise_and<bool>(ge<Integer>(s, Integer(0)), lt<Integer>(s, Integer(2) * S + Integer(1)))) { return 7u; }
            store_alpha(t * alpha_size1 + s, before + load_log_probs((t * N + n) * C + chosen_now));
        }
    }
    if eq<Integer>(input_lengths_value, Integer(0)) {
        store_out(n, select(Real(inf), Real(0.0), eq<Integer>(states, Integer(1))));
    } else {
        var chosen_9 = Real(0.0);
        if gt<Integer>(states, Integer(1)) {
            if fails(bitwise_and<bool>(ge<Integer>(input_lengths_value - Integer(1), Integer(0)), lt<Integer>(input_lengths_value - Integer(1), T))) { return 8u; }
            if fails(bitwise_and<bool>(ge<Integer>(states - Integer(2), Integer(0)), lt<Integer>(states - Integer(2), Integer(2) * S + Integer(1)))) { return 8u; }
            chosen_9 = load_alpha((input_lengths_value - Integer(1)) * alpha_size1 + (states - Integer(2)));
        } else {
            chosen_9 = Real(-inf);
        }
        let chosen_6_now = chosen_9;
        if fails(bitwise_and<bool>(ge<Integer>(input_lengths_value - Integer(1), Integer(0)), lt<Integer>(input_lengths_value - Integer(1), T))) { return 9u; }
        if fails(bitwise_and<bool>(ge<Integer>(states - Integer(1), Integer(0)), lt<Integer>(states - Integer(1), Integer(2) * S + Integer(1)))) { return 9u; }
        let alpha_value_2 = load_alpha((input_lengths_value - Integer(1)) * alpha_size1 + (states - Integer(1)));
        let greatest_2 = maximum<Real>(maximum<Real>(alpha_value_2, chosen_6_now), Real(-inf));
        let peak_2 = greatest_2;
        var result_3 = Real(0.0);
        if eq<Real>(peak_2, Real(-inf)) {
            result_3 = Real(-inf);
        } else {
            let total_2 = exp<Real>(alpha_value_2 - peak_2) + exp<Real>(chosen_6_now - peak_2) + exp<Real>(Real(-inf) - peak_2);
            let result_4 = peak_2 + log<Real>(total_2);
            result_3 = result_4;
        }
        store_out(n, neg<Real>(result_3));
    }
    """


@loop_kernel(
    slots=8,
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
    alpha: Own[float],
    d_alpha: Own[float],
) -> str:
    return """
    let input_lengths_value = keep_int(1, load_input_lengths(n));
    let states = keep_int(2, Integer(2) * load_target_lengths(n) + Integer(1));
    for (var place = keep_int(3, Integer(0)); place < T * (Integer(2) * S + Integer(1)); place = keep_int(3, place + 1)) {
        if pauses(3) { return PAUSED; }
        store_alpha(place, Real(0.0));
    }
    for (var t = keep_int(4, Integer(0)); t < input_lengths_value; t = keep_int(4, t + 1)) {
        if pauses(4) { return PAUSED; }
        for (var s = keep_int(5, Integer(0)); s < states; s = keep_int(5, s + 1)) {
            if pauses(5) { return PAUSED; }
            var chosen = Integer(0);
            if eq<Integer>(remainder<Integer>(s, Integer(2)), Integer(1)) {
                if fails(bitwise_and<bool>(ge<Integer>(floor_divide<Integer>(s, Integer(2)), Integer(0)), lt<Integer>(floor_divide<Integer>(s, Integer(2)), S))) { return 1u; }
                chosen = load_targets(n * S + floor_divide<Integer>(s, Integer(2)));
            } else {
                chosen = blank;
            }
            let chosen_now = chosen;
            var before = Real(0.0);
            if eq<Integer>(t, Integer(0)) {
                let before_2 = select(Real(-inf), Real(0.0), lt<Integer>(s, Integer(2)));
                before = before_2;
            } else {
                var chosen_2 = false;
                if eq<Integer>(remainder<Integer>(s, Integer(2)), Integer(1)) {
                    var chosen_3 = false;
                    if gt<Integer>(s, Integer(1)) {
                        if fails(bitwise_and<bool>(ge<Integer>(floor_divide<Integer>(s, Integer(2)) - Integer(1), Integer(0)), lt<Integer>(floor_divide<Integer>(s, Integer(2)) - Integer(1), S))) { return 2u; }
                        let chosen_4 = ne<Integer>(load_targets(n * S + (floor_divide<Integer>(s, Integer(2)) - Integer(1))), chosen_now);
                        chosen_3 = chosen_4;
                    } else {
                        let chosen_5 = gt<Integer>(s, Integer(1));
                        chosen_3 = chosen_5;
                    }
                    chosen_2 = chosen_3;
                } else {
                    let chosen_6 = eq<Integer>(remainder<Integer>(s, Integer(2)), Integer(1));
                    chosen_2 = chosen_6;
                }
                var chosen_7 = Real(0.0);
                if gt<Integer>(s, Integer(0)) {
                    if fails(bitwise_and<bool>(ge<Integer>(t - Integer(1), Integer(0)), lt<Integer>(t - Integer(1), T))) { return 3u; }
                    if fails(bitwise_and<bool>(ge<Integer>(s - Integer(1), Integer(0)), lt<Integer>(s - Integer(1), Integer(2) * S + Integer(1)))) { return 3u; }
                    chosen_7 = load_alpha((t - Integer(1)) * alpha_size1 + (s - Integer(1)));
                } else {
                    chosen_7 = Real(-inf);
                }
                let chosen_4_now = chosen_7;
                var chosen_8 = Real(0.0);
                if chosen_2 {
                    if fails(bitwise_and<bool>(ge<Integer>(t - Integer(1), Integer(0)), lt<Integer>(t - Integer(1), T))) { return 4u; }
                    if fails(bitwise_and<bool>(ge<Integer>(s - Integer(2), Integer(0)), lt<Integer>(s - Integer(2), Integer(2) * S + Integer(1)))) { return 4u; }
                    chosen_8 = load_alpha((t - Integer(1)) * alpha_size1 + (s - Integer(2)));
                } else {
                    chosen_8 = Real(-inf);
                }
                let chosen_5_now = chosen_8;
                if fails(bitwise_and<bool>(ge<Integer>(t - Integer(1), Integer(0)), lt<Integer>(t - Integer(1), T))) { return 5u; }
                if fails(bitwise_and<bool>(ge<Integer>(s, Integer(0)), lt<Integer>(s, Integer(2) * S + Integer(1)))) { return 5u; }
                let alpha_value = load_alpha((t - Integer(1)) * alpha_size1 + s);
                let greatest = maximum<Real>(maximum<Real>(alpha_value, chosen_4_now), chosen_5_now);
                let peak = greatest;
                var result = Real(0.0);
                if eq<Real>(peak, Real(-inf)) {
                    result = Real(-inf);
                } else {
                    let total = exp<Real>(alpha_value - peak) + exp<Real>(chosen_4_now - peak) + exp<Real>(chosen_5_now - peak);
                    let result_2 = peak + log<Real>(total);
                    result = result_2;
                }
                before = result;
            }
            if fails(bitwise_and<bool>(ge<Integer>(t, Integer(0)), lt<Integer>(t, T))) { return 6u; }
            if fails(bitwise_and<bool>(ge<Integer>(chosen_now, Integer(0)), lt<Integer>(chosen_now, C))) { return 6u; }
            if fails(bitwise_and<bool>(ge<Integer>(s, Integer(0)), lt<Integer>(s, Integer(2) * S + Integer(1)))) { return 7u; }
            store_alpha(t * alpha_size1 + s, before + load_log_probs((t * N + n) * C + chosen_now));
        }
    }
    for (var place_2 = keep_int(6, Integer(0)); place_2 < T * (Integer(2) * S + Integer(1)); place_2 = keep_int(6, place_2 + 1)) {
        if pauses(6) { return PAUSED; }
        store_d_alpha(place_2, Real(0.0));
    }
    if bitwise_not<bool>(eq<Integer>(input_lengths_value, Integer(0))) {
        var chosen_9 = Real(0.0);
        let is_above = gt<Integer>(states, Integer(1));
        if is_above {
            if fails(bitwise_and<bool>(ge<Integer>(input_lengths_value - Integer(1), Integer(0)), lt<Integer>(input_lengths_value - Integer(1), T))) { return 8u; }
            if fails(bitwise_and<bool>(ge<Integer>(states - Integer(2), Integer(0)), lt<Integer>(states - Integer(2), Integer(2) * S + Integer(1)))) { return 8u; }
            chosen_9 = load_alpha((input_lengths_value - Integer(1)) * alpha_size1 + (states - Integer(2)));
        } else {
            chosen_9 = Real(-inf);
        }
        let chosen_6_now = chosen_9;
        if fails(bitwise_and<bool>(ge<Integer>(input_lengths_value - Integer(1), Integer(0)), lt<Integer>(input_lengths_value - Integer(1), T))) { return 9u; }
        if fails(bitwise_and<bool>(ge<Integer>(states - Integer(1), Integer(0)), lt<Integer>(states - Integer(1), Integer(2) * S + Integer(1)))) { return 9u; }
        let alpha_value_2 = load_alpha((input_lengths_value - Integer(1)) * alpha_size1 + (states - Integer(1)));
        let greatest_2 = maximum<Real>(maximum<Real>(alpha_value_2, chosen_6_now), Real(-inf));
        let peak_2 = greatest_2;
        var d_chosen_6 = Real(0.0);
        var d_alpha_value = Real(0.0);
        let d_result_2 = neg<Real>(load_grad_out(n));
        if bitwise_not<bool>(eq<Real>(peak_2, Real(-inf))) {
            let is_equal = eq<Real>(d_result_2, Real(0.0));
            let exp_slope = exp<Real>(chosen_6_now - peak_2);
            let exp_slope_2 = exp<Real>(alpha_value_2 - peak_2);
            let total_2 = exp_slope_2 + exp_slope + exp<Real>(Real(-inf) - peak_2);
            let ratio = div<Real>(d_result_2 * exp_slope, total_2);
            let d_chosen_6_2 = select(ratio, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(ratio, ratio)));
            d_chosen_6 = d_chosen_6_2;
            let ratio_2 = div<Real>(d_result_2 * exp_slope_2, total_2);
            let d_alpha_value_2 = select(ratio_2, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(ratio_2, ratio_2)));
            d_alpha_value = d_alpha_value_2;
        }
        add_d_alpha((input_lengths_value - Integer(1)) * alpha_size1 + (states - Integer(1)), d_alpha_value);
        let d_chosen_6_3 = d_chosen_6;
        if is_above {
            if fails(bitwise_and<bool>(ge<Integer>(input_lengths_value - Integer(1), Integer(0)), lt<Integer>(input_lengths_value - Integer(1), T))) { return 8u; }
            if fails(bitwise_and<bool>(ge<Integer>(states - Integer(2), Integer(0)), lt<Integer>(states - Integer(2), Integer(2) * S + Integer(1)))) { return 8u; }
            add_d_alpha((input_lengths_value - Integer(1)) * alpha_size1 + (states - Integer(2)), d_chosen_6_3);
        }
    }
    for (var t = keep_int(7, input_lengths_value - 1); t >= Integer(0); t = keep_int(7, t - 1)) {
        if pauses(7) { return PAUSED; }
        for (var s = keep_int(8, Integer(0)); s < states; s = keep_int(8, s + 1)) {
            if pauses(8) { return PAUSED; }
            var chosen = Integer(0);
            if eq<Integer>(remainder<Integer>(s, Integer(2)), Integer(1)) {
                if fails(bitwise_and<bool>(ge<Integer>(floor_divide<Integer>(s, Integer(2)), Integer(0)), lt<Integer>(floor_divide<Integer>(s, Integer(2)), S))) { return 1u; }
                chosen = load_targets(n * S + floor_divide<Integer>(s, Integer(2)));
            } else {
                chosen = blank;
            }
            let chosen_now = chosen;
            if fails(bitwise_and<bool>(ge<Integer>(t, Integer(0)), lt<Integer>(t, T))) { return 6u; }
            if fails(bitwise_and<bool>(ge<Integer>(chosen_now, Integer(0)), lt<Integer>(chosen_now, C))) { return 6u; }
            if fails(bitwise_and<bool>(ge<Integer>(s, Integer(0)), lt<Integer>(s, Integer(2) * S + Integer(1)))) { return 7u; }
            let d_alpha_value_3 = load_d_alpha(t * alpha_size1 + s);
            add_log_probs_grad((t * N + n) * C + chosen_now, d_alpha_value_3);
            if bitwise_not<bool>(eq<Integer>(t, Integer(0))) {
                var chosen_2 = false;
                if eq<Integer>(remainder<Integer>(s, Integer(2)), Integer(1)) {
                    var chosen_3 = false;
                    if gt<Integer>(s, Integer(1)) {
                        if fails(bitwise_and<bool>(ge<Integer>(floor_divide<Integer>(s, Integer(2)) - Integer(1), Integer(0)), lt<Integer>(floor_divide<Integer>(s, Integer(2)) - Integer(1), S))) { return 2u; }
                        let chosen_4 = ne<Integer>(load_targets(n * S + (floor_divide<Integer>(s, Integer(2)) - Integer(1))), chosen_now);
                        chosen_3 = chosen_4;
                    } else {
                        let chosen_5 = gt<Integer>(s, Integer(1));
                        chosen_3 = chosen_5;
                    }
                    chosen_2 = chosen_3;
                } else {
                    let chosen_6 = eq<Integer>(remainder<Integer>(s, Integer(2)), Integer(1));
                    chosen_2 = chosen_6;
                }
                var chosen_7 = Real(0.0);
                let is_above_2 = gt<Integer>(s, Integer(0));
                if is_above_2 {
                    if fails(bitwise_and<bool>(ge<Integer>(t - Integer(1), Integer(0)), lt<Integer>(t - Integer(1), T))) { return 3u; }
                    if fails(bitwise_and<bool>(ge<Integer>(s - Integer(1), Integer(0)), lt<Integer>(s - Integer(1), Integer(2) * S + Integer(1)))) { return 3u; }
                    chosen_7 = load_alpha((t - Integer(1)) * alpha_size1 + (s - Integer(1)));
                } else {
                    chosen_7 = Real(-inf);
                }
                let chosen_4_now = chosen_7;
                var chosen_8 = Real(0.0);
                if chosen_2 {
                    if fails(bitwise_and<bool>(ge<Integer>(t - Integer(1), Integer(0)), lt<Integer>(t - Integer(1), T))) { return 4u; }
                    if fails(bitwise_and<bool>(ge<Integer>(s - Integer(2), Integer(0)), lt<Integer>(s - Integer(2), Integer(2) * S + Integer(1)))) { return 4u; }
                    chosen_8 = load_alpha((t - Integer(1)) * alpha_size1 + (s - Integer(2)));
                } else {
                    chosen_8 = Real(-inf);
                }
                let chosen_5_now = chosen_8;
                if fails(bitwise_and<bool>(ge<Integer>(t - Integer(1), Integer(0)), lt<Integer>(t - Integer(1), T))) { return 5u; }
                if fails(bitwise_and<bool>(ge<Integer>(s, Integer(0)), lt<Integer>(s, Integer(2) * S + Integer(1)))) { return 5u; }
                let alpha_value = load_alpha((t - Integer(1)) * alpha_size1 + s);
                let greatest = maximum<Real>(maximum<Real>(alpha_value, chosen_4_now), chosen_5_now);
                let peak = greatest;
                var d_chosen_4 = Real(0.0);
                var d_chosen_5 = Real(0.0);
                var d_alpha_value_4 = Real(0.0);
                if bitwise_not<bool>(eq<Real>(peak, Real(-inf))) {
                    let is_equal_2 = eq<Real>(d_alpha_value_3, Real(0.0));
                    let exp_slope_3 = exp<Real>(chosen_4_now - peak);
                    let exp_slope_4 = exp<Real>(alpha_value - peak);
                    let exp_slope_5 = exp<Real>(chosen_5_now - peak);
                    let total_3 = exp_slope_4 + exp_slope_3 + exp_slope_5;
                    let ratio_3 = div<Real>(d_alpha_value_3 * exp_slope_3, total_3);
                    let d_chosen_4_2 = select(ratio_3, Real(0.0), bitwise_and<bool>(is_equal_2, ne<Real>(ratio_3, ratio_3)));
                    d_chosen_4 = d_chosen_4_2;
                    let ratio_4 = div<Real>(d_alpha_value_3 * exp_slope_5, total_3);
                    let d_chosen_5_2 = select(ratio_4, Real(0.0), bitwise_and<bool>(is_equal_2, ne<Real>(ratio_4, ratio_4)));
                    d_chosen_5 = d_chosen_5_2;
                    let ratio_5 = div<Real>(d_alpha_value_3 * exp_slope_4, total_3);
                    let d_alpha_value_5 = select(ratio_5, Real(0.0), bitwise_and<bool>(is_equal_2, ne<Real>(ratio_5, ratio_5)));
                    d_alpha_value_4 = d_alpha_value_5;
                }
                add_d_alpha((t - Integer(1)) * alpha_size1 + s, d_alpha_value_4);
                let d_chosen_5_3 = d_chosen_5;
                if chosen_2 {
                    if fails(bitwise_and<bool>(ge<Integer>(t - Integer(1), Integer(0)), lt<Integer>(t - Integer(1), T))) { return 4u; }
                    if fails(bitwise_and<bool>(ge<Integer>(s - Integer(2), Integer(0)), lt<Integer>(s - Integer(2), Integer(2) * S + Integer(1)))) { return 4u; }
                    add_d_alpha((t - Integer(1)) * alpha_size1 + (s - Integer(2)), d_chosen_5_3);
                }
                let d_chosen_4_3 = d_chosen_4;
                if is_above_2 {
                    if fails(bitwise_and<bool>(ge<Integer>(t - Integer(1), Integer(0)), lt<Integer>(t - Integer(1), T))) { return 3u; }
                    if fails(bitwise_and<bool>(ge<Integer>(s - Integer(1), Integer(0)), lt<Integer>(s - Integer(1), Integer(2) * S + Integer(1)))) { return 3u; }
                    add_d_alpha((t - Integer(1)) * alpha_size1 + (s - Integer(1)), d_chosen_4_3);
                }
            }
        }
    }
    """


@elementwise("Real", x="Real", target_="Real")
def _divergence_scalar() -> str:
    return """
    let logs = log<Real>(target_);
    let term = target_ * (logs - x);
    let chosen = select(term, Real(inf), bitwise_and<bool>(eq<Real>(x, Real(-inf)), bitwise_not<bool>(ne<Real>(logs, logs))));
    return select(chosen, Real(0.0), bitwise_and<bool>(eq<Real>(logs, Real(-inf)), bitwise_not<bool>(ne<Real>(x, x))));"""


@elementwise("Real", x="Real", target_="Real")
def _divergence_scalar_log_target() -> str:
    return """
    let term = select(exp<Real>(target_) * (target_ - x), Real(0.0), eq<Real>(target_, x));
    let chosen = select(term, Real(inf), bitwise_and<bool>(eq<Real>(x, Real(-inf)), bitwise_not<bool>(ne<Real>(target_, target_))));
    return select(chosen, Real(0.0), bitwise_and<bool>(eq<Real>(target_, Real(-inf)), bitwise_not<bool>(ne<Real>(x, x))));"""


@pointwise
def _divergence__row_backward(
    grad: Row[float],
    x: Row[float],
    target_: Row[float],
    x_grad: Out[float],
    target_grad: Out[float],
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let absent = eq<Real>(load_target_(i), Real(0.0));
        let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(load_grad(i)), Real(inf)));
        let is_equal = eq<Real>(load_grad(i), Real(0.0));
        let chosen = select(load_target_(i), Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(load_target_(i)), Real(inf)))));
        let negated = neg<Real>(select(load_grad(i), Real(0.0), bitwise_and<bool>(absent, is_not)) * chosen);
        let selected = select(fenced(log<Real>(select(load_target_(i), Real(1.0), absent)) - load_x(i)) + Real(1.0), Real(0.0), absent);
        let selected_2 = select(selected, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(selected), Real(inf)))));
        let product = select(load_grad(i), Real(0.0), bitwise_and<bool>(eq<Real>(selected, Real(0.0)), is_not)) * selected_2;
        store_x_grad(i, negated);
        store_target_grad(i, product);
    }
    """


@pointwise
def _divergence__row_backward_log_target(
    grad: Row[float],
    x: Row[float],
    target_: Row[float],
    x_grad: Out[float],
    target_grad: Out[float],
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let exp_target = exp<Real>(load_target_(i));
        let is_equal = eq<Real>(exp_target, Real(0.0));
        let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(load_grad(i)), Real(inf)));
        let chosen = select(load_grad(i), Real(0.0), bitwise_and<bool>(is_equal, is_not));
        let is_equal_2 = eq<Real>(load_grad(i), Real(0.0));
        let is_not_2 = bitwise_not<bool>(lt<Real>(abs<Real>(exp_target), Real(inf)));
        let negated = neg<Real>(chosen * select(exp_target, Real(0.0), bitwise_and<bool>(is_equal_2, is_not_2)));
        let total = fenced(load_target_(i) - load_x(i)) + Real(1.0);
        let selected = select(total, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(total), Real(inf)))));
        let product = select(exp_target, Real(0.0), bitwise_and<bool>(eq<Real>(total, Real(0.0)), is_not_2)) * selected;
        let selected_2 = select(product, Real(0.0), bitwise_and<bool>(is_equal_2, bitwise_not<bool>(lt<Real>(abs<Real>(product), Real(inf)))));
        let product_2 = select(load_grad(i), Real(0.0), bitwise_and<bool>(eq<Real>(product, Real(0.0)), is_not)) * selected_2;
        store_x_grad(i, negated);
        store_target_grad(i, product_2);
    }
    """


@elementwise("Real", error="Real", delta="Real", scaled_delta="Real")
def _huber_scalar() -> str:
    return """
    let magnitude = abs<Real>(error);
    return select(delta * (magnitude - scaled_delta), div<Real>(error * error, Real(2.0)), lt<Real>(magnitude, delta));"""


@elementwise("Real", grad="Real", error="Real", minus_delta="Real", delta="Real")
def _huber_scalar_backward() -> str:
    return """
    let minimum_term = minimum<Real>(maximum<Real>(error, minus_delta), delta);
    let chosen = select(grad, Real(0.0), bitwise_and<bool>(eq<Real>(minimum_term, Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(grad), Real(inf)))));
    let selected = select(minimum_term, Real(0.0), bitwise_and<bool>(eq<Real>(grad, Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(minimum_term), Real(inf)))));
    return chosen * selected;"""


@elementwise("Real", x="Real", target_="Real")
def _surprise_scalar() -> str:
    return """
    let product = (target_ - Real(1.0)) * maximum<Real>(log1p<Real>(neg<Real>(x)), Real(-100.0));
    let loss = product - target_ * maximum<Real>(log<Real>(x), Real(-100.0));
    return select(loss, Real(nan), bitwise_or<bool>(lt<Real>(target_, Real(0.0)), gt<Real>(target_, Real(1.0))));"""


@pointwise
def _surprise__row_backward(
    grad: Row[float],
    x: Row[float],
    target_: Row[float],
    x_grad: Out[float],
    target_grad: Out[float],
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let maximum_term = maximum<Real>(log1p<Real>(neg<Real>(load_x(i))), Real(-100.0));
        let maximum_term_2 = maximum<Real>(log<Real>(load_x(i)), Real(-100.0));
        let chosen = select(fenced(fenced(load_target_(i) - Real(1.0)) * maximum_term) - fenced(load_target_(i) * maximum_term_2), Real(nan), bitwise_or<bool>(lt<Real>(load_target_(i), Real(0.0)), gt<Real>(load_target_(i), Real(1.0))));
        let differs = ne<Real>(chosen, chosen);
        let selected = select(div<Real>(fenced(load_x(i) - load_target_(i)), maximum<Real>(load_x(i) * fenced(Real(1.0) - load_x(i)), Real(1e-12))), Real(nan), differs);
        let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(load_grad(i)), Real(inf)));
        let is_equal = eq<Real>(load_grad(i), Real(0.0));
        let selected_2 = select(selected, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(selected), Real(inf)))));
        let product = select(load_grad(i), Real(0.0), bitwise_and<bool>(eq<Real>(selected, Real(0.0)), is_not)) * selected_2;
        let selected_3 = select(maximum_term - maximum_term_2, Real(nan), differs);
        let selected_4 = select(selected_3, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(selected_3), Real(inf)))));
        let product_2 = select(load_grad(i), Real(0.0), bitwise_and<bool>(eq<Real>(selected_3, Real(0.0)), is_not)) * selected_4;
        store_x_grad(i, product);
        store_target_grad(i, product_2);
    }
    """


class LossKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _cross_entropy(
        self,
        x: WgpuArray,
        labels: WgpuArray,
        ignore_index: int,
        reduction: Literal["none", "mean", "sum"],
    ) -> WgpuArray | None:
        return cross_entropy.forward(x, labels, ignore_index, reduction)

    def _cross_entropy_backward(
        self,
        slope: WgpuArray,
        x: WgpuArray,
        labels: WgpuArray,
        ignore_index: int,
        reduction: Literal["none", "mean", "sum"],
    ) -> WgpuArray | None:
        return cross_entropy.backward(slope, x, labels, ignore_index, reduction)

    def _ctc_losses(
        self,
        log_probs: WgpuArray,
        targets: WgpuArray,
        input_lengths: WgpuArray,
        target_lengths: WgpuArray,
        blank: int,
    ) -> WgpuArray:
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
        grad_out: WgpuArray,
        log_probs: WgpuArray,
        targets: WgpuArray,
        input_lengths: WgpuArray,
        target_lengths: WgpuArray,
        blank: int,
    ) -> Gradients[WgpuArray]:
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

    def _divergence(self, x: WgpuArray, target: WgpuArray, log_target: bool) -> WgpuArray:
        if log_target:
            return _divergence_scalar_log_target(x, target)
        return _divergence_scalar(x, target)

    def _divergence__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, target: WgpuArray, log_target: bool
    ) -> Gradients[WgpuArray]:
        if log_target:
            return _divergence__row_backward_log_target.gradients(
                grad.shape, wanted, grad, x, target
            )
        return _divergence__row_backward.gradients(grad.shape, wanted, grad, x, target)

    def _huber(self, error: WgpuArray, delta: float) -> WgpuArray:
        return _huber_scalar(error, delta, delta / 2)

    def _huber__backward(
        self, wanted: Wanted, grad: WgpuArray, error: WgpuArray, delta: float
    ) -> Gradients[WgpuArray]:
        return [_huber_scalar_backward(grad, error, -delta, delta)]

    def _surprise(self, x: WgpuArray, target: WgpuArray) -> WgpuArray:
        return _surprise_scalar(x, target)

    def _surprise__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, target: WgpuArray
    ) -> Gradients[WgpuArray]:
        return _surprise__row_backward.gradients(grad.shape, wanted, grad, x, target)

"""The wgpu kernels for the loss ops."""

from __future__ import annotations

import math
from typing import Literal

from framework.backends.loops import Own, Place, Read, Update, Write
from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.backends.wgpu.kernels import cross_entropy
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.loops import Loops, loop_kernel
from framework.backends.wgpu.runtime.rows import pointwise
from framework.trait.backend import Backend


@loop_kernel(
    slots=4,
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
    let input_lengths_value = keep_int(1, load_input_lengths(sample * N + n));
    let states = keep_int(2, Integer(2) * load_target_lengths(sample * N + n) + Integer(1));
    for (var t = keep_int(3, Integer(0)); t < input_lengths_value; t = keep_int(3, t + 1)) {
        if pauses(3) { return PAUSED; }
        for (var s = keep_int(4, Integer(0)); s < states; s = keep_int(4, s + 1)) {
            if pauses(4) { return PAUSED; }
            let is_equal = eq<Integer>(way, Integer(0));
            let own = select(states - Integer(1) - s, s, is_equal);
            let ahead = select(Integer(2), Integer(-2), is_equal);
            var before = Real(0.0);
            if eq<Integer>(t, Integer(0)) {
                let before_2 = select(Real(-inf), Real(0.0), lt<Integer>(s, Integer(2)));
                before = before_2;
            } else {
                var chosen = false;
                if eq<Integer>(remainder<Integer>(s, Integer(2)), Integer(1)) {
                    var chosen_2 = false;
                    if gt<Integer>(s, Integer(1)) {
                        let s_2 = own + ahead;
                        var chosen_3 = Integer(0);
                        if eq<Integer>(remainder<Integer>(s_2, Integer(2)), Integer(1)) {
                            if fails(bitwise_and<bool>(ge<Integer>(floor_divide<Integer>(s_2, Integer(2)), Integer(0)), lt<Integer>(floor_divide<Integer>(s_2, Integer(2)), S))) { return 1u; }
                            chosen_3 = load_targets((sample * N + n) * S + floor_divide<Integer>(s_2, Integer(2)));
                        } else {
                            chosen_3 = blank;
                        }
                        var chosen_4 = Integer(0);
                        if eq<Integer>(remainder<Integer>(own, Integer(2)), Integer(1)) {
                            if fails(bitwise_and<bool>(ge<Integer>(floor_divide<Integer>(own, Integer(2)), Integer(0)), lt<Integer>(floor_divide<Integer>(own, Integer(2)), S))) { return 1u; }
                            chosen_4 = load_targets((sample * N + n) * S + floor_divide<Integer>(own, Integer(2)));
                        } else {
                            chosen_4 = blank;
                        }
                        let chosen_5 = ne<Integer>(chosen_3, chosen_4);
                        chosen_2 = chosen_5;
                    } else {
                        let chosen_6 = gt<Integer>(s, Integer(1));
                        chosen_2 = chosen_6;
                    }
                    chosen = chosen_2;
                } else {
                    let chosen_7 = eq<Integer>(remainder<Integer>(s, Integer(2)), Integer(1));
                    chosen = chosen_7;
                }
                var chosen_8 = Real(0.0);
                if gt<Integer>(s, Integer(0)) {
                    if fails(bitwise_and<bool>(ge<Integer>(t - Integer(1), Integer(0)), lt<Integer>(t - Integer(1), T))) { return 2u; }
                    if fails(bitwise_and<bool>(ge<Integer>(s - Integer(1), Integer(0)), lt<Integer>(s - Integer(1), Integer(2) * S + Integer(1)))) { return 2u; }
                    chosen_8 = load_paths((((sample * Integer(2) + way) * N + n) * T + (t - Integer(1))) * paths_size4 + (s - Integer(1)));
                } else {
                    chosen_8 = Real(-inf);
                }
                let chosen_5_now = chosen_8;
                var chosen_9 = Real(0.0);
                if chosen {
                    if fails(bitwise_and<bool>(ge<Integer>(t - Integer(1), Integer(0)), lt<Integer>(t - Integer(1), T))) { return 3u; }
                    if fails(bitwise_and<bool>(ge<Integer>(s - Integer(2), Integer(0)), lt<Integer>(s - Integer(2), Integer(2) * S + Integer(1)))) { return 3u; }
                    chosen_9 = load_paths((((sample * Integer(2) + way) * N + n) * T + (t - Integer(1))) * paths_size4 + (s - Integer(2)));
                } else {
                    chosen_9 = Real(-inf);
                }
                let chosen_6_now = chosen_9;
                if fails(bitwise_and<bool>(ge<Integer>(t - Integer(1), Integer(0)), lt<Integer>(t - Integer(1), T))) { return 4u; }
                if fails(bitwise_and<bool>(ge<Integer>(s, Integer(0)), lt<Integer>(s, Integer(2) * S + Integer(1)))) { return 4u; }
                let paths_value = load_paths((((sample * Integer(2) + way) * N + n) * T + (t - Integer(1))) * paths_size4 + s);
                let greatest = maximum<Real>(maximum<Real>(paths_value, chosen_5_now), chosen_6_now);
                var result = Real(0.0);
                if eq<Real>(greatest, Real(-inf)) {
                    result = Real(-inf);
                } else {
                    let total = exp<Real>(paths_value - greatest) + exp<Real>(chosen_5_now - greatest) + exp<Real>(chosen_6_now - greatest);
                    let result_2 = greatest + log<Real>(total);
                    result = result_2;
                }
                before = result;
            }
            var chosen_10 = Integer(0);
            if eq<Integer>(remainder<Integer>(own, Integer(2)), Integer(1)) {
                if fails(bitwise_and<bool>(ge<Integer>(floor_divide<Integer>(own, Integer(2)), Integer(0)), lt<Integer>(floor_divide<Integer>(own, Integer(2)), S))) { return 1u; }
                chosen_10 = load_targets((sample * N + n) * S + floor_divide<Integer>(own, Integer(2)));
            } else {
                chosen_10 = blank;
            }
            let chosen_7_now = chosen_10;
            let is_at_least = ge<Integer>(select(input_lengths_value - Integer(1) - t, t, is_equal), Integer(0));
            if fails(bitwise_and<bool>(is_at_least, lt<Integer>(select(input_lengths_value - Integer(1) - t, t, is_equal), T))) { return 5u; }
            if fails(bitwise_and<bool>(ge<Integer>(chosen_7_now, Integer(0)), lt<Integer>(chosen_7_now, C))) { return 5u; }
            if fails(bitwise_and<bool>(ge<Integer>(t, Integer(0)), lt<Integer>(t, T))) { return 6u; }
            if fails(bitwise_and<bool>(ge<Integer>(s, Integer(0)), lt<Integer>(s, Integer(2) * S + Integer(1)))) { return 6u; }
            store_paths((((sample * Integer(2) + way) * N + n) * T + t) * paths_size4 + s, before + load_log_probs(((sample * T + select(input_lengths_value - Integer(1) - t, t, is_equal)) * N + n) * C + chosen_7_now));
        }
    }
    """


@loop_kernel(
    slots=17,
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
    through: Own[float],
) -> str:
    return """
    let input_lengths_value = keep_int(1, load_input_lengths(sample * N + n));
    let target_lengths_value = keep_int(2, load_target_lengths(sample * N + n));
    let states = keep_int(3, Integer(2) * target_lengths_value + Integer(1));
    var holds = keep_bool(4, false);
    let is_below = keep_bool(5, lt<Integer>(t, input_lengths_value));
    if is_below {
        var holds_2 = false;
        let both = bitwise_and<bool>(le<Integer>(Integer(0), target_lengths_value), le<Integer>(target_lengths_value, S));
        if both {
            let holds_3 = ne<Real>(load_slope(sample * N + n), Real(0.0));
            holds_2 = holds_3;
        }
        let holds_4 = bitwise_and<bool>(both, holds_2);
        holds = keep_bool(4, holds_4);
    }
    if keep_bool(6, bitwise_and<bool>(is_below, holds)) {
        for (var place = keep_int(7, Integer(0)); place < Integer(2) * S + Integer(1); place = keep_int(7, place + 1)) {
            if pauses(7) { return PAUSED; }
            store_through(place, Real(0.0));
        }
        for (var s = keep_int(8, Integer(0)); s < states; s = keep_int(8, s + 1)) {
            if pauses(8) { return PAUSED; }
            if fails(bitwise_and<bool>(ge<Integer>(s, Integer(0)), lt<Integer>(s, Integer(2) * S + Integer(1)))) { return 1u; }
            if fails(bitwise_and<bool>(ge<Integer>(input_lengths_value - Integer(1) - t, Integer(0)), lt<Integer>(input_lengths_value - Integer(1) - t, T))) { return 2u; }
            let is_below_2 = lt<Integer>(states - Integer(1) - s, Integer(2) * S + Integer(1));
            if fails(bitwise_and<bool>(ge<Integer>(states - Integer(1) - s, Integer(0)), is_below_2)) { return 2u; }
            let both_2 = load_paths(((sample * Integer(2) * N + n) * T + t) * paths_size4 + s) + load_paths((((sample * Integer(2) + Integer(1)) * N + n) * T + (input_lengths_value - Integer(1) - t)) * paths_size4 + (states - Integer(1) - s));
            var chosen = Real(0.0);
            if eq<Real>(both_2, Real(-inf)) {
                chosen = Real(-inf);
            } else {
                var chosen_2 = Integer(0);
                if eq<Integer>(remainder<Integer>(s, Integer(2)), Integer(1)) {
                    if fails(bitwise_and<bool>(ge<Integer>(floor_divide<Integer>(s, Integer(2)), Integer(0)), lt<Integer>(floor_divide<Integer>(s, Integer(2)), S))) { return 3u; }
                    chosen_2 = load_targets((sample * N + n) * S + floor_divide<Integer>(s, Integer(2)));
                } else {
                    chosen_2 = blank;
                }
                let chosen_8_now = chosen_2;
                if fails(bitwise_and<bool>(ge<Integer>(chosen_8_now, Integer(0)), lt<Integer>(chosen_8_now, C))) { return 4u; }
                let chosen_3 = both_2 - load_log_probs(((sample * T + t) * N + n) * C + chosen_8_now);
                chosen = chosen_3;
            }
            store_through(s, chosen);
        }
        var greatest = keep_float(9, Real(-inf));
        for (var s_2 = keep_int(10, Integer(0)); s_2 < states; s_2 = keep_int(10, s_2 + 1)) {
            if pauses(10) { return PAUSED; }
            if fails(bitwise_and<bool>(ge<Integer>(s_2, Integer(0)), lt<Integer>(s_2, Integer(2) * S + Integer(1)))) { return 5u; }
            greatest = keep_float(9, maximum<Real>(greatest, load_through(s_2)));
        }
        let greatest_3_now = keep_float(11, greatest);
        if fails(lt<Integer>(Integer(0), states)) { return 6u; }
        if keep_bool(12, ne<Real>(greatest_3_now, Real(-inf))) {
            for (var s_3 = keep_int(13, Integer(0)); s_3 < states; s_3 = keep_int(13, s_3 + 1)) {
                if pauses(13) { return PAUSED; }
                if fails(bitwise_and<bool>(ge<Integer>(s_3, Integer(0)), lt<Integer>(s_3, Integer(2) * S + Integer(1)))) { return 5u; }
                store_through(s_3, exp<Real>(load_through(s_3) - greatest_3_now));
            }
            var total = keep_float(14, Real(0.0));
            for (var s_4 = keep_int(15, Integer(0)); s_4 < states; s_4 = keep_int(15, s_4 + 1)) {
                if pauses(15) { return PAUSED; }
                if fails(bitwise_and<bool>(ge<Integer>(s_4, Integer(0)), lt<Integer>(s_4, Integer(2) * S + Integer(1)))) { return 5u; }
                total = keep_float(14, total + (load_through(s_4)));
            }
            let scale = keep_float(16, div<Real>(load_slope(sample * N + n), total));
            for (var s_5 = keep_int(17, Integer(0)); s_5 < states; s_5 = keep_int(17, s_5 + 1)) {
                if pauses(17) { return PAUSED; }
                var chosen_4 = Integer(0);
                if eq<Integer>(remainder<Integer>(s_5, Integer(2)), Integer(1)) {
                    if fails(bitwise_and<bool>(ge<Integer>(floor_divide<Integer>(s_5, Integer(2)), Integer(0)), lt<Integer>(floor_divide<Integer>(s_5, Integer(2)), S))) { return 3u; }
                    chosen_4 = load_targets((sample * N + n) * S + floor_divide<Integer>(s_5, Integer(2)));
                } else {
                    chosen_4 = blank;
                }
                if fails(bitwise_and<bool>(ge<Integer>(chosen_4, Integer(0)), lt<Integer>(chosen_4, C))) { return 7u; }
                if fails(bitwise_and<bool>(ge<Integer>(s_5, Integer(0)), lt<Integer>(s_5, Integer(2) * S + Integer(1)))) { return 5u; }
                add_out(((sample * T + t) * N + n) * C + chosen_4, neg<Real>(scale * load_through(s_5)));
            }
        }
    }
    """


@loop_kernel(
    slots=7,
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
    ],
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
    old: Own[float],
    old_2: Own[float],
) -> str:
    return """
    let input_lengths_value = keep_int(1, load_input_lengths(sample * N + n));
    let states = keep_int(2, Integer(2) * minimum<Integer>(maximum<Integer>(load_target_lengths(sample * N + n), Integer(-1)), S + Integer(1)) + Integer(1));
    for (var place = keep_int(3, Integer(0)); place < Integer(2) * S + Integer(1); place = keep_int(3, place + 1)) {
        if pauses(3) { return PAUSED; }
        store_old(place, Real(0.0));
    }
    for (var place_2 = keep_int(4, Integer(0)); place_2 < Integer(2) * S + Integer(1); place_2 = keep_int(4, place_2 + 1)) {
        if pauses(4) { return PAUSED; }
        store_old_2(place_2, Real(0.0));
    }
    for (var t = keep_int(5, Integer(0)); t < input_lengths_value; t = keep_int(5, t + 1)) {
        if pauses(5) { return PAUSED; }
        for (var s = keep_int(6, Integer(0)); s < states; s = keep_int(6, s + 1)) {
            if pauses(6) { return PAUSED; }
            var chosen = Integer(0);
            if eq<Integer>(remainder<Integer>(s, Integer(2)), Integer(1)) {
                if fails(bitwise_and<bool>(ge<Integer>(floor_divide<Integer>(s, Integer(2)), Integer(0)), lt<Integer>(floor_divide<Integer>(s, Integer(2)), S))) { return 1u; }
                chosen = load_targets((sample * N + n) * S + floor_divide<Integer>(s, Integer(2)));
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
                        let chosen_4 = ne<Integer>(load_targets((sample * N + n) * S + (floor_divide<Integer>(s, Integer(2)) - Integer(1))), chosen_now);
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
                if fails(bitwise_and<bool>(ge<Integer>(s, Integer(0)), lt<Integer>(s, Integer(2) * S + Integer(1)))) { return 3u; }
                let old_value = load_old(s);
                var chosen_7 = Real(0.0);
                if gt<Integer>(s, Integer(0)) {
                    chosen_7 = load_old(s - Integer(1));
                } else {
                    chosen_7 = Real(-inf);
                }
                let chosen_4_now = chosen_7;
                var chosen_8 = Real(0.0);
                if chosen_2 {
                    if fails(bitwise_and<bool>(ge<Integer>(s - Integer(2), Integer(0)), lt<Integer>(s - Integer(2), Integer(2) * S + Integer(1)))) { return 4u; }
                    chosen_8 = load_old(s - Integer(2));
                } else {
                    chosen_8 = Real(-inf);
                }
                let chosen_5_now = chosen_8;
                let greatest = maximum<Real>(maximum<Real>(old_value, chosen_4_now), chosen_5_now);
                var result = Real(0.0);
                if eq<Real>(greatest, Real(-inf)) {
                    result = Real(-inf);
                } else {
                    let total = exp<Real>(old_value - greatest) + exp<Real>(chosen_4_now - greatest) + exp<Real>(chosen_5_now - greatest);
                    let result_2 = greatest + log<Real>(total);
                    result = result_2;
                }
                before = result;
            }
            if fails(bitwise_and<bool>(ge<Integer>(t, Integer(0)), lt<Integer>(t, T))) { return 5u; }
            if fails(bitwise_and<bool>(ge<Integer>(chosen_now, Integer(0)), lt<Integer>(chosen_now, C))) { return 5u; }
            if fails(bitwise_and<bool>(ge<Integer>(s, Integer(0)), lt<Integer>(s, Integer(2) * S + Integer(1)))) { return 6u; }
            store_old_2(s, before + load_log_probs(((sample * T + t) * N + n) * C + chosen_now));
        }
        for (var s_2 = keep_int(7, Integer(0)); s_2 < states; s_2 = keep_int(7, s_2 + 1)) {
            if pauses(7) { return PAUSED; }
            if fails(bitwise_and<bool>(ge<Integer>(s_2, Integer(0)), lt<Integer>(s_2, Integer(2) * S + Integer(1)))) { return 6u; }
            store_old(s_2, load_old_2(s_2));
        }
    }
    if eq<Integer>(input_lengths_value, Integer(0)) {
        store_out(sample * N + n, select(Real(inf), Real(0.0), eq<Integer>(states, Integer(1))));
    } else {
        if lt<Integer>(input_lengths_value, Integer(0)) {
            if fails(bitwise_and<bool>(ge<Integer>(input_lengths_value, Integer(0)), lt<Integer>(input_lengths_value, T))) { return 7u; }
            store_out(sample * N + n, load_log_probs(((sample * T + input_lengths_value) * N + n) * C + blank));
        } else {
            if fails(bitwise_and<bool>(ge<Integer>(states - Integer(1), Integer(0)), lt<Integer>(states - Integer(1), Integer(2) * S + Integer(1)))) { return 8u; }
            let old_value_2 = load_old(states - Integer(1));
            var chosen_9 = Real(0.0);
            if gt<Integer>(states, Integer(1)) {
                if fails(bitwise_and<bool>(ge<Integer>(states - Integer(2), Integer(0)), lt<Integer>(states - Integer(2), Integer(2) * S + Integer(1)))) { return 9u; }
                chosen_9 = load_old(states - Integer(2));
            } else {
                chosen_9 = Real(-inf);
            }
            let chosen_6_now = chosen_9;
            let greatest_2 = maximum<Real>(maximum<Real>(old_value_2, chosen_6_now), Real(-inf));
            var result_3 = Real(0.0);
            if eq<Real>(greatest_2, Real(-inf)) {
                result_3 = Real(-inf);
            } else {
                let total_2 = exp<Real>(old_value_2 - greatest_2) + exp<Real>(chosen_6_now - greatest_2) + exp<Real>(Real(-inf) - greatest_2);
                let result_4 = greatest_2 + log<Real>(total_2);
                result_3 = result_4;
            }
            store_out(sample * N + n, neg<Real>(result_3));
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

    def _ctc_gradient(
        self,
        slope: WgpuArray,
        log_probs: WgpuArray,
        targets: WgpuArray,
        input_lengths: WgpuArray,
        target_lengths: WgpuArray,
        blank: int,
    ) -> WgpuArray:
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
        )
        return work.result(out, *vmap_shape, T, N, C)

    def _ctc_losses(
        self,
        log_probs: WgpuArray,
        targets: WgpuArray,
        input_lengths: WgpuArray,
        target_lengths: WgpuArray,
        blank: int,
    ) -> WgpuArray:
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

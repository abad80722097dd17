"""The wgpu kernels for the sequences ops."""

from __future__ import annotations

import math

from framework.backends.loops import Own, Place, Read, Write
from framework.backends.rows import Gradients, Wanted
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.loops import Loops, loop_kernel
from framework.trait.backend import Backend


@loop_kernel(slots=5)
def selective_scan__loop(
    sample: Place,
    batch: Place,
    d: Place,
    items: int,
    T: int,
    D: int,
    S: int,
    x: Read[float],
    delta: Read[float],
    a: Read[float],
    b: Read[float],
    c: Read[float],
    out: Write[float],
    h: Own[float],
) -> str:
    return """
    for (var place = keep_int(1, Integer(0)); place < S; place = keep_int(1, place + 1)) {
        if pauses(1) { return PAUSED; }
        store_h(place, Real(0.0));
    }
    for (var t = keep_int(2, Integer(0)); t < T; t = keep_int(2, t + 1)) {
        if pauses(2) { return PAUSED; }
        for (var s = keep_int(3, Integer(0)); s < S; s = keep_int(3, s + 1)) {
            if pauses(3) { return PAUSED; }
            let delta_value = load_delta(((sample * items + batch) * T + t) * D + d);
            store_h(s, exp<Real>(delta_value * load_a((sample * D + d) * S + s)) * load_h(s) + fenced(delta_value * load_x(((sample * items + batch) * T + t) * D + d)) * load_b(((sample * items + batch) * T + t) * S + s));
        }
        var total = keep_float(4, Real(0.0));
        for (var s_2 = keep_int(5, Integer(0)); s_2 < S; s_2 = keep_int(5, s_2 + 1)) {
            if pauses(5) { return PAUSED; }
            total = keep_float(4, total + (load_h(s_2) * load_c(((sample * items + batch) * T + t) * S + s_2)));
        }
        store_out(((sample * items + batch) * T + t) * D + d, total);
    }
    """


@loop_kernel(slots=24, sums={"a_grad_2": (1,), "c_grad_2": (2,), "b_grad_2": (2,)})
def selective_scan__loop_backward(
    sample: Place,
    batch: Place,
    d: Place,
    items: int,
    T: int,
    D: int,
    S: int,
    run_length: int,
    grad_out_2: Read[float],
    x: Read[float],
    delta: Read[float],
    a: Read[float],
    b: Read[float],
    c: Read[float],
    x_grad_2: Write[float],
    delta_grad_2: Write[float],
    a_grad_2: Write[float],
    b_grad_2: Write[float],
    c_grad_2: Write[float],
    taped_h: Own[float],
    h: Own[float],
    run_h: Own[float],
    d_h: Own[float],
    taped_run_h: Own[float],
    taped_run_h_2: Own[float],
    d_run_h: Own[float],
) -> str:
    return """
    for (var place = keep_int(1, Integer(0)); place < S; place = keep_int(1, place + 1)) {
        if pauses(1) { return PAUSED; }
        store_h(place, Real(0.0));
    }
    for (var run = keep_int(2, Integer(0)); run < floor_divide<Integer>(T + run_length - Integer(1), run_length); run = keep_int(2, run + 1)) {
        if pauses(2) { return PAUSED; }
        for (var place_2 = keep_int(3, Integer(0)); place_2 < S; place_2 = keep_int(3, place_2 + 1)) {
            if pauses(3) { return PAUSED; }
            let h_element = load_h(place_2);
            store_taped_h(run * S + place_2, h_element);
            store_run_h(place_2, h_element);
        }
        for (var turn = keep_int(4, Integer(0)); turn < minimum<Integer>(run_length, T - run * run_length); turn = keep_int(4, turn + 1)) {
            if pauses(4) { return PAUSED; }
            let t = keep_int(5, run * run_length + turn);
            for (var s = keep_int(6, Integer(0)); s < S; s = keep_int(6, s + 1)) {
                if pauses(6) { return PAUSED; }
                let delta_value = load_delta(((sample * items + batch) * T + t) * D + d);
                store_run_h(s, exp<Real>(delta_value * load_a((sample * D + d) * S + s)) * load_run_h(s) + fenced(delta_value * load_x(((sample * items + batch) * T + t) * D + d)) * load_b(((sample * items + batch) * T + t) * S + s));
            }
        }
        for (var place_3 = keep_int(7, Integer(0)); place_3 < S; place_3 = keep_int(7, place_3 + 1)) {
            if pauses(7) { return PAUSED; }
            store_h(place_3, load_run_h(place_3));
        }
    }
    for (var place_4 = keep_int(8, Integer(0)); place_4 < S; place_4 = keep_int(8, place_4 + 1)) {
        if pauses(8) { return PAUSED; }
        store_d_h(place_4, Real(0.0));
    }
    for (var run = keep_int(9, floor_divide<Integer>(T + run_length - Integer(1), run_length) - 1); run >= Integer(0); run = keep_int(9, run - 1)) {
        if pauses(9) { return PAUSED; }
        for (var place_2 = keep_int(10, Integer(0)); place_2 < S; place_2 = keep_int(10, place_2 + 1)) {
            if pauses(10) { return PAUSED; }
            store_run_h(place_2, load_taped_h(run * S + place_2));
        }
        for (var turn = keep_int(11, Integer(0)); turn < minimum<Integer>(run_length, T - run * run_length); turn = keep_int(11, turn + 1)) {
            if pauses(11) { return PAUSED; }
            let t = keep_int(12, run * run_length + turn);
            for (var s = keep_int(13, Integer(0)); s < S; s = keep_int(13, s + 1)) {
                if pauses(13) { return PAUSED; }
                let delta_value = load_delta(((sample * items + batch) * T + t) * D + d);
                let h_value = load_run_h(s);
                store_taped_run_h(turn * S + s, h_value);
                store_run_h(s, exp<Real>(delta_value * load_a((sample * D + d) * S + s)) * h_value + fenced(delta_value * load_x(((sample * items + batch) * T + t) * D + d)) * load_b(((sample * items + batch) * T + t) * S + s));
            }
            for (var s_2 = keep_int(14, Integer(0)); s_2 < S; s_2 = keep_int(14, s_2 + 1)) {
                if pauses(14) { return PAUSED; }
                store_taped_run_h_2(turn * S + s_2, load_run_h(s_2));
            }
        }
        for (var place_5 = keep_int(15, Integer(0)); place_5 < S; place_5 = keep_int(15, place_5 + 1)) {
            if pauses(15) { return PAUSED; }
            store_d_run_h(place_5, Real(0.0));
        }
        for (var place_3 = keep_int(16, Integer(0)); place_3 < S; place_3 = keep_int(16, place_3 + 1)) {
            if pauses(16) { return PAUSED; }
            let d_h_value = load_d_h(place_3);
            store_d_h(place_3, Real(0.0));
            add_d_run_h(place_3, d_h_value);
        }
        for (var turn = keep_int(17, minimum<Integer>(run_length, T - run * run_length) - 1); turn >= Integer(0); turn = keep_int(17, turn - 1)) {
            if pauses(17) { return PAUSED; }
            let t = keep_int(18, run * run_length + turn);
            let grad_out_value = keep_float(19, load_grad_out_2(((sample * items + batch) * T + t) * D + d));
            for (var s_2 = keep_int(20, Integer(0)); s_2 < S; s_2 = keep_int(20, s_2 + 1)) {
                if pauses(20) { return PAUSED; }
                let d_h_value_2 = grad_out_value * load_c(((sample * items + batch) * T + t) * S + s_2);
                let d_c_value = grad_out_value * load_taped_run_h_2(turn * S + s_2);
                add_c_grad_2(((sample * items + batch) * T + t) * S + s_2, d_c_value);
                add_d_run_h(s_2, d_h_value_2);
            }
            var x_grad_total = keep_float(21, Real(0.0));
            var delta_grad_total = keep_float(22, Real(0.0));
            for (var s = keep_int(23, Integer(0)); s < S; s = keep_int(23, s + 1)) {
                if pauses(23) { return PAUSED; }
                let delta_value = load_delta(((sample * items + batch) * T + t) * D + d);
                let a_value = load_a((sample * D + d) * S + s);
                let h_value = load_taped_run_h(turn * S + s);
                let x_value = load_x(((sample * items + batch) * T + t) * D + d);
                let b_value = load_b(((sample * items + batch) * T + t) * S + s);
                let d_run_h_value = load_d_run_h(s);
                store_d_run_h(s, Real(0.0));
                let is_equal = eq<Real>(d_run_h_value, Real(0.0));
                let product_slope = exp<Real>(delta_value * a_value);
                let product = d_run_h_value * (fenced(a_value * product_slope) * h_value + x_value * b_value);
                let d_delta_value = select(product, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(product, product)));
                let product_2 = d_run_h_value * delta_value;
                let product_3 = fenced(product_2 * product_slope) * h_value;
                let d_a_value = select(product_3, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(product_3, product_3)));
                let product_4 = d_run_h_value * product_slope;
                let d_h_value_3 = select(product_4, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(product_4, product_4)));
                let d_x_value = product_2 * b_value;
                let d_b_value = product_2 * x_value;
                add_b_grad_2(((sample * items + batch) * T + t) * S + s, d_b_value);
                x_grad_total = keep_float(21, x_grad_total + (d_x_value));
                add_d_run_h(s, d_h_value_3);
                add_a_grad_2((sample * D + d) * S + s, d_a_value);
                delta_grad_total = keep_float(22, delta_grad_total + (d_delta_value));
            }
            add_x_grad_2(((sample * items + batch) * T + t) * D + d, x_grad_total);
            add_delta_grad_2(((sample * items + batch) * T + t) * D + d, delta_grad_total);
        }
        for (var place_2 = keep_int(24, Integer(0)); place_2 < S; place_2 = keep_int(24, place_2 + 1)) {
            if pauses(24) { return PAUSED; }
            add_d_h(place_2, load_d_run_h(place_2));
        }
    }
    """


@loop_kernel(slots=20, sums={"d_a": (1,), "d_b": (2,), "d_c": (2,)})
def selective_scan__loop_second(
    sample: Place,
    batch: Place,
    d: Place,
    items: int,
    T: int,
    D: int,
    S: int,
    grad_x_grad: Read[float],
    grad_delta_grad: Read[float],
    grad_a_grad: Read[float],
    grad_b_grad: Read[float],
    grad_c_grad: Read[float],
    grad_out: Read[float],
    x: Read[float],
    delta: Read[float],
    a: Read[float],
    b: Read[float],
    c: Read[float],
    d_grad_out: Write[float],
    d_x: Write[float],
    d_delta: Write[float],
    d_a: Write[float],
    d_b: Write[float],
    d_c: Write[float],
    taped_h: Own[float],
    taped_d_h: Own[float],
    taped_h_2: Own[float],
    taped_h_3: Own[float],
    h: Own[float],
    d_h: Own[float],
    d_taped_h: Own[float],
    d_taped_h_2: Own[float],
    d_h_2: Own[float],
    d_d_h: Own[float],
) -> str:
    return """
    for (var place = keep_int(1, Integer(0)); place < S; place = keep_int(1, place + 1)) {
        if pauses(1) { return PAUSED; }
        store_h(place, Real(0.0));
    }
    for (var s = keep_int(2, Integer(0)); s < S; s = keep_int(2, s + 1)) {
        if pauses(2) { return PAUSED; }
        for (var t = keep_int(3, Integer(0)); t < T; t = keep_int(3, t + 1)) {
            if pauses(3) { return PAUSED; }
            let delta_value = load_delta(((sample * items + batch) * T + t) * D + d);
            let h_value = load_h(s);
            store_taped_h(t * S + s, h_value);
            store_taped_h_2(t * S + s, h_value);
            store_h(s, exp<Real>(delta_value * load_a((sample * D + d) * S + s)) * h_value + fenced(delta_value * load_x(((sample * items + batch) * T + t) * D + d)) * load_b(((sample * items + batch) * T + t) * S + s));
            store_taped_h_3(t * S + s, load_h(s));
        }
    }
    for (var place_2 = keep_int(4, Integer(0)); place_2 < S; place_2 = keep_int(4, place_2 + 1)) {
        if pauses(4) { return PAUSED; }
        store_d_h(place_2, Real(0.0));
    }
    for (var s_2 = keep_int(5, Integer(0)); s_2 < S; s_2 = keep_int(5, s_2 + 1)) {
        if pauses(5) { return PAUSED; }
        for (var t = keep_int(6, T - 1); t >= Integer(0); t = keep_int(6, t - 1)) {
            if pauses(6) { return PAUSED; }
            let d_h_value = load_grad_out(((sample * items + batch) * T + t) * D + d) * load_c(((sample * items + batch) * T + t) * S + s_2);
            add_d_h(s_2, d_h_value);
            let d_h_value_2 = load_d_h(s_2);
            store_taped_d_h(t * S + s_2, d_h_value_2);
            store_d_h(s_2, Real(0.0));
            let product = d_h_value_2 * exp<Real>(load_delta(((sample * items + batch) * T + t) * D + d) * load_a((sample * D + d) * S + s_2));
            let d_h_value_3 = select(product, Real(0.0), bitwise_and<bool>(eq<Real>(d_h_value_2, Real(0.0)), ne<Real>(product, product)));
            add_d_h(s_2, d_h_value_3);
        }
    }
    for (var place_3 = keep_int(7, Integer(0)); place_3 < T * S; place_3 = keep_int(7, place_3 + 1)) {
        if pauses(7) { return PAUSED; }
        store_d_taped_h(place_3, Real(0.0));
    }
    for (var place_4 = keep_int(8, Integer(0)); place_4 < T * S; place_4 = keep_int(8, place_4 + 1)) {
        if pauses(8) { return PAUSED; }
        store_d_taped_h_2(place_4, Real(0.0));
    }
    for (var place_5 = keep_int(9, Integer(0)); place_5 < S; place_5 = keep_int(9, place_5 + 1)) {
        if pauses(9) { return PAUSED; }
        store_d_h_2(place_5, Real(0.0));
    }
    for (var place_6 = keep_int(10, Integer(0)); place_6 < S; place_6 = keep_int(10, place_6 + 1)) {
        if pauses(10) { return PAUSED; }
        store_d_d_h(place_6, Real(0.0));
    }
    for (var t = keep_int(11, Integer(0)); t < T; t = keep_int(11, t + 1)) {
        if pauses(11) { return PAUSED; }
        let grad_out_value = keep_float(12, load_grad_out(((sample * items + batch) * T + t) * D + d));
        var d_grad_out_value = keep_float(13, Real(0.0));
        var d_x_total = keep_float(14, Real(0.0));
        var d_delta_total = keep_float(15, Real(0.0));
        for (var s = keep_int(16, Integer(0)); s < S; s = keep_int(16, s + 1)) {
            if pauses(16) { return PAUSED; }
            let delta_value = load_delta(((sample * items + batch) * T + t) * D + d);
            let a_value = load_a((sample * D + d) * S + s);
            let h_value = load_taped_h_2(t * S + s);
            let x_value = load_x(((sample * items + batch) * T + t) * D + d);
            let b_value = load_b(((sample * items + batch) * T + t) * S + s);
            let d_h_value_2 = load_taped_d_h(t * S + s);
            let grad_delta_grad_value = load_grad_delta_grad(((sample * items + batch) * T + t) * D + d);
            let grad_a_grad_value = load_grad_a_grad((sample * D + d) * S + s);
            let d_d_h_value = load_d_d_h(s);
            let grad_x_grad_value = load_grad_x_grad(((sample * items + batch) * T + t) * D + d);
            let grad_b_grad_value = load_grad_b_grad(((sample * items + batch) * T + t) * S + s);
            let product_2 = grad_b_grad_value * d_h_value_2;
            let d_delta_value = product_2 * x_value;
            let d_x_value = product_2 * delta_value;
            let d_d_h_value_2 = fenced(grad_b_grad_value * delta_value) * x_value;
            let product_3 = grad_x_grad_value * d_h_value_2;
            let d_delta_value_2 = d_delta_value + product_3 * b_value;
            let d_b_value = product_3 * delta_value;
            let d_d_h_value_3 = d_d_h_value_2 + fenced(grad_x_grad_value * delta_value) * b_value;
            let is_equal = eq<Real>(d_d_h_value, Real(0.0));
            let is_equal_2 = eq<Real>(d_h_value_2, Real(0.0));
            let product_slope = exp<Real>(delta_value * a_value);
            let product_4 = d_h_value_2 * product_slope;
            let both = bitwise_and<bool>(is_equal_2, ne<Real>(product_4, product_4));
            let chosen = select(fenced(fenced(d_d_h_value * a_value) * product_slope) * d_h_value_2, Real(0.0), both);
            let d_delta_value_3 = d_delta_value_2 + select(chosen, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(chosen, chosen)));
            let chosen_2 = select(fenced(fenced(d_d_h_value * delta_value) * product_slope) * d_h_value_2, Real(0.0), both);
            let d_a_value = select(chosen_2, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(chosen_2, chosen_2)));
            let chosen_3 = select(d_d_h_value * product_slope, Real(0.0), both);
            let d_d_h_value_4 = d_d_h_value_3 + select(chosen_3, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(chosen_3, chosen_3)));
            let is_equal_3 = eq<Real>(grad_a_grad_value, Real(0.0));
            let product_5 = fenced(fenced(d_h_value_2 * delta_value) * product_slope) * h_value;
            let both_2 = bitwise_and<bool>(is_equal_2, ne<Real>(product_5, product_5));
            let exp_slope = a_value * product_slope;
            let chosen_4 = select(fenced(grad_a_grad_value * (product_4 + fenced(exp_slope * d_h_value_2) * delta_value)) * h_value, Real(0.0), both_2);
            let d_delta_value_4 = d_delta_value_3 + select(chosen_4, Real(0.0), bitwise_and<bool>(is_equal_3, ne<Real>(chosen_4, chosen_4)));
            let product_6 = fenced(grad_a_grad_value * delta_value) * product_slope;
            let chosen_5 = select(fenced(fenced(product_6 * d_h_value_2) * delta_value) * h_value, Real(0.0), both_2);
            let d_a_value_2 = d_a_value + select(chosen_5, Real(0.0), bitwise_and<bool>(is_equal_3, ne<Real>(chosen_5, chosen_5)));
            let chosen_6 = select(fenced(fenced(grad_a_grad_value * d_h_value_2) * delta_value) * product_slope, Real(0.0), both_2);
            let d_h_value_4 = select(chosen_6, Real(0.0), bitwise_and<bool>(is_equal_3, ne<Real>(chosen_6, chosen_6)));
            let chosen_7 = select(product_6 * h_value, Real(0.0), both_2);
            let d_d_h_value_5 = d_d_h_value_4 + select(chosen_7, Real(0.0), bitwise_and<bool>(is_equal_3, ne<Real>(chosen_7, chosen_7)));
            let is_equal_4 = eq<Real>(grad_delta_grad_value, Real(0.0));
            let total_slope = exp_slope * h_value + x_value * b_value;
            let product_7 = d_h_value_2 * total_slope;
            let both_3 = bitwise_and<bool>(is_equal_2, ne<Real>(product_7, product_7));
            let product_8 = fenced(grad_delta_grad_value * a_value) * product_slope;
            let chosen_8 = select(fenced(fenced(product_8 * a_value) * h_value) * d_h_value_2, Real(0.0), both_3);
            let d_delta_value_5 = d_delta_value_4 + select(chosen_8, Real(0.0), bitwise_and<bool>(is_equal_4, ne<Real>(chosen_8, chosen_8)));
            let chosen_9 = select(fenced(fenced(grad_delta_grad_value * (product_slope + fenced(delta_value * product_slope) * a_value)) * h_value) * d_h_value_2, Real(0.0), both_3);
            let d_a_value_3 = d_a_value_2 + select(chosen_9, Real(0.0), bitwise_and<bool>(is_equal_4, ne<Real>(chosen_9, chosen_9)));
            let chosen_10 = select(product_8 * d_h_value_2, Real(0.0), both_3);
            let d_h_value_5 = d_h_value_4 + select(chosen_10, Real(0.0), bitwise_and<bool>(is_equal_4, ne<Real>(chosen_10, chosen_10)));
            let chosen_11 = select(fenced(grad_delta_grad_value * b_value) * d_h_value_2, Real(0.0), both_3);
            let d_x_value_2 = d_x_value + select(chosen_11, Real(0.0), bitwise_and<bool>(is_equal_4, ne<Real>(chosen_11, chosen_11)));
            let chosen_12 = select(fenced(grad_delta_grad_value * x_value) * d_h_value_2, Real(0.0), both_3);
            let d_b_value_2 = d_b_value + select(chosen_12, Real(0.0), bitwise_and<bool>(is_equal_4, ne<Real>(chosen_12, chosen_12)));
            let chosen_13 = select(grad_delta_grad_value * total_slope, Real(0.0), both_3);
            let d_d_h_value_6 = d_d_h_value_5 + select(chosen_13, Real(0.0), bitwise_and<bool>(is_equal_4, ne<Real>(chosen_13, chosen_13)));
            store_d_d_h(s, Real(0.0));
            add_d_d_h(s, d_d_h_value_6);
            add_d_b(((sample * items + batch) * T + t) * S + s, d_b_value_2);
            d_x_total = keep_float(14, d_x_total + (d_x_value_2));
            add_d_taped_h(t * S + s, d_h_value_5);
            add_d_a((sample * D + d) * S + s, d_a_value_3);
            d_delta_total = keep_float(15, d_delta_total + (d_delta_value_5));
        }
        add_d_x(((sample * items + batch) * T + t) * D + d, d_x_total);
        add_d_delta(((sample * items + batch) * T + t) * D + d, d_delta_total);
        for (var s_2 = keep_int(17, Integer(0)); s_2 < S; s_2 = keep_int(17, s_2 + 1)) {
            if pauses(17) { return PAUSED; }
            let d_d_h_value_7 = load_d_d_h(s_2);
            let grad_c_grad_value = load_grad_c_grad(((sample * items + batch) * T + t) * S + s_2);
            let d_h_value_6 = grad_c_grad_value * grad_out_value;
            d_grad_out_value = keep_float(13, d_grad_out_value + (grad_c_grad_value * load_taped_h_3(t * S + s_2)));
            let d_c_value = d_d_h_value_7 * grad_out_value;
            d_grad_out_value = keep_float(13, d_grad_out_value + (d_d_h_value_7 * load_c(((sample * items + batch) * T + t) * S + s_2)));
            add_d_c(((sample * items + batch) * T + t) * S + s_2, d_c_value);
            add_d_taped_h_2(t * S + s_2, d_h_value_6);
        }
        store_d_grad_out(((sample * items + batch) * T + t) * D + d, d_grad_out_value);
    }
    for (var s_2 = keep_int(18, Integer(0)); s_2 < S; s_2 = keep_int(18, s_2 + 1)) {
        if pauses(18) { return PAUSED; }
        var d_a_total = keep_float(19, Real(0.0));
        for (var t = keep_int(20, T - 1); t >= Integer(0); t = keep_int(20, t - 1)) {
            if pauses(20) { return PAUSED; }
            add_d_h_2(s_2, load_d_taped_h_2(t * S + s_2));
            let delta_value = load_delta(((sample * items + batch) * T + t) * D + d);
            let a_value = load_a((sample * D + d) * S + s_2);
            let h_value = load_taped_h(t * S + s_2);
            let x_value = load_x(((sample * items + batch) * T + t) * D + d);
            let b_value = load_b(((sample * items + batch) * T + t) * S + s_2);
            let d_h_value_7 = load_d_h_2(s_2);
            store_d_h_2(s_2, Real(0.0));
            let is_equal_5 = eq<Real>(d_h_value_7, Real(0.0));
            let product_slope_2 = exp<Real>(delta_value * a_value);
            let product_9 = d_h_value_7 * (fenced(a_value * product_slope_2) * h_value + x_value * b_value);
            let d_delta_value_6 = select(product_9, Real(0.0), bitwise_and<bool>(is_equal_5, ne<Real>(product_9, product_9)));
            let product_10 = d_h_value_7 * delta_value;
            let product_11 = fenced(product_10 * product_slope_2) * h_value;
            let d_a_value_4 = select(product_11, Real(0.0), bitwise_and<bool>(is_equal_5, ne<Real>(product_11, product_11)));
            let product_12 = d_h_value_7 * product_slope_2;
            let d_h_value_8 = select(product_12, Real(0.0), bitwise_and<bool>(is_equal_5, ne<Real>(product_12, product_12)));
            let d_x_value_3 = product_10 * b_value;
            let d_b_value_3 = product_10 * x_value;
            add_d_b(((sample * items + batch) * T + t) * S + s_2, d_b_value_3);
            add_d_x(((sample * items + batch) * T + t) * D + d, d_x_value_3);
            let d_h_value_9 = d_h_value_8 + load_d_taped_h(t * S + s_2);
            add_d_h_2(s_2, d_h_value_9);
            d_a_total = keep_float(19, d_a_total + (d_a_value_4));
            add_d_delta(((sample * items + batch) * T + t) * D + d, d_delta_value_6);
        }
        add_d_a((sample * D + d) * S + s_2, d_a_total);
    }
    """


class SequencesKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def selective_scan(
        self, x: WgpuArray, delta: WgpuArray, a: WgpuArray, b: WgpuArray, c: WgpuArray
    ) -> WgpuArray:
        work = Loops("selective_scan", [x, delta, a, b, c])
        vmap_shape = a.shape[:-2]
        samples = math.prod(vmap_shape)
        batch_shape = x.shape[len(vmap_shape) : -2]
        items = math.prod(batch_shape)
        T = x.shape[-2]
        D = x.shape[-1]
        S = a.shape[-1]
        x = work.read(x, float, samples, items, T, D)
        delta = work.read(delta, float, samples, items, T, D)
        a = work.read(a, float, samples, D, S)
        b = work.read(b, float, samples, items, T, S)
        c = work.read(c, float, samples, items, T, S)
        out = work.empty(float, samples, items, T, D)
        selective_scan__loop.run(
            work, (samples, items, D), items, T, D, S, x, delta, a, b, c, out, S
        )
        return work.result(out, *vmap_shape, *batch_shape, T, D)

    def selective_scan__backward(
        self,
        wanted: Wanted,
        grad_out_2: WgpuArray,
        x: WgpuArray,
        delta: WgpuArray,
        a: WgpuArray,
        b: WgpuArray,
        c: WgpuArray,
    ) -> Gradients[WgpuArray]:
        work = Loops("selective_scan", [grad_out_2, x, delta, a, b, c])
        vmap_shape = a.shape[:-2]
        samples = math.prod(vmap_shape)
        batch_shape = x.shape[len(vmap_shape) : -2]
        items = math.prod(batch_shape)
        T = x.shape[-2]
        D = x.shape[-1]
        S = a.shape[-1]
        run_length = max(int(math.sqrt(T)), 16)
        grad_out_2 = work.read(grad_out_2, float, samples, items, T, D)
        x = work.read(x, float, samples, items, T, D)
        delta = work.read(delta, float, samples, items, T, D)
        a = work.read(a, float, samples, D, S)
        b = work.read(b, float, samples, items, T, S)
        c = work.read(c, float, samples, items, T, S)
        x_grad_2 = work.gradient(wanted[0])
        delta_grad_2 = work.gradient(wanted[1])
        a_grad_2 = work.gradient(wanted[2])
        b_grad_2 = work.gradient(wanted[3])
        c_grad_2 = work.gradient(wanted[4])
        selective_scan__loop_backward.run(
            work,
            (samples, items, D),
            items,
            T,
            D,
            S,
            run_length,
            grad_out_2,
            x,
            delta,
            a,
            b,
            c,
            x_grad_2,
            delta_grad_2,
            a_grad_2,
            b_grad_2,
            c_grad_2,
            max((T + run_length - 1) // run_length, 0) * S,
            S,
            S,
            S,
            run_length * S,
            run_length * S,
            S,
        )
        return work.gradients(x_grad_2, delta_grad_2, a_grad_2, b_grad_2, c_grad_2)

    def selective_scan__second(
        self,
        wanted: Wanted,
        grad_x_grad: WgpuArray | None,
        grad_delta_grad: WgpuArray | None,
        grad_a_grad: WgpuArray | None,
        grad_b_grad: WgpuArray | None,
        grad_c_grad: WgpuArray | None,
        grad_out: WgpuArray,
        x: WgpuArray,
        delta: WgpuArray,
        a: WgpuArray,
        b: WgpuArray,
        c: WgpuArray,
    ) -> Gradients[WgpuArray]:
        work = Loops(
            "selective_scan",
            [
                grad_x_grad,
                grad_delta_grad,
                grad_a_grad,
                grad_b_grad,
                grad_c_grad,
                grad_out,
                x,
                delta,
                a,
                b,
                c,
            ],
        )
        vmap_shape = a.shape[:-2]
        samples = math.prod(vmap_shape)
        batch_shape = x.shape[len(vmap_shape) : -2]
        items = math.prod(batch_shape)
        T = x.shape[-2]
        D = x.shape[-1]
        S = a.shape[-1]
        grad_x_grad = work.read(grad_x_grad, float, samples, items, T, D)
        grad_delta_grad = work.read(grad_delta_grad, float, samples, items, T, D)
        grad_a_grad = work.read(grad_a_grad, float, samples, D, S)
        grad_b_grad = work.read(grad_b_grad, float, samples, items, T, S)
        grad_c_grad = work.read(grad_c_grad, float, samples, items, T, S)
        grad_out = work.read(grad_out, float, samples, items, T, D)
        x = work.read(x, float, samples, items, T, D)
        delta = work.read(delta, float, samples, items, T, D)
        a = work.read(a, float, samples, D, S)
        b = work.read(b, float, samples, items, T, S)
        c = work.read(c, float, samples, items, T, S)
        d_grad_out = work.gradient(wanted[0], zeroed=False)
        d_x = work.gradient(wanted[1])
        d_delta = work.gradient(wanted[2])
        d_a = work.gradient(wanted[3])
        d_b = work.gradient(wanted[4])
        d_c = work.gradient(wanted[5])
        selective_scan__loop_second.run(
            work,
            (samples, items, D),
            items,
            T,
            D,
            S,
            grad_x_grad,
            grad_delta_grad,
            grad_a_grad,
            grad_b_grad,
            grad_c_grad,
            grad_out,
            x,
            delta,
            a,
            b,
            c,
            d_grad_out,
            d_x,
            d_delta,
            d_a,
            d_b,
            d_c,
            T * S,
            T * S,
            T * S,
            T * S,
            S,
            S,
            T * S,
            T * S,
            S,
            S,
        )
        return work.gradients(d_grad_out, d_x, d_delta, d_a, d_b, d_c)

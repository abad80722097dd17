"""The cuda kernels for the sequences ops."""

from __future__ import annotations

import math

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.loops import Loops, loop_kernel
from framework.backends.loops import Joint, Place, Read, Write
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend


@loop_kernel(near=(1,), apart=True)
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
    h: Joint[float],
) -> str:
    return """
    if (!team.share(Integer(0), S, [&](Integer place) {
        h.set(place, Real(0.0));
        return true;
    })) return false;
    for (Integer t = Integer(0); t < T; ++t) {
        if (!team.share(Integer(0), S, [&](Integer s) {
            Real delta_value = delta[((sample * items + batch) * T + t) * D + d];
            h.set(s, op::exp(delta_value * a[(sample * D + d) * S + s]) * h[s] + delta_value * x[((sample * items + batch) * T + t) * D + d] * b[((sample * items + batch) * T + t) * S + s]);
            return true;
        })) return false;
        Real total = Real(0.0);
        total = team.split(total);
        if (!team.share(Integer(0), S, [&](Integer s_2) {
            total += h[s_2] * c[((sample * items + batch) * T + t) * S + s_2];
            return true;
        })) return false;
        total = team.add(total);
        team.alone([&] { out.set(((sample * items + batch) * T + t) * D + d, total); });
    }
    """


@loop_kernel(near=(1,), apart=True, sums={"a_grad_2": (1,), "c_grad_2": (2,), "b_grad_2": (2,)})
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
    taped_h: Joint[float],
    h: Joint[float],
    run_h: Joint[float],
    d_h: Joint[float],
    taped_run_h: Joint[float],
    taped_run_h_2: Joint[float],
    d_run_h: Joint[float],
) -> str:
    return """
    if (!team.share(Integer(0), S, [&](Integer place) {
        h.set(place, Real(0.0));
        return true;
    })) return false;
    for (Integer run = Integer(0); run < op::floor_divide(T + run_length - Integer(1), run_length); ++run) {
        if (!team.share(Integer(0), S, [&](Integer place_2) {
            Real h_element = h[place_2];
            taped_h.set(run * S + place_2, h_element);
            run_h.set(place_2, h_element);
            return true;
        })) return false;
        for (Integer turn = Integer(0); turn < op::minimum(run_length, T - run * run_length); ++turn) {
            Integer t = run * run_length + turn;
            if (!team.share(Integer(0), S, [&](Integer s) {
                Real delta_value = delta[((sample * items + batch) * T + t) * D + d];
                run_h.set(s, op::exp(delta_value * a[(sample * D + d) * S + s]) * run_h[s] + delta_value * x[((sample * items + batch) * T + t) * D + d] * b[((sample * items + batch) * T + t) * S + s]);
                return true;
            })) return false;
        }
        if (!team.share(Integer(0), S, [&](Integer place_3) {
            h.set(place_3, run_h[place_3]);
            return true;
        })) return false;
    }
    if (!team.share(Integer(0), S, [&](Integer place_4) {
        d_h.set(place_4, Real(0.0));
        return true;
    })) return false;
    for (Integer run = op::floor_divide(T + run_length - Integer(1), run_length) - Integer(1); run >= Integer(0); --run) {
        if (!team.share(Integer(0), S, [&](Integer place_2) {
            run_h.set(place_2, taped_h[run * S + place_2]);
            return true;
        })) return false;
        for (Integer turn = Integer(0); turn < op::minimum(run_length, T - run * run_length); ++turn) {
            Integer t = run * run_length + turn;
            if (!team.share(Integer(0), S, [&](Integer s) {
                Real delta_value = delta[((sample * items + batch) * T + t) * D + d];
                Real h_value = run_h[s];
                taped_run_h.set(turn * S + s, h_value);
                run_h.set(s, op::exp(delta_value * a[(sample * D + d) * S + s]) * h_value + delta_value * x[((sample * items + batch) * T + t) * D + d] * b[((sample * items + batch) * T + t) * S + s]);
                return true;
            })) return false;
            if (!team.share(Integer(0), S, [&](Integer s_2) {
                taped_run_h_2.set(turn * S + s_2, run_h[s_2]);
                return true;
            })) return false;
        }
        if (!team.share(Integer(0), S, [&](Integer place_5) {
            d_run_h.set(place_5, Real(0.0));
            return true;
        })) return false;
        if (!team.share(Integer(0), S, [&](Integer place_3) {
            Real d_h_value = d_h[place_3];
            d_h.set(place_3, Real(0.0));
            d_run_h.add(place_3, d_h_value);
            return true;
        })) return false;
        for (Integer turn = op::minimum(run_length, T - run * run_length) - Integer(1); turn >= Integer(0); --turn) {
            Integer t = run * run_length + turn;
            Real grad_out_value = grad_out_2[((sample * items + batch) * T + t) * D + d];
            if (!team.share(Integer(0), S, [&](Integer s_2) {
                Real d_h_value_2 = grad_out_value * c[((sample * items + batch) * T + t) * S + s_2];
                Real d_c_value = grad_out_value * taped_run_h_2[turn * S + s_2];
                c_grad_2.add(((sample * items + batch) * T + t) * S + s_2, d_c_value);
                d_run_h.add(s_2, d_h_value_2);
                return true;
            })) return false;
            Real x_grad_total = Real(0.0);
            Real delta_grad_total = Real(0.0);
            x_grad_total = team.split(x_grad_total);
            delta_grad_total = team.split(delta_grad_total);
            if (!team.share(Integer(0), S, [&](Integer s) {
                Real delta_value = delta[((sample * items + batch) * T + t) * D + d];
                Real a_value = a[(sample * D + d) * S + s];
                Real h_value = taped_run_h[turn * S + s];
                Real x_value = x[((sample * items + batch) * T + t) * D + d];
                Real b_value = b[((sample * items + batch) * T + t) * S + s];
                Real d_run_h_value = d_run_h[s];
                d_run_h.set(s, Real(0.0));
                bool is_equal = d_run_h_value == Real(0.0);
                Real product_slope = op::exp(delta_value * a_value);
                Real product = d_run_h_value * (a_value * product_slope * h_value + x_value * b_value);
                Real d_delta_value = op::where(op::bit_and(is_equal, product != product), Real(0.0), product);
                Real product_2 = d_run_h_value * delta_value;
                Real product_3 = product_2 * product_slope * h_value;
                Real d_a_value = op::where(op::bit_and(is_equal, product_3 != product_3), Real(0.0), product_3);
                Real product_4 = d_run_h_value * product_slope;
                Real d_h_value_3 = op::where(op::bit_and(is_equal, product_4 != product_4), Real(0.0), product_4);
                Real d_x_value = product_2 * b_value;
                Real d_b_value = product_2 * x_value;
                b_grad_2.add(((sample * items + batch) * T + t) * S + s, d_b_value);
                x_grad_total += d_x_value;
                d_run_h.add(s, d_h_value_3);
                a_grad_2.add((sample * D + d) * S + s, d_a_value);
                delta_grad_total += d_delta_value;
                return true;
            })) return false;
            x_grad_total = team.add(x_grad_total);
            delta_grad_total = team.add(delta_grad_total);
            team.alone([&] { x_grad_2.add(((sample * items + batch) * T + t) * D + d, x_grad_total); });
            team.alone([&] { delta_grad_2.add(((sample * items + batch) * T + t) * D + d, delta_grad_total); });
        }
        if (!team.share(Integer(0), S, [&](Integer place_2) {
            d_h.add(place_2, d_run_h[place_2]);
            return true;
        })) return false;
    }
    """


@loop_kernel(near=(1,), sums={"d_a": (1,), "d_b": (2,), "d_c": (2,)})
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
    taped_h: Joint[float],
    taped_d_h: Joint[float],
    taped_h_2: Joint[float],
    taped_h_3: Joint[float],
    h: Joint[float],
    d_h: Joint[float],
    d_taped_h: Joint[float],
    d_taped_h_2: Joint[float],
    d_h_2: Joint[float],
    d_d_h: Joint[float],
) -> str:
    return """
    if (!team.share(Integer(0), S, [&](Integer place) {
        h.set(place, Real(0.0));
        return true;
    })) return false;
    if (!team.share(Integer(0), S, [&](Integer s) {
        #pragma unroll 32
        for (Integer t = Integer(0); t < T; ++t) {
            Real delta_value = delta[((sample * items + batch) * T + t) * D + d];
            Real h_value = h[s];
            taped_h.set(t * S + s, h_value);
            taped_h_2.set(t * S + s, h_value);
            h.set(s, op::exp(delta_value * a[(sample * D + d) * S + s]) * h_value + delta_value * x[((sample * items + batch) * T + t) * D + d] * b[((sample * items + batch) * T + t) * S + s]);
            taped_h_3.set(t * S + s, h[s]);
        }
        return true;
    })) return false;
    if (!team.share(Integer(0), S, [&](Integer place_2) {
        d_h.set(place_2, Real(0.0));
        return true;
    })) return false;
    if (!team.share(Integer(0), S, [&](Integer s_2) {
        #pragma unroll 16
        for (Integer t = T - Integer(1); t >= Integer(0); --t) {
            Real d_h_value = grad_out[((sample * items + batch) * T + t) * D + d] * c[((sample * items + batch) * T + t) * S + s_2];
            d_h.add(s_2, d_h_value);
            Real d_h_value_2 = d_h[s_2];
            taped_d_h.set(t * S + s_2, d_h_value_2);
            d_h.set(s_2, Real(0.0));
            Real product = d_h_value_2 * op::exp(delta[((sample * items + batch) * T + t) * D + d] * a[(sample * D + d) * S + s_2]);
            Real d_h_value_3 = op::where(op::bit_and(d_h_value_2 == Real(0.0), product != product), Real(0.0), product);
            d_h.add(s_2, d_h_value_3);
        }
        return true;
    })) return false;
    if (!team.share(Integer(0), T * S, [&](Integer place_3) {
        d_taped_h.set(place_3, Real(0.0));
        return true;
    })) return false;
    if (!team.share(Integer(0), T * S, [&](Integer place_4) {
        d_taped_h_2.set(place_4, Real(0.0));
        return true;
    })) return false;
    if (!team.share(Integer(0), S, [&](Integer place_5) {
        d_h_2.set(place_5, Real(0.0));
        return true;
    })) return false;
    if (!team.share(Integer(0), S, [&](Integer place_6) {
        d_d_h.set(place_6, Real(0.0));
        return true;
    })) return false;
    for (Integer t = Integer(0); t < T; ++t) {
        Real grad_out_value = grad_out[((sample * items + batch) * T + t) * D + d];
        Real d_grad_out_value = Real(0.0);
        Real d_x_total = Real(0.0);
        Real d_delta_total = Real(0.0);
        d_x_total = team.split(d_x_total);
        d_delta_total = team.split(d_delta_total);
        if (!team.share(Integer(0), S, [&](Integer s) {
            Real delta_value = delta[((sample * items + batch) * T + t) * D + d];
            Real a_value = a[(sample * D + d) * S + s];
            Real h_value = taped_h_2[t * S + s];
            Real x_value = x[((sample * items + batch) * T + t) * D + d];
            Real b_value = b[((sample * items + batch) * T + t) * S + s];
            Real d_h_value_2 = taped_d_h[t * S + s];
            Real grad_delta_grad_value = grad_delta_grad[((sample * items + batch) * T + t) * D + d];
            Real grad_a_grad_value = grad_a_grad[(sample * D + d) * S + s];
            Real d_d_h_value = d_d_h[s];
            Real grad_x_grad_value = grad_x_grad[((sample * items + batch) * T + t) * D + d];
            Real grad_b_grad_value = grad_b_grad[((sample * items + batch) * T + t) * S + s];
            Real product_2 = grad_b_grad_value * d_h_value_2;
            Real d_delta_value = product_2 * x_value;
            Real d_x_value = product_2 * delta_value;
            Real d_d_h_value_2 = grad_b_grad_value * delta_value * x_value;
            Real product_3 = grad_x_grad_value * d_h_value_2;
            Real d_delta_value_2 = d_delta_value + product_3 * b_value;
            Real d_b_value = product_3 * delta_value;
            Real d_d_h_value_3 = d_d_h_value_2 + grad_x_grad_value * delta_value * b_value;
            bool is_equal = d_d_h_value == Real(0.0);
            bool is_equal_2 = d_h_value_2 == Real(0.0);
            Real product_slope = op::exp(delta_value * a_value);
            Real product_4 = d_h_value_2 * product_slope;
            bool both = op::bit_and(is_equal_2, product_4 != product_4);
            Real chosen = op::where(both, Real(0.0), d_d_h_value * a_value * product_slope * d_h_value_2);
            Real d_delta_value_3 = d_delta_value_2 + op::where(op::bit_and(is_equal, chosen != chosen), Real(0.0), chosen);
            Real chosen_2 = op::where(both, Real(0.0), d_d_h_value * delta_value * product_slope * d_h_value_2);
            Real d_a_value = op::where(op::bit_and(is_equal, chosen_2 != chosen_2), Real(0.0), chosen_2);
            Real chosen_3 = op::where(both, Real(0.0), d_d_h_value * product_slope);
            Real d_d_h_value_4 = d_d_h_value_3 + op::where(op::bit_and(is_equal, chosen_3 != chosen_3), Real(0.0), chosen_3);
            bool is_equal_3 = grad_a_grad_value == Real(0.0);
            Real product_5 = d_h_value_2 * delta_value * product_slope * h_value;
            bool both_2 = op::bit_and(is_equal_2, product_5 != product_5);
            Real exp_slope = a_value * product_slope;
            Real chosen_4 = op::where(both_2, Real(0.0), grad_a_grad_value * (product_4 + exp_slope * d_h_value_2 * delta_value) * h_value);
            Real d_delta_value_4 = d_delta_value_3 + op::where(op::bit_and(is_equal_3, chosen_4 != chosen_4), Real(0.0), chosen_4);
            Real product_6 = grad_a_grad_value * delta_value * product_slope;
            Real chosen_5 = op::where(both_2, Real(0.0), product_6 * d_h_value_2 * delta_value * h_value);
            Real d_a_value_2 = d_a_value + op::where(op::bit_and(is_equal_3, chosen_5 != chosen_5), Real(0.0), chosen_5);
            Real chosen_6 = op::where(both_2, Real(0.0), grad_a_grad_value * d_h_value_2 * delta_value * product_slope);
            Real d_h_value_4 = op::where(op::bit_and(is_equal_3, chosen_6 != chosen_6), Real(0.0), chosen_6);
            Real chosen_7 = op::where(both_2, Real(0.0), product_6 * h_value);
            Real d_d_h_value_5 = d_d_h_value_4 + op::where(op::bit_and(is_equal_3, chosen_7 != chosen_7), Real(0.0), chosen_7);
            bool is_equal_4 = grad_delta_grad_value == Real(0.0);
            Real total_slope = exp_slope * h_value + x_value * b_value;
            Real product_7 = d_h_value_2 * total_slope;
            bool both_3 = op::bit_and(is_equal_2, product_7 != product_7);
            Real product_8 = grad_delta_grad_value * a_value * product_slope;
            Real chosen_8 = op::where(both_3, Real(0.0), product_8 * a_value * h_value * d_h_value_2);
            Real d_delta_value_5 = d_delta_value_4 + op::where(op::bit_and(is_equal_4, chosen_8 != chosen_8), Real(0.0), chosen_8);
            Real chosen_9 = op::where(both_3, Real(0.0), grad_delta_grad_value * (product_slope + delta_value * product_slope * a_value) * h_value * d_h_value_2);
            Real d_a_value_3 = d_a_value_2 + op::where(op::bit_and(is_equal_4, chosen_9 != chosen_9), Real(0.0), chosen_9);
            Real chosen_10 = op::where(both_3, Real(0.0), product_8 * d_h_value_2);
            Real d_h_value_5 = d_h_value_4 + op::where(op::bit_and(is_equal_4, chosen_10 != chosen_10), Real(0.0), chosen_10);
            Real chosen_11 = op::where(both_3, Real(0.0), grad_delta_grad_value * b_value * d_h_value_2);
            Real d_x_value_2 = d_x_value + op::where(op::bit_and(is_equal_4, chosen_11 != chosen_11), Real(0.0), chosen_11);
            Real chosen_12 = op::where(both_3, Real(0.0), grad_delta_grad_value * x_value * d_h_value_2);
            Real d_b_value_2 = d_b_value + op::where(op::bit_and(is_equal_4, chosen_12 != chosen_12), Real(0.0), chosen_12);
            Real chosen_13 = op::where(both_3, Real(0.0), grad_delta_grad_value * total_slope);
            Real d_d_h_value_6 = d_d_h_value_5 + op::where(op::bit_and(is_equal_4, chosen_13 != chosen_13), Real(0.0), chosen_13);
            d_d_h.set(s, Real(0.0));
            d_d_h.add(s, d_d_h_value_6);
            d_b.add(((sample * items + batch) * T + t) * S + s, d_b_value_2);
            d_x_total += d_x_value_2;
            d_taped_h.add(t * S + s, d_h_value_5);
            d_a.add((sample * D + d) * S + s, d_a_value_3);
            d_delta_total += d_delta_value_5;
            return true;
        })) return false;
        d_x_total = team.add(d_x_total);
        d_delta_total = team.add(d_delta_total);
        team.alone([&] { d_x.add(((sample * items + batch) * T + t) * D + d, d_x_total); });
        team.alone([&] { d_delta.add(((sample * items + batch) * T + t) * D + d, d_delta_total); });
        d_grad_out_value = team.split(d_grad_out_value);
        if (!team.share(Integer(0), S, [&](Integer s_2) {
            Real d_d_h_value_7 = d_d_h[s_2];
            Real grad_c_grad_value = grad_c_grad[((sample * items + batch) * T + t) * S + s_2];
            Real d_h_value_6 = grad_c_grad_value * grad_out_value;
            d_grad_out_value += grad_c_grad_value * taped_h_3[t * S + s_2];
            Real d_c_value = d_d_h_value_7 * grad_out_value;
            d_grad_out_value += d_d_h_value_7 * c[((sample * items + batch) * T + t) * S + s_2];
            d_c.add(((sample * items + batch) * T + t) * S + s_2, d_c_value);
            d_taped_h_2.add(t * S + s_2, d_h_value_6);
            return true;
        })) return false;
        d_grad_out_value = team.add(d_grad_out_value);
        team.alone([&] { d_grad_out.set(((sample * items + batch) * T + t) * D + d, d_grad_out_value); });
    }
    for (Integer s_2 = Integer(0); s_2 < S; ++s_2) {
        Real d_a_total = Real(0.0);
        #pragma unroll 16
        for (Integer t = T - Integer(1); t >= Integer(0); --t) {
            team.alone([&] { d_h_2.add(s_2, d_taped_h_2[t * S + s_2]); });
            Real delta_value = delta[((sample * items + batch) * T + t) * D + d];
            Real a_value = a[(sample * D + d) * S + s_2];
            Real h_value = taped_h[t * S + s_2];
            Real x_value = x[((sample * items + batch) * T + t) * D + d];
            Real b_value = b[((sample * items + batch) * T + t) * S + s_2];
            Real d_h_value_7 = d_h_2[s_2];
            team.alone([&] { d_h_2.set(s_2, Real(0.0)); });
            bool is_equal_5 = d_h_value_7 == Real(0.0);
            Real product_slope_2 = op::exp(delta_value * a_value);
            Real product_9 = d_h_value_7 * (a_value * product_slope_2 * h_value + x_value * b_value);
            Real d_delta_value_6 = op::where(op::bit_and(is_equal_5, product_9 != product_9), Real(0.0), product_9);
            Real product_10 = d_h_value_7 * delta_value;
            Real product_11 = product_10 * product_slope_2 * h_value;
            Real d_a_value_4 = op::where(op::bit_and(is_equal_5, product_11 != product_11), Real(0.0), product_11);
            Real product_12 = d_h_value_7 * product_slope_2;
            Real d_h_value_8 = op::where(op::bit_and(is_equal_5, product_12 != product_12), Real(0.0), product_12);
            Real d_x_value_3 = product_10 * b_value;
            Real d_b_value_3 = product_10 * x_value;
            team.alone([&] { d_b.add(((sample * items + batch) * T + t) * S + s_2, d_b_value_3); });
            team.alone([&] { d_x.add(((sample * items + batch) * T + t) * D + d, d_x_value_3); });
            Real d_h_value_9 = d_h_value_8 + d_taped_h[t * S + s_2];
            team.alone([&] { d_h_2.add(s_2, d_h_value_9); });
            d_a_total += d_a_value_4;
            team.alone([&] { d_delta.add(((sample * items + batch) * T + t) * D + d, d_delta_value_6); });
        }
        team.alone([&] { d_a.add((sample * D + d) * S + s_2, d_a_total); });
    }
    """


class SequencesKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def selective_scan(
        self, x: DeviceArray, delta: DeviceArray, a: DeviceArray, b: DeviceArray, c: DeviceArray
    ) -> DeviceArray:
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
            work, (samples, items, D), items, T, D, S, x, delta, a, b, c, out, S, width=S
        )
        return work.result(out, *vmap_shape, *batch_shape, T, D)

    def selective_scan__backward(
        self,
        wanted: Wanted,
        grad_out_2: DeviceArray,
        x: DeviceArray,
        delta: DeviceArray,
        a: DeviceArray,
        b: DeviceArray,
        c: DeviceArray,
    ) -> Gradients[DeviceArray]:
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
            width=S,
        )
        return work.gradients(x_grad_2, delta_grad_2, a_grad_2, b_grad_2, c_grad_2)

    def selective_scan__second(
        self,
        wanted: Wanted,
        grad_x_grad: DeviceArray | None,
        grad_delta_grad: DeviceArray | None,
        grad_a_grad: DeviceArray | None,
        grad_b_grad: DeviceArray | None,
        grad_c_grad: DeviceArray | None,
        grad_out: DeviceArray,
        x: DeviceArray,
        delta: DeviceArray,
        a: DeviceArray,
        b: DeviceArray,
        c: DeviceArray,
    ) -> Gradients[DeviceArray]:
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
            width=S,
        )
        return work.gradients(d_grad_out, d_x, d_delta, d_a, d_b, d_c)

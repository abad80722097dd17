"""The numba kernels for the sequences ops."""

from __future__ import annotations

import math

from framework.backends.loops import Own, Place, Read, Write
from framework.backends.numba import vmath
from framework.backends.numba.grids.kernels import Loops, Real, loop_kernel
from framework.backends.numba.grids.vectorising import lanes_are_apart
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@loop_kernel()
def selective_scan__loop(
    real: Real,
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
) -> int:
    for place in range(S):
        h[place] = real(0)
    for t in range(T):
        for s in range(S):
            delta_value = delta[((sample * items + batch) * T + t) * D + d]
            h[s] = (
                vmath.exp(delta_value * a[(sample * D + d) * S + s]) * h[s]
                + delta_value
                * x[((sample * items + batch) * T + t) * D + d]
                * b[((sample * items + batch) * T + t) * S + s]
            )
        total = real(0)
        for s_2 in range(S):
            total = vmath.running_sum(
                total, h[s_2] * c[((sample * items + batch) * T + t) * S + s_2]
            )
        out[((sample * items + batch) * T + t) * D + d] = total
    return 0


@loop_kernel(sums={"a_grad_2": (1,), "c_grad_2": (2,), "b_grad_2": (2,)})
def selective_scan__loop_backward(
    real: Real,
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
) -> int:
    for place in range(S):
        h[place] = real(0)
    for run in range(vmath.floor_divide(T + run_length - 1, run_length)):
        for place_2 in range(S):
            h_element = h[place_2]
            taped_h[run * S + place_2] = h_element
            run_h[place_2] = h_element
        for turn in range(vmath.minimum(run_length, T - run * run_length)):
            t = run * run_length + turn
            for s in range(S):
                delta_value = delta[((sample * items + batch) * T + t) * D + d]
                run_h[s] = (
                    vmath.exp(delta_value * a[(sample * D + d) * S + s]) * run_h[s]
                    + delta_value
                    * x[((sample * items + batch) * T + t) * D + d]
                    * b[((sample * items + batch) * T + t) * S + s]
                )
        for place_3 in range(S):
            h[place_3] = run_h[place_3]
    for place_4 in range(S):
        d_h[place_4] = real(0)
    for run in range(vmath.floor_divide(T + run_length - 1, run_length) - 1, -1, -1):
        for place_2 in range(S):
            run_h[place_2] = taped_h[run * S + place_2]
        for turn in range(vmath.minimum(run_length, T - run * run_length)):
            t = run * run_length + turn
            for s in range(S):
                delta_value = delta[((sample * items + batch) * T + t) * D + d]
                h_value = run_h[s]
                taped_run_h[turn * S + s] = h_value
                run_h[s] = (
                    vmath.exp(delta_value * a[(sample * D + d) * S + s]) * h_value
                    + delta_value
                    * x[((sample * items + batch) * T + t) * D + d]
                    * b[((sample * items + batch) * T + t) * S + s]
                )
            for s_2 in range(S):
                taped_run_h_2[turn * S + s_2] = run_h[s_2]
        for place_5 in range(S):
            d_run_h[place_5] = real(0)
        for place_3 in range(S):
            d_h_value = d_h[place_3]
            d_h[place_3] = real(0)
            d_run_h[place_3] += d_h_value
        for turn in range(vmath.minimum(run_length, T - run * run_length) - 1, -1, -1):
            t = run * run_length + turn
            grad_out_value = grad_out_2[((sample * items + batch) * T + t) * D + d]
            for s_2 in range(S):
                d_h_value_2 = grad_out_value * c[((sample * items + batch) * T + t) * S + s_2]
                d_c_value = grad_out_value * taped_run_h_2[turn * S + s_2]
                c_grad_2[((sample * items + batch) * T + t) * S + s_2] += d_c_value
                d_run_h[s_2] += d_h_value_2
            x_grad_total = real(0)
            delta_grad_total = real(0)
            for s in range(S):
                delta_value = delta[((sample * items + batch) * T + t) * D + d]
                a_value = a[(sample * D + d) * S + s]
                h_value = taped_run_h[turn * S + s]
                x_value = x[((sample * items + batch) * T + t) * D + d]
                b_value = b[((sample * items + batch) * T + t) * S + s]
                d_run_h_value = d_run_h[s]
                d_run_h[s] = real(0)
                is_equal = d_run_h_value == real(0)
                product_slope = vmath.exp(delta_value * a_value)
                product = d_run_h_value * (a_value * product_slope * h_value + x_value * b_value)
                d_delta_value = vmath.where(is_equal & (product != product), real(0), product)
                product_2 = d_run_h_value * delta_value
                product_3 = product_2 * product_slope * h_value
                d_a_value = vmath.where(is_equal & (product_3 != product_3), real(0), product_3)
                product_4 = d_run_h_value * product_slope
                d_h_value_3 = vmath.where(is_equal & (product_4 != product_4), real(0), product_4)
                d_x_value = product_2 * b_value
                d_b_value = product_2 * x_value
                b_grad_2[((sample * items + batch) * T + t) * S + s] += d_b_value
                x_grad_total = vmath.running_sum(x_grad_total, d_x_value)
                d_run_h[s] += d_h_value_3
                a_grad_2[(sample * D + d) * S + s] += d_a_value
                delta_grad_total = vmath.running_sum(delta_grad_total, d_delta_value)
            x_grad_2[((sample * items + batch) * T + t) * D + d] += x_grad_total
            delta_grad_2[((sample * items + batch) * T + t) * D + d] += delta_grad_total
        for place_2 in range(S):
            d_h[place_2] += d_run_h[place_2]
    return 0


@loop_kernel(sums={"d_a": (1,), "d_b": (2,), "d_c": (2,)})
def selective_scan__loop_second(
    real: Real,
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
    d_a_total: Own[float],
) -> int:
    for place in range(S):
        h[place] = real(0)
    if S > 0:
        for t in range(T):
            delta_value = delta[((sample * items + batch) * T + t) * D + d]
            x_value = x[((sample * items + batch) * T + t) * D + d]
            for lane in range(S):
                lanes_are_apart()
                s = lane
                h_value = h[s]
                taped_h[t * S + s] = h_value
                taped_h_2[t * S + s] = h_value
                h[s] = (
                    vmath.exp(delta_value * a[(sample * D + d) * S + s]) * h_value
                    + delta_value * x_value * b[((sample * items + batch) * T + t) * S + s]
                )
                taped_h_3[t * S + s] = h[s]
    for place_2 in range(S):
        d_h[place_2] = real(0)
    if S > 0:
        for t in range(T - 1, -1, -1):
            grad_out_value = grad_out[((sample * items + batch) * T + t) * D + d]
            delta_value = delta[((sample * items + batch) * T + t) * D + d]
            for lane_2 in range(S):
                lanes_are_apart()
                s_2 = lane_2
                d_h_value = grad_out_value * c[((sample * items + batch) * T + t) * S + s_2]
                d_h[s_2] += d_h_value
                d_h_value_2 = d_h[s_2]
                taped_d_h[t * S + s_2] = d_h_value_2
                d_h[s_2] = real(0)
                product = d_h_value_2 * vmath.exp(delta_value * a[(sample * D + d) * S + s_2])
                d_h_value_3 = vmath.where(
                    (d_h_value_2 == real(0)) & (product != product), real(0), product
                )
                d_h[s_2] += d_h_value_3
    for place_3 in range(T * S):
        d_taped_h[place_3] = real(0)
    for place_4 in range(T * S):
        d_taped_h_2[place_4] = real(0)
    for place_5 in range(S):
        d_h_2[place_5] = real(0)
    for place_6 in range(S):
        d_d_h[place_6] = real(0)
    for t in range(T):
        grad_out_value = grad_out[((sample * items + batch) * T + t) * D + d]
        d_grad_out_value = real(0)
        d_x_total = real(0)
        d_delta_total = real(0)
        for s in range(S):
            delta_value = delta[((sample * items + batch) * T + t) * D + d]
            a_value = a[(sample * D + d) * S + s]
            h_value = taped_h_2[t * S + s]
            x_value = x[((sample * items + batch) * T + t) * D + d]
            b_value = b[((sample * items + batch) * T + t) * S + s]
            d_h_value_2 = taped_d_h[t * S + s]
            grad_delta_grad_value = grad_delta_grad[((sample * items + batch) * T + t) * D + d]
            grad_a_grad_value = grad_a_grad[(sample * D + d) * S + s]
            d_d_h_value = d_d_h[s]
            grad_x_grad_value = grad_x_grad[((sample * items + batch) * T + t) * D + d]
            grad_b_grad_value = grad_b_grad[((sample * items + batch) * T + t) * S + s]
            product_2 = grad_b_grad_value * d_h_value_2
            d_delta_value = product_2 * x_value
            d_x_value = product_2 * delta_value
            d_d_h_value_2 = grad_b_grad_value * delta_value * x_value
            product_3 = grad_x_grad_value * d_h_value_2
            d_delta_value_2 = d_delta_value + product_3 * b_value
            d_b_value = product_3 * delta_value
            d_d_h_value_3 = d_d_h_value_2 + grad_x_grad_value * delta_value * b_value
            is_equal = d_d_h_value == real(0)
            is_equal_2 = d_h_value_2 == real(0)
            product_slope = vmath.exp(delta_value * a_value)
            product_4 = d_h_value_2 * product_slope
            both = is_equal_2 & (product_4 != product_4)
            chosen = vmath.where(both, real(0), d_d_h_value * a_value * product_slope * d_h_value_2)
            d_delta_value_3 = d_delta_value_2 + vmath.where(
                is_equal & (chosen != chosen), real(0), chosen
            )
            chosen_2 = vmath.where(
                both, real(0), d_d_h_value * delta_value * product_slope * d_h_value_2
            )
            d_a_value = vmath.where(is_equal & (chosen_2 != chosen_2), real(0), chosen_2)
            chosen_3 = vmath.where(both, real(0), d_d_h_value * product_slope)
            d_d_h_value_4 = d_d_h_value_3 + vmath.where(
                is_equal & (chosen_3 != chosen_3), real(0), chosen_3
            )
            is_equal_3 = grad_a_grad_value == real(0)
            product_5 = d_h_value_2 * delta_value * product_slope * h_value
            both_2 = is_equal_2 & (product_5 != product_5)
            exp_slope = a_value * product_slope
            chosen_4 = vmath.where(
                both_2,
                real(0),
                grad_a_grad_value * (product_4 + exp_slope * d_h_value_2 * delta_value) * h_value,
            )
            d_delta_value_4 = d_delta_value_3 + vmath.where(
                is_equal_3 & (chosen_4 != chosen_4), real(0), chosen_4
            )
            product_6 = grad_a_grad_value * delta_value * product_slope
            chosen_5 = vmath.where(both_2, real(0), product_6 * d_h_value_2 * delta_value * h_value)
            d_a_value_2 = d_a_value + vmath.where(
                is_equal_3 & (chosen_5 != chosen_5), real(0), chosen_5
            )
            chosen_6 = vmath.where(
                both_2, real(0), grad_a_grad_value * d_h_value_2 * delta_value * product_slope
            )
            d_h_value_4 = vmath.where(is_equal_3 & (chosen_6 != chosen_6), real(0), chosen_6)
            chosen_7 = vmath.where(both_2, real(0), product_6 * h_value)
            d_d_h_value_5 = d_d_h_value_4 + vmath.where(
                is_equal_3 & (chosen_7 != chosen_7), real(0), chosen_7
            )
            is_equal_4 = grad_delta_grad_value == real(0)
            total_slope = exp_slope * h_value + x_value * b_value
            product_7 = d_h_value_2 * total_slope
            both_3 = is_equal_2 & (product_7 != product_7)
            product_8 = grad_delta_grad_value * a_value * product_slope
            chosen_8 = vmath.where(both_3, real(0), product_8 * a_value * h_value * d_h_value_2)
            d_delta_value_5 = d_delta_value_4 + vmath.where(
                is_equal_4 & (chosen_8 != chosen_8), real(0), chosen_8
            )
            chosen_9 = vmath.where(
                both_3,
                real(0),
                grad_delta_grad_value
                * (product_slope + delta_value * product_slope * a_value)
                * h_value
                * d_h_value_2,
            )
            d_a_value_3 = d_a_value_2 + vmath.where(
                is_equal_4 & (chosen_9 != chosen_9), real(0), chosen_9
            )
            chosen_10 = vmath.where(both_3, real(0), product_8 * d_h_value_2)
            d_h_value_5 = d_h_value_4 + vmath.where(
                is_equal_4 & (chosen_10 != chosen_10), real(0), chosen_10
            )
            chosen_11 = vmath.where(both_3, real(0), grad_delta_grad_value * b_value * d_h_value_2)
            d_x_value_2 = d_x_value + vmath.where(
                is_equal_4 & (chosen_11 != chosen_11), real(0), chosen_11
            )
            chosen_12 = vmath.where(both_3, real(0), grad_delta_grad_value * x_value * d_h_value_2)
            d_b_value_2 = d_b_value + vmath.where(
                is_equal_4 & (chosen_12 != chosen_12), real(0), chosen_12
            )
            chosen_13 = vmath.where(both_3, real(0), grad_delta_grad_value * total_slope)
            d_d_h_value_6 = d_d_h_value_5 + vmath.where(
                is_equal_4 & (chosen_13 != chosen_13), real(0), chosen_13
            )
            d_d_h[s] = real(0)
            d_d_h[s] += d_d_h_value_6
            d_b[((sample * items + batch) * T + t) * S + s] += d_b_value_2
            d_x_total = vmath.running_sum(d_x_total, d_x_value_2)
            d_taped_h[t * S + s] += d_h_value_5
            d_a[(sample * D + d) * S + s] += d_a_value_3
            d_delta_total = vmath.running_sum(d_delta_total, d_delta_value_5)
        d_x[((sample * items + batch) * T + t) * D + d] += d_x_total
        d_delta[((sample * items + batch) * T + t) * D + d] += d_delta_total
        for s_2 in range(S):
            d_d_h_value_7 = d_d_h[s_2]
            grad_c_grad_value = grad_c_grad[((sample * items + batch) * T + t) * S + s_2]
            d_h_value_6 = grad_c_grad_value * grad_out_value
            d_grad_out_value = vmath.running_sum(
                d_grad_out_value, grad_c_grad_value * taped_h_3[t * S + s_2]
            )
            d_c_value = d_d_h_value_7 * grad_out_value
            d_grad_out_value = vmath.running_sum(
                d_grad_out_value, d_d_h_value_7 * c[((sample * items + batch) * T + t) * S + s_2]
            )
            d_c[((sample * items + batch) * T + t) * S + s_2] += d_c_value
            d_taped_h_2[t * S + s_2] += d_h_value_6
        d_grad_out[((sample * items + batch) * T + t) * D + d] = d_grad_out_value
    if S > 0:
        for lane_3 in range(S):
            lanes_are_apart()
            d_a_total[lane_3] = real(0)
        for t in range(T - 1, -1, -1):
            delta_value = delta[((sample * items + batch) * T + t) * D + d]
            x_value = x[((sample * items + batch) * T + t) * D + d]
            d_x_total_2 = real(0)
            d_delta_total_2 = real(0)
            for lane_3 in range(S):
                lanes_are_apart()
                s_2 = lane_3
                d_h_2[s_2] += d_taped_h_2[t * S + s_2]
                a_value = a[(sample * D + d) * S + s_2]
                h_value = taped_h[t * S + s_2]
                b_value = b[((sample * items + batch) * T + t) * S + s_2]
                d_h_value_7 = d_h_2[s_2]
                d_h_2[s_2] = real(0)
                is_equal_5 = d_h_value_7 == real(0)
                product_slope_2 = vmath.exp(delta_value * a_value)
                product_9 = d_h_value_7 * (a_value * product_slope_2 * h_value + x_value * b_value)
                d_delta_value_6 = vmath.where(
                    is_equal_5 & (product_9 != product_9), real(0), product_9
                )
                product_10 = d_h_value_7 * delta_value
                product_11 = product_10 * product_slope_2 * h_value
                d_a_value_4 = vmath.where(
                    is_equal_5 & (product_11 != product_11), real(0), product_11
                )
                product_12 = d_h_value_7 * product_slope_2
                d_h_value_8 = vmath.where(
                    is_equal_5 & (product_12 != product_12), real(0), product_12
                )
                d_x_value_3 = product_10 * b_value
                d_b_value_3 = product_10 * x_value
                d_b[((sample * items + batch) * T + t) * S + s_2] += d_b_value_3
                d_x_total_2 = vmath.running_sum(d_x_total_2, d_x_value_3)
                d_h_value_9 = d_h_value_8 + d_taped_h[t * S + s_2]
                d_h_2[s_2] += d_h_value_9
                d_a_total[lane_3] += d_a_value_4
                d_delta_total_2 = vmath.running_sum(d_delta_total_2, d_delta_value_6)
            d_x[((sample * items + batch) * T + t) * D + d] += d_x_total_2
            d_delta[((sample * items + batch) * T + t) * D + d] += d_delta_total_2
        for lane_3 in range(S):
            lanes_are_apart()
            s_2 = lane_3
            d_a[(sample * D + d) * S + s_2] += d_a_total[lane_3]
    return 0


class SequencesKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def selective_scan(self, x: Array, delta: Array, a: Array, b: Array, c: Array) -> Array:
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
        grad_out_2: Array,
        x: Array,
        delta: Array,
        a: Array,
        b: Array,
        c: Array,
    ) -> Gradients[Array]:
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
        grad_x_grad: Array | None,
        grad_delta_grad: Array | None,
        grad_a_grad: Array | None,
        grad_b_grad: Array | None,
        grad_c_grad: Array | None,
        grad_out: Array,
        x: Array,
        delta: Array,
        a: Array,
        b: Array,
        c: Array,
    ) -> Gradients[Array]:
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
            S,
        )
        return work.gradients(d_grad_out, d_x, d_delta, d_a, d_b, d_c)

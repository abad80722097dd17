"""The numpy kernels for the sequences ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.array_loops import Lanes, Own, Place, Read, Write
from framework.backends.numpy.runtime.loops import Loops, loop_kernel
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@loop_kernel()
def selective_scan__loop(
    lanes: Lanes,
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
) -> None:
    h.clear()
    for t in lanes.along(0, T):
        for s in lanes.across(0, S):
            delta_value = delta[((sample * items + batch) * T + t) * D + d]
            h[s] = (
                np.exp(delta_value * a[(sample * D + d) * S + s]) * h[s]
                + delta_value
                * x[((sample * items + batch) * T + t) * D + d]
                * b[((sample * items + batch) * T + t) * S + s]
            )
        total = lanes.cell(np.asarray(0, lanes.real))
        for s_2 in lanes.across(0, S):
            total.combine("add", h[s_2] * c[((sample * items + batch) * T + t) * S + s_2])
        out[((sample * items + batch) * T + t) * D + d] = total.value


@loop_kernel()
def selective_scan__loop_backward(
    lanes: Lanes,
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
) -> None:
    taped_h.clear()
    h.clear()
    for run in lanes.along(0, np.floor_divide(T + run_length - 1, run_length)):
        run_h.clear()
        for place in lanes.across(0, S):
            h_element = h[place]
            taped_h[run * S + place] = h_element
            run_h[place] = h_element
        for turn in lanes.along(0, np.minimum(run_length, T - run * run_length)):
            t = run * run_length + turn
            for s in lanes.across(0, S):
                delta_value = delta[((sample * items + batch) * T + t) * D + d]
                run_h[s] = (
                    np.exp(delta_value * a[(sample * D + d) * S + s]) * run_h[s]
                    + delta_value
                    * x[((sample * items + batch) * T + t) * D + d]
                    * b[((sample * items + batch) * T + t) * S + s]
                )
        for place_2 in lanes.across(0, S):
            h[place_2] = run_h[place_2]
    d_h.clear()
    for run in lanes.along(0, np.floor_divide(T + run_length - 1, run_length), descending=True):
        taped_run_h.clear()
        taped_run_h_2.clear()
        run_h.clear()
        for place in lanes.across(0, S):
            run_h[place] = taped_h[run * S + place]
        for turn in lanes.along(0, np.minimum(run_length, T - run * run_length)):
            t = run * run_length + turn
            for s in lanes.across(0, S):
                delta_value = delta[((sample * items + batch) * T + t) * D + d]
                h_value = run_h[s]
                taped_run_h[turn * S + s] = h_value
                run_h[s] = (
                    np.exp(delta_value * a[(sample * D + d) * S + s]) * h_value
                    + delta_value
                    * x[((sample * items + batch) * T + t) * D + d]
                    * b[((sample * items + batch) * T + t) * S + s]
                )
            for s_2 in lanes.across(0, S):
                taped_run_h_2[turn * S + s_2] = run_h[s_2]
        d_run_h.clear()
        for place_2 in lanes.across(0, S):
            d_h_value = d_h[place_2]
            d_h[place_2] = np.asarray(0, lanes.real)
            d_run_h.combine("add", place_2, d_h_value)
        for turn in lanes.along(0, np.minimum(run_length, T - run * run_length), descending=True):
            t = run * run_length + turn
            grad_out_value = grad_out_2[((sample * items + batch) * T + t) * D + d]
            for s_2 in lanes.across(0, S):
                d_h_value_2 = grad_out_value * c[((sample * items + batch) * T + t) * S + s_2]
                d_c_value = grad_out_value * taped_run_h_2[turn * S + s_2]
                c_grad_2.combine("add", ((sample * items + batch) * T + t) * S + s_2, d_c_value)
                d_run_h.combine("add", s_2, d_h_value_2)
            x_grad_total = lanes.cell(np.asarray(0, lanes.real))
            delta_grad_total = lanes.cell(np.asarray(0, lanes.real))
            for s in lanes.across(0, S):
                delta_value = delta[((sample * items + batch) * T + t) * D + d]
                a_value = a[(sample * D + d) * S + s]
                h_value = taped_run_h[turn * S + s]
                x_value = x[((sample * items + batch) * T + t) * D + d]
                b_value = b[((sample * items + batch) * T + t) * S + s]
                d_run_h_value = d_run_h[s]
                d_run_h[s] = np.asarray(0, lanes.real)
                is_equal = d_run_h_value == 0
                product_slope = np.exp(delta_value * a_value)
                product = d_run_h_value * (a_value * product_slope * h_value + x_value * b_value)
                d_delta_value = np.where(is_equal & (product != product), 0, product)
                product_2 = d_run_h_value * delta_value
                product_3 = product_2 * product_slope * h_value
                d_a_value = np.where(is_equal & (product_3 != product_3), 0, product_3)
                product_4 = d_run_h_value * product_slope
                d_h_value_3 = np.where(is_equal & (product_4 != product_4), 0, product_4)
                d_x_value = product_2 * b_value
                d_b_value = product_2 * x_value
                b_grad_2.combine("add", ((sample * items + batch) * T + t) * S + s, d_b_value)
                x_grad_total.combine("add", d_x_value)
                d_run_h.combine("add", s, d_h_value_3)
                a_grad_2.combine("add", (sample * D + d) * S + s, d_a_value)
                delta_grad_total.combine("add", d_delta_value)
            x_grad_2.combine("add", ((sample * items + batch) * T + t) * D + d, x_grad_total.value)
            delta_grad_2.combine(
                "add", ((sample * items + batch) * T + t) * D + d, delta_grad_total.value
            )
        for place in lanes.across(0, S):
            d_h.combine("add", place, d_run_h[place])


@loop_kernel()
def selective_scan__loop_second(
    lanes: Lanes,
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
) -> None:
    taped_h.clear()
    taped_d_h.clear()
    taped_h_2.clear()
    taped_h_3.clear()
    h.clear()
    for s in lanes.across(0, S):
        for t in lanes.along(0, T):
            delta_value = delta[((sample * items + batch) * T + t) * D + d]
            h_value = h[s]
            taped_h[t * S + s] = h_value
            taped_h_2[t * S + s] = h_value
            h[s] = (
                np.exp(delta_value * a[(sample * D + d) * S + s]) * h_value
                + delta_value
                * x[((sample * items + batch) * T + t) * D + d]
                * b[((sample * items + batch) * T + t) * S + s]
            )
            taped_h_3[t * S + s] = h[s]
    d_h.clear()
    for s_2 in lanes.across(0, S):
        for t in lanes.along(0, T, descending=True):
            d_h_value = (
                grad_out[((sample * items + batch) * T + t) * D + d]
                * c[((sample * items + batch) * T + t) * S + s_2]
            )
            d_h.combine("add", s_2, d_h_value)
            d_h_value_2 = d_h[s_2]
            taped_d_h[t * S + s_2] = d_h_value_2
            d_h[s_2] = np.asarray(0, lanes.real)
            product = d_h_value_2 * np.exp(
                delta[((sample * items + batch) * T + t) * D + d] * a[(sample * D + d) * S + s_2]
            )
            d_h_value_3 = np.where((d_h_value_2 == 0) & (product != product), 0, product)
            d_h.combine("add", s_2, d_h_value_3)
    d_taped_h.clear()
    d_taped_h_2.clear()
    d_h_2.clear()
    d_d_h.clear()
    for t in lanes.along(0, T):
        grad_out_value = grad_out[((sample * items + batch) * T + t) * D + d]
        d_grad_out_value = lanes.cell(np.asarray(0, lanes.real))
        d_x_total = lanes.cell(np.asarray(0, lanes.real))
        d_delta_total = lanes.cell(np.asarray(0, lanes.real))
        for s in lanes.across(0, S):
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
            is_equal = d_d_h_value == 0
            is_equal_2 = d_h_value_2 == 0
            product_slope = np.exp(delta_value * a_value)
            product_4 = d_h_value_2 * product_slope
            both = is_equal_2 & (product_4 != product_4)
            chosen = np.where(both, 0, d_d_h_value * a_value * product_slope * d_h_value_2)
            d_delta_value_3 = d_delta_value_2 + np.where(is_equal & (chosen != chosen), 0, chosen)
            chosen_2 = np.where(both, 0, d_d_h_value * delta_value * product_slope * d_h_value_2)
            d_a_value = np.where(is_equal & (chosen_2 != chosen_2), 0, chosen_2)
            chosen_3 = np.where(both, 0, d_d_h_value * product_slope)
            d_d_h_value_4 = d_d_h_value_3 + np.where(is_equal & (chosen_3 != chosen_3), 0, chosen_3)
            is_equal_3 = grad_a_grad_value == 0
            product_5 = d_h_value_2 * delta_value * product_slope * h_value
            both_2 = is_equal_2 & (product_5 != product_5)
            exp_slope = a_value * product_slope
            chosen_4 = np.where(
                both_2,
                0,
                grad_a_grad_value * (product_4 + exp_slope * d_h_value_2 * delta_value) * h_value,
            )
            d_delta_value_4 = d_delta_value_3 + np.where(
                is_equal_3 & (chosen_4 != chosen_4), 0, chosen_4
            )
            product_6 = grad_a_grad_value * delta_value * product_slope
            chosen_5 = np.where(both_2, 0, product_6 * d_h_value_2 * delta_value * h_value)
            d_a_value_2 = d_a_value + np.where(is_equal_3 & (chosen_5 != chosen_5), 0, chosen_5)
            chosen_6 = np.where(
                both_2, 0, grad_a_grad_value * d_h_value_2 * delta_value * product_slope
            )
            d_h_value_4 = np.where(is_equal_3 & (chosen_6 != chosen_6), 0, chosen_6)
            chosen_7 = np.where(both_2, 0, product_6 * h_value)
            d_d_h_value_5 = d_d_h_value_4 + np.where(
                is_equal_3 & (chosen_7 != chosen_7), 0, chosen_7
            )
            is_equal_4 = grad_delta_grad_value == 0
            total_slope = exp_slope * h_value + x_value * b_value
            product_7 = d_h_value_2 * total_slope
            both_3 = is_equal_2 & (product_7 != product_7)
            product_8 = grad_delta_grad_value * a_value * product_slope
            chosen_8 = np.where(both_3, 0, product_8 * a_value * h_value * d_h_value_2)
            d_delta_value_5 = d_delta_value_4 + np.where(
                is_equal_4 & (chosen_8 != chosen_8), 0, chosen_8
            )
            chosen_9 = np.where(
                both_3,
                0,
                grad_delta_grad_value
                * (product_slope + delta_value * product_slope * a_value)
                * h_value
                * d_h_value_2,
            )
            d_a_value_3 = d_a_value_2 + np.where(is_equal_4 & (chosen_9 != chosen_9), 0, chosen_9)
            chosen_10 = np.where(both_3, 0, product_8 * d_h_value_2)
            d_h_value_5 = d_h_value_4 + np.where(
                is_equal_4 & (chosen_10 != chosen_10), 0, chosen_10
            )
            chosen_11 = np.where(both_3, 0, grad_delta_grad_value * b_value * d_h_value_2)
            d_x_value_2 = d_x_value + np.where(is_equal_4 & (chosen_11 != chosen_11), 0, chosen_11)
            chosen_12 = np.where(both_3, 0, grad_delta_grad_value * x_value * d_h_value_2)
            d_b_value_2 = d_b_value + np.where(is_equal_4 & (chosen_12 != chosen_12), 0, chosen_12)
            chosen_13 = np.where(both_3, 0, grad_delta_grad_value * total_slope)
            d_d_h_value_6 = d_d_h_value_5 + np.where(
                is_equal_4 & (chosen_13 != chosen_13), 0, chosen_13
            )
            d_d_h[s] = np.asarray(0, lanes.real)
            d_d_h.combine("add", s, d_d_h_value_6)
            d_b.combine("add", ((sample * items + batch) * T + t) * S + s, d_b_value_2)
            d_x_total.combine("add", d_x_value_2)
            d_taped_h.combine("add", t * S + s, d_h_value_5)
            d_a.combine("add", (sample * D + d) * S + s, d_a_value_3)
            d_delta_total.combine("add", d_delta_value_5)
        d_x.combine("add", ((sample * items + batch) * T + t) * D + d, d_x_total.value)
        d_delta.combine("add", ((sample * items + batch) * T + t) * D + d, d_delta_total.value)
        for s_2 in lanes.across(0, S):
            d_d_h_value_7 = d_d_h[s_2]
            grad_c_grad_value = grad_c_grad[((sample * items + batch) * T + t) * S + s_2]
            d_h_value_6 = grad_c_grad_value * grad_out_value
            d_grad_out_value.combine("add", grad_c_grad_value * taped_h_3[t * S + s_2])
            d_c_value = d_d_h_value_7 * grad_out_value
            d_grad_out_value.combine(
                "add", d_d_h_value_7 * c[((sample * items + batch) * T + t) * S + s_2]
            )
            d_c.combine("add", ((sample * items + batch) * T + t) * S + s_2, d_c_value)
            d_taped_h_2.combine("add", t * S + s_2, d_h_value_6)
        d_grad_out[((sample * items + batch) * T + t) * D + d] = d_grad_out_value.value
    for s_2 in lanes.across(0, S):
        d_a_total = lanes.cell(np.asarray(0, lanes.real))
        for t in lanes.along(0, T, descending=True):
            d_h_2.combine("add", s_2, d_taped_h_2[t * S + s_2])
            delta_value = delta[((sample * items + batch) * T + t) * D + d]
            a_value = a[(sample * D + d) * S + s_2]
            h_value = taped_h[t * S + s_2]
            x_value = x[((sample * items + batch) * T + t) * D + d]
            b_value = b[((sample * items + batch) * T + t) * S + s_2]
            d_h_value_7 = d_h_2[s_2]
            d_h_2[s_2] = np.asarray(0, lanes.real)
            is_equal_5 = d_h_value_7 == 0
            product_slope_2 = np.exp(delta_value * a_value)
            product_9 = d_h_value_7 * (a_value * product_slope_2 * h_value + x_value * b_value)
            d_delta_value_6 = np.where(is_equal_5 & (product_9 != product_9), 0, product_9)
            product_10 = d_h_value_7 * delta_value
            product_11 = product_10 * product_slope_2 * h_value
            d_a_value_4 = np.where(is_equal_5 & (product_11 != product_11), 0, product_11)
            product_12 = d_h_value_7 * product_slope_2
            d_h_value_8 = np.where(is_equal_5 & (product_12 != product_12), 0, product_12)
            d_x_value_3 = product_10 * b_value
            d_b_value_3 = product_10 * x_value
            d_b.combine("add", ((sample * items + batch) * T + t) * S + s_2, d_b_value_3)
            d_x.combine("add", ((sample * items + batch) * T + t) * D + d, d_x_value_3)
            d_h_value_9 = d_h_value_8 + d_taped_h[t * S + s_2]
            d_h_2.combine("add", s_2, d_h_value_9)
            d_a_total.combine("add", d_a_value_4)
            d_delta.combine("add", ((sample * items + batch) * T + t) * D + d, d_delta_value_6)
        d_a.combine("add", (sample * D + d) * S + s_2, d_a_total.value)


class SequencesKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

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
        )
        return work.gradients(d_grad_out, d_x, d_delta, d_a, d_b, d_c)

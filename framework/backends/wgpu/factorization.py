"""The wgpu kernels for the factorization ops."""

from __future__ import annotations

import math

from framework.backends.loops import Place, Read, Update, Write
from framework.backends.on_host import on_host
from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.loops import Loops, loop_kernel
from framework.backends.wgpu.runtime.rows import pointwise
from framework.trait.backend import Backend


@elementwise("Real", x="Real", y="Real")
def _ratio_or_zero_scalar() -> str:
    return """
    return div<Real>(x, select(y, Real(1.0), bitwise_and<bool>(eq<Real>(x, Real(0.0)), eq<Real>(y, Real(0.0)))));"""


@pointwise
def _ratio_or_zero__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let both = bitwise_and<bool>(eq<Real>(load_x(i), Real(0.0)), eq<Real>(load_y(i), Real(0.0)));
        let chosen = select(load_y(i), Real(1.0), both);
        let ratio = div<Real>(load_grad(i), chosen);
        let selected = select(div<Real>(fenced(neg<Real>(load_grad(i)) * fenced(div<Real>(load_x(i), chosen))), chosen), Real(0.0), both);
        store_x_grad(i, ratio);
        store_y_grad(i, selected);
    }
    """


@loop_kernel(slots=3)
def _substitute__loop(
    batch: Place,
    k: Place,
    unit: bool,
    N: int,
    K: int,
    a: Read[float],
    b: Read[float],
    out: Update[float],
) -> str:
    return """
    for (var i = keep_int(1, Integer(0)); i < N; i = keep_int(1, i + 1)) {
        if pauses(1) { return PAUSED; }
        var total = keep_float(2, Real(0.0));
        for (var j = keep_int(3, Integer(0)); j < i; j = keep_int(3, j + 1)) {
            if pauses(3) { return PAUSED; }
            total = keep_float(2, total + (load_a((batch * N + i) * N + j) * load_out((batch * N + j) * K + k)));
        }
        let rest = load_b((batch * N + i) * K + k) - total;
        var chosen = Real(0.0);
        if unit {
            chosen = rest;
        } else {
            let chosen_2 = div<Real>(rest, load_a((batch * N + i) * N + i));
            chosen = chosen_2;
        }
        store_out((batch * N + i) * K + k, chosen);
    }
    """


@loop_kernel()
def _substitute__loop_backward_part1(
    place: Place,
    place_2: Place,
    place_3: Place,
    N: int,
    K: int,
    grad_out: Read[float],
    d_out: Write[float],
) -> str:
    return """
    store_d_out((place * N + place_2) * K + place_3, load_grad_out((place * N + place_2) * K + place_3));
    """


@loop_kernel(slots=3)
def _substitute__loop_backward_part2(
    batch: Place,
    k: Place,
    unit: bool,
    N: int,
    K: int,
    a: Read[float],
    b: Read[float],
    out: Update[float],
) -> str:
    return """
    for (var i = keep_int(1, Integer(0)); i < N; i = keep_int(1, i + 1)) {
        if pauses(1) { return PAUSED; }
        var total = keep_float(2, Real(0.0));
        for (var j = keep_int(3, Integer(0)); j < i; j = keep_int(3, j + 1)) {
            if pauses(3) { return PAUSED; }
            total = keep_float(2, total + (load_a((batch * N + i) * N + j) * load_out((batch * N + j) * K + k)));
        }
        let rest = load_b((batch * N + i) * K + k) - total;
        var chosen = Real(0.0);
        if unit {
            chosen = rest;
        } else {
            let chosen_2 = div<Real>(rest, load_a((batch * N + i) * N + i));
            chosen = chosen_2;
        }
        store_out((batch * N + i) * K + k, chosen);
    }
    """


@loop_kernel(slots=8, sums={"a_grad": (1,)})
def _substitute__loop_backward_part3(
    batch: Place,
    k: Place,
    unit: bool,
    N: int,
    K: int,
    a: Read[float],
    b: Read[float],
    a_grad: Write[float],
    b_grad: Write[float],
    d_out: Update[float],
    out: Read[float],
) -> str:
    return """
    for (var i = keep_int(1, N - 1); i >= Integer(0); i = keep_int(1, i - 1)) {
        if pauses(1) { return PAUSED; }
        var total = keep_float(2, Real(0.0));
        for (var j = keep_int(3, Integer(0)); j < i; j = keep_int(3, j + 1)) {
            if pauses(3) { return PAUSED; }
            total = keep_float(2, total + (load_a((batch * N + i) * N + j) * load_out((batch * N + j) * K + k)));
        }
        let rest = keep_float(4, load_b((batch * N + i) * K + k) - total);
        var d_rest = keep_float(5, Real(0.0));
        let d_out_value = keep_float(6, load_d_out((batch * N + i) * K + k));
        if unit {
            d_rest = keep_float(5, d_out_value);
        } else {
            let a_value = load_a((batch * N + i) * N + i);
            let is_equal = eq<Real>(d_out_value, Real(0.0));
            let ratio = div<Real>(d_out_value, a_value);
            let d_rest_2 = select(ratio, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(ratio, ratio)));
            d_rest = keep_float(5, d_rest_2);
            let ratio_2 = div<Real>(neg<Real>(d_out_value) * div<Real>(rest, a_value), a_value);
            let d_a_value = select(ratio_2, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(ratio_2, ratio_2)));
            add_a_grad((batch * N + i) * N + i, d_a_value);
        }
        let d_total = keep_float(7, neg<Real>(d_rest));
        for (var j = keep_int(8, Integer(0)); j < i; j = keep_int(8, j + 1)) {
            if pauses(8) { return PAUSED; }
            let d_a_value_2 = d_total * load_out((batch * N + j) * K + k);
            let d_out_value_2 = d_total * load_a((batch * N + i) * N + j);
            add_d_out((batch * N + j) * K + k, d_out_value_2);
            add_a_grad((batch * N + i) * N + j, d_a_value_2);
        }
        store_b_grad((batch * N + i) * K + k, d_rest);
    }
    """


@loop_kernel()
def _substitute__loop_second_part1(
    place: Place,
    place_2: Place,
    place_3: Place,
    N: int,
    K: int,
    grad_out: Read[float],
    d_out: Write[float],
) -> str:
    return """
    store_d_out((place * N + place_2) * K + place_3, load_grad_out((place * N + place_2) * K + place_3));
    """


@loop_kernel(slots=3)
def _substitute__loop_second_part2(
    batch: Place,
    k: Place,
    unit: bool,
    N: int,
    K: int,
    a: Read[float],
    b: Read[float],
    out: Update[float],
) -> str:
    return """
    for (var i = keep_int(1, Integer(0)); i < N; i = keep_int(1, i + 1)) {
        if pauses(1) { return PAUSED; }
        var total = keep_float(2, Real(0.0));
        for (var j = keep_int(3, Integer(0)); j < i; j = keep_int(3, j + 1)) {
            if pauses(3) { return PAUSED; }
            total = keep_float(2, total + (load_a((batch * N + i) * N + j) * load_out((batch * N + j) * K + k)));
        }
        let rest = load_b((batch * N + i) * K + k) - total;
        var chosen = Real(0.0);
        if unit {
            chosen = rest;
        } else {
            let chosen_2 = div<Real>(rest, load_a((batch * N + i) * N + i));
            chosen = chosen_2;
        }
        store_out((batch * N + i) * K + k, chosen);
    }
    """


@loop_kernel(slots=5)
def _substitute__loop_second_part3(
    batch: Place, k: Place, unit: bool, N: int, K: int, a: Read[float], d_out: Update[float]
) -> str:
    return """
    for (var i = keep_int(1, N - 1); i >= Integer(0); i = keep_int(1, i - 1)) {
        if pauses(1) { return PAUSED; }
        var d_rest = keep_float(2, Real(0.0));
        let d_out_value = keep_float(3, load_d_out((batch * N + i) * K + k));
        if unit {
            d_rest = keep_float(2, d_out_value);
        } else {
            let ratio = div<Real>(d_out_value, load_a((batch * N + i) * N + i));
            let d_rest_2 = select(ratio, Real(0.0), bitwise_and<bool>(eq<Real>(d_out_value, Real(0.0)), ne<Real>(ratio, ratio)));
            d_rest = keep_float(2, d_rest_2);
        }
        let d_total = keep_float(4, neg<Real>(d_rest));
        for (var j = keep_int(5, Integer(0)); j < i; j = keep_int(5, j + 1)) {
            if pauses(5) { return PAUSED; }
            let d_out_value_2 = d_total * load_a((batch * N + i) * N + j);
            add_d_out((batch * N + j) * K + k, d_out_value_2);
        }
    }
    """


@loop_kernel(slots=14, sums={"d_a": (1,)})
def _substitute__loop_second_part4(
    batch: Place,
    k: Place,
    unit: bool,
    N: int,
    K: int,
    grad_a_grad: Read[float],
    grad_b_grad: Read[float],
    a: Read[float],
    b: Read[float],
    d_a: Write[float],
    d_b: Write[float],
    d_out: Read[float],
    out: Read[float],
    d_d_out: Update[float],
    d_out_2: Write[float],
) -> str:
    return """
    for (var i = keep_int(1, Integer(0)); i < N; i = keep_int(1, i + 1)) {
        if pauses(1) { return PAUSED; }
        var total = keep_float(2, Real(0.0));
        for (var j = keep_int(3, Integer(0)); j < i; j = keep_int(3, j + 1)) {
            if pauses(3) { return PAUSED; }
            total = keep_float(2, total + (load_a((batch * N + i) * N + j) * load_out((batch * N + j) * K + k)));
        }
        let rest = keep_float(4, load_b((batch * N + i) * K + k) - total);
        var d_rest = keep_float(5, Real(0.0));
        let d_out_value = keep_float(6, load_d_out((batch * N + i) * K + k));
        if unit {
            d_rest = keep_float(5, d_out_value);
        } else {
            let ratio = div<Real>(d_out_value, load_a((batch * N + i) * N + i));
            let d_rest_2 = select(ratio, Real(0.0), bitwise_and<bool>(eq<Real>(d_out_value, Real(0.0)), ne<Real>(ratio, ratio)));
            d_rest = keep_float(5, d_rest_2);
        }
        let d_total = keep_float(7, neg<Real>(d_rest));
        var d_rest_3 = keep_float(8, Real(0.0));
        var d_d_out_value = keep_float(9, Real(0.0));
        var d_d_total = keep_float(10, Real(0.0));
        for (var j = keep_int(11, Integer(0)); j < i; j = keep_int(11, j + 1)) {
            if pauses(11) { return PAUSED; }
            let grad_a_grad_value = load_grad_a_grad((batch * N + i) * N + j);
            let d_d_out_value_2 = load_d_d_out((batch * N + j) * K + k);
            let d_a_value = d_d_out_value_2 * d_total;
            d_d_total = keep_float(10, d_d_total + (d_d_out_value_2 * load_a((batch * N + i) * N + j)));
            let d_out_value_2 = grad_a_grad_value * d_total;
            d_d_total = keep_float(10, d_d_total + (grad_a_grad_value * load_out((batch * N + j) * K + k)));
            add_d_out_2((batch * N + j) * K + k, d_out_value_2);
            add_d_a((batch * N + i) * N + j, d_a_value);
        }
        let d_d_rest = keep_float(12, load_grad_b_grad((batch * N + i) * K + k) + neg<Real>(d_d_total));
        if unit {
            d_d_out_value = keep_float(9, d_d_rest);
        } else {
            let a_value = load_a((batch * N + i) * N + i);
            let grad_a_grad_value_2 = load_grad_a_grad((batch * N + i) * N + i);
            let is_equal = eq<Real>(grad_a_grad_value_2, Real(0.0));
            let is_equal_2 = eq<Real>(d_out_value, Real(0.0));
            let ratio_2 = div<Real>(neg<Real>(d_out_value) * div<Real>(rest, a_value), a_value);
            let both = bitwise_and<bool>(is_equal_2, ne<Real>(ratio_2, ratio_2));
            let negated = neg<Real>(grad_a_grad_value_2);
            let chosen = select(div<Real>(div<Real>(negated, a_value) * d_out_value, a_value), Real(0.0), both);
            let d_rest_4 = select(chosen, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(chosen, chosen)));
            d_rest_3 = keep_float(8, d_rest_4);
            let chosen_2 = select(div<Real>(div<Real>(div<Real>(fenced(Real(2.0) * grad_a_grad_value_2) * rest, a_value), a_value) * d_out_value, a_value), Real(0.0), both);
            let d_a_value_2 = select(chosen_2, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(chosen_2, chosen_2)));
            let chosen_3 = select(div<Real>(div<Real>(negated * rest, a_value), a_value), Real(0.0), both);
            let d_d_out_value_3 = select(chosen_3, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(chosen_3, chosen_3)));
            let is_equal_3 = eq<Real>(d_d_rest, Real(0.0));
            let ratio_3 = div<Real>(d_out_value, a_value);
            let both_2 = bitwise_and<bool>(is_equal_2, ne<Real>(ratio_3, ratio_3));
            let chosen_4 = select(div<Real>(div<Real>(neg<Real>(d_d_rest) * d_out_value, a_value), a_value), Real(0.0), both_2);
            let d_a_value_3 = d_a_value_2 + select(chosen_4, Real(0.0), bitwise_and<bool>(is_equal_3, ne<Real>(chosen_4, chosen_4)));
            let chosen_5 = select(div<Real>(d_d_rest, a_value), Real(0.0), both_2);
            let d_d_out_value_4 = d_d_out_value_3 + select(chosen_5, Real(0.0), bitwise_and<bool>(is_equal_3, ne<Real>(chosen_5, chosen_5)));
            d_d_out_value = keep_float(9, d_d_out_value_4);
            add_d_a((batch * N + i) * N + i, d_a_value_3);
        }
        add_d_d_out((batch * N + i) * K + k, d_d_out_value);
        let d_total_2 = keep_float(13, neg<Real>(d_rest_3));
        for (var j = keep_int(14, Integer(0)); j < i; j = keep_int(14, j + 1)) {
            if pauses(14) { return PAUSED; }
            let d_a_value_4 = d_total_2 * load_out((batch * N + j) * K + k);
            let d_out_value_3 = d_total_2 * load_a((batch * N + i) * N + j);
            add_d_out_2((batch * N + j) * K + k, d_out_value_3);
            add_d_a((batch * N + i) * N + j, d_a_value_4);
        }
        store_d_b((batch * N + i) * K + k, d_rest_3);
    }
    """


@loop_kernel(slots=8, sums={"d_a": (1,)})
def _substitute__loop_second_part5(
    batch: Place,
    k: Place,
    unit: bool,
    N: int,
    K: int,
    a: Read[float],
    b: Read[float],
    d_a: Write[float],
    d_b: Write[float],
    out: Read[float],
    d_out_2: Update[float],
) -> str:
    return """
    for (var i = keep_int(1, N - 1); i >= Integer(0); i = keep_int(1, i - 1)) {
        if pauses(1) { return PAUSED; }
        var total = keep_float(2, Real(0.0));
        for (var j = keep_int(3, Integer(0)); j < i; j = keep_int(3, j + 1)) {
            if pauses(3) { return PAUSED; }
            total = keep_float(2, total + (load_a((batch * N + i) * N + j) * load_out((batch * N + j) * K + k)));
        }
        let rest = keep_float(4, load_b((batch * N + i) * K + k) - total);
        var d_rest = keep_float(5, Real(0.0));
        let d_out_value = keep_float(6, load_d_out_2((batch * N + i) * K + k));
        if unit {
            d_rest = keep_float(5, d_out_value);
        } else {
            let a_value = load_a((batch * N + i) * N + i);
            let is_equal = eq<Real>(d_out_value, Real(0.0));
            let ratio = div<Real>(d_out_value, a_value);
            let d_rest_2 = select(ratio, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(ratio, ratio)));
            d_rest = keep_float(5, d_rest_2);
            let ratio_2 = div<Real>(neg<Real>(d_out_value) * div<Real>(rest, a_value), a_value);
            let d_a_value = select(ratio_2, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(ratio_2, ratio_2)));
            add_d_a((batch * N + i) * N + i, d_a_value);
        }
        let d_total = keep_float(7, neg<Real>(d_rest));
        for (var j = keep_int(8, Integer(0)); j < i; j = keep_int(8, j + 1)) {
            if pauses(8) { return PAUSED; }
            let d_a_value_2 = d_total * load_out((batch * N + j) * K + k);
            let d_out_value_2 = d_total * load_a((batch * N + i) * N + j);
            add_d_out_2((batch * N + j) * K + k, d_out_value_2);
            add_d_a((batch * N + i) * N + j, d_a_value_2);
        }
        add_d_b((batch * N + i) * K + k, d_rest);
    }
    """


@loop_kernel()
def _substitute__loop_second_part6(
    place: Place,
    place_2: Place,
    place_3: Place,
    N: int,
    K: int,
    d_grad_out: Write[float],
    d_d_out: Read[float],
) -> str:
    return """
    store_d_grad_out((place * N + place_2) * K + place_3, load_d_d_out((place * N + place_2) * K + place_3));
    """


class FactorizationKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _cholesky(self, x: WgpuArray) -> tuple[WgpuArray, WgpuArray]:
        result: tuple[WgpuArray, WgpuArray] = on_host(self, "_cholesky", ("x",), x=x)
        return result

    def _cofactors(self, x: WgpuArray) -> WgpuArray:
        result: WgpuArray = on_host(self, "_cofactors", ("x",), x=x)
        return result

    def _eigh(self, x: WgpuArray) -> tuple[WgpuArray, WgpuArray]:
        result: tuple[WgpuArray, WgpuArray] = on_host(self, "_eigh", ("x",), x=x)
        return result

    def _qr(self, x: WgpuArray, complete: bool) -> tuple[WgpuArray, WgpuArray]:
        result: tuple[WgpuArray, WgpuArray] = on_host(self, "_qr", ("x",), x=x, complete=complete)
        return result

    def _ratio_or_zero(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return _ratio_or_zero_scalar(x, y)

    def _ratio_or_zero__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, y: WgpuArray
    ) -> Gradients[WgpuArray]:
        return _ratio_or_zero__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def _slogdet(self, x: WgpuArray) -> tuple[WgpuArray, WgpuArray]:
        result: tuple[WgpuArray, WgpuArray] = on_host(self, "_slogdet", ("x",), x=x)
        return result

    def _solve(self, a: WgpuArray, b: WgpuArray) -> tuple[WgpuArray, WgpuArray]:
        result: tuple[WgpuArray, WgpuArray] = on_host(self, "_solve", ("a", "b"), a=a, b=b)
        return result

    def _substitute(self, a: WgpuArray, b: WgpuArray, unit: bool) -> WgpuArray:
        work = Loops("substitute", [a, b])
        batch_shape = a.shape[:-2]
        items = math.prod(batch_shape)
        N = a.shape[-2]
        K = b.shape[-1]
        a = work.read(a, float, items, N, N)
        b = work.read(b, float, items, N, K)
        out = work.zeros(float, items, N, K)
        _substitute__loop.run(work, (items, K), unit, N, K, a, b, out)
        return work.result(out, *batch_shape, N, K)

    def _substitute__backward(
        self, wanted: Wanted, grad_out: WgpuArray, a: WgpuArray, b: WgpuArray, unit: bool
    ) -> Gradients[WgpuArray]:
        work = Loops("substitute", [grad_out, a, b])
        batch_shape = a.shape[:-2]
        items = math.prod(batch_shape)
        N = a.shape[-2]
        K = b.shape[-1]
        grad_out = work.read(grad_out, float, items, N, K)
        a = work.read(a, float, items, N, N)
        b = work.read(b, float, items, N, K)
        a_grad = work.gradient(wanted[0])
        b_grad = work.gradient(wanted[1], zeroed=False)
        d_out = work.empty(float, items, N, K)
        out = work.zeros(float, items, N, K)
        _substitute__loop_backward_part1.run(work, (items, N, K), N, K, grad_out, d_out)
        _substitute__loop_backward_part2.run(work, (items, K), unit, N, K, a, b, out)
        _substitute__loop_backward_part3.run(
            work, (items, K), unit, N, K, a, b, a_grad, b_grad, d_out, out
        )
        return work.gradients(a_grad, b_grad)

    def _substitute__second(
        self,
        wanted: Wanted,
        grad_a_grad: WgpuArray | None,
        grad_b_grad: WgpuArray | None,
        grad_out: WgpuArray,
        a: WgpuArray,
        b: WgpuArray,
        unit: bool,
    ) -> Gradients[WgpuArray]:
        work = Loops("substitute", [grad_a_grad, grad_b_grad, grad_out, a, b])
        batch_shape = a.shape[:-2]
        items = math.prod(batch_shape)
        N = a.shape[-2]
        K = b.shape[-1]
        grad_a_grad = work.read(grad_a_grad, float, items, N, N)
        grad_b_grad = work.read(grad_b_grad, float, items, N, K)
        grad_out = work.read(grad_out, float, items, N, K)
        a = work.read(a, float, items, N, N)
        b = work.read(b, float, items, N, K)
        d_grad_out = work.gradient(wanted[0], zeroed=False)
        d_a = work.gradient(wanted[1])
        d_b = work.gradient(wanted[2], zeroed=False)
        d_out = work.empty(float, items, N, K)
        out = work.zeros(float, items, N, K)
        d_d_out = work.zeros(float, items, N, K)
        d_out_2 = work.zeros(float, items, N, K)
        _substitute__loop_second_part1.run(work, (items, N, K), N, K, grad_out, d_out)
        _substitute__loop_second_part2.run(work, (items, K), unit, N, K, a, b, out)
        _substitute__loop_second_part3.run(work, (items, K), unit, N, K, a, d_out)
        _substitute__loop_second_part4.run(
            work,
            (items, K),
            unit,
            N,
            K,
            grad_a_grad,
            grad_b_grad,
            a,
            b,
            d_a,
            d_b,
            d_out,
            out,
            d_d_out,
            d_out_2,
        )
        _substitute__loop_second_part5.run(
            work, (items, K), unit, N, K, a, b, d_a, d_b, out, d_out_2
        )
        _substitute__loop_second_part6.run(work, (items, N, K), N, K, d_grad_out, d_d_out)
        return work.gradients(d_grad_out, d_a, d_b)

    def _svd(self, x: WgpuArray) -> tuple[WgpuArray, WgpuArray, WgpuArray]:
        result: tuple[WgpuArray, WgpuArray, WgpuArray] = on_host(self, "_svd", ("x",), x=x)
        return result

    def det(self, x: WgpuArray) -> WgpuArray:
        result: WgpuArray = on_host(self, "det", ("x",), x=x)
        return result

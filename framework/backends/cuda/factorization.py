"""The cuda kernels for the factorization ops."""

from __future__ import annotations

import math

from framework.backends.cuda.kernels import factorization
from framework.backends.cuda.runtime.array import DeviceArray, empty
from framework.backends.cuda.runtime.copies import convert
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.loops import Loops, loop_kernel
from framework.backends.cuda.runtime.rows import pointwise
from framework.backends.loops import Place, Read, Update, Write
from framework.backends.on_host import on_host
from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.trait.backend import Backend


@elementwise("Real", x="Real", y="Real")
def _ratio_or_zero_scalar() -> str:
    return """
    return x / op::where(op::bit_and(x == Real(0.0), y == Real(0.0)), Real(1.0), y);"""


@pointwise
def _ratio_or_zero__row_backward(
    grad: Row[float], x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto both = op::bit_and(x[i] == Real(0.0), y[i] == Real(0.0));
        auto chosen = op::where(both, Real(1.0), y[i]);
        auto ratio = op::quotient(grad[i], chosen);
        auto selected = op::where(both, Real(0.0), op::quotient(-grad[i] * op::quotient(x[i], chosen), chosen));
        x_grad.set(i, ratio);
        y_grad.set(i, selected);
    });
    """


@loop_kernel()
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
    for (Integer i = Integer(0); i < N; ++i) {
        Real total = Real(0.0);
        total = team.split(total);
        if (!team.share(Integer(0), i, [&](Integer j) {
            total += a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k];
            return true;
        })) return false;
        total = team.add(total);
        Real rest = b[(batch * N + i) * K + k] - total;
        Real chosen = Real(0.0);
        if (unit) {
            chosen = rest;
        } else {
            Real chosen_2 = rest / a[(batch * N + i) * N + i];
            chosen = chosen_2;
        }
        team.alone([&] { out.set((batch * N + i) * K + k, chosen); });
    }
    """


@loop_kernel(run=2)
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
    d_out.set((place * N + place_2) * K + place_3, grad_out[(place * N + place_2) * K + place_3]);
    """


@loop_kernel()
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
    for (Integer i = Integer(0); i < N; ++i) {
        Real total = Real(0.0);
        total = team.split(total);
        if (!team.share(Integer(0), i, [&](Integer j) {
            total += a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k];
            return true;
        })) return false;
        total = team.add(total);
        Real rest = b[(batch * N + i) * K + k] - total;
        Real chosen = Real(0.0);
        if (unit) {
            chosen = rest;
        } else {
            Real chosen_2 = rest / a[(batch * N + i) * N + i];
            chosen = chosen_2;
        }
        team.alone([&] { out.set((batch * N + i) * K + k, chosen); });
    }
    """


@loop_kernel(sums={"a_grad": (1,)})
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
    for (Integer i = N - Integer(1); i >= Integer(0); --i) {
        Real total = Real(0.0);
        total = team.split(total);
        if (!team.share(Integer(0), i, [&](Integer j) {
            total += a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k];
            return true;
        })) return false;
        total = team.add(total);
        Real rest = b[(batch * N + i) * K + k] - total;
        Real d_rest = Real(0.0);
        Real d_out_value = d_out[(batch * N + i) * K + k];
        if (unit) {
            d_rest = d_out_value;
        } else {
            Real a_value = a[(batch * N + i) * N + i];
            bool is_equal = d_out_value == Real(0.0);
            Real ratio = d_out_value / a_value;
            Real d_rest_2 = op::where(op::bit_and(is_equal, ratio != ratio), Real(0.0), ratio);
            d_rest = d_rest_2;
            Real ratio_2 = -d_out_value * (rest / a_value) / a_value;
            Real d_a_value = op::where(op::bit_and(is_equal, ratio_2 != ratio_2), Real(0.0), ratio_2);
            team.alone([&] { a_grad.add((batch * N + i) * N + i, d_a_value); });
        }
        Real d_total = -d_rest;
        if (!team.share(Integer(0), i, [&](Integer j) {
            Real d_a_value_2 = d_total * out[(batch * N + j) * K + k];
            Real d_out_value_2 = d_total * a[(batch * N + i) * N + j];
            d_out.add((batch * N + j) * K + k, d_out_value_2);
            a_grad.add((batch * N + i) * N + j, d_a_value_2);
            return true;
        })) return false;
        team.alone([&] { b_grad.set((batch * N + i) * K + k, d_rest); });
    }
    """


@loop_kernel(run=2)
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
    d_out.set((place * N + place_2) * K + place_3, grad_out[(place * N + place_2) * K + place_3]);
    """


@loop_kernel()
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
    for (Integer i = Integer(0); i < N; ++i) {
        Real total = Real(0.0);
        total = team.split(total);
        if (!team.share(Integer(0), i, [&](Integer j) {
            total += a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k];
            return true;
        })) return false;
        total = team.add(total);
        Real rest = b[(batch * N + i) * K + k] - total;
        Real chosen = Real(0.0);
        if (unit) {
            chosen = rest;
        } else {
            Real chosen_2 = rest / a[(batch * N + i) * N + i];
            chosen = chosen_2;
        }
        team.alone([&] { out.set((batch * N + i) * K + k, chosen); });
    }
    """


@loop_kernel()
def _substitute__loop_second_part3(
    batch: Place, k: Place, unit: bool, N: int, K: int, a: Read[float], d_out: Update[float]
) -> str:
    return """
    for (Integer i = N - Integer(1); i >= Integer(0); --i) {
        Real d_rest = Real(0.0);
        Real d_out_value = d_out[(batch * N + i) * K + k];
        if (unit) {
            d_rest = d_out_value;
        } else {
            Real ratio = d_out_value / a[(batch * N + i) * N + i];
            Real d_rest_2 = op::where(op::bit_and(d_out_value == Real(0.0), ratio != ratio), Real(0.0), ratio);
            d_rest = d_rest_2;
        }
        Real d_total = -d_rest;
        if (!team.share(Integer(0), i, [&](Integer j) {
            Real d_out_value_2 = d_total * a[(batch * N + i) * N + j];
            d_out.add((batch * N + j) * K + k, d_out_value_2);
            return true;
        })) return false;
    }
    """


@loop_kernel(sums={"d_a": (1,)})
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
    for (Integer i = Integer(0); i < N; ++i) {
        Real total = Real(0.0);
        total = team.split(total);
        if (!team.share(Integer(0), i, [&](Integer j) {
            total += a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k];
            return true;
        })) return false;
        total = team.add(total);
        Real rest = b[(batch * N + i) * K + k] - total;
        Real d_rest = Real(0.0);
        Real d_out_value = d_out[(batch * N + i) * K + k];
        if (unit) {
            d_rest = d_out_value;
        } else {
            Real ratio = d_out_value / a[(batch * N + i) * N + i];
            Real d_rest_2 = op::where(op::bit_and(d_out_value == Real(0.0), ratio != ratio), Real(0.0), ratio);
            d_rest = d_rest_2;
        }
        Real d_total = -d_rest;
        Real d_rest_3 = Real(0.0);
        Real d_d_out_value = Real(0.0);
        Real d_d_total = Real(0.0);
        d_d_total = team.split(d_d_total);
        if (!team.share(Integer(0), i, [&](Integer j) {
            Real grad_a_grad_value = grad_a_grad[(batch * N + i) * N + j];
            Real d_d_out_value_2 = d_d_out[(batch * N + j) * K + k];
            Real d_a_value = d_d_out_value_2 * d_total;
            d_d_total += d_d_out_value_2 * a[(batch * N + i) * N + j];
            Real d_out_value_2 = grad_a_grad_value * d_total;
            d_d_total += grad_a_grad_value * out[(batch * N + j) * K + k];
            d_out_2.add((batch * N + j) * K + k, d_out_value_2);
            d_a.add((batch * N + i) * N + j, d_a_value);
            return true;
        })) return false;
        d_d_total = team.add(d_d_total);
        Real d_d_rest = grad_b_grad[(batch * N + i) * K + k] + -d_d_total;
        if (unit) {
            d_d_out_value = d_d_rest;
        } else {
            Real a_value = a[(batch * N + i) * N + i];
            Real grad_a_grad_value_2 = grad_a_grad[(batch * N + i) * N + i];
            bool is_equal = grad_a_grad_value_2 == Real(0.0);
            bool is_equal_2 = d_out_value == Real(0.0);
            Real ratio_2 = -d_out_value * (rest / a_value) / a_value;
            bool both = op::bit_and(is_equal_2, ratio_2 != ratio_2);
            Real negated = -grad_a_grad_value_2;
            Real chosen = op::where(both, Real(0.0), negated / a_value * d_out_value / a_value);
            Real d_rest_4 = op::where(op::bit_and(is_equal, chosen != chosen), Real(0.0), chosen);
            d_rest_3 = d_rest_4;
            Real chosen_2 = op::where(both, Real(0.0), Real(2.0) * grad_a_grad_value_2 * rest / a_value / a_value * d_out_value / a_value);
            Real d_a_value_2 = op::where(op::bit_and(is_equal, chosen_2 != chosen_2), Real(0.0), chosen_2);
            Real chosen_3 = op::where(both, Real(0.0), negated * rest / a_value / a_value);
            Real d_d_out_value_3 = op::where(op::bit_and(is_equal, chosen_3 != chosen_3), Real(0.0), chosen_3);
            bool is_equal_3 = d_d_rest == Real(0.0);
            Real ratio_3 = d_out_value / a_value;
            bool both_2 = op::bit_and(is_equal_2, ratio_3 != ratio_3);
            Real chosen_4 = op::where(both_2, Real(0.0), -d_d_rest * d_out_value / a_value / a_value);
            Real d_a_value_3 = d_a_value_2 + op::where(op::bit_and(is_equal_3, chosen_4 != chosen_4), Real(0.0), chosen_4);
            Real chosen_5 = op::where(both_2, Real(0.0), d_d_rest / a_value);
            Real d_d_out_value_4 = d_d_out_value_3 + op::where(op::bit_and(is_equal_3, chosen_5 != chosen_5), Real(0.0), chosen_5);
            d_d_out_value = d_d_out_value_4;
            team.alone([&] { d_a.add((batch * N + i) * N + i, d_a_value_3); });
        }
        team.alone([&] { d_d_out.add((batch * N + i) * K + k, d_d_out_value); });
        Real d_total_2 = -d_rest_3;
        if (!team.share(Integer(0), i, [&](Integer j) {
            Real d_a_value_4 = d_total_2 * out[(batch * N + j) * K + k];
            Real d_out_value_3 = d_total_2 * a[(batch * N + i) * N + j];
            d_out_2.add((batch * N + j) * K + k, d_out_value_3);
            d_a.add((batch * N + i) * N + j, d_a_value_4);
            return true;
        })) return false;
        team.alone([&] { d_b.set((batch * N + i) * K + k, d_rest_3); });
    }
    """


@loop_kernel(sums={"d_a": (1,)})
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
    for (Integer i = N - Integer(1); i >= Integer(0); --i) {
        Real total = Real(0.0);
        total = team.split(total);
        if (!team.share(Integer(0), i, [&](Integer j) {
            total += a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k];
            return true;
        })) return false;
        total = team.add(total);
        Real rest = b[(batch * N + i) * K + k] - total;
        Real d_rest = Real(0.0);
        Real d_out_value = d_out_2[(batch * N + i) * K + k];
        if (unit) {
            d_rest = d_out_value;
        } else {
            Real a_value = a[(batch * N + i) * N + i];
            bool is_equal = d_out_value == Real(0.0);
            Real ratio = d_out_value / a_value;
            Real d_rest_2 = op::where(op::bit_and(is_equal, ratio != ratio), Real(0.0), ratio);
            d_rest = d_rest_2;
            Real ratio_2 = -d_out_value * (rest / a_value) / a_value;
            Real d_a_value = op::where(op::bit_and(is_equal, ratio_2 != ratio_2), Real(0.0), ratio_2);
            team.alone([&] { d_a.add((batch * N + i) * N + i, d_a_value); });
        }
        Real d_total = -d_rest;
        if (!team.share(Integer(0), i, [&](Integer j) {
            Real d_a_value_2 = d_total * out[(batch * N + j) * K + k];
            Real d_out_value_2 = d_total * a[(batch * N + i) * N + j];
            d_out_2.add((batch * N + j) * K + k, d_out_value_2);
            d_a.add((batch * N + i) * N + j, d_a_value_2);
            return true;
        })) return false;
        team.alone([&] { d_b.add((batch * N + i) * K + k, d_rest); });
    }
    """


@loop_kernel(run=2)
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
    d_grad_out.set((place * N + place_2) * K + place_3, d_d_out[(place * N + place_2) * K + place_3]);
    """


class FactorizationKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _cholesky(self, x: DeviceArray) -> tuple[DeviceArray, DeviceArray]:
        return factorization.cholesky(x)

    def _cofactors(self, x: DeviceArray) -> DeviceArray:
        return factorization.cofactors(x)

    def _eigh(self, x: DeviceArray) -> tuple[DeviceArray, DeviceArray]:
        result: tuple[DeviceArray, DeviceArray] = on_host(self, "_eigh", ("x",), x=x)
        return result

    def _qr(self, x: DeviceArray, complete: bool) -> tuple[DeviceArray, DeviceArray]:
        return factorization.qr(x, complete)

    def _ratio_or_zero(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return _ratio_or_zero_scalar(x, y)

    def _ratio_or_zero__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, y: DeviceArray
    ) -> Gradients[DeviceArray]:
        return _ratio_or_zero__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def _slogdet(self, x: DeviceArray) -> tuple[DeviceArray, DeviceArray]:
        result: tuple[DeviceArray, DeviceArray] = on_host(self, "_slogdet", ("x",), x=x)
        return result

    def _solve(self, a: DeviceArray, b: DeviceArray) -> tuple[DeviceArray, DeviceArray]:
        x, _, singular = factorization.solve(a, b)
        return convert(x, a.dtype), singular

    def _substitute(self, a: DeviceArray, b: DeviceArray, unit: bool) -> DeviceArray:
        work = Loops("substitute", [a, b])
        batch_shape = a.shape[:-2]
        items = math.prod(batch_shape)
        N = a.shape[-2]
        K = b.shape[-1]
        a = work.read(a, float, items, N, N)
        b = work.read(b, float, items, N, K)
        out = work.zeros(float, items, N, K)
        _substitute__loop.run(work, (items, K), unit, N, K, a, b, out, width=max(max(0, 0), N))
        return work.result(out, *batch_shape, N, K)

    def _substitute__backward(
        self, wanted: Wanted, grad_out: DeviceArray, a: DeviceArray, b: DeviceArray, unit: bool
    ) -> Gradients[DeviceArray]:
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
        _substitute__loop_backward_part2.run(
            work, (items, K), unit, N, K, a, b, out, width=max(max(0, 0), N)
        )
        _substitute__loop_backward_part3.run(
            work, (items, K), unit, N, K, a, b, a_grad, b_grad, d_out, out, width=max(max(0, 0), N)
        )
        return work.gradients(a_grad, b_grad)

    def _substitute__second(
        self,
        wanted: Wanted,
        grad_a_grad: DeviceArray | None,
        grad_b_grad: DeviceArray | None,
        grad_out: DeviceArray,
        a: DeviceArray,
        b: DeviceArray,
        unit: bool,
    ) -> Gradients[DeviceArray]:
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
        _substitute__loop_second_part2.run(
            work, (items, K), unit, N, K, a, b, out, width=max(max(0, 0), N)
        )
        _substitute__loop_second_part3.run(
            work, (items, K), unit, N, K, a, d_out, width=max(max(0, 0), N)
        )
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
            width=max(max(0, 0), N),
        )
        _substitute__loop_second_part5.run(
            work, (items, K), unit, N, K, a, b, d_a, d_b, out, d_out_2, width=max(max(0, 0), N)
        )
        _substitute__loop_second_part6.run(work, (items, N, K), N, K, d_grad_out, d_d_out)
        return work.gradients(d_grad_out, d_a, d_b)

    def _svd(self, x: DeviceArray) -> tuple[DeviceArray, DeviceArray, DeviceArray]:
        result: tuple[DeviceArray, DeviceArray, DeviceArray] = on_host(self, "_svd", ("x",), x=x)
        return result

    def det(self, x: DeviceArray) -> DeviceArray:
        _, determinants, _ = factorization.solve(x, empty((*x.shape[:-1], 0), x.dtype))
        return convert(determinants, x.dtype)

"""The numba kernels for the factorization ops."""

from __future__ import annotations

import math

from framework.backends.loops import Place, Read, Update, Write
from framework.backends.numba import vmath
from framework.backends.numba.grids.intrinsics import lane_row
from framework.backends.numba.grids.kernels import Lanes, Loops, Real, loop_kernel
from framework.backends.numba.grids.vectorising import lanes_are_apart
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.rows import pointwise
from framework.backends.rows import Gradients, Length, Out, Row, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.registry import get_backend


@elementwise
def _ratio_or_zero_scalar(x: float, y: float) -> float:
    real = type(x)
    return x / vmath.where((x == real(0)) & (y == real(0)), real(1), y)


@pointwise
def _ratio_or_zero__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    y: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        both = (x[i] == real(0)) & (y[i] == real(0))
        chosen = vmath.where(both, real(1), y[i])
        ratio = grad[i] / chosen
        selected = vmath.where(both, real(0), -grad[i] * (x[i] / chosen) / chosen)
        x_grad[i] = ratio
        y_grad[i] = selected


@loop_kernel(lanes=1)
def _substitute__loop(
    real: Real,
    batch: Place,
    first_k: Place,
    lanes: Lanes,
    unit: bool,
    N: int,
    K: int,
    a: Read[float],
    b: Read[float],
    out: Update[float],
) -> int:
    for i in range(N):
        total = lane_row(real)
        chosen = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            total[lane] = real(0)
        for j in range(i):
            a_value = a[(batch * N + i) * N + j]
            for lane in range(lanes):
                lanes_are_apart()
                k = first_k + lane
                total[lane] += a_value * out[(batch * N + j) * K + k]
        rest_row = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            k = first_k + lane
            rest = b[(batch * N + i) * K + k] - total[lane]
            rest_row[lane] = rest
        if unit:
            for lane in range(lanes):
                lanes_are_apart()
                chosen[lane] = rest_row[lane]
        else:
            a_value_2 = a[(batch * N + i) * N + i]
            for lane in range(lanes):
                lanes_are_apart()
                chosen_2 = rest_row[lane] / a_value_2
                chosen[lane] = chosen_2
        for lane in range(lanes):
            lanes_are_apart()
            k = first_k + lane
            out[(batch * N + i) * K + k] = chosen[lane]
    return 0


@loop_kernel(lanes=2)
def _substitute__loop_backward_part1(
    real: Real,
    place: Place,
    place_2: Place,
    first_place: Place,
    lanes: Lanes,
    N: int,
    K: int,
    grad_out: Read[float],
    d_out: Write[float],
) -> int:
    for lane in range(lanes):
        lanes_are_apart()
        place_3 = first_place + lane
        d_out[(place * N + place_2) * K + place_3] = grad_out[(place * N + place_2) * K + place_3]
    return 0


@loop_kernel(lanes=1)
def _substitute__loop_backward_part2(
    real: Real,
    batch: Place,
    first_k: Place,
    lanes: Lanes,
    unit: bool,
    N: int,
    K: int,
    a: Read[float],
    b: Read[float],
    out: Update[float],
) -> int:
    for i in range(N):
        total = lane_row(real)
        chosen = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            total[lane] = real(0)
        for j in range(i):
            a_value = a[(batch * N + i) * N + j]
            for lane in range(lanes):
                lanes_are_apart()
                k = first_k + lane
                total[lane] += a_value * out[(batch * N + j) * K + k]
        rest_row = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            k = first_k + lane
            rest = b[(batch * N + i) * K + k] - total[lane]
            rest_row[lane] = rest
        if unit:
            for lane in range(lanes):
                lanes_are_apart()
                chosen[lane] = rest_row[lane]
        else:
            a_value_2 = a[(batch * N + i) * N + i]
            for lane in range(lanes):
                lanes_are_apart()
                chosen_2 = rest_row[lane] / a_value_2
                chosen[lane] = chosen_2
        for lane in range(lanes):
            lanes_are_apart()
            k = first_k + lane
            out[(batch * N + i) * K + k] = chosen[lane]
    return 0


@loop_kernel(lanes=1, sums={"a_grad": (1,)})
def _substitute__loop_backward_part3(
    real: Real,
    batch: Place,
    first_k: Place,
    lanes: Lanes,
    unit: bool,
    N: int,
    K: int,
    a: Read[float],
    b: Read[float],
    a_grad: Write[float],
    b_grad: Write[float],
    d_out: Update[float],
    out: Read[float],
) -> int:
    for i in range(N - 1, -1, -1):
        total = lane_row(real)
        d_rest = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            total[lane] = real(0)
        for j in range(i):
            a_value = a[(batch * N + i) * N + j]
            for lane in range(lanes):
                lanes_are_apart()
                k = first_k + lane
                total[lane] += a_value * out[(batch * N + j) * K + k]
        rest_row = lane_row(real)
        d_out_value_row = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            k = first_k + lane
            rest = b[(batch * N + i) * K + k] - total[lane]
            rest_row[lane] = rest
            d_out_value_row[lane] = d_out[(batch * N + i) * K + k]
        if unit:
            for lane in range(lanes):
                lanes_are_apart()
                d_rest[lane] = d_out_value_row[lane]
        else:
            a_value_2 = a[(batch * N + i) * N + i]
            a_grad_total = real(0)
            for lane in range(lanes):
                lanes_are_apart()
                d_out_value = d_out_value_row[lane]
                is_equal = d_out_value == real(0)
                ratio = d_out_value / a_value_2
                d_rest_2 = vmath.where(is_equal & (ratio != ratio), real(0), ratio)
                d_rest[lane] = d_rest_2
                ratio_2 = -d_out_value * (rest_row[lane] / a_value_2) / a_value_2
                d_a_value = vmath.where(is_equal & (ratio_2 != ratio_2), real(0), ratio_2)
                a_grad_total = vmath.running_sum(a_grad_total, d_a_value)
            a_grad[(batch * N + i) * N + i] += a_grad_total
        d_total_row = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            d_total = -d_rest[lane]
            d_total_row[lane] = d_total
        for j in range(i):
            a_value = a[(batch * N + i) * N + j]
            a_grad_total_2 = real(0)
            for lane in range(lanes):
                lanes_are_apart()
                k = first_k + lane
                d_total = d_total_row[lane]
                d_a_value_2 = d_total * out[(batch * N + j) * K + k]
                d_out_value_2 = d_total * a_value
                d_out[(batch * N + j) * K + k] += d_out_value_2
                a_grad_total_2 = vmath.running_sum(a_grad_total_2, d_a_value_2)
            a_grad[(batch * N + i) * N + j] += a_grad_total_2
        for lane in range(lanes):
            lanes_are_apart()
            k = first_k + lane
            b_grad[(batch * N + i) * K + k] = d_rest[lane]
    return 0


@loop_kernel(lanes=2)
def _substitute__loop_second_part1(
    real: Real,
    place: Place,
    place_2: Place,
    first_place: Place,
    lanes: Lanes,
    N: int,
    K: int,
    grad_out: Read[float],
    d_out: Write[float],
) -> int:
    for lane in range(lanes):
        lanes_are_apart()
        place_3 = first_place + lane
        d_out[(place * N + place_2) * K + place_3] = grad_out[(place * N + place_2) * K + place_3]
    return 0


@loop_kernel(lanes=1)
def _substitute__loop_second_part2(
    real: Real,
    batch: Place,
    first_k: Place,
    lanes: Lanes,
    unit: bool,
    N: int,
    K: int,
    a: Read[float],
    b: Read[float],
    out: Update[float],
) -> int:
    for i in range(N):
        total = lane_row(real)
        chosen = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            total[lane] = real(0)
        for j in range(i):
            a_value = a[(batch * N + i) * N + j]
            for lane in range(lanes):
                lanes_are_apart()
                k = first_k + lane
                total[lane] += a_value * out[(batch * N + j) * K + k]
        rest_row = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            k = first_k + lane
            rest = b[(batch * N + i) * K + k] - total[lane]
            rest_row[lane] = rest
        if unit:
            for lane in range(lanes):
                lanes_are_apart()
                chosen[lane] = rest_row[lane]
        else:
            a_value_2 = a[(batch * N + i) * N + i]
            for lane in range(lanes):
                lanes_are_apart()
                chosen_2 = rest_row[lane] / a_value_2
                chosen[lane] = chosen_2
        for lane in range(lanes):
            lanes_are_apart()
            k = first_k + lane
            out[(batch * N + i) * K + k] = chosen[lane]
    return 0


@loop_kernel(lanes=1)
def _substitute__loop_second_part3(
    real: Real,
    batch: Place,
    first_k: Place,
    lanes: Lanes,
    unit: bool,
    N: int,
    K: int,
    a: Read[float],
    d_out: Update[float],
) -> int:
    for i in range(N - 1, -1, -1):
        d_rest = lane_row(real)
        d_out_value_row = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            k = first_k + lane
            d_out_value_row[lane] = d_out[(batch * N + i) * K + k]
        if unit:
            for lane in range(lanes):
                lanes_are_apart()
                d_rest[lane] = d_out_value_row[lane]
        else:
            a_value = a[(batch * N + i) * N + i]
            for lane in range(lanes):
                lanes_are_apart()
                d_out_value = d_out_value_row[lane]
                ratio = d_out_value / a_value
                d_rest_2 = vmath.where((d_out_value == real(0)) & (ratio != ratio), real(0), ratio)
                d_rest[lane] = d_rest_2
        d_total_row = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            d_total = -d_rest[lane]
            d_total_row[lane] = d_total
        for j in range(i):
            a_value_2 = a[(batch * N + i) * N + j]
            for lane in range(lanes):
                lanes_are_apart()
                k = first_k + lane
                d_out_value_2 = d_total_row[lane] * a_value_2
                d_out[(batch * N + j) * K + k] += d_out_value_2
    return 0


@loop_kernel(lanes=1, sums={"d_a": (1,)})
def _substitute__loop_second_part4(
    real: Real,
    batch: Place,
    first_k: Place,
    lanes: Lanes,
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
) -> int:
    for i in range(N):
        total = lane_row(real)
        d_rest = lane_row(real)
        d_rest_2 = lane_row(real)
        d_d_out_value = lane_row(real)
        d_d_total = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            total[lane] = real(0)
        for j in range(i):
            a_value = a[(batch * N + i) * N + j]
            for lane in range(lanes):
                lanes_are_apart()
                k = first_k + lane
                total[lane] += a_value * out[(batch * N + j) * K + k]
        rest_row = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            k = first_k + lane
            rest = b[(batch * N + i) * K + k] - total[lane]
            rest_row[lane] = rest
        if unit:
            for lane in range(lanes):
                lanes_are_apart()
                k = first_k + lane
                d_rest[lane] = d_out[(batch * N + i) * K + k]
        else:
            a_value_2 = a[(batch * N + i) * N + i]
            for lane in range(lanes):
                lanes_are_apart()
                k = first_k + lane
                d_out_value = d_out[(batch * N + i) * K + k]
                ratio = d_out_value / a_value_2
                d_rest_3 = vmath.where((d_out_value == real(0)) & (ratio != ratio), real(0), ratio)
                d_rest[lane] = d_rest_3
        d_total_row = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            d_total = -d_rest[lane]
            d_rest_2[lane] = real(0)
            d_d_total[lane] = real(0)
            d_total_row[lane] = d_total
        for j in range(i):
            a_value = a[(batch * N + i) * N + j]
            grad_a_grad_value = grad_a_grad[(batch * N + i) * N + j]
            d_a_total = real(0)
            for lane in range(lanes):
                lanes_are_apart()
                k = first_k + lane
                d_total = d_total_row[lane]
                d_d_out_value_2 = d_d_out[(batch * N + j) * K + k]
                d_a_value = d_d_out_value_2 * d_total
                d_d_total[lane] += d_d_out_value_2 * a_value
                d_out_value_2 = grad_a_grad_value * d_total
                d_d_total[lane] += grad_a_grad_value * out[(batch * N + j) * K + k]
                d_out_2[(batch * N + j) * K + k] += d_out_value_2
                d_a_total = vmath.running_sum(d_a_total, d_a_value)
            d_a[(batch * N + i) * N + j] += d_a_total
        d_d_rest_row = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            k = first_k + lane
            d_d_rest = grad_b_grad[(batch * N + i) * K + k] + -d_d_total[lane]
            d_d_rest_row[lane] = d_d_rest
        if unit:
            for lane in range(lanes):
                lanes_are_apart()
                d_d_out_value[lane] = d_d_rest_row[lane]
        else:
            a_value_2 = a[(batch * N + i) * N + i]
            grad_a_grad_value_2 = grad_a_grad[(batch * N + i) * N + i]
            is_equal = grad_a_grad_value_2 == real(0)
            negated = -grad_a_grad_value_2
            d_a_total_2 = real(0)
            for lane in range(lanes):
                lanes_are_apart()
                k = first_k + lane
                rest = rest_row[lane]
                d_out_value = d_out[(batch * N + i) * K + k]
                d_d_rest = d_d_rest_row[lane]
                is_equal_2 = d_out_value == real(0)
                ratio_2 = -d_out_value * (rest / a_value_2) / a_value_2
                both = is_equal_2 & (ratio_2 != ratio_2)
                chosen = vmath.where(both, real(0), negated / a_value_2 * d_out_value / a_value_2)
                d_rest_4 = vmath.where(is_equal & (chosen != chosen), real(0), chosen)
                d_rest_2[lane] = d_rest_4
                chosen_2 = vmath.where(
                    both,
                    real(0),
                    real(2)
                    * grad_a_grad_value_2
                    * rest
                    / a_value_2
                    / a_value_2
                    * d_out_value
                    / a_value_2,
                )
                d_a_value_2 = vmath.where(is_equal & (chosen_2 != chosen_2), real(0), chosen_2)
                chosen_3 = vmath.where(both, real(0), negated * rest / a_value_2 / a_value_2)
                d_d_out_value_3 = vmath.where(is_equal & (chosen_3 != chosen_3), real(0), chosen_3)
                is_equal_3 = d_d_rest == real(0)
                ratio_3 = d_out_value / a_value_2
                both_2 = is_equal_2 & (ratio_3 != ratio_3)
                chosen_4 = vmath.where(
                    both_2, real(0), -d_d_rest * d_out_value / a_value_2 / a_value_2
                )
                d_a_value_3 = d_a_value_2 + vmath.where(
                    is_equal_3 & (chosen_4 != chosen_4), real(0), chosen_4
                )
                chosen_5 = vmath.where(both_2, real(0), d_d_rest / a_value_2)
                d_d_out_value_4 = d_d_out_value_3 + vmath.where(
                    is_equal_3 & (chosen_5 != chosen_5), real(0), chosen_5
                )
                d_d_out_value[lane] = d_d_out_value_4
                d_a_total_2 = vmath.running_sum(d_a_total_2, d_a_value_3)
            d_a[(batch * N + i) * N + i] += d_a_total_2
        d_total_row_2 = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            k = first_k + lane
            d_d_out[(batch * N + i) * K + k] += d_d_out_value[lane]
            d_total_2 = -d_rest_2[lane]
            d_total_row_2[lane] = d_total_2
        for j in range(i):
            a_value = a[(batch * N + i) * N + j]
            d_a_total_3 = real(0)
            for lane in range(lanes):
                lanes_are_apart()
                k = first_k + lane
                d_total_2 = d_total_row_2[lane]
                d_a_value_4 = d_total_2 * out[(batch * N + j) * K + k]
                d_out_value_3 = d_total_2 * a_value
                d_out_2[(batch * N + j) * K + k] += d_out_value_3
                d_a_total_3 = vmath.running_sum(d_a_total_3, d_a_value_4)
            d_a[(batch * N + i) * N + j] += d_a_total_3
        for lane in range(lanes):
            lanes_are_apart()
            k = first_k + lane
            d_b[(batch * N + i) * K + k] = d_rest_2[lane]
    return 0


@loop_kernel(lanes=1, sums={"d_a": (1,)})
def _substitute__loop_second_part5(
    real: Real,
    batch: Place,
    first_k: Place,
    lanes: Lanes,
    unit: bool,
    N: int,
    K: int,
    a: Read[float],
    b: Read[float],
    d_a: Write[float],
    d_b: Write[float],
    out: Read[float],
    d_out_2: Update[float],
) -> int:
    for i in range(N - 1, -1, -1):
        total = lane_row(real)
        d_rest = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            total[lane] = real(0)
        for j in range(i):
            a_value = a[(batch * N + i) * N + j]
            for lane in range(lanes):
                lanes_are_apart()
                k = first_k + lane
                total[lane] += a_value * out[(batch * N + j) * K + k]
        rest_row = lane_row(real)
        d_out_value_row = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            k = first_k + lane
            rest = b[(batch * N + i) * K + k] - total[lane]
            rest_row[lane] = rest
            d_out_value_row[lane] = d_out_2[(batch * N + i) * K + k]
        if unit:
            for lane in range(lanes):
                lanes_are_apart()
                d_rest[lane] = d_out_value_row[lane]
        else:
            a_value_2 = a[(batch * N + i) * N + i]
            d_a_total = real(0)
            for lane in range(lanes):
                lanes_are_apart()
                d_out_value = d_out_value_row[lane]
                is_equal = d_out_value == real(0)
                ratio = d_out_value / a_value_2
                d_rest_2 = vmath.where(is_equal & (ratio != ratio), real(0), ratio)
                d_rest[lane] = d_rest_2
                ratio_2 = -d_out_value * (rest_row[lane] / a_value_2) / a_value_2
                d_a_value = vmath.where(is_equal & (ratio_2 != ratio_2), real(0), ratio_2)
                d_a_total = vmath.running_sum(d_a_total, d_a_value)
            d_a[(batch * N + i) * N + i] += d_a_total
        d_total_row = lane_row(real)
        for lane in range(lanes):
            lanes_are_apart()
            d_total = -d_rest[lane]
            d_total_row[lane] = d_total
        for j in range(i):
            a_value = a[(batch * N + i) * N + j]
            d_a_total_2 = real(0)
            for lane in range(lanes):
                lanes_are_apart()
                k = first_k + lane
                d_total = d_total_row[lane]
                d_a_value_2 = d_total * out[(batch * N + j) * K + k]
                d_out_value_2 = d_total * a_value
                d_out_2[(batch * N + j) * K + k] += d_out_value_2
                d_a_total_2 = vmath.running_sum(d_a_total_2, d_a_value_2)
            d_a[(batch * N + i) * N + j] += d_a_total_2
        for lane in range(lanes):
            lanes_are_apart()
            k = first_k + lane
            d_b[(batch * N + i) * K + k] += d_rest[lane]
    return 0


@loop_kernel(lanes=2)
def _substitute__loop_second_part6(
    real: Real,
    place: Place,
    place_2: Place,
    first_place: Place,
    lanes: Lanes,
    N: int,
    K: int,
    d_grad_out: Write[float],
    d_d_out: Read[float],
) -> int:
    for lane in range(lanes):
        lanes_are_apart()
        place_3 = first_place + lane
        d_grad_out[(place * N + place_2) * K + place_3] = d_d_out[
            (place * N + place_2) * K + place_3
        ]
    return 0


class FactorizationKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _cholesky(self, x: Array) -> tuple[Array, Array]:
        result: tuple[Array, Array] = get_backend("numpy")._cholesky(x)
        return result

    def _cofactors(self, x: Array) -> Array:
        result: Array = get_backend("numpy")._cofactors(x)
        return result

    def _eigh(self, x: Array) -> tuple[Array, Array]:
        result: tuple[Array, Array] = get_backend("numpy")._eigh(x)
        return result

    def _qr(self, x: Array, complete: bool) -> tuple[Array, Array]:
        result: tuple[Array, Array] = get_backend("numpy")._qr(x, complete)
        return result

    def _ratio_or_zero(self, x: Array, y: Array) -> Array:
        return _ratio_or_zero_scalar(x, y)

    def _ratio_or_zero__backward(
        self, wanted: Wanted, grad: Array, x: Array, y: Array
    ) -> Gradients[Array]:
        return _ratio_or_zero__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def _slogdet(self, x: Array) -> tuple[Array, Array]:
        result: tuple[Array, Array] = get_backend("numpy")._slogdet(x)
        return result

    def _solve(self, a: Array, b: Array) -> tuple[Array, Array]:
        result: tuple[Array, Array] = get_backend("numpy")._solve(a, b)
        return result

    def _substitute(self, a: Array, b: Array, unit: bool) -> Array:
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
        self, wanted: Wanted, grad_out: Array, a: Array, b: Array, unit: bool
    ) -> Gradients[Array]:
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
        grad_a_grad: Array | None,
        grad_b_grad: Array | None,
        grad_out: Array,
        a: Array,
        b: Array,
        unit: bool,
    ) -> Gradients[Array]:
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

    def _svd(self, x: Array) -> tuple[Array, Array, Array]:
        result: tuple[Array, Array, Array] = get_backend("numpy")._svd(x)
        return result

    def det(self, x: Array) -> Array:
        result: Array = get_backend("numpy").det(x)
        return result

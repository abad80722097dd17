"""The numpy kernels for the factorization ops."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from framework.backends.array_loops import Lanes, Place, Read, Update, Write
from framework.backends.numpy.runtime.kernel import Values, elementwise, kernel
from framework.backends.numpy.runtime.loops import Loops, loop_kernel
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


def _where_possible(routine: Callable[..., Array], *stacks: Array) -> tuple[Array, Array]:
    """A result shaped like the last input, and the matrices that LAPACK refused, which get NaN."""
    failed = np.zeros(stacks[0].shape[:-2], bool)
    try:
        return routine(*stacks), failed
    except np.linalg.LinAlgError:  # NumPy does not say which it was
        result = np.full(stacks[-1].shape, np.nan, stacks[-1].dtype)
    for index in np.ndindex(failed.shape):
        try:
            result[index] = routine(*(stack[index] for stack in stacks))
        except np.linalg.LinAlgError:
            failed[index] = True
    return result, failed


def _signs(columns: Array, usable: Array) -> Array:
    """A row of what makes each column's greatest entry positive; NaN for a matrix that LAPACK was spared."""
    peaks = columns.max(-2, keepdims=True, initial=0) + columns.min(-2, keepdims=True, initial=0)
    return np.where(usable, np.where(peaks < 0, -1, 1), np.nan).astype(columns.dtype)


def _cofactors_by_svd(x: Array) -> Array:
    """With no division: each singular value gives way to the product of the others."""
    u, values, vt = np.linalg.svd(x)
    others = np.where(np.eye(x.shape[-1], dtype=bool), 1, values[:, None]).prod(-1)
    sign = np.sign(np.linalg.det(u @ vt))
    cofactors: Array = (u * (sign[:, None] * others)[:, None]) @ vt
    return cofactors


@loop_kernel()
def _substitute__loop(
    lanes: Lanes,
    batch: Place,
    k: Place,
    unit: bool,
    N: int,
    K: int,
    a: Read[float],
    b: Read[float],
    out: Update[float],
) -> None:
    for i in lanes.along(0, N):
        total = lanes.cell(np.asarray(0, lanes.real))
        for j in lanes.across(0, i):
            total.combine("add", a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k])
        rest = b[(batch * N + i) * K + k] - total.value
        chosen = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where(unit):
            chosen.set(rest)
        for _ in lanes.otherwise():
            chosen_2 = rest / a[(batch * N + i) * N + i]
            chosen.set(chosen_2)
        out[(batch * N + i) * K + k] = chosen.value


@loop_kernel()
def _substitute__loop_backward_part1(
    lanes: Lanes,
    place: Place,
    place_2: Place,
    place_3: Place,
    N: int,
    K: int,
    grad_out: Read[float],
    d_out: Write[float],
) -> None:
    d_out[(place * N + place_2) * K + place_3] = grad_out[(place * N + place_2) * K + place_3]


@loop_kernel()
def _substitute__loop_backward_part2(
    lanes: Lanes,
    batch: Place,
    k: Place,
    unit: bool,
    N: int,
    K: int,
    a: Read[float],
    b: Read[float],
    out: Update[float],
) -> None:
    for i in lanes.along(0, N):
        total = lanes.cell(np.asarray(0, lanes.real))
        for j in lanes.across(0, i):
            total.combine("add", a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k])
        rest = b[(batch * N + i) * K + k] - total.value
        chosen = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where(unit):
            chosen.set(rest)
        for _ in lanes.otherwise():
            chosen_2 = rest / a[(batch * N + i) * N + i]
            chosen.set(chosen_2)
        out[(batch * N + i) * K + k] = chosen.value


@loop_kernel()
def _substitute__loop_backward_part3(
    lanes: Lanes,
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
) -> None:
    for i in lanes.along(0, N, descending=True):
        total = lanes.cell(np.asarray(0, lanes.real))
        for j in lanes.across(0, i):
            total.combine("add", a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k])
        rest = b[(batch * N + i) * K + k] - total.value
        d_rest = lanes.cell(np.asarray(0, lanes.real))
        d_out_value = d_out[(batch * N + i) * K + k]
        for _ in lanes.where(unit):
            d_rest.set(d_out_value)
        for _ in lanes.otherwise():
            a_value = a[(batch * N + i) * N + i]
            is_equal = d_out_value == 0
            ratio = d_out_value / a_value
            d_rest_2 = np.where(is_equal & (ratio != ratio), 0, ratio)
            d_rest.set(d_rest_2)
            ratio_2 = -d_out_value * (rest / a_value) / a_value
            d_a_value = np.where(is_equal & (ratio_2 != ratio_2), 0, ratio_2)
            a_grad.combine("add", (batch * N + i) * N + i, d_a_value)
        d_total = -d_rest.value
        for j in lanes.across(0, i):
            d_a_value_2 = d_total * out[(batch * N + j) * K + k]
            d_out_value_2 = d_total * a[(batch * N + i) * N + j]
            d_out.combine("add", (batch * N + j) * K + k, d_out_value_2)
            a_grad.combine("add", (batch * N + i) * N + j, d_a_value_2)
        b_grad[(batch * N + i) * K + k] = d_rest.value


@loop_kernel()
def _substitute__loop_second_part1(
    lanes: Lanes,
    place: Place,
    place_2: Place,
    place_3: Place,
    N: int,
    K: int,
    grad_out: Read[float],
    d_out: Write[float],
) -> None:
    d_out[(place * N + place_2) * K + place_3] = grad_out[(place * N + place_2) * K + place_3]


@loop_kernel()
def _substitute__loop_second_part2(
    lanes: Lanes,
    batch: Place,
    k: Place,
    unit: bool,
    N: int,
    K: int,
    a: Read[float],
    b: Read[float],
    out: Update[float],
) -> None:
    for i in lanes.along(0, N):
        total = lanes.cell(np.asarray(0, lanes.real))
        for j in lanes.across(0, i):
            total.combine("add", a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k])
        rest = b[(batch * N + i) * K + k] - total.value
        chosen = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where(unit):
            chosen.set(rest)
        for _ in lanes.otherwise():
            chosen_2 = rest / a[(batch * N + i) * N + i]
            chosen.set(chosen_2)
        out[(batch * N + i) * K + k] = chosen.value


@loop_kernel()
def _substitute__loop_second_part3(
    lanes: Lanes,
    batch: Place,
    k: Place,
    unit: bool,
    N: int,
    K: int,
    a: Read[float],
    d_out: Update[float],
) -> None:
    for i in lanes.along(0, N, descending=True):
        d_rest = lanes.cell(np.asarray(0, lanes.real))
        d_out_value = d_out[(batch * N + i) * K + k]
        for _ in lanes.where(unit):
            d_rest.set(d_out_value)
        for _ in lanes.otherwise():
            ratio = d_out_value / a[(batch * N + i) * N + i]
            d_rest_2 = np.where((d_out_value == 0) & (ratio != ratio), 0, ratio)
            d_rest.set(d_rest_2)
        d_total = -d_rest.value
        for j in lanes.across(0, i):
            d_out_value_2 = d_total * a[(batch * N + i) * N + j]
            d_out.combine("add", (batch * N + j) * K + k, d_out_value_2)


@loop_kernel()
def _substitute__loop_second_part4(
    lanes: Lanes,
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
) -> None:
    for i in lanes.along(0, N):
        total = lanes.cell(np.asarray(0, lanes.real))
        for j in lanes.across(0, i):
            total.combine("add", a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k])
        rest = b[(batch * N + i) * K + k] - total.value
        d_rest = lanes.cell(np.asarray(0, lanes.real))
        d_out_value = d_out[(batch * N + i) * K + k]
        for _ in lanes.where(unit):
            d_rest.set(d_out_value)
        for _ in lanes.otherwise():
            ratio = d_out_value / a[(batch * N + i) * N + i]
            d_rest_2 = np.where((d_out_value == 0) & (ratio != ratio), 0, ratio)
            d_rest.set(d_rest_2)
        d_total = -d_rest.value
        d_rest_3 = lanes.cell(np.asarray(0, lanes.real))
        d_d_out_value = lanes.cell(np.asarray(0, lanes.real))
        d_d_total = lanes.cell(np.asarray(0, lanes.real))
        for j in lanes.across(0, i):
            grad_a_grad_value = grad_a_grad[(batch * N + i) * N + j]
            d_d_out_value_2 = d_d_out[(batch * N + j) * K + k]
            d_a_value = d_d_out_value_2 * d_total
            d_d_total.combine("add", d_d_out_value_2 * a[(batch * N + i) * N + j])
            d_out_value_2 = grad_a_grad_value * d_total
            d_d_total.combine("add", grad_a_grad_value * out[(batch * N + j) * K + k])
            d_out_2.combine("add", (batch * N + j) * K + k, d_out_value_2)
            d_a.combine("add", (batch * N + i) * N + j, d_a_value)
        d_d_rest = grad_b_grad[(batch * N + i) * K + k] + -d_d_total.value
        for _ in lanes.where(unit):
            d_d_out_value.set(d_d_rest)
        for _ in lanes.otherwise():
            a_value = a[(batch * N + i) * N + i]
            grad_a_grad_value_2 = grad_a_grad[(batch * N + i) * N + i]
            is_equal = grad_a_grad_value_2 == 0
            is_equal_2 = d_out_value == 0
            ratio_2 = -d_out_value * (rest / a_value) / a_value
            both = is_equal_2 & (ratio_2 != ratio_2)
            negated = -grad_a_grad_value_2
            chosen = np.where(both, 0, negated / a_value * d_out_value / a_value)
            d_rest_4 = np.where(is_equal & (chosen != chosen), 0, chosen)
            d_rest_3.set(d_rest_4)
            chosen_2 = np.where(
                both, 0, 2 * grad_a_grad_value_2 * rest / a_value / a_value * d_out_value / a_value
            )
            d_a_value_2 = np.where(is_equal & (chosen_2 != chosen_2), 0, chosen_2)
            chosen_3 = np.where(both, 0, negated * rest / a_value / a_value)
            d_d_out_value_3 = np.where(is_equal & (chosen_3 != chosen_3), 0, chosen_3)
            is_equal_3 = d_d_rest == 0
            ratio_3 = d_out_value / a_value
            both_2 = is_equal_2 & (ratio_3 != ratio_3)
            chosen_4 = np.where(both_2, 0, -d_d_rest * d_out_value / a_value / a_value)
            d_a_value_3 = d_a_value_2 + np.where(is_equal_3 & (chosen_4 != chosen_4), 0, chosen_4)
            chosen_5 = np.where(both_2, 0, d_d_rest / a_value)
            d_d_out_value_4 = d_d_out_value_3 + np.where(
                is_equal_3 & (chosen_5 != chosen_5), 0, chosen_5
            )
            d_d_out_value.set(d_d_out_value_4)
            d_a.combine("add", (batch * N + i) * N + i, d_a_value_3)
        d_d_out.combine("add", (batch * N + i) * K + k, d_d_out_value.value)
        d_total_2 = -d_rest_3.value
        for j in lanes.across(0, i):
            d_a_value_4 = d_total_2 * out[(batch * N + j) * K + k]
            d_out_value_3 = d_total_2 * a[(batch * N + i) * N + j]
            d_out_2.combine("add", (batch * N + j) * K + k, d_out_value_3)
            d_a.combine("add", (batch * N + i) * N + j, d_a_value_4)
        d_b[(batch * N + i) * K + k] = d_rest_3.value


@loop_kernel()
def _substitute__loop_second_part5(
    lanes: Lanes,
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
) -> None:
    for i in lanes.along(0, N, descending=True):
        total = lanes.cell(np.asarray(0, lanes.real))
        for j in lanes.across(0, i):
            total.combine("add", a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k])
        rest = b[(batch * N + i) * K + k] - total.value
        d_rest = lanes.cell(np.asarray(0, lanes.real))
        d_out_value = d_out_2[(batch * N + i) * K + k]
        for _ in lanes.where(unit):
            d_rest.set(d_out_value)
        for _ in lanes.otherwise():
            a_value = a[(batch * N + i) * N + i]
            is_equal = d_out_value == 0
            ratio = d_out_value / a_value
            d_rest_2 = np.where(is_equal & (ratio != ratio), 0, ratio)
            d_rest.set(d_rest_2)
            ratio_2 = -d_out_value * (rest / a_value) / a_value
            d_a_value = np.where(is_equal & (ratio_2 != ratio_2), 0, ratio_2)
            d_a.combine("add", (batch * N + i) * N + i, d_a_value)
        d_total = -d_rest.value
        for j in lanes.across(0, i):
            d_a_value_2 = d_total * out[(batch * N + j) * K + k]
            d_out_value_2 = d_total * a[(batch * N + i) * N + j]
            d_out_2.combine("add", (batch * N + j) * K + k, d_out_value_2)
            d_a.combine("add", (batch * N + i) * N + j, d_a_value_2)
        d_b.combine("add", (batch * N + i) * K + k, d_rest.value)


@loop_kernel()
def _substitute__loop_second_part6(
    lanes: Lanes,
    place: Place,
    place_2: Place,
    place_3: Place,
    N: int,
    K: int,
    d_grad_out: Write[float],
    d_d_out: Read[float],
) -> None:
    d_grad_out[(place * N + place_2) * K + place_3] = d_d_out[(place * N + place_2) * K + place_3]


class FactorizationKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @kernel
    def _cholesky(self, x: Array) -> tuple[Array, Array]:
        factor, _ = _where_possible(np.linalg.cholesky, x)
        # Some builds of LAPACK let NaN through without a word.
        return factor, np.asarray(np.isnan(factor).any((-2, -1)))

    @kernel
    def _cofactors(self, x: Array) -> Array:
        wide = x.astype(np.float64)
        determinants = np.linalg.det(wide)[..., None, None]
        inverses, _ = _where_possible(np.linalg.inv, wide)
        cofactors: Array = determinants * inverses.mT
        has_digits = np.abs(determinants) >= np.finfo(np.float64).tiny
        usable = (np.isfinite(cofactors) & has_digits).all((-2, -1))
        singular = ~usable & np.isfinite(wide).all((-2, -1))
        if singular.any():
            cofactors[singular] = _cofactors_by_svd(wide[singular])
        return cofactors.astype(x.dtype)

    @kernel
    def _eigh(self, x: Array) -> tuple[Array, Array]:
        usable = np.asarray(np.isfinite(np.tril(x)).all((-2, -1), keepdims=True))
        values, vectors = np.linalg.eigh(np.where(usable, x, 0))
        return np.where(usable[..., 0], values, np.nan), vectors * _signs(vectors, usable)

    @kernel
    def _qr(self, x: Array, complete: bool) -> tuple[Array, Array]:
        q, r = np.linalg.qr(x, "complete" if complete else "reduced")
        return q, r

    @elementwise
    def _ratio_or_zero(self, x: Array, y: Array) -> Values:
        return x / np.where((x == 0) & (y == 0), 1, y)

    @kernel
    def _slogdet(self, x: Array) -> tuple[Array, Array]:
        usable = np.asarray(np.isfinite(x).all((-2, -1)))
        sign, magnitude = np.linalg.slogdet(np.where(usable[..., None, None], x, 0))
        return np.where(usable, sign, np.nan), np.where(usable, magnitude, np.nan)

    @kernel
    def _solve(self, a: Array, b: Array) -> tuple[Array, Array]:
        return _where_possible(np.linalg.solve, a, b)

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

    @kernel
    def _svd(self, x: Array) -> tuple[Array, Array, Array]:
        usable = np.asarray(np.isfinite(x).all((-2, -1), keepdims=True))
        u, values, vh = np.linalg.svd(np.where(usable, x, 0), full_matrices=False)
        signs = _signs(u, usable)
        return u * signs, np.where(usable[..., 0], values, np.nan), vh * signs.mT

    @kernel
    def det(self, x: Array) -> Array:
        return np.asarray(np.linalg.det(x))

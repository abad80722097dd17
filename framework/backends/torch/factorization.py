"""The torch kernels for the factorization ops."""

from __future__ import annotations

import math
import sys

import torch

from framework.backends.array_loops import Lanes, Place, Read, Update, Write
from framework.backends.on_host import on_host
from framework.backends.rows import Gradients, Wanted
from framework.backends.torch.runtime.kernel import elementwise, is_ordinary, kernel
from framework.backends.torch.runtime.loops import Loops, loop_kernel
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


def _unless(failed: TorchTensor, matrices: TorchTensor) -> TorchTensor:
    return matrices.masked_fill(failed[..., None, None], math.nan)


def _signs(columns: TorchTensor) -> TorchTensor:
    """A row of what makes each column's greatest entry positive."""
    if not columns.numel():
        return columns.sum(-2, keepdim=True)
    peaks = columns.amax(-2, True) + columns.amin(-2, True)
    return torch.ones_like(peaks).masked_fill(peaks < 0, -1)


def _determinants(x: TorchTensor) -> TorchTensor:
    """From the logarithms of the pivots, whose running product may be out of range."""
    sign, logarithm = torch.linalg.slogdet(x)
    determinants: TorchTensor = sign * logarithm.exp()
    return determinants


def _cofactors_of_singular(x: TorchTensor) -> TorchTensor:
    """From the SVD, with each singular value replaced by the product of the others."""
    u, values, vh = torch.linalg.svd(x)
    diagonal = torch.eye(x.shape[-1], dtype=torch.bool, device=x.device)
    products = torch.where(diagonal, 1, values.unsqueeze(-2)).prod(-1)
    return torch.linalg.det(u @ vh).sign()[:, None, None] * (u * products.unsqueeze(-2)) @ vh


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
    for i in lanes.along(lanes.integer(0), N):
        total = lanes.cell(lanes.real(0))
        for j in lanes.across(lanes.integer(0), i):
            total.combine("add", a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k])
        rest = b[(batch * N + i) * K + k] - total.value
        chosen = lanes.cell(lanes.real(0))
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
    for i in lanes.along(lanes.integer(0), N):
        total = lanes.cell(lanes.real(0))
        for j in lanes.across(lanes.integer(0), i):
            total.combine("add", a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k])
        rest = b[(batch * N + i) * K + k] - total.value
        chosen = lanes.cell(lanes.real(0))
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
    for i in lanes.along(lanes.integer(0), N, descending=True):
        total = lanes.cell(lanes.real(0))
        for j in lanes.across(lanes.integer(0), i):
            total.combine("add", a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k])
        rest = b[(batch * N + i) * K + k] - total.value
        d_rest = lanes.cell(lanes.real(0))
        d_out_value = d_out[(batch * N + i) * K + k]
        for _ in lanes.where(unit):
            d_rest.set(d_out_value)
        for _ in lanes.otherwise():
            a_value = a[(batch * N + i) * N + i]
            is_equal = d_out_value == lanes.real(0)
            ratio = d_out_value / a_value
            d_rest_2 = torch.where(is_equal & (ratio != ratio), lanes.real(0), ratio)
            d_rest.set(d_rest_2)
            ratio_2 = -d_out_value * (rest / a_value) / a_value
            d_a_value = torch.where(is_equal & (ratio_2 != ratio_2), lanes.real(0), ratio_2)
            a_grad.combine("add", (batch * N + i) * N + i, d_a_value)
        d_total = -d_rest.value
        for j in lanes.across(lanes.integer(0), i):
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
    for i in lanes.along(lanes.integer(0), N):
        total = lanes.cell(lanes.real(0))
        for j in lanes.across(lanes.integer(0), i):
            total.combine("add", a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k])
        rest = b[(batch * N + i) * K + k] - total.value
        chosen = lanes.cell(lanes.real(0))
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
    for i in lanes.along(lanes.integer(0), N, descending=True):
        d_rest = lanes.cell(lanes.real(0))
        d_out_value = d_out[(batch * N + i) * K + k]
        for _ in lanes.where(unit):
            d_rest.set(d_out_value)
        for _ in lanes.otherwise():
            ratio = d_out_value / a[(batch * N + i) * N + i]
            d_rest_2 = torch.where(
                (d_out_value == lanes.real(0)) & (ratio != ratio), lanes.real(0), ratio
            )
            d_rest.set(d_rest_2)
        d_total = -d_rest.value
        for j in lanes.across(lanes.integer(0), i):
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
    for i in lanes.along(lanes.integer(0), N):
        total = lanes.cell(lanes.real(0))
        for j in lanes.across(lanes.integer(0), i):
            total.combine("add", a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k])
        rest = b[(batch * N + i) * K + k] - total.value
        d_rest = lanes.cell(lanes.real(0))
        d_out_value = d_out[(batch * N + i) * K + k]
        for _ in lanes.where(unit):
            d_rest.set(d_out_value)
        for _ in lanes.otherwise():
            ratio = d_out_value / a[(batch * N + i) * N + i]
            d_rest_2 = torch.where(
                (d_out_value == lanes.real(0)) & (ratio != ratio), lanes.real(0), ratio
            )
            d_rest.set(d_rest_2)
        d_total = -d_rest.value
        d_rest_3 = lanes.cell(lanes.real(0))
        d_d_out_value = lanes.cell(lanes.real(0))
        d_d_total = lanes.cell(lanes.real(0))
        for j in lanes.across(lanes.integer(0), i):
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
            is_equal = grad_a_grad_value_2 == lanes.real(0)
            is_equal_2 = d_out_value == lanes.real(0)
            ratio_2 = -d_out_value * (rest / a_value) / a_value
            both = is_equal_2 & (ratio_2 != ratio_2)
            negated = -grad_a_grad_value_2
            chosen = torch.where(both, lanes.real(0), negated / a_value * d_out_value / a_value)
            d_rest_4 = torch.where(is_equal & (chosen != chosen), lanes.real(0), chosen)
            d_rest_3.set(d_rest_4)
            chosen_2 = torch.where(
                both,
                lanes.real(0),
                lanes.real(2)
                * grad_a_grad_value_2
                * rest
                / a_value
                / a_value
                * d_out_value
                / a_value,
            )
            d_a_value_2 = torch.where(is_equal & (chosen_2 != chosen_2), lanes.real(0), chosen_2)
            chosen_3 = torch.where(both, lanes.real(0), negated * rest / a_value / a_value)
            d_d_out_value_3 = torch.where(
                is_equal & (chosen_3 != chosen_3), lanes.real(0), chosen_3
            )
            is_equal_3 = d_d_rest == lanes.real(0)
            ratio_3 = d_out_value / a_value
            both_2 = is_equal_2 & (ratio_3 != ratio_3)
            chosen_4 = torch.where(
                both_2, lanes.real(0), -d_d_rest * d_out_value / a_value / a_value
            )
            d_a_value_3 = d_a_value_2 + torch.where(
                is_equal_3 & (chosen_4 != chosen_4), lanes.real(0), chosen_4
            )
            chosen_5 = torch.where(both_2, lanes.real(0), d_d_rest / a_value)
            d_d_out_value_4 = d_d_out_value_3 + torch.where(
                is_equal_3 & (chosen_5 != chosen_5), lanes.real(0), chosen_5
            )
            d_d_out_value.set(d_d_out_value_4)
            d_a.combine("add", (batch * N + i) * N + i, d_a_value_3)
        d_d_out.combine("add", (batch * N + i) * K + k, d_d_out_value.value)
        d_total_2 = -d_rest_3.value
        for j in lanes.across(lanes.integer(0), i):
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
    for i in lanes.along(lanes.integer(0), N, descending=True):
        total = lanes.cell(lanes.real(0))
        for j in lanes.across(lanes.integer(0), i):
            total.combine("add", a[(batch * N + i) * N + j] * out[(batch * N + j) * K + k])
        rest = b[(batch * N + i) * K + k] - total.value
        d_rest = lanes.cell(lanes.real(0))
        d_out_value = d_out_2[(batch * N + i) * K + k]
        for _ in lanes.where(unit):
            d_rest.set(d_out_value)
        for _ in lanes.otherwise():
            a_value = a[(batch * N + i) * N + i]
            is_equal = d_out_value == lanes.real(0)
            ratio = d_out_value / a_value
            d_rest_2 = torch.where(is_equal & (ratio != ratio), lanes.real(0), ratio)
            d_rest.set(d_rest_2)
            ratio_2 = -d_out_value * (rest / a_value) / a_value
            d_a_value = torch.where(is_equal & (ratio_2 != ratio_2), lanes.real(0), ratio_2)
            d_a.combine("add", (batch * N + i) * N + i, d_a_value)
        d_total = -d_rest.value
        for j in lanes.across(lanes.integer(0), i):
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


class FactorizationKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @kernel
    def _cholesky(self, x: TorchTensor) -> tuple[TorchTensor, TorchTensor]:
        factor, info = torch.linalg.cholesky_ex(x)
        failed = (info != 0) | factor.isnan().any((-2, -1))
        return _unless(failed, factor), failed

    @kernel
    def _cofactors(self, x: TorchTensor) -> TorchTensor:
        if not is_ordinary(x):  # as in `det`
            return on_host(self, "_cofactors", ["x"], x=x)
        wide = x.double()
        inverses, info = torch.linalg.inv_ex(wide)
        determinants = _determinants(wide)
        cofactors = determinants[..., None, None] * _unless(info != 0, inverses).mT
        lost = (determinants.abs() < sys.float_info.min) | ~cofactors.isfinite().all((-2, -1))
        singular = lost & wide.isfinite().all((-2, -1))
        if singular.any():
            cofactors[singular] = _cofactors_of_singular(wide[singular])
        return cofactors.to(x.dtype)

    @kernel
    def _eigh(self, x: TorchTensor) -> tuple[TorchTensor, TorchTensor]:
        failed = ~x.tril().isfinite().all((-2, -1))
        values, vectors = torch.linalg.eigh(x.masked_fill(failed[..., None, None], 0))
        vectors = _unless(failed, vectors * _signs(vectors))
        return values.masked_fill(failed[..., None], math.nan), vectors

    @kernel
    def _qr(self, x: TorchTensor, complete: bool) -> tuple[TorchTensor, TorchTensor]:
        q, r = torch.linalg.qr(x, "complete" if complete else "reduced")
        return q, r

    @elementwise
    def _ratio_or_zero(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return x / torch.where((x == real(0)) & (y == real(0)), real(1), y)

    @kernel
    def _slogdet(self, x: TorchTensor) -> tuple[TorchTensor, TorchTensor]:
        failed = ~x.isfinite().all((-2, -1))
        sign, magnitude = torch.linalg.slogdet(x.masked_fill(failed[..., None, None], 0))
        return sign.masked_fill(failed, math.nan), magnitude.masked_fill(failed, math.nan)

    @kernel
    def _solve(self, a: TorchTensor, b: TorchTensor) -> tuple[TorchTensor, TorchTensor]:
        factors, pivots, info = torch.linalg.lu_factor_ex(a)
        return _unless(info != 0, torch.linalg.lu_solve(factors, pivots, b)), info != 0

    def _substitute(self, a: TorchTensor, b: TorchTensor, unit: bool) -> TorchTensor:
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
        self, wanted: Wanted, grad_out: TorchTensor, a: TorchTensor, b: TorchTensor, unit: bool
    ) -> Gradients[TorchTensor]:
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
        grad_a_grad: TorchTensor | None,
        grad_b_grad: TorchTensor | None,
        grad_out: TorchTensor,
        a: TorchTensor,
        b: TorchTensor,
        unit: bool,
    ) -> Gradients[TorchTensor]:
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
    def _svd(self, x: TorchTensor) -> tuple[TorchTensor, TorchTensor, TorchTensor]:
        failed = ~x.isfinite().all((-2, -1))
        u, values, vh = torch.linalg.svd(x.masked_fill(failed[..., None, None], 0), False)
        signs = _unless(failed, _signs(u))
        return u * signs, values.masked_fill(failed[..., None], math.nan), vh * signs.mT

    @kernel
    def det(self, x: TorchTensor) -> TorchTensor:
        # Whether an infinite entry gives inf or NaN depends on the build of LAPACK.
        if not is_ordinary(x):
            return on_host(self, "det", ["x"], x=x)
        return _determinants(x.double()).to(x.dtype)

"""The wgpu kernels for the normalization ops."""

from __future__ import annotations

import math

from framework.backends.rows import Gradients, Out, Results, Row, Wanted
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.rows import row_kernel
from framework.trait.backend import Backend
from framework.trait.dtypes import Shape


@row_kernel
def gated_norm__row(
    x: Row[float],
    gate: Row[float],
    weight: Row[float],
    shrink: float,
    scaled_count: float,
    eps: float,
    result: Out[float],
) -> str:
    return """
    var square_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let y = fenced(load_x(i) * fenced(div<Real>(load_gate(i), fenced(Real(1.0) + exp<Real>(neg<Real>(load_gate(i)))))));
        square_sum__own = add_term(square_sum__own, fenced(fenced(fenced(y) * fenced(y))) * shrink);
    }
    let square_sum = team_sum(team, square_sum__own.x);
    let inverse_root = fenced(div<Real>(Real(1.0), sqrt<Real>(fenced(div<Real>(square_sum, scaled_count)) + eps)));
    for (var i = team.member; i < team.length; i += params.team) {
        let y = fenced(load_x(i) * fenced(div<Real>(load_gate(i), fenced(Real(1.0) + exp<Real>(neg<Real>(load_gate(i)))))));
        store_result(i, fenced(fenced(fenced(y) * inverse_root)) * load_weight(i));
    }
    """


@row_kernel
def gated_norm__row_backward(
    grad: Row[float],
    x: Row[float],
    gate: Row[float],
    weight: Row[float],
    shrink: float,
    scaled_count: float,
    eps: float,
    inverse_count: float,
    x_grad: Out[float],
    gate_grad: Out[float],
    weight_grad: Out[float],
) -> str:
    return """
    var square_sum__own = Sum();
    var d_inverse_root__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let total = fenced(Real(1.0) + exp<Real>(neg<Real>(load_gate(i))));
        let ratio = fenced(div<Real>(load_gate(i), total));
        let y = fenced(load_x(i) * ratio);
        let product = fenced(load_grad(i) * load_weight(i));
        square_sum__own = add_term(square_sum__own, fenced(fenced(fenced(y) * fenced(y))) * shrink);
        d_inverse_root__own = add_term(d_inverse_root__own, fenced(product) * fenced(y));
    }
    let square_sum = team_sum(team, square_sum__own.x);
    let d_inverse_root = team_sum(team, d_inverse_root__own.x);
    let inverse_root = fenced(div<Real>(Real(1.0), sqrt<Real>(fenced(div<Real>(square_sum, scaled_count)) + eps)));
    let product_2 = fenced(Real(2.0) * fenced(fenced(fenced(div<Real>(fenced(fenced(fenced(fenced(fenced(neg<Real>(d_inverse_root) * inverse_root)) * inverse_root)) * inverse_root), Real(2.0))) * inverse_count)));
    for (var i = team.member; i < team.length; i += params.team) {
        let product = fenced(load_grad(i) * load_weight(i));
        let total = fenced(Real(1.0) + exp<Real>(neg<Real>(load_gate(i))));
        let ratio = fenced(div<Real>(load_gate(i), total));
        let y = fenced(load_x(i) * ratio);
        let d_y = fenced(fenced(fenced(product) * inverse_root) + fenced(fenced(product_2) * fenced(y)));
        let quotient = fenced(div<Real>(Real(1.0), total));
        store_x_grad(i, d_y * ratio);
        store_gate_grad(i, fenced(fenced(fenced(fenced(d_y * load_x(i))) * quotient)) * fenced(Real(1.0) + fenced(load_gate(i) * fenced(Real(1.0) - quotient))));
        store_weight_grad(i, load_grad(i) * fenced(fenced(fenced(y) * inverse_root)));
    }
    """


class NormalizationKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def gated_norm__forward(
        self, shape: Shape, x: WgpuArray, gate: WgpuArray, weight: WgpuArray, eps: float
    ) -> Results[WgpuArray]:
        shrink = 0.5 ** math.ceil(math.log2(shape[-1]))
        return gated_norm__row.results(shape, x, gate, weight, shrink, shape[-1] * shrink, eps)

    def gated_norm__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[WgpuArray],
        saved: list[WgpuArray],
        x: WgpuArray,
        gate: WgpuArray,
        weight: WgpuArray,
        eps: float,
    ) -> Gradients[WgpuArray]:
        shrink = 0.5 ** math.ceil(math.log2(shape[-1]))
        return gated_norm__row_backward.gradients(
            shape, wanted, grads[0], x, gate, weight, shrink, shape[-1] * shrink, eps, 1 / shape[-1]
        )

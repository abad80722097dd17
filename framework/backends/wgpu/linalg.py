"""The wgpu kernels for the linalg ops."""

from __future__ import annotations

from framework.backends.rows import Gradients, Out, Results, Row, Wanted
from framework.backends.wgpu.kernels.matmul import matmul, transposed
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.rows import row_kernel
from framework.trait.backend import Backend
from framework.trait.dtypes import Shape, working_dtype


@row_kernel
def normalize__row(
    x: Row[float],
    max_eps: float,
    minus_x: float,
    limit: float,
    minus_x_2: float,
    x_term: float,
    eps: float,
    result: Out[float],
) -> str:
    return """
    var x_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        x_max__own = maximum<Real>(x_max__own, abs<Real>(load_x(i)));
    }
    let x_max = team_max(team, x_max__own);
    let scale = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(x_max, Real(0.0)), max_eps))), minus_x), limit)));
    var scaled_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        scaled_max__own = maximum<Real>(scaled_max__own, abs<Real>(scaled));
    }
    let scaled_max = team_max(team, scaled_max__own);
    let exp2_term = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(scaled_max, Real(0.0)), Real(0.0)))), minus_x_2), x_term)));
    let unit = fenced(div<Real>(Real(1.0), exp2_term));
    var scaled_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        let ratio = fenced(div<Real>(scaled, unit));
        scaled_sum__own = add_term(scaled_sum__own, ratio * ratio);
    }
    let scaled_sum = team_sum(team, scaled_sum__own.x);
    let raised = maximum<Real>(sqrt<Real>(scaled_sum) * unit, scale * eps);
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        store_result(i, div<Real>(scaled, raised));
    }
    """


@row_kernel
def normalize__row_float16(
    x: Row[float], max_eps: float, minus_x: float, limit: float, eps: float, result: Out[float]
) -> str:
    return """
    var x_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        x_max__own = maximum<Real>(x_max__own, abs<Real>(load_x(i)));
    }
    let x_max = team_max(team, x_max__own);
    let scale = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(x_max, Real(0.0)), max_eps))), minus_x), limit)));
    var scaled_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        scaled_sum__own = add_term(scaled_sum__own, scaled * scaled);
    }
    let scaled_sum = team_sum(team, scaled_sum__own.x);
    let raised = maximum<Real>(sqrt<Real>(scaled_sum), scale * eps);
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        store_result(i, div<Real>(scaled, raised));
    }
    """


@row_kernel
def normalize__row_backward(
    grad: Row[float],
    x: Row[float],
    max_eps: float,
    minus_x: float,
    limit: float,
    minus_x_2: float,
    x_term: float,
    eps: float,
    x_grad: Out[float],
) -> str:
    return """
    var x_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        x_max__own = maximum<Real>(x_max__own, abs<Real>(load_x(i)));
    }
    let x_max = team_max(team, x_max__own);
    let scale = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(x_max, Real(0.0)), max_eps))), minus_x), limit)));
    var scaled_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        scaled_max__own = maximum<Real>(scaled_max__own, abs<Real>(scaled));
    }
    let scaled_max = team_max(team, scaled_max__own);
    let exp2_term = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(scaled_max, Real(0.0)), Real(0.0)))), minus_x_2), x_term)));
    let unit = fenced(div<Real>(Real(1.0), exp2_term));
    var scaled_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        let ratio = fenced(div<Real>(scaled, unit));
        scaled_sum__own = add_term(scaled_sum__own, ratio * ratio);
    }
    let scaled_sum = team_sum(team, scaled_sum__own.x);
    let norm = sqrt<Real>(scaled_sum) * unit;
    let product = scale * eps;
    let raised = maximum<Real>(norm, product);
    var d_clamp__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        d_clamp__own = add_term(d_clamp__own, neg<Real>(load_grad(i)) * fenced(div<Real>(scaled, raised)));
    }
    let d_clamp = team_sum(team, d_clamp__own.x);
    let chosen = select(norm, Real(inf), eq<Real>(norm, Real(0.0)));
    let passed = select(Real(0.0), div<Real>(d_clamp, raised), ge<Real>(norm, product));
    let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(passed), Real(inf)));
    let is_equal = eq<Real>(passed, Real(0.0));
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        let quotient = div<Real>(scaled, chosen);
        let selected = select(quotient, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(quotient), Real(inf)))));
        let d_scaled = fenced(fenced(div<Real>(load_grad(i), raised)) + fenced(select(passed, Real(0.0), bitwise_and<bool>(eq<Real>(quotient, Real(0.0)), is_not)) * selected));
        store_x_grad(i, d_scaled * scale);
    }
    """


@row_kernel
def normalize__row_backward_float16(
    grad: Row[float],
    x: Row[float],
    max_eps: float,
    minus_x: float,
    limit: float,
    eps: float,
    x_grad: Out[float],
) -> str:
    return """
    var x_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        x_max__own = maximum<Real>(x_max__own, abs<Real>(load_x(i)));
    }
    let x_max = team_max(team, x_max__own);
    let scale = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(x_max, Real(0.0)), max_eps))), minus_x), limit)));
    var scaled_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        scaled_sum__own = add_term(scaled_sum__own, scaled * scaled);
    }
    let scaled_sum = team_sum(team, scaled_sum__own.x);
    let norm = sqrt<Real>(scaled_sum);
    let product = scale * eps;
    let raised = maximum<Real>(norm, product);
    var d_clamp__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        d_clamp__own = add_term(d_clamp__own, neg<Real>(load_grad(i)) * fenced(div<Real>(scaled, raised)));
    }
    let d_clamp = team_sum(team, d_clamp__own.x);
    let chosen = select(norm, Real(inf), eq<Real>(norm, Real(0.0)));
    let passed = select(Real(0.0), div<Real>(d_clamp, raised), ge<Real>(norm, product));
    let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(passed), Real(inf)));
    let is_equal = eq<Real>(passed, Real(0.0));
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        let ratio = div<Real>(scaled, chosen);
        let selected = select(ratio, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(ratio), Real(inf)))));
        let d_scaled = fenced(fenced(div<Real>(load_grad(i), raised)) + fenced(select(passed, Real(0.0), bitwise_and<bool>(eq<Real>(ratio, Real(0.0)), is_not)) * selected));
        store_x_grad(i, d_scaled * scale);
    }
    """


class LinalgKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _matmul(
        self, a: WgpuArray, b: WgpuArray, transpose_a: bool, transpose_b: bool
    ) -> WgpuArray:
        return matmul(transposed(a) if transpose_a else a, transposed(b) if transpose_b else b)

    def normalize__forward(
        self, shape: Shape, x: WgpuArray, p: float, dim: tuple[int, ...], eps: float
    ) -> Results[WgpuArray]:
        if x.dtype == "float16":
            limit = 1000 if x.dtype == "float64" else 120
            return normalize__row_float16.results(shape, x, max(eps, 0), -limit, limit, eps)
        limit = 1000 if x.dtype == "float64" else 120
        x_term = 1000 if working_dtype(x.dtype) == "float64" else 120
        return normalize__row.results(shape, x, max(eps, 0), -limit, limit, -x_term, x_term, eps)

    def normalize__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[WgpuArray],
        saved: list[WgpuArray],
        x: WgpuArray,
        p: float,
        dim: tuple[int, ...],
        eps: float,
    ) -> Gradients[WgpuArray]:
        if x.dtype == "float16":
            limit = 1000 if x.dtype == "float64" else 120
            return normalize__row_backward_float16.gradients(
                shape, wanted, grads[0], x, max(eps, 0), -limit, limit, eps
            )
        limit = 1000 if x.dtype == "float64" else 120
        x_term = 1000 if working_dtype(x.dtype) == "float64" else 120
        return normalize__row_backward.gradients(
            shape, wanted, grads[0], x, max(eps, 0), -limit, limit, -x_term, x_term, eps
        )

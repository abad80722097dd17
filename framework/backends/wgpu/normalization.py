"""The wgpu kernels for the normalization ops."""

from __future__ import annotations

import math

from framework.backends.rows import Gradients, Out, Results, Row, Wanted
from framework.backends.wgpu.kernels import rows
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.rows import pointwise, row_kernel
from framework.trait.backend import Backend
from framework.trait.dtypes import Shape, epsilon, working_dtype


@elementwise("Real", x="Real", centre="Real", scale="Real", shift="Real")
def _rescale_scalar() -> str:
    return """
    return (x - centre) * scale + shift;"""


@pointwise
def _rescale__row_backward(
    grad: Row[float],
    x: Row[float],
    centre: Row[float],
    scale: Row[float],
    x_grad: Out[float],
    centre_grad: Out[float],
    scale_grad: Out[float],
    shift_grad: Out[float],
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let grad_value = load_grad(i);
        let product = grad_value * load_scale(i);
        let product_2 = neg<Real>(grad_value) * load_scale(i);
        let product_3 = grad_value * fenced(load_x(i) - load_centre(i));
        store_x_grad(i, product);
        store_centre_grad(i, product_2);
        store_scale_grad(i, product_3);
        store_shift_grad(i, grad_value);
    }
    """


@row_kernel
def rms_norm__row(
    x: Row[float],
    weight: Row[float],
    sqrt_x_eps: float,
    minus_x: float,
    limit: float,
    scaled_normalized_shape: float,
    least: float,
    result: Out[float],
) -> str:
    return """
    var x_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        x_max__own = maximum<Real>(x_max__own, abs<Real>(load_x(i)));
    }
    let x_max = team_max(team, x_max__own);
    let scale = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(x_max, Real(0.0)), sqrt_x_eps))), minus_x), limit)));
    var scaled_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        scaled_sum__own = add_term(scaled_sum__own, fenced(scaled) * fenced(scaled));
    }
    let scaled_sum = team_sum(team, scaled_sum__own.x);
    let inverse_root = fenced(div<Real>(Real(1.0), sqrt<Real>(fenced(div<Real>(scaled_sum, scaled_normalized_shape)) + fenced(fenced(fenced(scale * least)) * scale))));
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        let product = fenced(fenced(scaled) * inverse_root);
        store_result(i, fenced(product) * load_weight(i));
    }
    """


@row_kernel
def rms_norm__row_no_weight(
    x: Row[float],
    sqrt_x_eps: float,
    minus_x: float,
    limit: float,
    scaled_normalized_shape: float,
    least: float,
    result: Out[float],
) -> str:
    return """
    var x_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        x_max__own = maximum<Real>(x_max__own, abs<Real>(load_x(i)));
    }
    let x_max = team_max(team, x_max__own);
    let scale = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(x_max, Real(0.0)), sqrt_x_eps))), minus_x), limit)));
    var scaled_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        scaled_sum__own = add_term(scaled_sum__own, fenced(scaled) * fenced(scaled));
    }
    let scaled_sum = team_sum(team, scaled_sum__own.x);
    let inverse_root = fenced(div<Real>(Real(1.0), sqrt<Real>(fenced(div<Real>(scaled_sum, scaled_normalized_shape)) + fenced(fenced(fenced(scale * least)) * scale))));
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        store_result(i, fenced(scaled) * inverse_root);
    }
    """


@row_kernel
def rms_norm__row_backward(
    grad: Row[float],
    x: Row[float],
    weight: Row[float],
    sqrt_x_eps: float,
    minus_x: float,
    limit: float,
    scaled_normalized_shape: float,
    least: float,
    normalized_shape_term: float,
    x_grad: Out[float],
    weight_grad: Out[float],
) -> str:
    return """
    var x_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        x_max__own = maximum<Real>(x_max__own, abs<Real>(load_x(i)));
    }
    let x_max = team_max(team, x_max__own);
    let scale = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(x_max, Real(0.0)), sqrt_x_eps))), minus_x), limit)));
    var scaled_sum__own = Sum();
    var d_inverse_root__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        let d_result = fenced(load_grad(i) * load_weight(i));
        scaled_sum__own = add_term(scaled_sum__own, fenced(scaled) * fenced(scaled));
        d_inverse_root__own = add_term(d_inverse_root__own, fenced(d_result) * fenced(scaled));
    }
    let scaled_sum = team_sum(team, scaled_sum__own.x);
    let d_inverse_root = team_sum(team, d_inverse_root__own.x);
    let inverse_root = fenced(div<Real>(Real(1.0), sqrt<Real>(fenced(div<Real>(scaled_sum, scaled_normalized_shape)) + fenced(fenced(fenced(scale * least)) * scale))));
    let ratio = div<Real>(fenced(fenced(fenced(fenced(fenced(neg<Real>(d_inverse_root) * inverse_root)) * inverse_root)) * inverse_root), Real(2.0));
    let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(ratio), Real(inf)));
    let is_equal = eq<Real>(ratio, Real(0.0));
    for (var i = team.member; i < team.length; i += params.team) {
        let d_result = fenced(load_grad(i) * load_weight(i));
        let scaled = fenced(load_x(i) * scale);
        let product = fenced(scaled) * normalized_shape_term;
        let chosen = select(product, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(product), Real(inf)))));
        let d_scaled = fenced(fenced(fenced(d_result) * inverse_root) + fenced(select(ratio, Real(0.0), bitwise_and<bool>(eq<Real>(product, Real(0.0)), is_not)) * chosen));
        let result = fenced(fenced(scaled) * inverse_root);
        store_x_grad(i, d_scaled * scale);
        store_weight_grad(i, load_grad(i) * fenced(result));
    }
    """


@row_kernel
def rms_norm__row_backward_no_weight(
    grad: Row[float],
    x: Row[float],
    sqrt_x_eps: float,
    minus_x: float,
    limit: float,
    scaled_normalized_shape: float,
    least: float,
    normalized_shape_term: float,
    x_grad: Out[float],
) -> str:
    return """
    var x_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        x_max__own = maximum<Real>(x_max__own, abs<Real>(load_x(i)));
    }
    let x_max = team_max(team, x_max__own);
    let scale = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(x_max, Real(0.0)), sqrt_x_eps))), minus_x), limit)));
    var scaled_sum__own = Sum();
    var d_inverse_root__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        scaled_sum__own = add_term(scaled_sum__own, fenced(scaled) * fenced(scaled));
        d_inverse_root__own = add_term(d_inverse_root__own, load_grad(i) * fenced(scaled));
    }
    let scaled_sum = team_sum(team, scaled_sum__own.x);
    let d_inverse_root = team_sum(team, d_inverse_root__own.x);
    let inverse_root = fenced(div<Real>(Real(1.0), sqrt<Real>(fenced(div<Real>(scaled_sum, scaled_normalized_shape)) + fenced(fenced(fenced(scale * least)) * scale))));
    let ratio = div<Real>(fenced(fenced(fenced(fenced(fenced(neg<Real>(d_inverse_root) * inverse_root)) * inverse_root)) * inverse_root), Real(2.0));
    let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(ratio), Real(inf)));
    let is_equal = eq<Real>(ratio, Real(0.0));
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        let product = fenced(scaled) * normalized_shape_term;
        let chosen = select(product, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(product), Real(inf)))));
        let d_scaled = fenced(fenced(load_grad(i) * inverse_root) + fenced(select(ratio, Real(0.0), bitwise_and<bool>(eq<Real>(product, Real(0.0)), is_not)) * chosen));
        store_x_grad(i, d_scaled * scale);
    }
    """


class NormalizationKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _layer_norm_backward(
        self, slope: WgpuArray, x: WgpuArray, rank: int, eps: float, weight: WgpuArray | None
    ) -> tuple[WgpuArray, WgpuArray, WgpuArray] | None:
        return rows.layer_norm_backward(slope, x, rank, eps, weight)

    def _rescale(
        self, x: WgpuArray, centre: WgpuArray, scale: WgpuArray, shift: WgpuArray
    ) -> WgpuArray:
        return _rescale_scalar(x, centre, scale, shift)

    def _rescale__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, centre: WgpuArray, scale: WgpuArray
    ) -> Gradients[WgpuArray]:
        return _rescale__row_backward.gradients(
            grad.shape, wanted, grad, x, centre, scale, copies={3: 0}
        )

    def layer_norm(
        self,
        x: WgpuArray,
        normalized_shape: tuple[int, ...],
        weight: WgpuArray | None,
        bias: WgpuArray | None,
        eps: float,
    ) -> WgpuArray | None:
        return rows.layer_norm(x, len(normalized_shape), weight, bias, eps)

    def rms_norm__forward(
        self,
        shape: Shape,
        x: WgpuArray,
        normalized_shape: tuple[int, ...],
        weight: WgpuArray | None,
        eps: float | None,
    ) -> Results[WgpuArray]:
        if weight is None:
            limit = 1000 if working_dtype(x.dtype) == "float64" else 120
            least = epsilon(working_dtype(x.dtype)) if eps is None else eps
            return rms_norm__row_no_weight.results(
                shape,
                x,
                math.sqrt(max(least, 0)),
                -limit,
                limit,
                math.prod(normalized_shape) * 1.0 * 1.0,
                least,
            )
        limit = 1000 if working_dtype(x.dtype) == "float64" else 120
        least = epsilon(working_dtype(x.dtype)) if eps is None else eps
        return rms_norm__row.results(
            shape,
            x,
            weight,
            math.sqrt(max(least, 0)),
            -limit,
            limit,
            math.prod(normalized_shape) * 1.0 * 1.0,
            least,
        )

    def rms_norm__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[WgpuArray],
        saved: list[WgpuArray],
        x: WgpuArray,
        normalized_shape: tuple[int, ...],
        weight: WgpuArray | None,
        eps: float | None,
    ) -> Gradients[WgpuArray]:
        if weight is None:
            limit = 1000 if working_dtype(x.dtype) == "float64" else 120
            least = epsilon(working_dtype(x.dtype)) if eps is None else eps
            return rms_norm__row_backward_no_weight.gradients(
                shape,
                wanted,
                grads[0],
                x,
                math.sqrt(max(least, 0)),
                -limit,
                limit,
                math.prod(normalized_shape) * 1.0 * 1.0,
                least,
                2 / math.prod(normalized_shape) if math.prod(normalized_shape) else math.inf,
            )
        limit = 1000 if working_dtype(x.dtype) == "float64" else 120
        least = epsilon(working_dtype(x.dtype)) if eps is None else eps
        return rms_norm__row_backward.gradients(
            shape,
            wanted,
            grads[0],
            x,
            weight,
            math.sqrt(max(least, 0)),
            -limit,
            limit,
            math.prod(normalized_shape) * 1.0 * 1.0,
            least,
            2 / math.prod(normalized_shape) if math.prod(normalized_shape) else math.inf,
        )

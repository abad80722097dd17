"""The wgpu kernels for the statistics ops."""

from __future__ import annotations

import math

from framework.backends.rows import Gradients, Out, OutValue, Results, Row, Wanted, unreduced
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.folds import Step, fold
from framework.backends.wgpu.runtime.rows import row_kernel
from framework.backends.wgpu.runtime.steps import addition
from framework.trait.backend import Backend
from framework.trait.dtypes import Shape, working_dtype


@elementwise("Real", x="Real", y="Real")
def _half_gap_scalar() -> str:
    return """
    return x * Real(0.5) - y * Real(0.5);"""


@elementwise("Real", x="Real")
def nansum_scalar_map() -> str:
    return """
    return select(x, Real(0.0), ne<Real>(x, x));"""


@elementwise("Real", grad="Real", x="Real")
def nansum_scalar_backward() -> str:
    return """
    return select(grad, Real(0.0), ne<Real>(x, x));"""


@row_kernel
def std__row(
    x: Row[float],
    shrink: float,
    scaled_count: float,
    minus_x: float,
    limit: float,
    factor: float,
    result: OutValue[float],
) -> str:
    return """
    var x_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        x_sum__own = add_term(x_sum__own, load_x(i) * shrink);
    }
    let x_sum = team_sum(team, x_sum__own.x);
    let product = fenced(fenced(div<Real>(x_sum, scaled_count)) * Real(0.5));
    var rough_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        rough_sum__own = add_term(rough_sum__own, rough * shrink);
    }
    let rough_sum = team_sum(team, rough_sum__own.x);
    let mean = fenced(div<Real>(rough_sum, scaled_count));
    var wide_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        let wide = fenced(rough - mean);
        wide_max__own = maximum<Real>(wide_max__own, abs<Real>(wide));
    }
    let wide_max = team_max(team, wide_max__own);
    let exp2_term = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(wide_max, Real(0.0)), Real(0.0)))), minus_x), limit)));
    let unit = fenced(div<Real>(Real(1.0), exp2_term));
    var wide_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        let wide = fenced(rough - mean);
        let ratio = fenced(div<Real>(wide, unit));
        wide_sum__own = add_term(wide_sum__own, ratio * ratio);
    }
    let wide_sum = team_sum(team, wide_sum__own.x);
    store_result(fenced(fenced(sqrt<Real>(wide_sum) * factor)) * unit);
    """


@row_kernel
def std__row_backward(
    grad: float,
    x: Row[float],
    shrink: float,
    scaled_count: float,
    minus_x: float,
    limit: float,
    factor: float,
    inverse_count: float,
    x_grad: Out[float],
) -> str:
    return """
    var x_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        x_sum__own = add_term(x_sum__own, load_x(i) * shrink);
    }
    let x_sum = team_sum(team, x_sum__own.x);
    let product = fenced(fenced(div<Real>(x_sum, scaled_count)) * Real(0.5));
    var rough_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        rough_sum__own = add_term(rough_sum__own, rough * shrink);
    }
    let rough_sum = team_sum(team, rough_sum__own.x);
    let mean = fenced(div<Real>(rough_sum, scaled_count));
    var wide_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        let wide = fenced(rough - mean);
        wide_max__own = maximum<Real>(wide_max__own, abs<Real>(wide));
    }
    let wide_max = team_max(team, wide_max__own);
    let exp2_term = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(wide_max, Real(0.0)), Real(0.0)))), minus_x), limit)));
    let unit = fenced(div<Real>(Real(1.0), exp2_term));
    var wide_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        let wide = fenced(rough - mean);
        let ratio = fenced(div<Real>(wide, unit));
        wide_sum__own = add_term(wide_sum__own, ratio * ratio);
    }
    let wide_sum = team_sum(team, wide_sum__own.x);
    let norm = fenced(fenced(sqrt<Real>(wide_sum) * factor)) * unit;
    let chosen = select(norm, Real(inf), eq<Real>(norm, Real(0.0)));
    let product_2 = fenced(fenced(grad * factor)) * factor;
    let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(product_2), Real(inf)));
    let is_equal = eq<Real>(product_2, Real(0.0));
    var d_mean__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        let wide = fenced(rough - mean);
        let quotient = div<Real>(wide, chosen);
        let selected = select(quotient, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(quotient), Real(inf)))));
        let product_3 = fenced(select(product_2, Real(0.0), bitwise_and<bool>(eq<Real>(quotient, Real(0.0)), is_not)) * selected);
        d_mean__own = add_term(d_mean__own, product_3);
    }
    let d_mean = team_sum(team, d_mean__own.x);
    let product_4 = fenced(neg<Real>(d_mean) * inverse_count);
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        let wide = fenced(rough - mean);
        let quotient = div<Real>(wide, chosen);
        let selected = select(quotient, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(quotient), Real(inf)))));
        let product_3 = fenced(select(product_2, Real(0.0), bitwise_and<bool>(eq<Real>(quotient, Real(0.0)), is_not)) * selected);
        store_x_grad(i, fenced(product_3 + product_4) * Real(0.5));
    }
    """


@row_kernel
def var__row(
    x: Row[float],
    shrink: float,
    scaled_count: float,
    count_correction_term: float,
    scaled_count_correction: float,
    result: OutValue[float],
) -> str:
    return """
    var x_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        x_sum__own = add_term(x_sum__own, load_x(i) * shrink);
    }
    let x_sum = team_sum(team, x_sum__own.x);
    let product = fenced(fenced(div<Real>(x_sum, scaled_count)) * Real(0.5));
    var rough_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        rough_sum__own = add_term(rough_sum__own, rough * shrink);
    }
    let rough_sum = team_sum(team, rough_sum__own.x);
    let mean = fenced(div<Real>(rough_sum, scaled_count));
    var difference_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        let product_2 = fenced(fenced(rough - mean) * count_correction_term);
        difference_sum__own = add_term(difference_sum__own, fenced(product_2) * fenced(product_2));
    }
    let difference_sum = team_sum(team, difference_sum__own.x);
    store_result(div<Real>(difference_sum, scaled_count_correction));
    """


@row_kernel
def var__row_backward(
    grad: float,
    x: Row[float],
    shrink: float,
    scaled_count: float,
    count_correction_term: float,
    inverse_count: float,
    x_grad: Out[float],
) -> str:
    return """
    var x_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        x_sum__own = add_term(x_sum__own, load_x(i) * shrink);
    }
    let x_sum = team_sum(team, x_sum__own.x);
    let product = fenced(fenced(div<Real>(x_sum, scaled_count)) * Real(0.5));
    var rough_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        rough_sum__own = add_term(rough_sum__own, rough * shrink);
    }
    let rough_sum = team_sum(team, rough_sum__own.x);
    let mean = fenced(div<Real>(rough_sum, scaled_count));
    let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(grad), Real(inf)));
    let is_equal = eq<Real>(grad, Real(0.0));
    var d_mean__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        let product_2 = fenced(rough - mean) * count_correction_term;
        let chosen = select(product_2, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(product_2), Real(inf)))));
        let product_3 = fenced(select(grad, Real(0.0), bitwise_and<bool>(eq<Real>(product_2, Real(0.0)), is_not)) * chosen);
        d_mean__own = add_term(d_mean__own, product_3);
    }
    let d_mean = team_sum(team, d_mean__own.x);
    let product_4 = fenced(neg<Real>(d_mean) * inverse_count);
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        let product_2 = fenced(rough - mean) * count_correction_term;
        let chosen = select(product_2, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(product_2), Real(inf)))));
        let product_3 = fenced(select(grad, Real(0.0), bitwise_and<bool>(eq<Real>(product_2, Real(0.0)), is_not)) * chosen);
        store_x_grad(i, fenced(product_3 + product_4) * Real(0.5));
    }
    """


class StatisticsKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _half_gap(self, x: WgpuArray, y: WgpuArray) -> WgpuArray:
        return _half_gap_scalar(x, y)

    def nansum(self, x: WgpuArray, dim: tuple[int, ...], keepdim: bool) -> WgpuArray:
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(nansum_scalar_map),
            combine=Step(addition),
            init=0,
            commutes=True,
        )

    def nansum__backward(
        self, wanted: Wanted, grad: WgpuArray, x: WgpuArray, dim: tuple[int, ...], keepdim: bool
    ) -> Gradients[WgpuArray]:
        grad = unreduced(self, grad, wanted, dim)
        return [nansum_scalar_backward(grad, x)]

    def std__forward(
        self, shape: Shape, x: WgpuArray, dim: tuple[int, ...], correction: float, keepdim: bool
    ) -> Results[WgpuArray]:
        shrink = 0.5 ** math.ceil(math.log2(shape[-1]))
        limit = 1000 if working_dtype(x.dtype) == "float64" else 120
        return std__row.results(
            shape,
            x,
            shrink,
            shape[-1] * shrink,
            -limit,
            limit,
            2 / math.sqrt(max(shape[-1] - correction, 0.0))
            if max(shape[-1] - correction, 0.0)
            else math.inf,
        )

    def std__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[WgpuArray],
        saved: list[WgpuArray],
        x: WgpuArray,
        dim: tuple[int, ...],
        correction: float,
        keepdim: bool,
    ) -> Gradients[WgpuArray]:
        shrink = 0.5 ** math.ceil(math.log2(shape[-1]))
        limit = 1000 if working_dtype(x.dtype) == "float64" else 120
        return std__row_backward.gradients(
            shape,
            wanted,
            grads[0],
            x,
            shrink,
            shape[-1] * shrink,
            -limit,
            limit,
            2 / math.sqrt(max(shape[-1] - correction, 0.0))
            if max(shape[-1] - correction, 0.0)
            else math.inf,
            1 / shape[-1],
        )

    def var__forward(
        self, shape: Shape, x: WgpuArray, dim: tuple[int, ...], correction: float, keepdim: bool
    ) -> Results[WgpuArray]:
        shrink = 0.5 ** math.ceil(math.log2(shape[-1]))
        count_correction_term = 0.5 ** math.ceil(
            math.log2(max(max(shape[-1] - correction, 0.0) / 4, 1)) / 2
        )
        return var__row.results(
            shape,
            x,
            shrink,
            shape[-1] * shrink,
            count_correction_term,
            max(shape[-1] - correction, 0.0) / 4 * count_correction_term * count_correction_term,
        )

    def var__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[WgpuArray],
        saved: list[WgpuArray],
        x: WgpuArray,
        dim: tuple[int, ...],
        correction: float,
        keepdim: bool,
    ) -> Gradients[WgpuArray]:
        shrink = 0.5 ** math.ceil(math.log2(shape[-1]))
        return var__row_backward.gradients(
            shape,
            wanted,
            grads[0],
            x,
            shrink,
            shape[-1] * shrink,
            2 / (max(shape[-1] - correction, 0.0) / 4)
            if max(shape[-1] - correction, 0.0) / 4
            else math.inf,
            1 / shape[-1],
        )

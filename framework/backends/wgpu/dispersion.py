"""The wgpu kernels for the dispersion ops."""

from __future__ import annotations

import math

from framework.backends.rows import Gradients, Out, OutValue, Results, Row, Wanted
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.folds import Step, fold
from framework.backends.wgpu.runtime.rows import row_kernel
from framework.backends.wgpu.runtime.steps import addition
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Shape, working_dtype


@elementwise("Real", x="Real", unit="Real", ord="Real")
def _power_sum_scalar_map() -> str:
    return """
    return pow<Real>(abs<Real>(div<Real>(x, unit)), ord);"""


@elementwise("Real", x="Real", unit="Real")
def _power_sum_scalar_map_ord_is_2() -> str:
    return """
    let ratio = div<Real>(x, unit);
    return ratio * ratio;"""


@elementwise("Real", acc="Real", inverse_ord="Real")
def _power_sum_scalar_finish() -> str:
    return """
    return pow<Real>(acc, inverse_ord);"""


@elementwise("Real", acc="Real")
def _power_sum_scalar_finish_ord_is_2() -> str:
    return """
    return sqrt<Real>(acc);"""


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
    store_result(fenced(sqrt<Real>(wide_sum) * factor) * unit);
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
    let norm = fenced(sqrt<Real>(wide_sum) * factor) * unit;
    let chosen = select(norm, Real(inf), eq<Real>(norm, Real(0.0)));
    let scaled = fenced(grad * factor) * factor;
    let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(scaled), Real(inf)));
    let is_equal = eq<Real>(scaled, Real(0.0));
    var d_mean__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        let wide = fenced(rough - mean);
        let quotient = div<Real>(wide, chosen);
        let selected = select(quotient, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(quotient), Real(inf)))));
        let weighted = fenced(select(scaled, Real(0.0), bitwise_and<bool>(eq<Real>(quotient, Real(0.0)), is_not)) * selected);
        d_mean__own = add_term(d_mean__own, weighted);
    }
    let d_mean = team_sum(team, d_mean__own.x);
    let weighted_2 = fenced(neg<Real>(d_mean) * inverse_count);
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        let wide = fenced(rough - mean);
        let quotient = div<Real>(wide, chosen);
        let selected = select(quotient, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(quotient), Real(inf)))));
        let weighted = fenced(select(scaled, Real(0.0), bitwise_and<bool>(eq<Real>(quotient, Real(0.0)), is_not)) * selected);
        store_x_grad(i, fenced(weighted + weighted_2) * Real(0.5));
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
        let scaled = fenced(fenced(rough - mean) * count_correction_term);
        difference_sum__own = add_term(difference_sum__own, scaled * scaled);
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
        let scaled = fenced(rough - mean) * count_correction_term;
        let chosen = select(scaled, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(scaled), Real(inf)))));
        let weighted = fenced(select(grad, Real(0.0), bitwise_and<bool>(eq<Real>(scaled, Real(0.0)), is_not)) * chosen);
        d_mean__own = add_term(d_mean__own, weighted);
    }
    let d_mean = team_sum(team, d_mean__own.x);
    let weighted_2 = fenced(neg<Real>(d_mean) * inverse_count);
    for (var i = team.member; i < team.length; i += params.team) {
        let rough = fenced(fenced(load_x(i) * Real(0.5)) - product);
        let scaled = fenced(rough - mean) * count_correction_term;
        let chosen = select(scaled, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(scaled), Real(inf)))));
        let weighted = fenced(select(grad, Real(0.0), bitwise_and<bool>(eq<Real>(scaled, Real(0.0)), is_not)) * chosen);
        store_x_grad(i, fenced(weighted + weighted_2) * Real(0.5));
    }
    """


@row_kernel
def vector_norm__row(x: Row[float], minus_x: float, limit: float, result: OutValue[float]) -> str:
    return """
    var x_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        x_max__own = maximum<Real>(x_max__own, abs<Real>(load_x(i)));
    }
    let x_max = team_max(team, x_max__own);
    let exp2_term = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(x_max, Real(0.0)), Real(0.0)))), minus_x), limit)));
    let unit = fenced(div<Real>(Real(1.0), exp2_term));
    var x_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let ratio = fenced(div<Real>(load_x(i), unit));
        x_sum__own = add_term(x_sum__own, ratio * ratio);
    }
    let x_sum = team_sum(team, x_sum__own.x);
    store_result(sqrt<Real>(x_sum) * unit);
    """


@row_kernel
def vector_norm__row_float16(x: Row[float], result: OutValue[float]) -> str:
    return """
    var x_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        x_sum__own = add_term(x_sum__own, load_x(i) * load_x(i));
    }
    let x_sum = team_sum(team, x_sum__own.x);
    store_result(sqrt<Real>(x_sum));
    """


@row_kernel
def vector_norm__row_backward(
    grad: float, x: Row[float], minus_x: float, limit: float, x_grad: Out[float]
) -> str:
    return """
    var x_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        x_max__own = maximum<Real>(x_max__own, abs<Real>(load_x(i)));
    }
    let x_max = team_max(team, x_max__own);
    let exp2_term = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(x_max, Real(0.0)), Real(0.0)))), minus_x), limit)));
    let unit = fenced(div<Real>(Real(1.0), exp2_term));
    var x_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let ratio = fenced(div<Real>(load_x(i), unit));
        x_sum__own = add_term(x_sum__own, ratio * ratio);
    }
    let x_sum = team_sum(team, x_sum__own.x);
    let norm = sqrt<Real>(x_sum) * unit;
    let chosen = select(norm, Real(inf), eq<Real>(norm, Real(0.0)));
    let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(grad), Real(inf)));
    let is_equal = eq<Real>(grad, Real(0.0));
    for (var i = team.member; i < team.length; i += params.team) {
        let quotient = div<Real>(load_x(i), chosen);
        let selected = select(quotient, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(quotient), Real(inf)))));
        store_x_grad(i, select(grad, Real(0.0), bitwise_and<bool>(eq<Real>(quotient, Real(0.0)), is_not)) * selected);
    }
    """


@row_kernel
def vector_norm__row_backward_float16(grad: float, x: Row[float], x_grad: Out[float]) -> str:
    return """
    var x_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        x_sum__own = add_term(x_sum__own, load_x(i) * load_x(i));
    }
    let x_sum = team_sum(team, x_sum__own.x);
    let norm = sqrt<Real>(x_sum);
    let chosen = select(norm, Real(inf), eq<Real>(norm, Real(0.0)));
    let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(grad), Real(inf)));
    let is_equal = eq<Real>(grad, Real(0.0));
    for (var i = team.member; i < team.length; i += params.team) {
        let ratio = div<Real>(load_x(i), chosen);
        let selected = select(ratio, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(ratio), Real(inf)))));
        store_x_grad(i, select(grad, Real(0.0), bitwise_and<bool>(eq<Real>(ratio, Real(0.0)), is_not)) * selected);
    }
    """


class DispersionKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _power_sum(
        self, x: WgpuArray, unit: WgpuArray, ord: float, dim: tuple[int, ...], keepdim: bool
    ) -> WgpuArray:
        if ord == 2:
            return fold(
                [x, unit],
                dim,
                keepdim,
                map=Step(_power_sum_scalar_map_ord_is_2),
                combine=Step(addition),
                finish=Step(_power_sum_scalar_finish_ord_is_2),
                init=0,
                commutes=True,
            )
        return fold(
            [x, unit],
            dim,
            keepdim,
            map=Step(_power_sum_scalar_map, ord),
            combine=Step(addition),
            finish=Step(_power_sum_scalar_finish, 1 / ord),
            init=0,
            commutes=True,
        )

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

    def vector_norm__forward(
        self,
        shape: Shape,
        x: WgpuArray,
        ord: float,
        dim: tuple[int, ...],
        keepdim: bool,
        dtype: DType,
    ) -> Results[WgpuArray]:
        if x.dtype == "float16":
            return vector_norm__row_float16.results(shape, x)
        limit = 1000 if working_dtype(x.dtype) == "float64" else 120
        return vector_norm__row.results(shape, x, -limit, limit)

    def vector_norm__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[WgpuArray],
        saved: list[WgpuArray],
        x: WgpuArray,
        ord: float,
        dim: tuple[int, ...],
        keepdim: bool,
        dtype: DType,
    ) -> Gradients[WgpuArray]:
        if x.dtype == "float16":
            return vector_norm__row_backward_float16.gradients(shape, wanted, grads[0], x)
        limit = 1000 if working_dtype(x.dtype) == "float64" else 120
        return vector_norm__row_backward.gradients(shape, wanted, grads[0], x, -limit, limit)

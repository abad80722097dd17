"""The wgpu kernels for the cumulative ops."""

from __future__ import annotations

import math

from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.folds import Step, scan
from framework.backends.wgpu.runtime.rows import pointwise
from framework.backends.wgpu.runtime.steps import addition
from framework.trait.backend import Backend


@elementwise("Real", total="Real", level="Real", earlier="Real", earlier_level="Real")
def _carry_scalar() -> str:
    return """
    let gap = earlier_level - level;
    let exp_gap = exp<Real>(gap);
    let chosen = select(earlier, Real(0.0), bitwise_and<bool>(eq<Real>(exp_gap, Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(earlier), Real(inf)))));
    let selected = select(exp_gap, Real(0.0), bitwise_and<bool>(eq<Real>(earlier, Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(exp_gap), Real(inf)))));
    return total + chosen * selected;"""


@elementwise("Real", total="Real", level="Real", earlier="Real", earlier_level="Real")
def _carry_scalar_binary() -> str:
    return """
    let gap = earlier_level - level;
    let exp2_gap = exp2<Real>(gap);
    let chosen = select(earlier, Real(0.0), bitwise_and<bool>(eq<Real>(exp2_gap, Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(earlier), Real(inf)))));
    let selected = select(exp2_gap, Real(0.0), bitwise_and<bool>(eq<Real>(earlier, Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(exp2_gap), Real(inf)))));
    return total + chosen * selected;"""


@pointwise
def _carry__row_backward(
    grad: Row[float],
    level: Row[float],
    earlier: Row[float],
    earlier_level: Row[float],
    binary_term: float,
    binary_term_2: float,
    total_grad: Out[float],
    level_grad: Out[float],
    earlier_grad: Out[float],
    earlier_level_grad: Out[float],
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let grad_value = load_grad(i);
        let exp_term = exp<Real>(load_earlier_level(i) - load_level(i));
        let is_equal = eq<Real>(exp_term, Real(0.0));
        let chosen = select(load_earlier(i), Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(load_earlier(i)), Real(inf)))));
        let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(exp_term), Real(inf)));
        let product = fenced(grad_value * fenced(fenced(chosen * select(exp_term, Real(0.0), bitwise_and<bool>(eq<Real>(load_earlier(i), Real(0.0)), is_not)))));
        let product_2 = fenced(product) * binary_term;
        let selected = select(grad_value, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(grad_value), Real(inf)))));
        let product_3 = selected * select(exp_term, Real(0.0), bitwise_and<bool>(eq<Real>(grad_value, Real(0.0)), is_not));
        let product_4 = fenced(product) * binary_term_2;
        store_total_grad(i, grad_value);
        store_level_grad(i, product_2);
        store_earlier_grad(i, product_3);
        store_earlier_level_grad(i, product_4);
    }
    """


@pointwise
def _carry__row_backward_binary(
    grad: Row[float],
    level: Row[float],
    earlier: Row[float],
    earlier_level: Row[float],
    binary_term: float,
    binary_term_2: float,
    total_grad: Out[float],
    level_grad: Out[float],
    earlier_grad: Out[float],
    earlier_level_grad: Out[float],
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let grad_value = load_grad(i);
        let exp2_term = exp2<Real>(load_earlier_level(i) - load_level(i));
        let is_equal = eq<Real>(exp2_term, Real(0.0));
        let chosen = select(load_earlier(i), Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(load_earlier(i)), Real(inf)))));
        let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(exp2_term), Real(inf)));
        let product = fenced(grad_value * fenced(fenced(chosen * select(exp2_term, Real(0.0), bitwise_and<bool>(eq<Real>(load_earlier(i), Real(0.0)), is_not)))));
        let product_2 = fenced(product) * binary_term;
        let selected = select(grad_value, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(grad_value), Real(inf)))));
        let product_3 = selected * select(exp2_term, Real(0.0), bitwise_and<bool>(eq<Real>(grad_value, Real(0.0)), is_not));
        let product_4 = fenced(product) * binary_term_2;
        store_total_grad(i, grad_value);
        store_level_grad(i, product_2);
        store_earlier_grad(i, product_3);
        store_earlier_level_grad(i, product_4);
    }
    """


@elementwise("Real", x="Real", power="Real", minus_x="Real", limit="Real")
def _ldexp_scalar() -> str:
    return """
    let held = minimum<Real>(maximum<Real>(power, minus_x), limit);
    let third = trunc<Real>(div<Real>(held, Real(3.0)));
    let exp2_third = exp2<Real>(third);
    return fenced(fenced(x * exp2_third) * exp2_third) * exp2<Real>(held - Real(2.0) * third);"""


@pointwise
def _ldexp__row_backward(
    grad: Row[float],
    power: Row[float],
    out: Row[float],
    minus_x: float,
    limit: float,
    x_grad: Out[float],
    power_grad: Out[float],
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let held = minimum<Real>(maximum<Real>(load_power(i), minus_x), limit);
        let third = trunc<Real>(div<Real>(held, Real(3.0)));
        let exp2_third = exp2<Real>(third);
        let product = fenced(fenced(fenced(fenced(load_grad(i) * exp2_third)) * exp2_third)) * exp2<Real>(held - fenced(Real(2.0) * third));
        let product_2 = fenced(fenced(load_grad(i) * load_out(i))) * Real(0.6931471805599453);
        store_x_grad(i, product);
        store_power_grad(i, product_2);
    }
    """


@elementwise("Number", lhs="Number", rhs="Number")
def _running_extreme_scalar_combine() -> str:
    return """
    return minimum<Number>(lhs, rhs);"""


@elementwise("Number", lhs="Number", rhs="Number")
def _running_extreme_scalar_combine_largest() -> str:
    return """
    return maximum<Number>(lhs, rhs);"""


@elementwise("Number", lhs="Number", rhs="Number")
def cumprod_scalar_combine() -> str:
    return """
    return lhs * rhs;"""


@elementwise("Real", lhs="Real", rhs="Real")
def logcumsumexp_scalar_combine() -> str:
    return """
    let exp_term = exp<Real>(neg<Real>(select(abs<Real>(lhs - rhs), Real(0.0), eq<Real>(lhs, rhs))));
    return maximum<Real>(lhs, rhs) + log1p<Real>(exp_term);"""


class CumulativeKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _carry(
        self,
        total: WgpuArray,
        level: WgpuArray,
        earlier: WgpuArray,
        earlier_level: WgpuArray,
        binary: bool,
    ) -> WgpuArray:
        if binary:
            return _carry_scalar_binary(total, level, earlier, earlier_level)
        return _carry_scalar(total, level, earlier, earlier_level)

    def _carry__backward(
        self,
        wanted: Wanted,
        grad: WgpuArray,
        level: WgpuArray,
        earlier: WgpuArray,
        earlier_level: WgpuArray,
        binary: bool,
    ) -> Gradients[WgpuArray]:
        if binary:
            return _carry__row_backward_binary.gradients(
                grad.shape,
                wanted,
                grad,
                level,
                earlier,
                earlier_level,
                -math.log(2) if binary else -1,
                math.log(2) if binary else 1,
                copies={0: 0},
            )
        return _carry__row_backward.gradients(
            grad.shape,
            wanted,
            grad,
            level,
            earlier,
            earlier_level,
            -math.log(2) if binary else -1,
            math.log(2) if binary else 1,
            copies={0: 0},
        )

    def _ldexp(self, x: WgpuArray, power: WgpuArray) -> WgpuArray:
        return _ldexp_scalar(
            x,
            power,
            -(2400 if x.dtype == "float64" else 300),
            2400 if x.dtype == "float64" else 300,
        )

    def _ldexp__backward(
        self, wanted: Wanted, grad: WgpuArray, power: WgpuArray, out: WgpuArray
    ) -> Gradients[WgpuArray]:
        limit = 2400 if grad.dtype == "float64" else 300
        return _ldexp__row_backward.gradients(grad.shape, wanted, grad, power, out, -limit, limit)

    def _running_extreme(self, x: WgpuArray, dim: int, largest: bool) -> WgpuArray:
        if largest:
            return scan([x], dim, combine=Step(_running_extreme_scalar_combine_largest))
        return scan([x], dim, combine=Step(_running_extreme_scalar_combine))

    def cumprod(self, x: WgpuArray, dim: int) -> WgpuArray:
        return scan([x], dim, combine=Step(cumprod_scalar_combine))

    def cumsum(self, x: WgpuArray, dim: int) -> WgpuArray:
        return scan([x], dim, combine=Step(addition))

    def logcumsumexp(self, x: WgpuArray, dim: int) -> WgpuArray:
        return scan([x], dim, combine=Step(logcumsumexp_scalar_combine))

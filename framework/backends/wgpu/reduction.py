"""The wgpu kernels for the reduction ops."""

from __future__ import annotations

import math

from framework.backends.rows import Gradients, Out, Row, Wanted, unreduced
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.folds import Step, fold
from framework.backends.wgpu.runtime.rows import pointwise, row_kernel
from framework.backends.wgpu.runtime.steps import addition
from framework.trait.backend import Backend
from framework.trait.dtypes import kind_of
from framework.trait.kinds import Bool
from framework.trait.shapes import are_rows, is_last_axis, reduced_count


@elementwise("Integer", mask="bool")
def _count_true_scalar_map() -> str:
    return """
    return select(Integer(0), Integer(1), mask);"""


@elementwise("Real", slope="Real", chosen="bool", ties="Real")
def _extreme_backward_scalar() -> str:
    return """
    return select(select(Real(0.0), Real(nan), bitwise_and<bool>(eq<Real>(ties, Real(0.0)), ne<Real>(slope, Real(0.0)))), div<Real>(slope, ties), chosen);"""


@pointwise
def _extreme_backward__row_backward(
    grad: Row[float],
    slope: Row[float],
    chosen: Row[bool],
    ties: Row[float],
    slope_grad: Out[float],
    ties_grad: Out[float],
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let selected = select(Real(0.0), div<Real>(load_grad(i), load_ties(i)), load_chosen(i));
        let selected_2 = select(Real(0.0), div<Real>(fenced(div<Real>(fenced(neg<Real>(load_grad(i)) * load_slope(i)), load_ties(i))), load_ties(i)), load_chosen(i));
        store_slope_grad(i, selected);
        store_ties_grad(i, selected_2);
    }
    """


@elementwise("Real", x="Real", shrink="Real")
def _mean_scalar_map() -> str:
    return """
    return x * shrink;"""


@elementwise("Real", acc="Real", scaled_count_shrink="Real")
def _mean_scalar_finish() -> str:
    return """
    return div<Real>(acc, scaled_count_shrink);"""


@elementwise("Real", x="Real", shrink="Real")
def _square_sum_scalar_map() -> str:
    return """
    let product = x * shrink;
    return fenced(product) * fenced(product);"""


@elementwise("Real", acc="Real", scaled_divisor_shrink="Real")
def _square_sum_scalar_finish() -> str:
    return """
    return div<Real>(acc, scaled_divisor_shrink);"""


@elementwise("Real", grad="Real", x="Real", divisor_term="Real")
def _square_sum_scalar_backward() -> str:
    return """
    let product = x * divisor_term;
    let chosen = select(grad, Real(0.0), bitwise_and<bool>(eq<Real>(product, Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(grad), Real(inf)))));
    let selected = select(product, Real(0.0), bitwise_and<bool>(eq<Real>(grad, Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(product), Real(inf)))));
    return chosen * selected;"""


@elementwise("Real", x="Real")
def _unit_scale_scalar_map() -> str:
    return """
    return abs<Real>(x);"""


@elementwise("Real", lhs="Real", rhs="Real")
def _unit_scale_scalar_combine() -> str:
    return """
    return maximum<Real>(lhs, rhs);"""


@elementwise("Real", acc="Real", least="Real", minus_x="Real", limit="Real")
def _unit_scale_scalar_finish() -> str:
    return """
    return exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(acc, least))), minus_x), limit)));"""


@elementwise("bool", x="Number")
def all_scalar_map() -> str:
    return """
    return cast<Number, bool>(x);"""


@elementwise("bool", lhs="bool", rhs="bool")
def all_scalar_combine() -> str:
    return """
    return bitwise_and<bool>(lhs, rhs);"""


@elementwise("Number", lhs="Number", rhs="Number")
def amax_scalar_combine() -> str:
    return """
    return maximum<Number>(lhs, rhs);"""


@row_kernel
def amax__row_backward(grad: Row[float], x: Row[float], out: Row[float], x_grad: Out[float]) -> str:
    return """
    var chosen_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = eq<Real>(load_x(i), load_out(i));
        chosen_sum__own = add_term(chosen_sum__own, select(Real(0.0), Real(1.0), chosen));
    }
    let chosen_sum = team_sum(team, chosen_sum__own.x);
    let is_equal = eq<Real>(chosen_sum, Real(0.0));
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = eq<Real>(load_x(i), load_out(i));
        store_x_grad(i, select(select(Real(0.0), Real(nan), bitwise_and<bool>(is_equal, ne<Real>(load_grad(i), Real(0.0)))), div<Real>(load_grad(i), chosen_sum), chosen));
    }
    """


@elementwise("Number", lhs="Number", rhs="Number")
def amin_scalar_combine() -> str:
    return """
    return minimum<Number>(lhs, rhs);"""


@row_kernel
def amin__row_backward(grad: Row[float], x: Row[float], out: Row[float], x_grad: Out[float]) -> str:
    return """
    var chosen_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = eq<Real>(load_x(i), load_out(i));
        chosen_sum__own = add_term(chosen_sum__own, select(Real(0.0), Real(1.0), chosen));
    }
    let chosen_sum = team_sum(team, chosen_sum__own.x);
    let is_equal = eq<Real>(chosen_sum, Real(0.0));
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = eq<Real>(load_x(i), load_out(i));
        store_x_grad(i, select(select(Real(0.0), Real(nan), bitwise_and<bool>(is_equal, ne<Real>(load_grad(i), Real(0.0)))), div<Real>(load_grad(i), chosen_sum), chosen));
    }
    """


@elementwise("bool", x="Number")
def any_scalar_map() -> str:
    return """
    return cast<Number, bool>(x);"""


@elementwise("bool", lhs="bool", rhs="bool")
def any_scalar_combine() -> str:
    return """
    return bitwise_or<bool>(lhs, rhs);"""


@elementwise("Real", lhs="Real", rhs="Real")
def logsumexp_scalar_combine() -> str:
    return """
    let exp_term = exp<Real>(neg<Real>(select(abs<Real>(lhs - rhs), Real(0.0), eq<Real>(lhs, rhs))));
    return maximum<Real>(lhs, rhs) + log1p<Real>(exp_term);"""


@row_kernel
def logsumexp__row_backward(
    grad: Row[float], x: Row[float], out: Row[float], x_grad: Out[float]
) -> str:
    return """
    var total__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let exp_term = exp<Real>(select(load_x(i) - load_out(i), Real(0.0), bitwise_and<bool>(eq<Real>(load_x(i), Real(inf)), eq<Real>(load_out(i), Real(inf)))));
        let shares = select(exp_term, Real(0.0), eq<Real>(load_x(i), Real(-inf)));
        total__own = add_term(total__own, shares);
    }
    let total = team_sum(team, total__own.x);
    let chosen = select(total, Real(1.0), eq<Real>(total, Real(0.0)));
    for (var i = team.member; i < team.length; i += params.team) {
        let exp_term = exp<Real>(select(load_x(i) - load_out(i), Real(0.0), bitwise_and<bool>(eq<Real>(load_x(i), Real(inf)), eq<Real>(load_out(i), Real(inf)))));
        let shares = select(exp_term, Real(0.0), eq<Real>(load_x(i), Real(-inf)));
        let ratio = div<Real>(shares, chosen);
        let selected = select(load_grad(i), Real(0.0), bitwise_and<bool>(eq<Real>(ratio, Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(load_grad(i)), Real(inf)))));
        let selected_2 = select(ratio, Real(0.0), bitwise_and<bool>(eq<Real>(load_grad(i), Real(0.0)), bitwise_not<bool>(lt<Real>(abs<Real>(ratio), Real(inf)))));
        store_x_grad(i, selected * selected_2);
    }
    """


@elementwise("Number", lhs="Number", rhs="Number")
def prod_scalar_combine() -> str:
    return """
    return lhs * rhs;"""


class ReductionKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _count_true(self, mask: WgpuArray, dim: tuple[int, ...], keepdim: bool) -> WgpuArray:
        return fold(
            [mask],
            dim,
            keepdim,
            map=Step(_count_true_scalar_map),
            combine=Step(addition),
            init=0,
            commutes=True,
        )

    def _extreme_backward(self, slope: WgpuArray, chosen: WgpuArray, ties: WgpuArray) -> WgpuArray:
        return _extreme_backward_scalar(slope, chosen, ties)

    def _extreme_backward__backward(
        self, wanted: Wanted, grad: WgpuArray, slope: WgpuArray, chosen: WgpuArray, ties: WgpuArray
    ) -> Gradients[WgpuArray]:
        return _extreme_backward__row_backward.gradients(
            grad.shape, wanted, grad, slope, chosen, ties
        )

    def _mean(self, x: WgpuArray, dim: tuple[int, ...], keepdim: bool, shrink: float) -> WgpuArray:
        count = reduced_count(x.shape, dim)
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(_mean_scalar_map, shrink),
            combine=Step(addition),
            finish=Step(_mean_scalar_finish, count * shrink),
            init=0,
            commutes=True,
        )

    def _square_sum(
        self, x: WgpuArray, dim: tuple[int, ...], keepdim: bool, divisor: float, shrink: float
    ) -> WgpuArray:
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(_square_sum_scalar_map, shrink),
            combine=Step(addition),
            finish=Step(_square_sum_scalar_finish, divisor * shrink * shrink),
            init=0,
            commutes=True,
        )

    def _square_sum__backward(
        self,
        wanted: Wanted,
        grad: WgpuArray,
        x: WgpuArray,
        dim: tuple[int, ...],
        keepdim: bool,
        divisor: float,
        shrink: float,
    ) -> Gradients[WgpuArray]:
        grad = unreduced(self, grad, wanted, dim)
        return [_square_sum_scalar_backward(grad, x, 2 / divisor if divisor else math.inf)]

    def _unit_scale(
        self, x: WgpuArray, dim: tuple[int, ...], keepdim: bool, least: float
    ) -> WgpuArray:
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(_unit_scale_scalar_map),
            combine=Step(_unit_scale_scalar_combine),
            finish=Step(
                _unit_scale_scalar_finish,
                least,
                -(1000 if x.dtype == "float64" else 120),
                1000 if x.dtype == "float64" else 120,
            ),
            init=0,
            commutes=True,
        )

    def all(self, x: WgpuArray, dim: tuple[int, ...], keepdim: bool) -> WgpuArray:
        if kind_of(x.dtype) is Bool:
            return fold(
                [x], dim, keepdim, combine=Step(all_scalar_combine), init=True, commutes=True
            )
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(all_scalar_map),
            combine=Step(all_scalar_combine),
            init=True,
            commutes=True,
        )

    def amax(self, x: WgpuArray, dim: tuple[int, ...], keepdim: bool) -> WgpuArray:
        return fold([x], dim, keepdim, combine=Step(amax_scalar_combine), commutes=True)

    def amax__backward(
        self,
        wanted: Wanted,
        grad: WgpuArray,
        x: WgpuArray,
        out: WgpuArray,
        dim: tuple[int, ...],
        keepdim: bool,
    ) -> Gradients[WgpuArray]:
        grad = unreduced(self, grad, wanted, dim)
        out = unreduced(self, out, wanted, dim)
        if not (is_last_axis(dim, max(x.ndim, out.ndim)) and are_rows(grad.shape)):
            return None
        return amax__row_backward.gradients(grad.shape, wanted, grad, x, out)

    def amin(self, x: WgpuArray, dim: tuple[int, ...], keepdim: bool) -> WgpuArray:
        return fold([x], dim, keepdim, combine=Step(amin_scalar_combine), commutes=True)

    def amin__backward(
        self,
        wanted: Wanted,
        grad: WgpuArray,
        x: WgpuArray,
        out: WgpuArray,
        dim: tuple[int, ...],
        keepdim: bool,
    ) -> Gradients[WgpuArray]:
        grad = unreduced(self, grad, wanted, dim)
        out = unreduced(self, out, wanted, dim)
        if not (is_last_axis(dim, max(x.ndim, out.ndim)) and are_rows(grad.shape)):
            return None
        return amin__row_backward.gradients(grad.shape, wanted, grad, x, out)

    def any(self, x: WgpuArray, dim: tuple[int, ...], keepdim: bool) -> WgpuArray:
        if kind_of(x.dtype) is Bool:
            return fold(
                [x], dim, keepdim, combine=Step(any_scalar_combine), init=False, commutes=True
            )
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(any_scalar_map),
            combine=Step(any_scalar_combine),
            init=False,
            commutes=True,
        )

    def logsumexp(self, x: WgpuArray, dim: tuple[int, ...], keepdim: bool) -> WgpuArray:
        return fold(
            [x], dim, keepdim, combine=Step(logsumexp_scalar_combine), init=-math.inf, commutes=True
        )

    def logsumexp__backward(
        self,
        wanted: Wanted,
        grad: WgpuArray,
        x: WgpuArray,
        out: WgpuArray,
        dim: tuple[int, ...],
        keepdim: bool,
    ) -> Gradients[WgpuArray]:
        grad = unreduced(self, grad, wanted, dim)
        out = unreduced(self, out, wanted, dim)
        if not (is_last_axis(dim, max(x.ndim, out.ndim)) and are_rows(grad.shape)):
            return None
        return logsumexp__row_backward.gradients(grad.shape, wanted, grad, x, out)

    def prod(self, x: WgpuArray, dim: tuple[int, ...], keepdim: bool) -> WgpuArray:
        return fold([x], dim, keepdim, combine=Step(prod_scalar_combine), init=1, commutes=True)

    def sum(self, x: WgpuArray, dim: tuple[int, ...], keepdim: bool) -> WgpuArray:
        return fold([x], dim, keepdim, combine=Step(addition), init=0, commutes=True)

"""The wgpu kernels for the softmaxes ops."""

from __future__ import annotations

from framework.backends.rows import Gradients, Out, Results, Row, Wanted
from framework.backends.wgpu.kernels import rows
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.copies import convert
from framework.backends.wgpu.runtime.rows import row_kernel
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Shape


@row_kernel
def softmin__row(x: Row[float], result: Out[float]) -> str:
    return """
    var negated_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        let negated = neg<Real>(load_x(i));
        negated_max__own = maximum<Real>(negated_max__own, negated);
    }
    let negated_max = team_max(team, negated_max__own);
    var powers_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let negated = neg<Real>(load_x(i));
        let powers = exp<Real>(negated - negated_max);
        powers_sum__own = add_term(powers_sum__own, powers);
    }
    let powers_sum = team_sum(team, powers_sum__own.x);
    for (var i = team.member; i < team.length; i += params.team) {
        let negated = neg<Real>(load_x(i));
        let powers = exp<Real>(negated - negated_max);
        store_result(i, div<Real>(powers, powers_sum));
    }
    """


@row_kernel
def softmin__row_backward(grad: Row[float], x: Row[float], x_grad: Out[float]) -> str:
    return """
    var negated_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        let negated = neg<Real>(load_x(i));
        negated_max__own = maximum<Real>(negated_max__own, negated);
    }
    let negated_max = team_max(team, negated_max__own);
    var powers_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let negated = neg<Real>(load_x(i));
        let powers = exp<Real>(negated - negated_max);
        powers_sum__own = add_term(powers_sum__own, powers);
    }
    let powers_sum = team_sum(team, powers_sum__own.x);
    var times_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let negated = neg<Real>(load_x(i));
        let powers = exp<Real>(negated - negated_max);
        let softmax = div<Real>(powers, powers_sum);
        let is_equal = eq<Real>(softmax, Real(0.0));
        let chosen = select(load_grad(i), Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(load_grad(i)), Real(inf)))));
        let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(softmax), Real(inf)));
        times_sum__own = add_term(times_sum__own, chosen * select(softmax, Real(0.0), bitwise_and<bool>(eq<Real>(load_grad(i), Real(0.0)), is_not)));
    }
    let times_sum = team_sum(team, times_sum__own.x);
    for (var i = team.member; i < team.length; i += params.team) {
        let difference = load_grad(i) - times_sum;
        let negated = neg<Real>(load_x(i));
        let powers = exp<Real>(negated - negated_max);
        let softmax = div<Real>(powers, powers_sum);
        let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(softmax), Real(inf)));
        let is_equal = eq<Real>(softmax, Real(0.0));
        let selected = select(difference, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(difference), Real(inf)))));
        store_x_grad(i, neg<Real>(select(softmax, Real(0.0), bitwise_and<bool>(eq<Real>(difference, Real(0.0)), is_not)) * selected));
    }
    """


class SoftmaxesKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _log_softmax_backward(
        self, slope: WgpuArray, result: WgpuArray, dim: int
    ) -> WgpuArray | None:
        return rows.along("softmax_backward.wgsl", True, dim, result, slope=slope)

    def _softmax_backward(self, slope: WgpuArray, result: WgpuArray, dim: int) -> WgpuArray | None:
        return rows.along("softmax_backward.wgsl", False, dim, result, slope=slope)

    def log_softmax(self, x: WgpuArray, dim: int, dtype: DType) -> WgpuArray | None:
        return rows.along("softmax.wgsl", True, dim, convert(x, dtype))

    def softmax(self, x: WgpuArray, dim: int, dtype: DType) -> WgpuArray | None:
        return rows.along("softmax.wgsl", False, dim, convert(x, dtype))

    def softmin__forward(
        self, shape: Shape, x: WgpuArray, dim: int, dtype: DType
    ) -> Results[WgpuArray]:
        return softmin__row.results(shape, x)

    def softmin__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[WgpuArray],
        saved: list[WgpuArray],
        x: WgpuArray,
        dim: int,
        dtype: DType,
    ) -> Gradients[WgpuArray]:
        return softmin__row_backward.gradients(shape, wanted, grads[0], x)

"""The wgpu kernels for the attention ops."""

from __future__ import annotations

from framework.backends.rows import Gradients, Out, Results, Row, Wanted
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.rows import pointwise, row_kernel
from framework.trait.backend import Backend
from framework.trait.dtypes import Shape


@elementwise("Real", scores="Real", mask="Real", hidden="bool")
def _masked_scores_scalar() -> str:
    return """
    return select(select(scores + mask, Real(-inf), eq<Real>(mask, Real(-inf))), Real(0.0), hidden);"""


@pointwise
def _masked_scores__row_backward(
    grad: Row[float], mask: Row[float], hidden: Row[bool], scores_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        store_scores_grad(i, select(load_grad(i), Real(0.0), bitwise_or<bool>(load_hidden(i), eq<Real>(load_mask(i), Real(-inf)))));
    }
    """


@row_kernel
def _softmax_where__row(shown: Row[bool], scores: Row[float], result: Out[float]) -> str:
    return """
    var chosen_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = select(Real(-inf), load_scores(i), load_shown(i));
        chosen_max__own = maximum<Real>(chosen_max__own, chosen);
    }
    let chosen_max = team_max(team, chosen_max__own);
    var powers_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = select(Real(-inf), load_scores(i), load_shown(i));
        let powers = exp<Real>(chosen - chosen_max);
        powers_sum__own = add_term(powers_sum__own, powers);
    }
    let powers_sum = team_sum(team, powers_sum__own.x);
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = select(Real(-inf), load_scores(i), load_shown(i));
        let powers = exp<Real>(chosen - chosen_max);
        store_result(i, div<Real>(powers, powers_sum));
    }
    """


@row_kernel
def _softmax_where__row_backward(
    grad: Row[float], shown: Row[bool], scores: Row[float], scores_grad: Out[float]
) -> str:
    return """
    var chosen_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = select(Real(-inf), load_scores(i), load_shown(i));
        chosen_max__own = maximum<Real>(chosen_max__own, chosen);
    }
    let chosen_max = team_max(team, chosen_max__own);
    var powers_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = select(Real(-inf), load_scores(i), load_shown(i));
        let powers = exp<Real>(chosen - chosen_max);
        powers_sum__own = add_term(powers_sum__own, powers);
    }
    let powers_sum = team_sum(team, powers_sum__own.x);
    var times_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let chosen = select(Real(-inf), load_scores(i), load_shown(i));
        let powers = exp<Real>(chosen - chosen_max);
        let softmax = div<Real>(powers, powers_sum);
        let is_equal = eq<Real>(softmax, Real(0.0));
        let selected = select(load_grad(i), Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(load_grad(i)), Real(inf)))));
        let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(softmax), Real(inf)));
        times_sum__own = add_term(times_sum__own, selected * select(softmax, Real(0.0), bitwise_and<bool>(eq<Real>(load_grad(i), Real(0.0)), is_not)));
    }
    let times_sum = team_sum(team, times_sum__own.x);
    for (var i = team.member; i < team.length; i += params.team) {
        let difference = load_grad(i) - times_sum;
        let chosen = select(Real(-inf), load_scores(i), load_shown(i));
        let powers = exp<Real>(chosen - chosen_max);
        let softmax = div<Real>(powers, powers_sum);
        let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(softmax), Real(inf)));
        let is_equal = eq<Real>(softmax, Real(0.0));
        let selected_2 = select(difference, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(difference), Real(inf)))));
        store_scores_grad(i, select(Real(0.0), select(softmax, Real(0.0), bitwise_and<bool>(eq<Real>(difference, Real(0.0)), is_not)) * selected_2, load_shown(i)));
    }
    """


class AttentionKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _masked_scores(self, scores: WgpuArray, mask: WgpuArray, hidden: WgpuArray) -> WgpuArray:
        return _masked_scores_scalar(scores, mask, hidden)

    def _masked_scores__backward(
        self, wanted: Wanted, grad: WgpuArray, mask: WgpuArray, hidden: WgpuArray
    ) -> Gradients[WgpuArray]:
        return _masked_scores__row_backward.gradients(
            grad.shape, wanted, grad, mask, hidden, of=(0, 0)
        )

    def _softmax_where__forward(
        self, shape: Shape, shown: WgpuArray, scores: WgpuArray
    ) -> Results[WgpuArray]:
        return _softmax_where__row.results(shape, shown, scores)

    def _softmax_where__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[WgpuArray],
        saved: list[WgpuArray],
        shown: WgpuArray,
        scores: WgpuArray,
    ) -> Gradients[WgpuArray]:
        return _softmax_where__row_backward.gradients(
            shape, wanted, grads[0], shown, scores, of=(None, 0)
        )

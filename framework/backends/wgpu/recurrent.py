"""The wgpu kernels for the recurrent ops."""

from __future__ import annotations

from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.rows import pointwise
from framework.trait.backend import Backend


@elementwise("Real", cell="Real", gate="Real")
def _lstm_output_scalar() -> str:
    return """
    return div<Real>(Real(1.0), Real(1.0) + exp<Real>(neg<Real>(gate))) * tanh<Real>(cell);"""


@pointwise
def _lstm_output__row_backward(
    grad: Row[float],
    cell: Row[float],
    gate: Row[float],
    cell_grad: Out[float],
    gate_grad: Out[float],
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let decay = exp<Real>(Real(2.0) * select(neg<Real>(load_cell(i)), load_cell(i), lt<Real>(load_cell(i), Real(0.0))));
        let total = fenced(Real(1.0) + decay);
        let negated = neg<Real>(load_gate(i));
        let product = fenced(div<Real>(fenced(fenced(fenced(Real(4.0) * load_grad(i))) * decay), fenced(total * total))) * fenced(div<Real>(Real(1.0), fenced(Real(1.0) + exp<Real>(negated))));
        let exp_term = exp<Real>(select(negated, load_gate(i), lt<Real>(load_gate(i), Real(0.0))));
        let total_2 = fenced(Real(1.0) + exp_term);
        let product_2 = fenced(div<Real>(fenced(load_grad(i) * exp_term), fenced(total_2 * total_2))) * tanh<Real>(load_cell(i));
        store_cell_grad(i, product);
        store_gate_grad(i, product_2);
    }
    """


@elementwise("Real", cell="Real", forget="Real", admit="Real", candidate="Real")
def _lstm_state_scalar() -> str:
    return """
    let product = div<Real>(Real(1.0), Real(1.0) + exp<Real>(neg<Real>(admit))) * tanh<Real>(candidate);
    return div<Real>(Real(1.0), Real(1.0) + exp<Real>(neg<Real>(forget))) * cell + product;"""


@pointwise
def _lstm_state__row_backward(
    grad: Row[float],
    cell: Row[float],
    forget: Row[float],
    admit: Row[float],
    candidate: Row[float],
    cell_grad: Out[float],
    forget_grad: Out[float],
    admit_grad: Out[float],
    candidate_grad: Out[float],
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let negated = neg<Real>(load_forget(i));
        let product = load_grad(i) * fenced(div<Real>(Real(1.0), fenced(Real(1.0) + exp<Real>(negated))));
        let decay = exp<Real>(select(negated, load_forget(i), lt<Real>(load_forget(i), Real(0.0))));
        let total = fenced(Real(1.0) + decay);
        let product_2 = fenced(div<Real>(fenced(load_grad(i) * decay), fenced(total * total))) * load_cell(i);
        let negated_2 = neg<Real>(load_admit(i));
        let exp_term = exp<Real>(select(negated_2, load_admit(i), lt<Real>(load_admit(i), Real(0.0))));
        let total_2 = fenced(Real(1.0) + exp_term);
        let product_3 = fenced(div<Real>(fenced(load_grad(i) * exp_term), fenced(total_2 * total_2))) * tanh<Real>(load_candidate(i));
        let exp_term_2 = exp<Real>(Real(2.0) * select(neg<Real>(load_candidate(i)), load_candidate(i), lt<Real>(load_candidate(i), Real(0.0))));
        let total_3 = fenced(Real(1.0) + exp_term_2);
        let product_4 = fenced(div<Real>(fenced(fenced(fenced(Real(4.0) * load_grad(i))) * exp_term_2), fenced(total_3 * total_3))) * fenced(div<Real>(Real(1.0), fenced(Real(1.0) + exp<Real>(negated_2))));
        store_cell_grad(i, product);
        store_forget_grad(i, product_2);
        store_admit_grad(i, product_3);
        store_candidate_grad(i, product_4);
    }
    """


class RecurrentKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _lstm_output(self, cell: WgpuArray, gate: WgpuArray) -> WgpuArray:
        return _lstm_output_scalar(cell, gate)

    def _lstm_output__backward(
        self, wanted: Wanted, grad: WgpuArray, cell: WgpuArray, gate: WgpuArray
    ) -> Gradients[WgpuArray]:
        return _lstm_output__row_backward.gradients(grad.shape, wanted, grad, cell, gate)

    def _lstm_state(
        self, cell: WgpuArray, forget: WgpuArray, admit: WgpuArray, candidate: WgpuArray
    ) -> WgpuArray:
        return _lstm_state_scalar(cell, forget, admit, candidate)

    def _lstm_state__backward(
        self,
        wanted: Wanted,
        grad: WgpuArray,
        cell: WgpuArray,
        forget: WgpuArray,
        admit: WgpuArray,
        candidate: WgpuArray,
    ) -> Gradients[WgpuArray]:
        return _lstm_state__row_backward.gradients(
            grad.shape, wanted, grad, cell, forget, admit, candidate
        )

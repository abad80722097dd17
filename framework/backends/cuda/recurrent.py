"""The cuda kernels for the recurrent ops."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.rows import pointwise
from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.trait.backend import Backend


@elementwise("Real", cell="Real", gate="Real")
def _lstm_output_scalar() -> str:
    return """
    return Real(1.0) / (Real(1.0) + op::exp(-gate)) * op::tanh(cell);"""


@pointwise
def _lstm_output__row_backward(
    grad: Row[float],
    cell: Row[float],
    gate: Row[float],
    cell_grad: Out[float],
    gate_grad: Out[float],
) -> str:
    return """
    row.each([&](auto i) {
        auto decay = op::exp(Real(2.0) * op::where(cell[i] < Real(0.0), cell[i], -cell[i]));
        auto total = Real(1.0) + decay;
        auto negated = -gate[i];
        auto product = op::quotient(Real(4.0) * grad[i] * decay, total * total) * op::quotient(Real(1.0), Real(1.0) + op::exp(negated));
        auto exp_term = op::exp(op::where(gate[i] < Real(0.0), gate[i], negated));
        auto total_2 = Real(1.0) + exp_term;
        auto product_2 = op::quotient(grad[i] * exp_term, total_2 * total_2) * op::tanh(cell[i]);
        cell_grad.set(i, product);
        gate_grad.set(i, product_2);
    });
    """


@elementwise("Real", cell="Real", forget="Real", admit="Real", candidate="Real")
def _lstm_state_scalar() -> str:
    return """
    auto product = Real(1.0) / (Real(1.0) + op::exp(-admit)) * op::tanh(candidate);
    return Real(1.0) / (Real(1.0) + op::exp(-forget)) * cell + product;"""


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
    row.each([&](auto i) {
        auto negated = -forget[i];
        auto product = grad[i] * op::quotient(Real(1.0), Real(1.0) + op::exp(negated));
        auto decay = op::exp(op::where(forget[i] < Real(0.0), forget[i], negated));
        auto total = Real(1.0) + decay;
        auto product_2 = op::quotient(grad[i] * decay, total * total) * cell[i];
        auto negated_2 = -admit[i];
        auto exp_term = op::exp(op::where(admit[i] < Real(0.0), admit[i], negated_2));
        auto total_2 = Real(1.0) + exp_term;
        auto product_3 = op::quotient(grad[i] * exp_term, total_2 * total_2) * op::tanh(candidate[i]);
        auto exp_term_2 = op::exp(Real(2.0) * op::where(candidate[i] < Real(0.0), candidate[i], -candidate[i]));
        auto total_3 = Real(1.0) + exp_term_2;
        auto product_4 = op::quotient(Real(4.0) * grad[i] * exp_term_2, total_3 * total_3) * op::quotient(Real(1.0), Real(1.0) + op::exp(negated_2));
        cell_grad.set(i, product);
        forget_grad.set(i, product_2);
        admit_grad.set(i, product_3);
        candidate_grad.set(i, product_4);
    });
    """


class RecurrentKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _lstm_output(self, cell: DeviceArray, gate: DeviceArray) -> DeviceArray:
        return _lstm_output_scalar(cell, gate)

    def _lstm_output__backward(
        self, wanted: Wanted, grad: DeviceArray, cell: DeviceArray, gate: DeviceArray
    ) -> Gradients[DeviceArray]:
        return _lstm_output__row_backward.gradients(grad.shape, wanted, grad, cell, gate)

    def _lstm_state(
        self, cell: DeviceArray, forget: DeviceArray, admit: DeviceArray, candidate: DeviceArray
    ) -> DeviceArray:
        return _lstm_state_scalar(cell, forget, admit, candidate)

    def _lstm_state__backward(
        self,
        wanted: Wanted,
        grad: DeviceArray,
        cell: DeviceArray,
        forget: DeviceArray,
        admit: DeviceArray,
        candidate: DeviceArray,
    ) -> Gradients[DeviceArray]:
        return _lstm_state__row_backward.gradients(
            grad.shape, wanted, grad, cell, forget, admit, candidate
        )

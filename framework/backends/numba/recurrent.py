"""The numba kernels for the recurrent ops."""

from __future__ import annotations

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.rows import pointwise
from framework.backends.rows import Gradients, Length, Out, Row, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def _lstm_output_scalar(cell: float, gate: float) -> float:
    real = type(cell)
    return real(1) / (real(1) + vmath.exp(-gate)) * vmath.tanh(cell)


@pointwise
def _lstm_output__row_backward(
    columns: Length,
    grad: Row[float],
    cell: Row[float],
    gate: Row[float],
    cell_grad: Out[float],
    gate_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        decay = vmath.exp(real(2) * vmath.where(cell[i] < real(0), cell[i], -cell[i]))
        total = real(1) + decay
        negated = -gate[i]
        product = (
            real(4) * grad[i] * decay / (total * total) * (real(1) / (real(1) + vmath.exp(negated)))
        )
        exp_term = vmath.exp(vmath.where(gate[i] < real(0), gate[i], negated))
        total_2 = real(1) + exp_term
        product_2 = grad[i] * exp_term / (total_2 * total_2) * vmath.tanh(cell[i])
        cell_grad[i] = product
        gate_grad[i] = product_2


@elementwise
def _lstm_state_scalar(cell: float, forget: float, admit: float, candidate: float) -> float:
    real = type(cell)
    product = real(1) / (real(1) + vmath.exp(-admit)) * vmath.tanh(candidate)
    return real(1) / (real(1) + vmath.exp(-forget)) * cell + product


@pointwise
def _lstm_state__row_backward(
    columns: Length,
    grad: Row[float],
    cell: Row[float],
    forget: Row[float],
    admit: Row[float],
    candidate: Row[float],
    cell_grad: Out[float],
    forget_grad: Out[float],
    admit_grad: Out[float],
    candidate_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        negated = -forget[i]
        product = grad[i] * (real(1) / (real(1) + vmath.exp(negated)))
        decay = vmath.exp(vmath.where(forget[i] < real(0), forget[i], negated))
        total = real(1) + decay
        product_2 = grad[i] * decay / (total * total) * cell[i]
        negated_2 = -admit[i]
        exp_term = vmath.exp(vmath.where(admit[i] < real(0), admit[i], negated_2))
        total_2 = real(1) + exp_term
        product_3 = grad[i] * exp_term / (total_2 * total_2) * vmath.tanh(candidate[i])
        exp_term_2 = vmath.exp(
            real(2) * vmath.where(candidate[i] < real(0), candidate[i], -candidate[i])
        )
        total_3 = real(1) + exp_term_2
        product_4 = (
            real(4)
            * grad[i]
            * exp_term_2
            / (total_3 * total_3)
            * (real(1) / (real(1) + vmath.exp(negated_2)))
        )
        cell_grad[i] = product
        forget_grad[i] = product_2
        admit_grad[i] = product_3
        candidate_grad[i] = product_4


class RecurrentKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _lstm_output(self, cell: Array, gate: Array) -> Array:
        return _lstm_output_scalar(cell, gate)

    def _lstm_output__backward(
        self, wanted: Wanted, grad: Array, cell: Array, gate: Array
    ) -> Gradients[Array]:
        return _lstm_output__row_backward.gradients(grad.shape, wanted, grad, cell, gate)

    def _lstm_state(self, cell: Array, forget: Array, admit: Array, candidate: Array) -> Array:
        return _lstm_state_scalar(cell, forget, admit, candidate)

    def _lstm_state__backward(
        self,
        wanted: Wanted,
        grad: Array,
        cell: Array,
        forget: Array,
        admit: Array,
        candidate: Array,
    ) -> Gradients[Array]:
        return _lstm_state__row_backward.gradients(
            grad.shape, wanted, grad, cell, forget, admit, candidate
        )

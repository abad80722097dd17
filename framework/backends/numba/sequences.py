"""The numba kernels for the sequences ops."""

from __future__ import annotations

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def _lstm_output_scalar(cell: float, gate: float) -> float:
    real = type(cell)
    return real(1) / (real(1) + vmath.exp(-gate)) * vmath.tanh(cell)


@elementwise
def _lstm_state_scalar(cell: float, forget: float, admit: float, candidate: float) -> float:
    real = type(cell)
    product = real(1) / (real(1) + vmath.exp(-admit)) * vmath.tanh(candidate)
    return real(1) / (real(1) + vmath.exp(-forget)) * cell + product


class SequencesKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _lstm_output(self, cell: Array, gate: Array) -> Array:
        return _lstm_output_scalar(cell, gate)

    def _lstm_state(self, cell: Array, forget: Array, admit: Array, candidate: Array) -> Array:
        return _lstm_state_scalar(cell, forget, admit, candidate)

"""The numpy kernels for the recurrent ops."""

from __future__ import annotations

import numpy as np

from framework.backends.numpy.runtime.kernel import Values, elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class RecurrentKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @elementwise
    def _lstm_output(self, cell: Array, gate: Array) -> Values:
        return 1 / (1 + np.exp(-gate)) * np.tanh(cell)

    @elementwise
    def _lstm_state(self, cell: Array, forget: Array, admit: Array, candidate: Array) -> Values:
        product = 1 / (1 + np.exp(-admit)) * np.tanh(candidate)
        return 1 / (1 + np.exp(-forget)) * cell + product

"""The gradients of the sequences ops."""

from __future__ import annotations

from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record
from framework.trait.backend import Backend


class SequencesRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _lstm_output(self, cell: Tracked, gate: Tracked) -> Tracked:
        cell_value = cell.value
        gate_value = gate.value
        return record(
            F._lstm_output(cell_value, gate_value),
            (
                cell,
                lambda grad: grad * F._tanh_backward(1, cell_value.tanh()) * gate_value.sigmoid(),
            ),
            (
                gate,
                lambda grad: (
                    grad * F._sigmoid_backward(1, gate_value.sigmoid()) * cell_value.tanh()
                ),
            ),
        )

    def _lstm_state(
        self, cell: Tracked, forget: Tracked, admit: Tracked, candidate: Tracked
    ) -> Tracked:
        cell_value = cell.value
        forget_value = forget.value
        admit_value = admit.value
        candidate_value = candidate.value

        def admit_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return grad * F._sigmoid_backward(1, admit_value.sigmoid()) * candidate_value.tanh()

        def candidate_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return grad * F._tanh_backward(1, candidate_value.tanh()) * admit_value.sigmoid()

        return record(
            F._lstm_state(cell_value, forget_value, admit_value, candidate_value),
            (cell, lambda grad: grad * forget_value.sigmoid()),
            (
                forget,
                lambda grad: grad * F._sigmoid_backward(1, forget_value.sigmoid()) * cell_value,
            ),
            (admit, admit_grad),
            (candidate, candidate_grad),
        )

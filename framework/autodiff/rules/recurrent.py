"""The gradients of the recurrent ops."""

from __future__ import annotations

from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend


class RecurrentRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    @widens_gradient
    def _lstm_output(self, cell: Tracked, gate: Tracked) -> Tracked:
        cell_value = cell.value
        gate_value = gate.value

        def cell_grad(grad: Tensor[Any]) -> Tensor[Any]:
            decay = (2 * F.where(cell_value < 0, cell_value, -cell_value)).exp()
            return 4 * grad * decay / (1 + decay).square() * gate_value.sigmoid()

        def gate_grad(grad: Tensor[Any]) -> Tensor[Any]:
            decay = F.where(gate_value < 0, gate_value, -gate_value).exp()
            return grad * decay / (1 + decay).square() * cell_value.tanh()

        return record(
            F._lstm_output(cell_value, gate_value),
            (cell, cell_grad),
            (gate, gate_grad),
            kernel=("_lstm_output", cell_value, gate_value),
        )

    @widens_gradient
    def _lstm_state(
        self, cell: Tracked, forget: Tracked, admit: Tracked, candidate: Tracked
    ) -> Tracked:
        cell_value = cell.value
        forget_value = forget.value
        admit_value = admit.value
        candidate_value = candidate.value

        def forget_grad(grad: Tensor[Any]) -> Tensor[Any]:
            decay = F.where(forget_value < 0, forget_value, -forget_value).exp()
            return grad * decay / (1 + decay).square() * cell_value

        def admit_grad(grad: Tensor[Any]) -> Tensor[Any]:
            decay = F.where(admit_value < 0, admit_value, -admit_value).exp()
            return grad * decay / (1 + decay).square() * candidate_value.tanh()

        def candidate_grad(grad: Tensor[Any]) -> Tensor[Any]:
            decay = (2 * F.where(candidate_value < 0, candidate_value, -candidate_value)).exp()
            return 4 * grad * decay / (1 + decay).square() * admit_value.sigmoid()

        return record(
            F._lstm_state(cell_value, forget_value, admit_value, candidate_value),
            (cell, lambda grad: grad * forget_value.sigmoid()),
            (forget, forget_grad),
            (admit, admit_grad),
            (candidate, candidate_grad),
            kernel=("_lstm_state", cell_value, forget_value, admit_value, candidate_value),
        )

"""The recurrent ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from framework.api.operands import unify
from framework.trait.kinds import Float

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _lstm_output(cell: Tensor[Float] | float, gate: Tensor[Float] | float) -> Tensor[Float]:
    """An LSTM's hidden state, from its cell state and its output gate before the activation."""
    cell, gate = unify("lstm_output", Float, cell, gate)
    return cell.wrap(cell.backend._lstm_output(cell.primitive, gate.primitive))


def _lstm_state(
    cell: Tensor[Float] | float,
    forget: Tensor[Float] | float,
    admit: Tensor[Float] | float,
    candidate: Tensor[Float] | float,
) -> Tensor[Float]:
    """An LSTM's next cell state, from the last one and three gates before their activations."""
    cell, forget, admit, candidate = unify("lstm_state", Float, cell, forget, admit, candidate)
    return cell.wrap(
        cell.backend._lstm_state(
            cell.primitive, forget.primitive, admit.primitive, candidate.primitive
        )
    )

"""The trait's methods for the recurrent ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class RecurrentOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _lstm_output(self, cell: P, gate: P) -> P:
        """An LSTM's hidden state, from its cell state and its output gate before the activation."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _lstm_state(self, cell: P, forget: P, admit: P, candidate: P) -> P:
        """An LSTM's next cell state, from the last one and three gates before their activations."""

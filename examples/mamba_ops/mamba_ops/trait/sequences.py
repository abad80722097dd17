"""The trait's methods for the sequences ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class SequencesOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("loops", batching="leading", shared={2: 2})
    @abstractmethod
    def selective_scan(self, x: P, delta: P, a: P, b: P, c: P) -> P:
        """Mamba's scan: each channel has a state, which its input decays and adds to."""

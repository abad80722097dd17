"""The trait's methods for the statistics ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class StatisticsOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _half_gap(self, x: P, y: P) -> P:
        """Half of `x - y`, which is finite if they are."""

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def nansum(self, x: P, dim: tuple[int, ...], keepdim: bool) -> P:
        """The sum along `dim` of the elements that are not NaN."""

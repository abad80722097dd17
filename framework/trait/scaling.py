"""The trait's methods for the scaling ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class ScalingOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _carry(self, total: P, level: P, earlier: P, earlier_level: P, binary: bool) -> P:
        """One step of `_levelled_cumsum`: `total`, plus `earlier` brought from its own level to that of `total`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _half_gap(self, x: P, y: P) -> P:
        """Half of `x - y`, which is finite if they are."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _ldexp(self, x: P, power: P) -> P:
        """`x * 2 ** power` for a whole `power`, even one that would overflow alone."""

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def _mean(self, x: P, dim: tuple[int, ...], keepdim: bool, shrink: float) -> P:
        """The mean along `dim`. The terms are multiplied by `shrink` while they are added up."""

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def _square_sum(
        self, x: P, dim: tuple[int, ...], keepdim: bool, divisor: float, shrink: float
    ) -> P:
        """The sum of squares along `dim` over `divisor`. `x` is multiplied by `shrink` before it is squared."""

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def _unit_scale(self, x: P, dim: tuple[int, ...], keepdim: bool, least: float) -> P:
        """The power of two that brings the largest magnitude along `dim`, or `least` if larger, near 1."""

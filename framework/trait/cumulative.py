"""The trait's methods for the cumulative ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class CumulativeOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _carry(self, total: P, level: P, earlier: P, earlier_level: P, binary: bool) -> P:
        """One step of `_levelled_cumsum`: `total`, plus `earlier` brought from its own level to that of `total`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _ldexp(self, x: P, power: P) -> P:
        """`x * 2 ** power` for a whole `power`, even one that would overflow alone."""

    @op_record("scan", batching="broadcast", axes=(1,))
    @abstractmethod
    def _running_extreme(self, x: P, dim: int, largest: bool) -> P:
        """The largest or the smallest value so far along `dim`."""

    @op_record("composite")
    def _running_extreme_index(self, x: P, dim: int, largest: bool) -> P | None:
        """Where the largest or the smallest value so far along `dim`, or NaN, was last seen.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("scan", batching="broadcast", axes=(1,))
    @abstractmethod
    def cumprod(self, x: P, dim: int) -> P:
        """The running product along `dim`. That of Int or Bool is int64."""

    @op_record("scan", batching="broadcast", axes=(1,))
    @abstractmethod
    def cumsum(self, x: P, dim: int) -> P:
        """The running sum along `dim`. That of Int or Bool is int64."""

    @op_record("scan", batching="broadcast", axes=(1,))
    @abstractmethod
    def logcumsumexp(self, x: P, dim: int) -> P:
        """`log(cumsum(exp(x)))` along `dim`, without overflow on the way."""

"""The trait's methods for the scan ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class ScanOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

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

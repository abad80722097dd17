"""The trait's methods for the rounding ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class RoundingOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _rint(self, x: P) -> P:
        """The nearest whole number; a half goes to the even one."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def ceil(self, x: P) -> P:
        """The nearest whole number that is not smaller."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def floor(self, x: P) -> P:
        """The nearest whole number that is not larger."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def frac(self, x: P) -> P:
        """The fractional part, with the sign of `x`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def nan_to_num(self, x: P, nan: float, posinf: float | None, neginf: float | None) -> P:
        """`x` with NaN and the infinities replaced; by default the latter become the dtype's limits."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def round(self, x: P, decimals: int) -> P:
        """The nearest number with that many decimals; a half goes to the even one."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def trunc(self, x: P) -> P:
        """The whole part, rounding towards zero."""

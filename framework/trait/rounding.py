"""The trait's methods for the rounding ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.core import Core, P


class RoundingOps(Core[P]):
    """Each method takes arguments that its API function has checked."""

    @abstractmethod
    def _rint(self, x: P) -> P:
        """The nearest whole number; a half goes to the even one."""

    @abstractmethod
    def ceil(self, x: P) -> P:
        """The nearest whole number that is not smaller."""

    @abstractmethod
    def floor(self, x: P) -> P:
        """The nearest whole number that is not larger."""

    @abstractmethod
    def frac(self, x: P) -> P:
        """The fractional part, with the sign of `x`."""

    @abstractmethod
    def nan_to_num(self, x: P, nan: float, posinf: float | None, neginf: float | None) -> P:
        """`x` with NaN and the infinities replaced; by default the latter become the dtype's limits."""

    @abstractmethod
    def round(self, x: P, decimals: int) -> P:
        """The nearest number with that many decimals; a half goes to the even one."""

    @abstractmethod
    def trunc(self, x: P) -> P:
        """The whole part, rounding towards zero."""

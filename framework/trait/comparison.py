"""The trait's methods for the comparison ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.core import Core, P


class ComparisonOps(Core[P]):
    """Each method takes arguments that its API function has checked."""

    @abstractmethod
    def eq(self, x: P, y: P) -> P:
        """Where `x` equals `y`."""

    @abstractmethod
    def ge(self, x: P, y: P) -> P:
        """Where `x` is at least `y`."""

    @abstractmethod
    def gt(self, x: P, y: P) -> P:
        """Where `x` is greater than `y`."""

    @abstractmethod
    def isclose(self, x: P, y: P, rtol: float, atol: float, equal_nan: bool) -> P:
        """Where `x` is within `atol + rtol * abs(y)` of `y`."""

    @abstractmethod
    def isfinite(self, x: P) -> P:
        """Where `x` is neither infinite nor NaN."""

    @abstractmethod
    def isinf(self, x: P) -> P:
        """Where `x` is infinite."""

    @abstractmethod
    def isnan(self, x: P) -> P:
        """Where `x` is NaN."""

    @abstractmethod
    def le(self, x: P, y: P) -> P:
        """Where `x` is at most `y`."""

    @abstractmethod
    def lt(self, x: P, y: P) -> P:
        """Where `x` is less than `y`."""

    @abstractmethod
    def ne(self, x: P, y: P) -> P:
        """Where `x` differs from `y`."""

"""The trait's methods for the comparison ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class ComparisonOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def eq(self, x: P, y: P) -> P:
        """Where `x` equals `y`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def fmax(self, x: P, y: P) -> P:
        """The greater of the two; or, if one is NaN, the other. At a tie `x` gets the gradient."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def fmin(self, x: P, y: P) -> P:
        """The lesser of the two; or, if one is NaN, the other. At a tie `x` gets the gradient."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def ge(self, x: P, y: P) -> P:
        """Where `x` is at least `y`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def gt(self, x: P, y: P) -> P:
        """Where `x` is greater than `y`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def heaviside(self, x: P, values: P) -> P:
        """1 where `x` is above 0, `values` where it is 0, and otherwise 0."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def isclose(self, x: P, y: P, rtol: float, atol: float, equal_nan: bool) -> P:
        """Where `x` is within `atol + rtol * abs(y)` of `y`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def isfinite(self, x: P) -> P:
        """Where `x` is neither infinite nor NaN."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def isinf(self, x: P) -> P:
        """Where `x` is infinite."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def isnan(self, x: P) -> P:
        """Where `x` is NaN."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def le(self, x: P, y: P) -> P:
        """Where `x` is at most `y`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def lt(self, x: P, y: P) -> P:
        """Where `x` is less than `y`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def ne(self, x: P, y: P) -> P:
        """Where `x` differs from `y`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def signbit(self, x: P) -> P:
        """Whether the sign is negative, as that of -0.0 is."""

"""The trait's methods for the exponential ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class ExponentialOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _share(self, x: P, level: P) -> P:
        """`exp(x - level)` for a `level` that is at least `x`: 0 for an `x` of `-inf`, and 1 where both are `inf`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def erf(self, x: P) -> P:
        """The error function."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def erfc(self, x: P) -> P:
        """`1 - erf(x)`, accurate for large `x`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def exp(self, x: P) -> P:
        """e to the power `x`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def exp2(self, x: P) -> P:
        """2 to the power `x`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def expm1(self, x: P) -> P:
        """`exp(x) - 1`, accurate near zero."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def log(self, x: P) -> P:
        """The natural logarithm."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def log10(self, x: P) -> P:
        """The logarithm to base 10."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def log1p(self, x: P) -> P:
        """`log(1 + x)`, accurate near zero."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def log2(self, x: P) -> P:
        """The logarithm to base 2."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def logaddexp(self, x: P, y: P) -> P:
        """`log(exp(x) + exp(y))`, without overflow on the way."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def logit(self, x: P, eps: float | None) -> P:
        """The inverse of `sigmoid`. With `eps`, `x` is first clamped to `[eps, 1 - eps]`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def xlogy(self, x: P, y: P) -> P:
        """`x * log(y)`, but 0 where `x` is 0 and `y` is not NaN."""

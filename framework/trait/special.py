"""The trait's methods for the special ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class SpecialOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _erf_root(self, share: P, tail: P) -> P:
        """The root of `erf(y) = share`, from that and `tail = 1 - share`, whichever has the more digits."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def digamma(self, x: P) -> P:
        """The slope of `lgamma`. It is NaN at the negative whole numbers."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def entr(self, x: P) -> P:
        """`-x * log(x)`; 0 at 0, and -inf below it."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def erfcx(self, x: P) -> P:
        """`exp(x * x) * erfc(x)`, which does not underflow."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def erfinv(self, x: P) -> P:
        """The inverse of `erf`, from -1 to 1."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def i0(self, x: P) -> P:
        """The modified Bessel function of the first kind and of order 0."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def i0e(self, x: P) -> P:
        """`i0(x) * exp(-abs(x))`, which does not overflow."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def i1(self, x: P) -> P:
        """The modified Bessel function of the first kind and of order 1."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def i1e(self, x: P) -> P:
        """`i1(x) * exp(-abs(x))`, which does not overflow."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def lgamma(self, x: P) -> P:
        """The logarithm of the gamma function's magnitude."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def log_ndtr(self, x: P) -> P:
        """`log(ndtr(x))`, which does not underflow."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def ndtr(self, x: P) -> P:
        """The probability that a standard normal number is below `x`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def ndtri(self, x: P) -> P:
        """The inverse of `ndtr`, from 0 to 1."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def xlog1py(self, x: P, y: P) -> P:
        """`x * log1p(y)`, but 0 where `x` is 0 and `y` is not NaN."""

"""The trait's methods for the trigonometric ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class TrigonometricOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def acos(self, x: P) -> P:
        """The angle in [0, pi] whose cosine is `x`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def acosh(self, x: P) -> P:
        """The inverse of `cosh`, for `x` of at least 1."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def asin(self, x: P) -> P:
        """The angle in [-pi/2, pi/2] whose sine is `x`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def asinh(self, x: P) -> P:
        """The inverse of `sinh`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def atan(self, x: P) -> P:
        """The angle in [-pi/2, pi/2] whose tangent is `x`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def atan2(self, y: P, x: P) -> P:
        """The angle in [-pi, pi] of the point `(x, y)`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def atanh(self, x: P) -> P:
        """The inverse of `tanh`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def cos(self, x: P) -> P:
        """The cosine of an angle in radians."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def cosh(self, x: P) -> P:
        """The hyperbolic cosine."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def deg2rad(self, x: P) -> P:
        """Degrees as radians."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def rad2deg(self, x: P) -> P:
        """Radians as degrees."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def sin(self, x: P) -> P:
        """The sine of an angle in radians."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def sinc(self, x: P) -> P:
        """`sin(pi * x) / (pi * x)`, and 1 at 0."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def sinh(self, x: P) -> P:
        """The hyperbolic sine."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def tan(self, x: P) -> P:
        """The tangent of an angle in radians."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def tanh(self, x: P) -> P:
        """The hyperbolic tangent."""

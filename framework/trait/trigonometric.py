"""The trait's methods for the trigonometric ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.core import Core, P


class TrigonometricOps(Core[P]):
    """Each method takes arguments that its API function has checked."""

    @abstractmethod
    def acos(self, x: P) -> P:
        """The angle in [0, pi] whose cosine is `x`."""

    @abstractmethod
    def acosh(self, x: P) -> P:
        """The inverse of `cosh`, for `x` of at least 1."""

    @abstractmethod
    def asin(self, x: P) -> P:
        """The angle in [-pi/2, pi/2] whose sine is `x`."""

    @abstractmethod
    def asinh(self, x: P) -> P:
        """The inverse of `sinh`."""

    @abstractmethod
    def atan(self, x: P) -> P:
        """The angle in [-pi/2, pi/2] whose tangent is `x`."""

    @abstractmethod
    def atan2(self, y: P, x: P) -> P:
        """The angle in [-pi, pi] of the point `(x, y)`."""

    @abstractmethod
    def atanh(self, x: P) -> P:
        """The inverse of `tanh`."""

    @abstractmethod
    def cos(self, x: P) -> P:
        """The cosine of an angle in radians."""

    @abstractmethod
    def cosh(self, x: P) -> P:
        """The hyperbolic cosine."""

    @abstractmethod
    def deg2rad(self, x: P) -> P:
        """Degrees as radians."""

    @abstractmethod
    def rad2deg(self, x: P) -> P:
        """Radians as degrees."""

    @abstractmethod
    def sin(self, x: P) -> P:
        """The sine of an angle in radians."""

    @abstractmethod
    def sinc(self, x: P) -> P:
        """`sin(pi * x) / (pi * x)`, and 1 at 0."""

    @abstractmethod
    def sinh(self, x: P) -> P:
        """The hyperbolic sine."""

    @abstractmethod
    def tan(self, x: P) -> P:
        """The tangent of an angle in radians."""

    @abstractmethod
    def tanh(self, x: P) -> P:
        """The hyperbolic tangent."""

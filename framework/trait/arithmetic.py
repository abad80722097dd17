"""The trait's methods for the arithmetic ops."""

from __future__ import annotations

from abc import abstractmethod
from typing import Literal

from framework.trait.backend import Backend, P
from framework.trait.dtypes import Scalar
from framework.trait.records import op_record


class ArithmeticOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _add(self, x: P, y: P) -> P:
        """The sum: what `x + y` runs."""

    @op_record("loops", batching="leading", shared={0: 1, 1: 1})
    @abstractmethod
    def _common_divisors(self, x: P, y: P) -> P:
        """The greatest common divisors, by Euclid's algorithm. Two numbers of 64 bits take at most 92 turns."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _div(self, x: P, y: P) -> P:
        """The quotient: what `x / y` runs."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _masked(self, x: P, weight: P) -> P:
        """`x`, with 0 for an infinity or NaN whose weight is 0."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _rint(self, x: P) -> P:
        """The nearest whole number; a half goes to the even one."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _sub(self, x: P, y: P) -> P:
        """The difference: what `x - y` runs."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _times(self, x: P, y: P) -> P:
        """`x * y`, but 0 where either is 0, even if the other is infinite or NaN."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def abs(self, x: P) -> P:
        """The absolute value."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def add(self, x: P, y: P, alpha: Scalar) -> P:
        """The sum of `x` and `alpha` times `y`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def ceil(self, x: P) -> P:
        """The nearest whole number that is not smaller."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def clamp(self, x: P, min: P | None, max: P | None) -> P:
        """`x` brought into the range from `min` to `max`. Where they cross, `max` wins."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def copysign(self, x: P, y: P) -> P:
        """The magnitude of `x` with the sign of `y`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def div(self, x: P, y: P, rounding_mode: Literal["trunc", "floor"] | None) -> P:
        """The quotient, rounded towards zero or downwards if `rounding_mode` says so."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def floor(self, x: P) -> P:
        """The nearest whole number that is not larger."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def floor_divide(self, x: P, y: P) -> P:
        """The quotient rounded downwards."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def fmod(self, x: P, y: P) -> P:
        """The remainder of a division rounded towards zero, which has the sign of `x`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def frac(self, x: P) -> P:
        """The fractional part, with the sign of `x`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def hypot(self, x: P, y: P) -> P:
        """The length of the vector `(x, y)`, without overflow on the way."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def lerp(self, x: P, end: P, weight: P) -> P:
        """The point that is the fraction `weight` of the way from `x` to `end`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def maximum(self, x: P, y: P) -> P:
        """The larger of two values, or NaN if either is. A tie shares the gradient."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def minimum(self, x: P, y: P) -> P:
        """The smaller of two values, or NaN if either is. A tie shares the gradient."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def mul(self, x: P, y: P) -> P:
        """The product."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def nan_to_num(self, x: P, nan: float, posinf: float | None, neginf: float | None) -> P:
        """`x` with NaN and the infinities replaced; by default the latter become the dtype's limits."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def neg(self, x: P) -> P:
        """The negative."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def pow(self, x: P, exponent: P) -> P:
        """`x` to the power `exponent`. A negative power of an Int is rounded towards zero."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def reciprocal(self, x: P) -> P:
        """One over `x`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def remainder(self, x: P, y: P) -> P:
        """The remainder of a division rounded downwards, which has the sign of `y`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def round(self, x: P, decimals: int) -> P:
        """The nearest number with that many decimals; a half goes to the even one."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def rsqrt(self, x: P) -> P:
        """One over the square root."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def sign(self, x: P) -> P:
        """1 for a positive value, -1 for a negative one, and 0 for zero and NaN."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def sqrt(self, x: P) -> P:
        """The square root; NaN for a negative value."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def square(self, x: P) -> P:
        """`x` times itself."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def sub(self, x: P, y: P, alpha: Scalar) -> P:
        """`x` less `alpha` times `y`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def trunc(self, x: P) -> P:
        """The whole part, rounding towards zero."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def where(self, condition: P, x: P, y: P) -> P:
        """`x` where `condition` holds, and `y` elsewhere."""

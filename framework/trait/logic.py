"""The trait's methods for the logic ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class LogicOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def bitwise_and(self, x: P, y: P) -> P:
        """The bits that are set where both are."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def bitwise_left_shift(self, x: P, y: P) -> P:
        """`x` shifted left by `y` bits. A negative shift, or one past the dtype's width, gives 0."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def bitwise_not(self, x: P) -> P:
        """Each bit flipped."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def bitwise_or(self, x: P, y: P) -> P:
        """The bits that are set where either is."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def bitwise_right_shift(self, x: P, y: P) -> P:
        """`x` shifted right by `y` bits, keeping its sign."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def bitwise_xor(self, x: P, y: P) -> P:
        """The bits that are set where exactly one is."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def logical_and(self, x: P, y: P) -> P:
        """Where both are true, or not zero."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def logical_not(self, x: P) -> P:
        """Where `x` is false, or zero."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def logical_or(self, x: P, y: P) -> P:
        """Where either is true, or not zero."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def logical_xor(self, x: P, y: P) -> P:
        """Where exactly one is true, or not zero."""

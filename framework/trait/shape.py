"""The trait's methods for the shape ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class ShapeOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("custom", batching="leading")
    @abstractmethod
    def _expand(self, x: P, size: tuple[int, ...]) -> P:
        """`x` broadcast to a shape that is given in full."""

    @op_record("custom", batching="leading")
    @abstractmethod
    def _reshape(self, x: P, shape: tuple[int, ...]) -> P:
        """The same elements in a shape that is given in full."""

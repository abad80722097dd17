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
    def _flip(self, x: P, dims: tuple[int, ...]) -> P:
        """`x` in reverse order along each of `dims`, counted from the front."""

    @op_record("custom", batching="leading")
    @abstractmethod
    def _permute(self, x: P, dims: tuple[int, ...]) -> P:
        """`x` with its axes in the order of `dims`, each counted from the front."""

    @op_record("custom", batching="leading")
    @abstractmethod
    def _reshape(self, x: P, shape: tuple[int, ...]) -> P:
        """The same elements in a shape that is given in full."""

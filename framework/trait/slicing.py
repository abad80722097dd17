"""The trait's methods for the slicing ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class SlicingOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("custom", batching="leading", axes=(1,))
    @abstractmethod
    def _slice(self, x: P, dim: int, start: int, stop: int, step: int) -> P:
        """The elements at `range(start, stop, step)` along `dim`, without a copy."""

    @op_record("custom", results=None, batching="leading", axes=(2,))
    @abstractmethod
    def _split(self, x: P, sizes: tuple[int, ...], dim: int) -> tuple[P, ...]:
        """Consecutive pieces of `x` along `dim`, without a copy."""

    @op_record("custom", batching="leading", axes=(1,))
    @abstractmethod
    def _unslice(self, x: P, dim: int, start: int, step: int, size: int) -> P:
        """Zeros, `size` long in `dim`, that hold `x` at every `step`th place from `start`."""

    @op_record("custom", batching="leading", axes=(1,))
    @abstractmethod
    def cat(self, tensors: list[P], dim: int) -> P:
        """The tensors joined along `dim`. Their other sizes must agree."""

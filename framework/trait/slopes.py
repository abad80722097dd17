"""The trait's methods for the slopes ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class SlopesOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def _count_true(self, mask: P, dim: tuple[int, ...], keepdim: bool) -> P:
        """How many elements along `dim` are true, without a wide copy of the mask."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _extreme_backward(self, slope: P, chosen: P, ties: P) -> P:
        """The gradient of the input of `amax` or `amin`: an equal share for each chosen element."""

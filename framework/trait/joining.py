"""The trait's methods for the joining ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class JoiningOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("custom", batching="leading", axes=(1,))
    @abstractmethod
    def cat(self, tensors: list[P], dim: int) -> P:
        """The tensors joined along `dim`. Their other sizes must agree."""

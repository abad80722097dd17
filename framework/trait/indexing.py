"""The trait's methods for the indexing ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.core import Core, P


class IndexingOps(Core[P]):
    """Each method takes arguments that its API function has checked."""

    @abstractmethod
    def masked_fill(self, x: P, mask: P, value: P) -> P:
        """`value` where `mask` holds, and `x` elsewhere."""

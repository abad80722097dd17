"""The trait's methods for the reduction ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.core import Core, P


class ReductionOps(Core[P]):
    """Each method takes arguments that its API function has checked."""

    @abstractmethod
    def sum(self, x: P, dim: tuple[int, ...], keepdim: bool) -> P:
        """The sum along `dim`. That of Int or Bool is int64."""

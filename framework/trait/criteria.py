"""The trait's methods for the criteria ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.core import Core, P


class CriteriaOps(Core[P]):
    """Each method takes arguments that its API function has checked."""

    @abstractmethod
    def _surprise(self, x: P, target: P) -> P:
        """The cross entropy between two probabilities, with each logarithm held above -100."""

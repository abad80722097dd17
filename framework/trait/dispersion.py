"""The trait's methods for the dispersion ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.core import Core, P


class DispersionOps(Core[P]):
    """Each method takes arguments that its API function has checked."""

    @abstractmethod
    def _power_norm(self, x: P, ord: float, dim: tuple[int, ...], keepdim: bool) -> P:
        """`sum(abs(x) ** ord) ** (1 / ord)` along `dim`. Where it has no slope, the gradient is 0."""

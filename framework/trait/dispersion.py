"""The trait's methods for the dispersion ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class DispersionOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("composite")
    def _power_norm(
        self, x: P, ord: float, dim: tuple[int, ...], keepdim: bool, factor: float
    ) -> P | None:
        """`factor * sum(abs(x) ** ord) ** (1 / ord)` along `dim`, for `x` of any magnitude.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("reduction", batching="broadcast", axes=(3,))
    @abstractmethod
    def _power_sum(self, x: P, unit: P, ord: float, dim: tuple[int, ...], keepdim: bool) -> P:
        """`sum(abs(x / unit) ** ord) ** (1 / ord)` along `dim`."""

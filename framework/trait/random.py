"""The trait's methods for the random ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.dtypes import DType
from framework.trait.records import op_record


class RandomOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("composite")
    def _bernoulli(self, size: tuple[int, ...], p: float) -> P | None:
        """Random flags, each true with probability `p`.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _drop(self, x: P, kept: P, scale: float) -> P:
        """`x` times `scale` where `kept`, and 0 elsewhere."""

    @op_record("custom")
    @abstractmethod
    def _randint(self, low: int, high: int, size: tuple[int, ...], dtype: DType) -> P:
        """Random whole numbers, uniform from `low` up to but not including `high`."""

    @op_record("custom")
    @abstractmethod
    def rand(self, size: tuple[int, ...], dtype: DType) -> P:
        """Random numbers, uniform from 0 up to but not including 1."""

    @op_record("custom")
    @abstractmethod
    def randn(self, size: tuple[int, ...], dtype: DType) -> P:
        """Random numbers from the normal distribution with mean 0 and variance 1."""

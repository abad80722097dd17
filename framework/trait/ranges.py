"""The trait's methods for the ranges ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.dtypes import DType, Scalar
from framework.trait.records import op_record


class RangesOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("custom")
    @abstractmethod
    def _progression(self, start: Scalar, step: Scalar, length: int, dtype: DType) -> P:
        """`start + i * step` for each `i` below `length`, worked out at full width and then cast."""

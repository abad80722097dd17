"""The trait's methods for the creation ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.dtypes import DType, Scalar
from framework.trait.records import op_record


class CreationOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("custom")
    @abstractmethod
    def _progression(self, start: Scalar, step: Scalar, length: int, dtype: DType) -> P:
        """`start + i * step` for each `i` below `length`, worked out at full width and then cast."""

    @op_record("custom", batching="leading")
    @abstractmethod
    def cast(self, x: P, dtype: DType) -> P:
        """The values in another dtype. A Float becomes an Int by rounding towards zero."""

    @op_record("custom")
    @abstractmethod
    def full(self, size: tuple[int, ...], fill_value: Scalar, dtype: DType) -> P:
        """A tensor with the same value everywhere. Its dtype follows the value unless given."""

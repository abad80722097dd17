"""The trait's methods for the masking ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class MaskingOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _masked(self, x: P, weight: P) -> P:
        """`x`, with 0 for an infinity or NaN whose weight is 0."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _masked_scores(self, scores: P, mask: P, hidden: P) -> P:
        """`scores + mask`, but `-inf` where `mask` is, whatever the score, and 0 where `hidden`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _share(self, x: P, level: P) -> P:
        """`exp(x - level)` for a `level` that is at least `x`: 0 for an `x` of `-inf`, and 1 where both are `inf`."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _times(self, x: P, y: P) -> P:
        """`x * y`, but 0 where either is 0, even if the other is infinite or NaN."""

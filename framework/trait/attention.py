"""The trait's methods for the attention ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class AttentionOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("composite")
    def _attention(
        self, query: P, key: P, value: P, scale: float, is_causal: bool, mask: P | None
    ) -> P | None:
        """Attention without dropout, over inputs with the same batch axes but for grouped heads. No weights are kept.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite", results=3)
    def _attention_backward(
        self, slope: P, query: P, key: P, value: P, scale: float, is_causal: bool, mask: P | None
    ) -> tuple[P, P, P] | None:
        """The gradients of the query, key and value of `_attention`, from that of its result.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _masked_scores(self, scores: P, mask: P, hidden: P) -> P:
        """`scores + mask`, but `-inf` where `mask` is, whatever the score, and 0 where `hidden`."""

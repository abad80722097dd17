"""The trait's methods for the loss ops."""

from __future__ import annotations

from abc import abstractmethod
from typing import Literal

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class LossOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("composite")
    def _cross_entropy(
        self, x: P, labels: P, ignore_index: int, reduction: Literal["none", "mean", "sum"]
    ) -> P | None:
        """The cross entropy of each row of logits against its label, which has been checked.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite")
    def _cross_entropy_backward(
        self,
        slope: P,
        x: P,
        labels: P,
        ignore_index: int,
        reduction: Literal["none", "mean", "sum"],
    ) -> P | None:
        """The gradient of the logits of `_cross_entropy`, from that of its result.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("loops", batching="leading", shared={0: 1, 1: 3, 2: 2, 3: 1, 4: 1})
    @abstractmethod
    def _ctc_gradient(
        self, slope: P, log_probs: P, targets: P, input_lengths: P, target_lengths: P, blank: int
    ) -> P:
        """The gradient of `_ctc_losses`: minus the share of the alignments that emit each class at each step."""

    @op_record("loops", batching="leading", shared={0: 3, 1: 2, 2: 1, 3: 1})
    @abstractmethod
    def _ctc_losses(
        self, log_probs: P, targets: P, input_lengths: P, target_lengths: P, blank: int
    ) -> P:
        """Minus the log-probability of all the alignments of each target. With none it is inf, and has a gradient of 0."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _divergence(self, x: P, target: P, log_target: bool) -> P:
        """One term of `kl_div`. A probability of 0 gives 0, with no gradient."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _huber(self, error: P, delta: float) -> P:
        """Half the square of `error` up to `delta`, and the tangent line beyond."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _surprise(self, x: P, target: P) -> P:
        """The cross entropy between two probabilities, with each logarithm held above -100."""

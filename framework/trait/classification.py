"""The trait's methods for the classification ops."""

from __future__ import annotations

from typing import Literal

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class ClassificationOps(Backend[P]):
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

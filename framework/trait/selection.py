"""The trait's methods for the selection ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class SelectionOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("loops")
    @abstractmethod
    def _kept_boxes(self, boxes: P, iou_threshold: float) -> P:
        """Whether each box overlaps no earlier kept one by more than `iou_threshold` of their union."""

    @op_record("composite")
    def argmax(self, x: P, dim: int | None, keepdim: bool) -> P | None:
        """The position of the first largest value along `dim`, or of the first NaN.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite")
    def argmin(self, x: P, dim: int | None, keepdim: bool) -> P | None:
        """The position of the first smallest value along `dim`, or of the first NaN.

        None leaves the work to the API function's body.
        """
        return None

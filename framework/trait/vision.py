"""The trait's methods for the vision ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class VisionOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("loops", batching="leading", shared={0: 2})
    @abstractmethod
    def _kept_boxes(self, boxes: P, iou_threshold: float) -> P:
        """Whether each box overlaps no earlier kept one by more than `iou_threshold` of their union."""

    @op_record("loops", batching="leading", shared={0: 4, 1: 2})
    @abstractmethod
    def _pool_regions(
        self,
        x: P,
        boxes: P,
        rows: int,
        columns: int,
        spatial_scale: float,
        sampling_ratio: int,
        aligned: bool,
    ) -> P:
        """The mean of bilinear samples in each bin of each box."""

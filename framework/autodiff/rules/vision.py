"""The gradients of the vision ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.first_order import first_order_only
from framework.autodiff.graph import Tracked, record, untracked
from framework.autodiff.loops import by_loops
from framework.trait.backend import Backend


class VisionRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _kept_boxes(self, boxes: Tracked, iou_threshold: float) -> Tracked:
        return untracked(F._kept_boxes(boxes.value, iou_threshold))

    @first_order_only
    def _pool_regions(
        self,
        x: Tracked,
        boxes: Tracked,
        rows: int,
        columns: int,
        spatial_scale: float,
        sampling_ratio: int,
        aligned: bool,
    ) -> Tracked:
        x_value = x.value
        boxes_value = boxes.value
        return record(
            F._pool_regions(
                x_value, boxes_value, rows, columns, spatial_scale, sampling_ratio, aligned
            ),
            (
                [x],
                by_loops(
                    "_pool_regions",
                    [x],
                    x_value,
                    boxes_value,
                    rows,
                    columns,
                    spatial_scale,
                    sampling_ratio,
                    aligned,
                    second=[0],
                ),
            ),
        )

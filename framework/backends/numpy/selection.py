"""The numpy kernels for the selection ops."""

from __future__ import annotations

import numpy as np

from framework.backends.array_loops import Lanes, Read, Update
from framework.backends.numpy.runtime.loops import Loops, loop_kernel
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@loop_kernel()
def _kept_boxes__loop(
    lanes: Lanes, iou_threshold: float, N: int, boxes: Read[float], out: Update[bool]
) -> None:
    for i in lanes.along(0, N):
        clashes = lanes.cell(0)
        for j in lanes.across(0, i):
            for _ in lanes.where(out[j]):
                boxes_value = boxes[i * 4 + 2]
                boxes_value_2 = boxes[j * 4 + 2]
                boxes_value_3 = boxes[i * 4]
                boxes_value_4 = boxes[j * 4]
                result = np.maximum(
                    np.minimum(boxes_value, boxes_value_2)
                    - np.maximum(boxes_value_3, boxes_value_4),
                    0.0,
                )
                boxes_value_5 = boxes[i * 4 + 3]
                boxes_value_6 = boxes[j * 4 + 3]
                boxes_value_7 = boxes[i * 4 + 1]
                boxes_value_8 = boxes[j * 4 + 1]
                result_2 = np.maximum(
                    np.minimum(boxes_value_5, boxes_value_6)
                    - np.maximum(boxes_value_7, boxes_value_8),
                    0.0,
                )
                shared = result * result_2
                result_3 = (boxes_value - boxes_value_3) * (boxes_value_5 - boxes_value_7)
                result_4 = (boxes_value_2 - boxes_value_4) * (boxes_value_6 - boxes_value_8)
                union = result_3 + result_4 - shared
                for _ in lanes.where((union != 0) & (shared / union > iou_threshold)):
                    clashes.combine("add", 1)
        out[i] = clashes.value == 0


class SelectionKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    def _kept_boxes(self, boxes: Array, iou_threshold: float) -> Array:
        work = Loops("kept_boxes", [boxes])
        N = boxes.shape[-2]
        boxes = work.read(boxes, float, N, 4)
        out = work.zeros(bool, N)
        _kept_boxes__loop.run(work, (), iou_threshold, N, boxes, out)
        return work.result(out, N)

    def argmax(self, x: Array, dim: int | None, keepdim: bool) -> Array | None:
        return np.asarray(np.argmax(x, dim if x.ndim else None, keepdims=keepdim), np.int64)

    def argmin(self, x: Array, dim: int | None, keepdim: bool) -> Array | None:
        return np.asarray(np.argmin(x, dim if x.ndim else None, keepdims=keepdim), np.int64)

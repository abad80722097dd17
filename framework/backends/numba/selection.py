"""The numba kernels for the selection ops."""

from __future__ import annotations

from framework.backends.loops import Read, Update
from framework.backends.numba import vmath
from framework.backends.numba.grids.kernels import Loops, Real, loop_kernel
from framework.backends.numba.loops.extremes import first_extreme
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@loop_kernel()
def _kept_boxes__loop(
    real: Real, iou_threshold: float, N: int, boxes: Read[float], out: Update[bool]
) -> int:
    for i in range(N):
        clashes = 0
        for j in range(i):
            if out[j] != 0:
                boxes_value = boxes[i * 4 + 2]
                boxes_value_2 = boxes[j * 4 + 2]
                boxes_value_3 = boxes[i * 4]
                boxes_value_4 = boxes[j * 4]
                result = vmath.maximum(
                    vmath.minimum(boxes_value, boxes_value_2)
                    - vmath.maximum(boxes_value_3, boxes_value_4),
                    real(0.0),
                )
                boxes_value_5 = boxes[i * 4 + 3]
                boxes_value_6 = boxes[j * 4 + 3]
                boxes_value_7 = boxes[i * 4 + 1]
                boxes_value_8 = boxes[j * 4 + 1]
                result_2 = vmath.maximum(
                    vmath.minimum(boxes_value_5, boxes_value_6)
                    - vmath.maximum(boxes_value_7, boxes_value_8),
                    real(0.0),
                )
                shared = result * result_2
                result_3 = (boxes_value - boxes_value_3) * (boxes_value_5 - boxes_value_7)
                result_4 = (boxes_value_2 - boxes_value_4) * (boxes_value_6 - boxes_value_8)
                union = result_3 + result_4 - shared
                if (union != real(0)) & (shared / union > iou_threshold):
                    clashes += 1
        out[i] = clashes == 0
    return 0


class SelectionKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _kept_boxes(self, boxes: Array, iou_threshold: float) -> Array:
        work = Loops("kept_boxes", [boxes])
        N = boxes.shape[-2]
        boxes = work.read(boxes, float, N, 4)
        out = work.zeros(bool, N)
        _kept_boxes__loop.run(work, (), iou_threshold, N, boxes, out)
        return work.result(out, N)

    def argmax(self, x: Array, dim: int | None, keepdim: bool) -> Array | None:
        return first_extreme(x, dim, keepdim, largest=True)

    def argmin(self, x: Array, dim: int | None, keepdim: bool) -> Array | None:
        return first_extreme(x, dim, keepdim, largest=False)

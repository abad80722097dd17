"""The wgpu kernels for the selection ops."""

from __future__ import annotations

from framework.backends.loops import Read, Update
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.loops import Loops, loop_kernel
from framework.trait.backend import Backend


@loop_kernel(slots=3)
def _kept_boxes__loop(iou_threshold: float, N: int, boxes: Read[float], out: Update[bool]) -> str:
    return """
    for (var i = keep_int(1, Integer(0)); i < N; i = keep_int(1, i + 1)) {
        if pauses(1) { return PAUSED; }
        var clashes = keep_int(2, Integer(0));
        for (var j = keep_int(3, Integer(0)); j < i; j = keep_int(3, j + 1)) {
            if pauses(3) { return PAUSED; }
            if load_out(j) {
                let boxes_value = load_boxes(i * Integer(4) + Integer(2));
                let boxes_value_2 = load_boxes(j * Integer(4) + Integer(2));
                let boxes_value_3 = load_boxes(i * Integer(4));
                let boxes_value_4 = load_boxes(j * Integer(4));
                let result = maximum<Real>(minimum<Real>(boxes_value, boxes_value_2) - maximum<Real>(boxes_value_3, boxes_value_4), Real(0.0));
                let boxes_value_5 = load_boxes(i * Integer(4) + Integer(3));
                let boxes_value_6 = load_boxes(j * Integer(4) + Integer(3));
                let boxes_value_7 = load_boxes(i * Integer(4) + Integer(1));
                let boxes_value_8 = load_boxes(j * Integer(4) + Integer(1));
                let result_2 = maximum<Real>(minimum<Real>(boxes_value_5, boxes_value_6) - maximum<Real>(boxes_value_7, boxes_value_8), Real(0.0));
                let shared_2 = result * result_2;
                let result_3 = (boxes_value - boxes_value_3) * (boxes_value_5 - boxes_value_7);
                let result_4 = (boxes_value_2 - boxes_value_4) * (boxes_value_6 - boxes_value_8);
                let union_2 = result_3 + result_4 - shared_2;
                if bitwise_and<bool>(ne<Real>(union_2, Real(0.0)), gt<Real>(div<Real>(shared_2, union_2), iou_threshold)) {
                    clashes = keep_int(2, clashes + (Integer(1)));
                }
            }
        }
        store_out(i, eq<Integer>(clashes, Integer(0)));
    }
    """


class SelectionKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _kept_boxes(self, boxes: WgpuArray, iou_threshold: float) -> WgpuArray:
        work = Loops("kept_boxes", [boxes])
        N = boxes.shape[-2]
        boxes = work.read(boxes, float, N, 4)
        out = work.zeros(bool, N)
        _kept_boxes__loop.run(work, (), iou_threshold, N, boxes, out)
        return work.result(out, N)

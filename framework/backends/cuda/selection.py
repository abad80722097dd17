"""The cuda kernels for the selection ops."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.loops import Loops, loop_kernel
from framework.backends.loops import Read, Update
from framework.trait.backend import Backend


@loop_kernel()
def _kept_boxes__loop(iou_threshold: float, N: int, boxes: Read[float], out: Update[bool]) -> str:
    return """
    for (Integer i = Integer(0); i < N; ++i) {
        Integer clashes = Integer(0);
        clashes = team.split(clashes);
        if (!team.share(Integer(0), i, [&](Integer j) {
            if (out[j]) {
                Real boxes_value = boxes[i * Integer(4) + Integer(2)];
                Real boxes_value_2 = boxes[j * Integer(4) + Integer(2)];
                Real boxes_value_3 = boxes[i * Integer(4)];
                Real boxes_value_4 = boxes[j * Integer(4)];
                Real result = op::maximum(op::minimum(boxes_value, boxes_value_2) - op::maximum(boxes_value_3, boxes_value_4), Real(0.0));
                Real boxes_value_5 = boxes[i * Integer(4) + Integer(3)];
                Real boxes_value_6 = boxes[j * Integer(4) + Integer(3)];
                Real boxes_value_7 = boxes[i * Integer(4) + Integer(1)];
                Real boxes_value_8 = boxes[j * Integer(4) + Integer(1)];
                Real result_2 = op::maximum(op::minimum(boxes_value_5, boxes_value_6) - op::maximum(boxes_value_7, boxes_value_8), Real(0.0));
                Real shared = result * result_2;
                Real result_3 = (boxes_value - boxes_value_3) * (boxes_value_5 - boxes_value_7);
                Real result_4 = (boxes_value_2 - boxes_value_4) * (boxes_value_6 - boxes_value_8);
                Real union_2 = result_3 + result_4 - shared;
                if (op::bit_and(union_2 != Real(0.0), shared / union_2 > iou_threshold)) {
                    clashes += Integer(1);
                }
            }
            return true;
        })) return false;
        clashes = team.add(clashes);
        team.alone([&] { out.set(i, clashes == Integer(0)); });
    }
    """


class SelectionKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _kept_boxes(self, boxes: DeviceArray, iou_threshold: float) -> DeviceArray:
        work = Loops("kept_boxes", [boxes])
        N = boxes.shape[-2]
        boxes = work.read(boxes, float, N, 4)
        out = work.zeros(bool, N)
        _kept_boxes__loop.run(work, (), iou_threshold, N, boxes, out, width=max(max(0, 0), N))
        return work.result(out, N)

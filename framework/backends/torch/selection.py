"""The torch kernels for the selection ops."""

from __future__ import annotations

import torch

from framework.backends.array_loops import Lanes, Read, Update
from framework.backends.torch.runtime.loops import Loops, loop_kernel
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


def _ordered(x: TorchTensor) -> TorchTensor:
    return x.view(torch.uint8) if x.dtype is torch.bool else x


@loop_kernel()
def _kept_boxes__loop(
    lanes: Lanes, iou_threshold: float, N: int, boxes: Read[float], out: Update[bool]
) -> None:
    for i in lanes.along(lanes.integer(0), N):
        clashes = lanes.cell(lanes.integer(0))
        for j in lanes.across(lanes.integer(0), i):
            for _ in lanes.where(out[j]):
                boxes_value = boxes[i * lanes.integer(4) + lanes.integer(2)]
                boxes_value_2 = boxes[j * lanes.integer(4) + lanes.integer(2)]
                boxes_value_3 = boxes[i * lanes.integer(4)]
                boxes_value_4 = boxes[j * lanes.integer(4)]
                result = torch.maximum(
                    torch.minimum(boxes_value, boxes_value_2)
                    - torch.maximum(boxes_value_3, boxes_value_4),
                    lanes.real(0.0),
                )
                boxes_value_5 = boxes[i * lanes.integer(4) + lanes.integer(3)]
                boxes_value_6 = boxes[j * lanes.integer(4) + lanes.integer(3)]
                boxes_value_7 = boxes[i * lanes.integer(4) + lanes.integer(1)]
                boxes_value_8 = boxes[j * lanes.integer(4) + lanes.integer(1)]
                result_2 = torch.maximum(
                    torch.minimum(boxes_value_5, boxes_value_6)
                    - torch.maximum(boxes_value_7, boxes_value_8),
                    lanes.real(0.0),
                )
                shared = result * result_2
                result_3 = (boxes_value - boxes_value_3) * (boxes_value_5 - boxes_value_7)
                result_4 = (boxes_value_2 - boxes_value_4) * (boxes_value_6 - boxes_value_8)
                union = result_3 + result_4 - shared
                for _ in lanes.where((union != lanes.real(0)) & (shared / union > iou_threshold)):
                    clashes.combine("add", lanes.integer(1))
        out[i] = clashes.value == lanes.integer(0)


class SelectionKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    def _kept_boxes(self, boxes: TorchTensor, iou_threshold: float) -> TorchTensor:
        work = Loops("kept_boxes", [boxes])
        N = boxes.shape[-2]
        boxes = work.read(boxes, float, N, 4)
        out = work.zeros(bool, N)
        _kept_boxes__loop.run(work, (), iou_threshold, N, boxes, out)
        return work.result(out, N)

    def argmax(self, x: TorchTensor, dim: int | None, keepdim: bool) -> TorchTensor | None:
        return _ordered(x).argmax(dim, keepdim)

    def argmin(self, x: TorchTensor, dim: int | None, keepdim: bool) -> TorchTensor | None:
        return _ordered(x).argmin(dim, keepdim)

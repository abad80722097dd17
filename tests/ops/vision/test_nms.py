"""Tests of nms, from specs/vision/nms.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(boxes, scores, iou_threshold):
    N = boxes.shape[-2]
    sides = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(
        boxes[:, None, :2], boxes[:, :2]
    )
    shared, areas = np.maximum(sides, 0).prod(-1), (boxes[:, 2:] - boxes[:, :2]).prod(-1)
    clashes = shared / (areas[:, None] + areas - shared) > iou_threshold
    kept, waiting = [], N - 1 - np.argsort(scores[::-1], kind="stable")[::-1]
    while len(waiting):
        kept.append(waiting[0])
        waiting = waiting[1:][~clashes[waiting[0], waiting[1:]]]
    return np.array(kept, int)


def prepare_boxes(boxes, scores, iou_threshold):
    return np.hstack([boxes[:, :2] / 2, boxes[:, :2] / 2 + boxes[:, 2:] / 2 + 1])


OP = testing.Op(
    fw.nms,
    family="composite",
    inputs={
        "boxes": testing.Input("Float", shape="N, 4", domain=(0, 4), prepare=prepare_boxes),
        "scores": testing.Input("Float", shape="N"),
    },
    results=["Int"],
    attrs=[{"iou_threshold": 0.3}, {"iou_threshold": 0.5}],
    shapes=[{"boxes": [20, 4], "scores": [20]}],
    loop_parts=True,
    reference=reference,
    examples=[
        testing.Example(
            {
                "boxes": [[0.0, 0.0, 4.0, 4.0], [0.0, 0.0, 4.0, 3.0], [5.0, 5.0, 6.0, 6.0]],
                "scores": [0.5, 0.75, 1.0],
                "iou_threshold": 0.5,
            },
            expect=[2, 1],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_nms(case):
    case.check()

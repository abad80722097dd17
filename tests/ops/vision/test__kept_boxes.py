"""Tests of _kept_boxes, from specs/vision/_kept_boxes.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(boxes, iou_threshold):
    N = boxes.shape[-2]
    sides = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(
        boxes[:, None, :2], boxes[:, :2]
    )
    shared, areas = np.maximum(sides, 0).prod(-1), (boxes[:, 2:] - boxes[:, :2]).prod(-1)
    clashes = shared / (areas[:, None] + areas - shared) > iou_threshold
    kept = np.ones(N, bool)
    for i in range(N):
        kept[i + 1 :] &= ~(kept[i] & clashes[i, i + 1 :])
    return kept


def prepare_boxes(boxes, iou_threshold):
    return np.hstack([boxes[:, :2] / 2, boxes[:, :2] / 2 + boxes[:, 2:] / 2 + 1])


OP = testing.Op(
    F._kept_boxes,
    family="loops",
    inputs={"boxes": testing.Input("Float", shape="N, 4", domain=(0, 4), prepare=prepare_boxes)},
    results=["Bool"],
    result_shapes=["N"],
    attrs=[{"iou_threshold": 0.3}, {"iou_threshold": 0.5}],
    shapes=[{"boxes": [20, 4]}],
    body="""
def area(k):
    return (boxes[k, 2] - boxes[k, 0]) * (boxes[k, 3] - boxes[k, 1])

def common(a, b, axis):
    return max(min(boxes[a, axis + 2], boxes[b, axis + 2]) - max(boxes[a, axis], boxes[b, axis]), 0.0)

for i in range(N):
    # Counting, where a break would do, lets the inner loop be a reduction.
    clashes = 0
    for j in range(i):
        if out[j]:
            shared = common(i, j, 0) * common(i, j, 1)
            union = area(i) + area(j) - shared
            if union != 0 and shared / union > iou_threshold:
                clashes += 1
    out[i] = clashes == 0
""",
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__kept_boxes(case):
    case.check()

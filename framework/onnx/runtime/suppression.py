"""Non-maximum suppression. Unlike `nms` it stops at the most that are wanted, often of thousands."""

from __future__ import annotations

import math

import numpy as np

from framework.onnx.runtime.arguments import AnyTensor, table
from framework.trait.dtypes import Array


def _suppress(low: Array, high: Array, order: Array, most: int, limit: float) -> list[int]:
    """Those boxes in `order` that overlap no earlier one that was kept."""
    areas = (high - low).prod(1)
    kept: list[int] = []
    while len(order) and len(kept) < most:
        best, order = int(order[0]), order[1:]
        kept.append(best)
        sides = np.minimum(high[order], high[best]) - np.maximum(low[order], low[best])
        shared = np.maximum(sides, 0).prod(1)
        order = order[~(shared / (areas[order] + areas[best] - shared) > limit)]
    return kept


@np.errstate(all="ignore")  # two empty boxes overlap by 0 / 0, which suppresses neither
def non_max_suppression(
    boxes: AnyTensor,
    scores: AnyTensor,
    max_boxes: int = 0,
    iou_threshold: float = 0.0,
    score_threshold: float = -math.inf,
    center_point_box: int = 0,
) -> AnyTensor:
    """A row of (image, class, box) for each box that is kept."""
    if scores.ndim != 3 or boxes.shape != (scores.shape[0], scores.shape[2], 4):
        raise ValueError(f"boxes of shape {boxes.shape} do not go with scores of {scores.shape}")
    first, second = np.split(boxes.numpy(), 2, axis=2)
    if center_point_box:
        first, second = first - second / 2, first + second / 2
    low, high, chances = np.minimum(first, second), np.maximum(first, second), scores.numpy()
    rows = []
    for image, label in np.ndindex(chances.shape[:2]):
        passing = np.flatnonzero(chances[image, label] > score_threshold)
        order = passing[np.argsort(-chances[image, label, passing], kind="stable")]
        kept = _suppress(low[image], high[image], order, max_boxes, iou_threshold)
        rows += [(image, label, box) for box in kept]
    return table(np.array(rows, np.int64).reshape(len(rows), 3), boxes)

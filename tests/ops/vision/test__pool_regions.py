"""Tests of _pool_regions, from specs/vision/_pool_regions.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, boxes, rows, columns, spatial_scale, sampling_ratio, aligned):
    C = x.shape[-3]
    H = x.shape[-2]
    K = boxes.shape[-2]
    W = x.shape[-1]

    def shares(start, end, bins, size):
        start, end = start * spatial_scale - aligned / 2, end * spatial_scale - aligned / 2
        extent = end - start if aligned else max(end - start, 1)
        samples = sampling_ratio if sampling_ratio > 0 else max(math.ceil(extent / bins), 0)
        places = start + (np.arange(bins * samples) + 0.5) * extent / max(bins * samples, 1)
        tents = np.maximum(1 - np.abs(np.clip(places, 0, size - 1)[:, None] - np.arange(size)), 0)
        tents = tents * ((places >= -1) & (places <= size))[:, None]
        return tents.reshape(bins, samples, size).sum(1) / max(samples, 1)

    y = np.zeros((K, C, rows, columns))
    for k, (image, left, top, right, bottom) in enumerate(boxes):
        weights = np.einsum(
            "ih,jw->ijhw", shares(top, bottom, rows, H), shares(left, right, columns, W)
        )
        y[k] = np.where(weights != 0, weights * x[int(image), :, None, None], 0).sum((-2, -1))
    return y


def prepare_boxes(x, boxes, rows, columns, spatial_scale, sampling_ratio, aligned):
    image = np.floor(boxes[:, :1] * 7) % max(len(x), 1)
    return np.hstack([image, boxes[:, 1:3] - 1.3, boxes[:, 1:3] + boxes[:, 3:] - 1.2])


OP = testing.Op(
    F._pool_regions,
    family="loops",
    inputs={
        "x": testing.Input("Float", shape="N, C, H, W"),
        "boxes": testing.Input("Float", shape="K, 5", domain=(0, 6), prepare=prepare_boxes),
    },
    results=["Float"],
    result_shapes=["K, C, rows, columns"],
    attrs=[
        {"rows": 2, "columns": 3, "spatial_scale": 1.0, "sampling_ratio": -1, "aligned": False},
        {"rows": 3, "columns": 2, "spatial_scale": 0.5, "sampling_ratio": 2, "aligned": True},
    ],
    constant=["boxes"],
    first_order_only=True,
    body="""
def sample(n, c, row, column):
    if not (-1 <= row <= H and -1 <= column <= W):
        return 0.0
    inner_row, inner_column = min(max(row, 0.0), H - 1.0), min(max(column, 0.0), W - 1.0)
    top, left = int(inner_row), int(inner_column)
    bottom, right = min(top + 1, H - 1), min(left + 1, W - 1)
    down, across = inner_row - top, inner_column - left
    upper = (1 - across) * x[n, c, top, left] + across * x[n, c, top, right]
    lower = (1 - across) * x[n, c, bottom, left] + across * x[n, c, bottom, right]
    return (1 - down) * upper + down * lower

def edge(k, side):
    return boxes[k, side] * spatial_scale - (0.5 if aligned else 0.0)

def bin_size(extent, bins):
    return (extent if aligned else max(extent, 1.0)) / bins

def samples_in(size, pixels):
    # Without the limit, one wild box would take for ever.
    return sampling_ratio if sampling_ratio > 0 else min(int(ceil(size)), 4 * pixels + 64)

for k, c, i, j in ndindex(out.shape):
    image, first_column, first_row = int(boxes[k, 0]), edge(k, 1), edge(k, 2)
    width, height = bin_size(edge(k, 3) - first_column, columns), bin_size(edge(k, 4) - first_row, rows)
    tall, wide = samples_in(height, H), samples_in(width, W)
    total = 0.0
    for p in range(tall):
        for q in range(wide):
            at_row = first_row + (i + (p + 0.5) / tall) * height
            at_column = first_column + (j + (q + 0.5) / wide) * width
            total += sample(image, c, at_row, at_column)
    out[k, c, i, j] = total / max(tall * wide, 1)
""",
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__pool_regions(case):
    case.check()

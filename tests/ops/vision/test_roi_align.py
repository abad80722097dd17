"""Tests of roi_align, from specs/vision/roi_align.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, boxes, output_size, spatial_scale, sampling_ratio, aligned):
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

    rows, columns = np.broadcast_to(output_size, 2)
    y = np.zeros((K, C, rows, columns))
    for k, (image, left, top, right, bottom) in enumerate(boxes):
        weights = np.einsum(
            "ih,jw->ijhw", shares(top, bottom, rows, H), shares(left, right, columns, W)
        )
        y[k] = np.where(weights != 0, weights * x[int(image), :, None, None], 0).sum((-2, -1))
    return y


def prepare_boxes(x, boxes, output_size, spatial_scale, sampling_ratio, aligned):
    image = np.floor(boxes[:, :1] * 7) % max(len(x), 1)
    return np.hstack([image, boxes[:, 1:3] - 1.3, boxes[:, 1:3] + boxes[:, 3:] - 1.2])


OP = testing.Op(
    fw.roi_align,
    family="composite",
    inputs={
        "x": testing.Input("Float", shape="N, C, H, W"),
        "boxes": testing.Input("Float", shape="K, 5", domain=(0, 6), prepare=prepare_boxes),
    },
    results=["Float"],
    attrs=[
        {"output_size": 2},
        {"output_size": (3, 2), "spatial_scale": 0.5, "sampling_ratio": 2, "aligned": True},
        {"output_size": (1, 3), "aligned": True},
    ],
    constant=["boxes"],
    first_order_parts=True,
    loop_parts=True,
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "x": [[[[0.0, 2.0], [4.0, 6.0]]]],
                "boxes": [[0.0, 0.0, 0.0, 1.0, 1.0]],
                "output_size": 1,
            },
            expect=[[[[3.0]]]],
            grad={"x": [[[[0.25, 0.25], [0.25, 0.25]]]]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_roi_align(case):
    case.check()

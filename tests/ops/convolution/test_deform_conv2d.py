"""Tests of deform_conv2d, from specs/convolution/deform_conv2d.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, offset, weight, bias, stride, padding, dilation, mask):
    def tents(places, size):
        return np.maximum(1 - np.abs(places[..., None] - np.arange(size)), 0)

    steps, pads, gaps = [np.broadcast_to(each, 2) for each in (stride, padding, dilation)]
    kernel, size = weight.shape[2:], offset.shape[2:]
    fields = offset.shape[1] // (2 * math.prod(kernel))
    moves = offset.reshape(len(x), fields, *kernel, 2, *size).repeat(x.shape[1] // fields, 1)
    p, q, u, v = np.indices((*kernel, *size))
    rows = tents(u * steps[0] - pads[0] + p * gaps[0] + moves[..., 0, :, :], x.shape[2])
    columns = tents(v * steps[1] - pads[1] + q * gaps[1] + moves[..., 1, :, :], x.shape[3])
    patches = np.einsum("nchw,ncpquvh,ncpquvw->ncpquv", x, rows, columns)
    if mask is not None:
        patches = patches * mask.reshape(len(x), fields, *kernel, *size).repeat(
            x.shape[1] // fields, 1
        )
    groups = x.shape[1] // weight.shape[1]
    pairs = zip(np.split(patches, groups, 1), np.split(weight, groups), strict=True)
    y = np.concatenate([np.einsum("ncpquv,ocpq->nouv", *pair) for pair in pairs], 1)
    return y if bias is None else y + bias.reshape(-1, 1, 1)


OP = testing.Op(
    fw.deform_conv2d,
    family="composite",
    inputs={
        "x": testing.Input("Float"),
        "offset": testing.Input("Float", domain=(-2, 2)),
        "weight": testing.Input("Float"),
        "bias": testing.Input("Float", optional=True),
        "mask": testing.Input("Float", optional=True),
    },
    results=["Float"],
    attrs=[{}, {"stride": (2, 1), "padding": (1, 1), "dilation": (1, 3)}],
    shapes=[
        {"x": [2, 4, 4, 5], "offset": [2, 12, 2, 4], "weight": [3, 4, 3, 2], "bias": [3]},
        {"x": [2, 4, 4, 5], "offset": [2, 24, 2, 4], "weight": [6, 2, 3, 2], "mask": [2, 12, 2, 4]},
    ],
    first_order_parts=True,
    loop_parts=True,
    differentiable=["x", "offset", "weight", "bias", "mask"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "x": [[[[1.0, 3.0]]]],
                "offset": [[[[0.0, 0.0]], [[0.5, -0.75]]]],
                "weight": [[[[10.0]]]],
            },
            expect=[[[[20.0, 15.0]]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_deform_conv2d(case):
    case.check()

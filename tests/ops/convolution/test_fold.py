"""Tests of fold, from specs/convolution/fold.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, output_size, kernel_size, dilation, padding, stride):
    shape, kernel, gaps, pads, steps = (
        np.broadcast_to(each, 2) for each in (output_size, kernel_size, dilation, padding, stride)
    )
    size = (shape + 2 * pads - gaps * (kernel - 1) - 1) // steps + 1
    blocks = x.reshape(*x.shape[:-2], x.shape[-2] // kernel.prod(), *kernel, *size)
    y = np.zeros((*blocks.shape[:-4], *shape + 2 * pads))
    for place in np.ndindex(*kernel, *size):
        y[..., *place[:2] * gaps + place[2:] * steps] += blocks[..., *place]
    return y[..., *map(slice, pads, pads + shape)]


OP = testing.Op(
    fw.fold,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    attrs=[
        {"output_size": (3, 4), "kernel_size": 2},
        {
            "output_size": (4, 5),
            "kernel_size": 2,
            "dilation": (2, 1),
            "padding": (1, 0),
            "stride": (2, 1),
        },
    ],
    shapes=[{"x": [2, 8, 6]}, {"x": [4, 8]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0, 2.0], [3.0, 4.0]], "output_size": (1, 3), "kernel_size": (1, 2)},
            expect=[[[1.0, 5.0, 4.0]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_fold(case):
    case.check()

"""Tests of _convolve, from specs/convolution/_convolve.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

from framework import testing
from framework.api import functional as F


def reference(x, weight, size, stride, padding, dilation, groups, bias):
    y = np.zeros((len(x), len(weight), *size))
    for window in np.ndindex(*size):
        for offset in np.ndindex(*weight.shape[2:]):
            place = np.multiply(window, stride) + np.multiply(offset, dilation) - padding
            if np.all((place >= 0) & (place < x.shape[2:])):
                y[..., *window] += (
                    x[..., *place]
                    @ scipy.linalg.block_diag(*np.split(weight[..., *offset], groups)).T
                )
    return y if bias is None else y + bias.reshape(-1, *[1] * len(size))


OP = testing.Op(
    F._convolve,
    family="composite",
    inputs={
        "x": testing.Input("Float"),
        "weight": testing.Input("Float"),
        "bias": testing.Input("Float", optional=True),
    },
    results=["Float"],
    attrs=[
        {"size": (3, 5), "stride": (2, 1), "padding": (1, 2), "dilation": (1, 2), "groups": 2},
        {"size": (2, 3), "stride": (1, 3), "padding": (0, 1), "dilation": (2, 1), "groups": 2},
        {"size": (7,), "stride": (1,), "padding": (1,), "dilation": (1,), "groups": 1},
    ],
    shapes=[
        {"x": [3, 4, 5, 7], "weight": [6, 2, 3, 2], "bias": [6]},
        {"x": [3, 2, 5, 7], "weight": [2, 1, 2, 3], "bias": [2]},
        {"x": [2, 3, 5], "weight": [4, 3, 3]},
    ],
    large=[
        {"x": [1501, 4, 5, 7], "weight": [6, 2, 3, 2]},
        {"x": [1501, 2, 5, 7], "weight": [2, 1, 2, 3]},
    ],
    differentiable=["x", "weight", "bias"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "x": [[[1.0, 2.0, 3.0]]],
                "weight": [[[1.0, 1.0]]],
                "size": (3,),
                "stride": (1,),
                "padding": (0,),
                "dilation": (1,),
                "groups": 1,
            },
            expect=[[[3.0, 5.0, 3.0]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__convolve(case):
    case.check()

"""Tests of _convolve_weight, from specs/convolution/_convolve_weight.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, y, kernel_size, stride, padding, dilation, groups):
    weight = np.zeros((y.shape[1], x.shape[1] // groups, *kernel_size))
    for window in np.ndindex(*y.shape[2:]):
        for offset in np.ndindex(*kernel_size):
            place = np.multiply(window, stride) + np.multiply(offset, dilation) - padding
            if np.all((place >= 0) & (place < x.shape[2:])):
                pairs = zip(
                    np.split(y[..., *window], groups, 1),
                    np.split(x[..., *place], groups, 1),
                    strict=True,
                )
                weight[..., *offset] += np.concatenate([a.T @ b for a, b in pairs])
    return weight


OP = testing.Op(
    F._convolve_weight,
    family="composite",
    inputs={"x": testing.Input("Float"), "y": testing.Input("Float")},
    results=["Float"],
    attrs=[
        {
            "kernel_size": (3, 2),
            "stride": (2, 1),
            "padding": (1, 2),
            "dilation": (1, 2),
            "groups": 2,
        },
        {
            "kernel_size": (2, 3),
            "stride": (1, 3),
            "padding": (0, 1),
            "dilation": (2, 1),
            "groups": 2,
        },
        {"kernel_size": (3,), "stride": (1,), "padding": (1,), "dilation": (1,), "groups": 1},
    ],
    shapes=[{"x": [3, 4, 5, 7], "y": [3, 6, 3, 5]}, {"x": [2, 3, 5], "y": [2, 4, 5]}],
    large=[{"x": [1501, 4, 5, 7], "y": [1501, 6, 3, 5]}],
    differentiable=["x", "y"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "x": [[[1.0, 2.0, 3.0]]],
                "y": [[[1.0, 10.0]]],
                "kernel_size": (2,),
                "stride": (1,),
                "padding": (0,),
                "dilation": (1,),
                "groups": 1,
            },
            expect=[[[21.0, 32.0]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__convolve_weight(case):
    case.check()

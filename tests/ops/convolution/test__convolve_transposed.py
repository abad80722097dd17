"""Tests of _convolve_transposed, from specs/convolution/_convolve_transposed.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

from framework import testing
from framework.api import functional as F


def reference(y, weight, shape, stride, padding, dilation, groups):
    x = np.zeros((len(y), weight.shape[1] * groups, *shape))
    for window in np.ndindex(*y.shape[2:]):
        for offset in np.ndindex(*weight.shape[2:]):
            place = np.multiply(window, stride) + np.multiply(offset, dilation) - padding
            if np.all((place >= 0) & (place < shape)):
                x[..., *place] += y[..., *window] @ scipy.linalg.block_diag(
                    *np.split(weight[..., *offset], groups)
                )
    return x


OP = testing.Op(
    F._convolve_transposed,
    family="composite",
    inputs={"y": testing.Input("Float"), "weight": testing.Input("Float")},
    results=["Float"],
    attrs=[
        {"shape": (5, 7), "stride": (2, 1), "padding": (1, 2), "dilation": (1, 2), "groups": 2},
        {"shape": (7, 9), "stride": (1, 3), "padding": (0, 1), "dilation": (2, 1), "groups": 2},
        {"shape": (7,), "stride": (1,), "padding": (1,), "dilation": (1,), "groups": 1},
    ],
    shapes=[
        {"y": [3, 6, 3, 5], "weight": [6, 2, 3, 2]},
        {"y": [3, 2, 3, 5], "weight": [2, 1, 2, 3]},
        {"y": [2, 4, 5], "weight": [4, 3, 3]},
    ],
    large=[
        {"y": [1501, 6, 3, 5], "weight": [6, 2, 3, 2]},
        {"y": [1501, 2, 3, 5], "weight": [2, 1, 2, 3]},
    ],
    differentiable=["y", "weight"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "y": [[[1.0, 2.0]]],
                "weight": [[[1.0, 10.0]]],
                "shape": (3,),
                "stride": (1,),
                "padding": (0,),
                "dilation": (1,),
                "groups": 1,
            },
            expect=[[[1.0, 12.0, 20.0]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__convolve_transposed(case):
    case.check()

"""Tests of _fold_patches, from specs/convolution/_fold_patches.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(patches, shape, kernel_size, stride, padding, dilation):
    x = np.zeros((patches.shape[2], len(patches), *shape))
    for window in np.ndindex(*patches.shape[3:]):
        for tap, offset in enumerate(np.ndindex(*kernel_size)):
            place = np.multiply(window, stride) + np.multiply(offset, dilation) - padding
            if np.all((place >= 0) & (place < shape)):
                x[..., *place] += patches[:, tap, :, *window].T
    return x


OP = testing.Op(
    F._fold_patches,
    family="custom",
    inputs={"patches": testing.Input("Float")},
    results=["Float"],
    attrs=[
        {
            "shape": (5, 6),
            "kernel_size": (3, 2),
            "stride": (2, 1),
            "padding": (1, 2),
            "dilation": (1, 2),
        },
        {
            "shape": (7, 8),
            "kernel_size": (2, 3),
            "stride": (1, 3),
            "padding": (0, 1),
            "dilation": (2, 1),
        },
        {"shape": (7,), "kernel_size": (3,), "stride": (1,), "padding": (1,), "dilation": (1,)},
    ],
    shapes=[{"patches": [3, 6, 2, 4, 5]}, {"patches": [2, 3, 4, 5]}],
    large=[{"patches": [41, 6, 35, 4, 5]}],
    differentiable=["patches"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "patches": [[[[5.0, 1.0, 2.0]], [[1.0, 2.0, 3.0]]]],
                "shape": (3,),
                "kernel_size": (2,),
                "stride": (1,),
                "padding": (1,),
                "dilation": (1,),
            },
            expect=[[[2.0, 4.0, 3.0]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__fold_patches(case):
    case.check()

"""Tests of _patches, from specs/convolution/_patches.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, size, kernel_size, stride, padding, dilation):
    patches = np.zeros((x.shape[1], np.prod(kernel_size), len(x), *size), x.dtype)
    for window in np.ndindex(*size):
        for tap, offset in enumerate(np.ndindex(*kernel_size)):
            place = np.multiply(window, stride) + np.multiply(offset, dilation) - padding
            if np.all((place >= 0) & (place < x.shape[2:])):
                patches[:, tap, :, *window] = x[..., *place].T
    return patches


OP = testing.Op(
    F._patches,
    family="custom",
    inputs={"x": testing.Input("Numeric")},
    results=["Numeric"],
    attrs=[
        {
            "size": (4, 6),
            "kernel_size": (3, 2),
            "stride": (2, 1),
            "padding": (1, 2),
            "dilation": (1, 2),
        },
        {
            "size": (2, 3),
            "kernel_size": (2, 3),
            "stride": (1, 3),
            "padding": (0, 1),
            "dilation": (2, 1),
        },
        {"size": (7,), "kernel_size": (3,), "stride": (1,), "padding": (1,), "dilation": (1,)},
    ],
    shapes=[{"x": [2, 3, 5, 6]}, {"x": [2, 3, 5]}],
    large=[{"x": [41, 33, 5, 6]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "x": [[[1.0, 2.0, 3.0]]],
                "size": (3,),
                "kernel_size": (2,),
                "stride": (1,),
                "padding": (1,),
                "dilation": (1,),
            },
            expect=[[[[0.0, 1.0, 2.0]], [[1.0, 2.0, 3.0]]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__patches(case):
    case.check()

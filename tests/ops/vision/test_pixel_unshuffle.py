"""Tests of pixel_unshuffle, from specs/vision/pixel_unshuffle.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, downscale_factor):
    r = downscale_factor
    y = np.zeros((*x.shape[:-3], x.shape[-3] * r**2, x.shape[-2] // r, x.shape[-1] // r), x.dtype)
    for i, j in np.ndindex(r, r):
        y[..., i * r + j :: r * r, :, :] = x[..., i::r, j::r]
    return y


OP = testing.Op(
    fw.pixel_unshuffle,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{"downscale_factor": 2}, {"downscale_factor": 3}, {"downscale_factor": 1}],
    shapes=[{"x": [2, 3, 4, 6]}, {"x": [2, 6, 3]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[[1.0, 2.0], [3.0, 4.0]]], "downscale_factor": 2},
            expect=[[[1.0]], [[2.0]], [[3.0]], [[4.0]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_pixel_unshuffle(case):
    case.check()

"""Tests of pixel_shuffle, from specs/vision/pixel_shuffle.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, upscale_factor):
    r = upscale_factor
    y = np.zeros((*x.shape[:-3], x.shape[-3] // r**2, x.shape[-2] * r, x.shape[-1] * r), x.dtype)
    for i, j in np.ndindex(r, r):
        y[..., i::r, j::r] = x[..., i * r + j :: r * r, :, :]
    return y


OP = testing.Op(
    fw.pixel_shuffle,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{"upscale_factor": 2}, {"upscale_factor": 3}, {"upscale_factor": 1}],
    shapes=[{"x": [2, 8, 3, 4]}, {"x": [9, 2, 3]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[[1.0]], [[2.0]], [[3.0]], [[4.0]]], "upscale_factor": 2},
            expect=[[[1.0, 2.0], [3.0, 4.0]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_pixel_shuffle(case):
    case.check()

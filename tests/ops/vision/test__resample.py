"""Tests of _resample, from specs/vision/_resample.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim, size, step, mode, align_corners, antialias):
    centres = (np.arange(size) + 0.5) * step - 0.5
    return np.apply_along_axis(lambda row: np.interp(centres, np.arange(len(row)), row), dim, x)


OP = testing.Op(
    F._resample,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dim"},
    attrs=[{"size": 6, "step": 0.5, "mode": "linear", "align_corners": False, "antialias": False}],
    shapes=[{"x": [3, 4, 2]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [0.0, 4.0], "dim": 0, "size": 4, "step": 0.5, "mode": "linear"},
            expect=[0.0, 1.0, 3.0, 4.0],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__resample(case):
    case.check()

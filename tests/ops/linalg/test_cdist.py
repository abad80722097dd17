"""Tests of cdist, from specs/linalg/cdist.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x1, x2, p, compute_mode):
    return np.linalg.norm(x1[..., :, None, :] - x2[..., None, :, :], p, -1)


OP = testing.Op(
    fw.cdist,
    family="composite",
    inputs={"x1": testing.Input("Float"), "x2": testing.Input("Float")},
    results=["Float"],
    attrs=[
        {},
        {"p": 1},
        {"p": 0},
        {"p": math.inf},
        {"p": 3},
        {"p": 0.5},
        {"compute_mode": "use_mm_for_euclid_dist"},
    ],
    shapes=[{"x1": [3, 4], "x2": [5, 4]}, {"x1": [2, 1, 3, 4], "x2": [3, 2, 4]}],
    loop_parts=True,
    differentiable=["x1", "x2"],
    reference=reference,
    examples=[
        testing.Example(
            {"x1": [[0.0, 0.0], [3.0, 4.0]], "x2": [[0.0, 0.0]]},
            expect=[[0.0], [5.0]],
            grad={"x1": [[0.0, 0.0], [0.6, 0.8]], "x2": [[-0.6, -0.8]]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_cdist(case):
    case.check()

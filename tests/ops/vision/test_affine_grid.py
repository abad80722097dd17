"""Tests of affine_grid, from specs/vision/affine_grid.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(theta, size, align_corners):
    lines = [np.linspace(-1, 1, n) * (n > 1 if align_corners else (n - 1) / n) for n in size[2:]]
    points = np.stack([*np.meshgrid(*lines, indexing="ij")[::-1], np.ones(size[2:])], -1)
    return np.einsum("...k,njk->n...j", points, theta)


OP = testing.Op(
    fw.affine_grid,
    family="composite",
    inputs={"theta": testing.Input("Float")},
    results=["Float"],
    attrs=[
        {"size": (2, 1, 3, 4)},
        {"size": (2, 3, 4, 2), "align_corners": True},
        {"size": (1, 2, 2, 1, 3), "align_corners": False},
    ],
    shapes=[{"theta": [2, 2, 3]}, {"theta": [1, 3, 4]}],
    differentiable=["theta"],
    reference=reference,
    examples=[
        testing.Example(
            {"theta": [[[1.0, 0.0, 0.0], [0.0, 1.0, 3.0]]], "size": (1, 1, 1, 2)},
            expect=[[[[-0.5, 3.0], [0.5, 3.0]]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_affine_grid(case):
    case.check()

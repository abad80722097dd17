"""Tests of inv, from specs/factorization/inv.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.linalg.pinv(x)


def prepare_x(x):
    return x + 12 * np.eye(x.shape[-1])[::-1]


OP = testing.Op(
    fw.inv,
    family="composite",
    inputs={"x": testing.Input("Float", prepare=prepare_x)},
    results=["Float"],
    shapes=[{"x": [3, 3]}, {"x": [2, 4, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0, 2.0], [3.0, 4.0]]}, expect=[[-2.0, 1.0], [1.5, -0.5]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_inv(case):
    case.check()

"""Tests of slogdet, from specs/factorization/slogdet.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return tuple(np.linalg.slogdet(x))


def prepare_x(x):
    return (x + 12 * np.eye(x.shape[-1]))[..., ::-1]


OP = testing.Op(
    fw.slogdet,
    family="composite",
    inputs={"x": testing.Input("Float", prepare=prepare_x)},
    results=["Float", "Float"],
    several=True,
    shapes=[{"x": [3, 3]}, {"x": [2, 4, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[0.0, 2.0], [0.5, 0.0]]}, expect=[-1.0, 0.0]),
        testing.Example({"x": [[1.0, 2.0], [2.0, 4.0]]}, expect=[0.0, -math.inf]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_slogdet(case):
    case.check()

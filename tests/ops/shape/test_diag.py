"""Tests of diag, from specs/shape/diag.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, diagonal):
    return np.diag(x, diagonal)


OP = testing.Op(
    fw.diag,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{}, {"diagonal": 2}, {"diagonal": -1}],
    shapes=[{"x": [3]}, {"x": [3, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 2.0]}, expect=[[1.0, 0.0], [0.0, 2.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_diag(case):
    case.check()

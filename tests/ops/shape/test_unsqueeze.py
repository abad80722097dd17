"""Tests of unsqueeze, from specs/shape/unsqueeze.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim):
    return np.expand_dims(x, dim)


OP = testing.Op(
    fw.unsqueeze,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"dim": "NewDim"},
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 2.0], "dim": 1}, expect=[[1.0], [2.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_unsqueeze(case):
    case.check()

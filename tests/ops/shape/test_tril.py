"""Tests of tril, from specs/shape/tril.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, diagonal):
    return np.tril(x, diagonal)


OP = testing.Op(
    fw.tril,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{}, {"diagonal": 1}, {"diagonal": -2}, {"diagonal": 9}, {"diagonal": -9}],
    shapes=[{"x": [3, 4]}, {"x": [2, 4, 3]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0, 2.0], [3.0, 4.0]]}, expect=[[1.0, 0.0], [3.0, 4.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_tril(case):
    case.check()

"""Tests of glu, from specs/activation/glu.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

import framework as fw
from framework import testing


def reference(x, dim):
    values, gates = np.split(x, 2, dim)
    return values * scipy.special.expit(gates)


OP = testing.Op(
    fw.glu,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dim"},
    shapes=[{"x": [2, 4, 6]}, {"x": [3, 8]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [4.0, 6.0, 0.0, 100.0]}, expect=[2.0, 6.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_glu(case):
    case.check()

"""Tests of aminmax, from specs/statistics/aminmax.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, keepdim):
    return np.min(x, axis=dim if x.ndim else None, keepdims=keepdim), np.max(
        x, axis=dim if x.ndim else None, keepdims=keepdim
    )


OP = testing.Op(
    fw.aminmax,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind", "Kind"],
    axes={"dim": "Dim"},
    several=True,
    shapes=[{"x": [3, 4, 5]}, {"x": [70]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [2.0, 7.0, 1.0]}, expect=[1.0, 7.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_aminmax(case):
    case.check()

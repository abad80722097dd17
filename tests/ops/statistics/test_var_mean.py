"""Tests of var_mean, from specs/statistics/var_mean.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, correction, keepdim):
    return np.var(x, axis=dim, ddof=correction, keepdims=keepdim), np.mean(
        x, axis=dim, keepdims=keepdim
    )


OP = testing.Op(
    fw.var_mean,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float", "Float"],
    axes={"dim": "Dims"},
    several=True,
    attrs=[{}, {"correction": 0}],
    shapes=[{"x": [3, 4, 5]}, {"x": [70]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 3.0, 5.0]}, expect=[4.0, 3.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_var_mean(case):
    case.check()

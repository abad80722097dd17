"""Tests of pinv, from specs/factorization/pinv.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

import framework as fw
from framework import testing


def reference(x, atol, rtol):
    return (
        scipy.linalg.pinv(x, atol=atol, rtol=0 if atol and rtol is None else rtol)
        if x.size
        else x.mT
    )


def prepare_x(x, atol, rtol):
    return x + 12 * np.eye(*x.shape[-2:]) * np.arange(1, x.shape[-1] + 1)


OP = testing.Op(
    fw.pinv,
    family="composite",
    inputs={"x": testing.Input("Float", prepare=prepare_x)},
    results=["Float"],
    variations={"atol": [0.25], "rtol": [0.25]},
    shapes=[{"x": [4, 3]}, {"x": [2, 3, 5]}, {"x": [3, 3]}],
    uses_epsilon=True,
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[3.0], [4.0]]}, expect=[[0.12, 0.16]]),
        testing.Example(
            {"x": [[2.0, 0.0], [0.0, 0.01]], "rtol": 0.1}, expect=[[0.5, 0.0], [0.0, 0.0]]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_pinv(case):
    case.check()

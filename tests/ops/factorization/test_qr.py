"""Tests of qr, from specs/factorization/qr.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, mode):
    return (np.empty(0), np.linalg.qr(x, "r")) if mode == "r" else tuple(np.linalg.qr(x, mode))


def prepare_x(x, mode):
    return x + 12 * np.eye(*x.shape[-2:])


OP = testing.Op(
    fw.qr,
    family="composite",
    inputs={"x": testing.Input("Float", prepare=prepare_x)},
    results=["Float", "Float"],
    several=True,
    attrs=[{}, {"mode": "r"}],
    shapes=[{"x": [4, 3]}, {"x": [2, 3, 5]}, {"x": [3, 3]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[3.0], [4.0]]}, expect=[[[-0.6], [-0.8]], [[-5.0]]]),
        testing.Example(
            {"x": [[3.0], [4.0]], "mode": "complete"},
            expect=[[[-0.6, -0.8], [-0.8, 0.6]], [[-5.0], [0.0]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_qr(case):
    case.check()

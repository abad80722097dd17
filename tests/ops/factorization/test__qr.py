"""Tests of _qr, from specs/factorization/_qr.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, complete):
    return tuple(np.linalg.qr(x, "complete" if complete else "reduced"))


def prepare_x(x, complete):
    return x + 12 * np.eye(*x.shape[-2:])


OP = testing.Op(
    F._qr,
    family="custom",
    inputs={"x": testing.Input("Float", prepare=prepare_x)},
    results=["Float", "Float"],
    several=True,
    attrs=[{"complete": False}],
    shapes=[{"x": [4, 3]}, {"x": [2, 3, 5]}, {"x": [3, 3]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[3.0], [4.0]], "complete": True},
            expect=[[[-0.6, -0.8], [-0.8, 0.6]], [[-5.0], [0.0]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__qr(case):
    case.check()

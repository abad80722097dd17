"""Tests of flip, from specs/shape/flip.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dims):
    return np.flip(x, dims) if x.ndim else x


OP = testing.Op(
    fw.flip,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{"dims": (0,)}, {"dims": (-1,)}, {"dims": (2, 0)}, {"dims": ()}],
    shapes=[{"x": [2, 3, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0, 2.0], [3.0, 4.0]], "dims": (1,)}, expect=[[2.0, 1.0], [4.0, 3.0]]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_flip(case):
    case.check()

"""Tests of permute, from specs/shape/permute.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dims):
    return np.transpose(x, dims)


OP = testing.Op(
    fw.permute,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{"dims": (1, 2, 0)}, {"dims": (-1, 0, 1)}, {"dims": (0, 1, 2)}, {"dims": ()}],
    shapes=[{"x": [2, 3, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0, 2.0]], "dims": (1, 0)}, expect=[[1.0], [2.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_permute(case):
    case.check()

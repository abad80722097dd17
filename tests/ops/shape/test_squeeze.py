"""Tests of squeeze, from specs/shape/squeeze.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim):
    named = range(x.ndim) if dim is None or x.ndim == 0 else np.atleast_1d(dim)
    return np.squeeze(x, tuple(axis for axis in named if x.shape[axis] == 1))


OP = testing.Op(
    fw.squeeze,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"dim": "Dims"},
    shapes=[{"x": [1, 3, 1]}, {"x": [2, 1]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0], [2.0]]}, expect=[1.0, 2.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_squeeze(case):
    case.check()

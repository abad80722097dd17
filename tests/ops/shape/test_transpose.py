"""Tests of transpose, from specs/shape/transpose.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim0, dim1):
    return np.swapaxes(x, dim0, dim1) if x.ndim else x


OP = testing.Op(
    fw.transpose,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"dim0": "Dim", "dim1": "Dim"},
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0, 2.0], [3.0, 4.0]], "dim0": 0, "dim1": 1}, expect=[[1.0, 3.0], [2.0, 4.0]]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_transpose(case):
    case.check()

"""Tests of diagonal, from specs/shape/diagonal.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, offset, dim1, dim2):
    return np.diagonal(x, offset, dim1, dim2)


OP = testing.Op(
    fw.diagonal,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"dim1": "Dim", "dim2": "Dim"},
    attrs=[{}, {"offset": 1}, {"offset": -2}, {"offset": 9}],
    shapes=[{"x": [3, 5]}, {"x": [2, 4, 3]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0, 2.0], [3.0, 4.0]]}, expect=[1.0, 4.0], grad={"x": [[1.0, 0.0], [0.0, 1.0]]}
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_diagonal(case):
    case.check()

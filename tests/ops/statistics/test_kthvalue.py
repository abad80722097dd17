"""Tests of kthvalue, from specs/statistics/kthvalue.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, k, dim, keepdim):
    lines, axis = np.atleast_1d(x), dim if x.ndim else 0
    indices = np.take(np.argsort(lines, axis, kind="stable"), [k - 1], axis)
    shape = np.sum(x, axis=dim if x.ndim else None, keepdims=keepdim).shape
    return np.take_along_axis(lines, indices, axis).reshape(shape), indices.reshape(shape)


OP = testing.Op(
    fw.kthvalue,
    family="composite",
    inputs={"x": testing.Input("Numeric")},
    results=["Numeric", "Int"],
    axes={"dim": "Dim"},
    several=True,
    attrs=[{"k": 1}, {"k": 3}],
    shapes=[{"x": [3, 4, 5]}, {"x": [70]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [4.0, 1.0, 2.0], "k": 2}, expect=[2.0, 2]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_kthvalue(case):
    case.check()

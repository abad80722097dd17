"""Tests of min, from specs/reduction/min.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, keepdim):
    values = np.min(x, axis=dim, keepdims=keepdim)
    return values if dim is None else (values, np.argmin(x, axis=dim, keepdims=keepdim))


OP = testing.Op(
    fw.min,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind", "Int"],
    axes={"dim": "Dim"},
    several=True,
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0, 1.0, 4.0], [2.0, -7.0, 3.0]], "dim": 1},
            expect=[[1.0, -7.0], [0, 1]],
            grad={"x": [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]},
        ),
        testing.Example({"x": [1.0, 1.0, 4.0]}, expect=1.0, grad={"x": [0.5, 0.5, 0.0]}),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_min(case):
    case.check()

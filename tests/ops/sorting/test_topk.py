"""Tests of topk, from specs/sorting/topk.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, k, dim, largest, sorted):
    rows = np.atleast_1d(x)
    ranked = np.argsort(-rows.astype(float) if largest else rows, dim, stable=True)
    indices = np.take(ranked, np.arange(k), dim)
    return (np.take_along_axis(x, indices, dim), indices) if x.ndim else (x, np.array(0))


OP = testing.Op(
    fw.topk,
    family="composite",
    inputs={"x": testing.Input("Numeric")},
    results=["Numeric", "Int"],
    axes={"dim": "Dim"},
    several=True,
    attrs=[{"k": 2}, {"k": 3, "largest": False}, {"k": 1}, {"k": 0}],
    variations={"sorted": [False]},
    shapes=[{"x": [3, 4, 5]}, {"x": [70]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, 5.0, 3.0, 4.0], "k": 2},
            expect=[[5.0, 4.0], [1, 3]],
            grad={"x": [0.0, 1.0, 0.0, 1.0]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_topk(case):
    case.check()

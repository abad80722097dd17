"""Tests of expand, from specs/shape/expand.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, size):
    return np.broadcast_to(
        x, [x.shape[i - len(size)] if n == -1 else n for i, n in enumerate(size)]
    )


OP = testing.Op(
    fw.expand,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{"size": (3, 4)}, {"size": (2, -1, 4)}],
    shapes=[{"x": [3, 1]}, {"x": [1, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0], [2.0]], "size": (-1, 3)},
            expect=[[1.0, 1.0, 1.0], [2.0, 2.0, 2.0]],
            grad={"x": [[3.0], [3.0]]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_expand(case):
    case.check()

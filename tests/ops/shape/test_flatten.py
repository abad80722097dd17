"""Tests of flatten, from specs/shape/flatten.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, start_dim, end_dim):
    shape = list(x.shape or [1])
    span = slice(start_dim, end_dim % len(shape) + 1)
    shape[span] = [np.prod(shape[span])]
    return x.reshape(shape)


OP = testing.Op(
    fw.flatten,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"start_dim": "Dim", "end_dim": "Dim"},
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0, 2.0], [3.0, 4.0]]}, expect=[1.0, 2.0, 3.0, 4.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_flatten(case):
    case.check()

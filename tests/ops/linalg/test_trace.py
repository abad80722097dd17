"""Tests of trace, from specs/linalg/trace.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.trait.kinds import Float, Int


def reference(x):
    return np.trace(x)


def result_dtype(x):
    return x.dtype if x.kind is Float else Int


OP = testing.Op(
    fw.trace,
    family="composite",
    inputs={"x": testing.Input("Numeric")},
    results=["Numeric"],
    shapes=[{"x": [3, 3]}, {"x": [2, 4]}, {"x": [4, 2]}],
    differentiable=["x"],
    reference=reference,
    result_dtype=result_dtype,
    examples=[
        testing.Example({"x": [[1.0, 2.0], [3.0, 4.0]]}, expect=5.0),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_trace(case):
    case.check()

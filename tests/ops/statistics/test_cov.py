"""Tests of cov, from specs/statistics/cov.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, correction, fweights, aweights):
    return np.cov(x, ddof=int(correction), fweights=fweights, aweights=aweights)


OP = testing.Op(
    fw.cov,
    family="composite",
    inputs={
        "x": testing.Input("Float"),
        "fweights": testing.Input("Int", optional=True, domain=(1, 4)),
        "aweights": testing.Input("Float", optional=True, domain=(0.5, 4.0)),
    },
    results=["Float"],
    attrs=[{}, {"correction": 0}],
    shapes=[{"x": [3, 6]}, {"x": [2, 5], "fweights": [5], "aweights": [5]}, {"x": [6]}],
    differentiable=["x", "aweights"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0, 3.0, 5.0], [2.0, 1.0, 0.0]]}, expect=[[4.0, -2.0], [-2.0, 1.0]]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_cov(case):
    case.check()

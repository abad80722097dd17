"""Tests of svdvals, from specs/factorization/svdvals.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.linalg.svd(x, compute_uv=False)


def prepare_x(x):
    return x + 12 * np.eye(*x.shape[-2:]) * np.arange(1, x.shape[-1] + 1)


OP = testing.Op(
    fw.svdvals,
    family="composite",
    inputs={"x": testing.Input("Float", prepare=prepare_x)},
    results=["Float"],
    shapes=[{"x": [4, 3]}, {"x": [2, 3, 5]}, {"x": [3, 3]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[3.0], [4.0]]}, expect=[5.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_svdvals(case):
    case.check()

"""Tests of cast, from specs/creation/cast.toml. `framework.testing` says what they cover."""

import pytest

import framework as fw
from framework import testing


def reference(x, dtype):
    return x.astype(dtype)


OP = testing.Op(
    fw.cast,
    family="custom",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    dtype_argument="dtype",
    attrs=[
        {"dtype": "float64"},
        {"dtype": "float32"},
        {"dtype": "float16"},
        {"dtype": "int64"},
        {"dtype": "bool"},
    ],
    large=[{"x": [3, 50001]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [-1.5, 2.75], "dtype": "int32"}, expect=[-1, 2]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_cast(case):
    case.check()

"""Tests of instance_norm, from specs/normalization/instance_norm.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, running_mean, running_var, weight, bias, use_input_stats, momentum, eps):
    last, axes = np.moveaxis(x, 1, -1), tuple(range(1, x.ndim - 1))
    mean, variance = (
        (last.mean(axes, keepdims=True), last.var(axes, keepdims=True))
        if use_input_stats
        else (running_mean, running_var)
    )
    return np.moveaxis(
        (last - mean) / np.sqrt(variance + eps) * (1 if weight is None else weight)
        + (0 if bias is None else bias),
        -1,
        1,
    )


OP = testing.Op(
    fw.instance_norm,
    family="composite",
    inputs={
        "x": testing.Input("Float"),
        "running_mean": testing.Input("Float", optional=True),
        "running_var": testing.Input("Float", optional=True),
        "weight": testing.Input("Float", optional=True),
        "bias": testing.Input("Float", optional=True),
    },
    results=["Float"],
    attrs=[{}, {"eps": 0.5}],
    variations={"use_input_stats": [False], "momentum": [0.07500000000000001]},
    shapes=[{"x": [3, 2, 4, 5], "weight": [2], "bias": [2]}, {"x": [2, 4, 3]}],
    differentiable=["x", "running_mean", "running_var", "weight", "bias"],
    reference=reference,
    examples=[
        testing.Example({"x": [[[1.0, 3.0]]], "eps": 0.0}, expect=[[[-1.0, 1.0]]]),
        testing.Example(
            {
                "x": [[[1.0, 3.0]]],
                "running_mean": [1.0],
                "running_var": [4.0],
                "use_input_stats": False,
                "eps": 0.0,
            },
            expect=[[[0.0, 1.0]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_instance_norm(case):
    case.check()

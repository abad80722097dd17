"""Tests of adaptive_avg_pool2d, from specs/pooling/adaptive_avg_pool2d.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, output_size):
    shape, size = (
        np.array(x.shape[-2:]),
        np.array(
            [
                new or old
                for new, old in zip(np.broadcast_to(output_size, 2), x.shape[-2:], strict=False)
            ]
        ),
    )
    y = np.zeros((*x.shape[:-2], *size))
    for window in np.ndindex(*size):
        start, stop = window * shape // size, -(-np.add(window, 1) * shape // size)
        y[..., *window] = x[..., *map(slice, start, stop)].mean((-2, -1))
    return y


OP = testing.Op(
    fw.adaptive_avg_pool2d,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    attrs=[
        {"output_size": (2, None)},
        {"output_size": (4, 3)},
        {"output_size": 1},
        {"output_size": (3, 2)},
        {"output_size": 7},
    ],
    shapes=[{"x": [2, 3, 6, 8]}, {"x": [3, 6, 8]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[[1.0, 3.0, 7.0]]], "output_size": (1, 2)}, expect=[[[2.0, 5.0]]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_adaptive_avg_pool2d(case):
    case.check()

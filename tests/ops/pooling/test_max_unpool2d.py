"""Tests of max_unpool2d, from specs/pooling/max_unpool2d.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, indices, kernel_size, stride, padding, output_size):
    steps = np.array(kernel_size if stride is None else stride)
    size = (
        (np.array(x.shape[-2:]) - 1) * steps + kernel_size - 2 * np.array(padding)
        if output_size is None
        else output_size[-2:]
    )
    y = np.zeros((*x.shape[:-2], *size))
    for place in np.ndindex(x.shape):
        y[*place[:-2], *np.unravel_index(indices[place], size)] = x[place]
    return y


def prepare_indices(x, indices, kernel_size, stride, padding, output_size):
    count = math.prod(indices.shape[-2:])
    rows = indices.reshape(math.prod(indices.shape[:-2]), count)
    return (4 * np.argsort(rows, kind="stable") + rows % 4).reshape(indices.shape)


OP = testing.Op(
    fw.max_unpool2d,
    family="composite",
    inputs={"x": testing.Input("Float"), "indices": testing.Input("Int", prepare=prepare_indices)},
    results=["Float"],
    attrs=[
        {"kernel_size": 2},
        {"kernel_size": (3, 4), "stride": (2, 3), "padding": (0, 1)},
        {"kernel_size": 2, "output_size": (7, 9)},
    ],
    shapes=[{"x": [2, 3, 3, 4], "indices": [2, 3, 3, 4]}, {"x": [2, 3, 4], "indices": [2, 3, 4]}],
    loop_parts=True,
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[[3.0, 2.0]]], "indices": [[[1, 2]]], "kernel_size": (1, 2)},
            expect=[[[0.0, 3.0, 2.0, 0.0]]],
            grad={"x": [[[1.0, 1.0]]]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_max_unpool2d(case):
    case.check()

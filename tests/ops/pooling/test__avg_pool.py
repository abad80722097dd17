"""Tests of _avg_pool, from specs/pooling/_avg_pool.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, size, kernel_size, stride, padding, count_include_pad, divisor):
    shape = np.array(x.shape[-len(size) :])
    y = np.zeros((*x.shape[: -len(size)], *size))
    for window in np.ndindex(*size):
        start = np.multiply(window, stride) - padding
        stop = np.minimum(start + kernel_size, shape + padding)
        part = x[..., *map(slice, np.maximum(start, 0), np.maximum(stop, 0))]
        covered = np.maximum(stop - start, 0) if count_include_pad else part.shape[-len(size) :]
        y[..., *window] = part.sum(tuple(range(-len(size), 0))) / (divisor or np.prod(covered))
    return y


OP = testing.Op(
    F._avg_pool,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    attrs=[
        {"size": (3, 3), "kernel_size": (3, 4), "stride": (2, 3), "padding": (1, 1)},
        {"size": (3,), "kernel_size": (2,), "stride": (2,), "padding": (0,), "divisor": 5},
    ],
    variations={"count_include_pad": [False]},
    shapes=[{"x": [2, 5, 7]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "x": [2.0, 4.0, 6.0],
                "size": (2,),
                "kernel_size": (2,),
                "stride": (2,),
                "padding": (0,),
            },
            expect=[3.0, 6.0],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__avg_pool(case):
    case.check()

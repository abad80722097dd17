"""Tests of _max_pool_backward, from specs/pooling/_max_pool_backward.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(slope, places, shape, kernel_size, stride, padding, dilation):
    leading = slope.shape[: -len(shape)]
    x = np.zeros((*leading, np.prod(shape)))
    for at in np.ndindex(slope.shape):
        x[*at[: len(leading)], places[at]] += slope[at]
    return x.reshape(*leading, *shape)


def prepare_places(slope, places, shape, kernel_size, stride, padding, dilation):
    windows = np.indices(places.shape)[-len(shape) :]
    taps = np.unravel_index(places.astype(int) % np.prod(kernel_size), kernel_size)
    along = [
        w * step + tap * gap - before
        for w, tap, step, gap, before in zip(windows, taps, stride, dilation, padding, strict=False)
    ]
    return np.ravel_multi_index(along, shape, mode="clip")


OP = testing.Op(
    F._max_pool_backward,
    family="composite",
    inputs={
        "slope": testing.Input("Float"),
        "places": testing.Input("Int", prepare=prepare_places),
    },
    results=["Float"],
    attrs=[
        {
            "shape": (5, 7),
            "kernel_size": (3, 2),
            "stride": (2, 1),
            "padding": (1, 1),
            "dilation": (1, 2),
        },
        {"shape": (17,), "kernel_size": (3,), "stride": (3,), "padding": (1,), "dilation": (1,)},
    ],
    shapes=[{"slope": [2, 4, 3, 6], "places": [2, 4, 3, 6]}, {"slope": [3, 6], "places": [3, 6]}],
    differentiable=["slope"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "slope": [1.0, 2.0],
                "places": [1, 1],
                "shape": (3,),
                "kernel_size": (2,),
                "stride": (1,),
                "padding": (0,),
                "dilation": (1,),
            },
            expect=[0.0, 3.0, 0.0],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__max_pool_backward(case):
    case.check()

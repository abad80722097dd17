"""Tests of _adaptive_argmax, from specs/pooling/_adaptive_argmax.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, size):
    shape = np.array(x.shape[-len(size) :])
    places, y = (
        np.arange(shape.prod()).reshape(shape),
        np.zeros((*x.shape[: -len(size)], *size), int),
    )
    for window in np.ndindex(*size):
        box = tuple(map(slice, window * shape // size, -(-np.add(window, 1) * shape // size)))
        y[..., *window] = places[box].ravel()[
            x[..., *box].reshape(*x.shape[: -len(size)], places[box].size).argmax(-1)
        ]
    return y


OP = testing.Op(
    F._adaptive_argmax,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Int"],
    attrs=[{"size": (4,)}, {"size": (3, 9)}],
    shapes=[{"x": [2, 6, 7]}],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__adaptive_argmax(case):
    case.check()

"""Tests of adaptive_max_pool1d, from specs/pooling/adaptive_max_pool1d.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, output_size, return_indices):
    shape, size = (
        np.array(x.shape[-1:]),
        np.array(
            [
                new or old
                for new, old in zip(np.broadcast_to(output_size, 1), x.shape[-1:], strict=False)
            ]
        ),
    )
    places, indices = np.arange(shape.prod()).reshape(shape), np.zeros((*x.shape[:-1], *size), int)
    y = np.zeros(indices.shape)
    for window in np.ndindex(*size):
        box = tuple(map(slice, window * shape // size, -(-np.add(window, 1) * shape // size)))
        values = x[..., *box].reshape(*x.shape[:-1], places[box].size)
        y[..., *window], indices[..., *window] = (
            values.max(-1),
            places[box].ravel()[values.argmax(-1)],
        )
    return (y, indices) if return_indices else y


OP = testing.Op(
    fw.adaptive_max_pool1d,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float", "Int"],
    several=True,
    attrs=[{"output_size": (None,)}, {"output_size": (4,)}, {"output_size": 1}, {"output_size": 7}],
    variations={"return_indices": [True]},
    shapes=[{"x": [2, 2, 6]}, {"x": [2, 6]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0, 3.0, 7.0]], "output_size": (2,)}, expect=[[3.0, 7.0]]),
        testing.Example(
            {"x": [[1.0, 3.0, 7.0]], "output_size": (2,), "return_indices": True},
            expect=[[[3.0, 7.0]], [[1, 2]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_adaptive_max_pool1d(case):
    case.check()

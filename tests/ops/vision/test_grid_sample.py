"""Tests of grid_sample, from specs/vision/grid_sample.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, grid, mode, padding_mode, align_corners):
    def keys(d):
        return 1.25 * d**3 - 2.25 * d**2 + 1 if d < 1 else -0.75 * (d**3 - 5 * d**2 + 8 * d - 4)

    shape, unit = np.array(x.shape[2:]), (grid[..., ::-1] + 1) / 2

    def at(sample, near):
        if padding_mode == "reflection":
            period = np.maximum(2 * shape - 2 * bool(align_corners), 1)
            near = np.minimum(near % period, period - (not align_corners) - near % period)
        inside = np.clip(near, 0, shape - 1)
        return 0 if padding_mode == "zeros" and (inside != near).any() else x[sample, :, *inside]

    places = unit * (shape - 1) if align_corners else unit * shape - 0.5
    y = np.zeros((*x.shape[:2], *grid.shape[1:-1]))
    for sample, *point in np.ndindex(grid.shape[:-1]):
        place = places[sample, *point]
        if mode == "nearest":
            y[sample, :, *point] = at(sample, np.rint(place).astype(int))
            continue
        reach = 2 if mode == "bicubic" else 1
        for offset in np.ndindex((2 * reach,) * len(shape)):
            near = np.floor(place).astype(int) + offset + 1 - reach
            shares = [keys(d) if mode == "bicubic" else 1 - d for d in np.abs(near - place)]
            y[sample, :, *point] += np.prod(shares) * at(sample, near)
    return y


OP = testing.Op(
    fw.grid_sample,
    family="composite",
    inputs={"x": testing.Input("Float"), "grid": testing.Input("Float")},
    results=["Float"],
    attrs=[
        {},
        {"padding_mode": "border", "align_corners": True},
        {"padding_mode": "reflection"},
        {"mode": "nearest"},
        {"mode": "nearest", "padding_mode": "reflection", "align_corners": True},
        {"mode": "bicubic"},
        {"mode": "bicubic", "padding_mode": "border"},
        {"mode": "bicubic", "padding_mode": "reflection", "align_corners": True},
    ],
    shapes=[
        {"x": [3, 4, 5, 6], "grid": [3, 4, 5, 2]},
        {"x": [1, 2, 4, 5, 6], "grid": [1, 2, 4, 5, 3]},
    ],
    differentiable=["x", "grid"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "x": [[[[0.0, 2.0], [4.0, 6.0]]]],
                "grid": [[[[0.0, 0.0], [1.0, -1.0]]]],
                "align_corners": True,
            },
            expect=[[[[3.0, 2.0]]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_grid_sample(case):
    case.check()

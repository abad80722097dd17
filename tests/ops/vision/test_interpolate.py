"""Tests of interpolate, from specs/vision/interpolate.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, size, scale_factor, mode, align_corners, recompute_scale_factor, antialias):
    def keys(d, a):
        return np.where(
            d < 1, (a + 2) * d**3 - (a + 3) * d**2 + 1, (d < 2) * a * (d**3 - 5 * d**2 + 8 * d - 4)
        )

    def weights(old, new, step):
        i, j = np.ogrid[:new, :old]
        if mode == "area":
            return (i * old // new <= j) & (j * new < (i + 1) * old)
        if "nearest" in mode:
            return j == np.minimum(
                np.floor((i + 0.5 * (mode != "nearest")) * step + 1e-09), old - 1
            )
        centres = i * (old - 1) / max(new - 1, 1) if align_corners else (i + 0.5) * step - 0.5
        places = np.arange(old) if antialias else np.arange(-3, old + 3)
        d = np.abs(places - centres) / (max(step, 1) if antialias else 1)
        filtered = (
            keys(d, -0.5 if antialias else -0.75) if mode == "bicubic" else np.maximum(1 - d, 0)
        )
        return filtered @ np.eye(old)[np.clip(places, 0, old - 1)]

    y = x
    for axis, old in enumerate(x.shape[2:]):
        given = np.broadcast_to(size or scale_factor, x.ndim - 2)[axis]
        new = int(given if size else old * given)
        matrix = weights(old, new, old / new if size or recompute_scale_factor else 1 / given)
        y = np.moveaxis(
            np.tensordot(y, matrix / matrix.sum(1, keepdims=True), (axis + 2, 1)), -1, axis + 2
        )
    return y


OP = testing.Op(
    fw.interpolate,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    attrs=[
        {"scale_factor": 2.0},
        {"size": 3},
        {"size": 8, "mode": "nearest-exact"},
        {"size": 3, "mode": "area"},
        {"scale_factor": 2.5, "mode": "linear"},
        {"size": (9, 3), "mode": "bilinear", "align_corners": True},
        {"scale_factor": (0.75, 2.5), "mode": "bilinear", "recompute_scale_factor": True},
        {"size": (2, 9), "mode": "bilinear", "antialias": True},
        {"size": (8, 3), "mode": "bicubic", "align_corners": False},
        {"size": (8, 3), "mode": "bicubic", "antialias": True},
        {"size": (3, 7, 2), "mode": "trilinear"},
    ],
    shapes=[{"x": [2, 3, 5, 7]}, {"x": [2, 3, 7]}, {"x": [1, 2, 4, 5, 7]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[[0.0, 4.0]]], "size": 4, "mode": "linear"}, expect=[[[0.0, 1.0, 3.0, 4.0]]]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_interpolate(case):
    case.check()

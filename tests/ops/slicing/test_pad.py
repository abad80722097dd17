"""Tests of pad, from specs/slicing/pad.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, pad, mode, value):
    widths = [(0, 0)] * (x.ndim - len(pad) // 2) + list(zip(pad[::2], pad[1::2], strict=False))[
        ::-1
    ]

    def crop(y):
        return y[
            tuple(
                slice(max(-a, 0), n - max(-b, 0))
                for n, (a, b) in zip(y.shape, widths, strict=False)
            )
        ]

    grown = np.maximum(widths, 0)
    if mode == "constant":
        result = crop(np.pad(x, grown, constant_values=value or 0))
    elif mode == "circular":
        result = np.pad(crop(x), grown, "wrap")
    else:
        result = crop(np.pad(x, grown, {"reflect": "reflect", "replicate": "edge"}[mode]))
    return result


OP = testing.Op(
    fw.pad,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[
        {"pad": (1, 2)},
        {"pad": (2, -1, 0, 3), "value": 1},
        {"pad": (-1, -2, 0, 0, 1, 0)},
        {"pad": (4, 1, 2, 0), "mode": "reflect"},
        {"pad": (-2, 4), "mode": "reflect"},
        {"pad": (7, 2, -1, 1), "mode": "replicate"},
        {"pad": (5, 2, 1, 4), "mode": "circular"},
        {"pad": (-1, 3), "mode": "circular"},
    ],
    shapes=[{"x": [2, 4, 5]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0, 2.0, 3.0]], "pad": (2, 1), "mode": "reflect"},
            expect=[[3.0, 2.0, 1.0, 2.0, 3.0, 2.0]],
            grad={"x": [[1.0, 3.0, 2.0]]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_pad(case):
    case.check()

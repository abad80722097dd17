"""Tests of _confine, from specs/vision/_confine.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(place, length, padding_mode, align_corners):
    if padding_mode == "reflection":
        low, span = (0, length - 1) if align_corners else (-0.5, length)
        place = low + span - np.abs((place - low) % (2 * span) - span)
    return place if padding_mode == "zeros" else np.clip(place, 0, length - 1)


OP = testing.Op(
    F._confine,
    family="composite",
    inputs={"place": testing.Input("Float")},
    results=["Float"],
    attrs=[
        {"length": 3, "padding_mode": "reflection"},
        {"length": 3, "padding_mode": "border"},
        {"length": 3, "padding_mode": "zeros"},
    ],
    variations={"align_corners": [True]},
    differentiable=["place"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "place": [-1.5, 1.0, 3.0],
                "length": 3,
                "padding_mode": "reflection",
                "align_corners": True,
            },
            expect=[1.5, 1.0, 1.0],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__confine(case):
    case.check()

"""Tests of _masked_scores, from specs/attention/_masked_scores.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(scores, mask, hidden):
    return np.select([hidden, mask == -np.inf], [0, -np.inf], scores + mask)


def seam_1(scores, mask, hidden):
    return mask - -math.inf


OP = testing.Op(
    F._masked_scores,
    family="elementwise",
    inputs={
        "scores": testing.Input("Float"),
        "mask": testing.Input("Float"),
        "hidden": testing.Input("Bool"),
    },
    results=["Float"],
    differentiable=["scores", "mask"],
    reference=reference,
    seams=[seam_1],
    examples=[
        testing.Example(
            {
                "scores": [math.inf, 1.0, 1.0],
                "mask": [-math.inf, 2.0, -math.inf],
                "hidden": [False, False, True],
            },
            expect=[-math.inf, 3.0, 0.0],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__masked_scores(case):
    case.check()

"""Tests of multinomial, from specs/random/multinomial.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, num_samples, replacement):
    rng = np.random.default_rng(0)
    rows = [
        rng.choice(len(row), num_samples, replacement, row / row.sum())
        for row in x.reshape(-1, x.shape[-1])
    ]
    return np.reshape(rows, (*x.shape[:-1], num_samples)).astype(int)


def prepare_x(x, num_samples, replacement):
    return x * (np.arange(1, x.shape[-1] + 1) / x.shape[-1]) ** 2


OP = testing.Op(
    fw.multinomial,
    family="composite",
    inputs={"x": testing.Input("Float", domain=(0.0, math.inf), prepare=prepare_x)},
    results=["Int"],
    attrs=[{"num_samples": 2}, {"num_samples": 7, "replacement": True}],
    shapes=[{"x": [1000, 5]}],
    random=True,
    reference=reference,
    examples=[
        testing.Example(
            {"x": [0.0, 3.0, 0.0], "num_samples": 2, "replacement": True}, expect=[1, 1]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_multinomial(case):
    case.check()

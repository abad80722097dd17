"""Tests of isin, from specs/sorting/isin.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(elements, test_elements, assume_unique, invert):
    return np.isin(elements, test_elements, invert=invert)


def prepare_elements(elements, test_elements, assume_unique, invert):
    return np.round(elements)


def prepare_test_elements(elements, test_elements, assume_unique, invert):
    return np.round(test_elements)


OP = testing.Op(
    fw.isin,
    family="composite",
    inputs={
        "elements": testing.Input("Numeric", prepare=prepare_elements),
        "test_elements": testing.Input("Numeric", prepare=prepare_test_elements),
    },
    results=["Bool"],
    variations={"assume_unique": [True], "invert": [True]},
    shapes=[{"elements": [3, 4], "test_elements": [2, 2]}],
    reference=reference,
    examples=[
        testing.Example(
            {"elements": [1.0, 2.0, 3.0], "test_elements": [3.0, 1.0]}, expect=[True, False, True]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_isin(case):
    case.check()

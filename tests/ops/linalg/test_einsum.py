"""Tests of einsum, from specs/linalg/einsum.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(equation, operands):
    return np.einsum(equation, *operands)


OP = testing.Op(
    fw.einsum,
    family="composite",
    inputs={"operands": testing.Input("Numeric", many=True)},
    results=["Numeric"],
    attrs=[
        {"equation": "bij,bjk->bik"},
        {"equation": "...ij, ...jk"},
        {"equation": "aij,bjk->kb"},
        {"equation": "i...i"},
        {"equation": "iji->j"},
        {"equation": "ij,jk,k,l->li"},
    ],
    shapes=[
        {"operands": [[2, 3, 4], [2, 4, 5]]},
        {"operands": [[3, 4, 3]]},
        {"operands": [[1, 3, 4], [2, 1, 5]]},
        {"operands": [[2, 3], [3, 4], [4], [5]]},
    ],
    differentiable=["operands"],
    reference=reference,
    examples=[
        testing.Example(
            {"equation": "ij,j->i", "operands": [[[1.0, 2.0], [3.0, 4.0]], [1.0, 10.0]]},
            expect=[21.0, 43.0],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_einsum(case):
    case.check()

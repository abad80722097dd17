"""Tests of solve_triangular, from specs/factorization/solve_triangular.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(a, b, upper, left, unitriangular):
    triangle = np.triu(a, unitriangular) if upper else np.tril(a, -int(unitriangular))
    inverse = np.linalg.inv(triangle + unitriangular * np.eye(a.shape[-1]))
    return inverse @ b if left else b @ inverse


def prepare_a(a, b, upper, left, unitriangular):
    return a + 12 * np.eye(*a.shape[-2:])


OP = testing.Op(
    fw.solve_triangular,
    family="composite",
    inputs={"a": testing.Input("Float", prepare=prepare_a), "b": testing.Input("Float")},
    results=["Float"],
    attrs=[
        {"upper": True},
        {"upper": False, "unitriangular": True},
        {"upper": True, "left": False},
    ],
    shapes=[{"a": [3, 3], "b": [2, 3, 3]}, {"a": [2, 4, 4], "b": [2, 4, 2]}],
    loop_parts=True,
    differentiable=["a", "b"],
    reference=reference,
    examples=[
        testing.Example(
            {"a": [[2.0, 1.0], [0.0, 4.0]], "b": [[4.0], [8.0]], "upper": True},
            expect=[[1.0], [2.0]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_solve_triangular(case):
    case.check()

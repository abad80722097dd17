"""Recognising a pattern in the nodes that lead up to one."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from framework.onnx.node import Node
from framework.onnx.program import Value
from framework.trait.dtypes import code_of, float_limits

Bindings = dict[str, Value]
_COMMUTATIVE = ("Add", "Mul")


@dataclass(frozen=True)
class Step:
    """A node of this operator whose first inputs fit these patterns, with a name for its output."""

    operator: str
    inputs: tuple[Pattern, ...]
    name: str


# A name stands for the same value wherever it occurs, a number for a 0-d Float constant, and a list
# for any one of its patterns.
Pattern = Step | str | float | list["Pattern"]


def op(operator: str, *inputs: Pattern, name: str = "") -> Step:
    return Step(operator, inputs, name)


def scalar(x: Value | None) -> float | None:
    """A 0-d Float constant as a Python number."""
    if x is None or x.constant is None or x.constant.ndim or code_of(x.constant.dtype) != "f":
        return None
    return shortest(x.constant.flat[0])


def shortest(number: np.floating[Any]) -> float:
    """The Python float of fewest digits that rounds to this one."""
    short = float(str(number))
    return short if type(number)(short) == number else float(number)


def matches(pattern: Pattern, node: Node) -> Iterator[Bindings]:
    """Each way in which the pattern ends in this node."""
    result = Value()
    result.source = node
    return _fit(pattern, result, {})


def _fit(pattern: Pattern, x: Value | None, bound: Bindings) -> Iterator[Bindings]:
    if x is None:
        return
    if isinstance(pattern, list):
        yield from itertools.chain.from_iterable(_fit(each, x, bound) for each in pattern)
    elif isinstance(pattern, str):
        if bound.get(pattern, x) is x:
            yield bound | {pattern: x}
    elif isinstance(pattern, Step):
        node = x.source
        if node is None or node.operator != pattern.operator:
            return
        orders = (node.inputs, node.inputs[::-1])[: 2 if node.operator in _COMMUTATIVE else 1]
        for named in _fit(pattern.name, x, bound) if pattern.name else [bound]:
            for inputs in orders:
                yield from _fit_all(pattern.inputs, inputs, named)
    elif (value := scalar(x)) is not None:
        if math.isclose(value, pattern, rel_tol=float_limits(x.dtype).eps):
            yield bound


def _fit_all(
    patterns: Sequence[Pattern], inputs: Sequence[Value | None], bound: Bindings
) -> Iterator[Bindings]:
    if not patterns:
        yield bound
    elif inputs:
        for more in _fit(patterns[0], inputs[0], bound):
            yield from _fit_all(patterns[1:], inputs[1:], more)

"""Arithmetic on sizes, done on Python ints so that no device is waited for.

`Shape` gives a Value with `items`, and the operators that exporters apply to shapes keep it so. The
tensor is built only if something needs it as one.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from framework.api.interop import tensor
from framework.onnx.node import Node
from framework.onnx.program import SIZE, StaticShape, Value, call, constant, number
from framework.onnx.runtime.integers import choose, quotient, remainder
from framework.trait.dtypes import DTYPES, DType, holds_value

_INT64, _BOOL = DTYPES["int64"], DTYPES["bool"]
_INTEGERS = (_INT64, DTYPES["int32"])
_LONGEST = 64


def _held(items: list[Any], vector: bool, dtype: DType = _INT64) -> Value | None:
    if not all(isinstance(item, Value) or holds_value(dtype, item) for item in items):
        return None  # the tensors' arithmetic wraps round
    data = items if vector else items[0]
    if not any(isinstance(item, Value) for item in items):
        return constant(np.array(data, dtype))
    value = call(tensor, data, dtype.name)
    value.static_dtype, value.static_shape = dtype, (len(items),) if vector else ()
    value.items = [number(item) if isinstance(item, Value) else item for item in items]
    return value


def _items(x: Value | None) -> list[Any] | None:
    if x is None:
        return None
    if x.constant is None:
        return x.items
    short = x.constant.ndim <= 1 and x.constant.size <= _LONGEST
    return x.constant.reshape(-1).tolist() if short and x.constant.dtype.kind in "ib" else None


def _applied(function: Callable[..., Any], *operands: Any) -> Any:
    symbolic = any(isinstance(operand, Value) for operand in operands)
    return call(function, *operands) if symbolic else function(*operands)


def _equal(a: Any, b: Any) -> Any:
    # Exporters compare a shape with -1 before each Expand.
    for size, other in ((a, b), (b, a)):
        is_size = isinstance(size, Value) and size.call and size.call.target == SIZE
        if is_size and isinstance(other, int) and other < 0:
            return False
    return a == b


def _where(condition: Any, a: Any, b: Any) -> Any:
    return call(choose, condition, a, b) if isinstance(condition, Value) else a if condition else b


_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mul": operator.mul,
    "Neg": operator.neg,
    "Div": lambda a, b: _applied(quotient, a, b),
    "Mod": lambda a, b: _applied(remainder, a, b),
    "Max": lambda a, b: _where(a > b, a, b),
    "Min": lambda a, b: _where(a < b, a, b),
    "Where": _where,
}
_COMPARISONS: dict[str, Callable[..., Any]] = {
    "Equal": _equal,
    "Less": operator.lt,
    "LessOrEqual": operator.le,
    "Greater": operator.gt,
    "GreaterOrEqual": operator.ge,
}


def lower(node: Node) -> Value | None:
    """The node's result, if it is such arithmetic."""
    first = node.inputs[0] if node.inputs else None
    if first is None or first.static_shape is None:
        return None
    if node.operator == "Shape":
        return _held(list(first.shape[node["start"] : node["end"]]), vector=True)
    if node.operator == "Size":
        return _held([functools.reduce(operator.mul, first.shape or (1,))], vector=False)
    given = [x for x in node.inputs if x is not None]
    operands = [items for x in given if (items := _items(x)) is not None]
    if len(operands) < len(given) or all(x.items is None for x in given):
        return None
    if node.operator in _ARITHMETIC or node.operator in _COMPARISONS:
        return _elementwise(node, given, operands)
    if node.operator == "Concat" and all(x.static_shape for x in given):
        return _held([item for items in operands for item in items], True, first.dtype)
    if first.dtype in _INTEGERS and all(x.constant is not None for x in given[1:]):
        return _rearranged(node, first, operands[0])
    return None


def _elementwise(node: Node, given: list[Value], operands: list[list[Any]]) -> Value | None:
    count = max(map(len, operands))
    if node["fmod"] or given[-1].dtype not in _INTEGERS:
        return None
    if node.operator in ("Max", "Min") and len(given) != 2:
        return None
    if any(len(items) not in (1, count) for items in operands):
        return None
    function = (_ARITHMETIC | _COMPARISONS)[node.operator]
    rows = zip(*(items * (count // len(items)) for items in operands), strict=True)
    dtype = _BOOL if node.operator in _COMPARISONS else given[-1].dtype
    return _held([function(*row) for row in rows], any(x.static_shape for x in given), dtype)


def _rearranged(node: Node, x: Value, items: list[Any]) -> Value | None:
    others: list[Any] = [None if each is None else each.tolist() for each in node.inputs[1:]]
    match node.operator, bool(x.static_shape), others:
        case "Cast", vector, _ if (dtype := node.dtype("to")) and dtype in _INTEGERS:
            return _held(items, vector, dtype)
        case "Gather", True, [indices]:
            listed = indices if isinstance(indices, list) else [indices]
            if all(-len(items) <= index < len(items) for index in listed):
                return _held([items[index] for index in listed], indices is listed, x.dtype)
        case "Slice", True, [[start], [end]] | [[start], [end], _] | [[start], [end], _, [1]]:
            return _held(items[start:end], True, x.dtype)
        case "Slice", True, []:
            return _held(items[node["starts"][0] : node["ends"][0]], True, x.dtype)
        case "Unsqueeze", False, _ if len(others[0] if others else node["axes"]) == 1:
            return _held(items, True, x.dtype)
        case "Squeeze", True, [] | [[_]] if len(items) == 1:
            return _held(items, False, x.dtype)
        case "Reshape", _, [[size]] if size in (-1, len(items)):
            return _held(items, True, x.dtype)
        case "Reshape", _, [[]] if len(items) == 1:
            return _held(items, False, x.dtype)
    return None


def result_shape(node: Node) -> StaticShape | None:
    """The sizes that a partly known shape input fixes, which ONNX's inference cannot see."""
    if node.operator not in ("ConstantOfShape", "Expand", "Reshape"):
        return None
    x, shape = node.inputs[0], node.inputs[-1]
    if x is None or shape is None or shape.items is None:
        return None
    least = {"ConstantOfShape": 0, "Reshape": 1, "Expand": 2}[node.operator]
    known = tuple(size if isinstance(size, int) and size >= least else None for size in shape.items)
    if node.operator != "Expand":
        return known
    return None if x.static_shape is None else (None,) * (x.ndim - len(known)) + known

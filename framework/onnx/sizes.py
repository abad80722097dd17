"""Arithmetic on sizes, done on Python ints so that no device is waited for.

`Shape` gives a Value with `items`, and the operators that exporters apply to shapes keep it so. The
tensor is built only if something needs it as one.
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from framework.api.interop import tensor
from framework.onnx import runtime
from framework.onnx.node import Node
from framework.onnx.program import (
    SIZE,
    StaticShape,
    Value,
    call,
    constant,
    nested,
    number,
    room_for,
)
from framework.trait.dtypes import DTYPES, Array, DType, Shape, code_of, holds_value

_INT64, _BOOL = DTYPES["int64"], DTYPES["bool"]
_INTEGERS = (_INT64, DTYPES["int32"])
_LONGEST = 64
_MOVES = ("Flatten", "Gather", "Reshape", "Slice", "Squeeze", "Transpose", "Unsqueeze")


def _held(items: list[Any], shape: Shape, dtype: DType = _INT64) -> Value | None:
    if not all(isinstance(item, Value) or holds_value(dtype, item) for item in items):
        return None  # the tensors' arithmetic wraps round
    if not any(isinstance(item, Value) for item in items):
        return constant(np.array(items, dtype).reshape(shape))
    value = call(tensor, nested(items, shape), dtype.name)
    value.static_dtype, value.static_shape = dtype, shape
    value.items = [number(item) if isinstance(item, Value) else item for item in items]
    return value


def _items(x: Value) -> list[Any] | None:
    if x.constant is None:
        return x.items
    short = room_for(x.constant.shape) <= _LONGEST and code_of(x.constant.dtype) in "ib"
    return x.constant.reshape(-1).tolist() if short else None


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
    return (
        call(runtime.choose_size, condition, a, b)
        if isinstance(condition, Value)
        else a
        if condition
        else b
    )


_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mul": operator.mul,
    "Neg": operator.neg,
    "Div": lambda a, b: _applied(runtime.size_quotient, a, b),
    "Mod": lambda a, b: _applied(runtime.size_remainder, a, b),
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


def lower(node: Node, evaluate: Callable[[Node], Array | None]) -> Value | None:
    """The node's result, if it is such arithmetic. `evaluate` computes a node of constants."""
    first = node.inputs[0] if node.inputs else None
    if first is None or first.static_shape is None:
        return None
    if node.operator == "Shape":
        sizes = list(first.shape[node["start"] : node["end"]])
        return _held(sizes, (len(sizes),))
    if node.operator == "Size":
        return _held([functools.reduce(operator.mul, first.shape or (1,))], ())
    given = [x for x in node.inputs if x is not None]
    operands = [items for x in given if (items := _items(x)) is not None]
    if len(operands) < len(given) or all(x.items is None for x in given):
        return None
    if node.operator in _ARITHMETIC or node.operator in _COMPARISONS:
        return _elementwise(node, given, operands)
    if node.operator == "Cast":
        dtype = node.dtype("to")
        if dtype is not None and dtype in _INTEGERS and first.dtype in _INTEGERS:
            return _held(operands[0], first.shape, dtype)
    if node.operator == "Concat":
        return _moved(node, given, operands, evaluate)
    if node.operator in _MOVES and all(x.constant is not None for x in given[1:]):
        return _moved(node, given[:1], operands[:1], evaluate)
    return None


def _elementwise(node: Node, given: list[Value], operands: list[list[Any]]) -> Value | None:
    if node["fmod"] or given[-1].dtype not in _INTEGERS:
        return None
    if node.operator in ("Max", "Min") and len(given) != 2:
        return None
    if node.operator in ("Div", "Mod") and any(isinstance(n, int) and not n for n in operands[1]):
        return None  # an error only if the node is reached
    try:
        places = np.broadcast_arrays(*(_positions(x, 0) for x in given))
    except ValueError:
        return None
    if places[0].size > _LONGEST:
        return None
    function = (_ARITHMETIC | _COMPARISONS)[node.operator]
    columns = ([items[i] for i in at.flat] for items, at in zip(operands, places, strict=True))
    dtype = _BOOL if node.operator in _COMPARISONS else given[-1].dtype
    return _held([function(*row) for row in zip(*columns, strict=True)], places[0].shape, dtype)


def _positions(x: Value, start: int) -> Array:
    return np.arange(start, start + math.prod(x.shape), dtype=np.int64).reshape(x.shape)


def _moved(
    node: Node,
    data: list[Value],
    operands: list[list[Any]],
    evaluate: Callable[[Node], Array | None],
) -> Value | None:
    """Where a node puts its elements is seen by running it on their positions."""
    items: list[Any] = []
    inputs = list(node.inputs)
    for index, x in enumerate(data):
        inputs[index] = constant(_positions(x, len(items)))
        items += operands[index]
    places = evaluate(replace(node, inputs=inputs))
    if places is None or room_for(places.shape) > _LONGEST:
        return None
    return _held([items[i] for i in places.flat], places.shape, data[0].dtype)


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

"""Handing a node's attributes and its inputs of sizes on to a call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from framework.onnx import Node, Value, call
from framework.onnx.program import signature
from framework.trait.dtypes import code_of


def with_attributes(node: Node, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Value:
    """Call `function`, giving each parameter that is left the attribute of its name."""
    given = list(args)
    while given and given[-1] is None:
        given.pop()
    for name in list(signature(function).parameters)[len(given) :]:
        if name not in kwargs and node[name] is not None:
            kwargs[name] = node[name]
    return call(function, *given, **{key: x for key, x in kwargs.items() if x is not None})


def choice(node: Node, name: str, *options: Any) -> Any:
    """An attribute that must be one of `options`. If the opset lacks it, it is the first."""
    value = node.get(name, options[0])
    if value not in options:
        node.refuse(f"the attribute {name}={value!r:.60} is not supported")
    return value


def listed(node: Node, name: str, x: Value | None) -> Any:
    """Numbers that early opsets have as an attribute, and later ones as the input `x`."""
    return node[name] if x is None else x.tolist()


def item_of(x: Value | None) -> Any:
    return None if x is None else x.item()


def dtype_name(node: Node, name: str) -> str | None:
    dtype = node.dtype(name)
    return None if dtype is None else dtype.name


def dtype_like(x: Value) -> Any:
    return x.dtype if x.static_dtype is None else x.static_dtype.name


def is_float(x: Value) -> bool:
    """Whether `x` is known at load to be Float."""
    return x.static_dtype is not None and code_of(x.static_dtype) == "f"


def rank_of(x: Value) -> int | None:
    return None if x.static_shape is None else len(x.static_shape)

"""How generated processors read a node: its attributes as an op takes them, and its inputs' kinds.

An omitted attribute has ONNX's default, or else the op's, or else the node is refused.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from framework.onnx.node import Node, dtype_of
from framework.onnx.program import Value, fw, record, signature
from framework.onnx.registry import Processor
from framework.trait.dtypes import code_of
from framework.trait.kinds import Kind

_REQUIRED: Any = object()


def attributes(*names: str) -> Callable[[Processor], Processor]:
    """Let a processor read these as attributes, even at opsets where ONNX makes them inputs."""

    def decorate(function: Processor) -> Processor:
        _, *parameters = signature(function).parameters.values()
        fixed = sum(each.kind is not each.VAR_POSITIONAL for each in parameters)

        def process(node: Node, *inputs: Value | None) -> Any:
            formal = (
                dict(enumerate(each.name for each in node.schema.inputs)) if node.schema else {}
            )
            tensors: list[Value | None] = []
            for position, value in enumerate(inputs):
                if formal.get(position) not in names:
                    if value is not None and len(tensors) >= fixed == len(parameters):
                        node.refuse(f"input {position} is not supported")
                    tensors.append(value)
                elif value is not None:
                    node.attributes[formal[position]] = value
            tensors += [None] * (fixed - len(tensors))
            return function(node, *(tensors[:fixed] if fixed == len(parameters) else tensors))

        # Not `functools.wraps`, which would show the lowering the inner function's parameters.
        process.__module__, process.__name__ = function.__module__, function.__name__
        return process

    return decorate


def expect(node: Node, kind: type[Kind], *inputs: Value | None) -> None:
    """Refuse the dtypes that ONNX allows and the op does not."""
    for value in inputs:
        given = None if value is None else value.static_dtype
        if given is not None and code_of(given) not in kind.codes:
            node.refuse(f"an input of dtype {given} is not supported")


def _read(node: Node, name: str, default: Any) -> Any:
    value = node.get(name, default)
    if value is _REQUIRED:
        node.refuse(f"leaving out {name} is not supported")
    return value


def single(node: Node, name: str, default: Any = _REQUIRED) -> Any:
    """A number or a string, which ONNX may wrap in a list or a tensor."""
    value = _read(node, name, default)
    if isinstance(value, tuple):
        if len(value) != 1:
            node.refuse(f"{name} with {len(value)} items is not supported")
        return value[0]
    return value.item() if hasattr(value, "item") else value


def several(node: Node, name: str, default: Any = _REQUIRED) -> Any:
    value = _read(node, name, default)
    value = value.tolist() if hasattr(value, "tolist") else value
    return tuple(value) if isinstance(value, list) else value


def flag(node: Node, name: str, default: Any = _REQUIRED) -> Any:
    """ONNX has no bool attributes, and uses ints."""
    value = single(node, name, default)
    if isinstance(value, Value):
        return value != 0
    return None if value is None else bool(value)


def choice(node: Node, name: str, options: Sequence[str | int], default: Any = _REQUIRED) -> Any:
    value = single(node, name, default)
    if not isinstance(value, Value) and value is not None and value not in options:
        node.refuse(f"the attribute {name}={value!r:.60} is not supported")
    return value


def dtype(node: Node, name: str, default: Any = _REQUIRED) -> Any:
    value = single(node, name, default)
    return dtype_of(value) if isinstance(value, int) else value


def axes(node: Node, name: str) -> Any:
    """None, for all axes, if they are omitted or there are none."""
    given = node[name]
    if isinstance(given, Value) and given.static_shape == (0,):
        return None
    value = several(node, name, None)
    if not isinstance(value, Value):
        return None if isinstance(value, tuple) and not value else value
    if given.static_shape is not None and None not in given.static_shape:
        return value
    if node["noop_with_empty_axes"]:
        node.refuse(f"noop_with_empty_axes with an unknown number of {name} is not supported")
    return record("{} or None", (value,), {})


def reduces_nothing(node: Node, dims: Any) -> bool:
    """`dims` are what `axes` gave."""
    return bool(node["noop_with_empty_axes"]) and dims is None


def in_onnx_dtype(node: Node, result: Value) -> Value:
    """Where ONNX gives the result an input's dtype, and the op may not: our Int sums are int64."""
    if node.schema is None:
        return result
    for formal, value in zip(node.schema.inputs, node.inputs, strict=False):
        if value is not None and formal.type_str == node.schema.outputs[0].type_str:
            is_float = value.static_dtype is not None and code_of(value.static_dtype) == "f"
            return result if is_float else fw.cast(result, value.dtype)
    return result

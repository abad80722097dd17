"""The ONNX operators that map to the rounding ops."""

from __future__ import annotations

from framework.onnx import Node, Value, fw, mapping, processor
from framework.trait.kinds import Numeric


@processor("Ceil")
def ceil(node: Node, x: Value) -> Value:
    mapping.expect(node, Numeric, x)
    return fw.ceil(x)


@processor("Floor")
def floor(node: Node, x: Value) -> Value:
    mapping.expect(node, Numeric, x)
    return fw.floor(x)


@processor("Round")
def round(node: Node, x: Value) -> Value:
    mapping.expect(node, Numeric, x)
    return fw.round(x)

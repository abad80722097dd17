"""The ONNX operators that map to the arithmetic ops."""

from __future__ import annotations

from framework.onnx import Node, Value, fw, mapping, processor
from framework.trait.kinds import Bool, Float, Numeric


@processor("Abs")
def abs(node: Node, x: Value) -> Value:
    mapping.expect(node, Numeric, x)
    return fw.abs(x)


@processor("Add")
def add(node: Node, x: Value, y: Value) -> Value:
    mapping.expect(node, Numeric, x, y)
    return fw.add(x, y)


@processor("Ceil")
def ceil(node: Node, x: Value) -> Value:
    mapping.expect(node, Numeric, x)
    return fw.ceil(x)


@processor("Floor")
def floor(node: Node, x: Value) -> Value:
    mapping.expect(node, Numeric, x)
    return fw.floor(x)


@processor("Mul")
def mul(node: Node, x: Value, y: Value) -> Value:
    mapping.expect(node, Numeric, x, y)
    return fw.mul(x, y)


@processor("Neg")
def neg(node: Node, x: Value) -> Value:
    mapping.expect(node, Numeric, x)
    return fw.neg(x)


@processor("Reciprocal")
def reciprocal(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.reciprocal(x)


@processor("Round")
def round(node: Node, x: Value) -> Value:
    mapping.expect(node, Numeric, x)
    return fw.round(x)


@processor("Sign")
def sign(node: Node, x: Value) -> Value:
    mapping.expect(node, Numeric, x)
    return fw.sign(x)


@processor("Sqrt")
def sqrt(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.sqrt(x)


@processor("Sub")
def sub(node: Node, x: Value, y: Value) -> Value:
    mapping.expect(node, Numeric, x, y)
    return fw.sub(x, y)


@processor("Where")
def where(node: Node, condition: Value, x: Value, y: Value) -> Value:
    mapping.expect(node, Bool, condition)
    return fw.where(condition, x, y)

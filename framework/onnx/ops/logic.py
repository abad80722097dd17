"""The ONNX operators that map to the logic ops."""

from __future__ import annotations

from framework.onnx import Node, Value, fw, mapping, processor
from framework.trait.kinds import IntOrBool


@processor("BitwiseAnd")
def bitwise_and(node: Node, x: Value, y: Value) -> Value:
    mapping.expect(node, IntOrBool, x, y)
    return fw.bitwise_and(x, y)


@processor("BitwiseNot")
def bitwise_not(node: Node, x: Value) -> Value:
    mapping.expect(node, IntOrBool, x)
    return fw.bitwise_not(x)


@processor("BitwiseOr")
def bitwise_or(node: Node, x: Value, y: Value) -> Value:
    mapping.expect(node, IntOrBool, x, y)
    return fw.bitwise_or(x, y)


@processor("BitwiseXor")
def bitwise_xor(node: Node, x: Value, y: Value) -> Value:
    mapping.expect(node, IntOrBool, x, y)
    return fw.bitwise_xor(x, y)


@processor("And")
def logical_and(node: Node, x: Value, y: Value) -> Value:
    return fw.logical_and(x, y)


@processor("Not")
def logical_not(node: Node, x: Value) -> Value:
    return fw.logical_not(x)


@processor("Or")
def logical_or(node: Node, x: Value, y: Value) -> Value:
    return fw.logical_or(x, y)


@processor("Xor")
def logical_xor(node: Node, x: Value, y: Value) -> Value:
    return fw.logical_xor(x, y)

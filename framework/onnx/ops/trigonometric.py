"""The ONNX operators that map to the trigonometric ops."""

from __future__ import annotations

from framework.onnx import Node, Value, fw, mapping, processor
from framework.trait.kinds import Float


@processor("Acos")
def acos(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.acos(x)


@processor("Acosh")
def acosh(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.acosh(x)


@processor("Asin")
def asin(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.asin(x)


@processor("Asinh")
def asinh(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.asinh(x)


@processor("Atan")
def atan(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.atan(x)


@processor("Atanh")
def atanh(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.atanh(x)


@processor("Cos")
def cos(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.cos(x)


@processor("Cosh")
def cosh(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.cosh(x)


@processor("Sin")
def sin(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.sin(x)


@processor("Sinh")
def sinh(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.sinh(x)


@processor("Tan")
def tan(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.tan(x)


@processor("Tanh")
def tanh(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.tanh(x)

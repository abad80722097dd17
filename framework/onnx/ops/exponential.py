"""The ONNX operators that map to the exponential ops."""

from __future__ import annotations

from framework.onnx import Node, Value, fw, mapping, processor
from framework.trait.kinds import Float


@processor("Erf")
def erf(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.erf(x)


@processor("Exp")
def exp(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.exp(x)


@processor("Expm1")
def expm1(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.expm1(x)


@processor("Log")
def log(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.log(x)


@processor("Log1p")
def log1p(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.log1p(x)

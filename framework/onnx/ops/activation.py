"""The ONNX operators that map to the activation ops."""

from __future__ import annotations

from framework.onnx import Node, Value, fw, mapping, processor
from framework.trait.kinds import Float, Numeric


@processor("Celu")
@mapping.attributes("alpha")
def celu(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    alpha = mapping.single(node, "alpha", default=1.0)
    return fw.celu(x, alpha=alpha)


@processor("Elu")
@mapping.attributes("alpha")
def elu(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    alpha = mapping.single(node, "alpha", default=1.0)
    return fw.elu(x, alpha=alpha)


@processor("Gelu")
@mapping.attributes("approximate")
def gelu(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    approximate = mapping.choice(node, "approximate", ["none", "tanh"], default="none")
    return fw.gelu(x, approximate=approximate)


@processor("HardSwish")
def hardswish(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.hardswish(x)


@processor("LeakyRelu")
@mapping.attributes("alpha")
def leaky_relu(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    negative_slope = mapping.single(node, "alpha", default=0.01)
    return fw.leaky_relu(x, negative_slope=negative_slope)


@processor("Mish")
def mish(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.mish(x)


@processor("Relu")
def relu(node: Node, x: Value) -> Value:
    mapping.expect(node, Numeric, x)
    return fw.relu(x)


@processor("Sigmoid")
def sigmoid(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.sigmoid(x)


@processor("Softplus")
def softplus(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.softplus(x)


@processor("Softsign")
def softsign(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.softsign(x)

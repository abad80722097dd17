"""The ONNX operators that map to the cumulative ops."""

from __future__ import annotations

from framework.onnx import Node, Value, fw, mapping, processor
from framework.trait.kinds import Float


@processor("LogCumSumExp")
@mapping.attributes("axis")
def logcumsumexp(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    dim = mapping.single(node, "axis")
    return fw.logcumsumexp(x, dim=dim)

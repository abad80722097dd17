"""The ONNX operators that map to the linalg ops."""

from __future__ import annotations

from framework.onnx import Node, Value, fw, mapping, processor
from framework.trait.kinds import Numeric


@processor("MatMul")
def matmul(node: Node, a: Value, b: Value) -> Value:
    mapping.expect(node, Numeric, a, b)
    return fw.matmul(a, b)

"""The ONNX operators that map to the factorization ops."""

from __future__ import annotations

from framework.onnx import Node, Value, fw, mapping, processor
from framework.trait.kinds import Float


@processor("Det")
def det(node: Node, x: Value) -> Value:
    mapping.expect(node, Float, x)
    return fw.det(x)

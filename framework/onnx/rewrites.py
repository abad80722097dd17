"""Single ops for the patterns that exporters spell out."""

from __future__ import annotations

from framework.onnx.node import Node
from framework.onnx.program import Value


def lower(node: Node) -> Value | None:
    return None

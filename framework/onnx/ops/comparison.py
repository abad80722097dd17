"""The ONNX operators that map to the comparison ops."""

from __future__ import annotations

from framework.onnx import Node, Value, fw, processor


@processor("Equal")
def eq(node: Node, x: Value, y: Value) -> Value:
    return fw.eq(x, y)


@processor("GreaterOrEqual")
def ge(node: Node, x: Value, y: Value) -> Value:
    return fw.ge(x, y)


@processor("Greater")
def gt(node: Node, x: Value, y: Value) -> Value:
    return fw.gt(x, y)


@processor("IsNaN")
def isnan(node: Node, x: Value) -> Value:
    return fw.isnan(x)


@processor("LessOrEqual")
def le(node: Node, x: Value, y: Value) -> Value:
    return fw.le(x, y)


@processor("Less")
def lt(node: Node, x: Value, y: Value) -> Value:
    return fw.lt(x, y)

"""Processors that show the manner. Move each to the file of its topic, and delete this one."""

from __future__ import annotations

from framework.onnx import Node, Value, fw, processor


@processor("Softmax", since=13)
def softmax(node: Node, x: Value) -> Value:
    return fw.softmax(x, node["axis"])


@processor("Clip", since=11)
def clip(node: Node, x: Value, low: Value | None, high: Value | None) -> Value:
    return x if low is None and high is None else fw.clamp(x, low, high)


@processor("TopK", since=10)
def top_k(node: Node, x: Value, k: Value) -> list[Value]:
    node.ignore("sorted")  # sorted is one of the orders that an unsorted result may have
    largest = bool(node.get("largest", 1))
    return fw.topk(x, k.item(), dim=node["axis"], largest=largest).unpack(2)

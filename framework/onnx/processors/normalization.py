"""Normalisations."""

from __future__ import annotations

from typing import Any

from framework.onnx import Node, Value, fw, processor, runtime
from framework.onnx.processors.attributes import is_float, with_attributes


@processor("BatchNormalization")
def batch_norm(node: Node, x: Value, *vectors: Value) -> Value | list[Value]:
    node.ignore("spatial")  # the vectors' shape tells
    # Before opset 14, a node that gives statistics is one that trains.
    if node.get("training_mode", any(node.outputs[1:])):
        return with_attributes(node, runtime.batch_norm_training, x, *vectors).unpack(3)
    node.ignore("momentum")
    return with_attributes(node, runtime.batch_norm, x, *vectors)


@processor("InstanceNormalization")
def instance_norm(node: Node, x: Value, scale: Value, bias: Value) -> Value:
    return with_attributes(node, runtime.instance_norm, x, scale, bias)


@processor("GroupNormalization")
def group_norm(node: Node, x: Value, scale: Value, bias: Value) -> Value:
    node.ignore("stash_type")
    return with_attributes(node, runtime.group_norm, x, scale, bias)


def _normalized_shape(node: Node, x: Value, *vectors: Value | None) -> Any:
    """The shape of the normalised axes, if each of the vectors is known to have just that."""
    shape = (x.static_shape or ())[node["axis"] :]
    fits = all(each is None or each.static_shape == shape for each in vectors)
    return shape if shape and fits and None not in shape else None


@processor("LayerNormalization")
def layer_norm(node: Node, x: Value, scale: Value, bias: Value | None) -> Value | list[Value]:
    if any(node.outputs[1:]):
        node.dtype("stash_type")  # the statistics' dtype
        function = runtime.layer_norm_with_statistics
        return with_attributes(node, function, x, scale, bias).unpack(3)
    node.ignore("stash_type")
    if shape := _normalized_shape(node, x, scale, bias):
        return fw.layer_norm(x, shape, scale, bias, eps=node["epsilon"])
    return with_attributes(node, runtime.layer_norm, x, scale, bias)


@processor("RMSNormalization")
def rms_norm(node: Node, x: Value, scale: Value) -> Value:
    node.ignore("stash_type")
    shape = _normalized_shape(node, x, scale)
    if shape and is_float(x) and x.static_dtype is scale.static_dtype:
        return fw.rms_norm(x, shape, scale, eps=node["epsilon"])
    return with_attributes(node, runtime.rms_norm, x, scale)


@processor("MeanVarianceNormalization")
def mean_variance_norm(node: Node, x: Value) -> Value:
    return with_attributes(node, runtime.mean_variance_norm, x)


@processor("LpNormalization")
def lp_norm(node: Node, x: Value) -> Value:
    return with_attributes(node, runtime.lp_norm, x)


@processor("LRN")
def lrn(node: Node, x: Value) -> Value:
    return with_attributes(node, runtime.lrn, x)

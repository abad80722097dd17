"""The operators that ONNX Runtime's optimizer and quantizer write. ONNX has no schema for them."""

from __future__ import annotations

from framework.onnx import Node, Value, call, fw, processor, runtime
from framework.onnx.processors.attributes import with_attributes
from framework.onnx.processors.recurrent import options_of

_DOMAIN = "com.microsoft"


@processor("SimplifiedLayerNormalization")
def simplified_norm(node: Node, x: Value, scale: Value) -> list[Value]:
    node.ignore("stash_type")
    y = with_attributes(node, runtime.rms_norm, x, scale)
    return [y, with_attributes(node, runtime.inverse_rms, x)] if node.wants(1) else [y]


def _with_total(node: Node, y: Value, total: Value) -> list[Value | None]:
    if node.wants(1) or node.wants(2):
        node.refuse("the outputs mean and inv_std_var are not supported")
    return [y, None, None, total]


@processor("SkipLayerNormalization", domain=_DOMAIN)
def skip_norm(
    node: Node, x: Value, skip: Value, gamma: Value, beta: Value | None, bias: Value | None
) -> list[Value | None]:
    total = call(runtime.added, x, skip, bias)
    y = call(runtime.layer_norm, total, gamma, beta, epsilon=node.get("epsilon", 1e-12))
    return _with_total(node, y, total)


@processor("SkipSimplifiedLayerNormalization", domain=_DOMAIN)
def skip_simplified_norm(
    node: Node, x: Value, skip: Value, gamma: Value, bias: Value | None
) -> list[Value | None]:
    total = call(runtime.added, x, skip, bias)
    y = call(runtime.rms_norm, total, gamma, epsilon=node.get("epsilon", 1e-12))
    return _with_total(node, y, total)


@processor("FastGelu", "BiasGelu", domain=_DOMAIN)
def gelu(node: Node, x: Value, bias: Value | None) -> Value:
    approximate = "tanh" if node.operator == "FastGelu" else "none"
    return fw.gelu(x if bias is None else x + bias, approximate=approximate)


@processor("FusedMatMul", domain=_DOMAIN)
def fused_matmul(node: Node, a: Value, b: Value) -> Value:
    return with_attributes(node, runtime.fused_matmul, a, b)


@processor("DynamicQuantizeLSTM", domain=_DOMAIN)
def quantized_lstm(node: Node, x: Value, w: Value, r: Value, *rest: Value | None) -> list[Value]:
    if len(rest) != 9:
        node.refuse("it needs a scale and a zero point for each weight, as inputs 8 to 11")
    for scale in rest[5::2]:
        if scale is not None:
            scale.is_fixed = True
    weights = call(runtime.lstm_weights, w, *rest[5:7]), call(runtime.lstm_weights, r, *rest[7:])
    options = options_of(node, 3)
    found = with_attributes(node, runtime.lstm, x, *weights, *rest[:5], **options, quantized=True)
    return found.unpack(3)

"""Reductions, scans and searches along axes, and the losses."""

from __future__ import annotations

from framework.onnx import Node, Value, call, fw, processor, runtime
from framework.onnx.processors.attributes import choice, is_float, listed, rank_of, with_attributes
from framework.trait.dtypes import is_narrow

# The run-time function's name for each, and the op that is enough for Float over given axes.
_FOLDS = {
    "ReduceSum": ("sum", fw.sum),
    "ReduceMean": ("mean", fw.mean),
    "ReduceProd": ("prod", fw.prod),
    "ReduceLogSumExp": ("log_sum_exp", fw.logsumexp),
    "ReduceMax": ("max", None),
    "ReduceMin": ("min", None),
    "ReduceL1": ("l1", None),
    "ReduceL2": ("l2", None),
    "ReduceLogSum": ("log_sum", None),
    "ReduceSumSquare": ("sum_square", None),
}
# Along one axis, and over several as one.
_SOFTMAXES = {
    "Softmax": (runtime.softmax, runtime.softmax_from),
    "LogSoftmax": (runtime.log_softmax, runtime.log_softmax_from),
    "Hardmax": (runtime.hardmax, runtime.hardmax_from),
}


@processor(*_FOLDS)
def reduce_axes(node: Node, x: Value, axes: Value | None) -> Value:
    (fold, op), dims = _FOLDS[node.operator], listed(node, "axes", axes)
    if op and is_float(x) and isinstance(dims, list | tuple) and dims:
        node.ignore("noop_with_empty_axes")
        return op(x, dims, keepdim=bool(node["keepdims"]))
    return with_attributes(node, runtime.reduce_axes, x, fold, axes=dims)


@processor("ArgMax", "ArgMin")
def arg_extreme(node: Node, x: Value) -> Value:
    largest, axis, keepdim = node.operator == "ArgMax", node["axis"], bool(node["keepdims"])
    if node["select_last_index"]:
        return call(runtime.last_argmax if largest else runtime.last_argmin, x, axis, keepdim)
    return (fw.argmax if largest else fw.argmin)(x, axis, keepdim=keepdim)


@processor("TopK")
def top_k(node: Node, x: Value, k: Value | None) -> list[Value]:
    node.ignore("sorted")  # sorted is one of the orders that an unsorted result may have
    count, largest = node["k"] if k is None else k.item(), bool(node.get("largest", 1))
    return fw.topk(x, count, dim=node["axis"], largest=largest).unpack(2)


@processor("CumSum", "CumProd")
def accumulate(node: Node, x: Value, axis: Value) -> Value:
    fold = "sum" if node.operator == "CumSum" else "prod"
    return with_attributes(node, runtime.accumulate, x, fold, axis.item())


@processor(*_SOFTMAXES)
def softmax(node: Node, x: Value) -> Value:
    (single, several), axis = _SOFTMAXES[node.operator], node["axis"]
    # Before opset 13, `axis` stands for itself and for all the axes after it.
    if node.opset < 13 and axis not in (-1, (rank_of(x) or 0) - 1):
        return call(several, x, axis)
    if node.operator == "Softmax" and is_float(x) and not is_narrow(x.dtype):
        return fw.softmax(x, axis)
    return call(single, x, axis)


@processor("NegativeLogLikelihoodLoss")
def nll_loss(node: Node, logs: Value, target: Value, weight: Value | None) -> Value:
    ignored, reduction = (
        node.get("ignore_index", -100),
        choice(node, "reduction", "mean", "sum", "none"),
    )
    return fw.nll_loss(logs, target, weight, ignore_index=ignored, reduction=reduction)


@processor("SoftmaxCrossEntropyLoss")
def cross_entropy(node: Node, scores: Value, target: Value, weight: Value | None) -> list[Value]:
    logs = call(runtime.log_softmax, scores, 1)
    return [nll_loss(node, logs, target, weight), logs]

"""Single ops for the patterns that exporters spell out.

A rule lowers the last node of its pattern from the pattern's inputs. The nodes between were lowered
too, and are dropped unless something else needs them.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from framework.onnx import runtime
from framework.onnx.matching import Bindings, Pattern, matches, op, scalar
from framework.onnx.node import Node
from framework.onnx.program import Value, call, fw
from framework.trait.dtypes import code_of, is_narrow


def _product(a: Pattern, b: Pattern, c: Pattern) -> Pattern:
    return [op("Mul", op("Mul", p, q), r) for p, q, r in ((a, b, c), (a, c, b), (b, c, a))]


def _squared(x: Pattern) -> Pattern:
    return [op("Pow", x, 2.0), op("Mul", x, x)]


_ERF = op("Erf", [op("Div", "x", math.sqrt(2)), op("Mul", "x", math.sqrt(0.5))])
_CUBE: Pattern = [op("Pow", "x", 3.0), op("Mul", _squared("x"), "x")]
_TANH = op("Tanh", op("Mul", math.sqrt(2 / math.pi), op("Add", "x", op("Mul", 0.044715, _CUBE))))

_CENTRED = op("Sub", "x", op("ReduceMean", "x", name="mean"))
_SPREAD = op("Sqrt", op("Add", op("ReduceMean", _squared(_CENTRED), name="variance"), "eps"))
_STANDARDISED = op("Div", _CENTRED, _SPREAD)
_SCALED = op("Mul", _STANDARDISED, "weight")

_ROOT = op("Sqrt", op("Add", op("ReduceMean", _squared("x"), name="mean"), "eps"))
_OVER_ROOT: Pattern = [
    op("Div", "x", _ROOT),
    op("Mul", "x", [op("Reciprocal", _ROOT), op("Div", 1.0, _ROOT)]),
]

_PRODUCTS = op("MatMul", "query", "key", name="products")
_SCORES: Pattern = [op("Div", _PRODUCTS, "divisor"), op("Mul", _PRODUCTS, "factor"), _PRODUCTS]
_WEIGHTS = op("Softmax", [op("Add", _SCORES, "mask"), _SCORES], name="weights")

_SHIFTED = op("Sub", "x", op("ReduceMax", "x", name="peak"))
_LOG_TOTAL = op("Log", op("ReduceSum", op("Exp", _SHIFTED), name="total"))


def _kept_axes(reduced: Value) -> list[int] | None:
    """The axes of a reduction, counted from the end, if it keeps them."""
    node = reduced.source
    assert node is not None
    x, given = (*node.inputs, None)[:2]
    axes = node["axes"] if given is None else None if given.constant is None else given.tolist()
    if x is None or not x.static_shape or not axes or not node["keepdims"]:
        return None
    return sorted(axis if axis < 0 else axis - x.ndim for axis in axes)


def _averaged_axes(mean: Value) -> int | None:
    """How many axes a mean takes, if they are the last ones."""
    axes = _kept_axes(mean)
    return len(axes) if axes and axes == list(range(-len(axes), 0)) else None


def _log_softmax(found: Bindings) -> Value | None:
    axes = _kept_axes(found["peak"])
    if axes is None or len(axes) != 1 or axes != _kept_axes(found["total"]):
        return None
    return call(runtime.log_softmax, found["x"], axes[0])


def _norm(function: Callable[..., Value], found: Bindings) -> Value | None:
    x, eps, count = found["x"], scalar(found["eps"]), _averaged_axes(found["mean"])
    if eps is None or not eps >= 0 or count is None or x.static_shape is None:
        return None
    if "variance" in found and _averaged_axes(found["variance"]) != count:
        return None
    shape = x.static_shape[-count:]
    affine = [found[name] for name in ("weight", "bias") if name in found]
    if any(None in shape or each.static_shape != shape for each in affine):
        return None
    return function(x, x.shape[-count:], *affine, eps=eps)


def _transposed(x: Value) -> Value:
    node = x.source
    if node is None or node.operator != "Transpose" or node.inputs[0] is None:
        return x.mT
    *batch, rows, columns = node.get("perm", range(x.ndim)[::-1])
    order = (*batch, columns, rows)
    return node.inputs[0] if order == tuple(range(x.ndim)) else fw.permute(node.inputs[0], order)


def _linear(found: Bindings) -> Value | None:
    weight, bias = found["weight"].static_shape, found["bias"].static_shape
    if weight is None or len(weight) != 2 or weight[1] is None or bias != weight[1:]:
        return None
    if found["product"].readers > 1:
        return None
    return fw.linear(found["x"], _transposed(found["weight"]), found["bias"])


def _attention(found: Bindings) -> Value | None:
    query, key, value, weights = (found[name] for name in ("query", "key", "value", "weights"))
    if any(len(x.static_shape or ()) < 2 for x in (query, key, value, weights)):
        return None
    if is_narrow(query.dtype):
        return None  # the op would not round the scores and the weights, as the graph does
    assert weights.source is not None
    if weights.source["axis"] not in (-1, weights.ndim - 1):
        return None
    if weights.readers > 1 or found["products"].readers > 1:
        return None
    scale = scalar(found.get("factor", found.get("divisor")))
    if scale is None and found.keys() & {"factor", "divisor"}:
        return None
    if scale is not None and not 0 < scale < math.inf:
        return None
    scale = 1.0 if scale is None else 1 / scale if "divisor" in found else scale
    if "mask" in found:
        return call(
            runtime.masked_attention, query, _transposed(key), value, found["mask"], scale=scale
        )
    return fw.scaled_dot_product_attention(query, _transposed(key), value, scale=scale)


_RULES: list[tuple[Pattern, Callable[[Bindings], Value | None]]] = [
    (
        [op("Add", _SCALED, "bias"), _SCALED, _STANDARDISED],
        lambda found: _norm(fw.layer_norm, found),
    ),
    ([op("Mul", _OVER_ROOT, "weight"), _OVER_ROOT], lambda found: _norm(fw.rms_norm, found)),
    (_product("x", 0.5, op("Add", _ERF, 1.0)), lambda found: fw.gelu(found["x"])),
    (
        _product("x", 0.5, op("Add", _TANH, 1.0)),
        lambda found: fw.gelu(found["x"], approximate="tanh"),
    ),
    (op("Mul", "x", op("Sigmoid", "x")), lambda found: fw.silu(found["x"])),
    (op("Add", op("MatMul", "x", "weight", name="product"), "bias"), _linear),
    (op("MatMul", _WEIGHTS, "value"), _attention),
    (op("Sub", _SHIFTED, _LOG_TOTAL), _log_softmax),
    (op("Pow", "x", 2.0), lambda found: fw.square(found["x"])),
]
_ARITHMETIC: dict[str, Callable[[Any, Any], Value]] = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mul": operator.mul,
    "Div": operator.truediv,
}


def lower(node: Node) -> Value | None:
    """The node's result, if it ends a known pattern."""
    if any(x is None or x.static_dtype is None or code_of(x.dtype) != "f" for x in node.inputs):
        return None
    for pattern, rule in _RULES:
        for found in matches(pattern, node):
            if (result := rule(found)) is not None:
                return result
    if node.operator in _ARITHMETIC:
        # A number reads better than a stored tensor, and its kernel is the faster one.
        numbers = [scalar(x) for x in node.inputs]
        if numbers.count(None) == 1:
            operands = (x if n is None else n for x, n in zip(node.inputs, numbers, strict=True))
            return _ARITHMETIC[node.operator](*operands)
    return None

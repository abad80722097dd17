"""Computing at load the nodes whose inputs are all constants."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import compress
from types import SimpleNamespace

import numpy as np

from framework.api.autocasting import autocast
from framework.api.interop import tensor
from framework.onnx import printing
from framework.onnx.limits import Budget
from framework.onnx.node import Node, Subgraph
from framework.onnx.program import Block, Value, constant, recording, room_for
from framework.trait.registry import get_backend

# A result may be this much larger than the inputs, or else a mask would grow the weights' file.
_MOST_GROWTH = 4096
_RANDOM = ("Bernoulli", "Dropout", "Multinomial", "Random")
_COSTLY = re.compile(
    ".*(Conv|Pool|Unpool|Attention|Roi).*|Col2Im|GRU|LRN|LSTM|NonMaxSuppression|RNN|Resize|STFT"
    "|TfIdfVectorizer|Upsample"
)
# Their results are at most a few times their inputs, so they need no size that is known beforehand.
_BOUNDED = ("Compress", "NonZero", "Reshape", "Slice", "Split", "Squeeze", "Unique")
# Arithmetic on shapes, which later nodes may need to know, is folded whatever the budget.
_FREE = 256


def applies(node: Node, types: list[Value | None], budget: Budget) -> bool:
    if node.operator == "Constant" or node.operator.startswith(_RANDOM):
        return False
    if _is_costly(node):
        return False
    if any(isinstance(attribute, Subgraph) for attribute in node.attributes.values()):
        return False
    if any(each is None or each.container is not None for each in compress(types, node.outputs)):
        return False
    taken = 0
    for x in node.inputs:
        if x is not None:
            if x.constant is None or x.is_weight:
                return False
            taken += room_for(x.constant.shape)
    given = 0
    for each in compress(types, node.outputs):
        shape = None if each is None else each.static_shape
        if shape is not None and None not in shape:
            if room_for(shape) > taken + _MOST_GROWTH:
                return False
            given += room_for(shape)
        elif node.operator not in _BOUNDED:
            return False
    return taken + given <= _FREE or budget.may_fold(taken + given)


def _is_costly(node: Node) -> bool:
    """Whether its work may be out of all proportion to the sizes of its inputs and outputs."""
    if node.operator == "Pad":
        # What one side adds, the other may crop.
        pads = node.inputs[1] if len(node.inputs) > 1 else None
        widths = node.attributes.get("pads") if pads is None else pads.constant
        return widths is None or bool(np.any(np.greater(widths, _MOST_GROWTH)))
    if node.operator == "Einsum":
        return len(node.inputs) > 2
    return bool(_COSTLY.fullmatch(node.operator))


def fold(lower: Callable[[], list[Value | None]]) -> list[Value | None] | None:
    """The results as constants. None if they fail, which matters only if the node is reached."""
    block = Block("fold")
    with recording(block, ""):
        results = lower()
    block.results = [each for each in results if each is not None and each.constant is None]
    if not block.results:
        return results
    source = printing.Source(block)
    backend = get_backend("numpy")
    stored = {name: tensor(x.constant, backend=backend) for x, name in source.stored.items()}
    try:
        with autocast(None):
            computed = source.method(SimpleNamespace(backend=backend, **stored))
    except (ArithmeticError, IndexError, MemoryError, TypeError, ValueError):
        return None
    folded = {x: constant(y.numpy()) for x, y in zip(block.results, computed, strict=True)}
    return [None if each is None else folded.get(each, each) for each in results]

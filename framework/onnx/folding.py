"""Computing at load the nodes whose inputs are all constants."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import compress
from types import SimpleNamespace

from framework.api.interop import tensor
from framework.onnx import printing
from framework.onnx.node import Node, Subgraph
from framework.onnx.program import Block, Value, constant, recording
from framework.trait.registry import get_backend

# A result may be this much larger than the inputs, or else a mask would grow the weights' file.
_MOST_GROWTH = 4096
_RANDOM = ("Bernoulli", "Dropout", "Multinomial", "Random")


def applies(node: Node, types: list[Value | None]) -> bool:
    if node.operator == "Constant" or node.operator.startswith(_RANDOM):
        return False
    if any(isinstance(attribute, Subgraph) for attribute in node.attributes.values()):
        return False
    if any(each is None or each.container is not None for each in compress(types, node.outputs)):
        return False
    room = _MOST_GROWTH
    for x in node.inputs:
        if x is not None:
            if x.constant is None or x.is_weight:
                return False
            room += x.constant.size
    shapes = [each.static_shape for each in types if each is not None and each.static_shape]
    return all(math.prod(size or 1 for size in shape) <= room for shape in shapes)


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
        computed = source.method(SimpleNamespace(backend=backend, **stored))
    except (ArithmeticError, IndexError, TypeError, ValueError):
        return None
    folded = {x: constant(y.numpy()) for x, y in zip(block.results, computed, strict=True)}
    return [None if each is None else folded.get(each, each) for each in results]

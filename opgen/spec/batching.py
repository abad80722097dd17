"""How `vmap` runs an op's kernel on a whole batch, as far as its spec tells."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from opgen.spec.op import Op

# One more axis would change what these say. `x.shape[dim]` and `x.shape[-1]` stay as they are.
_READS_RANK = re.compile(r"\.ndim\b|\.shape\b(?!\[(-\d+|[a-z]\w*)\])")


class Batching(NamedTuple):
    way: Literal["broadcast", "leading", "none"]
    axes: tuple[str, ...] = ()
    # The inputs that the API function takes with no more axes, each with its declared rank.
    shared: Mapping[str, int] = {}


def batching_of(op: Op) -> Batching:
    signature = op.kernel_signature
    axes = tuple(p.name for p in signature.attributes_of("Dim", "Dims", "NewDim"))
    if op.spec.batched:
        return Batching("leading", axes)
    if op.family in ("custom", "composite"):
        return Batching("none")
    requires = [op.spec.requires] if isinstance(op.spec.requires, str) else op.spec.requires
    reads_rank = any(_READS_RANK.search(re.split(r", f?['\"]", each)[0]) for each in requires)
    if not signature.shapes and not reads_rank:
        return Batching("broadcast", axes)
    shapes = {p.name: p.tensor.shape for p in signature.inputs}
    ranks = {name: len(shape.entries) if shape else 0 for name, shape in shapes.items()}
    shared = {name: ranks[name] for name, x in shapes.items() if not (x and x.batched)}
    results = [item.shape for item in signature.result.items if item.shape]
    if reads_rank or len(shared) == len(shapes) or not all(shape.batched for shape in results):
        return Batching("leading", axes, ranks)
    # A fold's inputs are broadcast to one shape, so all have the batch axes.
    return Batching("leading", axes, {} if op.fold else shared)


def batching_line(op: Op) -> str:
    """For `opgen show`."""
    found = batching_of(op)
    if not op.signature.inputs:
        return "Under vmap: " + ("a call for each item." if op.spec.random else "one call.")
    if op.family == "composite" and found.way == "none":
        reads = re.search(r"\.(item|tolist)\(", str(op.spec.forward))
        return f"Under vmap: its body{', for each item in turn if it reads values' * bool(reads)}."
    if found.way == "none":
        return "Under vmap: a loop over the batch. See `batched`."
    return "Under vmap: one call."

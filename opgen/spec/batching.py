"""How `vmap` runs an op's kernel on a whole batch, as far as its spec tells."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from opgen.spec.op import Op

# One more axis would change what these say. `x.shape[dim]` and `x.shape[-1]` stay as they are.
_READS_RANK = re.compile(r"\.ndim\b|\.shape\b(?!\[(-\d+|[a-z]\w*)\])")


class Batching(NamedTuple):
    way: Literal["broadcast", "leading", "none"]
    axes: tuple[str, ...] = ()
    shared: tuple[str, ...] = ()  # inputs with no batch axes


def batching_of(op: Op) -> Batching:
    signature = op.kernel_signature
    axes = tuple(p.name for p in signature.attributes_of("Dim", "Dims", "NewDim"))
    if op.spec.batched:
        return Batching("leading", axes)
    requires = [op.spec.requires] if isinstance(op.spec.requires, str) else op.spec.requires
    conditions = [re.split(r", f?['\"]", each)[0] for each in requires]
    if op.family in ("custom", "composite") or any(map(_READS_RANK.search, conditions)):
        return Batching("none")
    if not signature.shapes:
        return Batching("broadcast", axes)
    shapes = {p.name: p.tensor.shape for p in signature.inputs}
    shared = tuple(name for name, shape in shapes.items() if not (shape and shape.batched))
    results = [item.shape for item in signature.result.items if item.shape]
    if len(shared) == len(shapes) or not all(shape.batched for shape in results):
        return Batching("none")
    # A fold's inputs are broadcast to one shape, so all have the batch axes.
    return Batching("leading", axes, () if op.fold else shared)


def batching_line(op: Op) -> str:
    """For `opgen show`."""
    found = batching_of(op)
    if not op.signature.inputs:
        return "Under vmap: " + ("a call for each item." if op.spec.random else "one call.")
    if op.family == "composite" and found.way == "none":
        reads = re.search(r"\.(item|tolist)\(", str(op.spec.forward))
        return f"Under vmap: its body{', for each item in turn if it reads values' * bool(reads)}."
    if found.way == "none":
        remedy = " See `batched`." if op.family == "custom" else ""
        return f"Under vmap: a loop over the batch.{remedy}"
    if found.shared:
        names = " or ".join(found.shared)
        return (
            f"Under vmap: one call; a loop over the batch if {names} is mapped, or for a gradient."
        )
    return "Under vmap: one call."

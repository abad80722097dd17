"""How a tensor looks when printed."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from framework.api.index_checks import every_entry
from framework.trait.dtypes import Array

if TYPE_CHECKING:
    from framework.api.tensor import Tensor

_PREFIX = "tensor("
_MOST_SHOWN = 2000


def describe(x: Tensor[Any]) -> str:
    values = every_entry(x)
    body = _summary(values)
    details = [f'dtype="{x.dtype}"', f'backend="{x.backend.base.name}"']
    if values.size == 0 or "..." in body:
        details.insert(0, f"shape={x.shape}")
    if values.shape != x.shape:
        details.append("under vmap")
    if x.requires_grad:
        details.append("tracked=True")
    return f"{_PREFIX}{body}, {', '.join(details)})"


def _summary(values: Array) -> str:
    """NumPy shows both ends of each axis, which is still too much where there are many axes."""
    options = np.get_printoptions()
    for edge in range(options["edgeitems"], 0, -1):
        shown = math.prod([min(size, 2 * edge) for size in values.shape])
        if shown <= max(_MOST_SHOWN, options["threshold"]):
            return np.array2string(
                values, precision=4, separator=", ", prefix=_PREFIX, edgeitems=edge
            )
    return "..."


def format_value(x: Tensor[Any], spec: str, /) -> str:
    """A 0-d tensor formats as its number, and so does any single element with a spec like `.3f`."""
    if x.shape and not spec:
        return describe(x)
    if x.numel() != 1:
        raise TypeError(f"the format {spec!r} needs one number, not a tensor of shape {x.shape}")
    return format(x.item(), spec)

"""How a tensor looks when printed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from framework.api.tensor import Tensor

_PREFIX = "tensor("


def describe(x: Tensor[Any]) -> str:
    values = x.backend.to_host(x.primitive)
    body = np.array2string(values, precision=4, separator=", ", prefix=_PREFIX)
    details = [f'dtype="{x.dtype}"', f'backend="{x.backend.base.name}"']
    if values.size == 0 or "..." in body:
        details.insert(0, f"shape={x.shape}")
    if x.requires_grad:
        details.append("tracked=True")
    return f"{_PREFIX}{body}, {', '.join(details)})"


def format_value(x: Tensor[Any], spec: str, /) -> str:
    """`f"{loss:.3f}"` formats the number in a tensor of one element."""
    return format(x.item(), spec) if spec else describe(x)

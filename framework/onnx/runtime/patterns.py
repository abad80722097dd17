"""Exported patterns that are one of our ops for all but a few inputs."""

from __future__ import annotations

import math

import numpy as np

from framework.api import functional as F
from framework.api.kinds import Float
from framework.api.tensor import Tensor


def masked_attention(
    query: Tensor[Float],
    key: Tensor[Float],
    value: Tensor[Float],
    mask: Tensor[Float],
    scale: float,
) -> Tensor[Float]:
    """`softmax(query @ key.mT * scale + mask) @ value`."""
    shape = (*np.broadcast_shapes(query.shape[:-2], key.shape[:-2]), query.shape[-2], key.shape[-2])
    if not mask.ndim or not mask.numel() or np.broadcast_shapes(shape, mask.shape) != shape:
        return F.softmax(query @ key.mT * scale + mask, -1) @ value
    result = F.scaled_dot_product_attention(query, key, value, mask, scale=scale)
    # The op gives zeros where a row sees no key, and the formula NaN.
    return F.masked_fill(result, F.amax(mask, -1, keepdim=True) == -math.inf, math.nan)

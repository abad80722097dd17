"""Reductions and scans from any associative function of two arrays.

Both combine neighbours in rounds. That keeps the order of the elements, and the rounding error
grows with the logarithm of their number.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from framework.trait.dtypes import Array, Scalar
from framework.trait.shapes import as_axes, reduced_count, reduced_shape

Combine: TypeAlias = Callable[[Array, Array], Array]


def fold(
    values: Array,
    combine: Combine,
    dim: int | Sequence[int],
    keepdim: bool,
    init: Scalar | None = None,
) -> Array:
    """Combine the elements along the axes `dim`, starting from `init` if there is one."""
    shape = reduced_shape(values.shape, dim, keepdim)
    count = reduced_count(values.shape, dim)
    if count == 0:
        return np.full(shape, init, values.dtype)
    axes = as_axes(dim, values.ndim)
    rows = np.moveaxis(values, axes, range(len(axes))).reshape(count, *shape)
    while len(rows) > 1:
        paired = combine(rows[0:-1:2], rows[1::2])
        rows = np.concatenate([paired, rows[-1:]]) if len(rows) % 2 else paired
    total = rows if init is None else combine(np.array(init, values.dtype), rows)
    return total.reshape(shape)


def scan(values: Array, combine: Combine, dim: int) -> Array:
    """Each element combined with all those before it along `dim`."""
    if values.ndim == 0:
        return values
    # Running totals are kept in float64, as PyTorch keeps them.
    wide = values.astype(np.float64) if values.dtype.kind == "f" else values
    running = _scan_rows(np.moveaxis(wide, dim, 0), combine)
    return np.moveaxis(running, 0, dim).astype(values.dtype)


def _scan_rows(rows: Array, combine: Combine) -> Array:
    if len(rows) < 2:
        return rows
    out = np.empty_like(rows)
    out[0] = rows[0]
    out[1::2] = _scan_rows(combine(rows[0:-1:2], rows[1::2]), combine)
    out[2::2] = combine(out[1:-1:2], rows[2::2])
    return out

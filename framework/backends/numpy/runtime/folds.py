"""Reductions and scans from any associative function of two arrays.

Both combine neighbours in rounds. That keeps the order of the elements, and the rounding error
grows with the logarithm of their number.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, cast

import numpy as np

from framework.backends.blocks import BLOCK_SIZE, corner, fold_blocks, scan_blocks
from framework.backends.numpy.runtime.kernel import Method, kernel, marked
from framework.trait.dtypes import Array, Scalar, code_of, is_narrow
from framework.trait.shapes import as_axes, reduced_count, reduced_shape
from framework.trait.widening import Widened, attempt

Combine: TypeAlias = Callable[[Array, Array], Array]
Map: TypeAlias = Callable[[Array], Array]


def fold_kernel(method: Method) -> Method:
    """As `kernel`, for a reduction or a scan of one input: a large narrow one is widened in blocks."""
    compute = kernel(method)

    @functools.wraps(method)
    def run(self: Any, x: Any, *attributes: Any, **named: Any) -> Any:
        if is_narrow(x.dtype) and x.size > BLOCK_SIZE:
            result = attempt(
                functools.partial(compute, self, **named),
                Widened(x, marked(x.dtype), x.shape),
                *attributes,
            )
            if result is not None:
                with np.errstate(over="ignore"):
                    return result.astype(x.dtype) if code_of(result.dtype) == "f" else result
        return compute(self, x, *attributes, **named)

    return cast(Method, run)


def _loading(x: Array | Widened, map: Map | None) -> tuple[Array, Map]:
    """The array to go through, and what makes a block of it the values to combine."""
    source = x.source if isinstance(x, Widened) else x

    def load(block: Array) -> Array:
        block = block if source is x else block.astype(x.dtype)
        return block if map is None else np.asarray(map(block))

    return source, load


def fold(
    x: Array | Widened,
    combine: Combine,
    dim: int | Sequence[int],
    keepdim: bool,
    init: Scalar | None = None,
    map: Map | None = None,
) -> Array:
    """Apply `map`, and combine the results along the axes `dim`, from `init` if there is one."""
    if isinstance(x, Widened) or map is not None:
        source, load = _loading(x, map)
        if source.size <= BLOCK_SIZE:
            x = load(source)
        else:
            x = fold_blocks(
                source,
                as_axes(dim, x.ndim),
                lambda block: fold(load(block), combine, dim, keepdim=True),
                combine,
                np.concatenate,
            )
    shape = reduced_shape(x.shape, dim, keepdim)
    count = reduced_count(x.shape, dim)
    if count == 0:
        return np.full(shape, init, x.dtype)
    axes = as_axes(dim, x.ndim)
    rows = np.moveaxis(x, axes, range(len(axes))).reshape(count, *shape)
    while len(rows) > 1:
        paired = combine(rows[0:-1:2], rows[1::2])
        rows = np.concatenate([paired, rows[-1:]]) if len(rows) % 2 else paired
    total = rows if init is None else combine(np.array(init, x.dtype), rows)
    return total.reshape(shape)


def scan(x: Array | Widened, combine: Combine, dim: int, map: Map | None = None) -> Array:
    """Apply `map`, and combine each result with all those before it along `dim`."""
    source, load = _loading(x, map)
    if source.size <= BLOCK_SIZE:
        values = load(source)
        return _running(values, combine, dim).astype(values.dtype) if values.ndim else values
    out = np.empty(x.shape, load(corner(source)).dtype)
    scan_blocks(source, out, dim, lambda block: _running(load(block), combine, dim), combine)
    return out


def _running(values: Array, combine: Combine, dim: int) -> Array:
    """Running totals are kept in float64, as PyTorch keeps them."""
    wide = values.astype(np.float64) if code_of(values.dtype) == "f" else values
    return np.moveaxis(_scan_rows(np.moveaxis(wide, dim, 0), combine), 0, dim)


def _scan_rows(rows: Array, combine: Combine) -> Array:
    if len(rows) < 2:
        return rows
    out = np.empty_like(rows)
    out[0] = rows[0]
    out[1::2] = _scan_rows(combine(rows[0:-1:2], rows[1::2]), combine)
    out[2::2] = combine(out[1:-1:2], rows[2::2])
    return out

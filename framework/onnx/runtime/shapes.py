"""Operators that read a shape, or rearrange, cut and pad a tensor."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from framework.api import functional as F
from framework.api.interop import tensor
from framework.onnx.runtime.arguments import (
    AnyTensor,
    Plain,
    axes_of,
    axis_of,
    expect_count,
    ints,
    table,
)


def shape_of(x: AnyTensor, start: int = 0, end: int | None = None) -> AnyTensor:
    return tensor(np.array(x.shape[start:end], np.int64), backend=x.backend.base)


def size_of(x: AnyTensor) -> AnyTensor:
    return tensor(x.numel(), backend=x.backend.base)


def reshape(x: AnyTensor, shape: Plain, allowzero: int = 0) -> AnyTensor:
    """A size of 0 keeps that of `x`, unless `allowzero`."""
    sizes = ints(shape)
    if not allowzero and 0 in sizes:
        if 0 in sizes[x.ndim :]:
            raise ValueError(f"a 0 in {sizes} has no size to copy from shape {x.shape}")
        sizes = [wanted or x.shape[axis] for axis, wanted in enumerate(sizes)]
    return x.reshape(sizes)


def flatten(x: AnyTensor, axis: int = 1) -> AnyTensor:
    """A matrix whose rows run over the axes before `axis`."""
    cut = axis if axis == x.ndim else axis_of(axis, x.ndim)
    return x.reshape(math.prod(x.shape[:cut]), math.prod(x.shape[cut:]))


def squeeze(x: AnyTensor, axes: Plain | None = None) -> AnyTensor:
    if not (named := ints(axes)):
        return x.squeeze()
    dropped = {axis_of(axis, x.ndim) for axis in named}
    if any(x.shape[axis] != 1 for axis in dropped):
        raise ValueError(f"axes {named} of shape {x.shape} must have size 1")
    return x.squeeze(tuple(dropped))


def unsqueeze(x: AnyTensor, axes: Plain) -> AnyTensor:
    sizes, added = list(x.shape), ints(axes)
    for axis in sorted(axes_of(added, x.ndim + len(added))) if added else ():
        sizes.insert(axis, 1)
    return x.reshape(sizes)


def expand(x: AnyTensor, shape: Plain) -> AnyTensor:
    """`x` broadcast against `shape`, either of which may have the 1."""
    return x.expand(np.broadcast_shapes(x.shape, tuple(ints(shape))))


def tile(x: AnyTensor, repeats: Plain) -> AnyTensor:
    counts = ints(repeats)
    expect_count("repeats", counts, x.ndim)
    return x.repeat(counts)


def split(x: AnyTensor, split: Plain | None, parts: int, axis: int = 0) -> tuple[AnyTensor, ...]:
    """`parts` pieces of the sizes in `split`, or else of one size but for the last."""
    sizes = ints(split)
    if not sizes:
        length = x.shape[axis_of(axis, x.ndim)]
        each = -(-length // parts)
        sizes = [min(each, max(length - each * part, 0)) for part in range(parts)]
    expect_count("split", sizes, parts)
    return x.split(sizes, axis)


def slice_axes(
    x: AnyTensor, starts: Plain, ends: Plain, axes: Plain | None = None, steps: Plain | None = None
) -> AnyTensor:
    firsts, stops = ints(starts), ints(ends)
    if not firsts:
        return x
    dims = axes_of(ints(axes) or range(len(firsts)), x.ndim)
    strides = ints(steps) or [1] * len(firsts)
    for name, values in (("ends", stops), ("axes", dims), ("steps", strides)):
        expect_count(name, values, len(firsts))
    key = [slice(None)] * x.ndim
    for dim, first, stop, step in zip(dims, firsts, stops, strides, strict=True):
        # Going backwards from before the front, ONNX takes the first element and Python none.
        length = max(x.shape[dim], 1)
        key[dim] = slice(max(first, -length), stop, max(-length, min(step, length)))
    return x[tuple(key)]


def pad(
    x: AnyTensor,
    pads: Plain,
    value: float | None = None,
    axes: Plain | None = None,
    mode: Literal["constant", "reflect", "edge", "wrap"] = "constant",
) -> AnyTensor:
    """`pads` has the widths before each axis, then those after. Negative ones crop."""
    dims, widths = axes_of(axes, x.ndim), ints(pads)
    expect_count("pads", widths, 2 * len(dims))
    ends = dict(zip(dims, zip(widths, widths[len(dims) :], strict=False), strict=True))
    if mode == "constant":
        last_first = [width for dim in range(x.ndim)[::-1] for width in ends.get(dim, (0, 0))]
        # Growing comes first, since a crop may reach into the other end's padding.
        x = F.pad(x, [max(width, 0) for width in last_first], value=value)
        return F.pad(x, [min(width, 0) for width in last_first])
    for dim, (before, after) in ends.items():
        if before or after:
            # A table, since the op of this name mirrors or wraps only once.
            kept = np.arange(max(-before, 0), x.shape[dim] - max(-after, 0))
            x = x.index_select(dim, table(np.pad(kept, (max(before, 0), max(after, 0)), mode), x))
    return x


def center_crop_pad(x: AnyTensor, shape: Plain, axes: Sequence[int] | None = None) -> AnyTensor:
    dims, sizes = axes_of(axes, x.ndim), ints(shape)
    expect_count("shape", sizes, len(dims))
    gains = [wanted - x.shape[dim] for dim, wanted in zip(dims, sizes, strict=True)]
    before = [math.trunc(gain / 2) for gain in gains]
    after = [gain - first for gain, first in zip(gains, before, strict=True)]
    return pad(x, before + after, axes=dims)


def reverse_axes(x: AnyTensor) -> AnyTensor:
    return x.T


def depth_to_space(x: AnyTensor, blocksize: int) -> AnyTensor:
    """`pixel_shuffle`, for channels that are ordered by their place in the block first."""
    cells = x.unflatten(1, (blocksize**2, -1))
    return F.pixel_shuffle(cells.transpose(1, 2).flatten(1, 2), blocksize)


def space_to_depth(x: AnyTensor, blocksize: int) -> AnyTensor:
    cells = F.pixel_unshuffle(x, blocksize).unflatten(1, (x.shape[1], blocksize**2))
    return cells.transpose(1, 2).flatten(1, 2)

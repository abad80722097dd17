"""Pools over any number of axes, with ONNX's uneven and automatic padding."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np

from framework.api import functional as F
from framework.onnx.runtime.arguments import AnyTensor, Plain, ints, positions, table, widened
from framework.onnx.runtime.windows import Ints, Windows, per_axis, place_windows


def max_pool(
    x: AnyTensor,
    kernel_shape: Sequence[int],
    strides: Ints = None,
    pads: Ints = None,
    dilations: Ints = None,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
) -> AnyTensor:
    windows = place_windows(x.shape, kernel_shape, strides, pads, dilations, auto_pad, ceil_mode)
    return F._max_pool(x, *windows[:5])[0]


def max_pool_with_indices(
    x: AnyTensor,
    kernel_shape: Sequence[int],
    strides: Ints = None,
    pads: Ints = None,
    dilations: Ints = None,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    storage_order: int = 0,
) -> tuple[AnyTensor, AnyTensor]:
    """The indices count through all of `x`, with `storage_order` by columns within a channel."""
    windows = place_windows(x.shape, kernel_shape, strides, pads, dilations, auto_pad, ceil_mode)
    values, places = F._max_pool(x, *windows[:5])
    area = math.prod(x.shape[2:])
    if storage_order:
        places = positions(area, x).reshape(x.shape[:1:-1]).T.flatten()[places]
    planes = positions(math.prod(x.shape[:2]), x).reshape(*x.shape[:2], *[1] * (x.ndim - 2))
    return values, planes * area + places


def _window_sums(x: AnyTensor, windows: Windows) -> AnyTensor:
    size, kernel, steps, before, gaps, _ = windows
    box = F.ones((1, 1, *kernel), dtype=x.dtype, backend=x.backend.base)
    planes = x.reshape(math.prod(x.shape[:2]), 1, *x.shape[2:])
    return F._convolve(planes, box, size, steps, before, gaps, 1).reshape(*x.shape[:2], *size)


def average_pool(
    x: AnyTensor,
    kernel_shape: Sequence[int],
    strides: Ints = None,
    pads: Ints = None,
    dilations: Ints = None,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    count_include_pad: int = 0,
) -> AnyTensor:
    windows = place_windows(x.shape, kernel_shape, strides, pads, dilations, auto_pad, ceil_mode)
    if max(windows.dilations) == 1 and (windows.before == windows.after or not count_include_pad):
        return F._avg_pool(x, *windows[:4], bool(count_include_pad))
    # With dilation and no `pads`, ONNX's own tests count what hangs over the end as padding.
    overhang = math.inf if pads is None and auto_pad == "NOTSET" else 0
    counts = []
    for length, count, taps, step, before, gap, after in zip(x.shape[2:], *windows, strict=True):
        places = np.add.outer(np.arange(count) * step - before, np.arange(taps) * gap)
        low, high = (-before, length + after + overhang) if count_include_pad else (0, length)
        counts.append(((places >= low) & (places < high)).sum(1, dtype=float))
    sums = _window_sums(widened(x), windows)
    return (sums / table(reduce(np.multiply.outer, counts), sums)).cast(x.dtype)


def lp_pool(
    x: AnyTensor,
    kernel_shape: Sequence[int],
    strides: Ints = None,
    pads: Ints = None,
    dilations: Ints = None,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    p: int = 2,
) -> AnyTensor:
    windows = place_windows(x.shape, kernel_shape, strides, pads, dilations, auto_pad, ceil_mode)
    return (_window_sums(widened(x).abs() ** p, windows) ** (1 / p)).cast(x.dtype)


def _planes(x: AnyTensor) -> AnyTensor:
    """(batch, channels, 1, ..., 1, elements), with a 1 for each spatial axis."""
    return x.reshape(*x.shape[:2], *[1] * (x.ndim - 2), math.prod(x.shape[2:]))


def global_average_pool(x: AnyTensor) -> AnyTensor:
    return _planes(x).mean(-1)


def global_max_pool(x: AnyTensor) -> AnyTensor:
    return _planes(x).amax(-1)


def global_lp_pool(x: AnyTensor, p: int = 2) -> AnyTensor:
    return F.vector_norm(_planes(x), p, -1)


def max_unpool(
    x: AnyTensor,
    indices: AnyTensor,
    output_shape: Plain | None = None,
    *,
    kernel_shape: Sequence[int],
    strides: Ints = None,
    pads: Ints = None,
) -> AnyTensor:
    rank = x.ndim - 2
    kernel, steps = (
        per_axis("kernel_shape", kernel_shape, rank, 1),
        per_axis("strides", strides, rank, 1),
    )
    cut = per_axis("pads", pads, 2 * rank, 0)
    size = [
        (n - 1) * steps[a] + kernel[a] - cut[a] - cut[a + rank] for a, n in enumerate(x.shape[2:])
    ]
    shape = ints(output_shape) or [*x.shape[:2], *size]
    empty = F.zeros(math.prod(shape), dtype=x.dtype, backend=x.backend.base)
    return empty.scatter(0, indices.expand(x.shape).flatten(), x.flatten()).reshape(shape)

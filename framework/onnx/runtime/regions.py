"""Operators that sample an image at computed places, or inside boxes.

The catalogue's `roi_align` has no maximum, and no gradient for the boxes.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from typing import Literal

import numpy as np

from framework.api import functional as F
from framework.onnx.runtime.arguments import AnyTensor, table, widened


def grid_sample(
    x: AnyTensor,
    grid: AnyTensor,
    mode: Literal["bilinear", "nearest", "bicubic"] = "bilinear",
    padding_mode: Literal["zeros", "border", "reflection"] = "zeros",
    align_corners: int = 0,
) -> AnyTensor:
    if x.ndim == 3:
        # A line is an image of one row, read along its middle.
        rows = F.pad(grid, (0, 1)).unsqueeze(1)
        return grid_sample(x.unsqueeze(2), rows, mode, padding_mode, align_corners).squeeze(2)
    return F.grid_sample(widened(x), grid, mode, padding_mode, bool(align_corners)).cast(x.dtype)


def _neighbours(
    start: AnyTensor, extent: AnyTensor, bins: int, samples: int, length: int
) -> list[tuple[AnyTensor, AnyTensor]]:
    """The elements below and above each sample of an axis, and their weights: (boxes, samples)."""
    shares = table((np.arange(bins * samples) + 0.5) / (bins * samples), start)
    places = start.unsqueeze(1) + extent.unsqueeze(1) * shares
    inside = (places >= -1) & (places <= length)
    places = F.where(inside, places, 0.0).clamp(0.0, length - 1.0)
    below = places.detach().floor()
    past = places - below
    return [
        (below.int(), F.where(inside, 1 - past, 0.0)),
        ((below.int() + 1).clamp(max=length - 1), past),
    ]


def roi_align(
    x: AnyTensor,
    rois: AnyTensor,
    batch_indices: AnyTensor,
    output_height: int = 1,
    output_width: int = 1,
    sampling_ratio: int = 0,
    spatial_scale: float = 1.0,
    mode: str = "avg",
    coordinate_transformation_mode: str = "half_pixel",
) -> AnyTensor:
    (_, channels, height, width), bins = x.shape, (output_height, output_width)
    centred = coordinate_transformation_mode == "half_pixel"
    left, top, right, bottom = (widened(rois) * spatial_scale - centred / 2).unbind(1)
    tall, wide = (size if centred else size.clamp(1.0) for size in (bottom - top, right - left))
    # Boxes with as many samples in a bin go together.
    groups: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for box, extents in enumerate(F.stack([tall, wide], 1).tolist()):
        steps = (extent / count for extent, count in zip(extents, bins, strict=True))
        groups[tuple(sampling_ratio or max(math.ceil(step), 0) for step in steps)].append(box)
    pixels = widened(x).movedim(1, 3)
    y = F.zeros(len(rois), *bins, channels, dtype=pixels.dtype, backend=x.backend.base)
    for (down, across), members in groups.items():
        if not down or not across:
            continue
        boxes = table(members, x)
        images = batch_indices[boxes].reshape(-1, 1, 1)
        corners = [
            pixels[images, row.unsqueeze(2), column.unsqueeze(1)]
            * (row_share.unsqueeze(2) * column_share.unsqueeze(1)).unsqueeze(3)
            for row, row_share in _neighbours(top[boxes], tall[boxes], bins[0], down, height)
            for column, column_share in _neighbours(
                left[boxes], wide[boxes], bins[1], across, width
            )
        ]
        # ONNX takes the maximum of the weighted corners, and not of the interpolated samples.
        samples = reduce(F.add if mode == "avg" else F.maximum, corners)
        cells = samples.reshape(len(members), bins[0], down, bins[1], across, channels)
        y = y.index_add(0, boxes, cells.mean((2, 4)) if mode == "avg" else cells.amax((2, 4)))
    return y.movedim(3, 1).cast(x.dtype)


def _bin_maxima(x: AnyTensor, dim: int, first: int, last: int, bins: int) -> AnyTensor:
    length = max(last - first + 1, 1)
    maxima = []
    for place in range(bins):
        edges = (place * length // bins, -(-(place + 1) * length // bins))
        start, stop = (min(max(edge + first, 0), x.shape[dim]) for edge in edges)
        part = x.narrow(dim, start, stop - start)
        maxima.append(part.amax(dim) if stop > start else part.sum(dim))
    return F.stack(maxima, dim)


def max_roi_pool(
    x: AnyTensor, rois: AnyTensor, pooled_shape: Sequence[int], spatial_scale: float = 1.0
) -> AnyTensor:
    """Each row of `rois` is an image's index and a box. A bin outside the image gives 0."""
    corners = widened(rois)[:, 1:] * spatial_scale
    rounded = F.copysign((corners.abs() + 0.5).floor(), corners).int().tolist()
    pooled = []
    for image, (left, top, right, bottom) in zip(rois[:, 0].int().tolist(), rounded, strict=True):
        rows = _bin_maxima(x[image], 1, top, bottom, pooled_shape[0])
        pooled.append(_bin_maxima(rows, 2, left, right, pooled_shape[1]))
    if not pooled:
        return F.zeros(0, x.shape[1], *pooled_shape, dtype=x.dtype, backend=x.backend.base)
    return F.stack(pooled)

"""Convolutions over any number of axes, with ONNX's uneven and automatic padding."""

from __future__ import annotations

import itertools
import math
from functools import reduce

import numpy as np

from framework.api import functional as F
from framework.onnx.runtime.arguments import (
    AnyTensor,
    Plain,
    along,
    ints,
    positions,
    table,
    widened,
)
from framework.onnx.runtime.windows import Ints, padding_before, per_axis, place_windows

_CONVOLUTIONS = {1: F.conv1d, 2: F.conv2d, 3: F.conv3d}


def _check_channels(x: AnyTensor, weight: AnyTensor, group: int, wanted: int) -> None:
    if x.ndim != weight.ndim or x.shape[1] != wanted or group < 1 or weight.shape[0] % group:
        raise ValueError(f"cannot apply weights of {weight.shape} in {group} groups to {x.shape}")


def _with_bias(y: AnyTensor, bias: AnyTensor | None) -> AnyTensor:
    if bias is None:
        return y
    if bias.shape != y.shape[1:2]:
        raise ValueError(f"the bias needs shape {y.shape[1:2]}, got {bias.shape}")
    return y + along(bias, 1, y.ndim)


def conv(
    x: AnyTensor,
    weight: AnyTensor,
    bias: AnyTensor | None = None,
    strides: Ints = None,
    pads: Ints = None,
    dilations: Ints = None,
    group: int = 1,
    auto_pad: str = "NOTSET",
) -> AnyTensor:
    windows = place_windows(x.shape, weight.shape[2:], strides, pads, dilations, auto_pad)
    size, _, steps, before, gaps, after = windows
    if before == after and len(size) in _CONVOLUTIONS:
        return _CONVOLUTIONS[len(size)](x, weight, bias, steps, before, gaps, group)
    _check_channels(x, weight, group, weight.shape[1] * group)
    return _with_bias(F._convolve(x, weight, size, steps, before, gaps, group), bias)


def conv_transpose(
    x: AnyTensor,
    weight: AnyTensor,
    bias: AnyTensor | None = None,
    strides: Ints = None,
    pads: Ints = None,
    dilations: Ints = None,
    group: int = 1,
    auto_pad: str = "NOTSET",
    output_padding: Ints = None,
    output_shape: Ints = None,
) -> AnyTensor:
    _check_channels(x, weight, group, weight.shape[0])
    rank = x.ndim - 2
    steps, gaps = per_axis("strides", strides, rank, 1), per_axis("dilations", dilations, rank, 1)
    extras = per_axis("output_padding", output_padding, rank, 0)
    given = per_axis("pads", pads if auto_pad == "NOTSET" else None, 2 * rank, 0)
    # Some exporters put the batch and the channels in front.
    wanted = per_axis("output_shape", output_shape and output_shape[-rank:], rank, 1)
    size, before = [], []
    for axis, (length, taps) in enumerate(zip(x.shape[2:], weight.shape[2:], strict=True)):
        full = (length - 1) * steps[axis] + (taps - 1) * gaps[axis] + 1 + extras[axis]
        if output_shape or auto_pad.startswith("SAME"):
            size.append(wanted[axis] if output_shape else min(length * steps[axis], full))
            before.append(padding_before(max(full - size[-1], 0), auto_pad))
        else:
            size.append(full - given[axis] - given[axis + rank])
            before.append(given[axis])
    return _with_bias(F._convolve_transposed(x, weight, size, steps, before, gaps, group), bias)


def col2im(
    columns: AnyTensor,
    image_shape: Plain,
    block_shape: Plain,
    strides: Ints = None,
    pads: Ints = None,
    dilations: Ints = None,
) -> AnyTensor:
    """(batch, channels * taps, blocks) added up into (batch, channels, *image_shape)."""
    image, block = ints(image_shape), ints(block_shape)
    size, _, steps, before, gaps, _ = place_windows((1, 1, *image), block, strides, pads, dilations)
    taps = math.prod(block)
    if columns.ndim != 3 or columns.shape[1] % taps or columns.shape[2] != math.prod(size):
        raise ValueError(f"shape {columns.shape} does not hold {size} blocks of {block}")
    blocks = widened(columns).reshape(len(columns), columns.shape[1] // taps, taps, *size)
    folded = F._fold_patches(blocks.movedim(0, 2), image, block, steps, before, gaps)
    return folded.cast(columns.dtype)


def _interpolated(x: AnyTensor, places: AnyTensor) -> AnyTensor:
    """(batch, channels, ...) read at (batch, points, axes), with zeros outside."""
    below = places.detach().floor()
    axes = []
    for low, past, length in zip(
        below.unbind(2), (places - below).unbind(2), x.shape[2:], strict=True
    ):
        sides = []
        for near, share in ((low, 1 - past), (low + 1, past)):
            inside = (near >= 0) & (near < length)
            sides.append((F.where(inside, near, 0.0).int(), F.where(inside, share, 0.0)))
        axes.append(sides)
    images, pixels = positions(len(x), x).unsqueeze(1), x.movedim(1, -1)
    terms: list[AnyTensor] = []
    for corner in itertools.product(*axes):
        coordinates, shares = zip(*corner, strict=True)
        terms.append(pixels[(images, *coordinates)] * reduce(F.mul, shares).unsqueeze(2))
    return sum(terms[1:], terms[0]).mT


def deform_conv(
    x: AnyTensor,
    weight: AnyTensor,
    offset: AnyTensor,
    bias: AnyTensor | None = None,
    mask: AnyTensor | None = None,
    strides: Ints = None,
    pads: Ints = None,
    dilations: Ints = None,
    group: int = 1,
    offset_group: int = 1,
) -> AnyTensor:
    """A convolution whose every tap reads at an offset: `deform_conv2d` for any number of axes."""
    _check_channels(x, weight, group, weight.shape[1] * group)
    windows = place_windows(x.shape, weight.shape[2:], strides, pads, dilations)
    size, kernel, steps, before, gaps, _ = windows
    (batch, channels), rank = x.shape[:2], len(size)
    taps, points, planes = math.prod(kernel), math.prod(size), batch * offset_group
    if offset.shape != (wanted := (batch, offset_group * taps * rank, *size)):
        raise ValueError(f"the offsets need shape {wanted}, got {offset.shape}")
    wide = widened(x).reshape(planes, channels // offset_group, *x.shape[2:])
    corners = np.indices(size).reshape(rank, points).T * steps - np.array(before, float)
    places = np.indices(kernel).reshape(rank, taps, 1).transpose(1, 2, 0) * gaps + corners
    moved = table(places, wide) + widened(offset).reshape(planes, taps, rank, points).mT
    samples = _interpolated(wide, moved.flatten(1, 2))
    if mask is not None:
        samples = samples * mask.reshape(planes, 1, taps * points)
    depth = weight.shape[1] * taps
    filters = widened(weight).reshape(group, len(weight) // group, depth)
    y = filters @ samples.reshape(batch, group, depth, points)
    return _with_bias(y.reshape(batch, len(weight), *size), bias).cast(x.dtype)

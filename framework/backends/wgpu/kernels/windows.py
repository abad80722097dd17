"""Sliding windows: the kernels under convolution and pooling."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from framework.backends.wgpu.runtime import device, views
from framework.backends.wgpu.runtime.array import WgpuArray, empty
from framework.backends.wgpu.runtime.copies import filled
from framework.backends.wgpu.runtime.launch import MAX_INDEX
from framework.backends.wgpu.runtime.shader import Shader, source_file
from framework.trait.dtypes import Shape, working_dtype

_RUN = 16  # the planes that a thread of `patches` copies
# Taps times axes. Lavapipe silently ends a thread's loops after 65,535 turns.
_LONGEST_POOL = 2**13


class Windows(NamedTuple):
    shape: Shape  # of the input's spatial axes
    size: Shape  # the number of windows along each
    kernel_size: Shape
    stride: Shape
    padding: Shape
    dilation: Shape


def _check_reach(windows: Windows) -> None:
    for length, count, taps, stride, padding, dilation in zip(*windows, strict=True):
        reach = max((count - 1) * stride + (taps - 1) * dilation, length + padding)
        if reach > MAX_INDEX:
            raise ValueError(
                f"windows with stride {windows.stride}, padding {windows.padding} and dilation "
                f"{windows.dilation} span {reach:,} places, and wgpu's limit is {MAX_INDEX:,}"
            )


def _geometry(windows: Windows) -> dict[str, Any]:
    """The arguments of `place_of`, and the products of the first three."""
    _check_reach(windows)
    products = dict(zip(("area", "windows", "taps"), map(math.prod, windows), strict=False))
    return products | {name: sizes[::-1] for name, sizes in windows._asdict().items()}


def _source(name: str) -> str:
    return source_file("windows.wgsl") + source_file(name)


def patches(x: WgpuArray, windows: Windows) -> WgpuArray:
    batch, channels = x.shape[:2]
    out = empty((channels, math.prod(windows.kernel_size), batch, *windows.size), x.dtype)
    threads = -(-batch * channels // _RUN) * out.shape[1] * math.prod(windows.size)
    Shader(_source("patches.wgsl"), T=x.dtype, RUN=_RUN).run(
        threads, {"out": out}, x=x, batch=batch, channels=channels, **_geometry(windows)
    )
    return out


def fold_patches(patches: WgpuArray, windows: Windows) -> WgpuArray:
    """A launch for each axis, from the last."""
    (channels, _, batch), dtype = patches.shape[:3], patches.dtype
    if not patches.size:
        return filled((batch, channels, *windows.shape), 0, dtype)
    _check_reach(windows)
    for axis in reversed(range(len(windows.shape))):
        length, count, taps, stride, padding, dilation = (sizes[axis] for sizes in windows)
        outer, middle = (channels, *windows.kernel_size[:axis]), (batch, *windows.size[:axis])
        inner = math.prod(windows.shape[axis + 1 :])
        tap_pitch = math.prod(middle) * count * inner
        # The fewer of the two is at most the root of the patches' size, which bounds the loop.
        few, many = sorted([(taps, dilation, tap_pitch), (count, stride, inner)])
        out = empty(
            (*outer, *middle, *windows.shape[axis:]), working_dtype(dtype) if axis else dtype
        )
        Shader(source_file("fold_patches.wgsl")).run(
            out.size,
            {"out": out},
            patches=patches,
            length=length,
            padding=padding,
            middle=math.prod(middle),
            inner=inner,
            outer_pitch=taps * tap_pitch,
            middle_pitch=count * inner,
            **dict(zip(("few", "few_step", "few_pitch"), few, strict=True)),
            **dict(zip(("many", "many_step", "many_pitch"), many, strict=True)),
        )
        patches = out
    return views.move_axis(patches, 0, 1)


def max_pool(x: WgpuArray, windows: Windows) -> tuple[WgpuArray, WgpuArray] | None:
    """None for windows that are too large for a thread each."""
    rank, whole = len(windows.shape), device.current().whole
    if math.prod(windows.kernel_size) * rank > _LONGEST_POOL:
        return None
    values, indices = (empty(x.shape[:-rank] + windows.size, dtype) for dtype in (x.dtype, whole))
    Shader(_source("max_pool.wgsl"), T=x.dtype, I=whole).run(
        values.size, {"values": values, "indices": indices}, x=x, **_geometry(windows)
    )
    return values, indices

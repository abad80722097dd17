"""Batch normalisation, which keeps the order that its input has the channels in."""

from __future__ import annotations

import math
from typing import NamedTuple

from framework.backends.cuda.kernels.images import has_channels_last, laid_out
from framework.backends.cuda.runtime.array import DeviceArray, allocate, empty
from framework.backends.cuda.runtime.copies import contiguous
from framework.backends.cuda.runtime.launch import FULL_LOAD, THREADS, Launch, instance, source_file
from framework.backends.strided.layout import Layout, dense, planned
from framework.trait.dtypes import DTYPES, DType

_WIDTH = 4
_FEWEST_TURNS = 16  # of a thread, which has a start and an end in double


class _Plan(NamedTuple):
    add: Launch
    sums: Layout
    total: Launch
    totals: Layout
    apply: Launch


def suits(x: DeviceArray) -> bool:
    """float64 would need wider sums still."""
    return x.size > 0 and x.dtype.itemsize <= 4


@planned
def _plan(x: Layout, vectors: DType, has_slopes: bool) -> _Plan:
    channels, is_last = x.shape[1], has_channels_last(x)
    inner = 1 if is_last else math.prod(x.shape[2:])
    outer = x.size // channels // inner
    width = 1 if (channels if is_last else inner) % _WIDTH else _WIDTH
    wanted = min(x.size // width // _FEWEST_TURNS, FULL_LOAD)
    lanes = 1 if is_last else min(max(wanted // channels, 32), inner // width)
    columns = channels // width if is_last else channels * lanes
    runs = min(max(wanted // columns, 1), outer)
    source, planes = source_file("batch_norm.cu"), (outer, channels, inner, lanes, runs)
    add = instance(source, "channel_sums", x.dtype, width, is_last, has_slopes)
    name, arrays = ("standardise_backward", 9) if has_slopes else ("standardise", 7)
    apply = instance(source, name, x.dtype, vectors, width, is_last)
    count = channels * (4 if has_slopes else 2)
    return _Plan(
        Launch(add, runs * columns, "QQQ", planes),
        dense(DTYPES["float64"], (runs, count, lanes)),
        Launch(instance(source, "channel_totals", THREADS), count * THREADS, "QQ", count, planes),
        dense(DTYPES["float64"], (count,)),
        Launch(apply, runs * columns, "Q" * arrays + "d", planes),
    )


def _run(
    images: list[DeviceArray], vectors: list[DeviceArray | None], dtype: DType, eps: float
) -> tuple[DeviceArray, DeviceArray, DeviceArray]:
    is_last = has_channels_last(images[0].layout)
    x, *slopes = images = [laid_out(each, is_last) for each in images]
    plan, vectors = _plan(x.layout, dtype, bool(slopes)), [x and contiguous(x) for x in vectors]
    partial, sums = allocate(plan.sums), allocate(plan.totals)
    plan.add(partial.word, x.word, images[-1].word)
    plan.total(sums.word, partial.word)
    outs = allocate(x.layout), empty(x.shape[1:2], dtype), empty(x.shape[1:2], dtype)
    plan.apply(*[each.word if each else 0 for each in (*outs, *images, *vectors, sums)], eps)
    return outs


def forward(
    x: DeviceArray, eps: float, weight: DeviceArray | None, bias: DeviceArray | None
) -> tuple[DeviceArray, DeviceArray, DeviceArray]:
    return _run([x], [weight, bias], (weight or x).dtype, eps)


def backward(
    slope: DeviceArray,
    mean_slope: DeviceArray,
    variance_slope: DeviceArray,
    x: DeviceArray,
    eps: float,
    weight: DeviceArray | None,
) -> tuple[DeviceArray, DeviceArray, DeviceArray]:
    # Mostly nothing has used the statistics, and their slopes are the number 0.
    slopes = [
        None if x.layout.phase is None and not x.word else x for x in (mean_slope, variance_slope)
    ]
    return _run([x, slope], [weight, *slopes], mean_slope.dtype, eps)

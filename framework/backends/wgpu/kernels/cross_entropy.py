"""The cross entropy of rows of logits and its gradient, with no probabilities stored."""

from __future__ import annotations

import numpy as np

from framework.backends.wgpu.kernels.rows import row_shader, run_rows, suits
from framework.backends.wgpu.kernels.sums import total
from framework.backends.wgpu.runtime.array import WgpuArray, empty
from framework.backends.wgpu.runtime.copies import convert
from framework.backends.wgpu.runtime.elementwise import Elementwise
from framework.backends.wgpu.runtime.folds import Step
from framework.trait.dtypes import working_dtype

_counted = Elementwise(
    "counted",
    "return select(Integer(1), Integer(0), label == ignored);",
    "Integer",
    label="Integer",
    ignored="Integer",
)
_mean = Elementwise(
    "mean", "return div<f32>(total, f32(count));", "Real", total="Real", count="Integer"
)
_share = Elementwise(
    "share",
    "return select(div<f32>(slope, f32(count)), Real(0), label == ignored);",
    "Real",
    slope="Real",
    label="Integer",
    ignored="Integer",
    count="Integer",
)


def _suits(x: WgpuArray, labels: WgpuArray, ignore_index: int) -> bool:
    limits = np.iinfo(labels.dtype)
    return suits(x, x.shape[1]) and limits.min <= ignore_index <= limits.max


def _count(labels: WgpuArray, ignore_index: int) -> WgpuArray:
    return total(labels, Step(_counted, ignore_index))


def forward(x: WgpuArray, labels: WgpuArray, ignore_index: int, reduction: str) -> WgpuArray | None:
    if not _suits(x, labels, ignore_index):
        return None
    losses, ignored = empty(labels.shape, working_dtype(x.dtype)), labels.dtype.type(ignore_index)
    shader = row_shader("cross_entropy.wgsl", I=labels.dtype)
    run_rows(shader, x, x.shape[1], {"losses": losses}, labels=labels, ignored=ignored)
    if reduction != "none":
        losses = total(losses)
    if reduction == "mean":
        losses = _mean(losses, _count(labels, ignore_index))
    return convert(losses, x.dtype)


def backward(
    slope: WgpuArray, x: WgpuArray, labels: WgpuArray, ignore_index: int, reduction: str
) -> WgpuArray | None:
    if not _suits(x, labels, ignore_index):
        return None
    count = _count(labels, ignore_index) if reduction == "mean" else 1
    shares = _share(slope, labels, ignore_index, count, dtype=working_dtype(x.dtype))
    out, shader = empty(x.shape, x.dtype), row_shader("cross_entropy_backward.wgsl", I=labels.dtype)
    run_rows(shader, x, x.shape[1], {"out": out}, labels=labels, shares=shares)
    return out

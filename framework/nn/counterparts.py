"""The functions of `torch.nn.functional` that differ from the op of the same name."""

from __future__ import annotations

import math
from typing import Any

from framework.api import check
from framework.api import functional as F
from framework.api.kinds import Float, Int, KindT
from framework.api.tensor import Tensor
from framework.api.windows import per_axis
from framework.nn.arguments import Sizes
from framework.nn.overwriting import overwrite
from framework.nn.parameter import is_parameter


def unfold(
    x: Tensor[KindT], kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
) -> Tensor[KindT]:
    """The patches of ([batch,] channels, height, width), as ([batch,] patch, place): im2col.

    A patch runs over the channels, then over the kernel's rows and columns. For windows along one
    axis, use `x.unfold`.
    """
    if not isinstance(x, Tensor):
        check.not_a_tensor("unfold", x)
    if x.ndim not in (3, 4):
        raise ValueError(
            f"unfold: expected ([batch,] channels, height, width), got shape {x.shape}; for "
            "windows along one axis, write x.unfold(dimension, size, step)"
        )
    kernel, gaps = _pair("kernel_size", kernel_size, 1), _pair("dilation", dilation, 1)
    pads, steps = _pair("padding", padding, 0), _pair("stride", stride, 1)
    size = tuple(
        (length + 2 * pad - (taps - 1) * gap - 1) // step + 1
        for length, pad, taps, gap, step in zip(
            x.shape[-2:], pads, kernel, gaps, steps, strict=True
        )
    )
    if min(size) < 1:
        raise ValueError(
            f"unfold: a kernel of {kernel} with dilation {gaps} does not fit shape {x.shape} "
            f"with padding {pads}"
        )
    images: Tensor[Any] = x.cast("int32") if x.dtype == bool else x
    images = images if x.ndim == 4 else images.unsqueeze(0)
    patches = F._patches(images, size, kernel, steps, pads, gaps).movedim(2, 0).cast(x.dtype)
    return patches.reshape(*x.shape[:-3], x.shape[-3] * math.prod(kernel), math.prod(size))


def _pair(name: str, value: Sizes, least: int) -> tuple[int, ...]:
    given = check.one_of("unfold", name, value, check.integer, check.integers)
    return per_axis("unfold", name, given, 2, least)


def batch_norm(
    x: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """The output of `fw.batch_norm`. In training, the running statistics take their new values."""
    output, mean, var = F.batch_norm(
        x, running_mean, running_var, weight, bias, training, momentum, eps
    )
    if training and running_mean is not None and running_var is not None:
        overwrite("batch_norm", running_mean, mean)
        overwrite("batch_norm", running_var, var)
    return output.cast(x.dtype)


def embedding(
    x: Tensor[Int],
    weight: Tensor[Float],
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
) -> Tensor[Float]:
    """As `fw.embedding`, but the rows that `max_norm` scales down stay so in `weight`."""
    rows = F.embedding(x, weight, padding_idx, max_norm, norm_type, scale_grad_by_freq)
    if max_norm is not None and (is_parameter(weight) or not weight.requires_grad):
        table = weight.detach().clone()
        table[x] = rows.detach()
        overwrite("embedding", weight, table)
    return rows

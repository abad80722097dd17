"""Normalisations. Their statistics are taken in float32 at least, and never in less than `x` has."""

from __future__ import annotations

import math
from collections.abc import Sequence

from framework.api import functional as F
from framework.onnx.runtime.arguments import AnyTensor, axes_of, axis_of, widened


def batch_norm(
    x: AnyTensor,
    scale: AnyTensor,
    bias: AnyTensor,
    mean: AnyTensor,
    variance: AnyTensor,
    epsilon: float = 1e-5,
) -> AnyTensor:
    """A vector is one channel. Before opset 9, each element of a sample may have statistics."""
    if x.ndim > 1 and scale.ndim == 1:
        return F.batch_norm(x, mean, variance, scale, bias, eps=epsilon)[0].cast(x.dtype)
    scale, bias, mean, variance = (each.flatten() for each in (scale, bias, mean, variance))
    rows = x.reshape(len(x), len(scale))
    return batch_norm(rows, scale, bias, mean, variance, epsilon).reshape(x.shape)


def batch_norm_training(
    x: AnyTensor,
    scale: AnyTensor,
    bias: AnyTensor,
    mean: AnyTensor,
    variance: AnyTensor,
    epsilon: float = 1e-5,
    momentum: float = 0.9,
) -> tuple[AnyTensor, AnyTensor, AnyTensor]:
    """Unlike `F.batch_norm`, this keeps `momentum` of the old statistics, and a biased variance."""
    wide = widened(x if x.ndim > 1 else x.unsqueeze(1))
    scale, bias = scale.cast(wide.dtype), bias.cast(wide.dtype)
    y, found_mean, found_variance = F._batch_norm(wide, epsilon, scale, bias)
    return (
        y.cast(x.dtype).reshape(x.shape),
        F.lerp(found_mean, mean, momentum).cast(mean.dtype),
        F.lerp(found_variance, variance, momentum).cast(variance.dtype),
    )


def instance_norm(
    x: AnyTensor, scale: AnyTensor, bias: AnyTensor, epsilon: float = 1e-5
) -> AnyTensor:
    return F.group_norm(x, scale.numel(), scale, bias, epsilon)


def group_norm(
    x: AnyTensor, scale: AnyTensor, bias: AnyTensor, num_groups: int, epsilon: float = 1e-5
) -> AnyTensor:
    """`scale` and `bias` have an entry for each channel, or before opset 21 for each group."""
    if scale.shape == (num_groups,) != x.shape[1:2]:
        members = x.shape[1] // num_groups
        scale, bias = scale.repeat_interleave(members), bias.repeat_interleave(members)
    return F.group_norm(x, num_groups, scale, bias, epsilon)


def layer_norm(
    x: AnyTensor,
    scale: AnyTensor,
    bias: AnyTensor | None = None,
    axis: int = -1,
    epsilon: float = 1e-5,
) -> AnyTensor:
    """Over `axis` and the axes after it. `scale` and `bias` broadcast."""
    shape = x.shape[axis_of(axis, x.ndim) :]
    if scale.shape == shape and (bias is None or bias.shape == shape):
        return F.layer_norm(x, shape, scale, bias, epsilon)
    scaled = F.layer_norm(x, shape, eps=epsilon) * scale
    return scaled if bias is None else scaled + bias


def layer_norm_with_statistics(
    x: AnyTensor,
    scale: AnyTensor,
    bias: AnyTensor | None = None,
    axis: int = -1,
    epsilon: float = 1e-5,
) -> tuple[AnyTensor, AnyTensor, AnyTensor]:
    """Also the mean and the inverse of the standard deviation, in float32."""
    axes, wide = tuple(range(axis_of(axis, x.ndim), x.ndim)), widened(x)
    inverse = (wide.var(axes, correction=0, keepdim=True) + epsilon).rsqrt()
    return layer_norm(x, scale, bias, axis, epsilon), wide.mean(axes, True).float(), inverse.float()


def rms_norm(x: AnyTensor, scale: AnyTensor, axis: int = -1, epsilon: float = 1e-5) -> AnyTensor:
    return F.rms_norm(x, x.shape[axis_of(axis, x.ndim) :], eps=epsilon).cast(scale.dtype) * scale


def mean_variance_norm(
    x: AnyTensor, axes: Sequence[int] = (0, 2, 3), epsilon: float = 1e-9
) -> AnyTensor:
    dims, wide = tuple(axes_of(axes, x.ndim)), widened(x)
    deviation = wide.std(dims, correction=0, keepdim=True)
    return ((wide - wide.mean(dims, True)) / (deviation + epsilon)).cast(x.dtype)


def lp_norm(x: AnyTensor, axis: int = -1, p: int = 2) -> AnyTensor:
    """`x` over its norm along `axis`, or zeros where that is 0."""
    # An `eps` would shrink the tiniest vectors, so zeros are kept from the division instead.
    nonzero = x.any(axis, True)
    return F.where(nonzero, F.normalize(F.where(nonzero, x, 1.0), p, axis, eps=0.0), x)


def lrn(
    x: AnyTensor, size: int, alpha: float = 1e-4, beta: float = 0.75, bias: float = 1.0
) -> AnyTensor:
    planes = x.reshape(*x.shape[:2], math.prod(x.shape[2:]))
    if size % 2:
        return F.local_response_norm(planes, size, alpha, beta, bias).reshape(x.shape)
    # An even window reaches further up the channels here, and further down in the op.
    return F.local_response_norm(planes.flip(1), size, alpha, beta, bias).flip(1).reshape(x.shape)

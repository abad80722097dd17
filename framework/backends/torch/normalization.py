"""The torch kernels for the normalization ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.kernel import elementwise, is_ordinary, kernel, mixed
from framework.backends.torch.runtime.moments import are_sound
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


def _count(x: TorchTensor, *others: TorchTensor | None) -> int:
    """The values in a channel, or 0 where PyTorch's kernels will not do."""
    usable = x.numel() and all(each is None or is_ordinary(each) for each in (x, *others))
    return int(x.numel() // x.shape[1]) if usable else 0


def _dense(x: TorchTensor) -> TorchTensor:
    """On a GPU, other layouts take a kernel that rounds differently."""
    return x.contiguous()


class NormalizationKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @mixed
    def _batch_norm(
        self, x: TorchTensor, eps: float, weight: TorchTensor | None, bias: TorchTensor | None
    ) -> tuple[TorchTensor, TorchTensor, TorchTensor] | None:
        if (count := _count(x, weight, bias)) < 2 or eps <= 0:
            return None
        x = _dense(x)
        # With a momentum of 1 the running statistics become the batch's, the variance unbiased.
        mean, variance = x.new_zeros(x.shape[1]), x.new_zeros(x.shape[1])
        result, _, scale = torch.native_batch_norm(x, weight, bias, mean, variance, True, 1.0, eps)
        if not are_sound(mean, scale):
            return None
        return result, mean, variance * ((count - 1) / count)

    @mixed
    def _batch_norm_backward(
        self,
        slope: TorchTensor,
        mean_slope: TorchTensor,
        variance_slope: TorchTensor,
        x: TorchTensor,
        eps: float,
        weight: TorchTensor | None,
    ) -> tuple[TorchTensor, TorchTensor, TorchTensor] | None:
        if (count := _count(x, slope, mean_slope, variance_slope, weight)) < 2 or eps <= 0:
            return None
        x, slope = _dense(x), _dense(slope)
        weight = x.new_ones(x.shape[1]) if weight is None else weight
        _, mean, scale = torch.native_batch_norm(x, None, None, None, None, True, 0.0, eps)
        if not are_sound(mean, scale):
            return None
        x_slope, weight_slope, bias_slope = torch.ops.aten.native_batch_norm_backward(
            slope, x, weight, None, None, mean, scale, True, eps, [True] * 3
        )
        channels = (-1,) + (1,) * (x.ndim - 2)
        x_slope += mean_slope.reshape(channels) / count
        x_slope.addcmul_(
            x - mean.reshape(channels), variance_slope.reshape(channels), value=2 / count
        )
        return x_slope, weight_slope, bias_slope

    @kernel
    def _layer_norm_backward(
        self, slope: TorchTensor, x: TorchTensor, rank: int, eps: float, weight: TorchTensor | None
    ) -> tuple[TorchTensor, TorchTensor, TorchTensor] | None:
        shape = x.shape[-rank:]
        weight = x.new_ones(shape) if weight is None else weight
        if shape.numel() < 2 or not (x.numel() and all(map(is_ordinary, (slope, weight)))):
            return None
        _, mean, scale = torch.native_layer_norm(x, shape, None, None, eps)
        if not are_sound(mean, scale):
            return None
        # The backward kernel would lose twice as many digits to the mean.
        x, mean = x - mean, torch.zeros_like(mean)
        # Of the bias only the shape is read, so the weight stands in for it.
        return tuple(
            torch.ops.aten.native_layer_norm_backward(
                slope, x, shape, mean, scale, weight, weight, [True] * 3
            )
        )

    @elementwise
    def _rescale(
        self, x: TorchTensor, centre: TorchTensor, scale: TorchTensor, shift: TorchTensor
    ) -> TorchTensor:
        return (x - centre) * scale + shift

    @kernel
    def layer_norm(
        self,
        x: TorchTensor,
        normalized_shape: tuple[int, ...],
        weight: TorchTensor | None,
        bias: TorchTensor | None,
        eps: float,
    ) -> TorchTensor | None:
        result, mean, scale = torch.native_layer_norm(x, normalized_shape, weight, bias, eps)
        return result if are_sound(mean, scale) else None

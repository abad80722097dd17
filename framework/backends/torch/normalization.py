"""The torch kernels for the normalization ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.kernel import is_ordinary, kernel
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


class NormalizationKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @kernel
    def _layer_norm_backward(
        self, slope: TorchTensor, x: TorchTensor, rank: int, eps: float
    ) -> TorchTensor | None:
        if not is_ordinary(slope):
            return None
        shape = x.shape[-rank:]
        _, mean, scale = torch.native_layer_norm(x, shape, None, None, eps)
        return torch.ops.aten.native_layer_norm_backward(
            slope, x, shape, mean, scale, None, None, [True, False, False]
        )[0]

    @kernel
    def layer_norm(
        self,
        x: TorchTensor,
        normalized_shape: tuple[int, ...],
        weight: TorchTensor | None,
        bias: TorchTensor | None,
        eps: float,
    ) -> TorchTensor | None:
        return torch.nn.functional.layer_norm(x, normalized_shape, weight, bias, eps)

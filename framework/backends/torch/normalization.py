"""The torch kernels for the normalization ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.kernel import kernel
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


class NormalizationKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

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

"""The torch kernels for the selection ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


def _ordered(x: TorchTensor) -> TorchTensor:
    return x.view(torch.uint8) if x.dtype is torch.bool else x


class SelectionKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    def argmax(self, x: TorchTensor, dim: int | None, keepdim: bool) -> TorchTensor | None:
        return _ordered(x).argmax(dim, keepdim)

    def argmin(self, x: TorchTensor, dim: int | None, keepdim: bool) -> TorchTensor | None:
        return _ordered(x).argmin(dim, keepdim)

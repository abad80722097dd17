"""The torch kernels for the joining ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.kernel import allocating
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


class JoiningKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @allocating
    def cat(self, tensors: list[TorchTensor], dim: int) -> TorchTensor:
        return torch.cat(tensors, dim)

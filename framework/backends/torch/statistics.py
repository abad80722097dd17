"""The torch kernels for the statistics ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.folds import fold, fold_kernel
from framework.backends.torch.runtime.kernel import elementwise
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


class StatisticsKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @elementwise
    def _half_gap(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return x * real(0.5) - y * real(0.5)

    @fold_kernel
    def nansum(self, x: TorchTensor, dim: tuple[int, ...], keepdim: bool) -> TorchTensor:
        def map_block(x: TorchTensor) -> TorchTensor:
            real = type_of(x)
            return torch.where(x != x, real(0), x)

        return fold(x, torch.add, dim, keepdim, init=0, map=map_block)

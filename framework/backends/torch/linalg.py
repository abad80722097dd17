"""The torch kernels for the linalg ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.kernel import kernel
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend

_MOST_PRODUCTS = 2**24  # that are stored at once


def _by_products(a: TorchTensor, b: TorchTensor) -> TorchTensor:
    """PyTorch has no matrix product of integers on a GPU."""
    total = torch.matmul(a[..., :0].float(), b[..., :0, :].float()).to(a.dtype)
    depth = max(_MOST_PRODUCTS // max(total.numel(), 1), 1)
    for left, right in zip(a.split(depth, -1), b.split(depth, -2), strict=True):
        total += (left.unsqueeze(-1) * right.unsqueeze(-3)).sum(-2, dtype=a.dtype)
    return total


class LinalgKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @kernel
    def _matmul(
        self, a: TorchTensor, b: TorchTensor, transpose_a: bool, transpose_b: bool
    ) -> TorchTensor:
        a, b = a.mT if transpose_a else a, b.mT if transpose_b else b
        return torch.matmul(a, b) if a.is_cpu or a.is_floating_point() else _by_products(a, b)

"""The torch kernels for the sorting ops."""

from __future__ import annotations

import math

import torch

from framework.backends.torch.runtime.kernel import allocating
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


class SortingKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @allocating
    def _argsort(self, x: TorchTensor, dim: int, descending: bool, count: int) -> TorchTensor:
        keys = x.view(torch.uint8) if x.dtype is torch.bool else x
        order = torch.argsort(keys, dim=dim, descending=descending, stable=True)
        return order.narrow(dim, 0, count).contiguous()

    @allocating
    def _bisect(self, rows: TorchTensor, values: TorchTensor, right: bool) -> TorchTensor | None:
        rows, values = rows.contiguous(), values.contiguous()
        if not rows.is_floating_point():
            return torch.searchsorted(rows, values, right=right)
        # PyTorch's search is led astray by NaN, so it searches infinities in their place.
        numbers = (rows == rows).sum(1, keepdim=True)
        found = torch.searchsorted(rows.masked_fill(rows.isnan(), math.inf), values, right=right)
        return torch.where(
            values.isnan(), rows.shape[1] if right else numbers, found.minimum(numbers)
        )

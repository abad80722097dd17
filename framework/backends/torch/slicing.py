"""The torch kernels for the slicing ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.kernel import allocating
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


class SlicingKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    def _slice(self, x: TorchTensor, dim: int, start: int, stop: int, step: int) -> TorchTensor:
        return x[(slice(None),) * dim + (slice(start, stop, min(step, max(stop, 1))),)]

    def _split(self, x: TorchTensor, sizes: tuple[int, ...], dim: int) -> tuple[TorchTensor, ...]:
        return tuple(x.split_with_sizes(sizes, dim))

    @allocating
    def _unslice(self, x: TorchTensor, dim: int, start: int, step: int, size: int) -> TorchTensor:
        result = x.new_zeros((*x.shape[:dim], size, *x.shape[dim + 1 :]))
        self._slice(result, dim, start, min(start + x.shape[dim] * step, size), step).copy_(x)
        return result

    @allocating
    def cat(self, tensors: list[TorchTensor], dim: int) -> TorchTensor:
        return torch.cat(tensors, dim)

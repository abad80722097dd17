"""The torch kernels for the random ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.dtypes import torch_dtype
from framework.backends.torch.runtime.kernel import allocating, elementwise
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor, device_of
from framework.trait.backend import Backend
from framework.trait.dtypes import DType
from framework.trait.registry import get_backend
from framework.trait.seeding import generator


def _draws_on_host(device: torch.device) -> bool:
    """PyTorch's CPU generator keeps only 32 bits of a seed, so a long run would repeat its draws."""
    return bool(device.type == "cpu")


def _fresh(device: torch.device) -> torch.Generator:
    """All state stays in our generator, where `manual_seed` and checkpoints reach it."""
    return torch.Generator(device).manual_seed(int(generator().integers(2**63)))


class RandomKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @elementwise
    def _drop(self, x: TorchTensor, kept: TorchTensor, scale: float) -> TorchTensor:
        real = type_of(x)
        return torch.where(kept, x * real(scale), real(0))

    @allocating
    def _randint(self, low: int, high: int, size: tuple[int, ...], dtype: DType) -> TorchTensor:
        device = device_of(self)
        if _draws_on_host(device):
            return self.from_host(get_backend("numpy")._randint(low, high, size, dtype))
        drawn = torch.randint(low, high, size, generator=_fresh(device), device=device)
        return drawn.to(torch_dtype(dtype))

    @allocating
    def rand(self, size: tuple[int, ...], dtype: DType) -> TorchTensor:
        device = device_of(self)
        if _draws_on_host(device):
            return self.from_host(get_backend("numpy").rand(size, dtype))
        return torch.rand(size, generator=_fresh(device), dtype=torch_dtype(dtype), device=device)

    @allocating
    def randn(self, size: tuple[int, ...], dtype: DType) -> TorchTensor:
        device = device_of(self)
        if _draws_on_host(device):
            return self.from_host(get_backend("numpy").randn(size, dtype))
        return torch.randn(size, generator=_fresh(device), dtype=torch_dtype(dtype), device=device)

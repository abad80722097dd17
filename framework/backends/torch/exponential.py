"""The torch kernels for the exponential ops."""

from __future__ import annotations

import math

import torch

from framework.backends.torch.runtime.kernel import elementwise
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


class ExponentialKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @elementwise
    def _share(self, x: TorchTensor, level: TorchTensor) -> TorchTensor:
        real = type_of(x)
        exp_term = torch.exp(
            torch.where((x == real(math.inf)) & (level == real(math.inf)), real(0), x - level)
        )
        return torch.where(x == real(-math.inf), real(0), exp_term)

    @elementwise
    def erf(self, x: TorchTensor) -> TorchTensor:
        return torch.erf(x)

    @elementwise
    def erfc(self, x: TorchTensor) -> TorchTensor:
        return torch.erfc(x)

    @elementwise
    def exp(self, x: TorchTensor) -> TorchTensor:
        return torch.exp(x)

    @elementwise
    def exp2(self, x: TorchTensor) -> TorchTensor:
        return torch.exp2(x)

    @elementwise
    def expm1(self, x: TorchTensor) -> TorchTensor:
        return torch.expm1(x)

    @elementwise
    def log(self, x: TorchTensor) -> TorchTensor:
        return torch.log(x)

    @elementwise
    def log10(self, x: TorchTensor) -> TorchTensor:
        return torch.log10(x)

    @elementwise
    def log1p(self, x: TorchTensor) -> TorchTensor:
        return torch.log1p(x)

    @elementwise
    def log2(self, x: TorchTensor) -> TorchTensor:
        return torch.log2(x)

    @elementwise
    def logaddexp(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        real = type_of(x)
        gap = torch.where(x == y, real(0), torch.abs(x - y))
        return torch.maximum(x, y) + torch.log1p(torch.exp(-gap))

    @elementwise
    def logit(self, x: TorchTensor, eps: float | None) -> TorchTensor:
        if eps is None:
            real = type_of(x)
            return torch.log(x / (real(1) - x))
        real = type_of(x)
        p = torch.where(x < real(eps), real(eps), torch.where(x > real(1 - eps), real(1 - eps), x))
        return torch.log(p / (real(1) - p))

    @elementwise
    def xlogy(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return torch.where((x == real(0)) & torch.bitwise_not(y != y), real(0), x * torch.log(y))

"""The torch kernels for the trigonometric ops."""

from __future__ import annotations

import math

import torch

from framework.backends.torch.runtime.kernel import elementwise
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


class TrigonometricKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @elementwise
    def acos(self, x: TorchTensor) -> TorchTensor:
        return torch.acos(x)

    @elementwise
    def acosh(self, x: TorchTensor) -> TorchTensor:
        return torch.acosh(x)

    @elementwise
    def asin(self, x: TorchTensor) -> TorchTensor:
        return torch.asin(x)

    @elementwise
    def asinh(self, x: TorchTensor) -> TorchTensor:
        return torch.asinh(x)

    @elementwise
    def atan(self, x: TorchTensor) -> TorchTensor:
        return torch.atan(x)

    @elementwise
    def atan2(self, y: TorchTensor, x: TorchTensor) -> TorchTensor:
        return torch.atan2(y, x)

    @elementwise
    def atanh(self, x: TorchTensor) -> TorchTensor:
        return torch.atanh(x)

    @elementwise
    def cos(self, x: TorchTensor) -> TorchTensor:
        return torch.cos(x)

    @elementwise
    def cosh(self, x: TorchTensor) -> TorchTensor:
        return torch.cosh(x)

    @elementwise
    def deg2rad(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return x * real(math.pi / 180)

    @elementwise
    def rad2deg(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return x * real(180 / math.pi)

    @elementwise
    def sin(self, x: TorchTensor) -> TorchTensor:
        return torch.sin(x)

    @elementwise
    def sinc(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        angle = real(math.pi) * x
        squared = angle * angle
        series = real(1) - squared * (
            real(1 / 6)
            - squared * (real(1 / 120) - squared * (real(1 / 5040) - squared * real(1 / 362880)))
        )
        return torch.where(torch.abs(angle) < real(0.1), series, torch.sin(angle) / angle)

    @elementwise
    def sinh(self, x: TorchTensor) -> TorchTensor:
        return torch.sinh(x)

    @elementwise
    def tan(self, x: TorchTensor) -> TorchTensor:
        return torch.tan(x)

    @elementwise
    def tanh(self, x: TorchTensor) -> TorchTensor:
        return torch.tanh(x)

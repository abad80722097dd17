"""The torch kernels for the activation ops."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal

import torch

from framework.backends.torch.runtime.dtypes import NARROW, torch_dtype
from framework.backends.torch.runtime.kernel import allocating, elementwise, is_ordinary, kernel
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend
from framework.trait.dtypes import DType


def _in_dtype(
    function: Callable[..., TorchTensor], x: TorchTensor, dim: int, dtype: DType
) -> TorchTensor:
    """In a narrow dtype, PyTorch's sum of a long row may overflow."""
    x = x.to(torch_dtype(dtype))
    return function(x.float(), dim).to(x.dtype) if x.dtype in NARROW else function(x, dim)


def _if_ordinary(gradient: TorchTensor) -> TorchTensor | None:
    """PyTorch makes NaN of a zero times an infinity, where the op's body gives 0."""
    return gradient if is_ordinary(gradient) else None


class ActivationKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @kernel
    def _log_softmax_backward(
        self, slope: TorchTensor, result: TorchTensor, dim: int
    ) -> TorchTensor | None:
        return _if_ordinary(
            torch.ops.aten._log_softmax_backward_data(slope, result, dim, result.dtype)
        )

    @kernel
    def _softmax_backward(
        self, slope: TorchTensor, result: TorchTensor, dim: int
    ) -> TorchTensor | None:
        return _if_ordinary(torch.ops.aten._softmax_backward_data(slope, result, dim, result.dtype))

    @elementwise
    def celu(self, x: TorchTensor, alpha: float) -> TorchTensor:
        real = type_of(x)
        return torch.where(x > real(0), x, real(alpha) * torch.expm1(x / real(alpha)))

    @elementwise
    def elu(self, x: TorchTensor, alpha: float) -> TorchTensor:
        real = type_of(x)
        return torch.where(x > real(0), x, real(alpha) * torch.expm1(x))

    @elementwise
    def gelu(self, x: TorchTensor, approximate: Literal["none", "tanh"]) -> TorchTensor:
        if approximate == "tanh":
            real = type_of(x)
            inner = real(math.sqrt(8 / math.pi)) * (x + real(0.044715) * x * x * x)
            return x / (real(1) + torch.exp(-inner))
        real = type_of(x)
        return real(0.5) * x * torch.erfc(x * real(-math.sqrt(0.5)))

    @elementwise
    def hardshrink(self, x: TorchTensor, lambd: float) -> TorchTensor:
        real = type_of(x)
        return torch.where(torch.abs(x) <= real(lambd), real(0), x)

    @elementwise
    def hardsigmoid(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return torch.minimum(torch.maximum(x + real(3), real(0)), real(6)) / real(6)

    @elementwise
    def hardswish(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return x * (torch.minimum(torch.maximum(x + real(3), real(0)), real(6)) / real(6))

    @elementwise
    def hardtanh(self, x: TorchTensor, min_val: float, max_val: float) -> TorchTensor:
        real = type_of(x)
        return torch.minimum(torch.maximum(x, real(min_val)), real(max_val))

    @elementwise
    def leaky_relu(self, x: TorchTensor, negative_slope: float) -> TorchTensor:
        real = type_of(x)
        return torch.where(x > real(0), x, x * real(negative_slope))

    @allocating
    def log_softmax(self, x: TorchTensor, dim: int, dtype: DType) -> TorchTensor | None:
        return _in_dtype(torch.log_softmax, x, dim, dtype)

    @elementwise
    def logsigmoid(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return torch.minimum(x, real(0)) - torch.log1p(torch.exp(-torch.abs(x)))

    @elementwise
    def mish(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        chosen = torch.where(
            x > real(20.0), x, torch.maximum(x, real(0)) + torch.log1p(torch.exp(-torch.abs(x)))
        )
        return x * torch.tanh(chosen)

    @elementwise
    def relu(self, x: TorchTensor) -> TorchTensor:
        number = type_of(x)
        return torch.maximum(x, number(0))

    @elementwise
    def relu6(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return torch.minimum(torch.maximum(x, real(0)), real(6))

    @elementwise
    def selu(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return real(1.0507009873554805) * torch.where(
            x > real(0), x, real(1.6732632423543772) * torch.expm1(x)
        )

    @elementwise
    def sigmoid(self, x: TorchTensor) -> TorchTensor:
        return torch.sigmoid(x)

    @elementwise
    def silu(self, x: TorchTensor) -> TorchTensor:
        return torch.nn.functional.silu(x)

    @allocating
    def softmax(self, x: TorchTensor, dim: int, dtype: DType) -> TorchTensor | None:
        return _in_dtype(torch.softmax, x, dim, dtype)

    @elementwise
    def softplus(self, x: TorchTensor, beta: float, threshold: float) -> TorchTensor:
        real = type_of(x)
        scaled = x * real(beta)
        ratio = (
            torch.maximum(scaled, real(0)) + torch.log1p(torch.exp(-torch.abs(scaled)))
        ) / real(beta)
        return torch.where(scaled > real(threshold), x, ratio)

    @elementwise
    def softshrink(self, x: TorchTensor, lambd: float) -> TorchTensor:
        real = type_of(x)
        return torch.where(torch.abs(x) <= real(lambd), real(0), x - torch.copysign(real(lambd), x))

    @elementwise
    def softsign(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        return x / (real(1) + torch.abs(x))

    @elementwise
    def tanhshrink(self, x: TorchTensor) -> TorchTensor:
        real = type_of(x)
        z = x * x
        top = real(11486475) + z * (real(810810) + z * (real(12870) + z * real(44)))
        bottom = real(34459425) + z * (
            real(16216200) + z * (real(945945) + z * (real(13860) + z * real(45)))
        )
        return torch.where(torch.abs(x) < real(0.5), x * z * top / bottom, x - torch.tanh(x))

    @elementwise
    def threshold(self, x: TorchTensor, threshold: float, value: float) -> TorchTensor:
        real = type_of(x)
        return torch.where(x <= real(threshold), real(value), x)

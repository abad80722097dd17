"""The torch kernels for the comparison ops."""

from __future__ import annotations

import math

import torch

from framework.backends.torch.runtime.kernel import elementwise, stored_dtype
from framework.backends.torch.runtime.numbers import default_type, type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend
from framework.trait.dtypes import kind_of
from framework.trait.kinds import Bool, Float, Int


class ComparisonKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @elementwise
    def eq(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return x == y

    @elementwise
    def fmax(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return torch.where((x >= y) | (y != y), x, y)

    @elementwise
    def fmin(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return torch.where((x <= y) | (y != y), x, y)

    @elementwise
    def ge(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return x >= y

    @elementwise
    def gt(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return x > y

    @elementwise
    def heaviside(self, x: TorchTensor, values: TorchTensor) -> TorchTensor:
        number = type_of(x)
        return torch.where(x == number(0), values, torch.where(x > number(0), number(1), number(0)))

    @elementwise
    def isclose(
        self, x: TorchTensor, y: TorchTensor, rtol: float, atol: float, equal_nan: bool
    ) -> TorchTensor:
        if equal_nan:
            real = type_of(x)
            gap = torch.abs(x - y)
            both = (torch.abs(gap) < real(math.inf)) & (
                gap <= real(atol) + real(rtol) * torch.abs(y)
            )
            close = (x == y) | both
            return close | ((x != x) & (y != y))
        real = type_of(x)
        gap = torch.abs(x - y)
        both = (torch.abs(gap) < real(math.inf)) & (gap <= real(atol) + real(rtol) * torch.abs(y))
        return (x == y) | both

    @elementwise
    def isfinite(self, x: TorchTensor) -> TorchTensor:
        if kind_of(stored_dtype(x)) is Float:
            real = type_of(x)
            return torch.abs(x) < real(math.inf)
        if kind_of(stored_dtype(x)) is Int:
            return default_type(self, Bool)(True)
        truth = type_of(x)
        return truth(True)

    @elementwise
    def isinf(self, x: TorchTensor) -> TorchTensor:
        if kind_of(stored_dtype(x)) is Float:
            real = type_of(x)
            return torch.abs(x) == real(math.inf)
        if kind_of(stored_dtype(x)) is Int:
            return default_type(self, Bool)(False)
        truth = type_of(x)
        return truth(False)

    @elementwise
    def isnan(self, x: TorchTensor) -> TorchTensor:
        return x != x

    @elementwise
    def le(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return x <= y

    @elementwise
    def lt(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return x < y

    @elementwise
    def ne(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return x != y

    @elementwise
    def signbit(self, x: TorchTensor) -> TorchTensor:
        if kind_of(stored_dtype(x)) is Float:
            real = type_of(x)
            return torch.copysign(real(1.0), x) < real(0)
        return torch.copysign(
            default_type(self, Float)(1.0), default_type(self, Float)(x)
        ) < default_type(self, Float)(0)

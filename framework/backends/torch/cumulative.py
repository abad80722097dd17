"""The torch kernels for the cumulative ops."""

from __future__ import annotations

import math

import torch

from framework.backends.torch.runtime.folds import fold_kernel, scan
from framework.backends.torch.runtime.kernel import allocating, elementwise, stored_dtype
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


class CumulativeKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @elementwise
    def _carry(
        self,
        total: TorchTensor,
        level: TorchTensor,
        earlier: TorchTensor,
        earlier_level: TorchTensor,
        binary: bool,
    ) -> TorchTensor:
        if binary:
            real = type_of(total)
            gap = earlier_level - level
            exp2_gap = torch.exp2(gap)
            chosen = torch.where(
                (exp2_gap == real(0)) & torch.bitwise_not(torch.abs(earlier) < real(math.inf)),
                real(0),
                earlier,
            )
            selected = torch.where(
                (earlier == real(0)) & torch.bitwise_not(torch.abs(exp2_gap) < real(math.inf)),
                real(0),
                exp2_gap,
            )
            return total + chosen * selected
        real = type_of(total)
        gap = earlier_level - level
        exp_gap = torch.exp(gap)
        chosen = torch.where(
            (exp_gap == real(0)) & torch.bitwise_not(torch.abs(earlier) < real(math.inf)),
            real(0),
            earlier,
        )
        selected = torch.where(
            (earlier == real(0)) & torch.bitwise_not(torch.abs(exp_gap) < real(math.inf)),
            real(0),
            exp_gap,
        )
        return total + chosen * selected

    @elementwise
    def _ldexp(self, x: TorchTensor, power: TorchTensor) -> TorchTensor:
        real = type_of(x)
        held = torch.minimum(
            torch.maximum(power, real(-(2400 if stored_dtype(x) == "float64" else 300))),
            real(2400 if stored_dtype(x) == "float64" else 300),
        )
        third = torch.trunc(held / real(3))
        exp2_third = torch.exp2(third)
        return x * exp2_third * exp2_third * torch.exp2(held - real(2) * third)

    @fold_kernel
    def _running_extreme(self, x: TorchTensor, dim: int, largest: bool) -> TorchTensor:
        if largest:
            return scan(x, torch.maximum, dim)
        return scan(x, torch.minimum, dim)

    @allocating
    def _running_extreme_index(self, x: TorchTensor, dim: int, largest: bool) -> TorchTensor | None:
        return (x.cummax(dim) if largest else x.cummin(dim)).indices

    @fold_kernel
    def cumprod(self, x: TorchTensor, dim: int) -> TorchTensor:
        return scan(x, torch.mul, dim)

    @fold_kernel
    def cumsum(self, x: TorchTensor, dim: int) -> TorchTensor:
        return scan(x, torch.add, dim)

    @fold_kernel
    def logcumsumexp(self, x: TorchTensor, dim: int) -> TorchTensor:
        return scan(x, torch.logaddexp, dim)

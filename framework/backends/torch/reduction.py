"""The torch kernels for the reduction ops."""

from __future__ import annotations

import math

import torch

from framework.backends.torch.runtime.folds import fold, fold_kernel
from framework.backends.torch.runtime.kernel import elementwise, stored_dtype
from framework.backends.torch.runtime.numbers import default_type, type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend
from framework.trait.dtypes import kind_of
from framework.trait.kinds import Bool, Int
from framework.trait.shapes import reduced_count


def _ordered(x: TorchTensor) -> TorchTensor:
    return x.view(torch.uint8) if x.dtype is torch.bool else x


class ReductionKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @fold_kernel
    def _count_true(self, mask: TorchTensor, dim: tuple[int, ...], keepdim: bool) -> TorchTensor:
        def map_block(mask: TorchTensor) -> TorchTensor:
            return torch.where(mask, default_type(self, Int)(1), default_type(self, Int)(0))

        return fold(mask, torch.add, dim, keepdim, init=0, map=map_block)

    @elementwise
    def _extreme_backward(
        self, slope: TorchTensor, chosen: TorchTensor, ties: TorchTensor
    ) -> TorchTensor:
        real = type_of(slope)
        return torch.where(
            chosen,
            slope / ties,
            torch.where((ties == real(0)) & (slope != real(0)), real(math.nan), real(0)),
        )

    @fold_kernel
    def _mean(
        self, x: TorchTensor, dim: tuple[int, ...], keepdim: bool, shrink: float
    ) -> TorchTensor:
        count = reduced_count(x.shape, dim)

        def map_block(x: TorchTensor) -> TorchTensor:
            real = type_of(x)
            return x * real(shrink)

        acc = fold(x, torch.add, dim, keepdim, init=0, map=map_block)
        real_2 = type_of(acc)
        return acc / real_2(count * shrink)

    @fold_kernel
    def _square_sum(
        self, x: TorchTensor, dim: tuple[int, ...], keepdim: bool, divisor: float, shrink: float
    ) -> TorchTensor:
        def map_block(x: TorchTensor) -> TorchTensor:
            real = type_of(x)
            product = x * real(shrink)
            return product * product

        acc = fold(x, torch.add, dim, keepdim, init=0, map=map_block)
        real_2 = type_of(acc)
        return acc / real_2(divisor * shrink * shrink)

    @fold_kernel
    def _unit_scale(
        self, x: TorchTensor, dim: tuple[int, ...], keepdim: bool, least: float
    ) -> TorchTensor:
        acc = fold(x, torch.maximum, dim, keepdim, init=0, map=torch.abs)
        real = type_of(acc)
        return torch.exp2(
            -torch.minimum(
                torch.maximum(
                    torch.floor(torch.log2(torch.maximum(acc, real(least)))),
                    real(-(1000 if stored_dtype(x) == "float64" else 120)),
                ),
                real(1000 if stored_dtype(x) == "float64" else 120),
            )
        )

    @fold_kernel
    def all(self, x: TorchTensor, dim: tuple[int, ...], keepdim: bool) -> TorchTensor:
        if kind_of(stored_dtype(x)) is Bool:
            return fold(x, torch.bitwise_and, dim, keepdim, init=True)
        return fold(
            x, torch.bitwise_and, dim, keepdim, init=True, map=lambda x: default_type(self, Bool)(x)
        )

    @fold_kernel
    def amax(self, x: TorchTensor, dim: tuple[int, ...], keepdim: bool) -> TorchTensor:
        return fold(x, torch.maximum, dim, keepdim)

    @fold_kernel
    def amin(self, x: TorchTensor, dim: tuple[int, ...], keepdim: bool) -> TorchTensor:
        return fold(x, torch.minimum, dim, keepdim)

    @fold_kernel
    def any(self, x: TorchTensor, dim: tuple[int, ...], keepdim: bool) -> TorchTensor:
        if kind_of(stored_dtype(x)) is Bool:
            return fold(x, torch.bitwise_or, dim, keepdim, init=False)
        return fold(
            x, torch.bitwise_or, dim, keepdim, init=False, map=lambda x: default_type(self, Bool)(x)
        )

    def argmax(self, x: TorchTensor, dim: int | None, keepdim: bool) -> TorchTensor | None:
        return _ordered(x).argmax(dim, keepdim)

    def argmin(self, x: TorchTensor, dim: int | None, keepdim: bool) -> TorchTensor | None:
        return _ordered(x).argmin(dim, keepdim)

    @fold_kernel
    def logsumexp(self, x: TorchTensor, dim: tuple[int, ...], keepdim: bool) -> TorchTensor:
        return fold(x, torch.logaddexp, dim, keepdim, init=-math.inf)

    @fold_kernel
    def prod(self, x: TorchTensor, dim: tuple[int, ...], keepdim: bool) -> TorchTensor:
        return fold(x, torch.mul, dim, keepdim, init=1)

    @fold_kernel
    def sum(self, x: TorchTensor, dim: tuple[int, ...], keepdim: bool) -> TorchTensor:
        return fold(x, torch.add, dim, keepdim, init=0)

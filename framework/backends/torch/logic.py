"""The torch kernels for the logic ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.kernel import elementwise, stored_dtype
from framework.backends.torch.runtime.numbers import default_type
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend
from framework.trait.dtypes import kind_of
from framework.trait.kinds import Bool


class LogicKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @elementwise
    def bitwise_and(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return x & y

    @elementwise
    def bitwise_left_shift(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return x << y

    @elementwise
    def bitwise_not(self, x: TorchTensor) -> TorchTensor:
        return torch.bitwise_not(x)

    @elementwise
    def bitwise_or(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return x | y

    @elementwise
    def bitwise_right_shift(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return x >> y

    @elementwise
    def bitwise_xor(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        return x ^ y

    @elementwise
    def logical_and(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        if kind_of(stored_dtype(x)) is Bool:
            return x & y
        return default_type(self, Bool)(x) & default_type(self, Bool)(y)

    @elementwise
    def logical_not(self, x: TorchTensor) -> TorchTensor:
        if kind_of(stored_dtype(x)) is Bool:
            return torch.bitwise_not(x)
        return torch.bitwise_not(default_type(self, Bool)(x))

    @elementwise
    def logical_or(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        if kind_of(stored_dtype(x)) is Bool:
            return x | y
        return default_type(self, Bool)(x) | default_type(self, Bool)(y)

    @elementwise
    def logical_xor(self, x: TorchTensor, y: TorchTensor) -> TorchTensor:
        if kind_of(stored_dtype(x)) is Bool:
            return x ^ y
        return default_type(self, Bool)(x) ^ default_type(self, Bool)(y)

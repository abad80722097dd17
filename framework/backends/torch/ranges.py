"""The torch kernels for the ranges ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.dtypes import torch_dtype
from framework.backends.torch.runtime.kernel import allocating
from framework.backends.torch.runtime.storage import TorchTensor, device_of
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Scalar, code_of


def _wrapped(value: int) -> int:
    """The int64 that is equal modulo 2**64, in which the arithmetic is exact for every Int dtype."""
    return (value + 2**63) % 2**64 - 2**63


class RangesKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @allocating
    def _progression(self, start: Scalar, step: Scalar, length: int, dtype: DType) -> TorchTensor:
        counts = torch.arange(length, device=device_of(self))
        if code_of(dtype) != "f" and isinstance(start, int) and isinstance(step, int):
            values = counts * _wrapped(step) + _wrapped(start)
        else:
            values = counts.double() * float(step) + float(start)
        return values.to(torch_dtype(dtype))

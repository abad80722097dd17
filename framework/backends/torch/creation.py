"""The torch kernels for the creation ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.dtypes import torch_dtype
from framework.backends.torch.runtime.kernel import allocating
from framework.backends.torch.runtime.numbers import converted
from framework.backends.torch.runtime.storage import TorchTensor, device_of
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Scalar, code_of, scalar_array


def _wrapped(value: int) -> int:
    """The int64 that is equal modulo 2**64, in which the arithmetic is exact for every Int dtype."""
    return (value + 2**63) % 2**64 - 2**63


class CreationKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @allocating
    def _progression(self, start: Scalar, step: Scalar, length: int, dtype: DType) -> TorchTensor:
        counts = torch.arange(length, device=device_of(self))
        if code_of(dtype) != "f" and isinstance(start, int) and isinstance(step, int):
            values = counts * _wrapped(step) + _wrapped(start)
        else:
            values = counts.double() * float(step) + float(start)
        return values.to(torch_dtype(dtype))

    @allocating
    def cast(self, x: TorchTensor, dtype: DType) -> TorchTensor:
        return converted(x, torch_dtype(dtype))

    @allocating
    def full(self, size: tuple[int, ...], fill_value: Scalar, dtype: DType) -> TorchTensor:
        # Rounded first, as PyTorch refuses a float that is too large for the dtype.
        value = scalar_array(fill_value, dtype).item()
        return torch.full(size, value, dtype=torch_dtype(dtype), device=device_of(self))

"""The torch kernels for the creation ops."""

from __future__ import annotations

import torch

from framework.backends.torch.runtime.dtypes import torch_dtype
from framework.backends.torch.runtime.kernel import allocating
from framework.backends.torch.runtime.numbers import converted
from framework.backends.torch.runtime.storage import TorchTensor, device_of
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Scalar, scalar_array


class CreationKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @allocating
    def cast(self, x: TorchTensor, dtype: DType) -> TorchTensor:
        return converted(x, torch_dtype(dtype))

    @allocating
    def full(self, size: tuple[int, ...], fill_value: Scalar, dtype: DType) -> TorchTensor:
        # Rounded first, as PyTorch refuses a float that is too large for the dtype.
        value = scalar_array(fill_value, dtype).item()
        return torch.full(size, value, dtype=torch_dtype(dtype), device=device_of(self))

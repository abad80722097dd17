"""A formula's numbers, as 0-d tensors with the dtype and the device of the tensor beside them."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeAlias

import torch

from framework.backends.torch.runtime.dtypes import NARROW, from_numpy, our_dtype, torch_dtype
from framework.backends.torch.runtime.storage import (
    TorchTensor,
    device_of,
)
from framework.trait.backend import Backend
from framework.trait.dtypes import Scalar, scalar_array
from framework.trait.kinds import Kind

# Makes a number, or a tensor of another dtype, a tensor of one dtype.
Type: TypeAlias = Callable[[Scalar | TorchTensor], TorchTensor]


def type_of(x: TorchTensor) -> Type:
    return functools.partial(_convert, x.dtype, x.device)


def default_type(backend: Backend[Any], kind: type[Kind]) -> Type:
    dtype = torch_dtype(backend.default_dtype(kind))
    return functools.partial(_convert, dtype, device_of(backend))


def converted(x: TorchTensor, dtype: torch.dtype) -> TorchTensor:
    """As `cast`. PyTorch leaves a float that does not fit an integer to the processor."""
    if dtype.is_floating_point or dtype is torch.bool or not x.is_floating_point():
        return x.to(dtype)
    limits = torch.iinfo(dtype)
    x = x.float() if x.dtype in NARROW else x
    whole = x.nan_to_num(0.0).clamp_(min=limits.min).to(dtype)
    return whole.masked_fill_(x >= float(limits.max + 1), limits.max)


def _convert(dtype: torch.dtype, device: torch.device, value: Scalar | TorchTensor) -> TorchTensor:
    if isinstance(value, torch.Tensor):
        return converted(value, dtype)
    return _constant(dtype, device, value, value == 0 and str(value))


@functools.lru_cache(maxsize=512, typed=True)
def _constant(dtype: torch.dtype, device: torch.device, value: Scalar, zero: object) -> TorchTensor:
    """Cached, as a copy to a GPU waits for it. `zero` keeps 0.0 and -0.0, which are equal, apart."""
    return from_numpy(scalar_array(value, our_dtype(dtype))).to(device)

"""Our dtypes as PyTorch's, and arrays as its tensors, also where NumPy lacks the dtype."""

from __future__ import annotations

from functools import cache

import torch

from framework.trait.dtypes import DTYPES, FORMATS, Array, DType

NAMES = {getattr(torch, name): name for name in DTYPES}
NARROW = frozenset(dtype for dtype, name in NAMES.items() if FORMATS[name].working)
_AS_BITS = {
    dtype: getattr(torch, f"int{8 * dtype.itemsize}")
    for dtype, name in NAMES.items()
    if FORMATS[name].library != "numpy"
}


@cache
def torch_dtype(dtype: DType) -> torch.dtype:
    return getattr(torch, dtype.name)


@cache
def our_dtype(dtype: torch.dtype) -> DType:
    return DTYPES[NAMES[dtype]]


def from_numpy(array: Array) -> torch.Tensor:
    """It shares the memory."""
    if (dtype := torch_dtype(array.dtype)) in _AS_BITS:
        return torch.from_numpy(array.view(f"i{array.itemsize}")).view(dtype)
    return torch.from_numpy(array)


def as_bits(x: torch.Tensor) -> torch.Tensor:
    """In a dtype that NumPy can take from PyTorch."""
    return x.view(_AS_BITS[x.dtype]) if x.dtype in _AS_BITS else x


def to_array(x: torch.Tensor) -> Array:
    array: Array = as_bits(x).numpy(force=True).view(our_dtype(x.dtype))
    return array

"""PyTorch's CPU as a place to run our kernels: its tensors as ours and back, and its threads."""

from __future__ import annotations

import importlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import numpy as np
import torch

from framework.api.tensor import Tensor
from framework.backends.torch.runtime.dtypes import (
    NARROW,
    as_bits,
    from_numpy,
    our_dtype,
    torch_dtype,
)
from framework.trait.backend import Backend
from framework.trait.registry import get_backend

CPU = torch.device("cpu")


class Host(ABC):
    """One of PyTorch's devices. The backend uses its resources while `lender` holds the `loan`."""

    backend: Backend[Any]
    lender: ContextVar[Any]
    loan: object

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        token = self.lender.set(self.loan)
        try:
            return function(*args)
        finally:
            self.lender.reset(token)

    def check_can_draw(self, op: str) -> None:  # noqa: B027
        """Raise if a random op would go wrong here."""

    @abstractmethod
    def ours(self, x: Any) -> Any:
        """The backend's primitive over a tensor's memory."""

    @abstractmethod
    def theirs(self, x: Tensor[Any], taken: set[int], in_c_order: bool) -> Any:
        """A tensor that PyTorch may write to: the same memory if that is new, and else a copy.

        `taken` collects the memory that other results have.
        """


class _Exported:
    """`Tensor.numpy()` would forbid resizing the storage for good, which FSDP must do."""

    __slots__ = ("tensor",)

    def __init__(self, tensor: Any) -> None:
        self.tensor = tensor

    def __dlpack__(self, **options: Any) -> Any:
        return torch._C._to_dlpack_versioned(self.tensor)


class CpuHost(Host):
    def __init__(self) -> None:
        self.backend = get_backend("numba")
        threads = importlib.import_module("framework.backends.numba.runtime.threads")
        self.lender = threads.lender
        self.loan = threads.Lender(torch._C.__file__, torch.get_num_threads)

    def ours(self, x: Any) -> Any:
        if x.dtype in NARROW:
            return np.from_dlpack(_Exported(as_bits(x.detach()))).view(our_dtype(x.dtype))
        return np.from_dlpack(_Exported(x.detach()))

    def theirs(self, x: Tensor[Any], taken: set[int], in_c_order: bool) -> Any:
        array = owner = np.asarray(x.backend.to_host(x.primitive))
        while isinstance(owner.base, np.ndarray):
            owner = owner.base
        flags = array.flags
        is_new = owner.base is None and flags.writeable and id(owner) not in taken
        is_dense = flags.c_contiguous or (not in_c_order and _is_permuted(array))
        if not array.size:
            return torch.empty(x.shape, dtype=torch_dtype(x.dtype), device=CPU)
        if array.size == 1:  # it may be a constant that is kept for later calls
            return from_numpy(array.copy())
        if is_new and is_dense:
            taken.add(id(owner))
            # An axis of one element may have any stride, until the array is flattened.
            is_odd = flags.c_contiguous and 1 in array.shape
            return from_numpy(array.ravel().reshape(array.shape) if is_odd else array)
        # PyTorch's copy has threads, but cannot read backwards or from read-only memory.
        if flags.writeable and min(array.strides) >= 0:
            return from_numpy(array).clone(memory_format=torch.contiguous_format)
        return from_numpy(array.copy())


def _is_permuted(array: Any) -> bool:
    axes = sorted(range(array.ndim), key=lambda axis: -array.strides[axis])
    return bool(array.transpose(axes).flags.c_contiguous)

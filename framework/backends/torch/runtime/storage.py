"""Storage in PyTorch's tensors, on one device. None of them ever requires a gradient."""

from __future__ import annotations

import re
from typing import Any, Self, TypeAlias, cast

import torch

from framework.backends.torch.runtime import modes, ownership
from framework.backends.torch.runtime.dtypes import from_numpy, our_dtype, to_array
from framework.trait.backend import Backend
from framework.trait.dtypes import DTYPES, Array, DType, DTypeSet, Shape
from framework.trait.registry import BackendUnavailableError, UnknownBackendError

TorchTensor: TypeAlias = torch.Tensor


class TorchStorage(Backend[TorchTensor]):
    # PyTorch can store the wider unsigned types, but has hardly a kernel for them.
    dtypes = DTypeSet(name for name in DTYPES if name not in ("uint16", "uint32", "uint64"))

    def __init__(self, device: torch.device | None = None) -> None:
        super().__init__()
        self.device = device or torch.device("cpu")
        for op in (*modes.PRODUCTS, *modes.CONVOLUTIONS, *modes.JOINS):
            if hasattr(self, op):  # a tree need not keep every op
                setattr(self, op, modes.shielded(op, getattr(self, op), self.device))

    @classmethod
    def on_device(cls, device: str) -> Self:
        """The backend for `torch:cpu`, `torch:cuda` or `torch:cuda:1`."""
        if device == "cpu":
            return cls()
        index = _gpu_index(device)
        backend = cls(torch.device("cuda", index))
        backend.name += f":cuda:{index}" if index else ":cuda"
        return backend

    def from_host(self, array: Array) -> TorchTensor:
        # PyTorch has no read-only memory, and counts strides forwards in whole elements.
        if not (array.flags.writeable and array.flags.aligned) or any(
            stride < 0 or stride % array.itemsize for stride in array.strides
        ):
            array = array.copy()
        return from_numpy(array).to(self.device)

    def to_host(self, x: TorchTensor) -> Array:
        return to_array(x)

    def shape_of(self, x: TorchTensor) -> Shape:
        return tuple(x.shape)

    def dtype_of(self, x: TorchTensor) -> DType:
        return our_dtype(x.dtype)

    def is_sole_holder(self, tensor: Any) -> bool:
        return ownership.is_sole_holder(tensor)

    def synchronize(self) -> None:
        if self.device.type == "cuda":
            torch.cuda.synchronize(self.device)

    def release_memory(self) -> None:
        if self.device.type == "cuda":
            torch.cuda.empty_cache()


def device_of(backend: Backend[Any]) -> torch.device:
    """For a kernel with no input to take the device from."""
    return cast(TorchStorage, backend).device


def _gpu_index(device: str) -> int:
    form = re.fullmatch(r"cuda(?::([0-9]+))?", device)
    if form is None:
        raise UnknownBackendError(
            f"the torch backend has no device {device!r}; use torch, torch:cuda or torch:cuda:N"
        )
    if not torch.backends.cuda.is_built():
        raise BackendUnavailableError(
            f"torch:{device} needs a build of PyTorch with CUDA, and {torch.__version__} is for "
            'the CPU only. Install one, or use backend="torch".'
        )
    index, count = int(form[1] or 0), torch.cuda.device_count()
    if index >= count:
        found = f"only {count}" if count else "no NVIDIA GPU"
        raise BackendUnavailableError(f"torch:{device}: PyTorch is installed, but finds {found}.")
    return index

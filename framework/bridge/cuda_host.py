"""One of PyTorch's GPUs as a place to run our kernels, with its current stream and its allocator."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch

from framework.api.tensor import Tensor
from framework.backends.cuda.runtime import device
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.copies import copy
from framework.backends.strided.layout import VECTOR_BYTES, Layout, planned, strided
from framework.backends.torch.runtime.dtypes import from_numpy, our_dtype, torch_dtype
from framework.bridge.hosts import Host
from framework.trait.dtypes import Array, Shape
from framework.trait.registry import get_backend


class _Block:
    __slots__ = ("ptr", "storage")

    def __init__(self, storage: Any) -> None:
        self.storage, self.ptr = storage, storage.data_ptr()


@planned
def _layout(dtype: Any, shape: Shape, strides: Shape, phase: int) -> Layout:
    return strided(our_dtype(dtype), shape, strides, phase)


@planned
def _their_strides(x: Layout, in_c_order: bool) -> Shape | None:
    """None if the layout has gaps or repeats, or is not in the order that is asked for."""
    axes: Sequence[int] = range(len(x.shape))
    if not in_c_order and not x.is_contiguous:
        axes = sorted(axes, key=lambda axis: -x.strides[axis])
    strides, step = [0] * len(axes), 1
    for axis in reversed(axes):
        if x.shape[axis] > 1 and x.strides[axis] != step:
            return None
        strides[axis], step = step, step * x.shape[axis]
    return tuple(strides)


class CudaHost(Host):
    """It is the backend's `Lender` too."""

    def __init__(self, place: Any) -> None:
        self.backend = get_backend("cuda")
        self.lender, self.loan = device.lender, self
        self.place, self.index = place, place.index

    @property
    def stream(self) -> int:
        stream: int = torch._C._cuda_getCurrentRawStream(self.index)
        return stream

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        if torch._C._cuda_getDevice() == self.index:
            return Host.call(self, function, *args)
        with torch.cuda.device(self.index):
            return Host.call(self, function, *args)

    def check_can_draw(self, op: str) -> None:
        _refuse_capture(f"{op} draws random numbers from a seed on the host")

    def ours(self, x: Any) -> DeviceArray:
        address = x.data_ptr()
        layout = _layout(x.dtype, x.shape, x.stride(), address % VECTOR_BYTES)
        return DeviceArray(layout, address, x.untyped_storage())

    def theirs(self, x: Tensor[Any], taken: set[int], in_c_order: bool) -> Any:
        array, dtype = x.primitive, torch_dtype(x.dtype)
        if not array.size:
            return torch.empty(x.shape, dtype=dtype, device=self.place)
        is_new = type(array.memory) is _Block and array.memory.ptr == array.word
        strides = _their_strides(array.layout, in_c_order)
        if not is_new or strides is None or array.word in taken:
            array = copy(array)
            strides = _their_strides(array.layout, True)
        taken.add(array.word)
        return self._over(array.memory.storage, dtype, x.shape, strides)

    def _over(self, storage: Any, dtype: Any, shape: Shape, strides: Shape | None) -> Any:
        return torch.empty(0, dtype=dtype, device=self.place).set_(storage, 0, shape, strides)

    def _at(self, address: int, like: Array) -> Any:
        """A vector over memory that something else keeps alive."""
        storage = torch._C._construct_storage_from_data_pointer(address, self.place, like.nbytes)
        return self._over(storage, torch_dtype(like.dtype), (like.size,), (1,))

    def allocate(self, size: int) -> _Block:
        return _Block(torch.UntypedStorage(size, device=self.place))

    def upload(self, address: int, array: Array) -> None:
        _refuse_capture("this op copies a table from the host")
        source = from_numpy(array.reshape(-1).copy())
        self._at(address, array).copy_(source, non_blocking=True)

    def download(self, array: Array, address: int) -> None:
        _refuse_capture("this op reads values back from the GPU, to check them or to find a shape")
        source = self._at(address, array)
        from_numpy(array.reshape(-1)).copy_(source)

    def synchronize(self) -> None:
        _refuse_capture("this op waits for the GPU")
        torch.cuda.current_stream(self.index).synchronize()


def _refuse_capture(reason: str) -> None:
    if torch.cuda.is_current_stream_capturing():
        raise RuntimeError(f"to_torch: {reason}, so it cannot be captured in a CUDA graph")

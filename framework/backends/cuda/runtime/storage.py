"""How the cuda backend keeps a tensor, and moves one to and from the host."""

from __future__ import annotations

import importlib
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from framework.backends.cuda.runtime import device
from framework.backends.cuda.runtime.array import DeviceArray, empty, number
from framework.backends.cuda.runtime.copies import contiguous
from framework.backends.cuda.runtime.fuser import CudaFuser
from framework.backends.strided.array import is_unshared
from framework.backends.strided.spans import span_of
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, DType, Shape, code_of

_MIRRORED_BYTES = 2**23


class _Mirrored(NamedTuple):
    """Memory whose contents are still on the host, so that checking indices waits for nothing."""

    memory: device.Memory
    contents: Array


class CudaStorage(Backend[DeviceArray]):
    has_array_attributes = True
    # Beyond one pass of a reduction or a scan, and beyond the rows that fit in registers.
    large_size = 2**17

    def __init__(self) -> None:
        super().__init__()
        if device.current is None:
            device.current = importlib.import_module("framework.backends.cuda.runtime.gpu").Gpu()

    def from_host(self, array: Array) -> DeviceArray:
        if array.size == 1:
            return number(array, array.shape)
        if array.size == 0:
            return empty(array.shape, array.dtype)
        span = span_of(array)
        if span is None:
            return self.from_host(np.ascontiguousarray(array))
        contents, start = span
        whole = empty(contents.shape, array.dtype)
        device.current.upload(whole.word, contents)
        if code_of(array.dtype) in "iu" and contents.nbytes <= _MIRRORED_BYTES:
            whole.memory = _Mirrored(whole.memory, contents)
        strides = [stride // array.itemsize for stride in array.strides]
        return whole.view(whole.layout.view(array.shape, strides, start), start * array.itemsize)

    def to_host(self, x: DeviceArray) -> Array:
        size = x.dtype.itemsize
        if x.size == 0:
            return np.empty(x.shape, x.dtype)
        if x.layout.phase is None:
            value = np.frombuffer(x.word.to_bytes(size, "little"), x.dtype)
            return np.broadcast_to(value.reshape(()), x.shape)
        if type(x.memory) is _Mirrored:
            first = x.memory.contents[(x.word - x.memory.memory.ptr) // size :]
            return as_strided(first, x.shape, [step * size for step in x.layout.strides])
        array, x = np.empty(x.shape, x.dtype), contiguous(x)
        device.current.download(array, x.word)
        return array

    def shape_of(self, x: DeviceArray) -> Shape:
        return x.shape

    def dtype_of(self, x: DeviceArray) -> DType:
        return x.dtype

    def is_sole_holder(self, tensor: Any) -> bool:
        # Only the pool's memory has a `ptr`: a mirror would go stale, and a CuPy array may be a view.
        return is_unshared(tensor) and hasattr(tensor.primitive.memory, "ptr")

    def synchronize(self) -> None:
        device.current.synchronize()

    def release_memory(self) -> None:
        device.current.release_memory()

    def fuser(self) -> CudaFuser:
        return CudaFuser()

"""The backend's primitive: a view of memory from CuPy's pool."""

from __future__ import annotations

import importlib
from typing import Any

from framework.backends.cuda.runtime import device
from framework.backends.strided.array import StridedArray
from framework.backends.strided.layout import (
    VECTOR_BYTES,
    Layout,
    dense,
    immediate,
    strided,
)
from framework.trait.dtypes import Array, DType, Shape


class DeviceArray(StridedArray):
    """Unlike a CuPy array, it names its whole layout in one object, and may be a bare number.

    `word` is what a kernel gets: the first element's address, or an immediate number's bits.
    """

    __slots__ = ()

    @property
    def address(self) -> int:
        if self.layout.phase is None:
            raise TypeError("this array is a number on the host; pass it through `contiguous`")
        return self.word

    def as_cupy(self) -> Any:
        """A CuPy array over the same memory, for a hand-written kernel. It must be contiguous."""
        if not self.layout.is_contiguous:
            raise TypeError("only a contiguous array can go to CuPy; pass it through `contiguous`")
        cupy = importlib.import_module("cupy")
        index, stream = device.place()
        if cupy.cuda.get_current_stream().ptr != stream:  # it would not wait for our kernels
            device.current.synchronize()
        memory = cupy.cuda.UnownedMemory(self.word, self.layout.nbytes, self.memory, index)
        return cupy.ndarray(self.shape, self.dtype, cupy.cuda.MemoryPointer(memory, 0))

    @staticmethod
    def from_cupy(array: Any) -> DeviceArray:
        """A view of a CuPy array, which nobody may write to afterwards."""
        index, ours = device.place()
        if array.device.id != index:
            raise ValueError(
                f"the cuda backend runs on GPU {index}, and this array is on {array.device.id}"
            )
        stream = importlib.import_module("cupy").cuda.get_current_stream()
        if stream.ptr != ours:  # our kernels would not wait for it
            stream.synchronize()
        strides = [stride // array.itemsize for stride in array.strides]
        layout = strided(array.dtype, array.shape, strides, array.data.ptr % VECTOR_BYTES)
        return DeviceArray(layout, array.data.ptr, array)


def allocate(layout: Layout) -> DeviceArray:
    """A new array, for a layout that has no gaps."""
    memory = device.current.allocate(layout.nbytes)
    return DeviceArray(layout, memory.ptr, memory)


def empty(shape: Shape, dtype: DType) -> DeviceArray:
    return allocate(dense(dtype, shape))


def number(value: Array, shape: Shape = ()) -> DeviceArray:
    """An immediate array with the one element of `value` everywhere."""
    bits = int.from_bytes(value.tobytes(), "little")
    return DeviceArray(immediate(value.dtype, shape), bits, None)

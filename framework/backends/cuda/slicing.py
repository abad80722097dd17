"""The cuda kernels for the slicing ops."""

from __future__ import annotations

from framework.backends.cuda.runtime import views
from framework.backends.cuda.runtime.array import DeviceArray, empty
from framework.backends.cuda.runtime.copies import copy_into, filled
from framework.trait.backend import Backend


class SlicingKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _slice(self, x: DeviceArray, dim: int, start: int, stop: int, step: int) -> DeviceArray:
        return views.take(x, dim, start, len(range(start, stop, step)), step)

    def _split(self, x: DeviceArray, sizes: tuple[int, ...], dim: int) -> tuple[DeviceArray, ...]:
        return views.split(x, sizes, dim)

    def _unslice(self, x: DeviceArray, dim: int, start: int, step: int, size: int) -> DeviceArray:
        out = filled((*x.shape[:dim], size, *x.shape[dim + 1 :]), 0, x.dtype)
        copy_into(views.take(out, dim, start, x.shape[dim], step), x)
        return out

    def cat(self, tensors: list[DeviceArray], dim: int) -> DeviceArray:
        shape, size = tensors[0].shape, sum(x.shape[dim] for x in tensors)
        out, start = empty((*shape[:dim], size, *shape[dim + 1 :]), tensors[0].dtype), 0
        for x in tensors:
            copy_into(views.take(out, dim, start, x.shape[dim]), x)
            start += x.shape[dim]
        return out

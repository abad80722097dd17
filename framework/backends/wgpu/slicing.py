"""The wgpu kernels for the slicing ops."""

from __future__ import annotations

from framework.backends.wgpu.runtime import views
from framework.backends.wgpu.runtime.array import WgpuArray, empty
from framework.backends.wgpu.runtime.copies import copy_into, filled
from framework.trait.backend import Backend


class SlicingKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _slice(self, x: WgpuArray, dim: int, start: int, stop: int, step: int) -> WgpuArray:
        return views.take(x, dim, start, len(range(start, stop, step)), step)

    def _split(self, x: WgpuArray, sizes: tuple[int, ...], dim: int) -> tuple[WgpuArray, ...]:
        return views.split(x, sizes, dim)

    def _unslice(self, x: WgpuArray, dim: int, start: int, step: int, size: int) -> WgpuArray:
        out = filled((*x.shape[:dim], size, *x.shape[dim + 1 :]), 0, x.dtype)
        copy_into(views.take(out, dim, start, x.shape[dim], step), x)
        return out

    def cat(self, tensors: list[WgpuArray], dim: int) -> WgpuArray:
        shape, size = tensors[0].shape, sum(x.shape[dim] for x in tensors)
        out, start = empty((*shape[:dim], size, *shape[dim + 1 :]), tensors[0].dtype), 0
        for x in tensors:
            copy_into(views.take(out, dim, start, x.shape[dim]), x)
            start += x.shape[dim]
        return out

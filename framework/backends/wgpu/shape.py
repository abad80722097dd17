"""The wgpu kernels for the shape ops."""

from __future__ import annotations

from framework.backends.wgpu.runtime import views
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.trait.backend import Backend


class ShapeKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _expand(self, x: WgpuArray, size: tuple[int, ...]) -> WgpuArray:
        return views.expand(x, size)

    def _flip(self, x: WgpuArray, dims: tuple[int, ...]) -> WgpuArray:
        return views.flip(x, dims)

    def _permute(self, x: WgpuArray, dims: tuple[int, ...]) -> WgpuArray:
        return views.permute(x, dims)

    def _reshape(self, x: WgpuArray, shape: tuple[int, ...]) -> WgpuArray:
        return views.reshape(x, shape)

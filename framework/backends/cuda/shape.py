"""The cuda kernels for the shape ops."""

from __future__ import annotations

from framework.backends.cuda.runtime import views
from framework.backends.cuda.runtime.array import DeviceArray
from framework.trait.backend import Backend


class ShapeKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _expand(self, x: DeviceArray, size: tuple[int, ...]) -> DeviceArray:
        return views.expand(x, size)

    def _flip(self, x: DeviceArray, dims: tuple[int, ...]) -> DeviceArray:
        return views.flip(x, dims)

    def _permute(self, x: DeviceArray, dims: tuple[int, ...]) -> DeviceArray:
        return views.permute(x, dims)

    def _reshape(self, x: DeviceArray, shape: tuple[int, ...]) -> DeviceArray:
        return views.reshape(x, shape)

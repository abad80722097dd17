"""The cuda kernels for the pooling ops."""

from __future__ import annotations

from framework.backends.cuda.kernels import windows
from framework.backends.cuda.kernels.windows import Windows
from framework.backends.cuda.runtime.array import DeviceArray
from framework.trait.backend import Backend


class PoolingKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _max_pool(
        self,
        x: DeviceArray,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> tuple[DeviceArray, DeviceArray] | None:
        geometry = Windows(x.shape[-len(size) :], size, kernel_size, stride, padding, dilation)
        return windows.max_pool(x, geometry)

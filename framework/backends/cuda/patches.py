"""The cuda kernels for the patches ops."""

from __future__ import annotations

from framework.backends.cuda.kernels import windows
from framework.backends.cuda.kernels.windows import Windows
from framework.backends.cuda.runtime.array import DeviceArray
from framework.trait.backend import Backend


class PatchesKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _fold_patches(
        self,
        patches: DeviceArray,
        shape: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> DeviceArray:
        geometry = Windows(shape, patches.shape[3:], kernel_size, stride, padding, dilation)
        return windows.fold_patches(patches, geometry)

    def _patches(
        self,
        x: DeviceArray,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> DeviceArray:
        return windows.patches(
            x, Windows(x.shape[2:], size, kernel_size, stride, padding, dilation)
        )

"""The numba kernels for the patches ops."""

from __future__ import annotations

import numpy as np

from framework.backends.numba.loops import windows
from framework.backends.numba.loops.convolution import Convolution
from framework.backends.numba.runtime.elementwise import contiguous, store_as
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class PatchesKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _convolve(
        self,
        x: Array,
        weight: Array,
        size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
    ) -> Array | None:
        y_shape = (len(x), len(weight), *size)
        if 0 in x.shape + y_shape:
            return None
        products = Convolution(x.shape, weight.shape, y_shape, stride, padding, dilation, groups)
        return store_as(products.forward(x, weight), x.dtype)

    def _convolve_transposed(
        self,
        y: Array,
        weight: Array,
        shape: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
    ) -> Array | None:
        x_shape = (len(y), weight.shape[1] * groups, *shape)
        if 0 in x_shape + y.shape:
            return None
        products = Convolution(x_shape, weight.shape, y.shape, stride, padding, dilation, groups)
        return store_as(products.transposed(y, weight), y.dtype)

    def _convolve_weight(
        self,
        x: Array,
        y: Array,
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
    ) -> Array | None:
        if 0 in x.shape + y.shape:
            return None
        weight_shape = (y.shape[1], x.shape[1] // groups, *kernel_size)
        products = Convolution(x.shape, weight_shape, y.shape, stride, padding, dilation, groups)
        return store_as(products.weight(x, y), x.dtype)

    def _fold_patches(
        self,
        patches: Array,
        shape: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> Array:
        channels, taps, batch, *size = patches.shape
        runs = windows.runs_of(shape, tuple(size), kernel_size, stride, padding, dilation)
        rows = contiguous(patches).reshape(channels, taps, batch, len(runs), size[-1])
        x = np.zeros((batch, channels, *shape), rows.dtype)
        windows.by_plane(windows.fold, windows.planes_of(x), rows, runs, stride[-1])
        return store_as(x, patches.dtype)

    def _patches(
        self,
        x: Array,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> Array:
        planes = windows.planes_of(x)
        runs = windows.runs_of(x.shape[2:], size, kernel_size, stride, padding, dilation)
        patches = np.empty((x.shape[1], runs.shape[1], len(x), len(runs), size[-1]), planes.dtype)
        windows.by_plane(windows.unfold, planes, patches, runs, stride[-1])
        return store_as(patches, x.dtype).reshape(*patches.shape[:3], *size)

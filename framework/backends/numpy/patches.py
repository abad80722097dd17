"""The numpy kernels for the patches ops."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

import numpy as np

from framework.backends.numpy.runtime.kernel import kernel
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, Shape
from framework.trait.windows import inside

Index = tuple[slice, ...]


def _taps(
    shape: Shape, size: Shape, kernel_size: Shape, stride: Shape, padding: Shape, dilation: Shape
) -> Iterator[tuple[Index, Index]]:
    """For each tap, the windows in which it reads no padding, and the places that it reads."""
    for offsets in itertools.product(*map(range, kernel_size)):
        windows, places = [slice(None)] * 2, [slice(None)] * 2
        for axis, step in enumerate(stride):
            origin = offsets[axis] * dilation[axis] - padding[axis]
            run = inside(origin, step, size[axis], shape[axis])
            windows.append(slice(run.start, run.stop))
            places.append(slice(origin + run.start * step, origin + run.stop * step, step))
        yield tuple(windows), tuple(places)


class PatchesKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @kernel
    def _fold_patches(
        self,
        patches: Array,
        shape: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> Array:
        x = np.zeros((patches.shape[2], len(patches), *shape), patches.dtype)
        taps = _taps(shape, patches.shape[3:], kernel_size, stride, padding, dilation)
        for tap, (windows, places) in enumerate(taps):
            x[places] += patches[:, tap][windows].swapaxes(0, 1)
        return x

    def _patches(
        self,
        x: Array,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> Array:
        patches = np.zeros((x.shape[1], math.prod(kernel_size), len(x), *size), x.dtype)
        taps = _taps(x.shape[2:], size, kernel_size, stride, padding, dilation)
        for tap, (windows, places) in enumerate(taps):
            patches[:, tap][windows] = x[places].swapaxes(0, 1)
        return patches

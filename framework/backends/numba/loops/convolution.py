"""Convolutions as BLAS products over patches, which are made a cacheful at a time."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

import numpy as np

from framework.backends.numba.loops import windows
from framework.backends.numba.runtime.elementwise import contiguous
from framework.backends.numba.runtime.threads import parallel_for
from framework.trait.dtypes import Array, Shape

_BLOCK_ELEMENTS = 1 << 19
# With fewer columns than this, BLAS spends its time on packing the weight.
_LEAST_COLUMNS = 1024

Block = tuple[slice, slice, Array]  # some samples, some rows, and room for their patches


class Convolution:
    """The three products between an input `x`, a `weight` and a result `y`, none of them empty."""

    def __init__(
        self,
        x_shape: Shape,
        weight_shape: Shape,
        y_shape: Shape,
        stride: Shape,
        padding: Shape,
        dilation: Shape,
        groups: int,
    ) -> None:
        self.x_shape, self.weight_shape, self.y_shape = x_shape, weight_shape, y_shape
        self.groups, self.step = groups, stride[-1]
        self.runs = windows.runs_of(
            x_shape[2:], y_shape[2:], weight_shape[2:], stride, padding, dilation
        )
        self.rows_shape = (*y_shape[:2], len(self.runs), y_shape[-1])
        self.filters_shape = (groups, weight_shape[0] // groups, math.prod(weight_shape[1:]))

    @np.errstate(all="ignore")
    def forward(self, x: Array, weight: Array) -> Array:
        x, filters = windows.planes_of(x), contiguous(weight).reshape(self.filters_shape)
        if self._is_planewise(filters):
            y = np.zeros(self.rows_shape, x.dtype)
            self._planewise(windows.filter_planes, x, y, filters)
            return y.reshape(self.y_shape)
        y = np.empty(self.rows_shape, x.dtype)
        for samples, rows, patches in self._blocks(x):
            windows.by_plane(windows.unfold, x[samples], patches, self.runs[rows], self.step)
            target = y[samples, :, rows].swapaxes(0, 1)
            if target.shape[1] == 1:  # BLAS can write one sample in place
                np.matmul(filters, self._columns(patches), out=self._rows(target))
            else:
                target[...] = (filters @ self._columns(patches)).reshape(target.shape)
        return y.reshape(self.y_shape)

    @np.errstate(all="ignore")
    def transposed(self, y: Array, weight: Array) -> Array:
        y = contiguous(y).reshape(self.rows_shape)
        filters = contiguous(weight).reshape(self.filters_shape)
        x = windows.planes_of(np.zeros(self.x_shape, y.dtype))
        if self._is_planewise(filters):
            self._planewise(windows.spread_planes, x, y, filters)
            return x.reshape(self.x_shape)
        for samples, rows, patches in self._blocks(x):
            source = self._rows(y[samples, :, rows].swapaxes(0, 1))
            np.matmul(filters.mT, source, out=self._columns(patches))
            windows.by_plane(windows.fold, x[samples], patches, self.runs[rows], self.step)
        return x.reshape(self.x_shape)

    @np.errstate(all="ignore")
    def weight(self, x: Array, y: Array) -> Array:
        x, y = windows.planes_of(x), contiguous(y).reshape(self.rows_shape)
        filters = np.zeros(self.filters_shape, x.dtype)
        for samples, rows, patches in self._blocks(x):
            windows.by_plane(windows.unfold, x[samples], patches, self.runs[rows], self.step)
            filters += self._rows(y[samples, :, rows].swapaxes(0, 1)) @ self._columns(patches).mT
        return filters.reshape(self.weight_shape)

    def _is_planewise(self, filters: Array) -> bool:
        """With one channel a group, patches cost more than the product.

        Those loops skip the padding, and so would lose the NaN of an infinite weight times 0.
        """
        return self.x_shape[1] == self.y_shape[1] == self.groups and bool(
            np.isfinite(filters).all()
        )

    def _planewise(self, loop: Callable[..., None], x: Array, y: Array, filters: Array) -> None:
        taps = filters.reshape(self.groups, -1)
        cost = y[0, 0].size * taps.shape[1]
        parallel_for(loop, len(x) * self.groups, cost, x, y, taps, self.runs, self.step)

    def _columns(self, patches: Array) -> Array:
        return patches.reshape(self.groups, self.filters_shape[2], -1)

    def _rows(self, y: Array) -> Array:
        """A block of `y`, channels first, as matrices. For one sample this is a view."""
        return y.reshape(*self.filters_shape[:2], -1)

    def _blocks(self, x: Array) -> Iterator[Block]:
        """Several whole samples at a time, or some rows of one."""
        (batch, _, rows, width), channels, taps = self.rows_shape, x.shape[1], self.runs.shape[1]
        columns = max(_BLOCK_ELEMENTS // (channels * taps), _LEAST_COLUMNS)
        row_step = min(max(columns // width, 1), rows)
        sample_step = min(max(columns // (rows * width), 1), batch)
        room = np.empty(channels * taps * sample_step * row_step * width, x.dtype)
        for sample in range(0, batch, sample_step):
            for row in range(0, rows, row_step):
                counts = min(sample_step, batch - sample), min(row_step, rows - row)
                shape = (channels, taps, *counts, width)
                patches = room[: math.prod(shape)].reshape(shape)
                yield slice(sample, sample + sample_step), slice(row, row + row_step), patches

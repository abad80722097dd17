"""The numpy kernels for the slicing ops."""

from __future__ import annotations

from itertools import accumulate, pairwise

import numpy as np

from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class SlicingKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    def _slice(self, x: Array, dim: int, start: int, stop: int, step: int) -> Array:
        return x[(slice(None),) * dim + (slice(start, stop, step),)]

    def _split(self, x: Array, sizes: tuple[int, ...], dim: int) -> tuple[Array, ...]:
        bounds = pairwise(accumulate(sizes, initial=0))
        return tuple([self._slice(x, dim, start, stop, 1) for start, stop in bounds])

    def _unslice(self, x: Array, dim: int, start: int, step: int, size: int) -> Array:
        result = np.zeros((*x.shape[:dim], size, *x.shape[dim + 1 :]), x.dtype)
        self._slice(result, dim, start, start + x.shape[dim] * step, step)[...] = x
        return result

    def cat(self, tensors: list[Array], dim: int) -> Array:
        return np.concatenate(tensors, dim)

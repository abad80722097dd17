"""The numba kernels for the slicing ops."""

from __future__ import annotations

import numpy as np

from framework.backends.numba.loops.copying import copy_into
from framework.backends.numba.runtime import pool
from framework.backends.numba.runtime.threads import THREADED_SIZE
from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.registry import get_backend


class SlicingKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _slice(self, x: Array, dim: int, start: int, stop: int, step: int) -> Array:
        result: Array = get_backend("numpy")._slice(x, dim, start, stop, step)
        return result

    def _split(self, x: Array, sizes: tuple[int, ...], dim: int) -> tuple[Array, ...]:
        result: tuple[Array, ...] = get_backend("numpy")._split(x, sizes, dim)
        return result

    def _unslice(self, x: Array, dim: int, start: int, step: int, size: int) -> Array:
        result: Array = get_backend("numpy")._unslice(x, dim, start, step, size)
        return result

    def cat(self, tensors: list[Array], dim: int) -> Array:
        if sum([x.size for x in tensors]) < len(tensors) * THREADED_SIZE // 4:
            return np.concatenate(tensors, dim)  # pieces too small to pay for a call each
        first, sizes = tensors[0], tuple([x.shape[dim] for x in tensors])
        out = pool.empty((*first.shape[:dim], sum(sizes), *first.shape[dim + 1 :]), first.dtype)
        for place, x in zip(self._split(out, sizes, dim), tensors, strict=True):
            copy_into(place, x)
        return out

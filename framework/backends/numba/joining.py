"""The numba kernels for the joining ops."""

from __future__ import annotations

import numpy as np

from framework.backends.numba.loops.copying import copy_into
from framework.backends.numba.runtime import pool
from framework.backends.numba.runtime.threads import THREADED_SIZE
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class JoiningKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def cat(self, tensors: list[Array], dim: int) -> Array:
        if sum([x.size for x in tensors]) < len(tensors) * THREADED_SIZE // 4:
            return np.concatenate(tensors, dim)  # pieces too small to pay for a call each
        first, sizes = tensors[0], tuple([x.shape[dim] for x in tensors])
        out = pool.empty((*first.shape[:dim], sum(sizes), *first.shape[dim + 1 :]), first.dtype)
        for place, x in zip(self._split(out, sizes, dim), tensors, strict=True):
            copy_into(place, x)
        return out

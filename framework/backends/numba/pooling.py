"""The numba kernels for the pooling ops."""

from __future__ import annotations

import math

from framework.backends.numba.loops import windows
from framework.backends.numba.runtime import pool
from framework.backends.numba.runtime.elementwise import contiguous, store_as
from framework.backends.numba.runtime.threads import parallel_for
from framework.trait.backend import Backend
from framework.trait.dtypes import DTYPES, Array


class PoolingKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _max_pool(
        self,
        x: Array,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> tuple[Array, Array] | None:
        leading, shape = x.shape[: -len(size)], x.shape[-len(size) :]
        planes = contiguous(x).reshape(math.prod(leading), math.prod(shape))
        runs = windows.runs_of(shape, size, kernel_size, stride, padding, dilation)
        values = pool.empty((len(planes), len(runs), size[-1]), planes.dtype)
        indices = pool.empty(values.shape, DTYPES["int64"])
        cost = math.prod(size) * math.prod(kernel_size)
        parallel_for(windows.maxima, len(planes), cost, planes, values, indices, runs, stride[-1])
        return store_as(values, x.dtype).reshape(leading + size), indices.reshape(leading + size)

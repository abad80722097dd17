"""The numba kernels for the softmaxes ops."""

from __future__ import annotations

from framework.backends.numba.loops import softmax as loops
from framework.backends.numba.runtime.elementwise import store_as
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, DType


class SoftmaxesKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _log_softmax_backward(self, slope: Array, result: Array, dim: int) -> Array | None:
        return loops.along_rows(loops.log_softmax_backward_rows, [slope, result], dim)

    def _softmax_backward(self, slope: Array, result: Array, dim: int) -> Array | None:
        return loops.along_rows(loops.softmax_backward_rows, [slope, result], dim)

    def log_softmax(self, x: Array, dim: int, dtype: DType) -> Array | None:
        return loops.along_rows(loops.log_softmax_rows, [store_as(x, dtype)], dim)

    def softmax(self, x: Array, dim: int, dtype: DType) -> Array | None:
        return loops.along_rows(loops.softmax_rows, [store_as(x, dtype)], dim)

"""The numba kernels for the layers ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.numba import vmath
from framework.backends.numba.loops import products
from framework.backends.numba.runtime.elementwise import contiguous, elementwise
from framework.backends.numba.runtime.threads import THREADED_SIZE
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, is_narrow

_FEW_ROWS = 256  # that may be added up in order without losing accuracy


@elementwise
def _drop_scalar(x: float, kept: bool, scale: float) -> float:
    real = type(x)
    return vmath.where(kept, x * scale, real(0))


class LayersKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _bias_backward(self, slope: Array) -> Array | None:
        rows = math.prod(slope.shape[:-1])
        if is_narrow(slope.dtype) or rows > _FEW_ROWS or slope.size >= THREADED_SIZE:
            return None
        # So little work takes less time than it takes `sum` to plan its blocks.
        with np.errstate(all="ignore"):
            total: Array = np.add.reduce(contiguous(slope).reshape(rows, slope.shape[-1]))
        return total

    def _drop(self, x: Array, kept: Array, scale: float) -> Array:
        return _drop_scalar(x, kept, scale)

    def linear(self, x: Array, weight: Array, bias: Array | None) -> Array | None:
        if weight.ndim != 2 or not x.size or (bias is not None and bias.shape != weight.shape[:1]):
            return None
        rows = self._reshape(x, (x.size // x.shape[-1], x.shape[-1]))
        if products.is_worthwhile(rows, weight.T):
            y = products.matmul(rows, weight.T, bias)
        elif bias is not None and is_narrow(x.dtype):
            return None  # the body rounds once
        else:
            y = self._matmul(rows, weight, False, True)
            y = y if bias is None else self._add(y, bias)
        return y.reshape(*x.shape[:-1], len(weight))

"""The numba kernels for the layers ops."""

from __future__ import annotations

from framework.backends.numba import vmath
from framework.backends.numba.loops import products
from framework.backends.numba.runtime.elementwise import elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def _drop_scalar(x: float, kept: bool, scale: float) -> float:
    real = type(x)
    return vmath.where(kept, x * scale, x * real(0))


class LayersKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _drop(self, x: Array, kept: Array, scale: float) -> Array:
        return _drop_scalar(x, kept, scale)

    def linear(self, x: Array, weight: Array, bias: Array | None) -> Array | None:
        if weight.ndim != 2 or not x.size or (bias is not None and bias.shape != weight.shape[:1]):
            return None
        rows = self._reshape(x, (x.size // x.shape[-1], x.shape[-1]))
        if products.is_worthwhile(rows, weight.T):
            y = products.matmul(rows, weight.T, bias)
        else:
            y = self._matmul(rows, weight, False, True)
            y = y if bias is None else self._add(y, bias)
        return y.reshape(*x.shape[:-1], len(weight))

"""The numba kernels for the normalization ops."""

from __future__ import annotations

from framework.backends.numba.loops.layer_norm import (
    as_row,
    layer_norm_backward_rows,
    layer_norm_rows,
)
from framework.backends.numba.loops.rows import map_rows
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class NormalizationKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _layer_norm_backward(self, slope: Array, x: Array, rank: int, eps: float) -> Array | None:
        return map_rows(layer_norm_backward_rows, [slope, x], x.ndim - rank, eps)

    def layer_norm(
        self,
        x: Array,
        normalized_shape: tuple[int, ...],
        weight: Array | None,
        bias: Array | None,
        eps: float,
    ) -> Array | None:
        affine = as_row(weight, x.dtype), as_row(bias, x.dtype)
        return map_rows(layer_norm_rows, [x], x.ndim - len(normalized_shape), *affine, eps)

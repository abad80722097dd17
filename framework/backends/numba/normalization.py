"""The numba kernels for the normalization ops."""

from __future__ import annotations

from framework.backends.numba.loops.layer_norm import layer_norm, layer_norm_backward
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class NormalizationKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _layer_norm_backward(
        self, slope: Array, x: Array, rank: int, eps: float, weight: Array | None
    ) -> tuple[Array, Array, Array] | None:
        return layer_norm_backward(slope, x, rank, eps, weight) if x.size else None

    def layer_norm(
        self,
        x: Array,
        normalized_shape: tuple[int, ...],
        weight: Array | None,
        bias: Array | None,
        eps: float,
    ) -> Array | None:
        return layer_norm(x, len(normalized_shape), weight, bias, eps) if x.size else None

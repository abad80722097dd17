"""The numba kernels for the batch statistics ops."""

from __future__ import annotations

from framework.backends.numba.loops.batch_norm import batch_norm, batch_norm_backward, suits
from framework.backends.numba.runtime.elementwise import elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def _rescale_scalar(x: float, centre: float, scale: float, shift: float) -> float:
    return (x - centre) * scale + shift


class BatchStatisticsKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _batch_norm(
        self, x: Array, eps: float, weight: Array | None, bias: Array | None
    ) -> tuple[Array, Array, Array] | None:
        return batch_norm(x, eps, weight, bias) if suits(x) else None

    def _batch_norm_backward(
        self,
        slope: Array,
        mean_slope: Array,
        variance_slope: Array,
        x: Array,
        eps: float,
        weight: Array | None,
    ) -> tuple[Array, Array, Array] | None:
        if not suits(x):
            return None
        return batch_norm_backward(slope, mean_slope, variance_slope, x, eps, weight)

    def _rescale(self, x: Array, centre: Array, scale: Array, shift: Array) -> Array:
        return _rescale_scalar(x, centre, scale, shift)

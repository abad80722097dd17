"""The cuda kernels for the normalization ops."""

from __future__ import annotations

from framework.backends.cuda.kernels import rows
from framework.backends.cuda.runtime.array import DeviceArray
from framework.trait.backend import Backend


class NormalizationKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _layer_norm_backward(
        self, slope: DeviceArray, x: DeviceArray, rank: int, eps: float, weight: DeviceArray | None
    ) -> tuple[DeviceArray, DeviceArray, DeviceArray] | None:
        return rows.layer_norm_backward(slope, x, rank, eps, weight)

    def layer_norm(
        self,
        x: DeviceArray,
        normalized_shape: tuple[int, ...],
        weight: DeviceArray | None,
        bias: DeviceArray | None,
        eps: float,
    ) -> DeviceArray | None:
        return rows.layer_norm(x, len(normalized_shape), weight, bias, eps)

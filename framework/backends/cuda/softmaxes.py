"""The cuda kernels for the softmaxes ops."""

from __future__ import annotations

from framework.backends.cuda.kernels import rows
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.copies import convert
from framework.trait.backend import Backend
from framework.trait.dtypes import DType


class SoftmaxesKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _log_softmax_backward(
        self, slope: DeviceArray, result: DeviceArray, dim: int
    ) -> DeviceArray | None:
        return rows.along("softmax_backward", True, dim, slope, result)

    def _softmax_backward(
        self, slope: DeviceArray, result: DeviceArray, dim: int
    ) -> DeviceArray | None:
        return rows.along("softmax_backward", False, dim, slope, result)

    def log_softmax(self, x: DeviceArray, dim: int, dtype: DType) -> DeviceArray | None:
        return rows.along("softmax", True, dim, convert(x, dtype))

    def softmax(self, x: DeviceArray, dim: int, dtype: DType) -> DeviceArray | None:
        return rows.along("softmax", False, dim, convert(x, dtype))

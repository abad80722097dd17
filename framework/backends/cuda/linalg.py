"""The cuda kernels for the linalg ops."""

from __future__ import annotations

from framework.backends.cuda.kernels.matmul import matmul
from framework.backends.cuda.runtime.array import DeviceArray
from framework.trait.backend import Backend


class LinalgKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _matmul(
        self, a: DeviceArray, b: DeviceArray, transpose_a: bool, transpose_b: bool
    ) -> DeviceArray:
        return matmul(a, b, transpose_a, transpose_b)

"""The cuda kernels for the classification ops."""

from __future__ import annotations

from typing import Literal

from framework.backends.cuda.kernels import cross_entropy
from framework.backends.cuda.runtime.array import DeviceArray
from framework.trait.backend import Backend


class ClassificationKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _cross_entropy(
        self,
        x: DeviceArray,
        labels: DeviceArray,
        ignore_index: int,
        reduction: Literal["none", "mean", "sum"],
    ) -> DeviceArray | None:
        return cross_entropy.forward(x, labels, ignore_index, reduction)

    def _cross_entropy_backward(
        self,
        slope: DeviceArray,
        x: DeviceArray,
        labels: DeviceArray,
        ignore_index: int,
        reduction: Literal["none", "mean", "sum"],
    ) -> DeviceArray | None:
        return cross_entropy.backward(slope, x, labels, ignore_index, reduction)

"""The numba kernels for the classification ops."""

from __future__ import annotations

from typing import Literal

from framework.backends.numba.loops.cross_entropy import cross_entropy, cross_entropy_backward
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class ClassificationKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _cross_entropy(
        self, x: Array, labels: Array, ignore_index: int, reduction: Literal["none", "mean", "sum"]
    ) -> Array | None:
        return cross_entropy(x, labels, ignore_index, reduction)

    def _cross_entropy_backward(
        self,
        slope: Array,
        x: Array,
        labels: Array,
        ignore_index: int,
        reduction: Literal["none", "mean", "sum"],
    ) -> Array | None:
        return cross_entropy_backward(slope, x, labels, ignore_index, reduction)

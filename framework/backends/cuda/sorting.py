"""The cuda kernels for the sorting ops."""

from __future__ import annotations

from framework.backends.cuda.kernels.sorting import sort
from framework.backends.cuda.runtime import views
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.copies import copy
from framework.trait.backend import Backend


class SortingKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _argsort(self, x: DeviceArray, dim: int, descending: bool, count: int) -> DeviceArray:
        last = x.ndim - 1
        _, order = sort(views.move_axis(x, dim, last), descending)
        if count < x.shape[dim]:  # a view would keep all the rest alive
            order = copy(views.take(order, last, 0, count))
        return views.move_axis(order, last, dim)

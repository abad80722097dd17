"""The cuda kernels for the joining ops."""

from __future__ import annotations

from framework.backends.cuda.runtime import views
from framework.backends.cuda.runtime.array import DeviceArray, empty
from framework.backends.cuda.runtime.copies import copy_into
from framework.trait.backend import Backend


class JoiningKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def cat(self, tensors: list[DeviceArray], dim: int) -> DeviceArray:
        shape, size = tensors[0].shape, sum(x.shape[dim] for x in tensors)
        out, start = empty((*shape[:dim], size, *shape[dim + 1 :]), tensors[0].dtype), 0
        for x in tensors:
            copy_into(views.take(out, dim, start, x.shape[dim]), x)
            start += x.shape[dim]
        return out

"""What the backends whose primitive is a NumPy array have in common."""

from __future__ import annotations

from operator import attrgetter
from typing import Any

from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class HostStorage(Backend[Array]):
    """Storage in NumPy arrays, with any strides. It has no kernels."""

    def from_host(self, array: Array) -> Array:
        return array

    def to_host(self, x: Array) -> Array:
        return x

    # Every Tensor asks for both, and these cost a third of what methods do.
    shape_of: Any = attrgetter("shape")
    dtype_of: Any = attrgetter("dtype")

"""The numpy kernels for the joining ops."""

from __future__ import annotations

import numpy as np

from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class JoiningKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    def cat(self, tensors: list[Array], dim: int) -> Array:
        return np.concatenate(tensors, dim)

"""The numpy kernels for the indexing ops."""

from __future__ import annotations

import numpy as np

from framework.backends.numpy.runtime.kernel import Values, elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class IndexingKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @elementwise
    def masked_fill(self, x: Array, mask: Array, value: Array) -> Values:
        return np.where(mask, value, x)

"""The numpy kernels for the attention ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.numpy.runtime.kernel import Values, elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class AttentionKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @elementwise
    def _masked_scores(self, scores: Array, mask: Array, hidden: Array) -> Values:
        return np.where(hidden, 0, np.where(mask == -math.inf, -math.inf, scores + mask))

"""The numpy kernels for the linalg ops."""

from __future__ import annotations

import numpy as np

from framework.backends.numpy.runtime.kernel import Values, kernel
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


def _for_blas(x: Array) -> Array:
    """NumPy may use a plain loop for matrices that are reversed, expanded or stepped through."""
    short, long = sorted(x.strides[-2:])
    return x if short == x.itemsize and long >= short * min(x.shape[-2:]) else x.copy()


class LinalgKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @kernel
    def _matmul(self, a: Array, b: Array, transpose_a: bool, transpose_b: bool) -> Values:
        a, b = _for_blas(a), _for_blas(b)
        return np.matmul(a.mT if transpose_a else a, b.mT if transpose_b else b)

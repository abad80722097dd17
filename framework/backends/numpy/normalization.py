"""The numpy kernels for the normalization ops."""

from __future__ import annotations

from framework.backends.numpy.runtime.kernel import Values, elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class NormalizationKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @elementwise
    def _rescale(self, x: Array, centre: Array, scale: Array, shift: Array) -> Values:
        return (x - centre) * scale + shift

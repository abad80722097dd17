"""The trait's methods for the normalization ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class NormalizationOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("composite", results=3)
    def _batch_norm(
        self, x: P, eps: float, weight: P | None, bias: P | None
    ) -> tuple[P, P, P] | None:
        """Each channel (axis 1) standardised, scaled and shifted; its mean; and its biased variance.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite", results=3)
    def _batch_norm_backward(
        self, slope: P, mean_slope: P, variance_slope: P, x: P, eps: float, weight: P | None
    ) -> tuple[P, P, P] | None:
        """The gradients of the input, weight and bias of `_batch_norm`, from those of its results.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite", results=3)
    def _layer_norm_backward(
        self, slope: P, x: P, rank: int, eps: float, weight: P | None
    ) -> tuple[P, P, P] | None:
        """The gradients of the input, weight and bias of a `layer_norm` over the last `rank` axes.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _rescale(self, x: P, centre: P, scale: P, shift: P) -> P:
        """`x` standardised with known statistics, in one pass."""

    @op_record("composite")
    def layer_norm(
        self, x: P, normalized_shape: tuple[int, ...], weight: P | None, bias: P | None, eps: float
    ) -> P | None:
        """`x` brought to mean 0 and variance 1 over its last axes, then scaled and shifted.

        None leaves the work to the API function's body.
        """
        return None

"""The trait's methods for the layers ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class LayersOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("composite")
    def _bias_backward(self, slope: P) -> P | None:
        """The gradient of a vector that was added to every row: the sum over all axes but the last.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _drop(self, x: P, kept: P, scale: float) -> P:
        """`x` times `scale` where `kept`, and 0 elsewhere."""

    @op_record("composite")
    def linear(self, x: P, weight: P, bias: P | None) -> P | None:
        """`x @ weight.T + bias`, for a weight of shape `(out_features, in_features)`.

        None leaves the work to the API function's body.
        """
        return None

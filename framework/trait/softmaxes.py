"""The trait's methods for the softmaxes ops."""

from __future__ import annotations

from framework.trait.backend import Backend, P
from framework.trait.dtypes import DType
from framework.trait.records import op_record


class SoftmaxesOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("composite", batching="leading", axes=(2,))
    def _log_softmax_backward(self, slope: P, result: P, dim: int) -> P | None:
        """The gradient of the input of `log_softmax`, from its result and that result's gradient.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite", batching="leading", axes=(2,))
    def _softmax_backward(self, slope: P, result: P, dim: int) -> P | None:
        """The gradient of the input of `softmax`, from its result and that result's gradient.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite", batching="leading", axes=(1,))
    def log_softmax(self, x: P, dim: int, dtype: DType) -> P | None:
        """The logarithm of `softmax`, which stays accurate where that rounds to 0.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite", batching="leading", axes=(1,))
    def softmax(self, x: P, dim: int, dtype: DType) -> P | None:
        """`exp(x)`, scaled to sum to 1 along `dim`.

        None leaves the work to the API function's body.
        """
        return None

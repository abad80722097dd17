"""The trait's methods for the linalg ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class LinalgOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("composite")
    def _bias_backward(self, slope: P) -> P | None:
        """The gradient of a vector that was added to every row: the sum over all axes but the last.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("loops", batching="leading")
    @abstractmethod
    def _distances(self, x1: P, x2: P, p: float) -> P:
        """The `p`-norm of each row of `x1` less each row of `x2`. Where it has no slope, the gradient is 0."""

    @op_record("custom", batching="leading")
    @abstractmethod
    def _matmul(self, a: P, b: P, transpose_a: bool, transpose_b: bool) -> P:
        """The products of two stacks of matrices, which broadcast. Either may be read transposed."""

    @op_record("composite")
    def _power_norm(
        self, x: P, ord: float, dim: tuple[int, ...], keepdim: bool, factor: float
    ) -> P | None:
        """`factor * sum(abs(x) ** ord) ** (1 / ord)` along `dim`, for `x` of any magnitude.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("reduction", batching="broadcast", axes=(3,))
    @abstractmethod
    def _power_sum(self, x: P, unit: P, ord: float, dim: tuple[int, ...], keepdim: bool) -> P:
        """`sum(abs(x / unit) ** ord) ** (1 / ord)` along `dim`."""

    @op_record("composite")
    def linear(self, x: P, weight: P, bias: P | None) -> P | None:
        """`x @ weight.T + bias`, for a weight of shape `(out_features, in_features)`.

        None leaves the work to the API function's body.
        """
        return None

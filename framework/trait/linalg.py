"""The trait's methods for the linalg ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class LinalgOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("loops", batching="leading")
    @abstractmethod
    def _distances(self, x1: P, x2: P, p: float) -> P:
        """The `p`-norm of each row of `x1` less each row of `x2`. Where it has no slope, the gradient is 0."""

    @op_record("custom", batching="leading")
    @abstractmethod
    def _matmul(self, a: P, b: P, transpose_a: bool, transpose_b: bool) -> P:
        """The products of two stacks of matrices, which broadcast. Either may be read transposed."""

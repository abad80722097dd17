"""The trait's methods for the factorization ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class FactorizationOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("custom", results=2, batching="leading")
    @abstractmethod
    def _cholesky(self, x: P) -> tuple[P, P]:
        """Each matrix's lower factor, and which are not positive definite. Their factor is NaN."""

    @op_record("custom", batching="leading")
    @abstractmethod
    def _cofactors(self, x: P) -> P:
        """The signed minors of each matrix, which are the gradient of its determinant; NaN unless it is finite."""

    @op_record("custom", results=2, batching="leading")
    @abstractmethod
    def _qr(self, x: P, complete: bool) -> tuple[P, P]:
        """The factors of each matrix by Householder reflections. If `complete`, the first is square."""

    @op_record("custom", results=2, batching="leading")
    @abstractmethod
    def _solve(self, a: P, b: P) -> tuple[P, P]:
        """The `x` with `a @ x == b`, and which matrices of `a` are singular. Their `x` is NaN."""

    @op_record("custom", batching="leading")
    @abstractmethod
    def det(self, x: P) -> P:
        """The determinant of each matrix. Its derivatives are right at singular matrices too."""

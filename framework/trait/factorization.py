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
    def _eigh(self, x: P) -> tuple[P, P]:
        """The rising eigenvalues and the eigenvectors of each symmetric matrix, from its lower triangle."""

    @op_record("custom", results=2, batching="leading")
    @abstractmethod
    def _qr(self, x: P, complete: bool) -> tuple[P, P]:
        """The factors of each matrix by Householder reflections. If `complete`, the first is square."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _ratio_or_zero(self, x: P, y: P) -> P:
        """`x / y`, but 0 for 0 / 0: a gradient that is not asked for needs no gap between two values."""

    @op_record("custom", results=2, batching="leading")
    @abstractmethod
    def _slogdet(self, x: P) -> tuple[P, P]:
        """The sign of each determinant and the logarithm of its magnitude. Both are NaN for a matrix that is not finite."""

    @op_record("custom", results=2, batching="leading")
    @abstractmethod
    def _solve(self, a: P, b: P) -> tuple[P, P]:
        """The `x` with `a @ x == b`, and which matrices of `a` are singular. Their `x` is NaN."""

    @op_record("loops", batching="leading")
    @abstractmethod
    def _substitute(self, a: P, b: P, unit: bool) -> P:
        """The solution for the lower triangle of `a`, with ones on its diagonal if `unit`."""

    @op_record("custom", results=3, batching="leading")
    @abstractmethod
    def _svd(self, x: P) -> tuple[P, P, P]:
        """The reduced singular value decomposition of each matrix."""

    @op_record("custom", batching="leading")
    @abstractmethod
    def det(self, x: P) -> P:
        """The determinant of each matrix. Its derivatives are right at singular matrices too."""

    @op_record("composite")
    def pinv(self, x: P, atol: float | None, rtol: float | None) -> P | None:
        """The pseudo-inverse of each matrix.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite", results=2)
    def slogdet(self, x: P) -> tuple[P, P] | None:
        """The sign of each square matrix's determinant, and the logarithm of its magnitude: 0 and -inf if it is singular.

        None leaves the work to the API function's body.
        """
        return None

"""The trait's methods for the reduction ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class ReductionOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def _count_true(self, mask: P, dim: tuple[int, ...], keepdim: bool) -> P:
        """How many elements along `dim` are true, without a wide copy of the mask."""

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def _extreme_backward(self, slope: P, chosen: P, ties: P) -> P:
        """The gradient of the input of `amax` or `amin`: an equal share for each chosen element."""

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def _mean(self, x: P, dim: tuple[int, ...], keepdim: bool, shrink: float) -> P:
        """The mean along `dim`. The terms are multiplied by `shrink` while they are added up."""

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def _square_sum(
        self, x: P, dim: tuple[int, ...], keepdim: bool, divisor: float, shrink: float
    ) -> P:
        """The sum of squares along `dim` over `divisor`. `x` is multiplied by `shrink` before it is squared."""

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def _unit_scale(self, x: P, dim: tuple[int, ...], keepdim: bool, least: float) -> P:
        """The power of two that brings the largest magnitude along `dim`, or `least` if larger, near 1."""

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def all(self, x: P, dim: tuple[int, ...], keepdim: bool) -> P:
        """Whether every element along `dim` is true, or not zero."""

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def amax(self, x: P, dim: tuple[int, ...], keepdim: bool) -> P:
        """The largest value along `dim`, or NaN if there is one. Ties share the gradient."""

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def amin(self, x: P, dim: tuple[int, ...], keepdim: bool) -> P:
        """The smallest value along `dim`, or NaN if there is one. Ties share the gradient."""

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def any(self, x: P, dim: tuple[int, ...], keepdim: bool) -> P:
        """Whether any element along `dim` is true, or not zero."""

    @op_record("composite")
    def argmax(self, x: P, dim: int | None, keepdim: bool) -> P | None:
        """The position of the first largest value along `dim`, or of the first NaN.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite")
    def argmin(self, x: P, dim: int | None, keepdim: bool) -> P | None:
        """The position of the first smallest value along `dim`, or of the first NaN.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def logsumexp(self, x: P, dim: tuple[int, ...], keepdim: bool) -> P:
        """`log(sum(exp(x)))` along `dim`, without overflow on the way."""

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def prod(self, x: P, dim: tuple[int, ...], keepdim: bool) -> P:
        """The product along `dim`. That of Int or Bool is int64."""

    @op_record("reduction", batching="broadcast", axes=(1,))
    @abstractmethod
    def sum(self, x: P, dim: tuple[int, ...], keepdim: bool) -> P:
        """The sum along `dim`. That of Int or Bool is int64."""

"""The trait's methods for the reduction ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class ReductionOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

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

"""The trait's methods for the sorting ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class SortingOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("custom", batching="leading", axes=(1,))
    @abstractmethod
    def _argsort(self, x: P, dim: int, descending: bool, count: int) -> P:
        """The first `count` of the positions that put `x` in order along `dim`."""

    @op_record("composite")
    def _bisect(self, rows: P, values: P, right: bool) -> P | None:
        """For each row of `values`, how many elements of that sorted row come before each value.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("loops", batching="leading", shared={0: 2, 1: 2})
    @abstractmethod
    def _bisect_floats(self, rows: P, values: P, steps: int, right: bool) -> P:
        """`_bisect` of Floats, in rows that are shorter than `2 ** steps`."""

    @op_record("loops", batching="leading", shared={0: 2, 1: 2})
    @abstractmethod
    def _bisect_ints(self, rows: P, values: P, steps: int, right: bool) -> P:
        """`_bisect` of Ints, in rows that are shorter than `2 ** steps`."""

"""The trait's methods for the indexing ops."""

from __future__ import annotations

from abc import abstractmethod
from typing import Literal

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class IndexingOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("custom", batching="leading", axes=(1,))
    @abstractmethod
    def _gather(self, x: P, dim: int, index: P) -> P:
        """For each entry of `index`, the element of `x` at that position along `dim`."""

    @op_record("composite")
    def _index_add(self, x: P, dim: int, index: P, source: P) -> P | None:
        """`x` with each slice of `source` added at its position along `dim`. Positions are clamped to the axis.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite")
    def _index_select(self, x: P, dim: int, index: P) -> P | None:
        """The slices of `x` along `dim` that a vector of positions names. Positions are clamped to the axis.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("loops", batching="leading", shared={0: 1, 1: 2, 2: 1, 5: 1})
    @abstractmethod
    def _reduce_bags(
        self,
        index: P,
        weight: P,
        edges: P,
        mode: Literal["sum", "mean", "max"],
        skipped: int,
        factors: P | None,
    ) -> P:
        """Reduces the rows that `index` names between each two `edges`, but for row `skipped`. Of equal greatest values, the first gets the gradient."""

    @op_record("composite")
    def _scatter(self, x: P, dim: int, index: P, src: P) -> P | None:
        """`x` with each element of `src` at the position along `dim` that `index` gives it.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite")
    def _scatter_add(self, x: P, dim: int, index: P, src: P) -> P | None:
        """The sum of `_scatter_reduce`, with a gradient that keeps nothing alive but the index.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("custom", batching="leading", axes=(1,))
    @abstractmethod
    def _scatter_reduce(
        self, x: P, dim: int, index: P, src: P, reduce: Literal["sum", "prod", "amax", "amin"]
    ) -> P:
        """`x` with each element of `src` folded into the position along `dim` that `index` gives it."""

    @op_record("composite")
    def _set_rows(self, x: P, index: P, src: P) -> P | None:
        """`x`, read in C order as rows like those of `src`, with each of those at its position in `index`.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite")
    def _set_slices(
        self, x: P, src: P, starts: tuple[int, ...], steps: tuple[int, ...]
    ) -> P | None:
        """`x` with `src` laid over it, on each axis at every `step`th place from `start`.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite")
    def _true_positions(self, mask: P) -> P | None:
        """The positions at which the flattened `mask` holds, in order.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("elementwise", batching="broadcast")
    @abstractmethod
    def masked_fill(self, x: P, mask: P, value: P) -> P:
        """`value` where `mask` holds, and `x` elsewhere."""

"""The trait's methods for the pooling ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class PoolingOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("composite", results=2, batching="leading")
    def _max_pool(
        self,
        x: P,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> tuple[P, P] | None:
        """The largest element of each window over the last axes, and its place in them, flattened.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite", batching="leading")
    def _max_pool_backward(
        self,
        slope: P,
        places: P,
        shape: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> P | None:
        """The gradient of `_max_pool` at an input whose last axes are `shape`. Each of `places` lies in its window.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("loops", batching="leading")
    @abstractmethod
    def _unpool(self, x: P, indices: P, size: int) -> P:
        """Rows of zeros with each element of `x` at its index. Where an index repeats, the last one stays."""

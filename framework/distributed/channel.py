"""Messages between all of the ranks, which fail rather than wait for a rank that has gone."""

from __future__ import annotations

import atexit
import pickle
import zlib
from typing import Any, TypeVar

import numpy as np

from framework.trait.dtypes import Array

T = TypeVar("T")

_LEAVING = -1


class Channel:
    """An MPI communicator on which every rank first says what it is about to do.

    MPI itself would wait for ever for a rank that has exited, or that makes another call.
    """

    def __init__(self, communicator: Any) -> None:
        self._mpi = communicator.Dup()  # so that the user's own messages cannot mix with ours
        self.rank: int = self._mpi.Get_rank()
        self.size: int = self._mpi.Get_size()
        self._broken = False
        atexit.register(self._leave)

    def sum(self, purpose: str, values: Array) -> Array:
        self.meet(purpose, values.shape, values.dtype.name)
        total = np.empty_like(values)
        self._mpi.Allreduce(values, total)
        return total

    def broadcast(self, purpose: str, value: T) -> T:
        # Packed first, so that a value that cannot be sent fails before the others wait for it.
        packed = pickle.dumps(value)
        self.meet(purpose)
        first: T = pickle.loads(self._mpi.bcast(packed))
        return first

    def gather(self, purpose: str, value: T) -> list[T]:
        packed = pickle.dumps(value)
        self.meet(purpose)
        return [pickle.loads(each) for each in self._mpi.allgather(packed)]

    def meet(self, purpose: str, *details: object) -> None:
        """Wait for the others, and raise on every rank unless all have come for the same."""
        if self._broken:
            raise RuntimeError(f"{purpose}: the ranks fell out of step in an earlier call")
        mine = zlib.crc32(repr((purpose, details)).encode())
        codes = self._exchange(mine)
        self._broken = any(code != mine for code in codes)
        if _LEAVING in codes:
            raise RuntimeError(f"{purpose}: rank {codes.index(_LEAVING)} has exited")
        if self._broken:
            other = next(rank for rank, code in enumerate(codes) if code != mine)
            raise RuntimeError(
                f"{purpose}: rank {other} made another call than rank {self.rank}, or one on "
                "tensors of other shapes. Every rank must make the same calls"
            )

    def _exchange(self, code: int) -> list[int]:
        codes = np.empty(self.size, np.int64)
        self._mpi.Allgather(np.array([code], np.int64), codes)
        return list(codes.tolist())

    def _leave(self) -> None:
        from mpi4py import MPI

        if not self._broken and not MPI.Is_finalized():
            self._exchange(_LEAVING)

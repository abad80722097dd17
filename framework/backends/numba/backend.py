"""The numba backend. Its kernels are in the modules beside this one, a category to each."""

from __future__ import annotations

from typing import Any

from framework.backends.host import HostStorage
from framework.backends.numba import reuse
from framework.backends.numba.fusing.fuser import NumbaFuser
from framework.backends.numba.runtime import pool
from framework.backends.numba.runtime.threads import LARGE_SIZE


class NumbaBackend(HostStorage):
    """Compiled kernels that use vector instructions, and threads for large arrays."""

    name = "numba"
    large_size = LARGE_SIZE
    is_sole_holder = staticmethod(reuse.is_sole_holder)

    def run_with_offer(self, op: str, arguments: tuple[Any, ...]) -> Any:
        return reuse.run(self, op, arguments)

    def release_memory(self) -> None:
        pool.POOL.release()

    def fuser(self) -> NumbaFuser:
        """What lets `fw.Fusion` run chains of these kernels as one."""
        return NumbaFuser()

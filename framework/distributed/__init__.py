"""Data-parallel training over MPI. Without `mpiexec`, the same code runs as a world of one."""

from framework.distributed.launch import init
from framework.distributed.world import World

__all__ = ["World", "init"]

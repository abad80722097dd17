"""Choosing the threads that share a row, as include/rows.cuh and row_kernel.cuh lay them out."""

from __future__ import annotations

from typing import NamedTuple

from framework.backends.cuda.runtime import device
from framework.backends.strided.layout import VECTOR_BYTES, Layout
from framework.backends.strided.row_work import RowWork
from framework.trait.dtypes import DType, working_dtype

_MOST_THREADS = 512  # of a block, so that each may have 128 registers
_SMALLEST_BLOCK = 128
# Rows that lie side by side must fit in the registers of a block, 8 at a time.
LONGEST_TURNED = 2048


class Team(NamedTuple):
    threads: int
    width: int
    slots: int
    is_resident: bool  # whether one turn of the slots covers a row
    beside: int = 0  # how many teams a block has, if their rows lie side by side

    @property
    def block(self) -> int:
        return self.threads * self.beside or max(self.threads, _SMALLEST_BLOCK)

    def __str__(self) -> str:
        if self.beside:
            return f"TurnedTeam<{self.threads}, {self.beside}, {self.slots}>"
        return f"Team<{self.threads}, {self.width}, {self.slots}, {str(self.is_resident).lower()}>"


def team_for(work: RowWork, stored: list[Layout], outputs: list[DType], real: DType) -> Team:
    dtypes = [*(x.dtype for x in stored), *outputs]
    width = min(VECTOR_BYTES // max(dtype.itemsize for dtype in dtypes), 8)
    wide = [(x, batch) for x, (*batch, along) in zip(stored, work.strides, strict=True) if along]
    for x, batch in wide:
        if (x.phase or 0) % (width * x.dtype.itemsize) or any(step % width for step in batch):
            width = 1
    width = 1 if work.columns % width else width
    if work.may_tile:
        return _tile_team(work.columns, width)
    held, added = sum(any(batch) for _, batch in wide), work.ways.count("added")
    slots = max(64 // (width * working_dtype(real).itemsize), 2)
    return _row_team(work.columns, width, slots, held + 2 * added)


def _power_of_two(least: int) -> int:
    return 1 << (max(least, 1) - 1).bit_length()


def _row_team(columns: int, width: int, slots: int, load: int) -> Team:
    """Enough threads to keep a row in their registers, if a block or a cluster has so many.

    `load` grows with the rows that are held at once. Registers must not spill.
    """
    packs, most, is_heavy = -(-columns // width), device.current.cluster_size, load > 4

    def needed(slots: int) -> int:
        return max(_power_of_two(-(-packs // slots)), min(_power_of_two(packs), 8))

    for share in [slots // 2 if is_heavy else slots, *[slots] * (most == 1)]:
        if (threads := needed(share)) <= _MOST_THREADS:
            return Team(threads, width, max(-(-packs // threads), 1), True)
    # Several small blocks to a multiprocessor hide each other's waits, and have more registers.
    share = slots if load > 6 else 2 * slots
    threads = max(needed(share) // most, _SMALLEST_BLOCK)
    if threads > _MOST_THREADS // (1 + is_heavy):
        return Team(_MOST_THREADS, width, slots // 2 if is_heavy else slots, False)
    return Team(threads, width, share, True)


def turned_team(work: RowWork, real: DType) -> Team:
    """As many teams go in a block as read a cache line together, or as fit; at least 8."""
    slots = 8 if "added" in work.ways else 16 if work.columns <= 128 else 32
    threads = min(_power_of_two(-(-work.columns // slots)), _MOST_THREADS // 8)
    beside = min(128 // real.itemsize, _MOST_THREADS // threads)
    slots = -(-work.columns // threads)
    return Team(threads, 1, slots, True, max(beside, _SMALLEST_BLOCK // threads))


def _tile_team(columns: int, width: int) -> Team:
    packs = -(-columns // width)
    threads = min(_power_of_two(packs), _SMALLEST_BLOCK)
    return Team(threads, width, max(min(-(-packs // threads), 2), 1), True)

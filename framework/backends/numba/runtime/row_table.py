"""The table that tells the driver of a function of one row how to walk its arrays."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from framework.backends.numba.runtime import row_driver as driver
from framework.backends.numba.runtime.transposing import transposer
from framework.backends.rows import split_rows
from framework.trait.dtypes import Array, DType, Shape

_TILE = 2048  # elements that the driver takes at a time, whose scratch space then stays in L1
# The same where it transposes them, which takes whole cache lines of each column and so more rows.
_TURNED_TILE = 65536


class Slot(NamedTuple):
    """An array as the driver walks it."""

    mode: int
    dtype: DType
    steps: Shape  # in bytes, along each axis of the kernel's shape
    chunk_bytes: int = 0


def table_for(shape: Shape, slots: list[Slot], chunks: int, joins: bool) -> tuple[Array, list[int]]:
    """Without its function, and with each slot's mode."""
    batch, (columns, along) = split_rows(shape, [slot.steps for slot in slots], joins)
    modes = [_mode(slot.mode, step, columns) for slot, step in zip(slots, along, strict=True)]
    length = max(min(columns, _TILE) if joins else columns, 1)
    group = _TILE // length if batch and columns else 0  # short rows go several at a time
    if driver.GATHERED in modes:
        group = max(_TURNED_TILE // length // 16, 1) * 16
    (size, steps), tile = (batch.pop(), group) if group > 1 else ((columns, along), length)
    batch.append((-(-size // tile), tuple([step * tile for step in steps])))
    tiles = math.prod([count for count, _ in batch])
    words, space = [], 0
    for index, (slot, mode) in enumerate(zip(slots, modes, strict=True)):
        itemsize, path = slot.dtype.itemsize, [each[index] for _, each in batch]
        is_read = mode == driver.DIRECT and slot.mode == driver.REPEATED
        ahead = next((each[index] for count, each in reversed(batch) if count > 1), 0) * is_read
        down, is_turned = steps[index] * (group > 1), mode in (driver.GATHERED, driver.SCATTERED)
        rows = group if group > 1 and (down or mode >= driver.ADDED) else 1
        pitch = _apart(length * itemsize) if is_turned else length * itemsize
        row_step = down if mode == driver.DIRECT else pitch * (rows > 1)
        words += [mode, itemsize, space, slot.chunk_bytes, ahead, row_step, down, along[index]]
        words += [transposer(itemsize).address if is_turned else 0, *path]
        space += (mode != driver.DIRECT) * _apart(rows * pitch)
    head = [0, len(slots), len(batch), size, tile, length * (group > 1), tiles]
    return np.array(
        [*head, min(chunks, tiles), space, *[n for n, _ in batch], *words], np.intp
    ), modes


def _apart(size: int) -> int:
    """An odd number of cache lines, so that rows do not evict each other."""
    return 64 * (-(-size // 64) | 1)


def _mode(mode: int, step: int, columns: int) -> int:
    """What it comes to, given the step along a row."""
    if mode == driver.REPEATED and (step or columns == 1):
        return driver.DIRECT
    return driver.TOTALLED if mode == driver.ADDED and not step else mode

"""The one compiled driver that takes every function of a row over arrays of any shape.

The function only sees contiguous rows, so it is compiled once for any broadcasting. The driver
repeats an operand that has one value in a row, and adds up an output whose input was broadcast.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np

from framework.backends.numba.runtime.jit import inline, kernel
from framework.backends.numba.runtime.native import (
    call,
    fence,
    pointer,
    prefer_wide_vectors,
    running_sum,
    stack_space,
    stream_line,
)
from framework.backends.numba.runtime.sweep import DATA, ITEMS, WORD, data_of, word
from framework.backends.numba.runtime.vectors import prefetch

# A table's first words. Then come the axes' sizes, and then the words of each slot.
FUNCTION, SLOTS, AXES, COLUMNS, TILE, ROWS, CHUNKS, SPACE, HEAD = range(9)
# A slot's first words. AHEAD leads to a later row of an input. The step along each axis follows.
MODE, ITEMSIZE, SCRATCH, CHUNK_BYTES, AHEAD, STEPS = range(6)
# The function gets the array itself; or scratch space that is filled from the array, is its own, is
# then copied to the array, or is added to the chunk's float64 sums, element by element or all to one.
DIRECT, REPEATED, KEPT, STREAMED, ADDED, TOTALLED = range(6)
SHORTEST_STREAM = 256  # bytes


@inline
def _repeat(target: int, source: int, count: int, element: type) -> None:
    value, to = pointer(source, element)[0], pointer(target, element)
    for index in range(count):
        to[index] = value


@inline
def _add(mode: int, target: int, source: int, count: int, element: type) -> None:
    sums, terms = pointer(target, np.float64), pointer(source, element)
    if mode == ADDED:
        for index in range(count):
            sums[index] += terms[index]
    else:
        total = 0.0
        for index in range(count):
            total = running_sum(total, terms[index])
        sums[0] += total


@inline
def _stream(target: int, source: int, size: int, next_rows: Any, count: int) -> None:
    """Copy a row past the cache. Memory reads while it writes, so ask for the next rows meanwhile."""
    start = min(-target & 63, size)
    stop = start + ((size - start) & -64)
    for offset in range(start, stop, 64):
        stream_line(target + offset, source + offset)
        for row in range(count):
            prefetch(next_rows[row] + offset, 64)
    for offset in range(start):
        pointer(target, np.uint8)[offset] = pointer(source, np.uint8)[offset]
    for offset in range(stop, size):
        pointer(target, np.uint8)[offset] = pointer(source, np.uint8)[offset]


@kernel
def drive(arrays: int, start: int, stop: int) -> None:
    """Do chunks `start` to `stop`. `arrays` is the `id` of a tuple: the table, then each slot's array.

    The last axis counts the tiles of a row. Sums depend on the chunks, and so not on the threads.
    """
    prefer_wide_vectors()
    table = word(word(arrays + ITEMS) + DATA)
    head = pointer(table, np.intp)
    slots, axes, tile = head[SLOTS], head[AXES], head[TILE]
    first_slot, slot_words = HEAD + axes, STEPS + axes
    addresses = stack_space(slots * WORD)
    given = pointer(addresses, np.intp)
    places = pointer(stack_space(slots * WORD), np.intp)
    repeated = pointer(stack_space(slots * WORD), np.intp)
    coming = pointer(stack_space(slots * WORD), np.intp)
    position = pointer(stack_space(axes * WORD), np.intp)
    memory = np.empty(head[SPACE] + 64, np.uint8)
    space = (np.intp(memory.ctypes.data) + 63) & -64
    for chunk in range(start, stop):
        row, end = chunk * head[ROWS] // head[CHUNKS], (chunk + 1) * head[ROWS] // head[CHUNKS]
        rest = row
        for axis in range(axes - 1, -1, -1):
            rest, position[axis] = divmod(rest, head[HEAD + axis])
        for slot in range(slots):
            at = first_slot + slot * slot_words
            place = data_of(word(arrays + ITEMS, slot + 1)) + chunk * head[at + CHUNK_BYTES]
            for index in range(head[at + CHUNK_BYTES] // 8):
                pointer(place, np.float64)[index] = 0
            for axis in range(axes):
                place += position[axis] * head[at + STEPS + axis]
            places[slot], repeated[slot], given[slot] = place, 0, space + head[at + SCRATCH]
        for _ in range(row, end):
            count = min(tile, head[COLUMNS] - position[axes - 1] * tile)
            for slot in range(slots):
                at = first_slot + slot * slot_words
                if head[at + MODE] == DIRECT:
                    given[slot] = places[slot]
                elif head[at + MODE] == REPEATED and repeated[slot] != places[slot]:
                    repeated[slot], size = places[slot], head[at + ITEMSIZE]
                    if size == 4:
                        _repeat(given[slot], places[slot], tile, np.uint32)
                    elif size == 8:
                        _repeat(given[slot], places[slot], tile, np.uint64)
                    elif size == 2:
                        _repeat(given[slot], places[slot], tile, np.uint16)
                    else:
                        _repeat(given[slot], places[slot], tile, np.uint8)
            call(head[FUNCTION], (count, addresses))
            rows = 0
            for slot in range(slots):
                step = head[first_slot + slot * slot_words + AHEAD]
                coming[rows] = places[slot] + step
                rows += step != 0
            for slot in range(slots):
                at = first_slot + slot * slot_words
                if head[at + MODE] == STREAMED:
                    _stream(places[slot], given[slot], count * head[at + ITEMSIZE], coming, rows)
                    rows = 0
                elif head[at + MODE] >= ADDED and head[at + ITEMSIZE] == 4:
                    _add(head[at + MODE], places[slot], given[slot], count, np.float32)
                elif head[at + MODE] >= ADDED:
                    _add(head[at + MODE], places[slot], given[slot], count, np.float64)
            for axis in range(axes - 1, -1, -1):
                position[axis] += 1
                wraps = position[axis] == head[HEAD + axis]
                move = 1 - head[HEAD + axis] if wraps else 1
                for slot in range(slots):
                    places[slot] += move * head[first_slot + slot * slot_words + STEPS + axis]
                if not wraps:
                    break
                position[axis] = 0
    fence()
    memory[0] = 0  # Numba frees an array after its last use


def compiled_drive() -> Callable[[int, int, int], None]:
    """The driver's entry point, which skips Numba's look-up by argument types."""
    entry: Callable[[int, int, int], None] = cast(Any, drive).compile((numba.intp,) * 3)
    return entry

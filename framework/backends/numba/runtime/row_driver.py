"""The one compiled driver that takes every function of a row over arrays of any shape.

The function only sees contiguous rows, so it is compiled once for any broadcasting. The driver
repeats an operand that has one value in a row, transposes one whose rows lie side by side, and adds up
an output whose input was broadcast.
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

# A table's first words. Then come the axes' sizes, and then the words of each slot. The last axis
# counts tiles, of TILE out of SIZE: elements of a row, or else whole rows of COLUMNS.
FUNCTION, SLOTS, AXES, SIZE, TILE, COLUMNS, TILES, CHUNKS, SPACE, HEAD = range(10)
# A slot's first words, and then its step along each axis. AHEAD leads to an input's next tile.
# ROW_STEP leads to the next row that the function gets; DOWN and ALONG are the array's own steps.
MODE, ITEMSIZE, SCRATCH, CHUNK_BYTES, AHEAD, ROW_STEP, DOWN, ALONG, TRANSPOSER, STEPS = range(10)
# The function gets the array itself; or scratch space that is its own, is filled or transposed from
# the array, is then transposed or copied to it, or is added to the chunk's float64 sums, element by
# element or all to one.
DIRECT, KEPT, REPEATED, GATHERED, SCATTERED, STREAMED, ADDED, TOTALLED = range(8)


@inline
def _repeat(target: int, source: int, count: int, element: type) -> None:
    value, to = pointer(source, element)[0], pointer(target, element)
    for index in range(count):
        to[index] = value


@inline
def _fill(target: int, source: int, count: int, size: int) -> None:
    if size == 4:
        _repeat(target, source, count, np.uint32)
    elif size == 8:
        _repeat(target, source, count, np.uint64)
    elif size == 2:
        _repeat(target, source, count, np.uint16)
    else:
        _repeat(target, source, count, np.uint8)


@inline
def _add(mode: int, target: int, source: int, rows: int, columns: int, element: type) -> None:
    sums, terms = pointer(target, np.float64), pointer(source, element)
    if mode == ADDED:
        for first in range(0, rows * columns, columns):
            for index in range(columns):
                sums[index] += terms[first + index]
    else:
        total = 0.0
        for index in range(rows * columns):
            total = running_sum(total, terms[index])
        sums[0] += total


@inline
def _stream(target: int, source: int, size: int, next_rows: Any, count: int) -> None:
    """Copy a tile past the cache. Memory reads while it writes, so ask for the next inputs too."""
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


@inline
def _turn(head: Any, at: int, place: int, scratch: int, rows: int, columns: int) -> None:
    """Transpose a tile in strips of columns, each of which is one run of the array's memory."""
    size, step, along = head[at + ITEMSIZE], head[at + ROW_STEP], head[at + ALONG]
    for first in range(0, columns, 16):
        for column in range(first + 16, min(first + 32, columns)):
            prefetch(place + column * along, min(rows * size, 1024))
        array, space = place + first * along, scratch + first * size
        count = min(columns - first, 16)
        if head[at + MODE] == GATHERED:
            call(head[at + TRANSPOSER], (space, step, array, along, count, rows))
        else:
            call(head[at + TRANSPOSER], (array, along, space, step, rows, count))


@kernel
def drive(arrays: int, start: int, stop: int) -> None:
    """Do chunks `start` to `stop`. `arrays` is the `id` of a tuple: the table, then each slot's array.

    Sums depend on the chunks, and so not on the threads.
    """
    prefer_wide_vectors()
    table = word(word(arrays + ITEMS) + DATA)
    head = pointer(table, np.intp)
    slots, axes, tile = head[SLOTS], head[AXES], head[TILE]
    first_slot, slot_words = HEAD + axes, STEPS + axes
    addresses = stack_space(slots * WORD)
    given = pointer(addresses, np.intp)
    scratch = pointer(stack_space(slots * WORD), np.intp)
    row_steps = pointer(stack_space(slots * WORD), np.intp)
    places = pointer(stack_space(slots * WORD), np.intp)
    repeated = pointer(stack_space(slots * WORD), np.intp)
    coming = pointer(stack_space(slots * WORD), np.intp)
    position = pointer(stack_space(axes * WORD), np.intp)
    memory = np.empty(head[SPACE] + 64, np.uint8)
    space = (np.intp(memory.ctypes.data) + 63) & -64
    for chunk in range(start, stop):
        first, end = chunk * head[TILES] // head[CHUNKS], (chunk + 1) * head[TILES] // head[CHUNKS]
        rest = first
        for axis in range(axes - 1, -1, -1):
            rest, position[axis] = divmod(rest, head[HEAD + axis])
        for slot in range(slots):
            at = first_slot + slot * slot_words
            place = data_of(word(arrays + ITEMS, slot + 1)) + chunk * head[at + CHUNK_BYTES]
            for index in range(head[at + CHUNK_BYTES] // 8):
                pointer(place, np.float64)[index] = 0
            for axis in range(axes):
                place += position[axis] * head[at + STEPS + axis]
            places[slot], repeated[slot], scratch[slot] = place, 0, space + head[at + SCRATCH]
            row_steps[slot] = head[at + ROW_STEP]
        for _ in range(first, end):
            count = min(tile, head[SIZE] - position[axes - 1] * tile)
            rows, columns = (count, head[COLUMNS]) if head[COLUMNS] else (1, count)
            inputs = 0
            for slot in range(slots):
                at = first_slot + slot * slot_words
                given[slot] = places[slot] if head[at + MODE] == DIRECT else scratch[slot]
                coming[inputs] = places[slot] + head[at + AHEAD]
                inputs += head[at + AHEAD] != 0
                mode, down, step = head[at + MODE], head[at + DOWN], row_steps[slot]
                if mode == GATHERED:
                    _turn(head, at, places[slot], scratch[slot], rows, columns)
                elif mode == REPEATED and (down or repeated[slot] != places[slot]):
                    repeated[slot] = places[slot]
                    for row in range(rows if down else 1):
                        to, origin = scratch[slot] + row * step, places[slot] + row * down
                        _fill(to, origin, head[COLUMNS] or tile, head[at + ITEMSIZE])
            for _ in range(rows):
                call(head[FUNCTION], (columns, addresses))
                for slot in range(slots):
                    given[slot] += row_steps[slot]
            for slot in range(slots):
                at = first_slot + slot * slot_words
                mode, size = head[at + MODE], head[at + ITEMSIZE]
                down, step = head[at + DOWN], row_steps[slot]
                if mode == SCATTERED:
                    _turn(head, at, places[slot], scratch[slot], rows, columns)
                elif mode == STREAMED:
                    _stream(places[slot], scratch[slot], rows * columns * size, coming, inputs)
                    inputs = 0
                elif mode >= ADDED:
                    together = 1 if down else rows  # the rows that go to the same sums
                    for row in range(0, rows, together):
                        to, origin = places[slot] + row * down, scratch[slot] + row * step
                        if size == 4:
                            _add(mode, to, origin, together, columns, np.float32)
                        else:
                            _add(mode, to, origin, together, columns, np.float64)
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

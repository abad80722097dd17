"""The two compiled drivers that take a program's loop over its arrays, and fold what it gives.

Each gets the `id` of a tuple: a table, an array that has the program's shape, an array for each
slot, and the numbers of the folds. The slots are the inputs, the stored outputs, and each fold's
partial results. A folded output only ever goes to a buffer that stays in the cache. As in
runtime/folds.py, elements are combined in order, in groups whose bounds depend only on the shape.
"""

from __future__ import annotations

from typing import TypeAlias

import numpy as np

from framework.backends.numba.fusing.assembly import LANES
from framework.backends.numba.runtime.jit import inline, kernel
from framework.backends.numba.runtime.native import call, pointer, stack_space
from framework.backends.numba.runtime.sweep import (
    BLOCK,
    DATA,
    ITEMS,
    WALK,
    WIDEST,
    WORD,
    block_address,
    plan_walk,
    word,
)

SPAN = 4096  # elements that are computed, and then folded, at a time
COLUMN_BLOCK = 64  # rows that are combined in order into one partial result
# The table starts with these words. Then comes each slot's item size, which is 0 for an input
# that is one number; then for each fold the words of the second line.
_LOOP, _INPUTS, _STORES, _FOLDS, _MOST_NUMBERS, _SIZES = range(6)
_PAIRING, _MERGING, _FIRST_NUMBER, _NUMBERS, _FOLD_WORDS = range(5)
_CALL_WORDS = 7
# The addresses of the tuple's items, the table, the loop's own table, the slots' places and the
# folds' buffers; and what `_plan` gave.
_Frame: TypeAlias = tuple[int, int, int, int, int, int]

# A slot's share of the stack: a walk, then a block of gathered elements.
_SCRATCH = -(-WALK * WORD // 64) * 64
_PLACE = _SCRATCH + BLOCK * WIDEST
_BUFFER = SPAN * WIDEST


@inline
def _data(objects: int, slot: int) -> int:
    return word(word(objects, slot + 2) + DATA)


@inline
def _copy(target: int, source: int, size: int) -> None:
    for index in range(size):
        pointer(target, np.uint8)[index] = pointer(source, np.uint8)[index]


@inline
def _streams(table: int) -> int:
    """How many slots have an element for each of the program's."""
    streams = word(table, _STORES) + word(table, _FOLDS)
    for slot in range(word(table, _INPUTS)):
        streams += word(table, _SIZES + slot) != 0
    return streams


@inline
def _plan(objects: int, table: int, addresses: int, places: int) -> int:
    """Get the inputs ready. Gives how many elements the loop can take in one call."""
    step = SPAN
    for slot in range(word(table, _INPUTS)):
        size = word(table, _SIZES + slot)
        pointer(addresses, np.intp)[slot] = _data(objects, slot)
        if size:
            plan_walk(places, word(objects, slot + 2), word(objects, 1), size)
            if word(places, 2) > 1 or word(places, 4) != size:
                step = BLOCK
            places += _PLACE
    return step


@inline
def _evaluate(frame: _Frame, first: int, total: int) -> None:
    """Run the program on `total` elements from `first`, which is at most `SPAN`."""
    objects, table, addresses, places, buffers, step = frame
    inputs = word(table, _INPUTS)
    folded = inputs + word(table, _STORES)
    slots = folded + word(table, _FOLDS)
    done = 0
    while done < total:
        count = min(step, total - done) // LANES * LANES
        if not count:  # the last few are computed along with some that are done already
            count = min(LANES, total)
            done = total - count
        place = places
        for slot in range(slots):
            size = word(table, _SIZES + slot)
            if not size:
                continue
            scratch = place + _SCRATCH
            if slot < inputs:
                address = block_address(place, scratch, first + done, count)
                if count < LANES:  # the spare lanes get real elements, not just any bits
                    for index in range(LANES * size):
                        byte = pointer(address, np.uint8)[index % (count * size)]
                        pointer(scratch, np.uint8)[index] = byte
                    address = scratch
            elif slot >= folded:
                address = buffers + (slot - folded) * _BUFFER + done * size
            else:
                address = scratch if count < LANES else _data(objects, slot) + (first + done) * size
            pointer(addresses, np.intp)[slot] = address
            place += _PLACE
        call(word(table, _LOOP), (count, addresses))
        done += count
    for slot in range(inputs, folded if total < LANES else 0):
        size = word(table, _SIZES + slot)
        _copy(_data(objects, slot) + first * size, word(addresses, slot), total * size)


@inline
def _fold_of(frame: _Frame, arguments: int, fold: int) -> tuple[int, int, int, int, int]:
    """A fold's two loops, its item size, its buffer and its results. Its numbers go in `arguments`."""
    objects, table, _, _, buffers, _ = frame
    folded = word(table, _INPUTS) + word(table, _STORES)
    entry = table + (_SIZES + folded + word(table, _FOLDS) + _FOLD_WORDS * fold) * WORD
    for index in range(word(entry, _NUMBERS)):
        number = _data(objects, word(entry, _FIRST_NUMBER) + index)
        pointer(arguments, np.intp)[_CALL_WORDS + index] = number
    size, out = word(table, _SIZES + folded + fold), _data(objects, folded + fold)
    return word(entry, _PAIRING), word(entry, _MERGING), size, buffers + fold * _BUFFER, out


@inline
def _combine(loop: int, arguments: int, rows: int, words: tuple[int, ...]) -> None:
    """`words` are the start of the table of `assembly.combining_loop`."""
    for index in range(_CALL_WORDS):
        pointer(arguments, np.intp)[index] = words[index]
    call(loop, (rows, arguments))


@kernel
def along_rows(arrays: int, rows: int, count: int, start: int, stop: int) -> None:
    """(rows, count) to (rows, blocks). An item is a block of a long row, or several short rows."""
    objects = arrays + ITEMS
    table = word(word(objects) + DATA)
    folds = word(table, _FOLDS)
    addresses = stack_space((word(table, _INPUTS) + word(table, _STORES) + folds) * WORD)
    places, buffers = stack_space(_streams(table) * _PLACE), stack_space(folds * _BUFFER)
    frame = (objects, table, addresses, places, buffers, _plan(objects, table, addresses, places))
    arguments = stack_space((_CALL_WORDS + word(table, _MOST_NUMBERS)) * WORD)
    spare = stack_space(_BUFFER // 2)
    blocks, together = (count + SPAN - 1) // SPAN, max(SPAN // count, 1)
    for item in range(start, stop):
        row, block = item // blocks * together, item % blocks
        height, width = min(together, rows - row), min(SPAN, count - block * SPAN)
        _evaluate(frame, row * count + block * SPAN, height * width)
        for fold in range(folds):
            pairing, merging, size, values, out = _fold_of(frame, arguments, fold)
            target, length = spare, width
            while length > 1:
                half = length // 2
                if length % 2:
                    _combine(pairing, arguments, height, (half, target, values, 0, half, length, 0))
                    last, odd = target + (half - 1) * size, values + (length - 1) * size
                    _combine(merging, arguments, height, (1, last, last, odd, half, half, length))
                else:  # no pair straddles two rows
                    _combine(pairing, arguments, 1, (height * half, target, values, 0, 0, 0, 0))
                values, target, length = target, values, half
            _copy(out + (row * blocks + block) * size, values, height * size)


@kernel
def down_columns(arrays: int, count: int, inner: int, tile: int, start: int, stop: int) -> None:
    """(outer, count, inner) to (outer, blocks, inner). An item is `tile` columns of a block."""
    objects = arrays + ITEMS
    table = word(word(objects) + DATA)
    folds = word(table, _FOLDS)
    addresses = stack_space((word(table, _INPUTS) + word(table, _STORES) + folds) * WORD)
    places, buffers = stack_space(_streams(table) * _PLACE), stack_space(folds * _BUFFER)
    frame = (objects, table, addresses, places, buffers, _plan(objects, table, addresses, places))
    arguments = stack_space((_CALL_WORDS + word(table, _MOST_NUMBERS)) * WORD)
    blocks, tiles = (count + COLUMN_BLOCK - 1) // COLUMN_BLOCK, (inner + tile - 1) // tile
    together = SPAN // inner if tiles == 1 else 1
    for item in range(start, stop):
        part, left = item // tiles, item % tiles * tile
        top, width = part % blocks * COLUMN_BLOCK, min(tile, inner - left)
        bottom = min(top + COLUMN_BLOCK, count)
        for row in range(top, bottom, together):
            height = min(together, bottom - row)
            _evaluate(frame, (part // blocks * count + row) * inner + left, height * width)
            for fold in range(folds):
                _, merging, size, values, out = _fold_of(frame, arguments, fold)
                totals, rest = out + (part * inner + left) * size, height
                if row == top:
                    _copy(totals, values, width * size)
                    values, rest = values + width * size, height - 1
                if rest:
                    _combine(merging, arguments, rest, (width, totals, totals, values, 0, 0, width))

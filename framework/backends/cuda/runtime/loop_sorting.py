"""A scattered sum whose channels all get one pattern of terms. include/loop_sorting.cuh is its other half."""

from __future__ import annotations

import math
from typing import NamedTuple

from framework.backends.cuda.runtime.array import DeviceArray, empty
from framework.backends.cuda.runtime.folds import scan
from framework.backends.cuda.runtime.launch import Launch, instance
from framework.backends.cuda.runtime.loop_grids import WARP, Digit, Division
from framework.backends.cuda.runtime.loop_source import HEADER, Argument, Passed
from framework.backends.cuda.runtime.rows import ADD
from framework.backends.loops import Buffer
from framework.backends.strided.layout import planned
from framework.trait.dtypes import DTYPES, DType, Shape

_FEWEST_CHANNELS, _FEWEST_POINTS = 16, 1 << 22  # for which it makes up for its launches
# As in the header.
_PROBES, _BITS, _TILE, _CHUNK, _RUN, _OFFSET_BITS = 4, 8, 512, 256, 8, 29
_KEY = DTYPES["uint32"]


class Channels(NamedTuple):
    """Which axis they are: of the grid, of the sum, and of the array that its terms are multiples of."""

    axis: int
    in_sum: int
    source: str
    in_source: int


class Notes(NamedTuple):
    keys: DeviceArray  # the terms' places
    terms: DeviceArray
    room: int  # for each point


@planned
def _launch(
    name: str, form: tuple[DType | bool, ...], threads: int, arrays: int, *sizes: int
) -> Launch:
    return Launch(instance(HEADER, name, *form), threads, "Q" * arrays, *sizes)


class Sorted:
    """The function runs for the first channel alone, and only notes where each term goes and comes from.

    A place is an element of one channel of the sum.
    """

    def __init__(self, target: Buffer, source: Buffer, grid: Shape, channels: Channels) -> None:
        self._dtype, self._channels = target.data.dtype, grid[channels.axis]
        self._inner = math.prod(target.shape[channels.in_sum :][1:])
        self._span = math.prod(target.shape[channels.in_sum :])
        self._places = math.prod(target.shape[: channels.in_sum]) * self._inner
        self._stride = math.prod(source.shape[channels.in_source :][1:])
        sizes = [(axis, 1 if axis == channels.axis else size) for axis, size in enumerate(grid)]
        probes = Digit(channels.axis, _PROBES, 0)
        self.division = Division(1, [Digit(*pair) for pair in reversed(sizes)], probes)
        self.pays = (
            self._channels >= _FEWEST_CHANNELS
            and math.prod(grid) >= _FEWEST_POINTS
            and 0 < source.data.size < 1 << _OFFSET_BITS
            and 0 < self._places < 2**31
        )

    def fits(self, terms: int, room: int) -> bool:
        """With so many for each point. The sort has two arrays of keys, and two of terms."""
        size = 2 * (_KEY.itemsize + 2 * self._dtype.itemsize)
        return 0 < self.division.teams * terms < min(int(room // size), 2**31 - _TILE)

    def notes(self, terms: int) -> Notes:
        count = self.division.teams * terms
        return Notes(empty((count,), _KEY), empty((count, 2), self._dtype), terms)

    def passed(self, name: str, source: str) -> dict[str, Passed]:
        """What stands for the sum, which takes Notes, and for its source."""
        kind, sizes = self._dtype.name, (self._span, self._inner, self._places)
        noted = f"Noted<{kind}>({name}, number, turn, &{name}_progress, fault)"
        argument = Argument(noted, (f"Notes<{kind}> {name}",), f"Progress {name}_progress;")
        return {
            name: Passed(argument, ["Q" * 6], lambda notes: [*notes, *sizes]),
            source: Passed(Argument(f"Probe<{kind}>{{turn, &{name}_progress}}")),
        }

    def in_order(self, notes: Notes) -> Notes:
        count = notes.keys.size
        tiles = -(-count // _TILE)
        for shift in range(0, self._places.bit_length(), _BITS):
            sizes, counts = (count, tiles, shift), empty((tiles << _BITS,), _KEY)
            _launch("count_digits", (_KEY,), tiles * WARP, 2, *sizes)(counts.word, notes.keys.word)
            old, notes, ends = notes, self.notes(notes.room), scan([counts], 0, ADD)
            move = _launch("move_by_digit", (self._dtype,), tiles * WARP, 5, *sizes)
            move(notes.keys.word, notes.terms.word, old.keys.word, old.terms.word, ends.word)
        return notes

    def settle(self, target: DeviceArray, source: DeviceArray, notes: Notes) -> None:
        count, places, dtype = notes.keys.size, self._places, self._dtype
        starts, groups = empty((places + 1,), _KEY), -(-self._channels // _RUN)
        _launch("find_starts", (_KEY,), places + 1, 2, count, places)(starts.word, notes.keys.word)
        partials = empty((count // _CHUNK, self._channels), dtype)
        arrays = target, partials, source, notes.keys, notes.terms, starts
        sizes = places, self._channels, groups, self._span, self._inner, self._stride
        for of_chunks, items in ((True, count // _CHUNK), (False, places)):
            form = dtype, self._stride == 1, of_chunks
            _launch("add_terms", form, items * groups, 6, items, *sizes)(*[x.word for x in arrays])

"""From a function of one row to a kernel over arrays. include/row_kernel.cuh is its other half."""

from __future__ import annotations

import itertools
import textwrap
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from framework.backends.cuda.runtime import device, views
from framework.backends.cuda.runtime.array import DeviceArray, allocate, number
from framework.backends.cuda.runtime.copies import convert, copy
from framework.backends.cuda.runtime.elementwise import Elementwise, number_code
from framework.backends.cuda.runtime.folds import Step, fold
from framework.backends.cuda.runtime.launch import WORD_MASK, Launch, instance
from framework.backends.rows import RowKernel, check_shapes
from framework.backends.strided.layout import (
    MAX_PLANS,
    VECTOR_BYTES,
    Layout,
    dense,
    walk,
)
from framework.backends.strided.row_work import Made, RowWork
from framework.trait.dtypes import DTYPES, DType, Shape, working_dtype
from framework.trait.ownership import claim

ADD = Step(Elementwise("add", "return x + y;", "Number", x="Number", y="Number"))

_DEFAULTS = {"float": DTYPES["float32"], "int": DTYPES["int64"], "bool": DTYPES["bool"]}
_MOST_THREADS = 512  # of a block, so that each may have 128 registers
_SMALLEST_BLOCK = 128
_WAVE = 132 << 10  # the threads that an H100 runs at once, 1,024 on each multiprocessor

_OUTPUTS = {
    "nowhere": "Nowhere",
    "stored": "Stored<{}>",
    "added": "Added<{}>",
    "single": "Single<{}, false>",
    "totalled": "Single<{}, true>",
}
_SOURCE = """#include "row_kernel.cuh"
struct formula {{
using Real = Computed<{float}>;
using Integer = Computed<{int}>;
template <class Passes, {types}>
static void {name}(Passes& row, {parameters}) {{
{body}
}}
template <class... Values> static void on(Values&&... values) {{ {name}(values...); }}
}};
"""


class _Plan(NamedTuple):
    launch: Launch
    copied: list[int]  # the operands whose rows have gaps
    wholes: list[int]  # those that are Python ints
    made: list[Made | None]
    alike: list[list[int]]  # for each of those, the operands that it could be written over
    space: Layout | None  # for each value that is kept between passes, if registers are too few


class _Team(NamedTuple):
    threads: int
    width: int
    slots: int
    is_resident: bool  # whether one turn of the slots covers a row

    def __str__(self) -> str:
        return f"Team<{self.threads}, {self.width}, {self.slots}, {_flag(self.is_resident)}>"


class Rows(RowKernel[DeviceArray]):
    def __init__(self, function: Callable[..., str], is_pointwise: bool) -> None:
        super().__init__(function, is_pointwise)
        self._body = textwrap.dedent(function(*[None] * function.__code__.co_argcount)).strip()
        self._plans: dict[tuple[Any, ...], _Plan] = {}

    def run(
        self, shape: Shape, operands: Sequence[Any], targets: tuple[Shape | None, ...]
    ) -> list[Any]:
        operands = [number(x) if type(x) is np.ndarray else x for x in operands]
        key = (shape, targets, *[x.layout if type(x) is DeviceArray else None for x in operands])
        launch, copied, wholes, made, alike, space = self._plans.get(key) or self._plan(*key)
        if copied:
            operands = [copy(x) if i in copied else x for i, x in enumerate(operands)]
        words = [x.word if type(x) is DeviceArray else x for x in operands]
        for position in wholes:
            words[position] = int(words[position]) & WORD_MASK
        outs = [
            each and _allocate(each.layout, operands, places)
            for each, places in zip(made, alike, strict=True)
        ]
        arrays = [*outs, *[allocate(space) if space else None for _ in self.kept]]
        launch(*words, *[0 if x is None else x.word for x in arrays])
        return [
            _added_up(out, each.axes, each.target) if each and each.target and out else out
            for each, out in zip(made, outs, strict=True)
        ]

    def _plan(self, shape: Any, targets: Any, *given: Any) -> _Plan:
        check_shapes(shape, [*(x.shape for x in given if x), *targets])
        types = self.types_for([x and x.dtype for x in given], _DEFAULTS)
        copied = [i for i, x in enumerate(given) if x and self._has_gaps(i, x, shape)]
        layouts = [dense(x.dtype, x.shape) if i in copied else x for i, x in enumerate(given)]
        stored = [x for x in layouts if x and x.phase is not None]
        work = RowWork(self, shape, stored, targets)
        team = self._team(work, stored, types)
        tile = team.threads * team.width * team.slots if team.is_resident else work.columns
        spills = bool(self.kept) and not team.is_resident
        threads = work.bands * work.rows * -(-work.columns // tile) * team.threads
        turns = -(-threads // _WAVE) if "added" in work.ways or spills else 1
        spread = work.spread(tile, max(turns, 1), types)
        rank, places = walk(spread.teams, len(spread.per_turn))
        operands = self._operands(work, layouts, spread.made, types, team.is_resident)
        sizes = (str(team), _flag(spread.turns > 1), rank, len(spread.per_turn))
        is_shared = spread.tiles > 1 and not work.may_tile
        entry = ("over_shared_rows", spread.tiles) if is_shared else ("over_rows",)
        kernel = instance(self._source(types), entry[0], *entry[1:], "formula", *sizes, *operands)
        teams = work.bands * spread.runs * spread.tiles
        grid = (teams, work.rows, spread.runs, spread.turns, work.columns, tile, spread.tiles)
        pairs = zip(self.inputs, layouts, strict=True)
        codes = [
            *("Q" if x else number_code(types[p.type]) for p, x in pairs),
            *"Q" * (len(targets) + len(self.kept)),
        ]
        block = max(team.threads, _SMALLEST_BLOCK)
        launch = Launch(
            kernel, teams * team.threads, codes, grid, spread.per_turn, places, block=block
        )
        space = dense(working_dtype(types["float"]), (teams, tile)) if spills else None
        wholes = [i for i, p in enumerate(self.inputs) if not given[i] and p.type != "float"]
        # A thread loads its elements of every input before it stores any.
        alike = [
            [i for i, x in enumerate(given) if x is each.layout]
            if self.is_pointwise and way == "stored" and each and each.layout.shape == shape
            else []
            for way, each in zip(work.ways, spread.made, strict=True)
        ]
        if len(self._plans) > MAX_PLANS:
            self._plans.clear()
        plan = self._plans[shape, targets, *given] = _Plan(
            launch, copied, wholes, spread.made, alike, space
        )
        return plan

    def _team(self, work: RowWork, stored: list[Layout], types: dict[str, DType]) -> _Team:
        dtypes = [*(x.dtype for x in stored), *(types[p.type] for p in self.outputs)]
        width = min(VECTOR_BYTES // max(dtype.itemsize for dtype in dtypes), 8)
        wide = [
            (x, batch) for x, (*batch, along) in zip(stored, work.strides, strict=True) if along
        ]
        for x, batch in wide:
            if (x.phase or 0) % (width * x.dtype.itemsize) or any(step % width for step in batch):
                width = 1
        width = 1 if work.columns % width else width
        if work.may_tile:
            return _tile_team(work.columns, width)
        held, added = sum(any(batch) for _, batch in wide), work.ways.count("added")
        slots = max(64 // (width * working_dtype(types["float"]).itemsize), 2)
        return _row_team(work.columns, width, slots, held + 2 * added)

    def _operands(
        self,
        work: RowWork,
        layouts: list[Layout | None],
        made: list[Made | None],
        types: dict[str, DType],
        is_resident: bool,
    ) -> list[str]:
        """The kind of each, as row_kernel.cuh names them."""
        operands, places = [], itertools.count()
        for p, x in zip(self.inputs, layouts, strict=True):
            is_row = _flag(p.role == "Row")
            if x is None or x.phase is None:
                kind, dtype = ("Bits", x.dtype) if x else ("Number", working_dtype(types[p.type]))
                operands.append(f"{kind}<{dtype.name}, {is_row}>")
                continue
            *batch, along = work.strides[place := next(places)]
            # A row that all the rows share is read from the cache, and takes no registers.
            kind, flag = (
                ("Loaded", _flag(is_resident and any(batch))) if along else ("Repeated", is_row)
            )
            operands.append(f"{kind}<{x.dtype.name}, {place}, {flag}>")
        for way, each in zip(work.ways, made, strict=True):
            array = each and f"{each.layout.dtype.name}, {next(places)}"
            operands.append(_OUTPUTS[way].format(array))
        return [*operands, *[f"Kept<{working_dtype(types['float']).name}>"] * len(self.kept)]

    def _has_gaps(self, position: int, x: Layout, shape: Shape) -> bool:
        return self.inputs[position].role == "Row" and x.strides_for(shape)[-1:] not in (
            (),
            (0,),
            (1,),
        )

    def _source(self, types: dict[str, DType]) -> str:
        names = [p.name for p in (*self.inputs, *self.outputs, *self.kept)]
        return _SOURCE.format(
            float=working_dtype(types["float"]).name,
            int=types["int"].name,
            types=", ".join(f"class T{index}" for index in range(len(names))),
            parameters=", ".join(f"T{index}&& {name}" for index, name in enumerate(names)),
            name=self.name,
            body=self._body,
        )


def _allocate(layout: Layout, operands: Sequence[DeviceArray], alike: list[int]) -> DeviceArray:
    for position in alike:
        if claim(operands[position]):
            return operands[position]
    return allocate(layout)


def _flag(value: bool) -> str:
    return str(value).lower()


def _power_of_two(least: int) -> int:
    return 1 << (max(least, 1) - 1).bit_length()


def _row_team(columns: int, width: int, slots: int, load: int) -> _Team:
    """Enough threads to keep a row in their registers, if a block or a cluster has so many.

    `load` grows with the rows that are held at once. Registers must not spill.
    """
    packs, most, is_heavy = -(-columns // width), device.current.cluster_size, load > 4

    def needed(slots: int) -> int:
        return max(_power_of_two(-(-packs // slots)), min(_power_of_two(packs), 8))

    for share in [slots // 2 if is_heavy else slots, *[slots] * (most == 1)]:
        if (threads := needed(share)) <= _MOST_THREADS:
            return _Team(threads, width, max(-(-packs // threads), 1), True)
    # Several small blocks to a multiprocessor hide each other's waits, and have more registers.
    share = slots if load > 6 else 2 * slots
    threads = max(needed(share) // most, _SMALLEST_BLOCK)
    if threads > _MOST_THREADS // (1 + is_heavy):
        return _Team(_MOST_THREADS, width, slots // 2 if is_heavy else slots, False)
    return _Team(threads, width, share, True)


def _tile_team(columns: int, width: int) -> _Team:
    packs = -(-columns // width)
    threads = min(_power_of_two(packs), _SMALLEST_BLOCK)
    return _Team(threads, width, max(min(-(-packs // threads), 2), 1), True)


def _added_up(partial: DeviceArray, axes: Shape, target: Layout) -> DeviceArray:
    sums = fold([partial], axes, False, ADD, init=0)
    return views.reshape(convert(sums, target.dtype), target.shape)


def row_kernel(function: Callable[..., str]) -> Rows:
    """The kernel for a function of one row, from a function that declares it and returns its body."""
    return Rows(function, is_pointwise=False)


def pointwise(function: Callable[..., str]) -> Rows:
    """As `row_kernel`, for a function that reduces nothing."""
    return Rows(function, is_pointwise=True)

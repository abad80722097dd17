"""From a function of one row to a kernel over arrays. include/row_kernel.cuh is its other half."""

from __future__ import annotations

import itertools
import math
import textwrap
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from framework.backends.cuda.runtime import views
from framework.backends.cuda.runtime.array import DeviceArray, allocate, number
from framework.backends.cuda.runtime.copies import convert, copy
from framework.backends.cuda.runtime.elementwise import Elementwise, number_code
from framework.backends.cuda.runtime.folds import Step, fold
from framework.backends.cuda.runtime.launch import WORD_MASK, Launch, instance
from framework.backends.cuda.runtime.row_teams import LONGEST_TURNED, Team, team_for, turned_team
from framework.backends.rows import RowKernel, check_shapes
from framework.backends.strided.layout import (
    MAX_PLANS,
    Layout,
    dense,
    walk,
)
from framework.backends.strided.row_work import Made, RowWork
from framework.trait.dtypes import DTYPES, DType, Shape, working_dtype
from framework.trait.moved_rows import order_in_memory
from framework.trait.ownership import claim

ADD = Step(Elementwise("add", "return x + y;", "Number", x="Number", y="Number"))

_DEFAULTS = {"float": DTYPES["float32"], "int": DTYPES["int64"], "bool": DTYPES["bool"]}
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


class Rows(RowKernel[DeviceArray]):
    def __init__(self, function: Callable[..., str], is_pointwise: bool) -> None:
        super().__init__(function, is_pointwise)
        self._body = textwrap.dedent(function(*[None] * function.__code__.co_argcount)).strip()
        self._plans: dict[tuple[Any, ...], _Plan] = {}

    def reshaped(self, x: DeviceArray, shape: Shape) -> DeviceArray:
        return views.reshape(x, shape)

    def permuted(self, x: DeviceArray, order: Shape) -> DeviceArray:
        return views.permute(x, order)

    def run(
        self, shape: Shape, operands: Sequence[Any], targets: tuple[Shape | None, ...]
    ) -> list[Any] | None:
        if (order := order_in_memory(shape)) and shape[-1] > LONGEST_TURNED:
            return None  # the body's reductions go down the columns with many more threads
        operands = [number(x) if type(x) is np.ndarray else x for x in operands]
        layouts = [x.layout if type(x) is DeviceArray else None for x in operands]
        key = (shape, targets, order, *layouts)
        if (plan := self._plans.get(key)) is None:
            if len(self._plans) > MAX_PLANS:
                self._plans.clear()
            plan = self._plans[key] = self._plan(*key)
        launch, copied, wholes, made, alike, space = plan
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

    def _plan(self, shape: Any, targets: Any, order: Any, *given: Any) -> _Plan:
        check_shapes(shape, [*(x.shape for x in given if x), *targets])
        types = self.types_for([x and x.dtype for x in given], _DEFAULTS)
        copied = [i for i, x in enumerate(given) if x and self._has_gaps(i, x, shape)]
        size = math.prod(shape)
        may_turn = bool(order) and size < 1 << 31 and all(map(_fits_32_bits, given))
        if is_turned := may_turn and any(given[i].size == size for i in copied):
            copied = []
        layouts = [dense(x.dtype, x.shape) if i in copied else x for i, x in enumerate(given)]
        stored = [x for x in layouts if x and x.phase is not None]
        work = RowWork(self, shape, stored, targets, order if is_turned else None)
        outputs, real = [types[p.type] for p in self.outputs], types["float"]
        team = turned_team(work, real) if is_turned else team_for(work, stored, outputs, real)
        tile = team.threads * team.width * team.slots if team.is_resident else work.columns
        spills = bool(self.kept) and not team.is_resident
        threads = work.bands * work.rows * -(-work.columns // tile) * team.threads
        turns = -(-threads // _WAVE) if "added" in work.ways or spills else 1
        spread = work.spread(tile, max(turns, 1), types, team.beside or 1)
        rank, places = walk(spread.teams, len(spread.per_turn))
        operands = self._operands(work, layouts, spread.made, types, team)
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
        steps = (*spread.per_turn, *spread.per_column)
        launch = Launch(kernel, teams * team.threads, codes, grid, steps, places, block=team.block)
        space = dense(working_dtype(types["float"]), (teams, tile)) if spills else None
        wholes = [i for i, p in enumerate(self.inputs) if not given[i] and p.type != "float"]
        # A thread loads its elements of every input before it stores any.
        alike = [
            [i for i, x in enumerate(given) if x is each.layout]
            if self.is_pointwise and way == "stored" and each and each.layout.shape == shape
            else []
            for way, each in zip(work.ways, spread.made, strict=True)
        ]
        return _Plan(launch, copied, wholes, spread.made, alike, space)

    def _operands(
        self,
        work: RowWork,
        layouts: list[Layout | None],
        made: list[Made | None],
        types: dict[str, DType],
        team: Team,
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
            if team.beside and along == 1 and not any(batch):
                operands.append(f"Cached<{x.dtype.name}, {place}>")
                continue
            # A row that all the rows share is read from the cache, and takes no registers.
            kind, flag = (
                ("Loaded", _flag(team.is_resident and any(batch)))
                if along
                else ("Repeated", is_row)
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


def _fits_32_bits(x: Layout | None) -> bool:
    return x is None or not x.shape or abs(x.strides[-1]) * x.shape[-1] < 1 << 31


def _added_up(partial: DeviceArray, axes: Shape, target: Layout) -> DeviceArray:
    sums = fold([partial], axes, False, ADD, init=0)
    return views.reshape(convert(sums, target.dtype), target.shape)


def row_kernel(function: Callable[..., str]) -> Rows:
    """The kernel for a function of one row, from a function that declares it and returns its body."""
    return Rows(function, is_pointwise=False)


def pointwise(function: Callable[..., str]) -> Rows:
    """As `row_kernel`, for a function that reduces nothing."""
    return Rows(function, is_pointwise=True)

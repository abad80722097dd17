"""Dividing the work of a kernel over rows among a device's teams of threads.

A team takes one tile of each row in a run of rows, in turns. An output that is summed leaves a partial
sum for each team, and a fold adds those, so the order of the additions depends on the shapes alone.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from framework.backends.rows import RowKernel, is_summed, split_rows
from framework.backends.strided.layout import (
    Axis,
    Layout,
    axes_of,
    dense,
    dense_strides,
    strided,
    strides_in,
)
from framework.trait.dtypes import DTYPES, DType, Shape, working_dtype

# What becomes of an output's elements. They are added over the rows of a run, or totalled along a
# tile; a single output has one in each row.
Way: TypeAlias = Literal["nowhere", "stored", "added", "totalled", "single"]


class Made(NamedTuple):
    """An output's array. Partial sums are then added along `axes`, and become `target`."""

    layout: Layout
    axes: Shape = ()
    target: Layout | None = None


class Spread(NamedTuple):
    """Strides are those of the inputs in memory, and then of the outputs that are made.

    Run `r` has the rows `r`, `r + runs` and so on, so that neighbouring teams read neighbouring rows.
    """

    teams: list[Axis]  # the outer axes, then the runs, then the tiles
    runs: int
    turns: int
    tiles: int
    per_turn: Shape
    per_column: Shape
    made: list[Made | None]


class RowWork:
    """A call as `bands` of `rows` of `columns`. `inputs` are the operands that are in memory.

    `order` is that of the axes of the outputs in memory, if it is not their own.
    """

    def __init__(
        self,
        kernel: RowKernel[Any],
        shape: Shape,
        inputs: Sequence[Layout],
        targets: Sequence[Shape | None],
        order: Shape | None = None,
    ) -> None:
        self._outputs, self._targets, self._inputs = kernel.outputs, targets, len(inputs)
        self._extents = [kernel.extent(p, shape) for p in kernel.outputs]
        # After the inputs comes each output as it is computed, and then each as it is wanted.
        self._order, flags = order, DTYPES["bool"]
        ends = [self._output(flags, x) for x in self._extents]
        ends += [dense(flags, x or ()) for x in targets]
        strides = [x.strides_for(shape) for x in (*inputs, *ends)]
        self.may_tile = kernel.joins_axes(shape)
        batch, row = split_rows(shape, strides, self.may_tile)
        axes = [*(batch or [(1, (0,) * len(strides))]), row]
        *self._outer, self.rows, self.columns = [size for size, _ in axes]
        self.bands = math.prod(self._outer)
        self._paths = list(zip(*[steps for _, steps in axes], strict=True))
        # Each input's strides along the outer axes, from row to row, and along a row.
        self.strides = self._paths[: len(inputs)]
        self._wanted = self._paths[len(inputs) + len(targets) :]
        self.ways = [self._way(index, shape) for index in range(len(targets))]

    def _output(self, dtype: DType, extent: Shape) -> Layout:
        return strided(dtype, extent, strides_in(self._order, extent))

    def _way(self, index: int, shape: Shape) -> Way:
        target, (*_, down, along) = self._targets[index], self._wanted[index]
        if target is None:
            return "nowhere"
        if self._outputs[index].role != "Out":
            return "single"
        if not is_summed(target, shape) or 0 in shape or (along and down):
            return "stored"
        return "added" if along else "totalled"

    def spread(self, tile: int, turns: int, types: Mapping[str, DType], beside: int = 1) -> Spread:
        """With tiles of `tile` columns, at most `turns` rows in a run, and runs by the `beside`."""
        tiles = -(-self.columns // tile)
        runs = min(-(-self.rows // (turns * beside)) * beside, self.rows)
        # For each array: its strides from team to team, from turn to turn and from column to column.
        walks: list[tuple[Shape, int, int]] = []

        def follow(path: Shape, moves: bool = True) -> None:
            *steps, along = path
            walks.append(((*steps, along * tile), steps[-1] * runs * moves, along))

        for path in self.strides:
            follow(path)
        made: list[Made | None] = []
        for index, (way, target) in enumerate(zip(self.ways, self._targets, strict=True)):
            if target is None:
                made.append(None)
                continue
            stored, extent = RowKernel.stored_as(self._outputs[index], types), self._extents[index]
            dtype = working_dtype(stored) if is_summed(target, extent) else stored
            if way in ("stored", "single"):
                follow(self._paths[self._inputs + index])
                made.append(Made(self._output(dtype, extent)))
                continue
            if way == "added":
                partial = (*self._outer, runs, self.columns)
                follow(dense_strides(partial), moves=False)
            else:
                partial = (*self._outer, self.rows, tiles)
                steps = dense_strides(partial)
                walks.append((steps, steps[-2] * runs, 0))
            axes = tuple([axis for axis, step in enumerate(self._wanted[index]) if not step])
            made.append(Made(dense(dtype, partial), axes, dense(stored, target)))
        between, per_turn, per_column = zip(*walks, strict=True)
        teams = axes_of((*self._outer, runs, tiles), *between)
        return Spread(teams, runs, -(-self.rows // max(runs, 1)), tiles, per_turn, per_column, made)

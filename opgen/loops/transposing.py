"""Finding the arrays that a CPU's runtime should transpose for a run of lanes.

With lanes along `b`, `x[b, t]` is a cache line for each lane, and rows of a power of two evict each
other. Where each point has a part of the array to itself, the runtime copies the lanes' parts side by
side before the call, and back after it. The function then has `x[t, lane]`. A weight `w[d, k]`, which
many points use, is transposed whole instead.
"""

from __future__ import annotations

from dataclasses import replace

from opgen.formula.graph import Input
from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.loops.launches import Launch
from opgen.spec.signature import BOOL


def transposed(
    launch: Launch, block: ir.Block, variable: Input, lanes: Input
) -> tuple[ir.Block, dict[ir.Array, tuple[int, ...]]]:
    """The block over such arrays, whose last index is `variable`; and the grid's axes that each had in front."""
    found = {}
    for array in sorted((ir.loaded(block) | ir.stored(block)) - ir.declared(block), key=_name):
        if axes := _leading_axes(launch, block, array):
            part = replace(array, shape=(*array.shape[len(axes) :], lanes))
            block = ir.moved(block, array, part, lambda at: (*at[len(launch.grid) :], variable))
            found[part] = axes
    return block, found


def with_weights_moved(
    builder: LoopBuilder, launch: Launch, block: ir.Block, variable: Input
) -> tuple[ir.Block, dict[ir.Array, int]]:
    """The block over weights whose last index is `variable`; and where each had it, from the end."""
    found, others = {}, dict(launch.grid).keys() - {variable, builder.sample}
    for array in sorted((ir.loaded(block) | ir.stored(block)) - ir.declared(block), key=_name):
        places = [x.index for x in ir.loads_and_stores(block, array)]
        used = {x for index in places for place in index for x in ir.variables_in(place)}
        axes = [k for k in range(-len(array.shape), -1) if all(x[k] is variable for x in places)]
        is_weight = others and used <= {variable, builder.sample, *_turns(block)}
        if axes and is_weight and variable is not builder.item:

            def last(items: ir.Index, axis: int = axes[0]) -> ir.Index:
                return (*items[:axis], *items[axis + 1 :], items[axis])

            moved = replace(array, shape=last(array.shape))
            block, found[moved] = ir.moved(block, array, moved, last), axes[0]
    return block, found


def _turns(block: ir.Block) -> set[Input]:
    return {x.variable for x in ir.walk(block) if isinstance(x, ir.For)}


def _name(array: ir.Array) -> str:
    return array.name


def _leading_axes(launch: Launch, block: ir.Block, array: ir.Array) -> tuple[int, ...]:
    """Empty unless they are all of the grid's, and a loop goes through the rest."""
    rank, places, turns = (
        len(launch.grid),
        [x.index for x in ir.loads_and_stores(block, array)],
        _turns(block),
    )
    fronts = {tuple(zip(index[:rank], array.shape, strict=False)) for index in places}
    if array.kind == BOOL or len(fronts) != 1 or set(front := fronts.pop()) != set(launch.grid):
        return ()
    rest = [ir.variables_in(x) for index in places for x in index[rank:]]
    if not any(turns & x for x in rest) or any(dict(launch.grid).keys() & x for x in rest):
        return ()
    return tuple(map(launch.grid.index, front))

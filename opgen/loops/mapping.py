"""`vmap` as one more axis of every grid, and of every array that outlives a launch.

It is added last, so that it changes no other decision: outside `vmap` it has one turn.
"""

from __future__ import annotations

from dataclasses import replace

from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.loops.launches import Launch, Schedule


def mapped(builder: LoopBuilder, schedule: Schedule) -> Schedule:
    """Unchanged if all the inputs have `...`, which then takes that axis too."""
    if all(x.shape[:1] == (builder.items,) for x in schedule.inputs):
        return schedule
    place, count = builder.sample, builder.samples
    arrays = [*schedule.inputs, *(x.array for x in (*schedule.results, *schedule.scratch))]
    wider = {x: replace(x, shape=(count, *x.shape)) for x in arrays}

    def access(each: ir.Statement) -> list[ir.Statement]:
        if isinstance(each, ir.Load | ir.Store) and each.array in wider:
            return [replace(each, array=wider[each.array], index=(place, *each.index))]
        return [each]

    def launch(each: Launch) -> Launch:
        sums = {wider[x]: tuple(axis + 1 for axis in axes) for x, axes in each.sums.items()}
        return Launch(((place, count), *each.grid), ir.rewritten(each.body, access), sums)

    def declared(group: tuple[ir.Declare, ...]) -> tuple[ir.Declare, ...]:
        return tuple(replace(x, array=wider[x.array]) for x in group)

    inputs, launches = map(wider.__getitem__, schedule.inputs), map(launch, schedule.launches)
    return Schedule(
        (*inputs,), declared(schedule.results), declared(schedule.scratch), (*launches,)
    )

"""The schedule for a GPU: a thread for each point, or a team of them where the points are few.

A team's threads all run the body, and share out the turns of its outermost independent loops.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from opgen.formula.graph import Input, Tensor
from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.loops.dependence import Dependence, accesses, inner_facts
from opgen.loops.facts import Facts
from opgen.loops.launches import Launch
from opgen.loops.strides import Variation
from opgen.loops.wavefronts import by_diagonals

_UNKNOWN_WIDTH = 32


def coalesced(builder: LoopBuilder, launch: Launch) -> Launch:
    """With the axis last, and so given to neighbouring threads, along which most accesses are neighbours."""

    def distance(block: ir.Block, lanes: Variation) -> float:
        inner = (
            distance(x, lanes) * (8 if isinstance(each, ir.For) else 1)
            for each in block
            for x in ir.blocks_of(each)
        )
        return sum(inner) + sum(lanes.is_far(each) for each in block)

    def cost(axis: int) -> float:
        variable: Input = launch.grid[axis][0]
        return distance(launch.body, Variation(builder, launch.body, variable)) + 1e9 * (
            variable is builder.item
        )

    order = list(range(len(launch.grid)))
    order += [order.pop(min(reversed(order), key=cost))] if order else []
    sums = {array: tuple(sorted(map(order.index, axes))) for array, axes in launch.sums.items()}
    return Launch(tuple(launch.grid[axis] for axis in order), launch.body, sums)


def with_teams(dependence: Dependence, launch: Launch) -> tuple[Launch, Tensor | None]:
    """The launch with its shared loops marked, and the most turns that one of them has."""
    spreader = _Spreader(dependence, launch)
    facts = launch.facts(dependence)
    body = spreader.block(dependence.classified(launch.body, facts), facts, False)
    width = None
    for count in spreader.widths:
        width = count if width is None else dependence.builder.make("max", width, count)
    return replace(launch, body=body, sums=spreader.sums), width


def _may_spread(loop: ir.For) -> bool:
    return loop.verdict.carried == loop.verdict.neighbours


class _Spreader:
    def __init__(self, dependence: Dependence, launch: Launch) -> None:
        self.dependence, self.builder = dependence, dependence.builder
        self.sums = dict(launch.sums)
        self.widths: dict[Tensor, None] = {}
        replaced = {
            x.array for x in ir.walk(launch.body) if isinstance(x, ir.Store) and x.how != "add"
        }
        self._in_use = ir.loaded(launch.body) | ir.declared(launch.body) | replaced

    def block(self, block: ir.Block, facts: Facts, is_carried: bool) -> ir.Block:
        done: list[ir.Statement] = []
        for each in block:
            if isinstance(each, ir.For) and each.is_sequential:
                each = self._skewed(each, facts) or each
            if isinstance(each, ir.For) and (spread := self._spread(each, facts, is_carried)):
                done += spread
            else:
                deeper = is_carried or (isinstance(each, ir.For) and each.is_sequential)
                inner = iter([self.block(*pair, deeper) for pair in inner_facts(each, facts)])
                done.append(ir.refilled(each, inner))
            facts = facts.after(each)
        return tuple(done)

    def _skewed(self, loop: ir.For, facts: Facts) -> ir.Statement | None:
        if (found := by_diagonals(self.dependence, loop, facts)) is None:
            return None
        (skewed,) = self.dependence.classified((found,), facts)
        along = ir.blocks_of(skewed)[0][-1]
        return skewed if isinstance(along, ir.For) and _may_spread(along) else None

    def _spread(self, loop: ir.For, facts: Facts, is_carried: bool) -> ir.Block | None:
        builder, verdict = self.builder, loop.verdict
        clashing = [x for x in verdict.shared if not x.is_cell and x not in self.sums]
        if any(verdict.shared[x] != "add" for x in clashing):
            return None
        clashing += verdict.neighbours
        # Only the steps of a long chain are worth what a clash costs.
        if not _may_spread(loop) or (clashing and not is_carried):
            return None
        most = builder.ceiling(builder.make("Sub", loop.stop, loop.start))
        for array in sorted((x for x in ir.declared(loop.body) if x.shape), key=lambda x: x.name):
            # Each thread has its own here, and elsewhere the team may have one together.
            loop = replace(
                loop, body=ir.moved(loop.body, array, builder.reshaped(array, array.shape))
            )
        found: ir.Block | None = (loop,)
        if moved := [x for x in clashing if x in self._in_use]:
            found = self._in_phases(loop, moved, most, facts) if most else None
        if found is None:
            return None
        self.sums |= {x: () for x in clashing if x not in self._in_use}
        self.widths[most or builder.literal(_UNKNOWN_WIDTH)] = None
        return tuple(replace(x, is_spread=True) if isinstance(x, ir.For) else x for x in found)

    def _in_phases(
        self, loop: ir.For, arrays: list[ir.Array], most: Tensor, facts: Facts
    ) -> ir.Block | None:
        """Turns that add to their neighbours' elements put the terms aside, and a loop for each then adds them."""
        builder, variable = self.builder, loop.variable
        place, inside = (builder.make("Sub", variable, loop.start),), ir.defined(loop.body)
        rows: dict[tuple[ir.Array, ir.Index], ir.Array] = {}
        aside: dict[ir.Statement, ir.Statement] = {}
        for each in accesses((loop,), facts):
            store = each.statement
            if isinstance(store, ir.Store) and store.array in arrays and store.how == "add":
                if any(inside & ir.variables_in(x) for x in each.index):
                    return None
                name = f"{builder.stem(store.array.name)}_terms"
                row = rows.setdefault(
                    (store.array, each.index),
                    ir.Array(builder.fresh(name), store.array.kind, (most,)),
                )
                aside[store] = ir.Store(row, place, store.value, "add")
        phases = [
            replace(loop, body=body, verdict=ir.Verdict()) for body in self._adding(rows, place)
        ]
        if any(self.dependence.verdict(x, facts) != ir.Verdict() for x in phases):
            return None
        cleared = [ir.Store(row, place, builder.literal(0, row.kind)) for row in rows.values()]
        body = (*cleared, *ir.rewritten(loop.body, lambda x: [aside.get(x, x)]))
        return (
            *(ir.Declare(row, zeroed=False) for row in rows.values()),
            replace(loop, body=body),
            *phases,
        )

    def _adding(
        self, rows: dict[tuple[ir.Array, ir.Index], ir.Array], place: ir.Index
    ) -> Iterator[ir.Block]:
        for (array, index), row in rows.items():
            term = self.builder.variable("term", row.kind)
            added = ir.Store(
                array, index, term, "add"
            )  # where there was none, the index may be out of range
            yield ir.Load(term, row, place), ir.If(self.builder.make("NotEq", term, 0), (added,))

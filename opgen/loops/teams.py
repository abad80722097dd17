"""The schedule for a GPU: a thread for each point, or a team of them where the points are few.

A team's threads all run the body, and share out the turns of its outermost independent loops.
"""

from __future__ import annotations

from dataclasses import replace

from opgen.formula.graph import Constant, Tensor
from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.loops.coalescing import Streams, with_members_last
from opgen.loops.dependence import Dependence, inner_facts
from opgen.loops.facts import Facts
from opgen.loops.launches import Launch
from opgen.loops.phases import in_phases
from opgen.loops.wavefronts import by_diagonals
from opgen.spec.signature import INT

_UNKNOWN_WIDTH = 32
_AHEAD = 16


def with_teams(dependence: Dependence, launch: Launch) -> tuple[Launch, Tensor | None]:
    """The launch with its shared loops marked, and the most turns that one of them has."""
    spreader = _Spreader(dependence, launch)
    facts = launch.facts(dependence)
    body = spreader.block(dependence.classified(launch.body, facts), facts, False)
    width = None
    in_chains = [count for count, is_carried in spreader.widths if is_carried]
    for count in in_chains or [count for count, _ in spreader.widths]:
        width = count if width is None else dependence.builder.make("max", width, count)
    if width is None:
        body = ir.rewritten(body, lambda each: _reading_ahead(dependence.builder, each))
    else:
        body = with_members_last(dependence.builder, body)
    return replace(launch, body=body, sums=spreader.sums), width


def _reading_ahead(builder: LoopBuilder, loop: ir.Statement) -> ir.Block:
    """A chain reads its tapes several turns at a time, as a compiler moves no such load above a store."""
    if not isinstance(loop, ir.For) or not loop.is_sequential or any(map(ir.blocks_of, loop.body)):
        return (loop,)
    make, written, inside = builder.make, ir.stored(loop.body), ir.defined(loop.body)
    last, step = make("Sub", loop.stop, 1), builder.variable("ahead", INT)
    if loop.descending:
        done, later = (
            make("Sub", last, loop.variable),
            make("max", make("Sub", loop.variable, step), loop.start),
        )
    else:
        done, later = (
            make("Sub", loop.variable, loop.start),
            make("min", make("Add", loop.variable, step), last),
        )
    place, count = make("BitAnd", done, _AHEAD - 1), builder.literal(_AHEAD)
    declared, filling, body = list[ir.Statement](), list[ir.Statement](), list[ir.Statement]()
    for each in loop.body:
        if isinstance(each, ir.Check):  # what comes after it may be out of range in a later turn
            return (loop,)
        is_tape = (
            isinstance(each, ir.Load) and each.array.role == "scratch" and each.array not in written
        )
        if (
            isinstance(each, ir.Load)
            and is_tape
            and loop.variable in ir.used([each])
            and inside.isdisjoint(ir.used([each]))
        ):
            row = ir.Array(
                builder.fresh(f"next_{builder.stem(each.array.name)}"), each.array.kind, (count,)
            )
            index = tuple(ir.replaced(x, {loop.variable: later}) for x in each.index)
            element = builder.variable("element", row.kind)
            declared.append(ir.Declare(row, zeroed=False))
            filling += [ir.Load(element, each.array, index), ir.Store(row, (step,), element)]
            each = ir.Load(each.variable, row, (place,))
        body.append(each)
    fill = ir.If(make("Eq", place, 0), (ir.For(step, builder.literal(0), count, tuple(filling)),))
    return (*declared, replace(loop, body=(fill, *body))) if filling else (loop,)


def is_apart(launch: Launch) -> bool:
    """Whether each element that a team writes has one member to itself, which then waits for no other."""
    owners: dict[ir.Array, set[object]] = {}  # what could say which member that is

    def look(block: ir.Block, shared: ir.For | None) -> bool:
        for each in block:
            if isinstance(each, ir.Load | ir.Store) and each.array in written:
                found: set[object] = {"first"} if isinstance(each, ir.Store) else set()
                if shared is not None:
                    axes = (k for k, x in enumerate(each.index) if x is shared.variable)
                    found = {
                        (axis, shared.start, shared.stop)
                        for axis in axes
                        if isinstance(shared.start, Constant)
                    }
                owners[each.array] = owners.get(each.array, found) & found
            inner = each if isinstance(each, ir.For) and each.is_spread else shared
            if shared and isinstance(each, ir.Check):  # the others must learn that it failed
                return False
            if not all(look(x, inner) for x in ir.blocks_of(each)):
                return False
        return True

    spread = [x for x in ir.walk(launch.body) if isinstance(x, ir.For) and x.is_spread]
    own = ir.declared(spread) | {x for x, axes in launch.sums.items() if len(launch.grid) in axes}
    written = {x for x in ir.stored(launch.body) - own if not x.is_cell}
    return look(launch.body, None) and all(owners.values())


def _may_spread(loop: ir.For) -> bool:
    return loop.verdict.carried == loop.verdict.neighbours


class _Spreader:
    def __init__(self, dependence: Dependence, launch: Launch) -> None:
        self.dependence, self.builder = dependence, dependence.builder
        self.sums, self._streams = dict(launch.sums), Streams(self.builder, launch)
        self.widths: dict[tuple[Tensor, bool], None] = {}
        self._team = len(launch.grid)  # as an axis of a sum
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
        if not _may_spread(loop) or (not is_carried and self._streams.go_along_an_inner(loop)):
            return None
        # Only the steps of a long chain, or neighbouring reads, are worth what a clash costs.
        if clashing and not (is_carried or self._streams.go_along(loop)):
            return None
        most = builder.ceiling(builder.make("Sub", loop.stop, loop.start))
        for array in sorted((x for x in ir.declared(loop.body) if x.shape), key=lambda x: x.name):
            # Each thread has its own here, and elsewhere the team may have one together.
            loop = replace(
                loop, body=ir.moved(loop.body, array, builder.reshaped(array, array.shape))
            )
        # Each point has its own part of a stream, of which a copy for each member would not fit.
        for arrays in (self._in_use | self._streams.arrays(), self._in_use):
            found: ir.Block | None = (loop,)
            if moved := [x for x in clashing if x in arrays]:
                found = in_phases(self.dependence, loop, moved, most, facts) if most else None
            if found:
                break
        else:
            return None
        for array in (
            x
            for x in (*verdict.shared, *clashing)
            if x in self.sums or not (x in self._in_use or x in moved)
        ):
            self.sums[array] = tuple(sorted({*self.sums.get(array, ()), self._team}))
        self.widths[most or builder.literal(_UNKNOWN_WIDTH), is_carried] = None
        return tuple(replace(x, is_spread=True) if isinstance(x, ir.For) else x for x in found)

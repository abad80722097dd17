"""Moving the loops that can run side by side to the outside, where a backend's threads take them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from opgen.formula import graph as g
from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.loops.dependence import Dependence, inner_facts
from opgen.loops.facts import Facts


def can_be_axis(builder: LoopBuilder, loop: ir.Statement) -> bool:
    """Whether a kernel's grid can stand for it."""
    if not isinstance(loop, ir.For) or loop.is_sequential:
        return False
    is_fixed = builder.is_fixed(loop.start) and builder.is_fixed(loop.stop)
    return is_fixed and set(loop.verdict.shared.values()) <= {"add"}


def only_reduces(loop: ir.For) -> bool:
    """Whether all of its turns write to the same elements."""
    own, inside = ir.declared(loop.body), ir.defined([loop])
    loops = {each.variable for each in ir.walk(loop.body) if isinstance(each, ir.For)}
    stores = (x for x in ir.walk(loop.body) if isinstance(x, ir.Store) and x.array not in own)
    return not any(ir.variables_in(place) & (inside - loops) for x in stores for place in x.index)


class Nester:
    """A check that moved into a loop with no turns would not run. That matters only if it `may_fail`."""

    def __init__(self, dependence: Dependence, may_fail: bool) -> None:
        self.dependence, self.builder, self.may_fail = dependence, dependence.builder, may_fail

    def nested(self, block: ir.Block, facts: Facts) -> ir.Block:
        """`block` is classified, and so are the loops that come out."""
        loops = [
            x for x in ir.walk(block) if isinstance(x, ir.For) and can_be_axis(self.builder, x)
        ]
        by_bounds = {(x.start, x.stop): x for x in reversed(sorted(loops, key=only_reduces))}
        for axis in [*reversed(by_bounds.values())][:3]:
            if pulled := self._pulled(block, axis, facts):
                *declared, loop = pulled
                assert isinstance(loop, ir.For)
                inside = facts.inside(loop.variable, loop.start, loop.stop)
                return *declared, replace(loop, body=self.nested(loop.body, inside))
        done: list[ir.Statement] = []
        for each in block:
            if isinstance(each, ir.For) and block[1:]:
                done += self.nested((each,), facts)
            elif isinstance(each, ir.For) and can_be_axis(self.builder, each):
                done.append(replace(each, body=self.nested(*inner_facts(each, facts)[0])))
            else:
                done.append(each)
            facts = facts.after(each)
        return tuple(done)

    def _pulled(self, block: ir.Block, axis: ir.For, facts: Facts) -> ir.Block | None:
        """The block as one loop, if its work is all in loops with those bounds, which stay independent."""
        found = list(_with_bounds(block, axis, False))
        loops = [loop for loop, _ in found]
        if loops[1:] and not any(is_carried for _, is_carried in found):
            return None  # each does better with a grid of its own
        outside = [x for x in block if isinstance(x, ir.Declare) and x.array in ir.stored(loops)]
        rest = tuple(x for x in block if x not in outside)
        local = ir.declared(rest) - ir.stored(loops)
        if not _can_repeat(rest, loops, local) or ir.declared(rest) - ir.declared(loops) - local:
            return None
        if self.may_fail and _checks(rest) > _checks(loops):
            return None
        if rest == (axis,):
            return self._narrowed(outside, axis)
        variable = axis.variable

        def stripped(block: ir.Block) -> Iterator[ir.Statement]:
            for each in block:
                if isinstance(each, ir.For) and each in loops:
                    yield from ir.substituted(each.body, {each.variable: variable})
                else:
                    yield ir.with_blocks(each, stripped)

        loop = replace(axis, body=tuple(stripped(rest)), descending=False)
        names = [x.variable for x in ir.walk([loop]) if isinstance(x, ir.Let | ir.Load | ir.For)]
        if loops[1:] and len(set(names)) < len(names):
            return None
        loop = replace(loop, verdict=self.dependence.verdict(loop, facts))
        return self._narrowed(outside, loop) if can_be_axis(self.builder, loop) else None

    def _narrowed(self, outside: list[ir.Declare], loop: ir.For) -> ir.Block:
        """An array of which each turn has its own part becomes that part, declared in the loop."""
        left = []
        for each in outside:
            array = each.array
            indices = [x.index for x in ir.loads_and_stores(loop.body, array)]
            axes = [
                k for k in range(len(array.shape)) if all(x[k] is loop.variable for x in indices)
            ]
            if not axes or g.number_in(loop.start) != 0:
                left.append(each)
                continue

            def without(items: ir.Index, axis: int = axes[0]) -> ir.Index:
                return items[:axis] + items[axis + 1 :]

            part = self.builder.reshaped(array, without(array.shape))
            body = ir.moved(loop.body, array, part, without)
            loop = replace(loop, body=(ir.Declare(part, each.zeroed), *body))
        return *left, loop


def _checks(block: Iterable[ir.Statement]) -> int:
    return sum(isinstance(each, ir.Check) for each in ir.walk(block))


def _with_bounds(block: ir.Block, axis: ir.For, is_carried: bool) -> Iterator[tuple[ir.For, bool]]:
    """The outermost loops like `axis`, each with whether it is in a sequential one."""
    for each in block:
        is_loop = isinstance(each, ir.For)
        if isinstance(each, ir.For) and (each.start, each.stop) == (axis.start, axis.stop):
            if not each.is_sequential and (each is axis or axis not in ir.walk(each.body)):
                yield each, is_carried
                continue
        for inner in ir.blocks_of(each):
            yield from _with_bounds(
                inner, axis, is_carried or (is_loop and getattr(each, "is_sequential", False))
            )


def _can_repeat(block: ir.Block, loops: list[ir.For], local: set[ir.Array]) -> bool:
    """Whether what is not in `loops` may run once for each of their turns, at little cost."""
    for each in block:
        if each in loops:
            continue
        if isinstance(each, ir.Store) and not (each.array in local and each.array.is_cell):
            return False
        if isinstance(each, ir.For) and not any(x in loops for x in ir.walk(each.body)):
            return False
        if not all(_can_repeat(inner, loops, local) for inner in ir.blocks_of(each)):
            return False
    return True

"""Which accesses of an array may meet in one element, and so which loops are parallel."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from opgen.formula import graph as g
from opgen.formula.graph import Input, Tensor
from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.loops.facts import Facts, Prover


@dataclass(frozen=True, eq=False)
class Access:
    statement: ir.Load | ir.Store
    index: ir.Index  # with named Ints written out
    known: tuple[Tensor, ...]
    path: tuple[ir.Statement, ...]  # the loops and branches round it

    @property
    def how(self) -> str:
        return self.statement.how if isinstance(self.statement, ir.Store) else "load"


def accesses(
    block: ir.Block, facts: Facts, path: tuple[ir.Statement, ...] = ()
) -> Iterator[Access]:
    """In the order in which they are written."""
    for each in block:
        if isinstance(each, ir.Load | ir.Store):
            yield Access(each, tuple(map(facts.expand, each.index)), facts.known, path)
        for inner, known in inner_facts(each, facts):
            yield from accesses(inner, known, (*path, each))
        facts = facts.after(each)


def inner_facts(statement: ir.Statement, facts: Facts) -> list[tuple[ir.Block, Facts]]:
    if isinstance(statement, ir.For):
        return [(statement.body, facts.inside(statement.variable, statement.start, statement.stop))]
    if isinstance(statement, ir.If):
        sides = zip(ir.blocks_of(statement), (True, False), strict=True)
        return [(block, facts.assuming(statement.condition, holds)) for block, holds in sides]
    return []


class Dependence:
    def __init__(self, builder: LoopBuilder) -> None:
        self.builder = builder
        self.prover = Prover(builder)
        self._inner: dict[ir.Statement, dict[Input, Tensor]] = {}

    def classified(self, block: ir.Block, facts: Facts | None = None) -> ir.Block:
        """With the verdict of each loop."""
        done: list[ir.Statement] = []
        facts = facts or self.prover.start()
        for each in block:
            inner = iter([self.classified(*pair) for pair in inner_facts(each, facts)])
            new = ir.refilled(each, inner)
            done.append(
                replace(new, verdict=self.verdict(new, facts)) if isinstance(new, ir.For) else new
            )
            facts = facts.after(each)
        return tuple(done)

    def _written_in(self, loop: ir.For, facts: Facts) -> dict[ir.Array, list[Access]]:
        written = ir.stored(loop.body) - ir.declared(loop.body)
        by_array: dict[ir.Array, dict[object, Access]] = defaultdict(dict)
        for each in accesses((loop,), facts):
            if each.statement.array in written:
                by_array[each.statement.array][each.how, each.index, each.known] = each
        return {array: [*found.values()] for array, found in by_array.items()}

    def verdict(self, loop: ir.For, facts: Facts) -> ir.Verdict:
        carried, shared, neighbours = [], dict[ir.Array, ir.How](), []
        for array, found in self._written_in(loop, facts).items():
            pairs = [(a, b) for a in found for b in found if {a.how, b.how} != {"load"}]
            if not any(self.meet_later(a, b, loop) for a, b in pairs):
                continue
            first = found[0].statement
            if isinstance(first, ir.Store) and {x.how for x in found} == {first.how} != {"set"}:
                shared[array] = first.how
                continue
            carried.append(array)
            inner = {x: y for x, y in self._renaming(loop).items() if x is not loop.variable}
            if not any(
                self.meet_later(a, b, loop)
                or (a.how == "add" and self._may_be_equal(a, b, inner, ()))
                for a, b in pairs
                if (a.how, b.how) != ("add", "add")
            ):
                neighbours.append(array)
        return ir.Verdict(tuple(carried), shared, tuple(neighbours))

    def keeps_order(self, loop: ir.For, time: Tensor, facts: Facts) -> bool:
        """Whether `time` is greater for each access that depends on one of an earlier turn."""
        is_not_after = self.builder.make("Sub", time, ir.replaced(time, self._renaming(loop)))
        return not any(
            self.meet_later(a, b, loop, facts.expand(is_not_after))
            for found in self._written_in(loop, facts).values()
            for a in found
            for b in found
            if a.how != b.how or a.how == "set"
        )

    def meet_later(self, first: Access, second: Access, loop: ir.For, *more: Tensor) -> bool:
        """Whether `second`, in a later turn of the loop, may have an element that `first` had."""
        later, make = self._renaming(loop), self.builder.make
        for mine, theirs in zip(first.index, second.index, strict=True):
            if mine is theirs is loop.variable:
                return False
        turns = (loop.variable, later[loop.variable])[:: 1 if loop.descending else -1]
        return self._may_be_equal(
            first, second, later, (*more, make("Sub", make("Sub", *turns), 1))
        )

    def follows(self, first: Access, second: Access, order: Collection[Access], start: int) -> bool:
        """Whether `second` may come to an element after `first`. `start` is the array's own depth."""
        common = 0
        while (
            first.path[common:]
            and second.path[common:]
            and first.path[common] is second.path[common]
        ):
            loop, common = first.path[common], common + 1
            if common > start and isinstance(loop, ir.For) and self.meet_later(first, second, loop):
                return True
        if first is second or next(x for x in order if x in (first, second)) is second:
            return False
        if common and isinstance(fork := first.path[common - 1], ir.If):
            if (first.statement in ir.walk(fork.then)) != (second.statement in ir.walk(fork.then)):
                return False
        own = self._renaming(second.path[common]) if second.path[common:] else {}
        return self._may_be_equal(first, second, own, ())

    def _renaming(self, statement: ir.Statement) -> dict[Input, Tensor]:
        """Each variable that it defines, with a stand-in for that variable at another time."""
        if statement not in self._inner:
            self._inner[statement] = {x: self._later(x) for x in ir.defined([statement])}
        return self._inner[statement]

    def _later(self, variable: Input) -> Input:
        later = g.tensor_input(f"{variable.name}'", variable.type)
        self.builder.order[later] = self.builder.order[variable]
        if variable in self.prover.data:
            self.prover.data.add(later)
        if variable in self.prover.turns:
            self.prover.turns.add(later)
        return later

    def _may_be_equal(
        self, first: Access, second: Access, other: dict[Input, Tensor], more: tuple[Tensor, ...]
    ) -> bool:
        make = self.builder.make
        theirs = [ir.replaced(x, other) for x in second.index]
        # Two elements of a tensor are as good as never known to differ.
        pairs = [
            x
            for x in zip(first.index, theirs, strict=True)
            if x[0] is not x[1] and self._data(x[0]) == self._data(x[1])
        ]
        if not pairs:
            return True
        known = (*first.known, *(ir.replaced(x, other) for x in second.known), *more)
        known = tuple(dict.fromkeys(known))
        return not any(
            self.prover.proves(make("Sub", make("Sub", *sides), 1), known)
            for pair in pairs
            for sides in (pair, pair[::-1])
        )

    def _data(self, value: Tensor) -> set[Input]:
        return {x for x in ir.variables_in(value) & self.prover.data if x not in self.prover.turns}

"""What changes from one turn of a loop to the next, and how far each access then moves."""

from __future__ import annotations

from typing import Literal

from opgen.formula import graph as g
from opgen.formula.graph import Input
from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.loops.facts import Prover


class Variation:
    """`varying` has the variables and the arrays whose values may differ between the turns.

    With `in_step`, an inner loop is taken to run alike in all of them, whatever its bounds.
    """

    def __init__(
        self, builder: LoopBuilder, block: ir.Block, variable: Input, in_step: bool = False
    ) -> None:
        self.variable, self.prover, self._in_step = variable, Prover(builder), in_step
        self.own = ir.declared(block)
        self.varying: set[object] = {variable, *(ir.stored(block) - self.own)}
        count = 0
        while count != len(self.varying):
            count = len(self.varying)
            self._spread(block, False)
        self._facts = self.prover.start()
        for each in ir.walk(block):
            if isinstance(each, ir.Let):
                self._facts.after(each)

    def _spread(self, block: ir.Block, is_masked: bool) -> None:
        for each in block:
            varies = self.varies(each) and not (self._in_step and isinstance(each, ir.For))
            if isinstance(each, ir.Let | ir.Load | ir.For) and varies:
                self.varying.add(each.variable)
            elif isinstance(each, ir.Store) and (varies or is_masked):
                self.varying.add(each.array)
            for inner in ir.blocks_of(each):
                self._spread(inner, is_masked or varies)

    def varies(self, each: ir.Statement) -> bool:
        """The statement itself, and not its blocks."""
        if isinstance(each, ir.Load | ir.Store | ir.Declare) and each.array in self.varying:
            return True
        return any(not self.varying.isdisjoint(ir.variables_in(x)) for x in ir.values_of(each))

    def step(self, access: ir.Load | ir.Store) -> Literal["none", "unit", "near", "data", "far"]:
        """By "near" it stays in a row, and by "data" it follows an element, which is often like its neighbour."""
        moving = [
            k for k, x in enumerate(access.index) if not self.varying.isdisjoint(ir.variables_in(x))
        ]
        if not moving:
            return "none"
        sources = {x for k in moving for x in ir.variables_in(self._facts.expand(access.index[k]))}
        if sources & self.varying != {self.variable}:
            return "data"
        if access.array in self.own or moving != [len(access.index) - 1]:
            return "far"
        terms = self.prover.polynomial(self._facts.expand(access.index[-1]))
        others = (atom for term in terms if term != (self.variable,) for atom in term)
        is_plain = all(self.varying.isdisjoint(ir.variables_in(atom)) for atom in others)
        return "unit" if is_plain and abs(terms.get((self.variable,), 0)) == 1 else "near"

    def is_far(self, each: ir.Statement) -> bool:
        return isinstance(each, ir.Load | ir.Store) and self.step(each) not in ("none", "unit")


def work_of(builder: LoopBuilder, each: ir.Statement) -> int:
    """About how many instructions the statement itself takes."""
    calls = (x for x in g.walk_all(ir.values_of(each)) if isinstance(x, g.Call))
    return 1 + sum(1 if x.op in builder.language.rows.cheap else 12 for x in calls)

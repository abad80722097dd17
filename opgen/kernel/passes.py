"""Scheduling: the fewest passes over a row that give some outputs, and their statements."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from opgen.formula import graph as g
from opgen.formula.graph import Call, Constant, Input, Reduce, Running, Tensor
from opgen.kernel import ir
from opgen.kernel.extents import is_wide
from opgen.spec.signature import FLOAT


@dataclass
class _Pass:
    reductions: list[Reduce] = field(default_factory=list)
    runnings: list[Running] = field(default_factory=list)
    stores: list[ir.Output] = field(default_factory=list)
    recalled: list[Tensor] = field(default_factory=list)
    computed: list[Tensor] = field(default_factory=list)  # for each element, in order

    @property
    def roots(self) -> list[Tensor]:
        return [
            each.value for group in (self.stores, self.reductions, self.runnings) for each in group
        ]


class Passes:
    """`cheap` are the primitives that are done again in a later pass. None keeps no value at all."""

    def __init__(self, outputs: Sequence[ir.Output], cheap: Collection[str] | None) -> None:
        self.outputs = outputs
        self.nodes = g.walk_all(output.value for output in outputs)
        self.passes = self._staged()
        self.kept: dict[Tensor, int] = {}  # with the pass that computes each, if one does
        runnings = [node for node in self.nodes if isinstance(node, Running)]
        self._ready = {node for node in self.nodes if not is_wide(node)}.union(runnings)
        first_pass: dict[Tensor, int] = {}
        for index, each in enumerate(self.passes):
            each.recalled = [] if cheap is None else self._worth_keeping(each, first_pass, cheap)
            self.kept |= {node: first_pass[node] for node in each.recalled}
            self.kept |= dict.fromkeys(each.runnings, -1)
            for node in g.walk_all(each.roots, self._ready.union(each.recalled)):
                if node in runnings:
                    each.recalled.append(node)
                elif is_wide(node) and node not in each.recalled:
                    each.computed.append(node)
                    first_pass.setdefault(node, index)

    def _staged(self) -> list[_Pass]:
        """Each reduction and each store goes in the first pass that has all that it needs."""
        stage: dict[Tensor, int] = {}
        for node in self.nodes:
            after = max((stage[operand] for operand in g.operands(node)), default=0)
            stage[node] = after + isinstance(node, Reduce | Running)
        passes = [_Pass() for _ in range(max(stage.values()) + 1)]
        for node in self.nodes:
            if isinstance(node, Reduce):
                passes[stage[node] - 1].reductions.append(node)
            elif isinstance(node, Running):
                passes[stage[node] - 1].runnings.append(node)
        for output in self.outputs:
            if not output.per_row:
                passes[stage[output.value]].stores.append(output)
        return [each for each in passes if each.roots]

    def _worth_keeping(
        self, later: _Pass, computed: Collection[Tensor], cheap: Collection[str]
    ) -> list[Tensor]:
        """The fewest of the values already computed, with which a pass need redo no slow op."""

        def redoes_slow_op(roots: Iterable[Tensor], recalled: Iterable[Tensor]) -> bool:
            there = self._ready.union(recalled)
            redone = (x for x in g.walk_all(roots, there) if x in computed and x not in there)
            return any(isinstance(x, Call) and x.op not in cheap for x in redone)

        floats = {node for node in computed if node.type.kind == FLOAT}
        reached = g.walk_all(later.roots, self._ready | floats)
        chosen = [node for node in reached if node in floats and redoes_slow_op([node], ())]
        for node in list(chosen):
            others = [*self.kept, *chosen]
            if node not in self.kept and not redoes_slow_op([node], set(others) - {node}):
                chosen.remove(node)
        there = {*self.kept, *chosen} - self._ready
        return [node for node in g.walk_all(later.roots, self._ready | there) if node in there]

    @property
    def needs_names(self) -> set[Tensor]:
        """The values that cross from one block to another."""
        users = [*(node for each in self.passes for node in each.computed)]
        inside = [operand for node in users for operand in g.operands(node)]
        inside += [root for each in self.passes for root in each.roots]
        shared = {node for node in inside if not is_wide(node)}
        shared |= {node for node in self.nodes if isinstance(node, Reduce)}
        # A result may be written over an operand, so all are computed before any is stored.
        results = [x.value for x in self.outputs] if self.outputs[1:] and self.is_pointwise else []
        named = {node for node in (*shared, *self.kept) if not isinstance(node, Input)}
        return {node for node in (*named, *results) if not isinstance(node, Constant)}

    @property
    def is_pointwise(self) -> bool:
        return not any(each.reductions or each.runnings for each in self.passes)

    def program(self, named: Mapping[Tensor, str]) -> list[ir.Statement]:
        statements: list[ir.Statement] = []
        known: set[Tensor] = set()

        def compute_for_row(values: Sequence[Tensor]) -> None:
            for node in g.walk_all(values, known):
                if node in named and node not in known:
                    statements.append(ir.Let(node))
                    known.add(node)

        for index, each in enumerate(self.passes):
            used = [*(x for node in each.computed for x in g.operands(node)), *each.roots]
            compute_for_row([node for node in used if not is_wide(node)])
            body: list[ir.Statement] = [
                *map(ir.Recall, each.recalled),
                *(ir.Let(node) for node in each.computed if node in named),
                *(ir.Keep(node) for node, home in self.kept.items() if home == index),
                *map(ir.Accumulate, each.reductions),
                *map(ir.Gather, each.runnings),
                *map(ir.Store, each.stores),
            ]
            statements += [ir.Loop(tuple(body)), *map(ir.Run, each.runnings)]
            known.update(each.reductions)
        for output in self.outputs:
            if output.per_row:
                compute_for_row([output.value])
                statements.append(ir.Store(output))
        ir.verify(statements, named)
        return statements

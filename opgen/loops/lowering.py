"""From the ops in a launch to primitives, with a name for each value that is long or is used twice."""

from __future__ import annotations

import functools
from collections.abc import Iterable

from opgen.formula import graph as g
from opgen.formula.elaborate import Elaborator
from opgen.formula.graph import Call, Constant, Detach, Input, Plain, Tensor
from opgen.formula.schedule import Names, names_for, schedule
from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.spec.signature import INT


class Lowerer:
    def __init__(self, builder: LoopBuilder) -> None:
        self.builder = builder
        self._done: dict[Tensor, Tensor] = {}

    def block(self, block: ir.Block) -> ir.Block:
        return self._named(ir.rewritten(block, lambda x: [ir.with_values(x, self._value)]), {})

    def _value(self, node: Tensor) -> Tensor:
        if node not in self._done:
            new = g.rebuilt(node, self._value)
            if isinstance(new, Detach):
                new = new.value
            elif isinstance(new, Call) and (
                self.builder.find(new.op).forward or self.builder.symbol(new) == "Pow"
            ):
                new = self.builder.in_any_case(functools.partial(self._opened, new))
                noun = self.builder.language.nouns.get(
                    getattr(node, "op", ""), [getattr(node, "op", "")]
                )
                self.builder.name(new, noun[0].lstrip("_"))
            self._done[node] = new
        return self._done[node]

    def _opened(self, call: Call) -> Tensor:
        elaborator, op = Elaborator(self.builder, lower=True), self.builder.find(call.op)
        if call.item is not None:
            return elaborator.apply_for_tuple(op, call.args)[call.item]
        found = elaborator.apply(op, call.args)
        return (
            self.builder.coerce(found, call.type, op.shown_name)
            if isinstance(found, Plain)
            else found
        )

    def _named(self, block: ir.Block, known: dict[Tensor, Input]) -> ir.Block:
        def uses(node: Tensor) -> Iterable[Tensor]:
            return [
                x for x in g.operands(node) if x.type.kind != INT
            ]  # an index reads best in place

        values = [x for each in block for x in ir.values_of(each)]
        roots = [x for x in values if x.type.kind != INT] + [
            *dict.fromkeys(x for x in values if x.type.kind == INT)
        ]
        wanted = schedule(self.builder, roots, Names([]), dict.fromkeys(known, "value"), uses)
        done: list[ir.Statement] = []

        def refer(node: Tensor, is_defined: bool = False) -> Tensor:
            if node in known or isinstance(node, Input | Constant):
                return known.get(node, node)
            new = g.rebuilt(node, refer)
            if node in wanted and not is_defined and ir.variables_in(node):
                known[node] = self.builder.variable(
                    names_for(self.builder, node, {})[0], node.type.kind
                )
                done.append(ir.Let(known[node], new))
            return known.get(node, new)

        for each in block:
            if isinstance(each, ir.Let):
                done.append(ir.Let(each.variable, refer(each.value, is_defined=True)))
                if ir.variables_in(each.value) and not isinstance(each.value, Input):
                    known.setdefault(each.value, each.variable)
            else:
                new = ir.with_values(each, refer)
                done.append(ir.with_blocks(new, lambda inner: self._named(inner, dict(known))))
        return tuple(done)


def with_zeros_stored(builder: LoopBuilder, block: ir.Block) -> ir.Block:
    """For a backend whose scratch space comes as it was left."""

    def change(each: ir.Statement) -> ir.Block:
        if not isinstance(each, ir.Declare) or not each.zeroed:
            return (each,)
        array, zero = each.array, builder.literal(0, each.array.kind)
        if array.is_cell:
            return ir.Declare(array, zeroed=False), ir.Store(array, (), zero)
        first = (builder.literal(0),) * (
            len(array.shape) - 1
        )  # the last index runs through them all
        return ir.Declare(array, zeroed=False), *builder.nest(
            [builder.joined("Mult", array.shape)],
            lambda at: (ir.Store(array, (*first, *at), zero),),
        )

    return ir.rewritten(block, change)


def clears(builder: LoopBuilder, loop: ir.For) -> bool:
    """Whether it is like the loops that `with_zeros_stored` adds."""
    match loop.body:
        case [ir.Store(array=array, index=[*first, last])]:
            is_whole = loop.stop is builder.joined("Mult", array.shape)
            return (
                is_whole and last is loop.variable and all(x is builder.literal(0) for x in first)
            )
    return False

"""Letting a loop's turns run side by side although they add to each other's elements.

They put their terms aside, and further loops, whose turns are independent, then add those.
"""

from __future__ import annotations

from dataclasses import replace

from opgen.formula import graph as g
from opgen.formula.graph import Tensor
from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.loops.dependence import Dependence, accesses
from opgen.loops.facts import Facts


def in_phases(
    dependence: Dependence, loop: ir.For, arrays: list[ir.Array], most: Tensor, facts: Facts
) -> ir.Block | None:
    """`arrays` are those that are added to, and `most` bounds the loop's turns."""
    builder, inside = dependence.builder, ir.defined(loop.body)
    turn = builder.make("Sub", loop.variable, loop.start)
    tables: dict[tuple[ir.Array, ir.Index], ir.Array] = {}
    aside: dict[ir.Statement, ir.Statement] = {}
    cleared, phases = list[ir.Statement](), list[ir.For]()
    for each in accesses((loop,), facts):
        store = each.statement
        if not (isinstance(store, ir.Store) and store.array in arrays and store.how == "add"):
            continue
        moving = {x for place in each.index for x in ir.variables_in(place)}
        inner = [x for x in each.path[1:] if isinstance(x, ir.For) and x.variable in moving]
        if moving & inside != {x.variable for x in inner} or (inner and loop.variable in moving):
            return None
        if not all(g.number_in(x.start) == 0 and builder.is_fixed(x.stop) for x in inner):
            return None
        key, sizes = (store.array, each.index), tuple(x.stop for x in inner)
        place = (*(x.variable for x in inner), turn)
        if key not in tables:
            name = builder.fresh(f"{builder.stem(store.array.name)}_terms")
            tables[key] = ir.Array(name, store.array.kind, (*sizes, most))
            cleared += _cleared(builder, tables[key], turn)
            phases.append(
                _adding(
                    builder,
                    ir.Load(builder.variable("term", store.array.kind), tables[key], place),
                    key,
                    [*inner, loop],
                )
            )
        aside[store] = ir.Store(tables[key], place, store.value, "add")
    if any(dependence.verdict(x, facts) != ir.Verdict() for x in phases):
        return None
    body = (*cleared, *ir.rewritten(loop.body, lambda x: [aside.get(x, x)]))
    declared = (ir.Declare(table, zeroed=False) for table in tables.values())
    return *declared, replace(loop, body=body), *phases


def _cleared(builder: LoopBuilder, table: ir.Array, turn: Tensor) -> ir.Block:
    zero = builder.literal(0, table.kind)
    return builder.nest(table.shape[:-1], lambda at: (ir.Store(table, (*at, turn), zero),))


def _adding(
    builder: LoopBuilder, term: ir.Load, target: tuple[ir.Array, ir.Index], loops: list[ir.For]
) -> ir.For:
    def around(loop: ir.For, *body: ir.Statement) -> ir.For:
        return replace(loop, body=body, verdict=ir.Verdict())

    def added(load: ir.Load) -> ir.Block:  # where there was no term, the index may be out of range
        store = ir.Store(*target, load.variable, "add")
        return load, ir.If(builder.make("NotEq", load.variable, 0), (store,))

    *inner, last = loops
    if not inner:
        return around(last, *added(term))
    total = builder.cell("total", term.array.kind)
    summing = around(last, term, ir.Store(total, (), term.variable, "add"))
    found = around(
        inner.pop(),
        ir.Declare(total),
        summing,
        *added(ir.Load(builder.variable("sum", total.kind), total)),
    )
    while inner:
        found = around(inner.pop(), found)
    return found

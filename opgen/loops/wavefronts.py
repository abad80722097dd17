"""Taking a table by its diagonals, whose cells are independent where each needs only earlier ones."""

from __future__ import annotations

from dataclasses import replace

from opgen.formula.graph import Tensor
from opgen.loops import ir
from opgen.loops.dependence import Dependence
from opgen.loops.facts import Facts
from opgen.spec.signature import INT


def by_diagonals(dependence: Dependence, outer: ir.For, facts: Facts) -> ir.For | None:
    """Two nested loops as one over diagonals and one along each, if no result then changes."""
    builder, inner = dependence.builder, outer.body[0]
    if outer.body[1:] or not isinstance(inner, ir.For) or not inner.is_sequential:
        return None
    if outer.variable in ir.variables_in(inner.start) | ir.variables_in(inner.stop):
        return None
    make, zero = builder.make, builder.literal(0)

    def done(loop: ir.For) -> Tensor:
        """How many turns came before this one."""
        if loop.descending:
            return make("Sub", make("Sub", loop.stop, 1), loop.variable)
        return make("Sub", loop.variable, loop.start)

    def at(loop: ir.For, turns: Tensor) -> ir.Let:
        last = make("Sub", loop.stop, 1)
        return ir.Let(
            loop.variable,
            make("Sub", last, turns) if loop.descending else make("Add", loop.start, turns),
        )

    if not dependence.keeps_order(outer, make("Add", done(outer), done(inner)), facts):
        return None
    rows, columns = (make("Sub", x.stop, x.start) for x in (outer, inner))
    diagonal, place = builder.variable("diagonal", INT), builder.variable("along", INT)
    first = ir.Let(
        builder.variable("first_row", INT),
        make("max", make("Add", make("Sub", diagonal, columns), 1), 0),
    )
    row = make("Add", first.variable, place)
    left = make("Sub", make("min", rows, make("Add", diagonal, 1)), first.variable)
    body = (at(outer, row), at(inner, make("Sub", diagonal, row)), *inner.body)
    along = ir.For(place, zero, make("min", rows, left), body, line=inner.line)
    count = make("Sub", make("Add", rows, columns), 1)
    return replace(
        outer, variable=diagonal, start=zero, stop=count, body=(first, along), descending=False
    )

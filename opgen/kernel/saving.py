"""Handing what a forward kernel found out about each row to the backward kernel.

A row's maximum or its sum of squares takes one number to keep, and a pass to compute again.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from opgen.formula import graph as g
from opgen.formula.graph import Input, Reduce, Tensor
from opgen.formula.schedule import Names, names_for
from opgen.kernel import extents
from opgen.kernel.composites import Rows
from opgen.kernel.ir import Output
from opgen.kernel.kernels import Kernel
from opgen.spec.signature import FLOAT


def with_saved_values(rows: Rows) -> Rows:
    forward, backward = rows.forward, rows.backward
    if backward is None or not (values := _worth_saving(forward, backward)):
        return rows
    builder = forward.builder
    taken = [*builder.arguments(), *(x.name for x in (*builder.views, *rows.grads))]
    names = Names([*taken, *builder.vocabulary.reserved, *(x.name for x in backward.outputs)])
    saved = {
        x: g.tensor_input(names.fresh(*names_for(builder, x, {})), x.type, per_row=True)
        for x in values
    }
    for value, x in saved.items():  # so that both kernels call it the same
        builder.name(value, x.name, preferred=True)
    stores = [Output(f"saved_{x.name}", value, True, True) for value, x in saved.items()]
    return replace(
        rows,
        forward=replace(forward, outputs=(*forward.outputs, *stores)),
        backward=_reading(backward, saved),
        saved=tuple(saved.values()),
    )


def _worth_saving(forward: Kernel, backward: Kernel) -> list[Tensor]:
    """The values that the backward kernel goes on from; or the reductions, if those are fewer."""
    known = {
        x
        for x in g.walk_all(output.value for output in forward.outputs)
        if x.type.kind == FLOAT and extents.reductions_in(x) and not extents.is_wide(x)
    }
    roots = [output.value for output in backward.outputs]
    choices = (known, {x for x in known if isinstance(x, Reduce)})
    return min(([x for x in g.walk_all(roots, ends) if x in ends] for ends in choices), key=len)


def _reading(kernel: Kernel, saved: Mapping[Tensor, Input]) -> Kernel:
    builder, moved = kernel.builder, dict[Tensor, Tensor](saved)
    for node in g.walk_all((output.value for output in kernel.outputs), saved):
        if node not in saved:
            moved[node] = g.rebuilt(node, moved.__getitem__)
            if node in builder.hints:
                builder.name(moved[node], builder.hints[node], node in builder.preferred)
    outputs = [replace(output, value=moved[output.value]) for output in kernel.outputs]
    read = Kernel.of(builder, kernel.inputs, outputs).inputs
    # A saved value is in the working dtype, so another input must tell the one that is stored.
    first = next(x for x in kernel.inputs if x.type.kind == FLOAT)
    inputs = [x for x in kernel.inputs if x in read or x is first]
    return replace(
        kernel, inputs=(*inputs, *saved.values()), outputs=tuple(outputs), needs_rows=True
    )

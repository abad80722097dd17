"""Cutting a long sequential loop into runs of about √T turns, so that its tapes stay small.

Each run works on its own copy of the loop's state. Reverse mode then tapes that state once for each
run, and the steps of only one run at a time.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.loops.reverse import Tape
from opgen.spec.signature import INT

_SHORTEST_RUN = 16


def checkpointed(builder: LoopBuilder, block: ir.Block, tapes: Iterable[Tape]) -> ir.Block:
    """The loops that would tape a whole array, or a whole inner loop, in each of their turns."""
    costly = {
        (x.loops[0].variable, x.of) for x in tapes if x.loops[1:] and x.loops[0].is_sequential
    }

    def within(block: ir.Block) -> ir.Block:
        done: list[ir.Statement] = []
        for each in block:
            each = ir.with_blocks(each, within)
            if isinstance(each, ir.For):
                state = _state(builder, each, [x.array for x in block if isinstance(x, ir.Declare)])
                if any((each.variable, array) in costly for array in state):
                    each = _in_runs(builder, each, state)
            done.append(each)
        return tuple(done)

    return within(block)


def _state(builder: LoopBuilder, loop: ir.For, arrays: list[ir.Array]) -> list[ir.Array]:
    """What it carries. An array that grows with the turns is a table, which is not worth copying."""
    most = builder.ceiling(builder.make("Sub", loop.stop, loop.start))
    if most is None:
        return []
    turns, carried = ir.variables_in(most), ir.loaded(loop.body) & ir.stored(loop.body)
    return [
        x
        for x in arrays
        if x in carried and not any(turns & ir.variables_in(size) for size in x.shape)
    ]


def _in_runs(builder: LoopBuilder, loop: ir.For, state: list[ir.Array]) -> ir.For:
    make, zero = builder.make, builder.literal(0)
    count = make("Sub", loop.stop, loop.start)
    most = builder.ceiling(count)
    assert most is not None
    length = builder.parameter(
        f"max(int(sqrt({builder.code(most)})), {_SHORTEST_RUN})", INT, "run_length"
    )
    builder.sizes.add(length)
    builder.given.append(make("Gt", length, 0))
    run, turn = builder.variable("run", INT), builder.variable("turn", INT)
    done = make("Add", make("Mult", run, length), turn)
    place = (
        make("Sub", make("Sub", loop.stop, 1), done)
        if loop.descending
        else make("Add", loop.start, done)
    )
    body, before, after = loop.body, list[ir.Statement](), list[ir.Statement]()
    for array in state:
        copy = replace(array, name=builder.fresh(f"run_{builder.stem(array.name)}"))
        body = ir.moved(body, array, copy)
        before += [ir.Declare(copy, zeroed=False), *builder.copying(array, copy)]
        after += builder.copying(copy, array)
    turns = make("min", length, make("Sub", count, make("Mult", run, length)))
    inner = ir.For(turn, zero, turns, (ir.Let(loop.variable, place), *body), line=loop.line)
    runs = make("FloorDiv", make("Sub", make("Add", count, length), 1), length)
    if not builder.is_fixed(runs):  # in a form whose bound can be seen
        runs = make("min", make("FloorDiv", make("Add", most, length), length), runs)
    return ir.For(run, zero, runs, (*before, inner, *after), line=loop.line)

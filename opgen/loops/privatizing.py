"""Giving each turn of a parallel loop its own copy of a result that it keeps its state in.

`state[i, j]`, updated at each step under a parallel `j`, becomes scratch space `state[i]` that is
copied out at the end. It then lies as suits the backend, and its gradient needs no tape of it all.
"""

from __future__ import annotations

from dataclasses import replace

from opgen.loops import ir
from opgen.loops.building import LoopBuilder


def privatized(builder: LoopBuilder, block: ir.Block, results: tuple[ir.Array, ...]) -> ir.Block:
    """`block` is classified."""
    for result in results:
        if _is_state(block, result):
            block = _within(builder, block, result, {})
    return block


def _is_state(block: ir.Block, array: ir.Array) -> bool:
    """Whether each step of some loop works on all of it again, as opposed to filling a table."""
    for loop in ir.walk(block):
        if isinstance(loop, ir.For) and array in loop.verdict.carried:
            steps = {x.variable for x in ir.walk(loop.body) if isinstance(x, ir.Let | ir.Load)}
            places = [x for each in ir.loads_and_stores(loop.body, array) for x in each.index]
            if all(ir.variables_in(x).isdisjoint({loop.variable, *steps}) for x in places):
                return True
    return False


def _within(
    builder: LoopBuilder, block: ir.Block, array: ir.Array, owned: dict[int, ir.For]
) -> ir.Block:
    """`block` has all its accesses. `owned` has the axes that the loops round it go along."""
    found = ir.loads_and_stores(block, array)
    loop, *others = [x for x in block if ir.loads_and_stores((x,), array)]
    if isinstance(loop, ir.For) and not others:
        for axis in range(len(array.shape)):
            is_whole = loop.start is builder.literal(0) and loop.stop is array.shape[axis]
            if is_whole and all(x.index[axis] is loop.variable for x in found):
                body = _within(builder, loop.body, array, owned | {axis: loop})
                return tuple(replace(loop, body=body) if x is loop else x for x in block)
    if not owned:
        return block

    def without(items: ir.Index) -> ir.Index:
        return tuple(x for axis, x in enumerate(items) if axis not in owned)

    name = builder.fresh(f"own_{builder.stem(array.name)}")
    own = ir.Array(name, array.kind, without(array.shape))

    def copy(at: ir.Index) -> ir.Block:
        element, rest = builder.variable("element", array.kind), iter(at)
        axes = range(len(array.shape))
        index = tuple(owned[axis].variable if axis in owned else next(rest) for axis in axes)
        return ir.Load(element, own, at), ir.Store(array, index, element)

    return ir.Declare(own), *ir.moved(block, array, own, without), *builder.nest(own.shape, copy)

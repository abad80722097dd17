"""Passes that change no result: dropping dead statements, and reading cells whose value is known."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from opgen.formula import graph as g
from opgen.formula.graph import Constant, Input, Tensor
from opgen.loops import ir
from opgen.loops.building import LoopBuilder

_Held = dict[tuple[ir.Array, ir.Index], Tensor]


def pruned(block: ir.Block, results: Iterable[ir.Array], keeps_checks: bool) -> ir.Block:
    """Without `keeps_checks`, a check stays only in front of the accesses that it guards."""

    def backwards(block: ir.Block, live: set[object]) -> ir.Block:
        kept: list[ir.Statement] = []
        for each in reversed(block):
            match each:
                case ir.Let() | ir.Load() if each.variable in live:
                    live.remove(each.variable)
                    live.update([each.array] if isinstance(each, ir.Load) else [])
                case ir.Store() if each.array in live:
                    live.difference_update(
                        [each.array] * (each.array.is_cell and each.how == "set")
                    )
                case ir.Declare() if each.array in ir.stored(kept) or each.array in live:
                    each = ir.Declare(each.array, each.zeroed and each.array in live)
                    live.discard(each.array)
                case ir.Check() if keeps_checks or (kept and each.error != "ValueError"):
                    pass
                case ir.If():
                    other = set(live)
                    each = ir.If(
                        each.condition, backwards(each.then, live), backwards(each.otherwise, other)
                    )
                    live |= other
                case ir.For():
                    each = replace(each, body=loop(each, live))
                case _:
                    continue
            if any(ir.blocks_of(each)) or not ir.blocks_of(each):
                live.update(x for value in ir.values_of(each) for x in ir.variables_in(value))
                kept.append(each)
        return tuple(reversed(kept))

    def loop(each: ir.For, live: set[object]) -> ir.Block:
        while True:
            body = backwards(each.body, head := set(live))
            is_settled = (head - live).isdisjoint(ir.stored(each.body))
            live |= head - {each.variable}
            if is_settled:
                return body

    return backwards(block, set(results))


def without_unused(block: list[ir.Statement]) -> ir.Block:
    """Less the variables that it defines and does not use."""
    kept: list[ir.Statement] = []
    for each in reversed(block):
        if not isinstance(each, ir.Let | ir.Load) or each.variable in ir.used(kept):
            kept.append(each)
    return tuple(reversed(kept))


def forwarded(
    builder: LoopBuilder, block: ir.Block, held: _Held, same: dict[Input, Tensor]
) -> ir.Block:
    """A load gives way to the value that its element is known to hold."""
    done: list[ir.Statement] = []
    for each in block:
        each = ir.with_values(each, lambda x: ir.replaced(x, same))
        changed = ir.stored([each])
        before, held = held, {key: x for key, x in held.items() if key[0] not in changed}
        match each:
            case ir.Declare(array=cell, zeroed=True) if cell.is_cell:
                held[cell, ()] = builder.literal(0, cell.kind)
            case ir.Let(value=Input() | Constant(), like=None):
                same[each.variable] = each.value
                continue
            case ir.Load() if (each.array, each.index) in held:
                same[each.variable] = held[each.array, each.index]
                continue
            case ir.Load() if (
                each.array.role != "input"
            ):  # an input's is best read where it is used
                held[each.array, each.index] = each.variable
            case ir.Store(array=cell) if cell.is_cell and (
                value := _left_by(builder, each, before)
            ):
                if not isinstance(value, Input | Constant):
                    done.append(
                        let := ir.Let(builder.variable(builder.stem(cell.name), cell.kind), value)
                    )
                    value = builder.noted(let)
                held[cell, ()], each = value, ir.Store(cell, (), value)
            case ir.For() | ir.If():
                known = held if isinstance(each, ir.For) else before
                inner = [forwarded(builder, x, known, dict(same)) for x in ir.blocks_of(each)]
                each = ir.refilled(each, iter(inner))
        done.append(each)
    return tuple(done)


def _left_by(builder: LoopBuilder, store: ir.Store, held: _Held) -> Tensor | None:
    before = held.get((store.array, ()))
    if store.how == "set" or (store.how == "add" and before and g.number_in(before) == 0):
        return store.value
    return builder.make("Add", before, store.value) if store.how == "add" and before else None


def tidied(builder: LoopBuilder, program: ir.Program, keeps_checks: bool) -> ir.Program:
    body = pruned(program.body, program.results, keeps_checks)
    return replace(
        program, body=pruned(forwarded(builder, body, {}, {}), program.results, keeps_checks)
    )


def without_derivatives(program: ir.Program) -> ir.Program:
    """For a program that is not to be differentiated again."""

    def plain(each: ir.Statement) -> list[ir.Statement]:
        return [ir.Let(each.variable, each.value) if isinstance(each, ir.Let) else each]

    return replace(program, body=ir.rewritten(program.body, plain))

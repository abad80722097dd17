"""What `opgen show` says of a body of loops: how each may run, and what its gradient keeps."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.loops.programs import derived_inputs, programs_of
from opgen.spec.op import Op
from opgen.tree import Tree


def loop_lines(tree: Tree, op: Op) -> list[str]:
    programs = programs_of(tree, op)
    builder = programs.builder
    lines = [
        "Loops, by line of `forward`:",
        *dict.fromkeys(_loops(builder, programs.as_written, 1)),
    ]
    checks = {x.message: None for x in ir.walk(programs.as_written) if isinstance(x, ir.Check)}
    lines += ["It raises if:" if checks else "Every index is proved to be in range."]
    lines += [f"  {message}" for message in checks]
    if derived_inputs(op):
        tapes = {
            f"  {builder.stem(x.of.name)}: {' x '.join(builder.code(size) or '' for size in x.array.shape) or 'one'}": None
            for x in programs.backward.tapes
        }
        lines += ["The gradient tapes:" if tapes else "The gradient tapes nothing.", *tapes]
    return lines


def _loops(builder: LoopBuilder, block: ir.Block, depth: int) -> Iterator[str]:
    for each in block:
        is_shown = isinstance(each, ir.For) and bool(each.line)
        if isinstance(each, ir.For) and is_shown:
            name = builder.stem(each.variable.name)
            yield f"{'  ' * depth}{each.line}: {name} is {_verdict(builder, each.verdict)}"
        for inner in ir.blocks_of(each):
            yield from _loops(builder, inner, depth + is_shown)


def _verdict(builder: LoopBuilder, verdict: ir.Verdict) -> str:
    def names(arrays: Iterable[ir.Array]) -> str:
        return ", ".join(dict.fromkeys(builder.stem(x.name) for x in arrays))

    if verdict.carried:
        return f"sequential: an iteration may read or replace what another left in {names(verdict.carried)}"
    if verdict.shared:
        return f"a reduction: its iterations only accumulate into {names(verdict.shared)}"
    return "parallel: no two iterations write to one element"

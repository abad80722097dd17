"""What `opgen show` says of the kernels that the compiler makes of an op's body or its gradient."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Iterator
from functools import partial

from opgen.formula.branches import Choice, mapped
from opgen.formula.negation import negated
from opgen.formula.plain import expression
from opgen.kernel.backward import Backward, backward_of
from opgen.kernel.composites import Rows, rows_of
from opgen.kernel.kernels import Blocked, Kernel
from opgen.kernel.passes import Passes
from opgen.output.loops import loop_lines
from opgen.render.compiled import Compiled
from opgen.spec.batching import batching_line
from opgen.spec.op import Op
from opgen.tree import Tree


def kernel_lines(tree: Tree, op: Op) -> list[str]:
    return [*_generated(tree, op), batching_line(op)]


def _generated(tree: Tree, op: Op) -> list[str]:
    if op.family == "loops":
        return loop_lines(tree, op)
    found = rows_of(tree, op) or backward_of(tree, op)
    if found is None:
        return []
    if isinstance(found, Backward):
        cases = mapped(found.cases, partial(_of_gradient, found))
    else:
        cases = mapped(found, partial(_of_body, op))
    assert cases is not None
    backends = ", ".join(name for name in tree.backends if Compiled(tree, op, name).methods)
    if not backends and op.spec.kernels:
        return [f"No generated kernels. {', '.join(op.spec.kernels)}: written by hand."]
    what = "kernels of its body" if op.family == "composite" else "kernel of its gradient"
    lines = [f"Generated {what}{f', on {backends}' if backends else ''}:"]
    texts: dict[str, list[str]] = {}
    for conditions, text in _cases(cases, ()):
        texts.setdefault(text, []).append(" and ".join(conditions))
    for text, ways in texts.items():
        if texts.keys() != {text}:
            lines += [f"  {'or ' * bool(i)}if {each}" for i, each in enumerate(ways)]
            text = textwrap.indent(text, "  ")
        lines.append(textwrap.indent(text, "  "))
    return lines


def _cases(
    tree: Choice[str] | str, conditions: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(tree, Choice):
        yield from _cases(tree.then, (*conditions, tree.condition))
        opposite = ast.unparse(negated(expression(tree.condition)))
        yield from _cases(tree.otherwise, (*conditions, opposite))
    else:
        yield conditions, tree


def _of_gradient(backward: Backward, kernel: Kernel | Blocked) -> str:
    if isinstance(kernel, Blocked):
        return f"none: {kernel.reason}"
    return f"backward: {_passes(kernel)}; saves {', '.join(backward.saved) or 'nothing'}"


def _of_body(op: Op, rows: Rows | Blocked) -> str:
    if isinstance(rows, Blocked):
        return f"none: {rows.reason}"
    lines = [f"forward: {_passes(rows.forward)}"]
    if rows.backward:
        inputs = (p.name for p in op.signature.inputs if p.name in rows.given)
        saved = ", ".join(name for name in inputs if name not in rows.entry.unread)
        lines.append(f"backward: {_passes(rows.backward)}; saves {saved or 'nothing'}")
    lines += [f"rows: {rows.entry.along}"] if rows.entry.along else []
    guards = (guard.replace("as_rows.columns", "columns") for guard in rows.entry.guards)
    return "\n".join([*lines, *(f"needs: {guard}" for guard in guards)])


def _passes(kernel: Kernel) -> str:
    passes = Passes(kernel.outputs, None)
    if passes.is_pointwise:
        return "1 pass"
    count = len(passes.passes)
    return f"{count} pass{'es' * (count > 1)} over each row"

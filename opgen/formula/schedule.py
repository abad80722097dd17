"""Laying a graph out as lines: which values get a name, and what to call them."""

from __future__ import annotations

import ast
import keyword
from collections import Counter
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence

from opgen.formula import graph as g
from opgen.formula.build import Builder
from opgen.formula.graph import Call, Constant, Convert, Detach, Input, Plain, Reduce, Tensor
from opgen.spec.code import CONSTANTS, names_in

# A line with more operations than this is hard to follow.
_OPERATIONS_PER_LINE = 8


class Names:
    """Hands out names that nothing else in the function has."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {*taken, *CONSTANTS}

    def fresh(self, *candidates: str) -> str:
        numbered = (f"{candidates[-1]}_{number}" for number in range(2, 10**6))
        for group in (candidates, numbered):
            for name in group:
                if name not in self._taken and not keyword.iskeyword(name):
                    self._taken.add(name)
                    return name
        raise AssertionError("a formula is bounded far below this")


def schedule(
    builder: Builder,
    roots: Sequence[Tensor],
    names: Names,
    given: Mapping[Tensor, str],
    uses_of: Callable[[Tensor], Iterable[Tensor]] = g.operands,
    needed: Container[Tensor] = (),
) -> dict[Tensor, str]:
    """The values that get a line of their own, in order.

    Those in `given` are already there, and those in `needed` get one in any case.
    """
    order = [node for node in g.walk_all(roots, given) if node not in given]
    uses = Counter(operand for node in order for operand in uses_of(node))
    named: dict[Tensor, str] = {}
    size: Counter[Tensor] = Counter()

    def give_name(node: Tensor) -> None:
        named[node] = names.fresh(*names_for(builder, node, {**given, **named}))
        size[node] = 0

    for node in order:
        if isinstance(node, Input | Constant) and node not in needed:
            continue
        operands = g.operands(node)
        while sum(size[operand] for operand in operands) >= _OPERATIONS_PER_LINE:
            give_name(max(operands, key=size.__getitem__))
        selects = isinstance(node, Call) and node.op == builder.language.roles.select
        size[node] = (3 if selects else 1) + sum(size[operand] for operand in operands)
        repeated = uses[node] + roots.count(node) > 1
        if node in needed or repeated or (uses[node] and node in builder.preferred):
            give_name(node)
    return {node: named[node] for node in order if node in named}


def names_for(builder: Builder, node: Tensor, named: Mapping[Tensor, str]) -> list[str]:
    """What a value could be called, the best first."""
    hint = [builder.hints[node]] if node in builder.hints else []
    return [*hint, *_describe(builder, node, named)]


def _describe(builder: Builder, node: Tensor, named: Mapping[Tensor, str]) -> list[str]:
    if isinstance(node, Input):
        return [f"{node.name}_value"]
    first = g.operands(node)[0]
    subject = first.name if isinstance(first, Input) else named.get(first, "")
    if isinstance(node, Convert):
        return [f"{subject or 'value'}_as_{node.type.kind.lower()}"]
    if isinstance(node, Detach):
        return [f"fixed_{subject or 'value'}"]
    if isinstance(node, Reduce):
        subject = subject or (first.op.lstrip("_") if isinstance(first, Call) else "row")
        return [f"{subject}_{node.how}"]
    if isinstance(node, g.Running):
        return [f"{'later' if node.backwards else 'earlier'}_{subject or 'terms'}"]
    assert isinstance(node, Call)
    if node.item is not None and (outputs := builder.find(node.op).spec.outputs):
        return [f"{subject}_{outputs[node.item]}".lstrip("_")]
    if node.op in builder.language.nouns:
        return builder.language.nouns[node.op]
    return [f"{node.op.lstrip('_')}_{subject if subject and '_' not in subject else 'term'}"]


def describe_plain(builder: Builder, value: Plain, arguments: Collection[str]) -> list[str]:
    """Names for a plain value that a kernel gets as a parameter."""
    hint = [builder.hints[value]] if value in builder.hints else []
    names = [
        builder.hints.get(g.plain(x, "Int"), x) if x[0] == "_" else x
        for x in names_in(value.syntax)
    ]
    subject = "_".join([name for name in names if name in arguments][:2]) or "value"
    match value.syntax:
        case ast.UnaryOp(op=ast.USub()):
            described = f"minus_{subject}"
        case ast.BinOp(left=ast.Constant(value=1), op=ast.Sub()):
            described = f"one_minus_{subject}"
        case ast.BinOp(left=ast.Constant(value=1), op=ast.Div()):
            described = f"inverse_{subject}"
        case ast.BinOp(op=ast.Mult() | ast.Div()):
            described = f"scaled_{subject}"
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            described = f"shifted_{subject}"
        case ast.Call(func=ast.Name(id=function)):
            described = f"{function.lstrip('_')}_{subject}"
        case _:
            described = f"{subject}_term"
    return [*hint, described]

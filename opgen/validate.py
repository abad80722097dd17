"""Everything that can be wrong with a spec in its tree, found before anything is rendered."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable, Set

from opgen.formula import values as v
from opgen.formula.setting import Setting
from opgen.formula.statements import translate_body, translate_plain
from opgen.formula.values import TensorValue, Value
from opgen.spec.op import FORMULA_FAMILIES, Op
from opgen.spec.rules import check_spec
from opgen.tree import Tree


def validate(tree: Tree, op: Op) -> None:
    check_spec(op, tree.backends.keys(), tree.reserved)
    uses(tree, op)
    refuse_cycle(tree, op)


def validate_before_rendering(tree: Tree, op: Op) -> None:
    """Only what rendering would not find: it translates all the code that the op keeps as Python."""
    check_spec(op, tree.backends.keys(), tree.reserved)
    if op.family in FORMULA_FAMILIES:
        forward_uses(tree, op)
    refuse_cycle(tree, op)


def _known(op: Op) -> dict[str, Value]:
    return {parameter.name: v.value_of(parameter) for parameter in op.kernel_signature.parameters}


def _unchanged(code: ast.expr, value: Value) -> ast.expr:
    return code


def forward_uses(tree: Tree, op: Op) -> set[str]:
    """Check the op's forward, and give the ops that it calls."""
    setting = Setting(tree, op, only_checking=op.family in FORMULA_FAMILIES)
    if op.forward:
        translate_body(op.forward, setting, _known(op), _unchanged)
    later: dict[str, dict[str, Value]] = {
        "combine": {"lhs": TensorValue(), "rhs": TensorValue()},
        "finish": {"acc": TensorValue(), "count": v.INTEGER},
    }
    for part, code in op.fold.items():
        translate_body(code, setting, _known(op) | later.get(part, {}), _unchanged)
    return setting.used_ops


def uses(tree: Tree, op: Op) -> set[str]:
    """Check all the op's formulas, and give the other ops that they call."""
    used = forward_uses(tree, op)
    setting = Setting(tree, op)
    arguments = {parameter.name: v.value_of(parameter) for parameter in op.signature.parameters}
    for code in (*op.requires, *([op.dtype] if op.dtype else [])):
        translate_plain(code, setting, arguments)
    result = v.result_of(op, op.signature, {})
    implied: dict[str, Value] = {"count": v.INTEGER} if op.family == "reduction" else {}
    for code in op.grads.values():
        translate_body(
            code, setting, _known(op) | implied | {"grad": result, "out": result}, _unchanged
        )
    return (used | setting.used_ops) - {op.name}


def _called_words(op: Op) -> frozenset[str]:
    """Every op that the forward calls by name, and more, such as a plain `max(a, b)`."""
    codes = [*([op.forward] if op.forward else []), *op.fold.values()]
    return frozenset().union(*(code.callees for code in codes))


def _cycle(tree: Tree, op: Op, callees: Callable[[Op], Set[str]]) -> list[str] | None:
    reached: dict[str, list[str]] = {}
    waiting = [(op, [op.name])]
    while waiting:
        caller, path = waiting.pop()
        for name in sorted(callees(caller) - reached.keys()):
            reached[name] = [*path, name]
            if name == op.name:
                return reached[name]
            if (callee := tree.find(name)) is not None:
                waiting.append((callee, reached[name]))
    return None


def refuse_cycle(tree: Tree, op: Op) -> None:
    # Reading the text rules out nearly all ops, at far less cost than translating it.
    suspect = op.name in tree.language.operators.values() or _cycle(tree, op, _called_words)
    if suspect and (cycle := _cycle(tree, op, functools.partial(forward_uses, tree))):
        message = f"forwards may not use each other in a cycle: {' -> '.join(cycle)}."
        raise op.source.error("forward", message)

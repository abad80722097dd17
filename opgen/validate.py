"""Everything that can be wrong with a spec in its tree, found before anything is rendered."""

from __future__ import annotations

import functools
from collections.abc import Callable, Set

from opgen.formula import values as v
from opgen.formula.calls import is_plain_call
from opgen.formula.helpers import helper_imports
from opgen.formula.setting import Setting
from opgen.formula.statements import translate_body, translate_plain
from opgen.formula.values import TensorValue, Value
from opgen.loops.functions import FUNCTIONS
from opgen.loops.programs import programs_of
from opgen.spec.op import FORMULA_FAMILIES, Op
from opgen.spec.rules import check_spec
from opgen.tree import Tree


def validate(tree: Tree, op: Op) -> None:
    check_spec(op, tree.backends.keys(), tree.language.host, tree.reserved)
    _check_helpers(tree, op)
    _refuse_hiding(tree, op)
    uses(tree, op)
    refuse_cycle(tree, op)


def _check_helpers(tree: Tree, op: Op) -> None:
    for name, statement in helper_imports(op).items():
        is_taken = (
            name in op.signature.by_name or name in tree.language.functions or tree.find(name)
        )
        if is_taken or is_plain_call(name) or tree.imports.get(name, statement) != statement:
            raise op.source.error(
                "helpers", f"{name} means something else in a formula. Rename it."
            )
    tree.functions(op)


def _refuse_hiding(tree: Tree, op: Op) -> None:
    """A package's op may take a name of the catalogue's, unless code that it needs means that one."""
    hidden = set(filter(tree.hides, tree.names())) if tree.package else set[str]()
    meant = {
        name: "the formula language"
        for name in hidden
        if name in tree.named_in_templates or is_plain_call(name)
    }
    waiting, seen = [op.name, *tree.language.syntax_ops] * bool(hidden), set[Op]()
    while waiting:
        if (callee := tree.find(waiting.pop())) and callee not in seen:
            seen.add(callee)
            waiting += callee.callees
            meant |= {} if callee.package else dict.fromkeys(callee.callees & hidden, callee.name)
    for name, user in sorted(meant.items()):
        raise op.source.error(
            "signature",
            f"{user} needs the built-in {name}, and this package has an op of that name. Give it "
            f"another; if it is stored, with `opgen rename-op {name} NEW`.",
        )


def validate_before_rendering(tree: Tree, op: Op) -> None:
    """Only what rendering would not find: it translates all the code that the op keeps as Python."""
    check_spec(op, tree.backends.keys(), tree.language.host, tree.reserved)
    _check_helpers(tree, op)
    _refuse_hiding(tree, op)
    if op.family in (*FORMULA_FAMILIES, "loops"):
        forward_uses(tree, op)
    refuse_cycle(tree, op)


def forward_uses(tree: Tree, op: Op) -> set[str]:
    """Check the op's forward, and give the ops that it calls."""
    if op.family == "loops":
        programs_of(tree, op)
        return {name for name in _called_words(op) - set(FUNCTIONS) if tree.find(name)}
    setting = Setting(tree, op, only_checking=op.family in FORMULA_FAMILIES)
    known = v.arguments_of(op.kernel_signature)
    if op.forward:
        translate_body(op.forward, setting, known)
    later: dict[str, dict[str, Value]] = {
        "combine": {"lhs": TensorValue(), "rhs": TensorValue()},
        "finish": {"acc": TensorValue(), "count": v.INTEGER},
    }
    for part, code in op.fold.items():
        translate_body(code, setting, known | later.get(part, {}))
    return setting.used_ops


def uses(tree: Tree, op: Op) -> set[str]:
    """Check all the op's formulas, and give the other ops that they call."""
    used = forward_uses(tree, op)
    setting = Setting(tree, op)
    for code in (*op.requires, *filter(None, (op.dtype, op.fused))):
        translate_plain(code, setting, v.arguments_of(op.signature))
    result = v.result_of(op, op.signature, {})
    known = v.arguments_of(op.kernel_signature) | {"grad": result, "out": result}
    if op.family == "reduction":
        known["count"] = v.INTEGER
    for code in op.grads.values():
        translate_body(code, setting, known)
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

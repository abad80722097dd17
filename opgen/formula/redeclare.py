"""Annotations that let mypy accept a body whose names change type, as Python lets them.

To mypy a name keeps the type of its first value, and a test of `x.kind` narrows nothing.
"""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence

from opgen.formula import values as v
from opgen.formula.plain import expression
from opgen.formula.values import TensorValue, Value

UNTYPED = "Any"
ANY_TENSOR = "Tensor[Any]"


def type_for(values: Sequence[Value], is_argument: bool = False) -> str | None:
    """The annotation for a name that holds these in turn, if the first one's type will not do."""
    first, *later = values
    if isinstance(first, TensorValue):
        for value in later:
            if isinstance(value, TensorValue) and not first.kinds <= value.kinds:
                if len(first.kinds) == 1 or (is_argument and len(value.kinds) == 1):
                    return ANY_TENSOR
        return None
    if first in (v.INTEGER, v.NUMBER) and any(isinstance(x, TensorValue) for x in later):
        return UNTYPED
    return "float" if first == v.INTEGER and v.NUMBER in later else None


def declare_locals(body: list[ast.stmt], types: Mapping[str, str]) -> list[ast.stmt]:
    """Annotate each name where it is first assigned."""
    waiting = dict(types)

    def declared(statement: ast.stmt) -> ast.stmt:
        match statement:
            case ast.AnnAssign(target=ast.Name(id=name)):
                waiting.pop(name, None)
            case ast.Assign(targets=[ast.Name(id=name) as target]) if name in waiting:
                return ast.AnnAssign(target, expression(waiting.pop(name)), statement.value, 1)
            case ast.Assign(targets=[ast.Tuple(elts=targets)]):
                for each in targets:
                    waiting.pop(ast.unparse(each), None)
            case ast.If() | ast.For():
                statement.body = list(map(declared, statement.body))
                statement.orelse = list(map(declared, statement.orelse))
        return statement

    return list(map(declared, body))


def return_by_way_of(name: str, body: list[ast.stmt]) -> list[ast.stmt]:
    """Have each result pass through a local, whose annotation then says what is returned."""
    changed: list[ast.stmt] = []
    for statement in body:
        if isinstance(statement, ast.If | ast.For):
            statement.body = return_by_way_of(name, statement.body)
            statement.orelse = return_by_way_of(name, statement.orelse)
        elif isinstance(statement, ast.Return) and statement.value:
            changed.append(ast.Assign([ast.Name(name)], statement.value, lineno=0))
            statement = ast.Return(ast.Name(name))
        changed.append(statement)
    return changed


def stand_in(name: str) -> tuple[str, ast.stmt]:
    """A local that holds an argument without its kind, and the line that makes it."""
    local = f"any_{name}"
    return local, ast.AnnAssign(ast.Name(local), expression(ANY_TENSOR), ast.Name(name), 1)

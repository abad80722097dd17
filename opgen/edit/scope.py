"""Which names a piece of code takes from the scope around it."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

_FUNCTIONS = (ast.FunctionDef, ast.Lambda)


def free_names(nodes: Iterable[ast.AST], *, enter_functions: bool = True) -> set[str]:
    """The names that `nodes` read and that no function among them binds.

    Without `enter_functions`, only those that are read as the definitions themselves are run:
    decorators, defaults and annotations, which in a class body can see the class's names.
    """
    found: set[str] = set()
    for node in _outside_functions(nodes):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            found.add(node.id)
        elif isinstance(node, _FUNCTIONS) and enter_functions:
            body = node.body if isinstance(node.body, list) else [node.body]
            found |= free_names(body) - _bound_names(node, body)
    return found


def _outside_functions(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    stack = list(nodes)
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node, ast.FunctionDef):
            stack += [node.args, *node.decorator_list, *([node.returns] if node.returns else [])]
        elif isinstance(node, ast.Lambda):
            stack.append(node.args)
        else:
            stack += ast.iter_child_nodes(node)


def _bound_names(function: ast.FunctionDef | ast.Lambda, body: Iterable[ast.AST]) -> set[str]:
    bound = {node.arg for node in ast.iter_child_nodes(function.args) if isinstance(node, ast.arg)}
    for node in _outside_functions(body):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            bound.add(node.id)
        elif isinstance(node, ast.FunctionDef):
            bound.add(node.name)
    return bound


def defined_names(body: Iterable[ast.stmt]) -> set[str]:
    """The names that the statements of a module or a class define or import."""
    found = set()
    for node in _outside_functions(body):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found.add(node.name)
        elif isinstance(node, ast.alias):
            found.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found.add(node.id)
    return found

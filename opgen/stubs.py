"""Telling a piece that does its job from one that is still to be written."""

from __future__ import annotations

import ast

from opgen.pieces import Piece
from opgen.sites import Site


def is_stub(site: Site, piece: Piece) -> bool:
    if site.form == "file":
        return not _tests_something(piece.nodes[0])
    if site.name == "trait":
        return False
    functions = [node for node in piece.nodes if isinstance(node, ast.FunctionDef)]
    real = [f for f in functions if "overload" not in map(ast.unparse, f.decorator_list)]
    return any(_does_nothing(function) for function in real)


def _does_nothing(function: ast.FunctionDef) -> bool:
    """It never returns a value, or a path through it is marked as not implemented."""
    nodes = list(ast.walk(function))
    returns = any(isinstance(node, ast.Return) and node.value is not None for node in nodes)
    always_raises = any(isinstance(statement, ast.Raise) for statement in function.body[:-1])
    unfinished = any(
        isinstance(node, ast.Raise) and "NotImplementedError" in ast.unparse(node) for node in nodes
    )
    return not returns or always_raises or unfinished


def _tests_something(module: ast.AST) -> bool:
    """It has an independent source of truth, and a test function that compares something."""
    calls = [node for node in ast.walk(module) if isinstance(node, ast.Call)]
    for call in calls:
        if ast.unparse(call.func) == "testing.Op":
            if not {"reference", "examples"} & {keyword.arg for keyword in call.keywords}:
                return False
    tests = [
        node
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test")
    ]
    return any(_asserts(node) for test in tests for node in ast.walk(test))


def _asserts(node: ast.AST) -> bool:
    if isinstance(node, ast.Assert):
        return not isinstance(node.test, ast.Constant)
    called = ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""
    return called in ("check", "raises") or called.startswith("assert")

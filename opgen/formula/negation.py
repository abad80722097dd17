"""The opposite of a condition, as one would write it."""

from __future__ import annotations

import ast

_PAIRS = (
    (ast.Eq, ast.NotEq),
    (ast.Is, ast.IsNot),
    (ast.In, ast.NotIn),
    (ast.Lt, ast.GtE),
    (ast.Gt, ast.LtE),
)
_OPPOSITES: dict[type, type[ast.cmpop]] = {a: b for pair in _PAIRS for a, b in (pair, pair[::-1])}


def negated(condition: ast.expr) -> ast.expr:
    match condition:
        case ast.UnaryOp(op=ast.Not(), operand=inner):
            return inner
        case ast.Compare(left=left, ops=[op], comparators=[right]):
            # `not a < b` is not `a >= b` for NaN.
            orders = isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE)
            if not orders or (_is_count(left) and _is_count(right)):
                return ast.Compare(left, [_OPPOSITES[type(op)]()], [right])
    return ast.UnaryOp(ast.Not(), condition)


def _is_count(node: ast.expr) -> bool:
    match node:
        case ast.Constant(value=int()) | ast.Attribute(attr="ndim"):
            return True
        case ast.Call(func=ast.Name(id="len") | ast.Attribute(attr="numel")):
            return True
        case ast.Subscript(value=ast.Attribute(attr="shape"), slice=index):
            return not isinstance(index, ast.Slice)
    return False

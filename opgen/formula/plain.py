"""Expressions on plain numbers: building them, and folding the ones that are constant.

Folding walks the syntax and knows a fixed set of operations. No text of a spec is ever run.
"""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from opgen.formula.language import MARKED_CONSTANTS

_OPERATIONS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.eq,
    ast.IsNot: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_MAX_TURNS = 1_000


def _range(*bounds: int) -> tuple[int, ...]:
    turns = range(*bounds)
    if turns[_MAX_TURNS:]:
        raise ValueError(f"it has more than {_MAX_TURNS:,} iterations")
    return tuple(turns)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "float": float,
    "len": len,
    "list": tuple,
    "range": _range,
    "reversed": lambda items: tuple(reversed(items)),
    "tuple": tuple,
    "max": max,
    "min": min,
    **{name: getattr(math, name) for name in ("sqrt", "exp", "log", "log10", "sin", "cos", "tanh")},
    **{name: getattr(math, name) for name in ("isfinite", "isinf", "isnan")},
}


class NotConstantError(Exception):
    """The expression's value is only known when the op runs."""


@cache
def expression(text: str) -> ast.expr:
    """The syntax of trusted text. The result is shared, so it must not be changed."""
    return ast.parse(text, mode="eval").body


def fill_in(pattern: str, arguments: Sequence[ast.expr]) -> ast.expr:
    """A pattern such as `1 / math.sqrt({0})` with its arguments, parenthesised as needed."""
    texts = [f"({ast.unparse(argument)})" for argument in arguments]
    return ast.parse(pattern.format(*texts), mode="eval").body


def replaced(code: str, part: str, name: str) -> str:
    """An expression with a name in the place of each part that is written so."""

    class Replacer(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            is_part = isinstance(node, ast.expr) and ast.unparse(node) == part
            return ast.Name(name) if is_part else self.generic_visit(node)

    return ast.unparse(Replacer().visit(ast.parse(code, mode="eval").body))


def constant_value(node: ast.expr) -> Any:
    """The value of a constant expression. Arithmetic errors are the caller's to report."""
    match node:
        case ast.Constant(value=value):
            return value
        case ast.Name(id=name) if name in MARKED_CONSTANTS:
            return getattr(math, MARKED_CONSTANTS[name])
        case ast.Tuple(elts=items) | ast.List(elts=items):
            return tuple(constant_value(item) for item in items)
        case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATIONS:
            return _OPERATIONS[type(op)](constant_value(operand))
        case ast.BinOp(left=left, op=op, right=right):
            return _arithmetic(op, constant_value(left), constant_value(right))
        case ast.Compare(left=left, ops=ops, comparators=rights):
            values = [constant_value(item) for item in (left, *rights)]
            return all(_OPERATIONS[type(op)](*values[i : i + 2]) for i, op in enumerate(ops))
        case ast.Subscript(value=items, slice=index):
            return constant_value(items)[constant_value(index)]
        case ast.Slice(lower=lower, upper=upper, step=step):
            return slice(*(part and constant_value(part) for part in (lower, upper, step)))
        case ast.Call(func=ast.Name(id=name), args=args, keywords=[]) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*map(constant_value, args))
    raise NotConstantError


def _arithmetic(op: ast.operator, left: object, right: object) -> Any:
    if not isinstance(left, int | float) or not isinstance(right, int | float):
        raise TypeError("arithmetic needs numbers")
    if isinstance(op, ast.Pow):
        power = math.pow(left, right)  # overflows at once, where `**` on ints would never finish
        whole = isinstance(left, int) and isinstance(right, int) and right >= 0
        return left**right if whole else power
    if type(op) not in _OPERATIONS:
        raise NotConstantError
    result = _OPERATIONS[type(op)](left, right)
    float(result)  # an int too large for any dtype overflows here
    return result

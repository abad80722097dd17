"""Slots: the runs of sorted definitions in a file, and which op each definition belongs to."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

Item: TypeAlias = ast.stmt | ast.expr
SCALAR_MARK, ROW_MARK, LOOP_MARK = "_scalar", "__row", "__loop"
# The endings of a backend's methods for compiled kernels, as framework/backends/rows.py has them.
FORWARD, BACKWARD, SECOND = "__forward", "__backward", "__second"
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, eq=False)
class Slot:
    description: str
    # The siblings that the definitions stand among, or None if their container is missing.
    find: Callable[[ast.Module], Sequence[Item] | None]
    # The owner of the sibling at an index, if it has one.
    owner: Callable[[Sequence[Item], int], str | None]
    gap: int = 0  # blank lines between definitions
    order: Callable[[str, Item], str] = lambda owner, item: owner
    # Where the first definition goes: above the first sibling like this, or else at the end.
    precedes: Callable[[Item], bool] = lambda item: False


def natural(text: str) -> str:
    """A key that sorts as ruff sorts imports: without case, and numbers by value."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(12), text.lower())


def class_named(module: ast.Module, name: str) -> ast.ClassDef | None:
    classes = (node for node in module.body if isinstance(node, ast.ClassDef))
    return next((node for node in classes if node.name == name), None)


def _function_name(items: Sequence[Item], index: int) -> str | None:
    item = items[index]
    return item.name if isinstance(item, ast.FunctionDef) else None


def _function_or_result(items: Sequence[Item], index: int) -> str | None:
    """The named tuple that a function returns stands right above it."""
    item = items[index]
    if isinstance(item, ast.ClassDef) and item.name.endswith("Result") and index + 1 < len(items):
        return _function_name(items, index + 1)
    return _function_name(items, index)


def _scalar_function(items: Sequence[Item], index: int) -> str | None:
    return scalar_owner(_function_name(items, index) or "")


def scalar_owner(function: str) -> str | None:
    """The op of a function named like `relu_scalar`, `sum_scalar_combine` or `rms_norm__row`."""
    for marker in (LOOP_MARK, ROW_MARK, SCALAR_MARK):
        owner, mark, rest = function.rpartition(marker)
        if mark and owner and rest[:1] in ("", "_"):
            return owner
    return None


def method_owner(method: str) -> str:
    return method.removesuffix(FORWARD).removesuffix(BACKWARD).removesuffix(SECOND)


def is_backward(node: ast.AST) -> bool:
    return getattr(node, "name", "").endswith((BACKWARD, SECOND))


def _method(items: Sequence[Item], index: int) -> str | None:
    name = _function_name(items, index)
    return name and method_owner(name)


def _binding(items: Sequence[Item], index: int) -> str | None:
    match items[index]:
        case ast.Assign([ast.Name(name)], ast.Attribute(ast.Name(module), attr)):
            # Tensor's own methods come from the modules beside it.
            own = module in ("interop", "tracking")
            return name if name == attr and not own and not name.startswith("_") else None
        case ast.Assign([ast.Name(name)], ast.Call(args=[ast.Attribute(ast.Name("F"), attr)])):
            return name if name == attr else None  # wrapped, to type its receiver
    return None


def _reexport(items: Sequence[Item], index: int) -> str | None:
    match items[index]:
        case ast.ImportFrom(names=[ast.alias(name=name, asname=alias)]) if name == alias:
            return name
    return None


def _import_order(owner: str, item: Item) -> str:
    assert isinstance(item, ast.ImportFrom)
    return f"{natural(item.module or '')} {natural(owner)}"


def _export_list(module: ast.Module) -> Sequence[Item] | None:
    for node in module.body:
        match node:
            case ast.Assign(targets=[ast.Name(id="__all__")], value=ast.List(elts=items)):
                return items
    return None


def _string(items: Sequence[Item], index: int) -> str | None:
    item = items[index]
    return item.value if isinstance(item, ast.Constant) and isinstance(item.value, str) else None


def _class_body(name: str) -> Callable[[ast.Module], Sequence[Item] | None]:
    return lambda module: found.body if (found := class_named(module, name)) else None


FUNCTIONS = Slot("the module", lambda module: module.body, _function_or_result, gap=2)
SCALARS = Slot(
    "the module",
    lambda module: module.body,
    _scalar_function,
    gap=2,
    precedes=lambda item: isinstance(item, ast.ClassDef) and item.name.endswith("Kernels"),
)
BINDINGS = Slot("class Tensor", _class_body("Tensor"), _binding)
REEXPORTS = Slot("the module", lambda module: module.body, _reexport, order=_import_order)
EXPORTS = Slot("the list __all__", _export_list, _string)


@cache
def methods(class_name: str) -> Slot:
    return Slot(f"class {class_name}", _class_body(class_name), _method, gap=1)

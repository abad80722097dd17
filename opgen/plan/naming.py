"""Refusing a new op's name, or its category, where it would clash with what the tree has."""

from __future__ import annotations

import ast
import builtins
import os
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from opgen.edit.outline import Outline
from opgen.edit.scope import defined_names, free_names
from opgen.edit.slots import FUNCTIONS, SCALARS, class_named
from opgen.pieces.piece import Files
from opgen.plan.planner import Outcome, Planner
from opgen.sites import Site, sites_of
from opgen.spec.op import Op

_HOST_STORAGE = "framework/backends/host.py"
# A backend's own packages, and the folders that git or pytest would skip.
_NOT_CATEGORIES = ("loops", "runtime", "build", "dist", "node_modules", "venv")


def generate_checked(planner: Planner, op: Op, came_from: str | None) -> None:
    """Generate an op that is new to the tree, or to its category, unless a name clashes."""
    sites = sites_of(planner.tree).values()
    for reason in _category_clashes(planner, op):
        raise op.source.error("category", f"{reason}. Choose another category.")
    reasons = [*_taken(planner, op)]
    for site in sites:
        if site.form == "definitions" and site.applies(op):
            if file := planner.files.outline(site.path(op.category)):
                reasons += _captures(file, site, op)
    if not reasons:
        done = len(planner.outcomes)
        planner.generate(op, came_from=came_from)
        for outcome in planner.outcomes[done:]:
            reasons += _redefinitions(planner.files, outcome)
    if reasons:
        raise op.source.error("signature", f"the name {op.name!r} {reasons[0]}. Choose another.")


def _taken(planner: Planner, op: Op) -> Iterator[str]:
    tree, files, name = planner.tree, planner.files, op.name
    language = tree.language
    # Only in a backend's files do its names mean something, and no kernel has a composite's name.
    reserved = tree.reserved if op.in_trait or tree.package else language.reserved
    if name in {*language.not_ops, *language.functions, *reserved, *tree.imports}:
        yield "already means something in generated code"
    parts = {
        site.pattern.split("/")[1] for site in sites_of(tree).values() if site.form == "definitions"
    }
    if name in {entry.partition(".")[0] for entry in (*parts, *os.listdir(tree.root / tree.code))}:
        yield f"is a subpackage of {tree.code}"
    if name in planner.renderer.tensor_names:
        yield "is taken by an attribute of Tensor"
    package = files.outline(PurePosixPath(tree.code, "__init__.py"))
    if package and name in defined_names(package.module.body):
        yield f"is taken by {tree.code}.{name}"
    attribute = re.compile(rf"^    (def )?{name}\b *[(:=]|self\.{name}\b[^=\n]* = ", re.MULTILINE)
    assemblies = [str(site.assembly.path) for site in sites_of(tree).values() if site.assembly]
    for path in (*assemblies, _HOST_STORAGE):
        if attribute.search(tree.text(PurePosixPath(path)) or ""):
            yield f"is taken by an attribute of a backend, in {path}"


def _captures(file: Outline, site: Site, op: Op) -> Iterator[str]:
    """Whether defining the name in this file would change what other code there refers to."""
    if site.name in ("functional", "export") or not re.search(rf"\b{op.name}\b", file.text):
        return
    slot = site.slots(op.category)[-1]
    siblings = [span.node for span in file.spans(slot) if span.owner != op.name]
    used = free_names(siblings, enter_functions=slot is FUNCTIONS)
    if op.name in defined_names(siblings) or (op.name in used and op.name not in file.owned(slot)):
        yield f"would hide the {op.name} that {file.path} already uses"


def _redefinitions(files: Files, outcome: Outcome) -> Iterator[str]:
    """The names that a piece defines beside its op's, and the builtin that it needs itself."""
    name, site, file = outcome.op, outcome.site, files.outline(outcome.path)
    if outcome.wanted is None or site.form != "definitions":
        return
    nodes = outcome.wanted.nodes
    if site.slot is FUNCTIONS and hasattr(builtins, name) and name in free_names(nodes):
        yield f"would hide the builtin that its own function in {outcome.path} needs"
    if file is None:
        return
    if site.slot is SCALARS and outcome.action == "held" and outcome.found:
        if name not in defined_names(outcome.found.nodes):
            yield f"would take the helper at {outcome.place} for part of its kernel"
    extra = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)][:-1]
    own = defined_names(outcome.found.nodes if outcome.found else ())
    for other in (defined_names(extra) - own - {name}) & defined_names(file.module.body):
        yield f"needs the name {other}, which {file.path} already has"


def _category_clashes(planner: Planner, op: Op) -> Iterator[str]:
    tree, category = planner.tree, op.category
    if category in _NOT_CATEGORIES:
        yield f"a folder named {category} has another meaning"
    for site in sites_of(tree).values():
        if not site.per_category or site.form != "definitions":
            continue
        path, name = site.path(category), site.class_for(category)
        file = planner.files.outline(path)
        if (tree.root / path.with_suffix("")).is_dir():
            yield f"{path.with_suffix('')} is a package, not a file of ops"
        elif file and site.suffix and not class_named(file.module, name):
            yield f"{path} is not a file of ops"

"""Refusing a new op's name, or its category, where it would clash with what the tree has."""

from __future__ import annotations

import ast
import os
import re
from pathlib import PurePosixPath

from opgen.edit.outline import Outline
from opgen.edit.scope import defined_names, free_names
from opgen.edit.slots import class_named
from opgen.pieces import Files
from opgen.render.renderer import Renderer
from opgen.sites import Site, sites_of
from opgen.spec.op import Op
from opgen.tree import Tree

# The classes whose own attributes an op's method would replace.
_CORES = ("framework/trait/core.py", "framework/autodiff/core.py")


def refuse_clashes(files: Files, renderer: Renderer, op: Op) -> None:
    """For an op that is new to the tree, or to its category."""
    tree = files.tree
    reason = _taken(tree, files, renderer, op.name)
    for site in sites_of(tree).values():
        if site.form == "definitions" and site.applies(op):
            _refuse_category(files, site, op)
            file = files.outline(site.path(op.category))
            reason = reason or (file and _captures(file, site, op))
    if reason:
        raise op.source.error("signature", f"the name {op.name!r} {reason}. Choose another.")


def _taken(tree: Tree, files: Files, renderer: Renderer, name: str) -> str | None:
    language = tree.language
    if name in language.not_ops or name in language.functions or name in tree.reserved:
        return "already means something in generated code"
    if name in {entry.partition(".")[0] for entry in os.listdir(tree.root / "framework")}:
        return "is a subpackage of framework"
    if name in renderer.tensor_names:
        return "is taken by an attribute of Tensor"
    package = files.outline(PurePosixPath("framework/__init__.py"))
    if package and name in defined_names(package.module.body):
        return f"is taken by framework.{name}"
    for path in _CORES:
        text = tree.text(PurePosixPath(path)) or ""
        if re.search(rf"^    (def )?{name}\b *[(:=]|self\.{name}\b[^=\n]* = ", text, re.MULTILINE):
            return f"is taken by an attribute of every backend, in {path}"
    return None


def _captures(file: Outline, site: Site, op: Op) -> str | None:
    """Whether defining the name in this file would change what other code there refers to."""
    if site.name in ("functional", "export") or not re.search(rf"\b{op.name}\b", file.text):
        return None
    slot = site.slots(op.category)[-1]
    if op.name in file.owned(slot):
        return None
    siblings = [span.node for span in file.spans(slot)]
    at_top = site.name == "api"
    defined = defined_names([node for node in siblings if isinstance(node, ast.stmt)])
    if op.name not in free_names(siblings, enter_functions=at_top) | defined:
        return None
    return f"would hide the {op.name} that {file.path} already uses"


def _refuse_category(files: Files, site: Site, op: Op) -> None:
    if not site.per_category:
        return
    path = site.path(op.category)
    file = files.outline(path)
    foreign = file and site.suffix and not class_named(file.module, site.class_for(op.category))
    if foreign or (files.tree.root / path.with_suffix("")).is_dir():
        taken = path if foreign else path.with_suffix("")
        raise op.source.error("category", f"{taken} is not a file of ops. Choose another category.")

"""The sites: every place in the tree where an op has a piece."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import PurePosixPath
from typing import Literal
from weakref import WeakKeyDictionary

from opgen.edit import slots
from opgen.edit.slots import Slot
from opgen.render.compiled import gets_rows
from opgen.render.declarations import class_name
from opgen.spec.op import Op
from opgen.tree import Tree

TENSOR = PurePosixPath("framework/api/tensor.py")
_PROCESSOR_IMPORTS = {
    name: f"from framework.onnx import {name}"
    for name in ("Node", "Value", "fw", "mapping", "processor")
}


@dataclass(frozen=True)
class Assembly:
    """The class to which the framework joins a layer's categories."""

    path: PurePosixPath
    name: str


@dataclass(frozen=True, eq=False)
class Site:
    name: str
    pattern: str  # the path, with `{category}` and `{op}`
    applies: Callable[[Op], bool]
    # A piece is definitions in a shared file, a whole file, or a row of a table.
    form: Literal["definitions", "file", "row"] = "definitions"
    slot: Slot | None = None  # the one outside the category's class
    suffix: str = ""  # of the category's class, where the layer has one
    assembly: Assembly | None = None
    imports: dict[str, str] = field(default_factory=dict)
    is_backend: bool = False
    head: str = ""  # how the table of rows starts, on a page that has other tables

    @property
    def per_category(self) -> bool:
        return "{category}" in self.pattern

    @property
    def folder(self) -> str:
        return self.pattern.partition("{")[0]

    def path(self, category: str, op: str = "") -> PurePosixPath:
        return _path(self.pattern, category, op if self.form == "file" else "")

    def module(self, category: str) -> str:
        return ".".join(self.path(category).with_suffix("").parts).removesuffix(".__init__")

    def class_for(self, category: str) -> str:
        return class_name(category) + self.suffix

    def slots(self, category: str) -> list[Slot]:
        return _slots(self.slot, category, self.suffix)


# `check` asks for these two thousands of times, and building them costs more than its lookups do.
@cache
def _path(pattern: str, category: str, op: str) -> PurePosixPath:
    return PurePosixPath(pattern.format(category=category, op=op))


@cache
def _slots(outer: Slot | None, category: str, suffix: str) -> list[Slot]:
    in_class = [slots.methods(class_name(category) + suffix)] if suffix else []
    return [*([outer] if outer else []), *in_class]


def _always(op: Op) -> bool:
    return True


def _is_public(op: Op) -> bool:
    return not op.private


def _has_rule(op: Op) -> bool:
    return op.has_rule


def _has_operator(op: Op) -> bool:
    return op.spec.onnx is not None


def _backend(tree: Tree, name: str) -> Site:
    folder = f"framework/backends/{name}"
    return Site(
        name,
        f"{folder}/{{category}}.py",
        lambda op: op.family != "composite" or name in op.spec.kernels or gets_rows(tree, op, name),
        slot=slots.SCALARS,
        suffix="Kernels",
        assembly=Assembly(PurePosixPath(folder, "backend.py"), f"{class_name(name)}Backend"),
        imports=tree.imports | tree.backends[name].imports,
        is_backend=True,
    )


_SITES: WeakKeyDictionary[Tree, dict[str, Site]] = WeakKeyDictionary()


def sites_of(tree: Tree) -> dict[str, Site]:
    """By name, in the order of `check`'s columns."""
    if tree not in _SITES:
        _SITES[tree] = _sites(tree)
    return _SITES[tree]


def _in_package(site: Site, package: str) -> Site | None:
    """A package's ops are no methods of Tensor."""
    if site.name in ("method", "export", "onnx", "onnx_docs"):
        return None
    if site.name == "docs":
        return replace(site, pattern="README.md", head="| op | category |")
    if site.name == "functional":
        return replace(site, pattern=f"{package}/__init__.py")
    pattern = re.sub(r"^framework(/api|/autodiff)?/", f"{package}/", site.pattern)
    return replace(site, pattern=pattern)


def _sites(tree: Tree) -> dict[str, Site]:
    sites = [
        Site(
            "api",
            "framework/api/ops/{category}.py",
            _always,
            slot=slots.FUNCTIONS,
            imports=tree.imports,
        ),
        Site(
            "method",
            str(TENSOR),
            lambda op: op.is_method,
            slot=slots.BINDINGS,
            imports=tree.imports,
        ),
        Site("functional", "framework/api/functional.py", _always, slot=slots.REEXPORTS),
        Site("export", "framework/__init__.py", _is_public, slot=slots.EXPORTS),
        Site(
            "trait",
            "framework/trait/{category}.py",
            lambda op: op.in_trait,
            suffix="Ops",
            assembly=Assembly(PurePosixPath("framework/trait/backend.py"), "Backend"),
            imports=tree.imports,
        ),
        Site(
            "autodiff",
            "framework/autodiff/rules/{category}.py",
            _has_rule,
            suffix="Rules",
            assembly=Assembly(PurePosixPath("framework/autodiff/backend.py"), "Autodiff"),
            imports=tree.imports,
        ),
        *(_backend(tree, name) for name in tree.backends),
        Site(
            "onnx",
            "framework/onnx/ops/{category}.py",
            _has_operator,
            slot=slots.FUNCTIONS,
            imports=tree.imports | _PROCESSOR_IMPORTS,
        ),
        Site("onnx_docs", "docs/onnx.md", _has_operator, "row", head="| op | ONNX operator |"),
        Site("tests", "tests/ops/{category}/test_{op}.py", _always, "file", imports=tree.imports),
        Site("docs", "docs/ops.md", _is_public, "row"),
    ]
    if tree.package:
        sites = [own for site in sites if (own := _in_package(site, tree.package))]
    return {site.name: site for site in sites}


def categories_on_disk(tree: Tree) -> set[str]:
    """Every name that may be a category's in some layer, whether or not a spec has it."""
    found = set()
    for site in sites_of(tree).values():
        if site.per_category:
            paths = tree.root.glob(str(site.path("*", "*")))
            found |= {path.parent.name if site.form == "file" else path.stem for path in paths}
    return {name for name in found if name.isidentifier()}

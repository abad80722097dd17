"""Each site's template, with its context. A piece is rendered as a small file of the site's form."""

from __future__ import annotations

import ast
from functools import cached_property
from typing import Any

from opgen.edit.imports import import_block
from opgen.edit.outline import Outline
from opgen.edit.scope import defined_names, undefined_names
from opgen.edit.slots import BINDINGS, class_named
from opgen.errors import OpgenError
from opgen.formula.helpers import helper_imports
from opgen.render import declarations, sizes
from opgen.render.api import api_context
from opgen.render.kernel import kernel_context
from opgen.render.processor import processor_context
from opgen.render.rule import rule_context
from opgen.render.templates import Templates
from opgen.render.test_file import test_context
from opgen.sites import TENSOR, Site
from opgen.spec.op import Op
from opgen.tree import Tree

_LICENCE = "licence_header.py.jinja"


class Renderer:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.templates = Templates(tree.home)

    def piece(self, site: Site, op: Op) -> Outline:
        """The op's piece, not yet formatted."""
        try:
            template, context = self._context(site, op)
        except RecursionError:
            message = "has too long a chain of steps. Split the op, or make it a composite."
            raise op.source.error("forward", message) from None
        context |= {"op": op, "class_name": site.class_for(op.category)}
        text = self.templates.render(template, **context)
        if site.form == "file":
            text = self._licence + self._with_imports(site, template, context, text)
        return Outline(f"templates/{template}, rendered for {op.name}", text)

    def _context(self, site: Site, op: Op) -> tuple[str, dict[str, Any]]:
        if site.is_backend:
            return kernel_context(self.tree, op, site.name)
        template = f"{site.name}.{'md' if site.form == 'row' else 'py'}.jinja"
        match site.name:
            case "api":
                return template, api_context(self.tree, op)
            case "method":
                return template, {"check": declarations.receiver_check(op)}
            case "trait":
                return template, declarations.trait_context(op)
            case "autodiff":
                return template, rule_context(self.tree, op)
            case "onnx":
                return template, processor_context(op)
            case "docs":
                return template, {"shapes": sizes.summary(op)}
            case "tests":
                return template, test_context(self.tree, op) | {"imports": [], "statements": []}
        return template, {}

    def _with_imports(self, site: Site, template: str, context: dict[str, Any], text: str) -> str:
        imports = site.imports | helper_imports(context["op"])
        needed = undefined_names(text) & imports.keys()
        statements = import_block([imports[name] for name in needed], "from framework.")
        return self.templates.render(
            template, **context | {"imports": needed, "statements": statements}
        )

    @cached_property
    def tensor_names(self) -> set[str]:
        """What the class Tensor, and its module, define apart from the ops."""
        path = TENSOR
        file = Outline(str(path), self.tree.text(path) or "")
        own = [span.node for span in file.spans(BINDINGS) if span.owner is None]
        tensor = class_named(file.module, "Tensor")
        around = [node for node in file.module.body if node is not tensor]
        return defined_names([node for node in (*own, *around) if isinstance(node, ast.stmt)])

    def new_file(self, site: Site, category: str) -> str:
        """A category's file, with no op in it yet."""
        template = "backend" if site.is_backend else site.name
        context = {"category": category, "class_name": site.class_for(category), "site": site.name}
        config = self.tree.backends.get(site.name)
        if not self.templates.exists(f"files/{template}.py.jinja"):
            raise OpgenError(f"{site.path(category)} is missing. Restore it.")
        text = self.templates.render(f"files/{template}.py.jinja", config=config, **context)
        return self._licence + text

    @cached_property
    def _licence(self) -> str:
        if not self.templates.exists(_LICENCE):
            return ""
        return self.templates.render(_LICENCE).strip("\n") + "\n\n"

"""Putting pieces into their files, with the imports, and the new or emptied files, that follow."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from opgen.edit import slots
from opgen.edit.imports import update_imports
from opgen.edit.outline import Outline, newline_of
from opgen.edit.scope import free_names
from opgen.edit.slots import Slot
from opgen.edit.splice import splice
from opgen.edit.table import splice_rows
from opgen.errors import OpgenError
from opgen.pieces import Files
from opgen.render.renderer import Renderer
from opgen.sites import Site


@dataclass
class FileEdit:
    site: Site
    category: str
    pieces: dict[str, Outline | None] = field(default_factory=dict)  # None removes the op's piece


class Assembler:
    def __init__(self, files: Files, renderer: Renderer) -> None:
        self.files = files
        self.renderer = renderer
        self.changed: dict[PurePosixPath, Outline | None] = {}

    def current(self, path: PurePosixPath) -> Outline | None:
        return self.changed[path] if path in self.changed else self.files.outline(path)

    def _existing(self, path: PurePosixPath) -> Outline:
        file = self.current(path)
        if file is None:
            raise OpgenError(f"{path} is missing. Restore it.")
        return file

    def apply(self, path: PurePosixPath, edit: FileEdit) -> None:
        if edit.site.form == "row":
            rows = {name: piece and piece.text for name, piece in edit.pieces.items()}
            text = splice_rows(str(path), self._existing(path).text, rows)
            self.changed[path] = Outline(str(path), text)
        elif edit.site.form == "file":
            (piece,) = edit.pieces.values()
            old = self.current(path)
            text = piece.text.replace("\n", newline_of(old.text if old else "")) if piece else ""
            self.changed[path] = piece and Outline(str(path), text)
            _refuse_uncompilable(piece)
        else:
            self._apply_definitions(path, edit)

    def _apply_definitions(self, path: PurePosixPath, edit: FileEdit) -> None:
        site, category = edit.site, edit.category
        file = self.current(path) if site.per_category else self._existing(path)
        if file is None:
            file = Outline(str(path), self.renderer.new_file(site, category))
        for piece in edit.pieces.values():
            _refuse_uncompilable(piece)
        imports = self._category_imports(file, edit) if site.name == "method" else site.imports
        edited = _edit(file, site.slots(category), edit.pieces, imports)
        removes = None in edit.pieces.values()
        empty = site.per_category and removes and self._is_empty(edited, site, category)
        self.changed[path] = None if empty else edited
        if empty:
            self.register(site, category, present=False)

    def _is_empty(self, file: Outline, site: Site, category: str) -> bool:
        """Nothing but what a new file starts with: a comment or a helper keeps the file."""
        return file.text.lstrip("\ufeff").split() == self.renderer.new_file(site, category).split()

    def _category_imports(self, file: Outline, edit: FileEdit) -> dict[str, str]:
        nodes = [
            span.node
            for name, piece in edit.pieces.items()
            for source in (file, piece)
            if source is not None
            for span in source.owned(slots.BINDINGS).get(name, [])
        ]
        modules = free_names(nodes) - {"F"}
        return {module: f"from framework.api.ops import {module}" for module in modules}

    def register(self, site: Site, category: str, present: bool) -> None:
        """Add a category's class to the one that is put together from them all, or take it out."""
        if site.assembly is None:
            return
        assembly, name = site.assembly, site.class_for(category)
        file, slot = self._existing(assembly.path), slots.bases(assembly.name, site.suffix)
        if (name in file.owned(slot)) == present:
            return
        text = f"class {assembly.name}(\n    {assembly.base.format(name)},\n): ...\n"
        module = ".".join(site.path(category).with_suffix("").parts)
        piece = Outline(str(assembly.path), text) if present else None
        imports = {name: f"from {module} import {name}"}
        self.changed[assembly.path] = _edit(file, [slot], {name: piece}, imports)


def _edit(
    file: Outline,
    where: list[Slot],
    pieces: Mapping[str, Outline | None],
    imports: Mapping[str, str],
) -> Outline:
    def names_used(source: Outline | None, owner: str) -> set[str]:
        spans = [span for slot in where if source for span in source.owned(slot).get(owner, [])]
        return free_names(span.node for span in spans)

    edited = Outline(file.path, splice(file, where, pieces))
    if not imports:
        return edited
    added = {name for owner, piece in pieces.items() for name in names_used(piece, owner)}
    dropped = {name for owner in pieces for name in names_used(file, owner)}
    text = update_imports(edited, imports, added, dropped)
    return edited if text == edited.text else Outline(file.path, text)


def _refuse_uncompilable(piece: Outline | None) -> None:
    """Parsers accept some things that the compiler does not, such as `break` outside a loop."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(piece.module if piece else ast.Module([], []), "", "exec")
    except SyntaxError as error:
        assert piece is not None
        raise OpgenError(f"{piece.path} would not be valid Python: {error.msg}.") from None

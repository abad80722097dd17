"""Putting pieces into their files, with the imports, and the new or emptied files, that follow."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from opgen.edit.imports import imports_by_name, update_imports
from opgen.edit.outline import BOM, Outline, newline_of
from opgen.edit.scope import defined_names, free_names, is_for_type_checkers
from opgen.edit.slots import Slot
from opgen.edit.splice import Change, apply_changes, line_after, splice
from opgen.edit.table import splice_rows
from opgen.errors import MissingFileError, OpgenError
from opgen.pieces.piece import Files
from opgen.render.renderer import Renderer
from opgen.sites import Site


@dataclass
class FileEdit:
    site: Site
    category: str
    pieces: dict[str, Outline | None] = field(default_factory=dict)  # None removes the op's piece
    # Pieces with hand edits that come from another file, and the imports that they need here.
    carried: set[str] = field(default_factory=set)
    imports: dict[str, str] = field(default_factory=dict)
    needed: set[str] = field(default_factory=set)  # by the pieces that stay as they are


class Assembler:
    def __init__(self, files: Files, renderer: Renderer, ops: Collection[str]) -> None:
        self.files = files
        self.renderer = renderer
        self.ops = ops
        self.changed: dict[PurePosixPath, Outline | None] = {}
        self._changes: dict[PurePosixPath, list[Change]] = {}

    def current(self, path: PurePosixPath) -> Outline | None:
        return self.changed[path] if path in self.changed else self.files.outline(path)

    def line_of(self, path: PurePosixPath, op: str, line_before: int) -> int:
        return line_after(self._changes.get(path, []), op, line_before)

    def _existing(self, path: PurePosixPath) -> Outline:
        file = self.current(path)
        if file is None:
            raise MissingFileError(path)
        return file

    def _change(self, path: PurePosixPath, file: Outline, changes: list[Change]) -> Outline:
        self._changes[path] = changes
        edited = self.changed[path] = Outline(file.path, apply_changes(file.text, changes))
        return edited

    def apply(self, path: PurePosixPath, edit: FileEdit) -> None:
        if edit.site.form == "row":
            file = self._existing(path)
            self._change(path, file, splice_rows(file, edit.site.head, edit.pieces))
            return
        for piece in edit.pieces.values():
            if piece is not None:
                _refuse_uncompilable(path, piece)
        if edit.site.form == "definitions":
            self._apply_definitions(path, edit)
            return
        (piece,) = edit.pieces.values()
        if piece is not None and (old := self.current(path)) is not None:
            text = piece.text.replace("\r\n", "\n").replace("\n", newline_of(old.text))
            piece = Outline(str(path), BOM * old.text.startswith(BOM) + text.removeprefix(BOM))
        self.changed[path] = piece

    def _apply_definitions(self, path: PurePosixPath, edit: FileEdit) -> None:
        site, category = edit.site, edit.category
        file = self.current(path) if site.per_category else self._existing(path)
        if file is None:
            file = Outline(str(path), self.renderer.new_file(site, category))
        _refuse_namesakes(file, edit)
        imports = site.imports | edit.imports
        changes = self._edit(file, site.slots(category), edit.pieces, imports, edit.needed)
        edited = self._change(path, file, changes)
        removes = site.per_category and None in edit.pieces.values()
        if removes and self._is_empty(edited, site, category):
            self.changed[path] = None

    def _is_empty(self, file: Outline, site: Site, category: str) -> bool:
        """Nothing but what a new file starts with: a comment or a helper keeps the file."""
        return file.text.removeprefix(BOM).split() == self.renderer.new_file(site, category).split()

    def _edit(
        self,
        file: Outline,
        where: list[Slot],
        pieces: Mapping[str, Outline | None],
        imports: Mapping[str, str],
        needed: Collection[str] = (),
    ) -> list[Change]:
        changes = splice(file, where, pieces, self.ops)
        added = free_names(n for op, piece in pieces.items() for n in _nodes(piece, where, op))
        dropped = free_names(n for op in pieces for n in _nodes(file, where, op)) - added
        missing = {*added, *needed} & imports.keys()
        if missing:
            missing -= defined_names(file.module.body)
        if dropped:
            dropped &= imports_by_name(file.module.body).keys()
        if dropped:
            dropped -= free_names(Outline(file.path, apply_changes(file.text, changes)).module.body)
        if missing or dropped:
            changes.append(update_imports(file, [imports[name] for name in missing], dropped))
        return changes


def _nodes(file: Outline | None, where: Iterable[Slot], owner: str) -> list[ast.AST]:
    return [span.node for slot in where if file for span in file.owned(slot).get(owner, [])]


def _refuse_namesakes(file: Outline, edit: FileEdit) -> None:
    """A piece that moves must not find something else here under a name that it uses."""
    imports, own = imports_by_name(file.module.body), f"from {edit.site.module(edit.category)} "
    running = (node for node in file.module.body if not is_for_type_checkers(node))
    for name in sorted(defined_names(running) & edit.imports.keys()):
        if imports.get(name) != edit.imports[name] and not edit.imports[name].startswith(own):
            raise OpgenError(
                f"{file.path} has another {name} than the one that {', '.join(sorted(edit.carried or edit.pieces))} "
                "uses, and would bring here. Rename one of the two. Nothing was changed."
            )


def _refuse_uncompilable(path: PurePosixPath, piece: Outline) -> None:
    """Parsers accept some things that the compiler does not, such as `break` outside a loop."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(piece.module, "", "exec")
    except SyntaxError as error:
        raise OpgenError(f"{path} would not be valid Python: {error.msg}.") from None

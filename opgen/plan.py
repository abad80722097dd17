"""Planning a change: specs and source in, file contents out. Nothing here writes."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Literal

from opgen.assemble import Assembler, FileEdit
from opgen.edit.formatter import format_pieces
from opgen.edit.outline import Outline, newline_of
from opgen.lock import format_lock, read_lock
from opgen.pieces import Files, Piece, piece_in
from opgen.render.renderer import Renderer
from opgen.sites import Site, sites_of
from opgen.spec.op import Op
from opgen.tree import LOCK_FILE, Tree

# "edited" is a piece with hand edits that is as current as it can be; "held" is one that the
# generator would have changed or removed, and left because of its edits.
Action = Literal["inserted", "replaced", "removed", "present", "edited", "held"]


@dataclass(frozen=True)
class Outcome:
    op: str
    site: Site
    category: str
    action: Action
    found: Piece | None  # as it was before
    wanted: Piece | None  # as the generator writes it, unformatted
    after: Piece | None = None  # as it is once the plan is written

    @property
    def path(self) -> PurePosixPath:
        return self.site.path(self.category, self.op)

    @property
    def place(self) -> str:
        piece = self.after or self.found
        return f"{self.path}:{piece.line}" if piece else str(self.path)


@dataclass(frozen=True)
class Plan:
    before: dict[PurePosixPath, bytes | None]  # None is a file that does not exist
    after: dict[PurePosixPath, bytes | None]
    outcomes: list[Outcome] = field(default_factory=list)


class Planner:
    def __init__(self, tree: Tree, force: bool = False) -> None:
        self.tree = tree
        self.force = force
        self.files = Files(tree)
        self.renderer = Renderer(tree)
        self.lock = read_lock(tree)
        self.outcomes: list[Outcome] = []
        self.texts: dict[PurePosixPath, str | None] = {}
        self._locked = dict(self.lock)
        self._categories: dict[tuple[Site, str], None] = {}
        self._edits: dict[tuple[Site, PurePosixPath], FileEdit] = {}

    def generate(self, op: Op, force: bool | None = None) -> None:
        """Bring each of an op's pieces up to date."""
        for site in sites_of(self.tree).values():
            rendered = self.renderer.piece(site, op) if site.applies(op) else None
            self._reconcile(
                site, op.category, op.name, rendered, self.force if force is None else force
            )

    def remove(self, name: str, category: str, moving: bool = False) -> None:
        """Take an op's pieces out. One that is `moving` to another category keeps the shared ones."""
        for site in sites_of(self.tree).values():
            if site.per_category or not moving:
                self._reconcile(site, category, name, None, self.force)

    def _reconcile(
        self, site: Site, category: str, name: str, rendered: Outline | None, force: bool
    ) -> None:
        key = (name, site.name)
        found = self.files.piece(site, category, name)
        wanted = rendered and piece_in(rendered, site, category, name)
        if found is None and wanted is None:
            self.lock.pop(key, None)
            return
        if wanted is not None:
            self._categories[site, category] = None
        action = _decide(found, wanted, self._locked.get(key), force)
        if action in ("inserted", "replaced", "removed"):
            edit = self._edits.setdefault(
                (site, site.path(category, name)), FileEdit(site, category)
            )
            edit.pieces[name] = rendered
        if action == "removed":
            self.lock.pop(key, None)
        elif wanted and (action not in ("edited", "held") or key not in self.lock):
            self.lock[key] = wanted.fingerprint
        self.outcomes.append(Outcome(name, site, category, action, found, wanted))

    def finish(self) -> Plan:
        self._format()
        assembler = Assembler(self.files, self.renderer)
        for (_, path), edit in self._edits.items():
            assembler.apply(path, edit)
        for site, category in self._categories:
            assembler.register(site, category, present=True)
        texts = {path: file and file.text for path, file in assembler.changed.items()} | self.texts
        if self.lock != self._locked or not self.tree.read(LOCK_FILE):
            texts[LOCK_FILE] = format_lock(self.lock, newline_of(self.tree.text(LOCK_FILE) or ""))
        contents = {path: None if text is None else text.encode() for path, text in texts.items()}
        after = {path: new for path, new in sorted(contents.items()) if new != self.tree.read(path)}
        outcomes = []
        for outcome in self.outcomes:
            file = assembler.current(outcome.path) if outcome.action != "removed" else None
            piece = file and piece_in(file, outcome.site, outcome.category, outcome.op)
            outcomes.append(replace(outcome, after=piece))
        return Plan({path: self.tree.read(path) for path in after}, after, outcomes)

    def _format(self) -> None:
        places: dict[str, list[tuple[FileEdit, str]]] = defaultdict(list)
        for edit in self._edits.values():
            for name, piece in edit.pieces.items():
                if piece is not None and edit.site.form != "row":
                    places[piece.text].append((edit, name))
        for text, formatted in zip(
            places, format_pieces(self.tree.root, list(places)), strict=True
        ):
            for edit, name in places[text]:
                edit.pieces[name] = Outline(f"the piece of {name}", formatted)


def _decide(found: Piece | None, wanted: Piece | None, locked: str | None, force: bool) -> Action:
    if found is None:
        return "inserted"
    if wanted and found.fingerprint == wanted.fingerprint:
        return "present"
    if found.fingerprint == locked or force:
        return "replaced" if wanted else "removed"
    return "edited" if wanted and wanted.fingerprint == locked else "held"

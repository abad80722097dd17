"""Planning a change: specs and source in, file contents out. Nothing here writes."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

import msgspec

from opgen.edit.fingerprint import fingerprint
from opgen.edit.formatter import format_pieces
from opgen.edit.outline import Outline, newline_of
from opgen.edit.scope import defined_names, free_names
from opgen.errors import OpgenError
from opgen.formula.helpers import helper_imports
from opgen.pieces.decide import Action, Edits, decide
from opgen.pieces.lock import ACCEPTED, MEANING, NOTES, UNSEEN, Lock
from opgen.pieces.meaning import bypassed_edits, follows_no_formula, has_changed, meaning
from opgen.pieces.piece import Files, Piece, piece_in
from opgen.pieces.seal import Sealer, with_file
from opgen.pieces.stubs import is_stub
from opgen.plan.assemble import Assembler, FileEdit
from opgen.plan.carry import carried
from opgen.render.renderer import Renderer
from opgen.sites import Site, categories_on_disk, sites_of
from opgen.spec.op import Op
from opgen.tree import LOCK_FILE, Tree

if TYPE_CHECKING:
    from opgen.check.layers import Layer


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
    # The ops whose hand-written code was written for what their specs used to say.
    behind: list[str] = field(default_factory=list)


class Planner:
    def __init__(self, tree: Tree, edits: Edits = "hold") -> None:
        self.tree = tree
        self.edits = edits
        self.files = Files(tree)
        self.renderer = Renderer(tree)
        self.lock = Lock.of(tree)
        self.fingerprints = dict(self.lock.fingerprints)  # as the plan will leave them
        self.outcomes: list[Outcome] = []
        self.behind: list[str] = []
        self.texts: dict[PurePosixPath, str | None] = {}  # whole files, such as specs
        # Pieces, by op, site and fingerprint, that have no hand edit, whatever the lock says.
        self.unedited: set[tuple[str, str, str]] = set()
        self.moved: dict[str, str] = {}  # the category that each op has left
        # What gets sealed. For a held piece it differs from the lock, so its seal will not hold.
        self._rendered: dict[Op, dict[str, str]] = {}
        self._edits: dict[tuple[Site, PurePosixPath], FileEdit] = {}

    def generate(self, op: Op, edits: Edits | None = None, came_from: str | None = None) -> None:
        """Bring each of an op's pieces up to date, and over from the category that it came from.

        The op must have been validated: its seal will vouch for that.
        """
        done = len(self.outcomes)
        if came_from and came_from != op.category:
            self.moved[op.name] = came_from
        for site in sites_of(self.tree).values():
            rendered = self.renderer.piece(site, op) if site.applies(op) else None
            old = self.moved.get(op.name) if site.per_category else None
            if not (old and self._move(site, op, old, rendered, edits)):
                self._reconcile(site, op.category, op.name, rendered, edits)
        self._note_rendered(op, done)
        self._note_meaning(op, done, edits or self.edits)
        self._note_accepted(op, done, edits or self.edits)

    def confirm(self, op: Op) -> None:
        """As `generate`, for an op whose seal holds: a piece that matches the lock is not rendered."""
        done = len(self.outcomes)
        for site in sites_of(self.tree).values():
            key, found = (op.name, site.name), self.files.piece(site, op.category, op.name)
            if found and found.fingerprint == self.lock.fingerprints.get(key):
                self._record(Outcome(op.name, site, op.category, "present", found, found))
            else:
                # The lock's sites are sealed too, and asking the site may mean compiling the op.
                rendered = self.renderer.piece(site, op) if key in self.lock.fingerprints else None
                self._reconcile(site, op.category, op.name, rendered, None)
        self._note_rendered(op, done)
        self._note_meaning(op, done, self.edits)
        self._note_accepted(op, done, self.edits)

    def _note_accepted(self, op: Op, first_outcome: int, edits: Edits) -> None:
        """The lock has the digest of edits that kernels bypass, from `--keep-edits` until they go."""
        for each in self.outcomes[first_outcome:]:
            if each.found and each.wanted and each.action in ("edited", "held", "moved"):
                if digest := bypassed_edits(each.site, each.found, each.wanted):
                    if edits == "keep":
                        self.fingerprints[op.name, ACCEPTED] = digest
                    return
        self.fingerprints.pop((op.name, ACCEPTED), None)

    def _note_meaning(self, op: Op, first_outcome: int, edits: Edits) -> None:
        """The lock keeps the old meaning for as long as hand-written code may still follow it."""
        if edits != "keep" and has_changed(self.tree, op, self.lock):
            if any(map(_is_by_hand, self.outcomes[first_outcome:])) or self._is_overridden(op):
                self.behind.append(op.name)
                return
        self.fingerprints[op.name, MEANING] = meaning(self.tree, op)

    def _is_overridden(self, op: Op) -> bool:
        return any(layer.is_overridden(op.name) for layer in self._layers)

    @cached_property
    def _layers(self) -> list[Layer]:
        from opgen.check.layers import layer_at, layer_groups

        return [layer_at(self.files, site) for sites in layer_groups(self.files) for site in sites]

    def _note_rendered(self, op: Op, first_outcome: int) -> None:
        outcomes = self.outcomes[first_outcome:]
        self._rendered[op] = {o.site.name: o.wanted.fingerprint for o in outcomes if o.wanted}

    def generate_at(self, site: Site, op: Op) -> None:
        """Only this site's piece: whatever else is out of date is left for `sync`."""
        self._reconcile(site, op.category, op.name, self.renderer.piece(site, op), None)

    def reseal(self, op: Op) -> None:
        """Renew a validated op's seal, and change none of its pieces."""
        self._rendered[op] = {
            site.name: piece.fingerprint
            for site in sites_of(self.tree).values()
            if site.applies(op)
            and (piece := piece_in(self.renderer.piece(site, op), site, op.category, op.name))
        }

    def store(self, op: Op, old: PurePosixPath) -> None:
        """Write a spec where it belongs, in place of the one at `old`."""
        if old != op.spec_path and (self.tree.root / old).is_symlink():
            raise OpgenError(
                f"{old} is a link, and this spec now belongs at {op.spec_path}. Move the link "
                "there, and run the command again."
            )
        self.texts[old] = None
        self.texts[op.spec_path] = op.source.text

    def put(self, site: Site, op: Op, piece: Outline, imports: Mapping[str, str]) -> None:
        """Write a piece with hand edits in the place of the generated one."""
        edit = self._edit(site, op.category, op.name)
        edit.pieces[op.name] = piece
        edit.carried.add(op.name)
        edit.imports |= imports

    def need(self, site: Site, op: Op, names: set[str]) -> None:
        """Import these names in the op's file, for code that is in no piece."""
        self._edit(site, op.category, op.name).needed |= names

    def remove(self, name: str, category: str, edits: Edits | None = None) -> None:
        for site in sites_of(self.tree).values():
            self._reconcile(site, category, name, None, edits)
        if not any((name, site) in self.fingerprints for site in sites_of(self.tree)):
            for note in NOTES:
                self.fingerprints.pop((name, note), None)

    def is_new(self, name: str) -> bool:
        """Whether the generator has yet to write any of an op's code."""
        return not any((name, site) in self.lock.fingerprints for site in sites_of(self.tree))

    def home_of(self, name: str) -> str | None:
        """The category that an op's code is in, which its spec may no longer name."""
        if self.is_new(name):
            return None
        sites = sites_of(self.tree)
        match (piece := self.files.piece(sites["functional"], "", name)) and piece.nodes:
            case [ast.ImportFrom(module=str(module))]:
                return module.rpartition(".")[2]
        for site in sites.values():
            for category in self._on_disk if site.per_category else ():
                file = self.files.outline(site.path(category, name))
                of_ops = file and (
                    not site.suffix or f"class {site.class_for(category)}" in file.text
                )
                if of_ops and self.files.piece(site, category, name):
                    return category
        return None

    @cached_property
    def _on_disk(self) -> list[str]:
        return sorted(categories_on_disk(self.tree))

    def restore_imports(self) -> None:
        """Import again what untouched pieces need. A merge can drop an import and keep its user."""
        used: dict[tuple[Site, PurePosixPath, str], list[ast.AST]] = defaultdict(list)
        for each in self.outcomes:
            if each.action == "present" and each.found and each.site.form == "definitions":
                used[each.site, each.path, each.category] += each.found.nodes
        for (site, path, category), nodes in used.items():
            file = self.files.outline(path)
            assert file is not None
            missing = free_names(nodes) - defined_names(file.module.body)
            ops = (op for op in self.tree.ops() if op.category == category) if missing else ()
            helpers = {
                name: x for op in ops for name, x in helper_imports(op).items() if name in missing
            }
            if missing := missing & {*site.imports, *helpers}:
                self._edit(site, category, "").needed |= missing
                self._edit(site, category, "").imports |= helpers

    def _decide(
        self, site: Site, name: str, found: Piece | None, wanted: Piece | None, edits: Edits | None
    ) -> Action:
        locked = self.lock.fingerprints.get((name, site.name))
        for piece in (wanted, found):
            if piece and (name, site.name, piece.fingerprint) in self.lock.overridden:
                locked = locked if found and found.fingerprint == locked else piece.fingerprint
        if found and (name, site.name, found.fingerprint) in self.unedited:
            locked = found.fingerprint
        return decide(site, found, wanted, locked, edits or self.edits)

    def _edit(self, site: Site, category: str, name: str) -> FileEdit:
        return self._edits.setdefault((site, site.path(category, name)), FileEdit(site, category))

    def _reconcile(
        self, site: Site, category: str, name: str, rendered: Outline | None, edits: Edits | None
    ) -> None:
        found = self.files.piece(site, category, name)
        wanted = None if rendered is None else piece_in(rendered, site, category, name)
        if found is None and wanted is None:
            self.fingerprints.pop((name, site.name), None)
            return
        action = self._decide(site, name, found, wanted, edits)
        if action in ("inserted", "replaced", "removed"):
            _refuse_rivals(site.path(category, name), found)
            self._edit(site, category, name).pieces[name] = rendered
        self._record(Outcome(name, site, category, action, found, wanted))

    def _record(self, outcome: Outcome) -> None:
        key = (outcome.op, outcome.site.name)
        if outcome.action == "removed":
            self.fingerprints.pop(key, None)
        elif outcome.wanted is not None and outcome.action == "held":
            self.fingerprints.setdefault(key, UNSEEN)
        elif outcome.wanted is not None:
            self.fingerprints[key] = outcome.wanted.fingerprint
        self.outcomes.append(outcome)

    def _move(
        self, site: Site, op: Op, old: str, rendered: Outline | None, edits: Edits | None
    ) -> bool:
        """Take a piece out of its old category, and say whether that has dealt with the site."""
        name, found = op.name, self.files.piece(site, old, op.name)
        if found is None:
            return False
        if rendered is None or self.files.piece(site, op.category, name):
            self._reconcile(site, old, name, None, edits)
            return rendered is None
        _refuse_rivals(site.path(old, name), found)
        # What the move alone changes in the generated piece is no reason to hold an edited one.
        unmoved = replace(op, spec=msgspec.structs.replace(op.spec, category=old))
        stayed = piece_in(self.renderer.piece(site, unmoved), site, old, name)
        action = self._decide(site, name, found, stayed, edits)
        self._edit(site, old, name).pieces[name] = None
        edit = self._edit(site, op.category, name)
        edit.pieces[name] = rendered
        if action in ("edited", "held"):
            source = self.files.outline(site.path(old, name))
            assert source is not None
            self.put(site, op, *carried(source, site, old, op.category, name))
        wanted = piece_in(rendered, site, op.category, name)
        action = "held" if action == "held" else "moved"
        self._record(Outcome(name, site, op.category, action, found, wanted))
        return True

    def finish(self) -> Plan:
        self._format()
        self._drop_idle_replacements()
        ops = {*self.tree.names(), *(outcome.op for outcome in self.outcomes)}
        assembler = Assembler(self.files, self.renderer, ops)
        for (_, path), edit in self._edits.items():
            for op in filter(None, map(self.tree.find, edit.pieces.keys() & self.tree.names())):
                edit.imports = helper_imports(op) | edit.imports
            assembler.apply(path, edit)
        texts = {path: file.text if file else None for path, file in assembler.changed.items()}
        for path, text in self.texts.items():
            old = (self.tree.read(path) or b"").decode(errors="replace")
            texts[path] = text and text.replace("\n", newline_of(old))
        texts[LOCK_FILE] = self.lock.rewritten(self.fingerprints, self._seals(assembler))
        contents = {path: None if text is None else text.encode() for path, text in texts.items()}
        after = {path: new for path, new in sorted(contents.items()) if new != self.tree.read(path)}
        outcomes = [replace(each, after=self._after(assembler, each)) for each in self.outcomes]
        return Plan({path: self.tree.read(path) for path in after}, after, outcomes, self.behind)

    def _drop_idle_replacements(self) -> None:
        """Only once a piece is formatted can it be told whether its layout differs."""
        for index, each in enumerate(self.outcomes):
            if each.action == "replaced" and each.found:
                pieces = self._edits[each.site, each.path].pieces
                written = pieces[each.op]
                new = written and piece_in(written, each.site, each.category, each.op)
                if new and new.text == each.found.text:
                    del pieces[each.op]
                    self.outcomes[index] = replace(each, action="present")
        self._edits = {key: edit for key, edit in self._edits.items() if edit.pieces or edit.needed}

    def _seals(self, assembler: Assembler) -> set[tuple[str, str]]:
        staying = {name for name, _ in self.fingerprints} - {op.name for op in self._rendered}
        seals = {(name, seal) for name in staying for seal in self.lock.seals.get(name, ())}
        sealer, tests = Sealer(self.renderer), sites_of(self.tree)["tests"]
        for op, fingerprints in self._rendered.items():
            if (seal := sealer.seal(op, fingerprints)) is None:
                continue
            path = tests.path(op.category, op.name)
            if path not in assembler.changed and (old := self.lock.seal_like(op.name, seal)):
                seal = old  # a hand edit of the file is no reason to change the lock
            elif (file := assembler.current(path)) and (piece := piece_in(file, tests, "", "")):
                if piece.fingerprint == fingerprints["tests"] and not is_stub(tests, piece):
                    seal = with_file(seal, file.text)
            seals.add((op.name, seal))
        return seals

    def _after(self, assembler: Assembler, outcome: Outcome) -> Piece | None:
        piece, edit = outcome.found, self._edits.get((outcome.site, outcome.path))
        if edit is not None and outcome.op in edit.pieces:
            written = edit.pieces[outcome.op]
            piece = (
                piece_in(written, outcome.site, outcome.category, outcome.op) if written else None
            )
        if piece is None:
            return None
        return Piece(assembler.line_of(outcome.path, outcome.op, piece.line), piece.definitions)

    def _format(self) -> None:
        places: dict[str, list[tuple[FileEdit, str]]] = defaultdict(list)
        for edit in self._edits.values():
            for name, piece in edit.pieces.items():
                if piece is not None and edit.site.form != "row" and name not in edit.carried:
                    places[piece.text].append((edit, name))
        formatted = format_pieces(self.tree.root, list(places))
        for users, text in zip(places.values(), formatted, strict=True):
            for edit, name in users:
                edit.pieces[name] = Outline(f"the piece of {name}", text)


def _is_by_hand(outcome: Outcome) -> bool:
    """Whether the piece stays, and has code in it that the generator could not write."""
    site, found, wanted = outcome.site, outcome.found, outcome.wanted
    if not (found and wanted) or outcome.action not in ("edited", "held", "moved"):
        return False
    differs = found.fingerprint != wanted.fingerprint
    return differs and follows_no_formula(site, wanted) and not is_stub(site, found)


def _refuse_rivals(path: PurePosixPath, piece: Piece | None) -> None:
    """Of two different functions with one name, only their author knows which is the piece."""
    first: dict[str, tuple[int, str]] = {}
    for function in piece.functions if piece else ():
        assert piece is not None
        digest = fingerprint([(function, dict(piece.definitions)[function])])
        line, other = first.setdefault(function.name, (function.lineno, digest))
        if other != digest:
            raise OpgenError(
                f"{path}:{function.lineno}: {function.name} is here twice: first at line {line}. "
                "Delete one, and run the command again. Nothing was changed."
            )

"""The state of one op at each of its sites, and what is wrong there."""

from __future__ import annotations

import contextlib
from functools import partial
from pathlib import PurePosixPath
from typing import Literal

from msgspec import Struct

from opgen.check.drift import drift, lost_definition
from opgen.check.findings import SYNC, Finding, Kind, behind_spec, unreadable
from opgen.edit.outline import Outline
from opgen.errors import OpgenError, SpecError
from opgen.pieces.decide import Action, decide
from opgen.pieces.lock import ACCEPTED, Lock
from opgen.pieces.meaning import bypassed_edits, follows_no_formula, has_changed, lent_by
from opgen.pieces.piece import Files, Piece, piece_in
from opgen.pieces.seal import Sealer, with_file
from opgen.pieces.stubs import how_to_write, is_stub
from opgen.render.renderer import Renderer
from opgen.sites import Site, sites_of
from opgen.spec.op import Op
from opgen.tree import LOCK_FILE, Tree
from opgen.validate import refuse_cycle, validate_before_rendering

State = Literal[
    "generated", "edited", "shared", "fallback", "on host", "pending", "broken", "stub", "missing"
]


class Cell(Struct, frozen=True):
    state: State
    path: str
    line: int


class Row(Struct, frozen=True):
    name: str
    category: str
    # By site, less those that do not apply. An op whose spec cannot be used has none.
    cells: dict[str, Cell] = {}
    declared: dict[str, State] = {}  # the backends on which the specs make it shared or on host


class Surveyor:
    """Compares each piece with what the generator would write, and with what it last wrote."""

    def __init__(self, tree: Tree, strict: bool = False) -> None:
        self.tree = tree
        self.strict = strict
        self.sites = sites_of(tree)
        self.files = Files(tree)
        self.renderer = Renderer(tree)
        self.findings: list[Finding] = []
        self._declared: dict[str, State] = {}  # of the row in hand
        self._bypassed: list[Site] = []  # likewise: those with edits that kernels may lack
        self.sealer = Sealer(self.renderer)
        self.lock = Lock()
        try:
            self.lock = Lock.of(tree)
        except OpgenError as error:
            self.findings.append(unreadable(error, LOCK_FILE))
        if tree.names() and not self.lock.fingerprints and not self.findings:
            remedy = "Restore it from git, or run `opgen sync`."
            self.findings.append(Finding(str(LOCK_FILE), 1, "lock", "it has no entries.", remedy))
        self.has_lock = not self.findings

    def row(self, name: str) -> Row:
        row = Row(name, self.tree.category_of(name) or "")
        try:
            op = self.tree.find(name)
            assert op is not None
            self._declared, self._bypassed = row.declared, []
            cells = self._cells(op)
        except OpgenError as error:
            spec = f"specs/{row.category}/{name}.toml"
            self.findings.append(unreadable(self._first_cause(error), spec))
            return row
        for site, cell in cells.items():
            if cell:
                row.cells[site.name] = cell
            elif site.is_backend or site.name == "autodiff":  # the composite's body does the work
                body = row.cells["api"]
                row.cells[site.name] = Cell("fallback", body.path, body.line)
        for site in self._bypassed:
            self._report_bypassed(site, op, row)
        return row

    def _report_bypassed(self, site: Site, op: Op, row: Row) -> None:
        """A backend whose piece has hand edits too is taken to have followed."""
        unedited = [
            name
            for name in self.tree.backends
            if row.cells[name].state == "generated"
            and (piece := self.files.piece(self.sites[name], op.category, op.name))
            and (piece.has_backward or op.family == "composite")
        ]
        if unedited:
            call = "the call of `find_rows`" if site.name == "api" else "`kernel=`"
            problem = f"has hand edits that its generated kernels on {', '.join(unedited)} lack"
            remedy = (
                f"Make the change in the spec instead, or take {call} out; or, if no result "
                f"differs, accept it with `opgen sync --keep-edits {op.name}`."
            )
            line = row.cells[site.name].line
            self._report(site, op, line, "bypassed", problem, remedy, warning=not self.strict)

    def _cells(self, op: Op) -> dict[Site, Cell | None]:
        if seal := self.sealer.held(op, self.lock):
            refuse_cycle(self.tree, op)  # which may lead through specs that no seal covers
        else:
            validate_before_rendering(self.tree, op)
        render = self._as_sealed if seal else self.renderer.piece
        vouched = self._sealed_file(op, seal) if seal else {}
        sites = [site for site in self.sites.values() if site not in vouched]
        # An op that cannot be rendered gets one finding, so all is rendered before any is judged.
        rendered = {
            site: render(site, op)
            for site in sites
            if ((op.name, site.name) in self.lock.fingerprints if seal else site.applies(op))
        }
        return {
            site: vouched.get(site) or self._cell(site, op, rendered.get(site))
            for site in self.sites.values()
        }

    def _sealed_file(self, op: Op, seal: str) -> dict[Site, Cell]:
        """The op's test file, if it is to the letter as generated."""
        site = self.sites["tests"]
        path = site.path(op.category, op.name)
        with contextlib.suppress(OpgenError):  # `_cell` reports a file that cannot be read
            if with_file(seal, self.tree.text(path) or "") in self.lock.seals[op.name]:
                return {site: Cell("generated", str(path), 1)}
        return {}

    def _as_sealed(self, site: Site, op: Op) -> Piece | Outline:
        """The piece in the tree, if the lock shows it to be what rendering would give."""
        with contextlib.suppress(OpgenError):  # `_cell` reports a file that cannot be read
            found = self.files.piece(site, op.category, op.name)
            if found and found.fingerprint == self.lock.fingerprints.get((op.name, site.name)):
                return found
        return self.renderer.piece(site, op)

    def _first_cause(self, error: OpgenError) -> OpgenError:
        """A spec that cannot be parsed is to blame, and not each op whose gradient needs it."""
        cause = error.__context__
        while cause is not None:
            if isinstance(cause, SpecError):
                try:
                    self.tree.find(PurePosixPath(cause.path).stem)
                except OpgenError as first:
                    return first
            cause = cause.__context__
        return error

    def _cell(self, site: Site, op: Op, rendered: Piece | Outline | None) -> Cell | None:
        path = str(site.path(op.category, op.name))
        try:
            sealed = rendered if isinstance(rendered, Piece) else None
            found = sealed or self.files.piece(site, op.category, op.name)
        except OpgenError as error:
            self.findings.append(unreadable(error, path))
            return Cell("missing", path, 1)
        locked = self.lock.fingerprints.get((op.name, site.name))
        wanted = sealed
        if isinstance(rendered, Outline):
            # Most pieces need no formatting, and then there is no need to parse both.
            same = found is not None and found.fills(rendered)
            wanted = found if same else piece_in(rendered, site, op.category, op.name)
        if found is None:
            if wanted is not None:
                self._report(site, op, 1, "missing", "is missing", SYNC)
                return Cell("missing", path, 1)
            if locked:
                self._report_lock(site, op)
            return None
        if wanted is not None:
            return Cell(self._state(site, op, found, wanted, locked), path, found.line)
        remedy = SYNC if found.fingerprint == locked else "Delete it, and run `opgen sync`."
        self._report(site, op, found.line, "out-of-date", "is not called for by the spec", remedy)
        return Cell("generated" if found.fingerprint == locked else "edited", path, found.line)

    def _state(self, site: Site, op: Op, found: Piece, wanted: Piece, locked: str | None) -> State:
        report = partial(self._report, site, op, found.line)
        action = decide(site, found, wanted, locked, "hold")
        stale, edited = action == "replaced", action in ("edited", "held")
        if locked is None or (action == "present" and locked != wanted.fingerprint):
            self._report_lock(site, op)
        if action != "present" and found.fingerprint != locked:
            if lost := lost_definition(found, wanted):
                remedy = SYNC if stale else "Restore that, or delete the rest and run `opgen sync`."
                report("missing", f"is missing its `def {lost}`", remedy)
                return "missing"
        if stale:
            report("out-of-date", "is out of date", SYNC)
        elif edited and (headers := drift(site, found, wanted)):
            problem = "has `{}`, and the spec gives `{}`".format(*headers)
            report("signature", problem, "Make it so, or delete the piece and run `opgen sync`.")
        elif edited and locked is not None and self._is_behind(site, op, found, wanted, action):
            path = str(site.path(op.category, op.name))
            self.findings.append(behind_spec(path, found.line, op.name, site.name, self.strict))
        elif edited and (digest := bypassed_edits(site, found, wanted)):
            if not self.lock.has(op.name, ACCEPTED, digest) and not is_stub(site, found):
                self._bypassed.append(site)
        if is_stub(site, found):
            return self._unwritten(site, op, found, wanted, stale)
        if site.name in op.spec.pending and not stale:
            line = op.source.line_of(f"pending.{site.name}")
            message = f"{op.name}: the {site.name} kernel is written, so it is no longer pending."
            remedy = f"Take `pending.{site.name}` out of the spec, and run `opgen sync`."
            self.findings.append(
                Finding(op.source.label, line, "stale-pending", message, remedy, op.name, site.name)
            )
        if lent := lent_by(site, wanted):
            self._declared[site.name] = lent
        return "edited" if edited else lent_by(site, found) or "generated"

    def _is_behind(self, site: Site, op: Op, found: Piece, wanted: Piece, action: Action) -> bool:
        written = follows_no_formula(site, wanted) and not is_stub(site, found)
        return action == "held" or (written and has_changed(self.tree, op, self.lock))

    def _unwritten(self, site: Site, op: Op, found: Piece, wanted: Piece, stale: bool) -> State:
        report = partial(self._report, site, op, found.line)
        if site.name in op.spec.pending:
            reason = " ".join(op.spec.pending[site.name].split())
            remedy = how_to_write(site, op)
            report("pending", f"is pending ({reason})", remedy, warning=not self.strict)
            return "pending"
        if is_stub(site, wanted):
            report("stub", "is a stub", how_to_write(site, op))
        elif not stale:
            report("stub", "is a stub", "Write it, or delete it and run `opgen sync`.")
        return "stub"

    def _report(
        self,
        site: Site,
        op: Op,
        line: int,
        kind: Kind,
        problem: str,
        remedy: str,
        warning: bool = False,
    ) -> None:
        path = str(site.path(op.category, op.name))
        message = f"{op.name}: the {site.name} piece {problem}."
        severity: Literal["error", "warning"] = "warning" if warning else "error"
        self.findings.append(
            Finding(path, line, kind, message, remedy, op.name, site.name, severity)
        )

    def _report_lock(self, site: Site, op: Op) -> None:
        if self.has_lock:
            line = self.lock.line_of(op.name, site.name)
            message = f"{op.name}: the entry for {site.name} is out of step with the tree."
            self.findings.append(
                Finding(str(LOCK_FILE), line, "lock", message, SYNC, op.name, site.name)
            )

"""Correcting the survey of the pieces by what would really run."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct

from opgen.check.findings import Finding, Kind, behind_spec, unreadable
from opgen.check.flow.modules import Unresolved
from opgen.check.layers import Verdict, layer_at
from opgen.check.names import look_up_attributes
from opgen.check.surveyor import Cell, Row, State, Surveyor
from opgen.errors import OpgenError
from opgen.pieces.meaning import has_changed
from opgen.pieces.piece import Files
from opgen.sites import Site

_REPORTED = ("stub", "missing", "pending")


class Observed(Struct, frozen=True):
    verdicts: list[Verdict] = []
    unresolved: set[Unresolved] = set()
    unreadable: list[Finding] = []


def observe(files: Files, sites: list[Site], names: Collection[str]) -> Observed:
    observed = Observed()
    for layer in (layer_at(files, site) for site in sites):
        for name in names:
            with contextlib.suppress(OpgenError):  # the op's row reports what cannot be read
                observed.verdicts.extend(layer.verdicts(name))
        look_up_attributes(layer.interpreter, layer.folder)
        observed.unresolved.update(layer.interpreter.unresolved)
        errors = layer.interpreter.unreadable.items()
        observed.unreadable.extend(unreadable(error, path) for path, error in errors)
    return observed


class Corrector:
    """Changes the rows' cells, and adds what `findings` do not say already."""

    def __init__(self, surveyor: Surveyor, rows: list[Row], findings: Iterable[Finding]) -> None:
        self.surveyor = surveyor
        self.rows = {row.name: row for row in rows}
        self.known = list(findings)

    def findings(self, observations: list[Observed]) -> Iterator[Finding]:
        for unresolved in sorted({name for each in observations for name in each.unresolved}):
            yield from self._unresolved(unresolved)
        for observed in observations:
            yield from observed.unreadable
            for verdict in observed.verdicts:
                row, site = self.rows[verdict.op], self.surveyor.sites[verdict.site]
                if site.name in row.cells and not self._is_explained(row, site):
                    yield from self._judged(row, site, verdict)

    def _is_explained(self, row: Row, site: Site) -> bool:
        """Whether a fault of the pieces is known, which would only show again in what runs."""
        # The function reaches the sites after its own through these.
        through = () if site.assembly else ("api", "functional")
        if any(row.cells[name].state in (*_REPORTED, "broken") for name in (*through, site.name)):
            return True
        return any(
            (each.op, each.site, each.kind) == (row.name, site.name, "signature")
            or (site.assembly and (each.op, each.site) == (row.name, "trait"))  # its arguments
            for each in self.known
        )

    def _unresolved(self, unresolved: Unresolved) -> Iterator[Finding]:
        path, line, problem, name = unresolved
        for each in self.known:
            # Once that is mended, this may be too.
            module = each.path.removesuffix(".py").replace("/", ".")
            if each.kind in ("missing", "no-spec") and name in (each.op, module):
                return
            if each.kind == "unreadable" and each.path == path:
                return
        op, site = self._owner(path, line)
        if op and (cell := self.rows[op].cells[site]).state in _REPORTED:
            return
        if op:
            self.rows[op].cells[site] = Cell("broken", cell.path, cell.line)
        remedy = "Define or import it, or change this use." if name else "Mend it."
        message = f"{op}: {problem}." if op else f"{problem}."
        yield Finding(path, line, "unresolved", message, remedy, op, site)

    def _owner(self, path: str, line: int) -> tuple[str, str]:
        """The op and the site whose piece has this line."""
        for row in self.rows.values():
            for name, cell in row.cells.items():
                if cell.path == path and cell.state != "fallback":
                    site = self.surveyor.sites[name]
                    piece = self.surveyor.files.piece(site, row.category, row.name)
                    if piece and (site.form == "file" or piece.has_line(line)):
                        return row.name, name
        return "", ""

    def _may_decline(self, row: Row, site: Site, verdict: Verdict) -> bool:
        """Beside generated kernels, a composite's own method is the trait's, which gives None."""
        op = self.surveyor.tree.named(row.name)
        has_own = op.family != "composite" or site.name in op.spec.kernels
        return site.is_backend and not (has_own or verdict.method)

    def _judged(self, row: Row, site: Site, verdict: Verdict) -> Iterator[Finding]:
        cell, tree = row.cells[site.name], self.surveyor.tree
        if verdict.is_empty and (cell.state == "fallback" or self._may_decline(row, site, verdict)):
            return
        path, line = verdict.elsewhere or (cell.path, cell.line)
        what = f"{row.name}: the {site.name} piece"
        what += f"'s {verdict.method}" if verdict.method else ""
        what += " is overridden here, by code that" if verdict.elsewhere else ""

        def report(state: State, kind: Kind, problem: str, remedy: str) -> Finding:
            row.cells[site.name] = Cell(state, path, line)
            return Finding(path, line, kind, f"{what} {problem}.", remedy, row.name, site.name)

        if verdict.failure:
            remedy = "Make it do the work, or take out what stands in its way."
            yield report("stub", "stub", f"reaches no work: it {verdict.failure}", remedy)
            return
        if verdict.elsewhere:
            row.cells[site.name] = Cell("edited", path, line)
            if has_changed(tree, tree.named(row.name), self.surveyor.lock):
                yield behind_spec(path, line, row.name, site.name, self.surveyor.strict)
        if verdict.left_out:
            problem = f"records no gradient for {', '.join(verdict.left_out)}"
            remedy = "Pass each to `record`, with a function that returns its gradient."
            yield report("broken", "gradient", problem, remedy)
        if borrowing := verdict.borrowing:
            key = "shared" if borrowing.lender else "on_host"
            state: State = "shared" if borrowing.lender else "on host"
            if site.name in row.declared and not verdict.method:
                row.cells[site.name] = Cell(row.declared[site.name], path, line)
                return
            if not (borrowing.lender or borrowing.always):
                key = "partly_on_host"
                if site.name in tree.named(row.name).spec.partly_on_host:
                    return
            problem = (
                f"runs the {borrowing.lender} kernel"
                if borrowing.lender
                else "computes on the host"
            )
            problem += "" if borrowing.always else " for some arguments"
            remedy = (
                f"Write a kernel of its own; or give the spec `{key}.{site.name}`, and run "
                f"`opgen sync --keep-edits {row.name}`."
            )
            finding = report(state, "undeclared", f"{problem}, which its spec does not say", remedy)
            yield finding if borrowing.always or self.surveyor.strict else finding.as_warning()

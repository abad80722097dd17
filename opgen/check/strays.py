"""What is in the tree and should not be: code with no spec, or in the wrong place, or there twice."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from opgen.check.findings import SYNC, Finding, unreadable
from opgen.edit import table
from opgen.edit.outline import Outline, Span
from opgen.edit.scope import defined_names
from opgen.errors import OpgenError
from opgen.onnx.claims import claims_in
from opgen.pieces.lock import NOTES, Lock
from opgen.pieces.piece import Files, is_overload
from opgen.sites import Site, sites_of
from opgen.tree import LOCK_FILE


class Strays:
    def __init__(self, files: Files, lock: Lock) -> None:
        self.files = files
        self.tree = files.tree
        self.lock = lock

    def in_category(self, category: str) -> Iterator[Finding]:
        for site in sites_of(self.tree).values():
            if site.per_category:
                yield from self._at(site, category)

    def in_shared_files(self) -> Iterator[Finding]:
        for site in sites_of(self.tree).values():
            if not site.per_category:
                yield from self._at(site, "")
        yield from self._rival_processors()
        for path in sorted(self.tree.root.glob("specs/*.toml")):
            remedy = "Move it out of specs/, and pass it to `opgen new-op`."
            message = "this spec is in no category's folder, so it is no op."
            yield Finding(f"specs/{path.name}", 1, "misplaced", message, remedy)

    def _rival_processors(self) -> Iterator[Finding]:
        claims = claims_in(self.tree)
        for claim in claims:
            if claim.op and (rival := claim.rival(claims)):
                message, remedy = f"{claim.op}: {rival.problem}", f"{rival.remedy} {SYNC}"
                yield Finding(
                    claim.path, claim.line, "duplicate", message, remedy, claim.op, "onnx"
                )

    def _at(self, site: Site, category: str) -> Iterator[Finding]:
        path = site.path(category, "*")
        try:
            if site.form == "file":
                prefix, suffix = path.name.split("*")
                for test in (self.tree.root / path.parent).glob(path.name):
                    name = test.name.removeprefix(prefix).removesuffix(suffix)
                    yield from self._judge(site, category, name, 1)
            elif (file := self.files.outline(path)) is not None:
                read = self._rows if site.form == "row" else self._definitions
                yield from read(site, category, file)
        except OpgenError as error:
            yield unreadable(error, path)

    def _rows(self, site: Site, category: str, file: Outline) -> Iterator[Finding]:
        first: dict[str, int] = {}
        for name, index in table.rows(file, site.head):
            if first.setdefault(name, index) != index:
                yield _duplicate(site, file, name, name, first[name] + 1, index + 1)
            yield from self._judge(site, category, name, index + 1)

    def _definitions(self, site: Site, category: str, file: Outline) -> Iterator[Finding]:
        places = site.slots(category)
        if site.suffix and f"class {site.class_for(category)}" not in file.text:
            return  # one of the layer's other modules
        for slot in places:
            for name, spans in file.owned(slot).items():
                yield from _duplicates(site, file, name, spans)
                known = (name, site.name) in self.lock.fingerprints
                if known or (slot is places[-1] and self._claims_op(site, file, name, spans[-1])):
                    yield from self._judge(site, category, name, spans[-1].node.lineno)
        if site.suffix:
            name = site.class_for(category)
            lines = [n.lineno for n in file.module.body if getattr(n, "name", None) == name]
            yield from (_duplicate(site, file, "", name, lines[0], line) for line in lines[1:])

    def _claims_op(self, site: Site, file: Outline, name: str, span: Span) -> bool:
        """Whether a definition stands as an op, and not as a helper or as part of the core."""
        if site.name == "export":
            return name not in defined_names(file.module.body)
        if site.name == "method":
            return ast.unparse(span.node).removesuffix(")").endswith(f"F.{name}")
        return site.name in ("trait", "functional") or not name.startswith("_")

    def _judge(self, site: Site, category: str, name: str, line: int) -> Iterator[Finding]:
        home, path = self.tree.category_of(name), str(site.path(category, name))
        if home is None:
            message = f"{name}: this {site.name} piece has no spec."
            remedy = "Write a spec and pass it to `opgen new-op`, or delete the piece."
            if (name, site.name) in self.lock.fingerprints:
                remedy = f"Restore the spec, or run `opgen remove-op {name}`."
            yield Finding(path, line, "no-spec", message, remedy, name, site.name)
        elif site.per_category and home != category:
            message = f"{name}: this {site.name} piece belongs in {site.path(home, name)}."
            remedy = "Move it there or delete it, and run `opgen sync`."
            yield Finding(path, line, "misplaced", message, remedy, name, site.name)

    def in_lock(self) -> Iterator[Finding]:
        """Lines for an op or a site that is gone, and two that a merge left for one piece."""
        names, sites, lock = self.tree.names(), sites_of(self.tree), self.lock
        for name, site, digest in lock.overridden:
            if digest != lock.fingerprints[name, site]:
                message, line = (
                    f"{name}: there are two entries for {site}.",
                    lock.line_of(name, site),
                )
                yield Finding(str(LOCK_FILE), line, "lock", message, SYNC, name, site)
        first_lines: dict[str, int] = {}
        for name, site in lock.fingerprints:
            if name not in names or site not in (*sites, *NOTES):
                gone = f"site {site}" if name in names else f"op {name}"
                first_lines.setdefault(gone, lock.line_of(name, site))
        for gone, line in first_lines.items():
            yield Finding(str(LOCK_FILE), line, "lock", f"there is no {gone}.", SYNC)


def _duplicates(site: Site, file: Outline, op: str, spans: list[Span]) -> Iterator[Finding]:
    first: dict[str, Span] = {}
    for span in spans:
        name = getattr(span.node, "name", op)
        if not is_overload(span.node) and first.setdefault(name, span) is not span:
            yield _duplicate(site, file, op, name, first[name].node.lineno, span.node.lineno)


def _duplicate(site: Site, file: Outline, op: str, name: str, first: int, line: int) -> Finding:
    message = f"{name} is here twice: first at line {first}."
    remedy = "Delete one, and run `opgen sync`."
    return Finding(file.path, line, "duplicate", message, remedy, op, site.name)

"""`opgen resolve`: settle a git conflict from its three versions, then sync."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import typer

from opgen.commands.git import Git, Versions, plain
from opgen.commands.sync import sync_with
from opgen.edit import markers, table
from opgen.edit.merge import Merger
from opgen.edit.outline import BOM, Outline, newline_of
from opgen.errors import OpgenError
from opgen.pieces.lock import Lock, merged
from opgen.pieces.piece import piece_in
from opgen.plan.planner import Plan, Planner
from opgen.render.renderer import Renderer
from opgen.sites import Site, sites_of
from opgen.tree import LOCK_FILE, Tree

_SOURCES = ("specs", "templates", str(LOCK_FILE))  # what a sync reads
_AGAIN = "Settle it by hand, `git add` it, and run `opgen resolve` again."
_ROWS = "<!-- the rows of ops -->\n"


@dataclass
class Resolution:
    plan: Plan
    settled: list[PurePosixPath] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def plan_resolution(tree: Tree, force: bool = False) -> Resolution:
    resolver = _Resolver(Tree(tree.root), force)
    # The lock comes first: it tells generated pieces from edited ones.
    for path in sorted(resolver.git.unmerged(), key=lambda path: (path != LOCK_FILE, path)):
        resolver.settle(path)
    synced = Plan({}, {})
    if not resolver.blocked:
        planner = Planner(resolver.tree)
        planner.unedited = resolver.unedited
        synced = sync_with(planner, {})
    after = resolver.contents | synced.after
    after = {path: content for path, content in after.items() if content != tree.read(path)}
    plan = Plan({path: tree.read(path) for path in after}, after, synced.outcomes, synced.behind)
    # Files stay in conflict until the sync has run, which needs their three versions again.
    settled = [] if resolver.blocked else sorted({*resolver.settled, *after} - resolver.unsettled)
    return Resolution(plan, settled, resolver.problems)


def stage(root: Path, resolution: Resolution) -> None:
    if resolution.settled:
        Git(root).stage(resolution.settled)
    if resolution.settled and not resolution.problems:
        typer.echo("Settled and staged. Go on with `git commit` or `git rebase --continue`.")


class _Resolver:
    """Decides, for each file in conflict, whether to merge it, take it as it is, or leave it."""

    def __init__(self, tree: Tree, force: bool) -> None:
        self.tree = tree
        self.force = force
        self.git = Git(tree.root)
        self.contents: dict[PurePosixPath, bytes | None] = {}
        self.settled: list[PurePosixPath] = []
        self.unsettled: set[PurePosixPath] = set()
        self.unedited: set[tuple[str, str, str]] = set()
        self.problems: list[str] = []

    @property
    def blocked(self) -> bool:
        return any(
            path.parts[0] in (*_SOURCES, self.tree.code) or _site_of(self.tree, path)
            for path in self.unsettled
        )

    def _leave(self, path: PurePosixPath, problem: str, line: int | None = None) -> None:
        self.unsettled.add(path)
        self.problems.append(f"{path}:{line or 1}: {problem}")

    def settle(self, path: PurePosixPath) -> None:
        in_framework = path.parts[0] == self.tree.code and path.suffix == ".py"
        is_ours = path == LOCK_FILE or in_framework or _site_of(self.tree, path)
        if not is_ours and (path.parts[0], path.suffix) != ("specs", ".toml"):
            return self._leave(path, f"opgen does not merge this file. {_AGAIN}")
        file, raw = _Conflict(self.tree, self.git, path), self.tree.text(path)
        work = None if raw is None else plain(raw)
        untouched = file.is_as_git_left_it(work)
        marker = markers.first_marker(work or "", file.marker_size, file.versions[1:])
        if not untouched and not marker:
            return self.settled.append(path)
        if not is_ours:
            return self._leave(path, f"opgen does not merge this file. {_AGAIN}", marker)
        try:
            text, conflicts = file.merged(work)
        except OpgenError as error:
            return self._leave(path, f"a version cannot be merged ({error}). {_AGAIN}", marker)
        # An earlier run of this command may have left it so.
        if not (untouched or self.force or text == work):
            problem = "it was edited during the merge. Finish that, or pass --force to discard it."
            return self._leave(path, problem, marker)
        if conflicts:
            line = markers.first_marker(text or "", file.marker_size, file.versions[1:])
            names = ", ".join(dict.fromkeys(conflicts))
            self._leave(path, f"both branches changed {names}. {_AGAIN}", line)
        else:
            self.settled.append(path)
            self.unedited |= file.generated_in(text)
        return self._write(path, raw or "", text)

    def _write(self, path: PurePosixPath, raw: str, text: str | None) -> None:
        if text is not None:
            text = BOM * raw.startswith(BOM) + text.replace("\n", newline_of(raw))
        self.contents[path] = None if text is None else text.encode()
        self.tree.assume(path, self.contents[path])


def _site_of(tree: Tree, path: PurePosixPath) -> tuple[Site, str] | None:
    for site in sites_of(tree).values():
        category = path.parent.name if site.form == "file" else path.stem
        if site.path(category, path.stem.removeprefix("test_")) == path:
            return site, category
    return None


class _Conflict:
    """One file that git could not merge."""

    def __init__(self, tree: Tree, git: Git, path: PurePosixPath) -> None:
        self.tree = tree
        self.git = git
        self.path = path
        self.versions = git.versions(path)
        self.marker_size = git.marker_size(path)
        self._present = [Outline(str(path), text) for text in self.versions[1:] if text is not None]
        self._generated: set[str] = set()  # ops whose pieces both branches changed, not by hand
        self.site: Site | None
        self.site, self.category = _site_of(tree, path) or (None, "")
        if self.site and self.site.suffix:
            start = f"class {self.site.class_for(self.category)}("
            if not all(start in file.text for file in self._present):
                self.site = None  # one of the layer's other modules

    def is_as_git_left_it(self, work: str | None) -> bool:
        base, ours, theirs = self.versions
        if work is None:
            return False
        if None in (ours, theirs) and work == (ours or theirs):
            return True  # where one branch deleted the file, git leaves the other's version
        # Git's default strategy notes what it wrote. The others merge as `git merge-file` does.
        written = self.git.text("AUTO_MERGE", self.path)
        return work == written or any(
            text and markers.is_same_conflict(work, text, base or "", self.marker_size)
            for text in (written, self.git.merged_lines(self.versions, self.marker_size))
        )

    def merged(self, work: str | None) -> tuple[str | None, list[str]]:
        """The text, and the definitions that both branches changed."""
        site, (base, ours, theirs) = self.site, self.versions
        if self.path == LOCK_FILE:
            return merged(base or "", ours or "", theirs or ""), []
        if site and site.form == "file":
            op = self.path.stem.removeprefix("test_")
            if not self._is_generated(op, []):
                return work, [f"the tests of {op}"]
            return ours or theirs if op in self.tree.names() else None, []
        if len(self._present) < 2 and not (site and site.per_category):
            return work, ["this file, which one of them deleted"]
        nested = markers.first_marker(base or "", self.marker_size, [ours, theirs])
        if nested and self.git.find("MERGE_HEAD"):
            base = self._ancestor("HEAD", "MERGE_HEAD")
        merger = Merger(self.tree.names(), self._is_generated, self.marker_size)
        return self._merge(merger, [base, ours, theirs]), merger.conflicts

    def _ancestor(self, one: str, other: str) -> str | None:
        """After a criss-cross merge there are several, and git's merge of them has markers in it.

        What they disagree on is left out, so that the branches conflict unless they agree on it.
        """
        commits = self.git.merge_bases(one, other)
        text = self.git.text(commits[0], self.path) if commits else None
        for commit in commits[1:]:
            versions = [self._ancestor(commits[0], commit), text, self.git.text(commit, self.path)]
            merger = Merger(self.tree.names(), lambda op, parts: False, self.marker_size)
            text = markers.without_conflicts(self._merge(merger, versions) or "", self.marker_size)
        return text

    def _merge(self, merger: Merger, versions: Versions) -> str | None:
        site, empty = self.site, ""
        if site and site.per_category:
            empty = Renderer(self.tree).new_file(site, self.category)
        files = [Outline(str(self.path), text or empty) for text in versions]
        if not site or site.form != "row":
            return None if (text := merger.python(*files)) == empty else text
        pages, rows = zip(*(table.cut(file, site.head, _ROWS) for file in files), strict=True)
        page = self.git.merged_lines(list(pages), self.marker_size)
        if markers.first_marker(page, self.marker_size, pages):
            merger.conflicts.append("the text around the table")
        return page.replace(_ROWS, merger.rows(*rows))

    def _is_generated(self, op: str, parts: list[str]) -> bool:
        """Whether neither branch has edited the op's piece, and these texts belong to it."""
        if self.site is None:
            return False
        found = (piece_in(file, self.site, self.category, op) for file in self._present)
        pieces, lock = [piece for piece in found if piece], Lock.of(self.tree)
        written = {text for piece in pieces for _, text in piece.definitions}
        if not written.issuperset(parts):
            return False
        if not all(lock.has(op, self.site.name, piece.fingerprint) for piece in pieces):
            return False
        self._generated.add(op)
        return True

    def generated_in(self, text: str | None) -> set[tuple[str, str, str]]:
        """Each merged piece that has no hand edit, though it may have parts of both branches'."""
        if self.site is None or text is None:
            return set()
        file = Outline(str(self.path), text)
        pieces = {op: piece_in(file, self.site, self.category, op) for op in self._generated}
        return {(op, self.site.name, piece.fingerprint) for op, piece in pieces.items() if piece}

"""Taking a piece that has hand edits along when its op moves or is renamed."""

from __future__ import annotations

from collections.abc import Iterable

from opgen.edit.imports import imports_by_name
from opgen.edit.outline import Outline, newline_of
from opgen.edit.scope import defined_names, free_names, is_for_type_checkers
from opgen.pieces.lock import Lock
from opgen.pieces.piece import Files
from opgen.sites import Site


def hand_edited(files: Files, sites: Iterable[Site], category: str, op: str) -> list[Site]:
    """The sites at which the op's piece is not what the generator last wrote."""
    locked = Lock.of(files.tree).fingerprints
    pieces = ((site, files.piece(site, category, op)) for site in sites)
    return [site for site, x in pieces if x and x.fingerprint != locked.get((op, site.name))]


def carried(
    file: Outline, site: Site, old: str, new: str, op: str
) -> tuple[Outline, dict[str, str]]:
    """The piece in the form of a rendered one, and an import for each name of `file` that it uses.

    Helpers stay in the old file, where other code may use them too.
    """
    if site.form == "file":
        return file, {}
    newline = newline_of(file.text)
    spans = [span for slot in site.slots(old) for span in file.owned(slot).get(op, [])]
    outer, methods = (
        "".join(
            file.source(s).rstrip("\r\n") + newline
            for s in spans
            if bool(s.node.col_offset) is inner
        )
        for inner in (False, True)
    )
    text = outer + (f"class {site.class_for(new)}:{newline}{methods}" if methods else "")
    nodes = [span.node for span in spans]
    used = free_names(nodes) - defined_names(node for node in nodes if not node.col_offset)
    # What only type checkers import, every new file has already.
    helpers = defined_names(node for node in file.module.body if not is_for_type_checkers(node))
    imports = {name: f"from {site.module(old)} import {name}" for name in helpers}
    imports |= imports_by_name(file.module.body)
    return Outline(file.path, text), {name: imports[name] for name in used & imports.keys()}

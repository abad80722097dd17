"""opgen.lock: the fingerprint of each piece as the generator last wrote it."""

from __future__ import annotations

from opgen.errors import OpgenError
from opgen.tree import LOCK_FILE, Tree

VERSION = 1
Fingerprints = dict[tuple[str, str], str]  # by op and site


def read_lock(tree: Tree) -> Fingerprints:
    return parse_lock(tree.text(LOCK_FILE) or f"version {VERSION}")


def parse_lock(text: str) -> Fingerprints:
    header, *lines = text.removeprefix("\ufeff").splitlines()
    if header.split() != ["version", str(VERSION)]:
        raise OpgenError(
            f"{LOCK_FILE}:1: expected `version {VERSION}`, found {header[:60]!r}. If a newer opgen "
            "wrote this file, upgrade opgen."
        )
    fingerprints = {}
    for number, line in enumerate(lines, 2):
        fields = line.split()
        if fields and len(fields) != 3:
            raise OpgenError(
                f"{LOCK_FILE}:{number}: expected an op, a site and a fingerprint, found "
                f"{line[:60]!r}. After a merge, run `opgen resolve`."
            )
        if fields:
            fingerprints[fields[0], fields[1]] = fields[2]
    return fingerprints


def format_lock(fingerprints: Fingerprints, newline: str = "\n") -> str:
    lines = [f"{op} {site} {digest}" for (op, site), digest in sorted(fingerprints.items())]
    return newline.join([f"version {VERSION}", *lines, ""])

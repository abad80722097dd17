"""Which files make up a working tree. The wheel carries a copy of them, for `opgen init`."""

from __future__ import annotations

import os
from pathlib import Path

BUNDLE_FOLDER = "_tree"
# By name, so that drafts and data that lie beside them are never shipped.
_FILES = (
    *(".gitattributes", ".gitignore", ".pre-commit-config.yaml", "CHANGELOG.md"),
    *("CONTRIBUTING.md", "LICENSE", "Makefile", "README.md", "opgen.lock", "pyproject.toml"),
)
_FOLDERS = (
    *(".ci", ".github", "benchmarks", "docs", "examples", "framework", "opgen", "scripts"),
    *("specs", "templates", "tests"),
)


def installed_tree() -> Path:
    """An editable install has no bundle: the checkout around it is the tree."""
    bundled = Path(__file__).parent / BUNDLE_FOLDER
    return bundled if bundled.is_dir() else Path(__file__).parents[1]


def tree_files(root: Path) -> list[Path]:
    """Relative paths, less those that the tree's .gitignore names."""
    from pathspec import GitIgnoreSpec

    patterns = (root / ".gitignore").read_text(encoding="utf-8-sig").splitlines()
    is_ignored = GitIgnoreSpec.from_lines(patterns).match_file
    found = list(_FILES)
    for top in _FOLDERS:
        for folder, folders, files in os.walk(root / top):
            place = Path(folder).relative_to(root).as_posix()
            folders[:] = [name for name in folders if not is_ignored(f"{place}/{name}/")]
            found += (f"{place}/{name}" for name in files)
    return [
        Path(path) for path in sorted(found) if not is_ignored(path) and (root / path).is_file()
    ]

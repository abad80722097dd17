"""Which files make up a working tree. The wheel carries a copy of them, for `opgen init`."""

from __future__ import annotations

from pathlib import Path

BUNDLE_FOLDER = "_tree"
_ENTRIES = (
    *(".ci", ".gitattributes", ".github", ".gitignore", ".pre-commit-config.yaml"),
    *("CONTRIBUTING.md", "LICENSE", "Makefile", "README.md", "opgen.lock", "pyproject.toml"),
    *("benchmarks", "docs", "examples", "framework", "opgen", "scripts", "specs", "templates"),
    "tests",
)


def tree_files(root: Path) -> list[Path]:
    """Relative paths, without what running the code leaves behind."""
    found = [path for entry in _ENTRIES for path in (root / entry, *(root / entry).rglob("*"))]
    relative = [path.relative_to(root) for path in found if path.is_file()]
    return sorted(path for path in relative if "__pycache__" not in path.parts)

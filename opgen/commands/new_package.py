"""`opgen new-package`: a Python package for ops of one's own, which needs no copy of the framework."""

from __future__ import annotations

import keyword
import re
import shlex
import sys
from importlib import metadata
from pathlib import Path

import msgspec

from opgen.bundle import installed_tree
from opgen.errors import OpgenError
from opgen.pieces.lock import Lock
from opgen.render.templates import Templates

INTERFACE = 1  # of the code that this generator writes; see framework/trait/packages.py
_FILES = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    ".github/workflows/ci.yml": "ci.yml",
    "{}/__init__.py": "init.py",
}
# Generated code or its tests import these, or they are folders beside the package.
_TAKEN = {
    *("cupy", "framework", "jax", "numba", "numpy", "opgen", "pytest", "scipy", "torch", "wgpu"),
    *("specs", "templates", "tests"),
}


class _Commit(msgspec.Struct):
    vcs: str
    commit_id: str


class _Origin(msgspec.Struct):
    url: str
    vcs_info: _Commit | None = None


def own_source() -> str:
    """The repository and commit that pip installed opgen from, if it did."""
    try:
        record = metadata.distribution("opgen").read_text("direct_url.json")
    except metadata.PackageNotFoundError:
        return ""
    origin = msgspec.json.decode(record, type=_Origin) if record else None
    commit = origin and origin.vcs_info
    return f"{commit.vcs}+{origin.url}@{commit.commit_id}" if origin and commit else ""


def package_files(name: str, source: str) -> dict[str, str]:
    """The text of each file of an empty package. `source` is what pip can install opgen from."""
    if not re.fullmatch(r"[a-z]([a-z0-9_]*[a-z0-9])?", name) or keyword.iskeyword(name):
        raise OpgenError(
            f"the folder's name is the package's, and Python cannot import {name!r}. Use small "
            "letters, digits and underscores, as in my_ops."
        )
    if name in _TAKEN or name in sys.stdlib_module_names:
        raise OpgenError(f"a package named {name} would hide another of that name. Choose another.")
    if source and not re.fullmatch(r"[\w+]+://\S+", source):
        raise OpgenError(
            f"--opgen takes a URL that pip can install, as in git+URL, not {source!r}."
        )
    # The pip that comes with Python 3.11 refuses a requirement whose URL has no host.
    source = source.replace("+file:///", "+file://localhost/")
    templates = Templates(installed_tree())
    context = {"name": name, "interface": INTERFACE, "source": source}
    context["quoted_source"] = source and shlex.quote(source)
    files = {
        path.format(name): templates.render(f"new_package/{template}.jinja", **context)
        for path, template in _FILES.items()
    }
    return files | {
        f"{name}/py.typed": "",
        "opgen.lock": Lock().rewritten({}, ()),
        ".gitattributes": "opgen.lock merge=union\n",
        ".gitignore": "__pycache__/\n.venv/\ndist/\n",
    }


def write_files(folder: Path, files: dict[str, str]) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")


def next_steps(folder: Path, has_ops: bool) -> str:
    first = 'new-op cube --forward "x ** 3" --reference "x ** 3" --verify'
    return (
        f"Made the package {folder.resolve().name} in {folder}. Next:\n"
        f"  cd {shlex.quote(str(folder))}\n"
        f"  opgen {'check --strict && opgen verify' if has_ops else first}\n"
        "  pip install -e ."
    )

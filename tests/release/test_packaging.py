"""What can be said of the package without building it. test_install.py has the rest."""

import re
from pathlib import Path

from packaging.requirements import Requirement

from framework.trait.dtypes import FORMATS
from opgen.bundle import tree_files
from tests.release.installation import PYPROJECT, ROOT, lower_bound

PROJECT = PYPROJECT["project"]


def test_each_requirement_has_one_lower_bound_wherever_it_is_named():
    groups = [PYPROJECT["build-system"]["requires"], PROJECT["dependencies"]]
    bounds = {}
    for group in (*groups, *PROJECT["optional-dependencies"].values()):
        for each in group:
            first = bounds.setdefault(Requirement(each).name, lower_bound(each))
            assert lower_bound(each) == first, each


def test_every_dependency_is_imported():
    sources = (path for top in ("framework", "opgen") for path in (ROOT / top).rglob("*.py"))
    text = "\n".join(path.read_text(encoding="utf-8") for path in sources)
    imported = set(re.findall(r"(?m)^ *(?:from|import) (\w+)", text))
    imported |= {each.library for each in FORMATS.values()}
    assert {Requirement(each).name for each in PROJECT["dependencies"]} - imported == set()


def test_the_tree_leaves_out_what_git_ignores_and_what_lies_beside_it(tmp_path):
    kept = ["README.md", "docs/a picture.svg", "specs/build/op.toml", "specs/dist/op.toml"]
    ignored = [
        "docs/.DS_Store",
        "opgen/__pycache__/a.pyc",
        "opgen/a.py.orig",
        "tests/.mypy_cache/a",
    ]
    for name in (*kept, *ignored, "draft.toml", "venv/pyvenv.cfg"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / ".gitignore").write_bytes((ROOT / ".gitignore").read_bytes())
    assert tree_files(tmp_path) == [Path(name) for name in (".gitignore", *kept)]

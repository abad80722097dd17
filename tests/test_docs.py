"""The commands and the code in the docs run."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.scratch import ROOT, Scratch

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
# A fenced block, with the line of prose before it.
BLOCK = re.compile(r"([^\n]*)\n\n```(\w+)\n(.*?)```", re.DOTALL)
FILE_TO_WRITE = re.compile(r"(?:Save this as|Replace all of) `([^`]+)`")


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def test_contributing_takes_a_newcomer_to_a_commit(tmp_path):
    tree = Scratch(tmp_path / "tree", whole=True)
    variables = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }

    def shell(script):
        # `opgen` is this tree's own, as it is after `make test` in a clone.
        script = f'opgen() {{ python -m opgen "$@"; }}\n{script}'
        done = subprocess.run(
            ["bash", "-ec", script], cwd=tree.root, env=variables, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{script}\n{done.stdout[-3000:]}{done.stderr}"
        return done.stdout

    shell("git init -q; git config user.name Test; git config user.email test@example.com")
    shell("git add --all; git commit -qm Start")
    for prose, language, text in blocks(ROOT / "CONTRIBUTING.md"):
        if target := FILE_TO_WRITE.match(prose):
            (tree.root / target[1]).write_text(text, encoding="utf-8")
        elif language == "sh":
            shell(text)
    committed = shell("git show --name-only").split()
    assert {"specs/activation/bent_identity.toml", "specs/signal/ema.toml"} <= set(committed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_make_targets_exist(page):
    text = page.read_text(encoding="utf-8")
    for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert set(re.findall(r"(?:^|`)make ([\w-]+)", text, re.MULTILINE)) <= set(targets)


SAMPLES = [
    pytest.param(text, id=page.name)
    for page in PAGES
    for _, language, text in blocks(page)
    if language == "python" and text.startswith("import ")
]


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_sample_runs(sample):
    exec(sample, {})

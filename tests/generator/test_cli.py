"""Finding the tree, making one, and completing in a shell."""

import os
import subprocess
import sys

from opgen.bundle import tree_files
from tests.generator.samples import CUBE
from tests.scratch import ROOT


def opgen(*args, cwd, **variables):
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    command = [sys.executable, "-m", "opgen", *map(str, args)]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def test_the_tree_is_the_one_around_the_folder(small):
    assert opgen("new-op", small.spec(CUBE), cwd=small.root / "specs").returncode == 0
    assert "def cube" in small.read("framework/api/ops/activation.py")
    outside = opgen("sync", cwd=small.root.parent)
    assert outside.returncode == 2 and "--root" in outside.stderr


def test_root_after_the_command_must_be_a_tree(small):
    assert "not an opgen tree" in small.refused("sync", "--root", small.root / "specs")


def test_the_shell_completes_commands_and_ops(small):
    def completions(words):
        variables = {"COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
        done = opgen(cwd=small.root, _OPGEN_COMPLETE="complete_bash", **variables)
        return done.stdout.split()

    assert completions("opgen re") == ["remove-op", "resolve"]
    assert completions("opgen remove-op sigm") == ["sigmoid"]


def test_init_makes_a_whole_tree_in_an_empty_folder(small, tmp_path):
    folder = tmp_path / "new tree"
    small.ok("init", folder)
    assert tree_files(folder) == tree_files(ROOT)
    assert opgen("new-op", small.spec(CUBE), cwd=folder).returncode == 0
    assert "not an empty folder" in small.refused("init", folder)

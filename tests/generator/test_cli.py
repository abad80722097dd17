"""The command line as a whole: finding the tree, making one, versions, and completing in a shell."""

import os
import re
import subprocess
import sys
from importlib import metadata

import pytest

from opgen.bundle import tree_files
from tests.generator.samples import CUBE
from tests.scratch import ROOT


def opgen(*args, cwd, **variables):
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    command = [sys.executable, "-m", "opgen", *map(str, args)]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def imported(done):
    names = set(re.findall(r"(?m)\| +([\w.]+)$", done.stderr))
    assert "opgen.cli.reading" in names
    return names


def test_help_imports_no_command():
    done = opgen("--help", cwd=ROOT, PYTHONPROFILEIMPORTTIME="1")
    assert imported(done).isdisjoint({"opgen.tree", "jinja2", "libcst", "msgspec", "numpy"})


def test_the_version(small):
    assert small.ok("--version") == f"opgen {metadata.version('opgen')}\n"


@pytest.mark.parametrize(
    "command",
    [
        "check",
        "list",
        "sync",
        "resolve",
        "verify",
        "show exp",
        "bench exp",
        "remove-op cos",
        "new-backend toy",
        "new-op twice --forward 2*x",
    ],
)
def test_a_newer_lock_is_refused(small, command):
    small.edit("opgen.lock", "version 1", "version 2")
    assert "upgrade opgen" in small.refused(*command.split())


def test_a_newer_lock_is_refused_in_a_merge_too(small):
    small.edit("opgen.lock", "version 1\n", "version 1\r\nversion 10\r\n")
    assert "of version 10" in small.refused("resolve")


@pytest.mark.parametrize(
    "command, words",
    [
        ("show", "OP"),
        ("remove-op", "NAME"),
        ("check --format xml", "no format 'xml'"),
        ("sync --forse", "--force"),
    ],
)
def test_a_wrong_command_line_is_bad_input(small, command, words):
    assert words in small.refused(*command.split())


def test_the_tree_is_the_one_around_the_folder(small):
    done = opgen("new-op", small.spec(CUBE), cwd=small.root / "specs", PYTHONPROFILEIMPORTTIME="1")
    assert done.returncode == 0 and "def cube" in small.read("framework/api/ops/activation.py")
    assert imported(done).isdisjoint({"framework", "numpy", "pydantic", "pytest", "rich"})
    outside = opgen("sync", cwd=small.root.parent)
    assert outside.returncode == 2 and "--root" in outside.stderr


def test_root_after_the_command_must_be_a_tree(small):
    assert "not an opgen tree" in small.refused("sync", "--root", small.root / "specs")


def test_the_shell_completes_commands_and_ops(small):
    def completions(words):
        variables = {"COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
        done = opgen(cwd=small.root, _OPGEN_COMPLETE="complete_bash", **variables)
        return done.stdout.split()

    assert completions("opgen re") == ["remove-op", "rename-op", "resolve"]
    assert completions("opgen check --format g") == ["github"]
    assert completions("opgen remove-op sigm") == ["sigmoid"]


def test_init_makes_a_whole_tree_in_an_empty_folder(small, tmp_path):
    folder = tmp_path / "new tree"
    small.ok("init", folder)
    assert tree_files(folder) == tree_files(ROOT)
    assert "generated" in small.ok("show", "exp", "--root", folder)
    assert "not an empty folder" in small.refused("init", folder)

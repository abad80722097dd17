"""A throwaway copy of the working tree, for tests that run opgen."""

import contextlib
import functools
import gc
import io
import pkgutil
import subprocess
import sys
from dataclasses import dataclass
from unittest import mock

import typer

from opgen.cli import app
from opgen.errors import OpgenError
from tests import seeds
from tests.seeds import EXAMPLES, ROOT

__all__ = ["EXAMPLES", "ROOT", "Package", "Result", "Scratch"]

_CACHES = {".git", ".mypy_cache", ".pytest_cache", ".ruff_cache"}
# Pure functions, which the commands of a test run call with the same text hundreds of times.
_PARSERS = (
    "tomllib.loads",
    "opgen.tree.parse_op",
    "opgen.edit.outline._parse",
    "opgen.edit.concrete.item_beside",
    "opgen.edit.concrete.statement_beside",
)
_command_line = functools.cache(lambda: typer.main.get_command(app))


@dataclass(frozen=True)
class Result:
    status: int
    output: str  # what went to stdout and to stderr


class Scratch:
    """It starts from a seed's files: by default the usual one's, and with `whole` every backend's."""

    def __init__(self, root, files=None, whole=False):
        self.root = root
        seeds.plant(files or (seeds.whole() if whole else seeds.usual()), root)

    def copy(self, root):
        return Scratch(root, seeds.files_in(self.root, _CACHES))

    def forget(self, backends):
        seeds.drop_backends(self.root, backends)

    def drop(self, *ops):
        """Free these names, which a contributor may have given to ops."""
        seeds.drop_ops(self.root, ops)

    def opgen(self, *args):
        """Run a command in this process, which saves importing the generator each time."""
        output = io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output), _thrifty():
            try:
                _command_line()(["--root", str(self.root), *map(str, args)], prog_name="opgen")
            except OpgenError as error:
                return Result(2, f"{output.getvalue()}{error}\n")
            except SystemExit as stop:
                return Result(stop.code, output.getvalue())

    def ok(self, *args):
        """Run a command that must succeed, and give its output."""
        result = self.opgen(*args)
        assert result.status == 0, result.output
        return result.output

    def refused(self, *args):
        """Run a command that must refuse with nothing written, and give its message."""
        before = self.snapshot()
        result = self.opgen(*args)
        assert result.status == 2, result.output
        assert self.snapshot() == before
        return result.output

    def python(self, *args, **options):
        """Run Python in the tree, where it finds the tree's own `framework` and `opgen`."""
        command = [sys.executable, *map(str, args)]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True, **options)
        return Result(done.returncode, done.stdout + done.stderr)

    def spec(self, text, name="op.toml"):
        """A spec file beside the tree."""
        path = self.root.parent / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def edit(self, path, old, new):
        text = self.read(path)
        assert old in text, f"{path} has no {old!r}"
        (self.root / path).write_text(text.replace(old, new, 1), encoding="utf-8")

    def snapshot(self):
        """Every file's bytes and every folder, less the caches that running Python leaves."""
        return seeds.files_in(self.root, {"__pycache__", *_CACHES})


class Package(Scratch):
    """A new package of ops, or a copy of one."""

    def __init__(self, root, files=None):
        self.root, self.name = root, root.name
        if files:
            seeds.plant(files, root)
        else:
            self.ok("new-package", root)

    def copy(self, root):
        return Package(root, seeds.files_in(self.root, _CACHES))


@functools.cache
def _remembering(name):
    return functools.lru_cache(1024)(pkgutil.resolve_name(name))


@contextlib.contextmanager
def _thrifty():
    """In a process as large as pytest's, a collection or a fork costs more than a command does."""
    with contextlib.ExitStack() as stack:
        if gc.isenabled():
            gc.disable()
            stack.callback(gc.enable)
        stack.enter_context(mock.patch("opgen.workers.core_count", lambda: 1))
        for name in _PARSERS:
            stack.enter_context(mock.patch(name, _remembering(name)))
        yield

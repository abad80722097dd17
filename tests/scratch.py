"""A throwaway copy of the working tree, for tests that run opgen."""

import contextlib
import functools
import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from opgen.bundle import tree_files
from opgen.cli import app
from opgen.errors import OpgenError

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples" / "specs"


@dataclass(frozen=True)
class Result:
    status: int
    output: str  # what went to stdout, then to stderr


class Scratch:
    """A copy of the working tree has only the backends that always run, unless `whole`.

    So the generator's tests neither change nor slow down when a backend is added.
    """

    def __init__(self, root, source=ROOT, whole=False):
        self.root = root
        if source == ROOT and not whole:
            source = Path(_with_two_backends().name)
        for path in tree_files(source):
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / path, root / path)

    def forget(self, backends):
        for backend in backends:
            for layer in ("framework", "templates"):
                shutil.rmtree(self.root / layer / "backends" / backend)
        names = "|".join(backends)

        def kernels(line):
            kept = [name for name in json.loads(line[1]) if not re.fullmatch(names, name)]
            return f"kernels = {json.dumps(kept)}"

        for path in self.root.glob("specs/*/*.toml"):
            before = path.read_text(encoding="utf-8")
            text = re.sub(r"(?m)^kernels = (.*)", kernels, before)
            text = re.sub(rf"(?m)^(shared|on_host|pending)\.({names}) = .*\n", "", text)
            if text != before:
                path.write_text(text, encoding="utf-8")
        self.ok("sync")

    def opgen(self, *args):
        """Run a command in this process, which saves importing the generator each time."""
        output = io.StringIO()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            try:
                app(["--root", str(self.root), *map(str, args)], prog_name="opgen")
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
        caches = {"__pycache__", ".pytest_cache", ".ruff_cache", ".mypy_cache", ".git"}
        paths = (path.relative_to(self.root) for path in self.root.rglob("*"))
        return {
            path.as_posix(): (self.root / path).read_bytes()
            if (self.root / path).is_file()
            else None
            for path in paths
            if not caches.intersection(path.parts)
        }


@functools.cache
def _with_two_backends():
    """A folder that lasts as long as the process."""
    folder = tempfile.TemporaryDirectory()
    others = {path.name for path in ROOT.glob("templates/backends/*")} - {"numba", "numpy"}
    tree = Scratch(Path(folder.name), whole=True)
    if others:
        tree.forget(others)
    return folder

"""The working tree that a command acts on: its specs, and what its templates say."""

from __future__ import annotations

import os
import re
import shlex
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

import msgspec

from opgen.backends import BackendConfig
from opgen.bundle import installed_tree
from opgen.edit.outline import Outline
from opgen.errors import OpgenError, suggestion
from opgen.formula.helpers import read_helper
from opgen.formula.language import Function, Language
from opgen.spec.op import OWN, Op, parse_op
from opgen.spec.source import Source

T = TypeVar("T")

LOCK_FILE = PurePosixPath("opgen.lock")
_MARKS = ("templates/language.toml", "framework/api/tensor.py")
_SINCE_PACKAGES = "framework/trait/packages.py"


def package_in(folder: Path) -> str:
    """The name of the package of ops that a folder is the top of, if it is one's."""
    path = folder / "pyproject.toml"
    try:
        text = path.read_text(encoding="utf-8-sig") if path.is_file() else ""
        tools = tomllib.loads(text).get("tool", {}) if "opgen]" in text else {}
        name = tools.get("opgen", {}).get("package", "")
    except (OSError, ValueError) as error:
        raise OpgenError(f"{path}: {error}") from None
    if name and not (isinstance(name, str) and name.isidentifier()):
        raise OpgenError(f"{path}: tool.opgen.package must be a name that Python can import.")
    return str(name)


def is_tree(folder: Path) -> bool:
    return all((folder / mark).is_file() for mark in _MARKS)


def is_of_first_release(folder: Path) -> bool:
    return is_tree(folder) and not (folder / _SINCE_PACKAGES).is_file()


def find_root(given: str | None) -> Path:
    start = Path(given or ".").resolve()
    for folder in (start,) if given else (start, *start.parents):
        if is_of_first_release(folder):
            raise OpgenError(
                f"{folder} was made by an earlier opgen, and this one would not write code that "
                "fits it. Nothing was changed. Move its ops into a package with `opgen new-package "
                f"DIR --from {shlex.quote(str(folder))}`, or run its own opgen there, as `python -m opgen`."
            )
        if is_tree(folder) or package_in(folder):
            return folder
    raise OpgenError(
        f"{start} is not {'an' if given else 'inside an'} opgen tree or package. Go to one, pass "
        "--root DIR, or make one with `opgen new-package DIR` or `opgen init DIR`."
    )


class Tree:
    """Specs are parsed when asked for, so that one op's cost does not grow with the catalogue.

    A package is a tree whose templates, framework and catalogue are the installed ones, in `home`.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.package = "" if is_tree(root) else package_in(root)
        self.home = installed_tree() if self.package else root
        self.catalogue = Tree(self.home) if self.package else None
        self._ops: dict[str, Op] = {}
        self._files: dict[PurePosixPath, bytes | None] = {}
        self.memo: dict[object, Any] = {}
        self.coming: dict[PurePosixPath, str] = {}  # modules of helpers that the command will store

    @property
    def code(self) -> str:
        """The folder of its ops' code."""
        return self.package or "framework"

    def place(self, path: PurePosixPath | str) -> str:
        is_borrowed = self.package and str(path).startswith(("framework/", "templates/"))
        return f"{self.home if is_borrowed else self.root}/{path}"

    def read(self, path: PurePosixPath) -> bytes | None:
        """A file as it was when first read; None if it does not exist."""
        if path not in self._files:
            try:
                with open(self.place(path), "rb", buffering=0) as file:
                    self._files[path] = file.read()
            except FileNotFoundError:
                self._files[path] = None
            except OSError as error:
                raise OpgenError(f"{path}: cannot be read: {error.strerror}") from None
        return self._files[path]

    def has(self, path: PurePosixPath) -> bool:
        return self._files.get(path) is not None or os.path.isfile(self.place(path))

    def assume(self, path: PurePosixPath, content: bytes | None) -> None:
        """Read a file as if it had this content."""
        self._files[path] = content

    def text(self, path: PurePosixPath) -> str | None:
        """As `read`, decoded, with its line ends and any byte order mark kept."""
        content = self.read(path)
        try:
            return None if content is None else content.decode()
        except UnicodeDecodeError:
            raise OpgenError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None

    def config(self, path: str, form: type[T]) -> T:
        try:
            table = tomllib.loads((self.home / path).read_text(encoding="utf-8-sig"))
            return msgspec.convert(table, form)
        except (OSError, ValueError, msgspec.ValidationError) as error:
            raise OpgenError(f"{path}: {error}") from None

    @cached_property
    def language(self) -> Language:
        return self.config("templates/language.toml", Language)

    @cached_property
    def imports(self) -> dict[str, str]:
        """The import statement for each name that generated code may use."""
        own = {OWN: f"import {self.package} as {OWN}"} if self.package else {}
        return self.config("templates/imports.toml", dict[str, str]) | own

    @cached_property
    def backends(self) -> dict[str, BackendConfig]:
        found = sorted(self.home.glob("templates/backends/*/backend.toml"))
        return {
            path.parent.name: self.config(path.relative_to(self.home).as_posix(), BackendConfig)
            for path in found
        }

    @cached_property
    def reserved(self) -> Collection[str]:
        per_backend = (name for backend in self.backends.values() for name in backend.reserved)
        return frozenset({*self.language.reserved, *per_backend, *[OWN] * bool(self.package)})

    @cached_property
    def _categories(self) -> dict[str, str]:
        found: dict[str, str] = {}
        specs = self.root / "specs"
        for category in sorted(os.listdir(specs)) if specs.is_dir() else ():
            if not (specs / category).is_dir():
                continue
            for file in sorted(os.listdir(specs / category)):
                name = file.removesuffix(".toml")
                if name == file or name.startswith("."):
                    continue
                if name in found:
                    raise OpgenError(
                        f"specs/{found[name]}/{file} and specs/{category}/{file} are the same op. "
                        "Delete one."
                    )
                found[name] = category
        return found

    def names(self) -> Collection[str]:
        return self._categories.keys()

    def callable_names(self) -> Collection[str]:
        return {*self.catalogue.names(), *self.names()} if self.catalogue else self.names()

    def functions(self, op: Op) -> Mapping[str, Function]:
        if not op.spec.helpers:
            return self.language.functions
        if (read_helper, op) not in self.memo:
            helpers = (read_helper(op, entry, self._helper_module) for entry in op.spec.helpers)
            self.memo[read_helper, op] = self.language.functions | {x.code: x for x in helpers}
        found: dict[str, Function] = self.memo[read_helper, op]
        return found

    def _helper_module(self, path: PurePosixPath) -> Outline | None:
        if (Outline, path) not in self.memo:
            text = self.coming.get(path) or self.text(path)
            self.memo[Outline, path] = None if text is None else Outline(str(path), text)
        found: Outline | None = self.memo[Outline, path]
        return found

    def hides(self, name: str) -> bool:
        """Whether an op of this package has the name of one of the catalogue."""
        return bool(self.catalogue and name in self._categories and name in self.catalogue.names())

    @cached_property
    def named_in_templates(self) -> set[str]:
        """The ops that the language or a backend's spellings mean by name."""
        language, rows = self.language, self.language.rows
        formulas = [
            *rows.rewritten.values(),
            *(x for each in self.backends.values() for x in each.natives),
        ]
        return {
            *(*language.syntax_ops, *language.commutative, *language.moves, *language.exact),
            *(*language.fills, *language.plain, *rows.cheap, *rows.folds, *rows.rewritten),
            *(name for each in self.backends.values() for name in each.primitives),
            *re.findall(r"(\w+)\(", " ".join(formulas)),
        }

    def parse(self, source: Source) -> Op:
        op = parse_op(source)
        if self.catalogue is None:
            return op
        if op.spec.onnx:
            raise source.error("onnx", "the ONNX importer does not load a package's ops.")
        return replace(op, package=self.package)

    def category_of(self, name: str) -> str | None:
        return self._categories.get(name)

    def spec_file(self, name: str) -> PurePosixPath:
        return PurePosixPath("specs", self._categories[name], f"{name}.toml")

    def source(self, name: str) -> Source:
        if name in self._ops:
            return self._ops[name].source
        path = self.spec_file(name)
        return Source.read(self.root / path, str(path))

    def find(self, name: str) -> Op | None:
        if name not in self._ops and name in self._categories:
            op = self.parse(self.source(name))
            if op.spec_path != self.spec_file(name):
                key = "signature" if op.name != name else "category"
                raise op.source.error(
                    key, f"this spec belongs at {op.spec_path}. Run `opgen sync`."
                )
            self._ops[name] = op
        if self.catalogue and name not in self._categories:
            return self.catalogue.find(name)
        return self._ops.get(name)

    def named(self, name: str) -> Op:
        """As `find`, for a name that the user typed."""
        if name not in self._categories or (op := self.find(name)) is None:
            raise self.no_such_op(name)
        return op

    def no_such_op(self, name: str) -> OpgenError:
        hint = suggestion(name, self.names(), "`opgen list` names them all.")
        return OpgenError(f"there is no op {name!r}.{hint}")

    def ops(self) -> list[Op]:
        return [op for name in sorted(self._categories) if (op := self.find(name))]

    def add(self, op: Op) -> None:
        """Let formulas see an op that the command is about to store."""
        self._categories[op.name] = op.category
        self._ops[op.name] = op
        self.memo.clear()

    def drop(self, name: str) -> None:
        del self._categories[name]
        self._ops.pop(name, None)
        self.memo.clear()

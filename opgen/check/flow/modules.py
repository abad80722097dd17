"""Loading the tree's modules, and looking attributes up in them and in their classes."""

from __future__ import annotations

import ast
import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from opgen.check.flow.expressions import Expressions
from opgen.check.flow.values import (
    ABSENT,
    ANYTHING,
    NO_VALUES,
    Arguments,
    Class,
    Constant,
    Decorated,
    Descriptor,
    External,
    Function,
    Imported,
    Instance,
    Module,
    NoReturnError,
    Partial,
    Scope,
    Value,
    Values,
    one,
    union,
)
from opgen.edit.scope import imported_name
from opgen.errors import OpgenError
from opgen.pieces.piece import Files

PACKAGE = "framework"
_MAKES_NAMES = ("\ndef __getattr__", "globals().", "globals()[")


class Unresolved(NamedTuple):
    """What Python would fail at."""

    path: str
    line: int
    problem: str
    name: str = ""  # of what is not there


class Modules(Expressions):
    def __init__(self, files: Files) -> None:
        super().__init__()
        self.files = files
        self._ours = (PACKAGE, files.tree.code)
        self.modules: dict[str, Module | None] = {}
        self.unresolved: set[Unresolved] = set()
        self.unreadable: dict[str, OpgenError] = {}
        self.watched: set[Class] = set()  # classes whose instances get no attribute from outside
        self._loading = 0
        self._awaited: list[tuple[Imported, Scope, ast.AST]] = []
        self._following: set[Imported] = set()

    def load(self, name: str) -> Module | None:
        """As Python would, but the top package, which imports all the rest, only when it is named."""
        if name not in self.modules:
            if (parent := name.rpartition(".")[0]) not in ("", *self._ours):
                self.load(parent)
        if name not in self.modules:
            module = self.modules[name] = self._read(name)
            if module and module.file:
                self._execute(module, module.file.module.body)
        return self.modules[name]

    def _read(self, name: str) -> Module | None:
        stem = name.replace(".", "/")
        for path in (f"{stem}/__init__.py", f"{stem}.py"):
            if self.files.tree.has(PurePosixPath(path)):
                try:
                    file = self.files.outline(PurePosixPath(path))
                    assert file and file.module
                except OpgenError as error:
                    self.unreadable[path], file = error, None
                module = Module(name, path, file)
                makes_names = file and name != PACKAGE and any(s in file.text for s in _MAKES_NAMES)
                module.is_open = file is None or bool(makes_names)
                return module
        # Deleting a package with git leaves its folder, with Python's caches in it.
        place, module = Path(self.files.tree.place(f"{stem}/")), Module(name, stem, None)
        module.is_open = any(place.parent.glob(f"{place.name}.*so"))  # it is compiled
        return module if module.is_open or any(place.rglob("*.py")) else None

    def _execute(self, module: Module, body: list[ast.stmt]) -> None:
        before = self.setting_up, self.doubts, self.guards
        self.setting_up, self.doubts, self.guards = True, 0, 0
        self._loading += 1
        module.is_loading = True
        for node in body:
            if not self.run([node], module.scope):
                module.is_open = True
                self.report(module.scope, node, f"this {module.scope.failure}, on import")
        self._loading -= 1
        module.is_loading = False
        self.setting_up, self.doubts, self.guards = before
        self._check_awaited()

    def _check_awaited(self) -> None:
        while self._awaited and not self._loading:
            name, scope, node = self._awaited.pop()
            if self.member(name.module, name.name) == ABSENT.alone:
                self.report(scope, node, f"{name.module.name} has no {name.name}", name.name)

    def report(self, scope: Scope, node: ast.AST, problem: str, name: str = "") -> None:
        self.unresolved.add(
            Unresolved(scope.module.path, getattr(node, "lineno", 1), problem, name)
        )

    def _fail(self, scope: Scope, node: ast.AST, problem: str, name: str) -> None:
        """A lookup that a `try` is ready for is no fault, if the handler has a way on."""
        if self.guards:
            raise NoReturnError(f"finds that {problem}, at {scope.place(node)}")
        self.report(scope, node, problem, name)

    def _import(self, name: str, scope: Scope, node: ast.AST) -> Module | None:
        if (module := self.load(name)) is None:
            self._fail(scope, node, f"there is no module {name}", name)
        return module

    def run_import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        if isinstance(node, ast.Import):
            for alias in node.names:
                bound = alias.name if alias.asname else imported_name(alias)
                values = one(External(bound))
                if alias.name.partition(".")[0] in self._ours:
                    found = self._import(alias.name, scope, node) and self.load(bound)
                    values = one(found) if found else ANYTHING
                scope.names[imported_name(alias)] = values
            return
        source = node.module or ""
        if node.level:
            package = scope.module.package.rsplit(".", node.level - 1)[0]
            source = f"{package}.{source}".rstrip(".")
        is_ours = source.partition(".")[0] in self._ours
        module = self._import(source, scope, node) if is_ours else None
        for alias in node.names:
            if alias.name == "*":
                names = module.scope.names if module else {}
                scope.names |= {name: each for name, each in names.items() if name[0] != "_"}
                scope.module.is_open |= module is None or module.is_open
                continue
            values = ANYTHING if is_ours else one(External(f"{source}.{alias.name}"))
            if module and (values := self.member(module, alias.name)) == ABSENT.alone:
                if not module.is_loading:
                    self._fail(scope, alias, f"{source} has no {alias.name}", alias.name)
                values = one(awaited := Imported(module, alias.name))
                self._awaited += [] if self.guards else [(awaited, scope, alias)]
            scope.names[imported_name(alias)] = values - ABSENT.alone
        self._check_awaited()

    def member(self, module: Module, name: str) -> Values:
        found = module.scope.names.get(name, ABSENT.alone)
        if found != ABSENT.alone:
            return found | ANYTHING if name in module.volatile else found
        if module.package == module.name and (inner := self.load(f"{module.name}.{name}")):
            return one(inner)
        unseen = module.is_open or name in module.volatile or name.startswith("__")
        return ANYTHING if unseen else found

    def settled(self, values: Values) -> Values:
        for each in values:
            if type(each) is Imported:
                found = ANYTHING
                if each not in self._following:
                    self._following.add(each)
                    found = self.settled(self.member(each.module, each.name)) - ABSENT.alone
                    self._following.remove(each)
                values = values - {each} | (found or ANYTHING)
        return values

    def attribute(self, holder: Value, name: str, scope: Scope, node: ast.AST) -> Values:
        if type(holder) is External:
            return one(External(f"{holder.path}.{name}"))
        if not isinstance(holder, Module | Class | Instance):
            return self.derived(one(holder), f".{name}")
        found = self.find(holder, name) - ABSENT.alone
        if isinstance(holder, Module):
            if not found and holder.is_loading:  # of two modules that import each other
                self._awaited += [] if self.guards else [(Imported(holder, name), scope, node)]
                return ANYTHING
            whole = holder.name
        else:
            of = holder if isinstance(holder, Class) else holder.of
            whole = of.node.name
            if not found and (of not in self.watched or of.is_open or of.may_set(name)):
                return ANYTHING
        if not found and not self._is_provided_for(name, scope):
            self._fail(scope, node, f"{whole} has no {name}", name)
        # Other code may have put something else in place of a constant by the time that it is read.
        constant = any(type(each) is Constant for each in found)
        return found | ANYTHING if constant or not found else found

    def _is_provided_for(self, name: str, scope: Scope) -> bool:
        """Whether the code asks for an attribute before it uses it, or any code assigns one so named."""
        asked = re.compile(rf"hasattr\(.*, ['\"]{name}['\"]")
        assigned = re.compile(rf"\w\.{name} = ")
        texts = (each.file.text for each in self.modules.values() if each and each.file)
        own = scope.module.file.text if scope.module.file else ""
        return name.startswith("__") or bool(asked.search(own)) or any(map(assigned.search, texts))

    def find(self, holder: Module | Class | Instance, name: str) -> Values:
        """What `getattr` would give, with `ABSENT` for the paths on which it would fail."""
        if isinstance(holder, Module):
            return self.settled(self.member(holder, name))
        if isinstance(holder, Class):
            return union(self._bound(each, holder, None) for each in holder.find(name))
        own = ABSENT.alone if holder.after else holder.of.fields.get(name, ABSENT.alone)
        inherited = holder.of.find(name, holder.after) if ABSENT in own else NO_VALUES
        receiver = Instance(holder.of)
        return (own - ABSENT.alone).union(*(self._bound(v, holder.of, receiver) for v in inherited))

    def _bound(self, value: Value, of: Class, receiver: Instance | None) -> Values:
        while isinstance(value, Decorated) and len(value.decorator) == 1:
            match list(value.decorator):
                case [External(path="builtins.staticmethod" | "builtins.classmethod" as path)]:
                    value = Descriptor(path.partition(".")[2], one(value.inner))
                case [External(path="builtins.property" | "functools.cached_property")]:
                    value = Descriptor("property", one(value.inner))
                case _:
                    break
        match value:
            case Descriptor(form="staticmethod", function=functions):
                return functions
            case Descriptor(form="classmethod", function=functions):
                return frozenset(Partial(each, Arguments((one(of),))) for each in functions)
            case Function() | Decorated() if receiver:
                return one(Partial(value, Arguments((one(receiver),))))
        return self.settled(one(value))

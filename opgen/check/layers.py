"""What each op's name really stands for in the API, in Autodiff and on each backend.

An op's arguments are read from its pieces. Parsing every spec again would cost a fifth more.
"""

from __future__ import annotations

import ast
import contextlib
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import lru_cache
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from opgen.check import hosting
from opgen.check.flow.interpreter import Interpreter, bound_parameters
from opgen.check.flow.modules import PACKAGE
from opgen.check.flow.values import (
    ABSENT,
    ANYTHING,
    UNKNOWN,
    Arguments,
    Class,
    Constant,
    Decorated,
    Descriptor,
    External,
    Function,
    Instance,
    Mark,
    Module,
    NoReturnError,
    Partial,
    Scope,
    Value,
    Values,
    function_of,
    one,
    union,
)
from opgen.check.gradients import API_OPS, RuleInterpreter, Tracking, left_out
from opgen.edit.outline import Span
from opgen.pieces.piece import Files
from opgen.sites import TENSOR, Site, sites_of
from opgen.tree import Tree

Holder = Module | Class | Instance
_BACKEND = Mark("the backend of a tensor")


class Verdict(Struct, frozen=True):
    op: str
    site: str
    # Where the code is that runs, if it is not the op's piece.
    elsewhere: tuple[str, int] | None = None
    failure: str = ""  # why no call gives a result
    method: str = ""  # of a generated kernel, if the verdict is on that
    is_empty: bool = False  # it returns, with nothing
    left_out: list[str] = []  # the inputs that a rule gives no gradient
    borrowing: hosting.Borrowing | None = None


class Layer(ABC):
    def __init__(self, interpreter: Interpreter, folder: str) -> None:
        self.interpreter = interpreter
        self.folder = folder  # of its own code
        self.tree = interpreter.files.tree
        self.sites = sites_of(self.tree)
        self._harmless: set[object] = set()  # decorators that let another op's work through

    @abstractmethod
    def _holders(self, op: str) -> Iterator[tuple[Site, Holder]]:
        """Each site, with what would have the op as an attribute there."""

    @abstractmethod
    def _arguments(self, op: str, function: Value) -> Arguments: ...

    def _assess(self, verdict: Verdict, function: Value, results: list[Values]) -> Verdict:
        return verdict

    def _class(self, module: str, name: str) -> Class | None:
        loaded = self.interpreter.load(module)
        found = self.interpreter.find(loaded, name) if loaded else ()
        if (made := next((each for each in found if isinstance(each, Class)), None)) is not None:
            self.interpreter.watched.add(made)
        elif loaded and loaded.file and not loaded.is_open:
            self.interpreter.report(loaded.scope, loaded.file.module, f"{name} is no class")
        return made

    def _assembly(self, site: Site) -> Class | None:
        """A layer's class with its categories, in the order of `with_ops` in the framework."""
        assert site.assembly is not None
        head = (_module_at(site.assembly.path), site.assembly.name)
        if (alone := self._class(*head)) is None:
            return None
        self.interpreter.watched.remove(alone)
        catalogue = self.tree.catalogue or self.tree
        bases = [*_parts(catalogue, site.name), *_parts(catalogue, "trait")]
        bases = _parts(catalogue, "trait") if site.name == "trait" else [head, *bases]
        if self.tree.package and site.name != "trait":
            bases = [*_parts(self.tree, site.name), *_parts(self.tree, "trait"), *bases]
        lines = [
            f"from {home} import {name} as _{i}\n" for i, (home, name) in enumerate(bases or [head])
        ]
        lines.append(f"class {head[1]}({', '.join(f'_{i}' for i in range(len(lines)))}): ...\n")
        joined = PurePosixPath(site.folder, "__joined__.py")
        self.tree.assume(joined, "".join(lines).encode())
        return self._class(_module_at(joined), head[1])

    def _resolved(self, op: str) -> Iterator[tuple[Verdict, Value]]:
        for site, holder in self._holders(op):
            yield from self._found(Verdict(op, site.name), holder)

    def _found(self, plain: Verdict, holder: Holder) -> Iterator[tuple[Verdict, Value]]:
        name, site = plain.method or plain.op, self.sites[plain.site]
        found = self.interpreter.find(holder, name)
        if isinstance(holder, Instance) and holder.of.is_open:
            found -= ABSENT.alone
        for function in sorted(found, key=lambda each: _place(each) or ("", 0)):
            elsewhere = None if self._is_piece(site, name, function) else _place(function)
            yield replace(plain, elsewhere=elsewhere), function

    def _is_piece(self, site: Site, op: str, value: Value) -> bool:
        """The trait's method counts too: it stands where a composite has no kernel."""
        homes = (site, self.sites["trait"]) if site.assembly else (self.sites["api"],)
        if (function := function_of(value)) is None:
            return False
        # So does a wrapper that has the piece in its closure, as one from a decorator has.
        around = function.scope.names.values() if function.scope.parent else ()
        wrapped = filter(None, map(function_of, union(around)))
        return any(
            each.name == op and _is_at(home, each)
            for each in (function, *wrapped)
            for home in homes
        )

    def is_overridden(self, op: str) -> bool:
        return any(verdict.elsewhere for verdict, _ in self._resolved(op))

    def verdicts(self, op: str) -> Iterator[Verdict]:
        """Those that have something to say, whether or not their sites apply to the op."""
        for plain, function in self._resolved(op):
            if (verdict := self._judged(plain, function)) != replace(plain, elsewhere=None):
                yield verdict

    def _judged(self, verdict: Verdict, function: Value) -> Verdict:
        if function is ABSENT:
            return replace(verdict, failure="is deleted")
        if isinstance(function, Constant):
            return replace(verdict, failure=f"is set to {function.value!r}")
        if isinstance(function, Descriptor):
            return replace(verdict, failure=f"is a {function.form}")
        if one(External("abc.abstractmethod")) in _decorators(function):
            return replace(verdict, failure="is abstract")
        arguments, stages = (
            self._arguments(verdict.method or verdict.op, function),
            _stages(function),
        )
        wrapping = (_decorators(function), len(arguments.positional))
        try:
            # A decorator's own work would hide that what it wraps does none.
            callables = stages[-1:] if wrapping in self._harmless else stages
            results = [self.interpreter.call(one(each), arguments) for each in callables]
        except NoReturnError as error:
            return replace(verdict, failure=str(error))
        if any(all(map(_is_no_tensor, hosting.flattened(each))) for each in results):
            return replace(verdict, failure="returns no tensor", is_empty=True)
        assessed = self._assess(verdict, function, results)
        if assessed == verdict:
            self._harmless.add(wrapping)
        return assessed


def _parts(tree: Tree, layer: str) -> list[tuple[str, str]]:
    """The module and the class of each category that a layer's folder has."""
    site = sites_of(tree)[layer]
    found = sorted(path.stem for path in tree.root.glob(str(site.path("*"))))
    return [
        (site.module(category), site.class_for(category))
        for category in found
        if category.isidentifier()
        and f"class {site.class_for(category)}".encode() in (tree.read(site.path(category)) or b"")
    ]


def _module_at(path: PurePosixPath) -> str:
    return ".".join(path.with_suffix("").parts)


def _is_at(site: Site, function: Function) -> bool:
    """In any category, as its op may be about to move."""
    path = function.scope.module.path
    category = path.rpartition("/")[2].removesuffix(".py")
    if site.suffix and (not function.owner or function.owner.node.name != site.class_for(category)):
        return False
    return path == str(site.path(category))


def _place(value: Value) -> tuple[str, int] | None:
    function = function_of(value)
    return (function.scope.module.path, function.node.lineno) if function else None


def _stages(value: Value) -> list[Value]:
    """The function with all of its decorators, with one fewer, and so on."""
    if isinstance(value, Partial):
        return [Partial(each, value.given) for each in _stages(value.function)]
    return [value, *(_stages(value.inner) if isinstance(value, Decorated) else ())]


def _decorators(value: Value) -> tuple[Values, ...]:
    if isinstance(value, Partial):
        return _decorators(value.function)
    return (value.decorator, *_decorators(value.inner)) if isinstance(value, Decorated) else ()


def _is_no_tensor(value: Value) -> bool:
    if isinstance(value, External):
        return value.path.startswith("builtins.")
    return type(value) in (Constant, Class, Module) or function_of(value) is not None


class _ApiInterpreter(Interpreter):
    """Each op's function is followed once, whichever other op calls it."""

    tensor = ANYTHING
    trait: Class | None = None

    def attribute(self, holder: Value, name: str, scope: Scope, node: ast.AST) -> Values:
        """Any backend may be behind a tensor, so an op can count on the trait's methods alone."""
        if holder is _BACKEND and self.trait:
            super().attribute(Instance(self.trait), name, scope, node)
            return ANYTHING
        if name == "backend" and holder in self.tensor and API_OPS.match(scope.module.path):
            return _BACKEND.alone if holder is not UNKNOWN else ANYTHING
        return super().attribute(holder, name, scope, node)

    def usual(self, function: Function | None) -> Arguments:
        """A function may have several forms, so only a tensor in the first place is certain."""
        first = function.node.args.args[:1] if function else []
        if first and _annotation(first[0]).startswith("Tensor["):
            return Arguments((self.tensor,), spread=ANYTHING)
        return Arguments(spread=ANYTHING)

    def call_one(self, function: Value, arguments: Arguments) -> Values:
        if type(function) is Function and API_OPS.match(function.scope.module.path):
            is_op = function.name in self.files.tree.callable_names()
            if is_op and bound_parameters(function.node.args, arguments) is not None:
                arguments = self.usual(function)
        return super().call_one(function, arguments)


class Api(Layer):
    interpreter: _ApiInterpreter

    def __init__(self, files: Files) -> None:
        super().__init__(_ApiInterpreter(files), sites_of(files.tree)["api"].folder)
        self.package = self.interpreter.load(PACKAGE)
        self.interpreter.trait = self._assembly(self.sites["trait"])
        self.tensor = self._class(_module_at(TENSOR), "Tensor")
        if self.tensor:
            self.interpreter.tensor = one(Instance(self.tensor))

    def _holders(self, op: str) -> Iterator[tuple[Site, Holder]]:
        holders: dict[str, Holder | None] = {
            name: self.interpreter.load(self.sites[name].module(self.tree.category_of(op) or ""))
            for name in ("api", "functional")
        }
        if not op.startswith("_") and not self.tree.package:
            holders |= {"method": self.tensor, "export": self.package}
        return ((self.sites[name], holder) for name, holder in holders.items() if holder)

    def _arguments(self, op: str, function: Value) -> Arguments:
        return self.interpreter.usual(function_of(function))


class _Assembled(Layer):
    """A class that is put together from its categories."""

    def __init__(self, interpreter: Interpreter, site: Site) -> None:
        assert site.assembly is not None
        own = site.folder if interpreter.files.tree.package else f"{site.assembly.path.parent}/"
        super().__init__(interpreter, own)
        self.site = site
        made = self._assembly(site)
        self.instance = made and Instance(made)
        if self.instance:
            interpreter.setting_up = True
            with contextlib.suppress(NoReturnError):  # as it may where there is no device
                start = interpreter.find(self.instance, "__init__")
                interpreter.call(start, Arguments(spread=ANYTHING))
            interpreter.setting_up = False

    def _parameters(self, op: str) -> list[ast.arg] | None:
        """Those of the op's method in the trait, if it has one."""
        category, trait = self.tree.category_of(op) or "", self.sites["trait"]
        file = self.interpreter.files.outline(trait.path(category))
        match file and file.owned(trait.slots(category)[-1]).get(op):
            case [*_, Span(node=ast.FunctionDef(args=arguments))]:
                return arguments.args[1:]
        return None

    def _holders(self, op: str) -> Iterator[tuple[Site, Holder]]:
        if self.instance and self._parameters(op) is not None:
            yield self.site, self.instance

    def _arguments(self, op: str, function: Value) -> Arguments:
        return Arguments(tuple(map(self._argument, self._parameters(op) or ())))

    @abstractmethod
    def _argument(self, parameter: ast.arg) -> Values: ...


@lru_cache(maxsize=2048)
def _annotation(parameter: ast.arg) -> str:
    return ast.unparse(parameter.annotation) if parameter.annotation else ""


def _tensors_in(parameter: ast.arg, primitive: str = "P") -> str:
    """`P` for a tensor, `[P` for a list of them, and nothing for an attribute."""
    found = re.search(rf"(\[?)\b{re.escape(primitive)}\b", _annotation(parameter))
    return f"{found[1]}P" if found else ""


class Rules(_Assembled):
    def __init__(self, files: Files, site: Site) -> None:
        interpreter = RuleInterpreter(files)
        interpreter.load(PACKAGE)
        super().__init__(interpreter, site)
        if tensor := self._class(_module_at(TENSOR), "Tensor"):
            interpreter.tensor = one(Instance(tensor))

    def _argument(self, parameter: ast.arg) -> Values:
        return one(Tracking(one(parameter.arg))) if _tensors_in(parameter) else ANYTHING

    def _assess(self, verdict: Verdict, function: Value, results: list[Values]) -> Verdict:
        inputs = [p.arg for p in self._parameters(verdict.op) or () if _tensors_in(p)]
        lacking = {name for each in results for name in left_out(function, each, inputs)}
        needed = self.tree.named(verdict.op).differentiable_inputs if lacking else ()
        return replace(verdict, left_out=[p.name for p in needed if p.name in lacking])


class Kernels(_Assembled):
    def __init__(self, files: Files, site: Site) -> None:
        super().__init__(interpreter := hosting.KernelInterpreter(files, site.name), site)
        if self.instance:
            interpreter.adopt(self.instance)
        self._generated: dict[str, ast.arguments] = {}  # by method

    def _resolved(self, op: str) -> Iterator[tuple[Verdict, Value]]:
        """Also the methods of generated kernels. The trait has none, so the piece says which."""
        yield from super()._resolved(op)
        category = self.tree.category_of(op) or ""
        file = self.interpreter.files.outline(self.site.path(category))
        if not (self.instance and file and f"def {op}__" in file.text):
            return
        for span in file.owned(self.site.slots(category)[-1]).get(op, ()):
            if isinstance(node := span.node, ast.FunctionDef) and node.name != op:
                self._generated[node.name] = node.args
                yield from self._found(Verdict(op, self.site.name, method=node.name), self.instance)

    def _arguments(self, op: str, function: Value) -> Arguments:
        if (given := self._generated.get(op)) is None:
            return super()._arguments(op, function)
        primitive = self.tree.backends[self.site.name].primitive
        values = tuple(self._argument(parameter, primitive) for parameter in given.args[1:])
        return Arguments(values, spread=hosting.INPUT.alone) if given.vararg else Arguments(values)

    def _argument(self, parameter: ast.arg, primitive: str = "P") -> Values:
        marks = {"": hosting.PLAIN, "P": hosting.INPUT, "[P": hosting.INPUTS}
        return marks[_tensors_in(parameter, primitive)].alone

    def _assess(self, verdict: Verdict, function: Value, results: list[Values]) -> Verdict:
        found = filter(
            None, (hosting.borrowing(verdict.method or verdict.op, each) for each in results)
        )
        return replace(verdict, borrowing=max(found, key=lambda each: each.always, default=None))


def layer_groups(files: Files) -> list[list[Site]]:
    """The sites that have a layer, with those together that read the same files."""
    sites = sites_of(files.tree)
    return [[sites["api"], sites["autodiff"]], *([sites[name]] for name in files.tree.backends)]


def layer_at(files: Files, site: Site) -> Layer:
    if site.name == "api":
        return Api(files)
    return Kernels(files, site) if site.is_backend else Rules(files, site)

"""Whether a kernel's result is its backend's own work, or comes from the host or another backend."""

from __future__ import annotations

import ast
import contextlib
import re
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from opgen.check.flow.interpreter import Interpreter
from opgen.check.flow.statements import NONE
from opgen.check.flow.values import (
    ANYTHING,
    Arguments,
    Constant,
    External,
    Instance,
    Items,
    Mark,
    NoReturnError,
    Scope,
    Value,
    Values,
    function_of,
    one,
    union,
)
from opgen.pieces.piece import Files

INPUT = Mark("a tensor that the kernel was given")
INPUTS = Mark("a list of those")
PLAIN = Mark("a number, a shape or an array that is filled with a number")
BLANK = Mark("a new array that nothing has been written into")
COPIED = Mark("an input, copied to the host")
HOSTED = Mark("computed from such a copy")
UPLOADED = Mark("computed on the host, and copied from there")

# As the trait, the backends' runtimes and the array libraries name them.
_DOWNLOADS = ("to_host", "download", "numpy", "asnumpy", "cpu", "tolist")
_UPLOADS = ("from_host", "upload", "from_numpy")
_COPIES = {*_DOWNLOADS, *_UPLOADS}
_FACTS = {f".{name}" for name in ("shape", "dtype", "ndim", "size", "device")}
_SAME_VALUES = (".detach", ".contiguous", ".flatten", ".ravel")
_RESHAPES = (".reshape", ".squeeze", ".astype")
_NUMBERS = re.compile(r"builtins\.(int|float|bool|len)")
_BLANKS = re.compile(r"numpy\.(empty|zeros|ones)")
_FILLS = re.compile(r"numpy\.(array|asarray|full)|(builtins|math)\.(?!print)[a-z]\w*")
_BACKEND = re.compile(r"\w+/backends/(\w+)/")


class Borrowed(Struct, frozen=True):
    """Another backend; with `op`, its kernel or that kernel's result."""

    lender: str
    op: str = ""
    reworked: bool = False


class _Method(Struct, frozen=True):
    """Of a value whose class is not known."""

    name: str
    receiver: Value


class _OtherOp(Struct, frozen=True):
    """As in `self.cumsum`. Where that op computes is for its own spec to say."""

    kernels: Values


class Borrowing(NamedTuple):
    lender: str  # a backend with the same storage; none for the host
    always: bool


def borrowing(op: str, results: Values) -> Borrowing | None:
    """To leave some arguments to a backend with the same storage copies nothing, so that is free."""
    worked = {v for v in flattened(results) if v is not INPUT and type(v) is not Constant}
    if hosted := worked & {COPIED, HOSTED, UPLOADED}:
        return Borrowing("", hosted == worked)
    lent = [v for v in worked if type(v) is Borrowed and (v.op == op or not v.reworked)]
    return (
        Borrowing(min(v.lender for v in lent), True) if lent and len(lent) == len(worked) else None
    )


def flattened(values: Values) -> Values:
    for each in values:
        if type(each) is Items:
            values = (values - {each}) | flattened(union(each.items))
    return values


class KernelInterpreter(Interpreter):
    def __init__(self, files: Files, backend: str) -> None:
        super().__init__(files)
        self.backend = backend
        self.instance: Values = ANYTHING
        self.keeps_on_host = True  # so that it has nothing to copy
        self._derivations: dict[tuple[Values, str], Values] = {}

    def adopt(self, instance: Instance) -> None:
        self.instance = one(instance)
        with contextlib.suppress(NoReturnError):
            to_host = self.find(instance, "to_host")
            if all(map(function_of, to_host)):
                # The trait's own, which only a tree without storage has, gives None.
                copy = self.call(to_host, Arguments((INPUT.alone,)))
                self.keeps_on_host = copy in (INPUT.alone, NONE)
        self._results.clear()

    def attribute(self, holder: Value, name: str, scope: Scope, node: ast.AST) -> Values:
        found = super().attribute(holder, name, scope, node)
        is_op = holder in self.instance and name in self.files.tree.callable_names()
        return one(_OtherOp(found)) if is_op and not self.setting_up else found

    def kept(self, node: ast.expr, scope: Scope) -> Values:
        values = super().kept(node, scope)
        return (values - BLANK.alone) | ANYTHING if BLANK in values else values

    def derived(self, parts: Values, how: str = "") -> Values:
        if (key := (parts, how)) not in self._derivations:
            self._derivations[key] = self._derived(flattened(parts), how)
        return self._derivations[key]

    def _derived(self, parts: Values, how: str) -> Values:
        if how in ("[]", "[0]") and parts == INPUTS.alone:
            return INPUT.alone
        if how in _FACTS:
            return PLAIN.alone
        if how[1:] in ("item", *_COPIES) or how in _SAME_VALUES:
            return frozenset(_Method(how[1:], each) for each in parts)
        if parts == COPIED.alone and (how in _RESHAPES or how == ".flat"):
            return parts if how == ".flat" else one(_Method(how[1:], COPIED))
        if HOSTED in parts or (COPIED in parts and how != "[0]"):
            return HOSTED.alone
        borrowed = frozenset(
            replace(each, reworked=True) if each.op else replace(each, op=how[1:] or "?")
            for each in parts
            if type(each) is Borrowed
        )
        if how and borrowed:
            return borrowed
        if how[:1] == "." and UPLOADED in parts:
            return UPLOADED.alone
        plain = all(
            each in (PLAIN, BLANK, COPIED) or type(each) in (Constant, External) for each in parts
        )
        return PLAIN.alone if plain else ANYTHING

    def call_one(self, function: Value, arguments: Arguments) -> Values:
        if function is UPLOADED:  # a method of such an array
            return HOSTED.alone if HOSTED in arguments.every else UPLOADED.alone
        if type(function) is Borrowed:
            return one(function)
        if type(function) is _OtherOp:
            results = self.call(function.kernels, arguments)
            if (found := borrowing("", results)) is None or found.lender:
                return results
            return UPLOADED.alone if found.always else ANYTHING
        if type(function) is _Method:
            return self._call_method(function, arguments)
        if (defined := function_of(function)) is None:
            return super().call_one(function, arguments)
        name, path = defined.name, defined.scope.module.path
        if name in _COPIES and (moved := self._moved(name, arguments.every)) is not None:
            return moved
        if name == "scalar_array" and HOSTED not in arguments.every:
            return PLAIN.alone
        if (name, path) == ("on_host", "framework/backends/on_host.py"):
            return one(Borrowed("numpy", "?")) if self.keeps_on_host else HOSTED.alone
        if (name, path) == ("get_backend", "framework/trait/registry.py"):
            names = {each.value if type(each) is Constant else "other" for each in arguments.every}
            lenders = (one(Borrowed(str(each))) for each in names - {self.backend})
            return union(lenders) or (self.instance if names else one(Borrowed("default")))
        home = _BACKEND.match(path)
        if home and home[1] != self.backend and home[1] in self.files.tree.backends:
            if defined.owner and name in self.files.tree.callable_names():
                return one(Borrowed(home[1], name))
        return super().call_one(function, arguments)

    def _call_method(self, method: _Method, arguments: Arguments) -> Values:
        receiver = one(method.receiver)
        if method.name == "item":
            return HOSTED.alone if method.receiver is HOSTED else PLAIN.alone
        if f".{method.name}" in (*_SAME_VALUES, *_RESHAPES):
            return receiver if receiver & {INPUT, COPIED} else self.derived(receiver, ".copy")
        given = arguments.every if arguments.positional else receiver
        return self._moved(method.name, given) or self.derived(given, "()")

    def call_external(self, path: str, arguments: Arguments) -> Values:
        given = flattened(arguments.every)
        if (moved := self._moved(path.rpartition(".")[2], given)) is not None:
            return moved
        if _NUMBERS.fullmatch(path):
            return HOSTED.alone if HOSTED in given and path != "builtins.len" else PLAIN.alone
        if path in ("numpy.array", "numpy.asarray") and INPUT in given and not self.keeps_on_host:
            return COPIED.alone
        if _BLANKS.fullmatch(path):
            return BLANK.alone
        contents = (
            union(arguments.positional[path == "numpy.full" :][:1]) if "numpy" in path else given
        )
        if _FILLS.fullmatch(path) and self.derived(contents | arguments.spread) == PLAIN.alone:
            return PLAIN.alone
        return super().call_external(path, arguments)

    def _moved(self, name: str, given: Values) -> Values | None:
        """The result of a copy to or from the host, if the name is that of one."""
        if self.keeps_on_host or name not in _COPIES:
            return None
        if HOSTED in given or any(type(each) is Borrowed for each in given):
            return HOSTED.alone
        if name in _DOWNLOADS:
            return COPIED.alone if given & {INPUT, COPIED} else ANYTHING
        if COPIED in given:
            return HOSTED.alone
        return ANYTHING if self.derived(given - self.instance) == PLAIN.alone else UPLOADED.alone

"""Writing a graph of primitives in a backend's own words, whatever its language."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from opgen.backends import BackendConfig, Literals, ScalarType
from opgen.errors import OpgenError
from opgen.formula import graph as g
from opgen.formula.analysis import Part
from opgen.formula.build import Builder
from opgen.formula.graph import Call, Constant, Convert, Input, Plain, Tensor, Type
from opgen.formula.printing import needs_anchor
from opgen.formula.schedule import Names, describe_plain, schedule
from opgen.spec.signature import BOOL, FLOAT

# Only the precedence that Python and the languages like C agree on is relied on.
_LOOSE, _SUM, _PRODUCT, _SIGN, _ATOM = range(5)
_INFIX = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT}
_LONGEST_LAMBDA = 40
_DEEPEST_TERM = 4  # drivers cancel terms that are near each other, and a sum may have thousands
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


class MissingSpellingError(Exception):
    def __init__(self, primitive: str) -> None:
        super().__init__(primitive)
        self.primitive = primitive


class Text(NamedTuple):
    code: str
    tightness: int = _ATOM


@dataclass(frozen=True)
class ScalarFunction:
    parameters: tuple[tuple[str, str], ...]  # each with its annotation
    returns: str
    lines: tuple[tuple[str, str], ...]  # each name with its value
    result: str
    inputs: tuple[str, ...]
    # What the method passes after the inputs, as Python.
    numbers: tuple[str, ...]
    native: str = ""  # the name under which the backend has it already

    @property
    def is_long(self) -> bool:
        return bool(self.lines) or len(self.result) > _LONGEST_LAMBDA

    @property
    def as_value(self) -> str:
        """A short function as a Python expression: a lambda, or the one function that it calls."""
        arguments = ", ".join(self.inputs)
        callee = self.result.removesuffix(f"({arguments})")
        return (
            callee
            if re.fullmatch(r"[\w.]+", callee) and callee != self.result
            else f"lambda {arguments}: {self.result}"
        )


@cache
def _shape_of(pattern: str) -> tuple[int, tuple[int, ...]]:
    """How tightly a pattern binds, and how tightly each of its operands must."""
    places = list(re.finditer(r"\{\w+\}", pattern))
    if infix := re.fullmatch(r"\{\w+\} (\S+) \{\w+\}", pattern):
        if infix[1] in _INFIX:
            return _INFIX[infix[1]], (_INFIX[infix[1]], _INFIX[infix[1]] + 1)
        return _LOOSE, (_SUM, _SUM) if infix[1] in _COMPARISONS else (_ATOM, _ATOM)
    if re.fullmatch(r"-\{\w+\}", pattern):
        return _SIGN, (_ATOM,)
    needs = tuple(
        _LOOSE
        if pattern[: place.start()].endswith(("(", ", ")) and pattern[place.end() :][:1] in ",)"
        else _ATOM
        for place in places
    )
    flat = pattern
    while (shorter := re.sub(r"\([^()]*\)", "", flat)) != flat:
        flat = shorter
    return _ATOM if re.fullmatch(r"([\w.{}]|::)*(<[\w{}, ]+>)?", flat) else _LOOSE, needs


def fill(pattern: str, **operands: Text) -> Text:
    if pattern.strip("{}") in operands:
        return operands[pattern.strip("{}")]
    tightness, needs = _shape_of(pattern)
    remaining = iter(needs)

    def operand(place: re.Match[str]) -> str:
        text = operands[place[0][1:-1]]
        return text.code if text.tightness >= next(remaining) else f"({text.code})"

    return Text(re.sub(r"\{\w+\}", operand, pattern), tightness)


def as_tuple(items: Sequence[str]) -> str:
    return ", ".join(items) + "," * (len(items) == 1)


def _python_text(code: str) -> Text:
    match ast.parse(code, mode="eval").body:
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            return Text(code, _SUM)
        case ast.BinOp(op=ast.Mult() | ast.Div() | ast.FloorDiv() | ast.Mod()):
            return Text(code, _PRODUCT)
        case ast.UnaryOp(op=ast.USub()) | ast.BinOp(op=ast.Pow()):
            return Text(code, _SIGN)
        case ast.Name() | ast.Constant() | ast.Call() | ast.Attribute() | ast.Subscript():
            return Text(code)
    return Text(code, _LOOSE)


def _literal(value: float, kind: str, words: Literals) -> Text:
    if kind == BOOL:
        return Text(words.true if value else words.false)
    if kind != FLOAT:
        digits = str(abs(int(value)))
    elif math.isfinite(value):
        digits = repr(abs(float(value)))
    else:
        digits = words.nan if math.isnan(value) else words.inf
    return Text(f"-{digits}", _SIGN) if math.copysign(1, value) < 0 else Text(digits)


class Speller:
    """Spells one part. `python` gives the Python for a plain value in the kernel's method."""

    def __init__(
        self,
        config: BackendConfig,
        builder: Builder,
        part: Part,
        python: Callable[[Plain], str],
        names: Names,
        loose: Container[Tensor] = (),
    ) -> None:
        self.loose = loose
        self.config = config
        self.builder = builder
        self.part = part
        self.python = python
        self.names = names
        self.standalone = bool(config.scalars.witness)
        self.passed: dict[object, tuple[str, str, str]] = {}  # name, annotation, argument
        self.type_locals: dict[str, tuple[str, str]] = {}
        self.named: dict[Tensor, str] = {}
        self.renamed: dict[str, str] = {}
        self.definitions: dict[Tensor, Tensor] = {}  # the values of a loop kernel's variables

    def spell(self) -> ScalarFunction:
        root, roots = self.part.result, self.part.results
        self.named = schedule(self.builder, roots, self.names, {}, self._uses)
        lines = [(name, self._define(node).code) for node, name in self.named.items()]
        results = [self._result(each).code for each in roots]
        inputs = [(self._own(x.name), self._annotation(x.type)) for x in self.part.inputs]
        if self.standalone:
            self._carrier(root.type)
        return ScalarFunction(
            parameters=(*inputs, *((name, kind) for name, kind, _ in self.passed.values())),
            returns=self._annotation(root.type),
            lines=(*self.type_locals.values(), *lines),
            result=as_tuple(results)
            if self.builder.op.gives_tuple and not self.standalone
            else results[0],
            inputs=tuple(name for name, _ in inputs),
            numbers=tuple(argument for _, _, argument in self.passed.values()),
        )

    def _result(self, root: Tensor) -> Text:
        if isinstance(root, Constant):
            return self._typed(root)
        return self._refer(root) if root in self.named else self._define(root, last=True)

    def _pattern(self, node: Call) -> str:
        if node.op not in self.config.primitives:
            raise MissingSpellingError(node.op)
        faster = self.config.rows.loose if self.config.rows and node in self.loose else {}
        return faster.get(node.op) or self.config.primitives[node.op]

    def _uses(self, node: Tensor) -> Iterable[Tensor]:
        """An operand that a spelling repeats must have a name, or it would be computed twice."""
        if not isinstance(node, Call):
            return g.operands(node)
        pattern, names = self._pattern(node), self.builder.find(node.op).signature.by_name
        pairs = zip(names, g.operands(node), strict=True)
        return [operand for name, operand in pairs for _ in range(pattern.count(f"{{{name}}}"))]

    def _scalar_type(self, of: Type) -> ScalarType:
        return self.config.types.get(of.label) or self.config.types[of.kind]

    def _annotation(self, of: Type) -> str:
        return self._scalar_type(of).annotation

    def _own(self, argument: str) -> str:
        """What the scalar function calls one of the op's arguments."""
        if argument in self.config.scalars.keywords and argument not in self.renamed:
            self.renamed[argument] = self.names.fresh(f"{argument}_")
        return self.renamed.get(argument, argument)

    def _carrier(self, of: Type) -> tuple[str, str] | None:
        """The name and annotation of a value that has this type, passed in if need be."""
        own = next((x for x in self.part.inputs if x.type.kind == of.kind), None)
        anchor = own or self.builder.anchor(of.kind)
        if anchor is None:
            return None
        carrier = self._own(anchor.name), self._annotation(own.type if own else of)
        if not own and self.standalone:
            witness = fill(self.config.scalars.witness, input=Text(anchor.name)).code
            self.passed[anchor] = (*carrier, witness)
        return carrier

    def _type(self, of: Type) -> Text:
        scalar_type, carrier = self._scalar_type(of), self._carrier(of)
        if carrier is None:
            return Text(scalar_type.default)
        name, annotation = carrier
        code = fill(self.config.scalars.type_of, input=Text(name), annotation=Text(annotation)).code
        if not scalar_type.local:
            return Text(code)
        if name not in self.type_locals:
            self.type_locals[name] = (self.names.fresh(scalar_type.local), code)
        return Text(self.type_locals[name][0])

    def _constant(self, node: Constant, pattern: str) -> Text:
        value = node.plain
        if self.standalone and not value.known:
            if node not in self.passed:
                arguments = self.builder.op.signature.by_name.keys() | {"count"}
                taken = {name for name, _, _ in self.passed.values()}
                bare = value.code in arguments and self._own(value.code) not in taken
                name = (
                    self._own(value.code)
                    if bare
                    else self.names.fresh(*describe_plain(self.builder, value, arguments))
                )
                self.passed[node] = (name, self._annotation(node.type), self.python(value))
                self._carrier(node.type)
            return Text(self.passed[node][0])
        pattern = self.config.types[node.type.kind].constant or pattern
        if words := self.config.scalars.literals:
            text = _literal(value.known[0], node.type.kind, words)
        else:
            # Compiled code gives `**` on ints another meaning than Python does.
            exact = g.literal(value.known[0]) if value.known and "**" in value.code else value
            text = _python_text(self.python(exact))
        return (
            fill(pattern, value=text, type=self._type(node.type)) if "{type}" in pattern else text
        )

    def _typed(self, node: Constant) -> Text:
        return self._constant(node, self.config.scalars.convert)

    def _refer(self, node: Tensor) -> Text:
        return Text(self.named[node]) if node in self.named else self._define(node)

    def _needs_fence(self, node: Call, position: int) -> bool:
        first, arg = g.operands(node)[0], g.operands(node)[position]
        if arg.type.kind != FLOAT:
            return False
        if position and (sign := self._sign(node)):
            return not self._terms(first, 1).isdisjoint(self._terms(arg, -sign))
        is_chained = isinstance(arg, Call) and arg.op == node.op
        return is_chained and node.op in self.config.scalars.ordered

    def _sign(self, node: Tensor) -> int:
        """That of the second term of a sum or a difference. Otherwise 0."""
        return {"Add": 1, "Sub": -1}.get(self.builder.symbol(node) or "", 0)

    def _terms(
        self, node: Tensor, sign: int, depth: int = _DEEPEST_TERM
    ) -> set[tuple[Tensor, int]]:
        """It and what is added up in it, each with its sign."""
        node = self.definitions.get(node, node)
        found: set[tuple[Tensor, int]] = set() if isinstance(node, Constant) else {(node, sign)}
        if depth and (second := self._sign(node)):
            for term, own in zip(g.operands(node), (1, second), strict=True):
                found |= self._terms(term, sign * own, depth - 1)
        return found

    def _define(self, node: Tensor, last: bool = False) -> Text:
        if isinstance(node, Input):
            return Text(self._own(node.name))
        if isinstance(node, Constant):
            return self._constant(node, self.config.scalars.constant)
        if isinstance(node, Convert):
            value = self._refer(node.value)
            if cast := self.config.scalars.cast:
                source = self._type(node.value.type)
                return fill(cast, value=value, source=source, type=self._type(node.type))
            pattern = self.config.types[node.type.kind].cast or self.config.scalars.convert
            return fill(pattern, value=value, type=self._type(node.type))
        assert isinstance(node, Call)
        operands = {}
        if "{type}" in self._pattern(node):
            operands["type"] = self._type(g.operands(node)[-1].type)
        names = self.builder.find(node.op).signature.by_name
        for position, (name, arg) in enumerate(zip(names, g.operands(node), strict=True)):
            alone = isinstance(arg, Constant) and needs_anchor(node, position)
            operands[name] = (
                self._typed(arg) if isinstance(arg, Constant) and alone else self._refer(arg)
            )
            if self.config.scalars.fence and self._needs_fence(node, position):
                operands[name] = fill(self.config.scalars.fence, value=operands[name])
        try:
            text = fill(self._pattern(node), **operands)
        except KeyError as error:
            raise OpgenError(
                f"a backend.toml spells {node.op} with {{{error.args[0]}}}, but its parameters are "
                f"{', '.join(names)}. Use those."
            ) from None
        # Storing the last value narrows it anyway.
        narrow = self.config.types[node.type.kind].narrow
        return fill(narrow, value=text, type=self._type(node.type)) if narrow and not last else text

"""A body's expressions, which mean what they do in Python. Loads and checks become statements."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from opgen.errors import suggestion
from opgen.formula import graph as g
from opgen.formula.elaborate import Elaborator, operate_on_plain
from opgen.formula.graph import WEAK, Input, Node, Plain, Tensor
from opgen.formula.schedule import describe_plain
from opgen.formula.unroll import Items, Value, is_sequence, one, several
from opgen.formula.values import MisuseError
from opgen.loops import ir
from opgen.loops.building import TYPES, LoopBuilder
from opgen.loops.facts import Facts, Prover
from opgen.spec.code import names_in
from opgen.spec.op import Op
from opgen.spec.signature import BOOL, FLOAT, FLOATS, INT, INTS, KINDS, TensorType

Scope: TypeAlias = Any  # by name: a Value, a Whole, a Cell, a helper, or the error of using it
_KINDS_OF_ATTRIBUTES = {
    "int": INT,
    INTS: INT,
    "float": FLOAT,
    FLOATS: FLOAT,
    "Scalar": FLOAT,
    "bool": BOOL,
}


@dataclass(frozen=True)
class Whole:
    """An array as the body sees it."""

    array: ir.Array
    sizes: ir.Index
    before: ir.Index = ()  # the item of the batch
    is_given: Tensor | None = None  # for an optional input


@dataclass
class Cell:
    """A name that a loop carries, or that branches assign. Its kind is the widest that it is given."""

    name: str
    key: object
    array: ir.Array | None = None


class WiderKindError(Exception):
    """The body must be read again, now that a cell is known to need a wider kind."""


@dataclass
class _Place:
    facts: Facts
    statements: list[ir.Statement] = field(default_factory=list)
    elements: dict[tuple[ir.Array, ir.Index], Input] = field(default_factory=dict)  # of inputs
    assumed: tuple[tuple[Tensor, bool], ...] = ()


def widest(*kinds: str) -> str:
    return min(kinds, key=KINDS.index)


class LoopExpressions(Elaborator):
    remedy = "docs/loops.md says what a body may have."
    builder: LoopBuilder

    def __init__(self, builder: LoopBuilder, kinds: dict[object, str]) -> None:
        super().__init__(builder, lower=False)
        self.kinds = kinds
        self.place = _Place(Prover(builder).start())
        self.make = builder.make

    def emit(self, *statements: ir.Statement) -> None:
        for each in statements:
            self.place.statements.append(each)
            self.place.facts = self.place.facts.after(each)
            if isinstance(each, ir.Let | ir.Load):
                self.builder.noted(each)

    @contextmanager
    def nested(self, facts: Facts | None = None) -> Iterator[list[ir.Statement]]:
        outer = self.place
        self.place = _Place(facts or outer.facts, [], dict(outer.elements), outer.assumed)
        try:
            yield self.place.statements
        finally:
            self.place = outer

    @contextmanager
    def branch(self, condition: Tensor, holds: bool) -> Iterator[list[ir.Statement]]:
        with self.nested(self.place.facts.assuming(condition, holds)) as statements:
            self.place.assumed += ((self.place.facts.expand(condition), holds),)
            yield statements

    def check(self, condition: Tensor, error: str, message: str) -> None:
        if not self.place.facts.holds(condition):
            self.emit(ir.Check(condition, error, message))

    def named(self, name: str, value: Tensor) -> Tensor:
        if isinstance(value, Input | g.Constant) or self.builder.is_fixed(value):
            return value
        variable = self.builder.variable(name, value.type.kind)
        self.emit(ir.Let(variable, value))
        return variable

    def load(self, array: ir.Array, index: ir.Index = ()) -> Input:
        if (array, index) in self.place.elements:
            return self.place.elements[array, index]
        variable = self.builder.variable(f"{array.name}_{'value' if index else 'now'}", array.kind)
        self.emit(ir.Load(variable, array, index))
        if array.role == "input":
            self.place.elements[array, index] = variable
        return variable

    def store(self, cell: Cell, value: Tensor, how: ir.How = "set") -> None:
        if cell.array is None:
            cell.array = self.builder.cell(cell.name, self.kinds.get(cell.key, value.type.kind))
        if (kind := widest(cell.array.kind, value.type.kind)) != cell.array.kind:
            self.kinds[cell.key] = kind
            raise WiderKindError
        self.emit(ir.Store(cell.array, (), self.as_kind(value, kind), how))

    def scalar(self, value: Value) -> Tensor:
        if is_sequence(value):
            raise MisuseError("these are several values, where one is needed.")
        node = one(value)
        if not isinstance(node, Plain):
            return self.as_kind(node, node.type.kind)
        if node.known:
            kind = g.literal(node.known[0]).kind
            if kind is None:
                raise MisuseError(f"{node.code} is no number.")
            return g.constant(node, TYPES[kind])
        by_name = self.builder.op.signature.by_name
        used = [by_name[x] for x in names_in(node.syntax) if x in by_name]
        declared = {_KINDS_OF_ATTRIBUTES.get(getattr(x.type, "only", None) or "") for x in used}
        kind = node.kind or (declared.pop() if len(declared) == 1 else None)
        if kind is None or (
            isinstance(node.syntax, ast.Name) and used[0].attribute.only in (INTS, FLOATS)
        ):
            raise MisuseError(f"{node.code} is not sure to be one int, one float or one bool.")
        code, name = node.code, describe_plain(self.builder, node, by_name)[0]
        if isinstance(node.syntax, ast.Name):
            self._need(self._presence(code), code)
            code = f"0 if {code} is None else {code}"
        return self.builder.parameter(code, kind, name)

    def _presence(self, name: str) -> Tensor:
        return self.builder.parameter(f"{name} is not None", BOOL, f"has_{name}")

    def _need(self, flag: Tensor, name: str) -> None:
        def implies(condition: Tensor, holds: bool) -> bool:
            symbol, parts = self.builder.symbol(condition), g.operands(condition)
            if symbol in ("Invert", "BitAnd" if holds else "BitOr"):
                return any(implies(part, holds != (symbol == "Invert")) for part in parts)
            return holds and condition is flag

        if not any(implies(*each) for each in self.place.assumed):
            raise MisuseError(f"{name} may be None here. Test it: `if {name} is not None:`.")

    def as_kind(self, value: Tensor, kind: str) -> Tensor:
        if isinstance(value, g.Constant) and value.plain.known and value.type.kind != FLOAT:
            number = value.plain.known[0]
            return self.builder.literal(int(number) if isinstance(number, bool) else number, kind)
        if value.type.label == WEAK:
            value = self.builder.coerce(value, TYPES[value.type.kind], "this")
        if value.type.kind == kind:
            return value
        if kind == BOOL:
            return self.make("NotEq", value, 0)
        converted = g.convert(value, TYPES[kind])
        if kind == INT and value.type.kind == FLOAT and (code := self.builder.code(converted)):
            return self.builder.parameter(
                code, INT, "whole"
            )  # one value, for sizes and kernels alike
        return converted

    def number(self, node: ast.expr, scope: Scope) -> Tensor:
        value = self.evaluate(node, scope)
        try:
            return self.scalar(value)
        except MisuseError as error:
            error.node = error.node or node
            raise

    def whole_number(self, value: Value, node: ast.expr) -> Tensor:
        found = self.scalar(value)
        if found.type.kind == FLOAT:
            raise MisuseError("this is a float, where an int is needed. Use int(), or `//`.", node)
        return self.as_kind(found, INT)

    def condition(self, node: ast.expr, scope: Scope) -> Tensor:
        if not isinstance(node, ast.BoolOp):
            return self.as_kind(self.number(node, scope), BOOL)
        tests = [functools.partial(self.condition, part, scope) for part in node.values]
        return self._lazily(isinstance(node.op, ast.And), tests)

    def _lazily(self, is_and: bool, tests: Sequence[Callable[[], Tensor]]) -> Tensor:
        first, symbol = tests[0](), "BitAnd" if is_and else "BitOr"
        if not tests[1:] or first is self.builder.literal(not is_and, BOOL):
            return first
        with self.branch(first, is_and) as statements:
            rest = self._lazily(is_and, tests[1:])
        if statements:
            cell = self.builder.cell("holds", BOOL)
            sides = [(*statements, ir.Store(cell, (), rest)), ()]
            self.emit(ir.Declare(cell), ir.If(first, *sides[:: 1 if is_and else -1]))
            rest = self.load(cell)
        return self.make(symbol, first, rest)

    def array(self, node: ast.expr, scope: Scope) -> Whole | None:
        found = scope.get(node.id) if isinstance(node, ast.Name) else None
        return found if isinstance(found, Whole) else None

    def element(self, node: ast.Subscript, whole: Whole, scope: Scope) -> ir.Index:
        """The index of `x[i, j]`, checked."""
        if whole.is_given:
            self._need(whole.is_given, whole.array.name)
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if any(isinstance(x, ast.Slice) or getattr(x, "value", 0) in (..., None) for x in parts):
            raise MisuseError("a body takes one whole element at a time. Write a loop.")
        value = self.evaluate(node.slice, scope)
        index = [
            self.whole_number(x, node.slice)
            for x in (several(value) if is_sequence(value) else [value])
        ]
        if len(index) != len(whole.sizes):
            lacks = ", since the body sees one item of the batch" * bool(whole.before)
            raise MisuseError(
                f"this needs {len(whole.sizes)} indices{lacks}, and has {len(index)}."
            )
        for place, size in zip(index, whole.sizes, strict=True):
            if (g.number_in(place) or 0) < 0:
                raise MisuseError("an index does not count from the end. Subtract from the size.")
            if not self.place.facts.is_within(place, size):
                inside = self.make(
                    "BitAnd", self.make("GtE", place, 0), self.make("Lt", place, size)
                )
                message = f"an index is out of range in {ast.unparse(node)}"
                self.emit(ir.Check(inside, "IndexError", message))
        return *whole.before, *index

    def _visit(self, node: ast.expr, scope: Scope) -> Value:
        match node:
            case ast.Name(id=name):
                return self._look_up(name, node, scope)
            case ast.Subscript(value=base) if whole := self.array(base, scope):
                return self.load(whole.array, self.element(node, whole, scope))
            case ast.Attribute(value=base, attr=fact) if whole := self.array(base, scope):
                facts: dict[str, Value] = {
                    "shape": Items(whole.sizes),
                    "ndim": g.literal(len(whole.sizes)),
                }
                if fact == "dtype":
                    return self._fact(self.builder.literal(0, whole.array.kind), fact)
                if fact not in facts:
                    raise MisuseError(
                        "an array has shape, ndim and dtype. Index it for an element."
                    )
                return facts[fact]
            case ast.Compare(
                ast.Name(id=name), [ast.Is() | ast.IsNot() as op], [ast.Constant(None)]
            ):
                return self._is_given(name, scope, isinstance(op, ast.IsNot))
            case ast.Compare(left=left, ops=ops, comparators=rights):
                return self._chain(ops, [left, *rights], scope)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self._negated(self.condition(operand, scope))
            case ast.BoolOp(op=op, values=[first, *rest]):
                left_value = self.number(first, scope)
                tail = ast.copy_location(ast.BoolOp(op, rest), node) if rest[1:] else rest[0]
                sides = [lambda: self.evaluate(tail, scope), lambda: left_value]
                step = 1 if isinstance(op, ast.And) else -1
                return self._choice(self.as_kind(left_value, BOOL), *sides[::step])
            case ast.IfExp(test=test, body=then, orelse=otherwise):
                cases = (functools.partial(self.evaluate, x, scope) for x in (then, otherwise))
                return self._choice(self.condition(test, scope), *cases)
            case ast.ListComp() | ast.GeneratorExp():
                raise MisuseError("a generator stands in sum, min, max, any or all.")
            case ast.Constant(value=int(number)) if abs(number) >> 63:
                raise MisuseError("an Int has 64 bits.")
        return super()._visit(node, scope)

    def _look_up(self, name: str, node: ast.expr, scope: Scope) -> Value:
        found = scope.get(name)
        if isinstance(found, Cell):
            if found.array is None:
                raise MisuseError(f"{name} has no value here.")
            return self.load(found.array)
        if isinstance(found, Whole):
            index = ", ".join("ijkl"[: len(found.sizes)]) or "()"
            raise MisuseError(f"{name} is an array. Take one element, as in {name}[{index}].")
        if isinstance(found, str):
            raise MisuseError(found)
        if found is not None and not isinstance(found, Node | Items):
            raise MisuseError(f"{name} is a helper. Call it.")
        try:
            return super()._visit(node, scope)
        except MisuseError:
            hint = suggestion(
                name, [x for x in scope if x[0] != "_"], "Assign it on an earlier line."
            )
            raise MisuseError(f"there is no name {name!r}.{hint}") from None

    def _is_given(self, name: str, scope: Scope, wanted: bool) -> Tensor:
        found = scope.get(name) or self._look_up(name, ast.Name(name), scope)
        flag = found.is_given if isinstance(found, Whole) else None
        if isinstance(found, Plain) and isinstance(found.syntax, ast.Name) and not found.known:
            flag = self._presence(found.code)
        flag = flag or self.builder.literal(found is not g.literal(None), BOOL)
        return flag if wanted else self._negated(flag)

    def _negated(self, flag: Tensor) -> Tensor:
        if isinstance(flag, g.Constant) and flag.plain.known:
            return self.builder.literal(not flag.plain.known[0], BOOL)
        is_twice = self.builder.symbol(flag) == "Invert"
        return g.operands(flag)[0] if is_twice else self.make("Invert", flag)

    def _chain(self, ops: Sequence[ast.cmpop], parts: Sequence[ast.expr], scope: Scope) -> Tensor:
        values = [self.visit(parts[0], scope)]

        def test(op: ast.cmpop, right: ast.expr) -> Tensor:
            left, other = values[-1], self.evaluate(right, scope)
            if isinstance(op, ast.In | ast.NotIn) and not isinstance(left, Plain):
                equal = (
                    self.scalar(self._operator(ast.Eq(), [left, one(x)])) for x in several(other)
                )
                found = self.builder.joined("BitOr", [self.builder.literal(0, BOOL), *equal])
                return found if isinstance(op, ast.In) else self._negated(found)
            values.append(one(other))
            return self.scalar(self._operator(op, values[-2:]))

        return self._lazily(
            True, [functools.partial(test, *x) for x in zip(ops, parts[1:], strict=True)]
        )

    def _choice(self, test: Tensor, *cases: Callable[[], Value]) -> Value:
        if isinstance(test, g.Constant) and test.plain.known:
            return cases[not test.plain.known[0]]()
        blocks, found, are_several = [], [], set()
        for case, holds in zip(cases, (True, False), strict=True):
            with self.branch(test, holds) as statements:
                are_several.add(is_sequence(value := case()))
                found.append([*map(self.scalar, several(value) if is_sequence(value) else [value])])
            blocks.append(statements)
        if len(found[0]) != len(found[1]) or len(are_several) > 1:
            raise MisuseError("the two cases must give equally many values.")
        pairs = [
            [self.as_kind(x, widest(a.type.kind, b.type.kind)) for x in (a, b)]
            for a, b in zip(*found, strict=True)
        ]
        results: list[Tensor] = [self.make("where", test, *pair) for pair in pairs]
        if any(blocks):
            cells = [self.builder.cell("chosen", pair[0].type.kind) for pair in pairs]
            for cell, pair in zip(cells, pairs, strict=True):
                for block, side in zip(blocks, pair, strict=True):
                    block.append(ir.Store(cell, (), side))
            self.emit(*map(ir.Declare, cells), ir.If(test, *map(tuple, blocks)))
            results = [*map(self.load, cells)]
        return Items(tuple(results)) if are_several.pop() else results[0]

    def _operator(self, op: ast.AST, operands: list[Node]) -> Node:
        symbol = type(op).__name__
        plains = [x for x in operands if isinstance(x, Plain)]
        are_words = any(x.known and g.literal(x.known[0]).kind is None for x in plains)
        if len(plains) == len(operands) and (are_words or all(x.known for x in plains)):
            return operate_on_plain(op, plains)
        if symbol not in self.language.operators or symbol == "MatMult":
            raise MisuseError("this operator does not work on numbers.")
        values = [*map(self.scalar, operands)]
        kind = widest(*(x.type.kind for x in values))
        if kind == BOOL and symbol not in ("BitAnd", "BitOr", "BitXor", "Eq", "NotEq"):
            kind = INT
        is_inverse = symbol == "Pow" and (
            self.builder.symbol(values[1]) == "USub" or (g.number_in(values[1]) or 0) < 0
        )
        kind = FLOAT if symbol == "Div" or is_inverse else kind
        values = [self.as_kind(x, kind) for x in values]
        if kind == INT and symbol in ("FloorDiv", "Mod"):
            self.check(
                self.make("NotEq", values[1], 0), "ZeroDivisionError", "an int is divided by 0"
            )
        if kind == INT and symbol in ("Pow", "LShift", "RShift"):
            self.check(
                self.make("GtE", values[1], 0), "ValueError", "an int has a negative power or shift"
            )
        if kind == FLOAT and symbol.startswith(("Bit", "LS", "RS", "Inv")):
            raise MisuseError("this operator does not take floats. For a power, write `**`.")
        return self.make(symbol, *values)

    def _subscript(self, base: Value, index: ast.expr, scope: Scope) -> Value:
        if not isinstance(base, Plain | Items):
            raise MisuseError("this is one number, which has no index. Write x[i, j], not x[i][j].")
        return super()._subscript(base, index, scope)

    def _plain_parts(self, nodes: Sequence[ast.expr], scope: Scope) -> list[ast.expr]:
        parts = [self.visit(node, scope) for node in nodes]
        plains = [x.plain if isinstance(x, g.Constant) else x for x in parts]
        if not all(isinstance(x, Plain) for x in plains):
            raise MisuseError("a tuple takes only a constant index. Use zeros() for an array.")
        return [x.syntax for x in plains if isinstance(x, Plain)]

    def _typed(self, op: Op, given: Sequence[Node]) -> list[Node]:
        """Ints and Bools widen where an op needs it, and an attribute goes back to being plain."""
        args, kinds = list(given), dict[str, str]()
        tensors = {}
        for place, (p, arg) in enumerate(zip(op.signature.parameters, given, strict=True)):
            if isinstance(p.type, TensorType) and arg is not g.literal(None):
                x = tensors[place] = self.scalar(arg)
                fits = [k for k in KINDS[: KINDS.index(x.type.kind) + 1] if k in p.type.kinds]
                kind = fits[-1] if fits else BOOL if p.type.kinds == {BOOL} else x.type.kind
                kinds[p.type.group] = widest(kind, kinds.get(p.type.group, BOOL))
            elif not isinstance(arg, Plain):
                if (code := self.builder.code(arg)) is None:
                    raise MisuseError(
                        f"{op.shown_name}'s {p.name} must be the same in every iteration."
                    )
                args[place] = g.plain(code, arg.type.kind)
        for place, x in tensors.items():
            args[place] = self.as_kind(x, kinds[op.signature.parameters[place].tensor.group])
        return args

    def apply(self, op: Op, given: Sequence[Node]) -> Node:
        args, result = self.builder.typed_arguments(op, self._typed(op, given))
        return g.call(op.name, tuple(args), TYPES[result.kind])

    def apply_for_tuple(self, op: Op, given: Sequence[Node]) -> tuple[Tensor, ...]:
        return super().apply_for_tuple(op, self._typed(op, given))

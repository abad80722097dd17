"""Making a loop program's variables and values, and working out sizes ahead of its kernels."""

from __future__ import annotations

import ast
import functools
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from opgen.formula import graph as g
from opgen.formula.branches import Case, UndecidedError
from opgen.formula.build import Builder
from opgen.formula.graph import Call, Constant, Convert, Input, Tensor, Type
from opgen.formula.language import COMPARISONS, Vocabulary
from opgen.formula.plain import expression
from opgen.formula.schedule import Names
from opgen.loops import ir
from opgen.spec.op import Op
from opgen.spec.signature import BOOL, FLOAT, INT, KINDS

TYPES = {kind: Type(kind, kind) for kind in KINDS}
Whole: TypeAlias = Tensor | int
_FOLDED: dict[str, Callable[[Any, Any], Any]] = {
    **{"Add": operator.add, "Sub": operator.sub, "Mult": operator.mul},
    **{"FloorDiv": operator.floordiv, "max": max, "min": min},
}


class LoopBuilder(Builder):
    """A parameter is a variable whose value the kernel's method works out."""

    def __init__(self, vocabulary: Vocabulary, op: Op) -> None:
        self._assumed: dict[str, bool] = {}
        super().__init__(vocabulary, op, Case(TYPES, self._assumed))
        self.names = Names([*op.signature.by_name, *vocabulary.reserved])
        self._stems: dict[str, str] = {}
        self.parameters: dict[Input, str] = {}  # each with its code, in the formula language
        self.magnitudes: dict[ir.Array, Input] = {}  # the greatest absolute value in an Int input
        self.sizes: set[Tensor] = set()  # the parameters that are never negative
        self.order: dict[Input, int] = {}
        self.meanings: dict[Input, ir.Statement] = {}
        self.given: list[Tensor] = []  # conditions that the API function has checked
        self._ops = {symbol: name for name, symbol in self.symbols.items()}
        # The length of the axis of `vmap`, and then that of `...`. The method has their code.
        self.samples = self.parameter("vmap", INT, "samples")
        self.items = self.parameter("", INT, "items")
        self.sizes |= {self.samples, self.items}
        self.sample, self.item = self.variable("sample", INT), self.variable("batch", INT)

    def fresh(self, wish: str) -> str:
        """A name that every backend's language can have."""
        plain = re.sub(r"_+", "_", wish).strip("_") if wish.isascii() else ""
        stem = plain if plain[:1].isalpha() else "turn" if wish == "_" else "value"
        name = self.names.fresh(stem)
        self._stems[name] = stem
        return name

    def stem(self, name: str) -> str:
        """A name as it was asked for, without the number that set it apart."""
        return self._stems.get(name, name)

    def noted(self, statement: ir.Let | ir.Load) -> Input:
        self.meanings[statement.variable] = statement
        return statement.variable

    def variable(self, name: str, kind: str) -> Input:
        return self._entered(self.fresh(name), kind)

    def _entered(self, name: str, kind: str) -> Input:
        variable = g.tensor_input(name, TYPES[kind])
        self.order[variable] = len(self.order)
        return variable

    def parameter(self, code: str, kind: str, name: str) -> Input:
        for known, its_code in self.parameters.items():
            if (its_code, known.type.kind) == (code, kind):
                return known
        is_argument = code == name and name in self.op.signature.by_name and name.isascii()
        variable = self._entered(name if is_argument else self.fresh(name), kind)
        self.order[variable] -= 1 << 20  # before every other variable
        self.parameters[variable] = code
        return variable

    def cell(self, name: str, kind: str) -> ir.Array:
        return ir.Array(self.fresh(name), kind, ())

    def reshaped(self, array: ir.Array, shape: ir.Index) -> ir.Array:
        return ir.Array(self.fresh(self.stem(array.name)), array.kind, shape)

    def literal(self, value: float, kind: str = INT) -> Constant:
        return self.number(bool(value) if kind == BOOL else value, TYPES[kind])

    def make(self, symbol: str, *operands: Whole) -> Tensor:
        """An operator, `max`, `min` or `where`, on operands of one kind."""
        kind = next((x.type.kind for x in operands[::-1] if not isinstance(x, int)), INT)
        args = [self.literal(x, kind) if isinstance(x, int) else x for x in operands]
        numbers = [g.number_in(x) for x in args]
        if kind == INT and symbol in _FOLDED and None not in numbers and numbers[1] != 0:
            return self.literal(_FOLDED[symbol](*numbers))
        if kind == INT and symbol in ("Add", "Sub") and numbers[1] is not None:
            base, offset = self._with_offset(args[0])
            offset += int(numbers[1]) * (1 if symbol == "Add" else -1)
            symbol, args = "Add" if offset >= 0 else "Sub", [base, self.literal(abs(offset))]
        if kind == INT and symbol == "FloorDiv" and numbers[1] == 1:
            return args[0]
        if kind == INT and symbol == "Mult" and 0 in numbers:
            return self.literal(0)
        if simpler := self.shortcut(self._ops[symbol], args):
            return g.as_tensor(simpler)
        return g.call(
            self._ops[symbol], tuple(args), TYPES[BOOL if symbol in COMPARISONS else kind]
        )

    def _with_offset(self, value: Tensor) -> tuple[Tensor, int]:
        if (symbol := self.symbol(value)) in ("Add", "Sub"):
            base, offset = g.operands(value)
            if (number := g.number_in(offset)) is not None:
                return base, int(number) * (1 if symbol == "Add" else -1)
        return value, 0

    def joined(self, symbol: str, values: Iterable[Tensor]) -> Tensor:
        return functools.reduce(lambda left, right: self.make(symbol, left, right), values)

    def nest(self, shape: Sequence[Tensor], body: Callable[[ir.Index], ir.Block]) -> ir.Block:
        """Loops over all the indices of a shape."""
        index = [self.variable("place", INT) for _ in shape]
        block = body(tuple(index))
        for variable, size in reversed(list(zip(index, shape, strict=True))):
            block = (ir.For(variable, self.literal(0), size, block),)
        return block

    def copying(self, source: ir.Array, target: ir.Array) -> ir.Block:
        element = self.variable(f"{source.name}_element", source.kind)
        return self.nest(
            target.shape, lambda at: (ir.Load(element, source, at), ir.Store(target, at, element))
        )

    def in_any_case(self, build: Callable[[], Tensor]) -> Tensor:
        """Where a called op has an `if` on an attribute, the kernel selects between its cases."""
        try:
            return build()
        except UndecidedError as undecided:
            test, cases = undecided.condition, []
        for truth in (True, False):
            self._assumed[test] = truth
            cases.append(self.in_any_case(build))
            del self._assumed[test]
        return self.make("where", self.parameter(f"bool({test})", BOOL, "chosen"), *cases)

    def is_fixed(self, value: Tensor) -> bool:
        """Whether the method can work it out."""
        return value.type.kind != FLOAT and self.code(value) is not None

    def code(self, value: Tensor) -> str | None:
        """A value made of parameters, as a formula over their names."""
        if isinstance(value, Input):
            return value.name if value in self.parameters else None
        if isinstance(value, Constant):
            return value.plain.code
        parts = [self.code(x) for x in g.operands(value)]
        if None in parts:
            return None
        if isinstance(value, Convert):
            return f"{value.type.kind.lower()}({parts[0]})"
        symbol, args = self.symbol(value), [expression(part or "") for part in parts]
        if not isinstance(value, Call) or symbol == "Invert":
            return None
        if symbol == "where":
            return ast.unparse(ast.IfExp(*args))
        if symbol in (None, "max", "min"):
            is_plain = value.op in self.language.plain and len(args) == len(value.args)
            name = symbol or value.op
            return ast.unparse(ast.Call(ast.Name(name), args, [])) if is_plain else None
        sign = getattr(ast, str(symbol))()
        if symbol in COMPARISONS:
            return ast.unparse(ast.Compare(args[0], [sign], args[1:]))
        return ast.unparse(
            ast.BinOp(args[0], sign, args[1]) if args[1:] else ast.UnaryOp(sign, args[0])
        )

    def at_least_0(self, value: Tensor) -> Tensor:
        is_safe = value in self.sizes or (g.number_in(value) or 0) > 0
        return value if is_safe else self.make("max", value, 0)

    def ceiling(self, value: Tensor) -> Tensor | None:
        """A size that an Int never passes, if the sizes or an Int input's elements give one."""
        if self.is_fixed(value):
            return self.at_least_0(value)
        meaning = self.meanings.get(value) if isinstance(value, Input) else None
        if isinstance(meaning, ir.Let):
            return self.ceiling(meaning.value)
        if self.symbol(value) == "min":
            sides = sorted(g.operands(value), key=self.is_fixed, reverse=True)
            return self.ceiling(sides[0]) or self.ceiling(sides[1])
        parts = g.operands(value)
        is_scaled = self.symbol(value) == "Mult" and any((g.number_in(x) or 0) > 0 for x in parts)
        if is_scaled or self.symbol(value) == "Add":
            left, right = map(self.ceiling, parts)
            return left and right and self.make(self.symbol(value) or "", left, right)
        return self._magnitude(value)

    def _magnitude(self, value: Tensor) -> Tensor | None:
        if value.type.kind != INT or (isinstance(value, Convert) and value.value.type.kind == BOOL):
            return None if value.type.kind == FLOAT else self.literal(1)
        if value in self.sizes or self.is_fixed(value):
            return (
                value
                if value in self.sizes
                else self.make("max", value, self.make("Sub", 0, value))
            )
        symbol, parts = self.symbol(value), g.operands(value)
        match self.meanings.get(value) if isinstance(value, Input) else None:
            case ir.Let(value=inner):
                return self._magnitude(inner)
            case ir.Load(array=array) if array.role == "input":
                if array not in self.magnitudes:
                    size = self.parameter(f"magnitude({array.name})", INT, f"most_{array.name}")
                    self.sizes.add(self.magnitudes.setdefault(array, size))
                return self.magnitudes[array]
            case ir.For(start=start, stop=stop):
                symbol, parts = "max", (start, stop)
        if symbol in ("FloorDiv", "USub", "Mod"):
            return self._magnitude(parts[symbol == "Mod"])
        if symbol not in ("Add", "Sub", "Mult", "max", "min", "where"):
            return None
        left, right = map(self._magnitude, parts[-2:])
        joined = {"Add": "Add", "Sub": "Add", "Mult": "Mult"}.get(symbol, "max")
        return left and right and self.make(joined, left, right)

"""The loops of a body, and the functions that it may call beside the ops."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable, Sequence

from opgen.errors import suggestion
from opgen.formula import graph as g
from opgen.formula.calls import CONVERSIONS
from opgen.formula.graph import Node, Plain, Tensor
from opgen.formula.unroll import Items, Value, is_sequence, several
from opgen.formula.values import MisuseError
from opgen.loops import flow, ir
from opgen.loops.expressions import Cell, LoopExpressions, Scope, Whole, widest
from opgen.spec.signature import BOOL, FLOAT, INT, KINDS

Turn = Callable[[Value], None]
Generator = ast.GeneratorExp | ast.ListComp
FUNCTIONS = ("all", "any", "len", "max", "min", "ndindex", "range", "reversed", "sum", "zeros")


class LoopFunctions(LoopExpressions):
    def loop(self, source: ast.expr, target: ast.expr, scope: Scope, turn: Turn) -> None:
        """Emit a loop whose body `turn` emits, given what the target gets."""
        names = [*flow.targets_of(target), *["i"] * 32]
        match source:
            case ast.Call(ast.Name("reversed"), [ast.Call(ast.Name("range"), bounds, [])], []):
                self._range(bounds, source, names[0], scope, turn, backwards=True)
            case ast.Call(ast.Name("range"), bounds, []):
                self._range(bounds, source, names[0], scope, turn, backwards=False)
            case ast.Call(ast.Name("ndindex"), sizes, []):
                self._indices(self._sizes(sizes, source, scope), names, (), source, turn)
            case _ if not self.array(source, scope) and is_sequence(
                items := self.evaluate(source, scope)
            ):
                for item in several(items):
                    turn(item)
            case _:
                raise MisuseError(
                    "a loop goes over range(), reversed(range()), ndindex() or a tuple.", source
                )

    def _sizes(self, nodes: Sequence[ast.expr], call: ast.expr, scope: Scope) -> ir.Index:
        values: Sequence[Value] = self.unpacked(nodes, scope)
        values = several(values[0]) if len(values) == 1 and is_sequence(values[0]) else values
        return tuple(self.whole_number(x, call) for x in values)

    def _indices(
        self, sizes: ir.Index, names: list[str], index: ir.Index, source: ast.expr, turn: Turn
    ) -> None:
        if not sizes:
            return turn(Items(index))

        def inner(at: Value) -> None:
            self._indices(sizes[1:], names[1:], (*index, self.scalar(at)), source, turn)

        self._count(names[0], self.builder.literal(0), sizes[0], False, source, inner)

    def _count(
        self, name: str, start: Tensor, stop: Tensor, descending: bool, source: ast.expr, turn: Turn
    ) -> None:
        variable = self.builder.variable(name, INT)
        self.builder.meanings[variable] = ir.For(variable, start, stop, ())
        with self.nested(self.place.facts.inside(variable, start, stop)) as body:
            turn(variable)
        self.emit(ir.For(variable, start, stop, tuple(body), descending, source.lineno))

    def _range(
        self,
        nodes: list[ast.expr],
        source: ast.expr,
        name: str,
        scope: Scope,
        turn: Turn,
        backwards: bool,
    ) -> None:
        bounds = [self.whole_number(x, source) for x in self.unpacked(nodes, scope)]
        if not 1 <= len(bounds) <= 3:
            raise MisuseError("range takes one, two or three ints.", source)
        zero, make = self.builder.literal(0), self.make
        start, stop, step = [*[zero] * (len(bounds) == 1), *bounds, self.builder.literal(1)][:3]
        if g.number_in(step) == 1:
            return self._count(name, start, stop, backwards, source, turn)
        if g.number_in(step) == -1:
            return self._count(
                name, make("Add", stop, 1), make("Add", start, 1), not backwards, source, turn
            )
        self.check(make("NotEq", step, 0), "ValueError", "the step of a range is 0")
        if self.place.facts.holds(make("Gt", step, 0)):
            count = make(
                "FloorDiv", make("Sub", make("Add", make("Sub", stop, start), step), 1), step
            )
        else:
            count = make("USub", make("FloorDiv", make("Sub", start, stop), step))

        def strided(at: Value) -> None:
            turn(self.named(name, make("Add", start, make("Mult", self.scalar(at), step))))

        self._count(f"{name}_turn", zero, count, backwards, source, strided)

    def zeros(self, node: ast.Call, name: str, scope: Scope) -> Whole:
        kind = FLOAT
        for keyword in node.keywords:
            given = self.visit(keyword.value, scope)
            kinds = [
                k
                for k in KINDS
                if given in (g.literal(k), self._fact(self.builder.literal(0, k), "dtype"))
            ]
            if keyword.arg != "dtype" or not kinds:
                raise MisuseError("zeros takes sizes, and dtype=Float, Int or Bool.", keyword)
            kind = kinds[0]
        sizes, shape = self._sizes(node.args, node, scope), []
        for size in sizes:
            self.check(
                self.make("GtE", size, 0),
                "ValueError",
                f"a size is negative in {ast.unparse(node)}",
            )
            is_sure = self.builder.is_fixed(size) and self.place.facts.prover.start().holds(
                self.make("GtE", size, 0)
            )
            if (most := size if is_sure else self.builder.ceiling(size)) is None:
                raise MisuseError(
                    "no bound on this size is known. Write min(size, N), for a size N.", node
                )
            shape.append(most)
        array = ir.Array(self.builder.fresh(name), kind, tuple(shape))
        self.emit(ir.Declare(array))
        return Whole(array, sizes)

    def _call(self, node: ast.Call, scope: Scope) -> Value:
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        match name, node.args:
            case "sum" | "min" | "max" | "any" | "all", [
                ast.GeneratorExp() | ast.ListComp() as items,
                *_,
            ]:
                return self._reduced(name, items, node, scope)
            case "len", [only] if (whole := self.array(only, scope)) and whole.sizes:
                return whole.sizes[0]
            case _, [only] if self._is_limit(name) and (whole := self.array(only, scope)):
                return self.call(name, [self.builder.literal(0, whole.array.kind)], {})
            case "min" | "max", _ if not node.keywords:
                values = self.unpacked(node.args, scope)
                return self._extreme_of(name, several(values[0]) if len(values) == 1 else values)
            case "range" | "ndindex", _:
                raise MisuseError(f"{name}() stands after `in`, alone or as reversed(range()).")
            case "zeros", _:
                raise MisuseError("give this array a name of its own, as in `h = zeros(N)`.")
        return super()._call(node, scope)

    def method_conversion(self, node: Node, kind: str) -> Tensor:
        return self.as_kind(self.scalar(node), kind)

    def call(self, name: str, args: list[Node], keywords: dict[str, Node]) -> Value:
        vocabulary = self.builder.vocabulary
        if len(args) == 1 and not keywords:
            if name in ("int", "float", "bool"):
                return self.method_conversion(args[0], CONVERSIONS[name])
            if name in ("detach", "clone"):
                return super().call(name, [self.scalar(args[0])], {})
            if name == "len" and isinstance(args[0], Plain):
                return self._call_on_numbers(name, args, {})
        if self._is_limit(name):
            return super().call(name, args, keywords)
        if name in self.language.functions and all(isinstance(x, Plain) for x in args):
            return g.plain(f"{name}({', '.join(getattr(x, 'code', '') for x in args)})", FLOAT)
        if vocabulary.find(name) is None:
            known = [*FUNCTIONS, *(x for x in vocabulary.callable_names() if x[0] != "_")]
            hint = self.language.advice(name) or suggestion(name, known, self.remedy)
            raise MisuseError(f"there is no function {name!r}.{hint}")
        return self._apply_named(name, args, keywords)

    def _extreme_of(self, how: str, given: Sequence[Value]) -> Tensor:
        if not given:
            raise MisuseError(f"{how} needs values.")
        values = [*map(self.scalar, given)]
        kind = widest(*(x.type.kind for x in values))
        values = [self.as_kind(x, kind) for x in values]
        joined = self.builder.joined
        if kind != FLOAT or len(values) < 3:
            return joined(how, values)
        # Two at a time, three that tie would get a half, a quarter and a quarter.
        values = [self.named("candidate", x) for x in values]
        best = self.named(self._noun(how), g.detach(joined(how, values)))
        ties, one = [self.make("Eq", x, best) for x in values], self.builder.literal(1, FLOAT)
        count = joined("Add", [self.make("where", tie, one, 0) for tie in ties])
        total = joined("Add", [self.make("where", *x, 0) for x in zip(ties, values, strict=True)])
        return self._tied(how, best, self.named("tied_total", total), self.named("ties", count))

    def _noun(self, how: str) -> str:
        return {"max": "greatest", "min": "least", "sum": "total"}.get(how, "found")

    def _tied(self, how: str, best: Tensor, total: Tensor, count: Tensor) -> Tensor:
        """`best`, with the derivative of the mean of the values that equal it."""
        variable = self.builder.variable(self._noun(how), FLOAT)
        self.emit(ir.Let(variable, best, like=self.make("Div", total, count)))
        return variable

    def _over(
        self, clauses: Sequence[ast.comprehension], scope: Scope, body: Callable[[Scope], None]
    ) -> None:
        if not clauses:
            return body(scope)

        def filtered(tests: list[ast.expr], inner: Scope) -> None:
            if not tests:
                return self._over(clauses[1:], inner, body)
            with self.branch(test := self.condition(tests[0], inner), True) as statements:
                filtered(tests[1:], inner)
            self.emit(ir.If(test, tuple(statements)))

        def turn(value: Value) -> None:
            inner = dict(scope)
            self._bind(clauses[0].target, value, inner)
            filtered(clauses[0].ifs, inner)

        self.loop(clauses[0].iter, clauses[0].target, scope, turn)

    def _reduced(self, how: str, items: Generator, call: ast.Call, scope: Scope) -> Tensor:
        extra = [*call.args[1:], *(x.value for x in call.keywords)]
        allowed = {"sum": "start", "max": "default", "min": "default"}.get(how)
        if (
            extra[1:]
            or (call.args[1:] and how != "sum")
            or any(x.arg != allowed for x in call.keywords)
        ):
            raise MisuseError(f"{how} takes a generator{f' and `{allowed}`' if allowed else ''}.")
        given = self.number(extra[0], scope) if extra else None
        cell = Cell(self._noun(how), call)
        if how in ("max", "min"):
            return self._extreme("max" if how == "max" else "min", items, cell, given, scope)

        def add(inner: Scope) -> None:
            value = self.number(items.elt, inner)
            self.store(cell, self.as_kind(value, widest(value.type.kind, INT)), "add")

        def search(inner: Scope) -> None:
            assert cell.array is not None
            is_open = self._negated(self.load(cell.array))
            with self.nested() as statements:
                test = self.condition(items.elt, inner)
                self.store(cell, test if how == "any" else self._negated(test))
            self.emit(ir.If(is_open, tuple(statements)))

        cell.array = None if how == "sum" else self.builder.cell(cell.name, BOOL)
        with self.nested() as statements:
            self._over(items.generators, scope, add if how == "sum" else search)
        cell.array = cell.array or self.builder.cell(cell.name, INT)
        self.emit(ir.Declare(cell.array), *statements)
        total: Tensor = self.load(cell.array)
        if given is not None:
            total = self.scalar(self._operator(ast.Add(), [given, total]))
        return self._negated(total) if how == "all" else total

    def _extreme(
        self, how: ir.How, items: Generator, best: Cell, default: Tensor | None, scope: Scope
    ) -> Tensor:
        builder = self.builder
        seen = builder.cell("seen", INT)

        def compare(inner: Scope) -> None:
            value = self.number(items.elt, inner)
            if self.kinds.get(best.key, value.type.kind) == FLOAT or value.type.kind == FLOAT:
                self.store(best, g.detach(value), how)
            else:  # no Int is below all those of every backend
                best.array = best.array or builder.cell(best.name, INT)
                value = self.as_kind(value, INT)
                better = self.make(how, self.load(best.array), value)
                self.store(
                    best, self.make("where", self.as_kind(self.load(seen), BOOL), better, value)
                )
            self.emit(ir.Store(seen, (), builder.literal(1), "max"))

        with self.nested() as first:
            self._over(items.generators, scope, compare)
        array = best.array or builder.cell(best.name, INT)
        if ir.stored(first) - ir.declared(first) - {array, seen}:
            raise MisuseError(f"the generator of {how} cannot write to an array.")
        self.emit(ir.Declare(array), ir.Declare(seen))
        if array.kind == FLOAT:
            self.emit(
                ir.Store(array, (), builder.literal(math.inf if how == "min" else -math.inf, FLOAT))
            )
        self.emit(*self._in_order_written(first))
        found = (
            self._shared(how, items, self.load(array), scope)
            if array.kind == FLOAT
            else self.load(array)
        )
        is_seen = self._reaches(tuple(first), seen) or self.as_kind(self.load(seen), BOOL)
        if default is not None:
            return self.scalar(self._choice(is_seen, lambda: found, lambda: default))
        self.check(is_seen, "ValueError", f"there is no value to take the {how} of")
        return found

    def _in_order_written(self, block: Sequence[ir.Statement]) -> ir.Block:
        """A tie is found by comparing two runs of the generator, so no sum in it may be regrouped."""
        own = {x for x in ir.declared(block) if x.kind == FLOAT}

        def change(each: ir.Statement) -> list[ir.Statement]:
            if not isinstance(each, ir.Store) or each.how != "add" or each.array not in own:
                return [each]
            before = ir.Load(self.builder.variable("so_far", FLOAT), each.array, each.index)
            return [
                before,
                ir.Store(each.array, each.index, self.make("Add", before.variable, each.value)),
            ]

        return ir.rewritten(block, change)

    def _reaches(self, block: ir.Block, flag: ir.Array) -> Tensor | None:
        """The condition under which a block sets the flag, if the loops' bounds alone decide that."""
        for each in block:
            if isinstance(each, ir.Store) and each.array is flag:
                return self.builder.literal(1, BOOL)
            if isinstance(each, ir.For) and (inner := self._reaches(each.body, flag)):
                found = self.make("BitAnd", self.make("Lt", each.start, each.stop), inner)
                return None if ir.variables_in(found) & ir.defined(block) else found
        return None

    def _shared(self, how: str, items: Generator, best: Tensor, scope: Scope) -> Tensor:
        """A second loop, which only a gradient keeps, finds the values that tie."""
        total, count = self.builder.cell("tied_total", FLOAT), self.builder.cell("ties", FLOAT)

        def compare(inner: Scope) -> None:
            value = self.named("candidate", self.as_kind(self.number(items.elt, inner), FLOAT))
            tied = (
                ir.Store(total, (), value, "add"),
                ir.Store(count, (), self.builder.literal(1, FLOAT), "add"),
            )
            self.emit(ir.If(self.make("Eq", value, best), tied))

        with self.nested() as second:
            self._over(items.generators, scope, compare)
        unchecked = ir.rewritten(second, lambda x: [] if isinstance(x, ir.Check) else [x])
        self.emit(ir.Declare(total), ir.Declare(count), *self._in_order_written(unchecked))
        return self._tied(how, best, self.load(total), self.load(count))

"""From the syntax of a formula to its graph."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from opgen.errors import SpecError
from opgen.formula import graph as g
from opgen.formula.build import Builder
from opgen.formula.calls import CONVERSIONS, PAIRWISE
from opgen.formula.graph import WEAK, Call, Constant, Input, Node, Plain, Tensor, Type
from opgen.formula.language import DTYPE_NAMES, MARKED_CONSTANTS
from opgen.formula.plain import expression
from opgen.formula.unroll import Items, Names, Unroller, Value, is_sequence, one, several
from opgen.formula.values import MisuseError, bind
from opgen.spec.code import CONSTANTS, Code
from opgen.spec.op import Op
from opgen.spec.signature import BOOL, FLOAT, INT, KINDS

MAX_STEPS = 20_000
MAX_PLAIN_CHARACTERS = 2_000


class Elaborator(Unroller):
    """With `lower`, ops that have a formula are replaced by it, down to the primitives."""

    remedy = 'Use `family = "composite"`.'

    def __init__(self, builder: Builder, lower: bool) -> None:
        super().__init__(builder)
        self.language = builder.language
        self.lower = lower
        self._inside = [builder.op.name]
        self._steps = 0
        self._sizing = False  # whether a callee's named size is being worked out

    def formula(self, code: Code, names: Names, result: Type | None, own: bool = False) -> Node:
        """The graph of `code`. `own` says that its locals are names that the op's reader knows."""

        def typed(value: Value) -> Node:
            return self.builder.coerce(one(value), result, "the result") if result else one(value)

        return self.run(code, names, own, typed)

    def results(
        self, op: Op, code: Code, names: Names, types: Sequence[Type], own: bool = False
    ) -> tuple[Tensor, ...]:
        """As `formula`, for the forward of an elementwise op with any number of results."""

        def typed(value: Value) -> tuple[Tensor, ...]:
            if not op.gives_tuple:
                return (self.builder.coerce(one(value), types[0], "the result"),)
            items = several(value) if is_sequence(value) else ()
            if len(items) != len(types):
                raise MisuseError(f"this must give a tuple of {len(types)} results.")
            labels = op.spec.outputs or [f"result {place}" for place in range(len(types))]
            return tuple(map(self.builder.coerce, map(one, items), types, labels))

        return self.run(code, names, own, typed)

    def visit(self, node: ast.expr, scope: Names) -> Node:
        return one(self.evaluate(node, scope), node)

    def evaluate(self, node: ast.expr, scope: Names) -> Value:
        self._steps += 1
        if self._steps > MAX_STEPS:
            message = f"expands to more than {MAX_STEPS:,} operations. {self.remedy}"
            raise self.builder.op.source.error("forward", message)
        try:
            return self._visit(node, scope)
        except MisuseError as error:
            error.node = error.node or node
            raise

    def _visit(self, node: ast.expr, scope: Names) -> Value:
        match node:
            case ast.Constant(value=value):
                return g.literal(value)
            case ast.Name(id=name):
                return _look_up(name, scope)
            case ast.Attribute(value=base, attr=fact):
                owner = self.evaluate(base, scope)
                if isinstance(owner, Items) and fact in owner.fields:
                    return owner.items[owner.fields.index(fact)]
                return self._fact(one(owner), fact)
            case ast.IfExp():
                return self._conditional(node, scope)
            case ast.Call():
                return self._call(node, scope)
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return self.visit(operand, scope)
            case ast.UnaryOp(op=op, operand=operand):
                return self._operator(op, [self.visit(operand, scope)])
            case ast.BinOp(left=left, op=op, right=right):
                sides = [self.evaluate(left, scope), self.evaluate(right, scope)]
                if isinstance(op, ast.Add) and any(isinstance(side, Items) for side in sides):
                    return Items((*several(sides[0]), *several(sides[1])))
                return self._operator(op, [one(side) for side in sides])
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                return self._operator(op, [self.visit(left, scope), self.visit(right, scope)])
            case ast.Compare(left=left, ops=ops, comparators=rights):
                first, *rest = self._plain_parts([left, *rights], scope)
                return plain_of(ast.Compare(first, ops, rest), BOOL)
            case ast.BoolOp(op=op, values=parts):
                return self._either(op, parts, scope)
            case ast.Tuple(elts=items) | ast.List(elts=items):
                return _sequence(self.unpacked(items, scope))
            case ast.ListComp() | ast.GeneratorExp():
                return _sequence(self.comprehension(node, scope))
            case ast.Subscript(value=base, slice=index):
                return self._subscript(self.evaluate(base, scope), index, scope)
        raise self._refusal("this")

    def _refusal(self, what: str) -> MisuseError:
        return MisuseError(f"{what} does not work element by element. {self.remedy}")

    def _either(self, op: ast.boolop, parts: Sequence[ast.expr], scope: Names) -> Plain:
        """`and` or `or`. As in Python, nothing is looked at after a part that settles it."""
        open_parts: list[ast.expr] = []
        for part in parts:
            value = plain_of(self._plain_parts([part], scope)[0], None)
            settles = bool(value.known) and bool(value.known[0]) == isinstance(op, ast.Or)
            if settles or not value.known or part is parts[-1]:
                open_parts.append(value.syntax)
            if settles:
                break
        return plain_of(ast.BoolOp(op, open_parts) if open_parts[1:] else open_parts[0], None)

    def _subscript(self, base: Value, index: ast.expr, scope: Names) -> Value:
        if not isinstance(base, Plain | Items):
            raise MisuseError(f"this works on plain values, not on a tensor. {self.remedy}")
        if isinstance(index, ast.Slice):
            bounds = (index.lower, index.upper, index.step)
            index = ast.Slice(*(x and self._plain_parts([x], scope)[0] for x in bounds))
        else:
            (index,) = self._plain_parts([index], scope)
        if isinstance(base, Plain):
            return plain_of(ast.Subscript(base.syntax, index), None)
        places = g.literal(tuple(range(len(base.items)))).syntax
        match plain_of(ast.Subscript(places, index), None).known:
            case [int(place)]:
                return base.items[place]
            case [chosen]:
                return Items(tuple(base.items[place] for place in chosen))
        raise MisuseError(f"the index of one of several tensors must be constant. {self.remedy}")

    def _plain_parts(self, nodes: Sequence[ast.expr], scope: Names) -> list[ast.expr]:
        parts = [self.visit(node, scope) for node in nodes]
        if not all(isinstance(part, Plain) for part in parts):
            raise MisuseError(f"this works on plain values, not on a tensor. {self.remedy}")
        return [part.syntax for part in parts if isinstance(part, Plain)]

    def _fact(self, node: Node, fact: str) -> Plain:
        if isinstance(node, Plain):
            raise MisuseError(f"a plain number has no {fact}.")
        if fact == "shape" and self._sizing:
            return self._declared_shape(node)
        if fact not in ("dtype", "kind"):
            raise self._refusal("this")
        if fact == "kind":
            return g.literal(node.type.kind)
        anchor = self.builder.anchor(node.type.kind)
        default = {FLOAT: "float32", INT: "int64", BOOL: "bool"}[node.type.kind]
        return g.plain(f"{anchor.name}.dtype", None) if anchor else g.literal(default)

    def _declared_shape(self, node: Tensor) -> Plain:
        """An inlined op checks no shapes, so only this op's own signature can vouch for one."""
        known = self.builder.op.signature.by_name
        inputs = [x.name for x in g.walk(node) if isinstance(x, Input)]
        shapes = {known[name].tensor.shape if name in known else None for name in inputs}
        if len(shapes) != 1 or None in shapes:
            raise MisuseError(
                "this op uses a named size of its argument, which must therefore come from inputs "
                "that declare one and the same shape, as in `x: Float[..., D]`."
            )
        return g.plain(f"{inputs[0]}.shape", None)

    def _conditional(self, node: ast.IfExp, scope: Names) -> Value:
        (test,) = self._plain_parts([node.test], scope)
        if not plain_of(test, BOOL).known and all(
            self._is_plain(branch, scope) for branch in (node.body, node.orelse)
        ):
            branches = [self.visit(branch, scope) for branch in (node.body, node.orelse)]
            kinds = {branch.kind for branch in branches if isinstance(branch, Plain)}
            syntax = ast.IfExp(test, *self._plain_parts([node.body, node.orelse], scope))
            return plain_of(syntax, kinds.pop() if len(kinds) == 1 else None)
        return self.evaluate(node.body if self.builder.decide(test) else node.orelse, scope)

    def _is_plain(self, node: ast.AST, scope: Names) -> bool:
        match node:
            case ast.Name(id=name):
                return isinstance(scope.get(name, g.literal(0)), Plain)
            case ast.Attribute(attr="dtype" | "kind"):
                return True
            case ast.Call(func=ast.Name(id=name)) if self._is_limit(name):
                return True
        return all(self._is_plain(child, scope) for child in ast.iter_child_nodes(node))

    def _is_limit(self, name: str) -> bool:
        return name in self.language.functions and self.language.functions[name].gives == "number"

    def _operator(self, op: ast.AST, operands: list[Node]) -> Node:
        if operands[-1] is g.literal(None) and not isinstance(operands[0], Plain):
            given = isinstance(op, ast.IsNot | ast.NotEq)
            if isinstance(operands[0], Input) and operands[0].optional:
                return g.plain(f"{operands[0].name} is {'not ' * given}None", BOOL)
            return g.literal(given)
        plains = [operand for operand in operands if isinstance(operand, Plain)]
        if len(plains) == len(operands):
            return operate_on_plain(op, plains)
        if type(op).__name__ not in self.language.operators:
            raise MisuseError("this operator does not work on a tensor's elements.")
        name = self.language.operators[type(op).__name__]
        return one(self._apply_named(name, operands, {}))

    def _call(self, node: ast.Call, scope: Names) -> Value:
        written = list(node.args)
        if isinstance(node.func, ast.Attribute):
            name, written = node.func.attr, [node.func.value, *written]
        else:
            name = ast.unparse(node.func)
        values = self.unpacked(written, scope)
        keywords = {
            keyword.arg or "": self.visit(keyword.value, scope) for keyword in node.keywords
        }
        if isinstance(node.func, ast.Name) and (found := self._on_sequences(name, values)):
            return found
        if isinstance(node.func, ast.Attribute) and name in CONVERSIONS:
            return self.method_conversion(one(values[0]), CONVERSIONS[name])
        return self.call(name, [one(value) for value in values], keywords)

    def _on_sequences(self, name: str, values: list[Value]) -> Value | None:
        """What a builtin makes of sequences, where Python cannot be left to do it."""
        if name in ("zip", "enumerate"):
            columns = [several(value) for value in values]
            if name == "enumerate":
                columns = [tuple(map(g.literal, range(len(columns[0])))), columns[0]]
            return Items(tuple(map(Items, zip(*columns, strict=False))))
        if not values or not isinstance(values[0], Items):
            return None
        items = values[0].items
        if name == "sum":
            total, *rest = map(one, (*values[1:], *items))
            for item in rest:
                total = self._operator(ast.Add(), [total, item])
            return total
        if name == "len":
            return g.literal(len(items))
        return {"list": Items(items), "tuple": Items(items), "reversed": Items(items[::-1])}.get(
            name
        )

    def call(self, name: str, args: list[Node], keywords: dict[str, Node]) -> Value:
        given = [*args, *keywords.values()]
        self._refuse_helper(name)
        if all(isinstance(arg, Plain) for arg in given):
            return self._call_on_numbers(name, args, keywords)
        first = given[0]
        if self._is_limit(name):
            anchor = self.builder.anchor(first.type.kind) if not isinstance(first, Plain) else None
            if anchor is None:
                raise MisuseError(f"{name} needs a value with the dtype of an input.")
            return g.plain(f"{name}({anchor.name})", anchor.type.kind)
        if name in ("detach", "clone") and not isinstance(first, Plain):
            return g.detach(first) if name == "detach" and not self.lower else first
        if name == "scalar_like" and not isinstance(first, Plain):
            return self.builder.coerce(given[-1], first.type, name)
        if name == self.language.roles.convert:
            return self._convert(first, self._kind_of_dtype(given[-1]))
        if name in self.language.fills and not isinstance(first, Plain):
            fill = self.visit(expression(self.language.fills[name]), {"value": given[-1]})
            return self.builder.coerce(fill, first.type, name)
        return self._apply_named(name, args, keywords)

    def _refuse_helper(self, name: str) -> None:
        """It is Python over tensors, which no kernel can call."""
        op = self.builder.vocabulary.find(self._inside[-1]) or self.builder.op
        if any(entry.endswith(f".{name}") for entry in op.spec.helpers):
            raise self._refusal(f"the helper {name}")

    def _call_on_numbers(self, name: str, args: list[Node], keywords: dict[str, Node]) -> Value:
        op = self.builder.vocabulary.find(name)
        if op and op.family == "elementwise" and op.gives_tuple:
            return self._apply_named(name, args, keywords)
        if op and op.family == "elementwise" and op.forward and name not in self.language.plain:
            if name not in ("abs", "round"):
                return self._inline(op, self._in_order(op, args, keywords), None)
        if op and not op.signature.inputs:
            raise self._refusal(name)
        syntax = [arg.syntax for arg in args if isinstance(arg, Plain)]
        floats = op is not None and op.signature.result.items[0].kinds == {FLOAT}
        kind = {"float": FLOAT, "int": INT, "len": INT}.get(name, FLOAT if floats else None)
        return plain_of(ast.Call(ast.Name(name), syntax, []), kind)

    def _kind_of_dtype(self, dtype: Node) -> str:
        for kind in KINDS:
            anchor = self.builder.anchor(kind)
            own = self._fact(anchor or g.constant(g.literal(0), Type(kind, kind)), "dtype")
            if dtype is own or dtype is g.literal(kind):
                return kind
        raise MisuseError(
            "an elementwise formula computes in its inputs' dtypes, so it can cast only to one of "
            "those, as in cast(n, x.dtype). Set the `dtype` key for another result."
        )

    def method_conversion(self, node: Node, kind: str) -> Tensor:
        """`x.float()` and its like."""
        return self._convert(node, kind)

    def _convert(self, node: Node, kind: str) -> Tensor:
        assert not isinstance(node, Plain)
        to = self.builder.type_of(kind)
        if node.type.kind == kind:
            return self.builder.coerce(node, to, "cast")
        own = self.builder.type_of(node.type.kind) if node.type.label == WEAK else node.type
        return g.convert(self.builder.coerce(node, own, "cast"), to)

    def _in_order(self, op: Op, args: Sequence[Node], keywords: dict[str, Node]) -> list[Node]:
        bound = bind(op.signature, args, keywords)
        return [bound.get(p.name, [g.literal(p.default)])[0] for p in op.signature.parameters]

    def _apply_named(self, name: str, args: Sequence[Node], keywords: dict[str, Node]) -> Value:
        op = self.builder.vocabulary.find(name)
        if op is None or op.family != "elementwise" or op.chooses_dtype:
            hint = PAIRWISE.get(name)
            remedy = f"For the elementwise one, write {hint}." if hint else self.remedy
            raise MisuseError(f"{name} is not an elementwise op. {remedy}")
        given = self._in_order(op, args, keywords)
        if op.gives_tuple:
            return Items(self.apply_for_tuple(op, given), tuple(op.spec.outputs))
        return self.apply(op, given)

    def apply_for_tuple(self, op: Op, given: Sequence[Node]) -> tuple[Tensor, ...]:
        calls = self.builder.results_of(op, self.builder.typed_arguments(op, given)[0])
        if not self.lower:
            return calls
        with self.inside(op):
            return self._written_out(op, calls)

    def opened(self, node: Call) -> Tensor:
        """A call of a formula op, as the graph of that formula."""
        op = self.builder.find(node.op)
        calls = self.builder.results_of(op, node.args) if op.gives_tuple else (node,)
        try:
            return self._written_out(op, calls)[node.item or 0]
        except SpecError as error:
            raise MisuseError(f"in {op.name}'s {error.message}") from None

    def _written_out(self, op: Op, calls: Sequence[Call]) -> tuple[Tensor, ...]:
        assert op.forward is not None
        scope = dict(zip(op.signature.by_name, calls[0].args, strict=True))
        names = self.with_sizes(op, op.forward, scope)
        return self.results(op, op.forward, names, [each.type for each in calls])

    def at_result(self, node: Call, grad: Tensor) -> dict[str, Value]:
        """`grad` and `out` for the rule of a call, where a gradient arrives at this result alone."""
        if node.item is None:
            return {"grad": grad, "out": node}
        op = self.builder.find(node.op)
        calls, fields = self.builder.results_of(op, node.args), tuple(op.spec.outputs)
        grads = [grad if each is node else self.builder.number(0, each.type) for each in calls]
        return {"grad": Items(tuple(grads), fields), "out": Items(calls, fields)}

    def apply(self, op: Op, given: Sequence[Node]) -> Node:
        builder = self.builder
        args, result = builder.typed_arguments(op, given)
        if (simpler := builder.shortcut(op.name, args)) is not None:
            return simpler
        if self.lower and builder.operator_of.get(op.name) == "Pow":
            assert not isinstance(args[0], Plain)
            if not isinstance(args[0], Constant):
                if cheaper := builder.cheaper_power(args[0], g.number_in(args[1])):
                    return cheaper
        if self.lower and op.forward:
            return self._inline(op, args, result)
        return g.call(op.name, tuple(args), result)

    def _inline(self, op: Op, args: Sequence[Node], result: Type | None) -> Node:
        assert op.forward is not None
        with self.inside(op):
            return self.within(op, op.forward, args, {}, result)

    @contextmanager
    def inside(self, op: Op) -> Iterator[None]:
        if op.name in self._inside:
            cycle = " -> ".join([*self._inside[self._inside.index(op.name) :], op.name])
            raise MisuseError(f"forwards may not use each other in a cycle: {cycle}.")
        self._inside.append(op.name)
        try:
            yield
        except SpecError as error:
            raise MisuseError(f"in {op.name}'s {error.message}") from None
        finally:
            self._inside.pop()

    def within(
        self, op: Op, code: Code, args: Sequence[Node], extra: Names, result: Type | None
    ) -> Node:
        """The graph of another op's formula or gradient, for these arguments."""
        scope = dict(zip(op.signature.by_name, args, strict=True))
        try:
            return self.formula(code, self.with_sizes(op, code, {**scope, **extra}), result)
        except SpecError as error:
            raise MisuseError(f"in {op.name}'s {error.message}") from None

    def with_sizes(self, op: Op, code: Code, scope: Names) -> Names:
        """The scope, and the named sizes of `op` that `code` uses."""
        sizes = {name: text for name, text in op.signature.sizes.items() if name in code.names}
        self._sizing = True
        try:
            used = {
                name: self.visit(expression(text), scope)
                for name, text in sizes.items()
                if name not in scope
            }
        except MisuseError as error:
            raise MisuseError(str(error)) from None  # its place is in no spec
        finally:
            self._sizing = False
        return {**scope, **used}


def _sequence(items: list[Value]) -> Value:
    if items and all(isinstance(item, Plain) for item in items):
        return plain_of(ast.Tuple([item.syntax for item in items if isinstance(item, Plain)]), None)
    return Items(tuple(items)) if items else g.literal(())


def _look_up(name: str, scope: Names) -> Value:
    found = scope.get(name)
    if isinstance(found, Exception):
        raise found
    if found is not None:
        return found
    if name in CONSTANTS or name in MARKED_CONSTANTS:  # a derived formula has the marks
        return g.plain(f"_{name.lstrip('_')}", FLOAT)
    if name in KINDS or name in DTYPE_NAMES:
        return g.literal(name)
    raise MisuseError(f"{name!r} has no value here.")


def plain_of(syntax: ast.expr, kind: str | None) -> Plain:
    """The node for a plain expression, folded if it is constant."""
    node = g.plain(ast.unparse(syntax), kind)
    if len(node.code) > MAX_PLAIN_CHARACTERS:
        raise MisuseError(f"this expands to more than {MAX_PLAIN_CHARACTERS:,} characters.")
    try:
        known = node.known
    except (ArithmeticError, ValueError, TypeError, IndexError) as error:
        raise MisuseError(f"Python cannot compute {node.code}: {error}.") from None
    if not known:
        return node
    # `2 - 1` is noise that inlining leaves; `sqrt(2 / pi)` and `1 / 3` read better than digits.
    folded = g.literal(known[0])
    brief = len(folded.code) <= min(len(node.code), 8) or isinstance(known[0], int)
    return folded if brief else g.plain(node.code, folded.kind)


def operate_on_plain(op: ast.AST, operands: Sequence[Plain]) -> Plain:
    """An operator on plain values, which is Python's own."""
    left, right = operands[0].syntax, operands[-1].syntax
    kinds = {operand.kind for operand in operands}
    if isinstance(op, ast.cmpop):
        return plain_of(ast.Compare(left, [op], [right]), BOOL)
    if isinstance(op, ast.unaryop):
        return plain_of(
            ast.UnaryOp(op, left), BOOL if isinstance(op, ast.Not) else operands[0].kind
        )
    assert isinstance(op, ast.operator)
    floats = isinstance(op, ast.Div) or FLOAT in kinds
    whole = kinds == {INT} and not isinstance(op, ast.Pow)
    return plain_of(ast.BinOp(left, op, right), FLOAT if floats else INT if whole else None)

"""From a composite's body to one graph over rows, with the ops that it calls written out."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Literal

from opgen.errors import SpecError
from opgen.formula import graph as g
from opgen.formula.counting import count_is_tensor
from opgen.formula.elaborate import Elaborator
from opgen.formula.graph import WEAK, Call, Constant, Dropped, Node, Plain, Tensor
from opgen.formula.plain import expression
from opgen.formula.unroll import Items, Names, Value, one
from opgen.formula.values import MisuseError
from opgen.kernel import extents, views
from opgen.kernel.guards import COLUMNS, RowBuilder
from opgen.spec.code import Code, condition_of
from opgen.spec.op import Op
from opgen.spec.signature import BOOL, FLOAT, INT, KINDS

_IDENTITIES = {"sum": 0, "max": -float("inf"), "min": float("inf")}


class Inliner(Elaborator):
    """Elementwise ops stay calls, so that each keeps its own gradient."""

    remedy = "A kernel takes elementwise ops, and reductions of the same neighbouring axes."
    builder: RowBuilder

    def __init__(self, builder: RowBuilder) -> None:
        super().__init__(builder, lower=False)
        self._reduced_shapes: dict[Node, Plain] = {}  # each with its `keepdim`

    def refuse_unless(self, condition: ast.expr) -> None:
        self.builder.guard(condition, "this raises an error.")

    def _refusal(self, what: str) -> MisuseError:
        return MisuseError(f"{what} cannot be part of a kernel.")

    def _fact(self, node: Node, fact: str) -> Plain:
        if isinstance(node, Plain) or fact == "kind":
            return super()._fact(node, fact)
        if fact == "shape":
            return self.builder.shape_of(node)
        if fact == "ndim":
            return self.builder.rank_of(node)
        if fact == "dtype" and node.type.kind == FLOAT:
            return self.builder.dtype_of(node)
        return super()._fact(node, fact)

    def _is_plain(self, node: ast.AST, scope: Names) -> bool:
        is_size = isinstance(node, ast.Attribute) and node.attr in ("shape", "ndim")
        return is_size or super()._is_plain(node, scope)

    def _subscript(self, base: Value, index: ast.expr, scope: Names) -> Value:
        if isinstance(base, Plain | Items):
            return super()._subscript(base, index, scope)
        entries = index.elts if isinstance(index, ast.Tuple) else [index]
        return views.indexed(self.builder, base, [self._entry(each, scope) for each in entries])

    def _entry(self, entry: ast.expr, scope: Names) -> views.Entry:
        match entry:
            case ast.Constant(value=value) if value is ...:
                return "..."
            case ast.Slice(lower=None, upper=None, step=None):
                return ":"
            case ast.Slice():
                pass
            case _ if isinstance(found := self.visit(entry, scope), Plain) and found.known:
                if found.known[0] is None or type(found.known[0]) is int:
                    place: int | None = found.known[0]
                    return place
        raise self._refusal("a slice, or an index that is not a constant,")

    def _convert(self, node: Node, kind: str) -> Tensor:
        if isinstance(node, Dropped):
            return g.dropped(self._convert(node.value, kind))
        return super()._convert(node, kind)

    def method_conversion(self, node: Node, kind: str) -> Tensor:
        return self._cast(g.as_tensor(node), g.literal(kind))

    def _cast(self, x: Tensor, dtype: Node) -> Tensor:
        builder = self.builder
        assert isinstance(dtype, Plain)
        if isinstance(x, Dropped):
            return g.dropped(self._cast(x.value, dtype))
        for kind in (INT, BOOL):
            anchor = builder.anchor(kind)
            if dtype is g.literal(kind) or (anchor and dtype.code == f"{anchor.name}.dtype"):
                if kind == INT and anchor and dtype is g.literal(kind):
                    # All of a kernel's Ints have the dtype of its Int inputs.
                    builder.guard(expression(f"{anchor.name}.dtype == 'int64'"), "")
                return self._convert(x, kind)
        if x.type.kind != FLOAT and dtype is g.literal(FLOAT):
            return self._convert(x, FLOAT)
        dtype = g.literal("float32") if dtype is g.literal(FLOAT) else dtype
        if dtype.known and dtype.known[0] not in ("float32", "float64"):
            raise self._refusal(f"a cast to {dtype.known[0]}")
        is_half = builder.case.assumed.get(f"{builder.own_dtype.code} == 'float16'")
        if is_half and dtype is g.literal("float32"):
            dtype = builder.working_dtype
        if dtype not in (builder.own_dtype, builder.working_dtype):
            either = f"{dtype.code} in ({builder.own_dtype.code}, {builder.working_dtype.code})"
            builder.guard(expression(either), "")
        x = self._convert(x, FLOAT)
        if builder.dtype_of(x) is dtype:
            return x
        return g.call(self.language.roles.convert, (x, dtype), x.type)

    def call(self, name: str, args: list[Node], keywords: dict[str, Node]) -> Value:
        given = [*args, *keywords.values()]
        if all(isinstance(arg, Plain) for arg in given):
            return self._on_sizes(name, given) or super().call(name, args, keywords)
        x = given[0]
        if not isinstance(x, Plain) and (found := self._on_one_tensor(name, x, given[1:])):
            return found
        op = self.builder.vocabulary.find(name)
        if op is None and name in self.language.functions and name != "scalar_like":
            if not self._is_limit(name):
                raise self._refusal(name.lstrip("_"))
        if op is None or op.family == "elementwise":
            return super().call(name, args, keywords)
        if op.family not in ("composite", "reduction") or op.spec.view or op.spec.random:
            raise self._refusal(op.shown_name)
        if any(p.tensor.many for p in op.signature.inputs) or any(
            p.variadic for p in op.signature.parameters
        ):
            raise self._refusal(op.shown_name)
        with self.inside(op):
            scope = self._arguments(op, self._in_order(op, args, keywords))
            return self._reduction(op, scope) if op.fold else self.composite(op, scope)

    def _on_sizes(self, name: str, given: list[Node]) -> Plain | None:
        builder = self.builder
        if name == "working_dtype" and given == [builder.working_dtype]:
            return builder.working_dtype
        if name == "max" and given == [COLUMNS, g.literal(1)] and builder.op.family == "composite":
            return COLUMNS  # an empty input runs the body
        if name not in ("reduced_count", "reduced_shape") or given[0] not in builder.shapes:
            return None
        builder.along_rows(given[1], builder.shapes[given[0]])
        if name == "reduced_count":
            return COLUMNS
        shape = self._call_on_numbers(name, given, {})
        assert isinstance(shape, Plain) and isinstance(given[2], Plain)
        self._reduced_shapes[shape] = given[2]
        return shape

    def _on_one_tensor(self, name: str, x: Tensor, rest: list[Node]) -> Node | None:
        builder = self.builder
        if name == "numel":
            size = g.plain(f"prod({builder.shape_of(x).code})", INT)
            builder.sizes.add(size.code)
            return size
        if self._is_limit(name) and x.type.kind == FLOAT:
            return g.plain(f"{name}({builder.dtype_of(x).code})", FLOAT)
        folds = self.language.folds
        if builder.op.family == "scan" and name in (folds.reverse, folds.running_sum):
            return self._along_row(name, x, rest)
        if name == self.language.roles.convert:
            return self._cast(x, rest[0])
        if isinstance(x, Dropped) and name in ("detach", *self.language.fills):
            return g.dropped(g.as_tensor(one(self.call(name, [x.value, *rest], {}))))
        if name in self.language.fills:
            if len(rest) > (self.language.fills[name] == "value"):
                *rest, dtype = rest
                x = x if dtype is g.literal(None) else self._cast(x, dtype)
            return g.spread(g.as_tensor(one(super().call(name, [x, *rest], {}))), x)
        if name in ("unsqueeze", "squeeze") and len(rest) == 1:
            return views.with_axis(builder, name, x, rest[0])
        if name == "expand" and len(rest) == 1 and rest[0] in builder.shapes:
            return views.expanded(builder, x, builder.shapes[rest[0]])
        if name == "reshape" and rest and rest[0] in self._reduced_shapes:
            if not extents.is_wide(x):
                kept = x.value if isinstance(x, Dropped) else x
                keeps = builder.decide(self._reduced_shapes[rest[0]].syntax)
                return kept if keeps else g.dropped(kept)
        if name == "reshape" and isinstance(x, g.Input) and builder.op.family == "composite":
            return views.reshaped(builder, x, rest)
        return None

    def _along_row(self, name: str, x: Tensor, rest: list[Node]) -> Tensor | None:
        if len(rest) != 1 or x.type.kind != FLOAT:
            return None
        self.builder.along_rows(rest[0], x)
        straight = self.unflipped(x)
        if name == self.language.folds.reverse:
            return straight or self._flipped(x)
        return self._flipped(g.running(straight, True)) if straight else g.running(x, False)

    def _flipped(self, x: Tensor) -> Tensor:
        """It is moved outwards, until a second flip undoes it."""
        return g.call(self.language.folds.reverse, (x,), x.type)

    def unflipped(self, x: Node) -> Tensor | None:
        is_flipped = isinstance(x, Call) and x.op == self.language.folds.reverse
        return g.operands(x)[0] if is_flipped else None

    def apply(self, op: Op, given: Sequence[Node]) -> Node:
        rows = [x for x in given if not isinstance(x, Plain) and extents.is_wide(x)]
        if rows and all(map(self.unflipped, rows)):
            return self._flipped(
                g.as_tensor(self.apply(op, [self.unflipped(x) or x for x in given]))
            )
        if any(isinstance(arg, Dropped) for arg in given):
            kept = [x if isinstance(x, Plain) else views.per_row(self.builder, x) for x in given]
            return g.dropped(g.as_tensor(self.apply(op, kept)))
        args, result = self._checked(op, given)
        return g.call(op.name, tuple(args), result)

    def apply_for_tuple(self, op: Op, given: Sequence[Node]) -> tuple[Tensor, ...]:
        if any(isinstance(arg, Dropped) for arg in given):
            kept = [x if isinstance(x, Plain) else views.per_row(self.builder, x) for x in given]
            return tuple(map(g.dropped, self.apply_for_tuple(op, kept)))
        return self.builder.results_of(op, self._checked(op, given)[0])

    def _checked(self, op: Op, given: Sequence[Node]) -> tuple[list[Node], g.Type]:
        args, result = self.builder.typed_arguments(op, given)
        try:
            self._require(op, dict(zip(op.signature.by_name, args, strict=True)))
        except SpecError:
            # What these ask of a tensor's elements, such as no division by 0, concerns only Ints.
            if result.kind != FLOAT:
                raise self._refusal(f"{op.shown_name}, which checks its Ints,") from None
        return args, result

    def _require(self, op: Op, scope: Names) -> None:
        """Where a callee would refuse its arguments, the body must run, to raise its error."""
        for code in () if op.private else op.requires:
            try:
                test = self._condition(condition_of(code), self.with_sizes(op, code, scope))
            except MisuseError as error:
                raise code.error(error.node or code.body[0], str(error)) from None
            if op.family != "elementwise" or not self.builder.sizes & _parts_of(test):
                self.builder.guard(test, f"{op.shown_name} refuses these arguments.")

    def _arguments(self, op: Op, given: list[Node]) -> dict[str, Node]:
        """As the callee's API function leaves them."""
        scope = dict(zip(op.signature.by_name, given, strict=True))
        assert op.signature.anchor is not None
        anchor = scope[op.signature.anchor.name]
        for p in op.signature.inputs:
            if isinstance(x := scope[p.name], Plain) and x is not g.literal(None):
                scope[p.name] = self.builder.coerce(x, self.builder.type_of(FLOAT), op.shown_name)
        if op.chooses_dtype:
            name = op.dtype_argument.name if op.dtype_argument else "_dtype"
            if scope.get(name, g.literal(None)) is g.literal(None):
                default = op.dtype and self.formula(op.dtype, scope, None)
                scope[name] = default or self._fact(anchor, "dtype")
        self._require(op, scope)
        return scope

    def composite(self, op: Op, scope: dict[str, Node], own: bool = False) -> Value:
        if op.forward is None:
            raise self._refusal(f"{op.shown_name}, whose body is written by hand,")
        value = self.run(op.forward, self.with_sizes(op, op.forward, scope), own, lambda x: x)
        if not isinstance(value, Items):
            return self._bounded(op, scope, _result(value))
        if op.grads:
            raise self._refusal(op.shown_name)
        items = (self._bounded(op, scope, _result(item)) for item in value.items)
        return Items(tuple(items), tuple(op.spec.outputs))

    def _bounded(self, op: Op, scope: dict[str, Node], body: Tensor) -> Tensor:
        """The callee's result, through which gradients flow as its spec says."""
        kept = body.value if isinstance(body, Dropped) else body
        if not op.differentiable_inputs:
            kept = g.detach(kept)
        # A joint gradient beside `kernels` is a kernel's own, which sums over the batch too.
        elif op.fold or (op.grads and not (op.spec.kernels and "," in "".join(op.grads))):
            args = tuple(scope[name] for name in op.signature.by_name)
            tensors = [arg for arg in args if not isinstance(arg, Plain)]
            reached = {x for arg in tensors for x in extents.sources(arg)}
            if any(isinstance(x, Dropped) for x in tensors) or {*extents.sources(kept)} - reached:
                raise self._refusal(f"{op.shown_name} on a value for each row")
            kept = g.inlined(op.name, args, kept, isinstance(body, Dropped))
        return g.dropped(kept) if isinstance(body, Dropped) else kept

    def _reduction(self, op: Op, scope: dict[str, Node]) -> Tensor:
        builder = self.builder
        dtype = scope.get(op.dtype_argument.name if op.dtype_argument else "_dtype")
        inputs = {
            p.name: x for p in op.signature.inputs if not isinstance(x := scope[p.name], Plain)
        }
        if any(isinstance(x, Dropped) for x in inputs.values()):
            raise MisuseError("this reduces a second axis.")
        for p in op.signature.inputs:
            if p.name in inputs:
                x = inputs[p.name]
                x = self._cast(x, dtype) if dtype and p in op.cast_inputs else x
                for other in inputs.values():
                    x = g.spread(x, other) if other is not inputs[p.name] else x
                scope[p.name] = x
        first = g.as_tensor(scope[next(iter(inputs))])
        dim = scope[op.signature.attributes_of("Dim", "Dims")[0].name]
        builder.along_rows(dim, first)

        def part(name: str, more: Names, result: g.Type | None = None) -> Node:
            code = op.fold[name]
            return self.formula(code, self.with_sizes(op, code, {**scope, **more}), result)

        declared = op.signature.result.items[0].kinds
        kind = (
            first.type.kind
            if first.type.kind in declared
            else next(k for k in KINDS if k in declared)
        )
        mapped = part("map", {}) if "map" in op.fold else first
        if isinstance(mapped, Plain) or mapped.type.label == WEAK:
            mapped = part("map", {}, builder.type_of(kind))
        mapped = g.as_tensor(mapped)
        if extents.sources(mapped) != extents.sources(first):
            mapped = g.spread(mapped, first)
        lhs, rhs = (g.tensor_input(name, mapped.type) for name in ("lhs", "rhs"))
        combine = part("combine", {"lhs": lhs, "rhs": rhs})
        if not isinstance(combine, Call) or set(combine.args) != {lhs, rhs}:
            raise self._refusal(f"the way that {op.shown_name} combines")
        acc = self._folded(combine.op, mapped, dim, part("init", {}) if "init" in op.fold else None)
        for each in extents.reductions_in(acc)[-1:]:
            builder.name(each, f"{builder.noun(first)}_{each.how}")
        if "finish" in op.fold:
            count: Node = COLUMNS
            if kind == FLOAT and count_is_tensor(self.language, op, op.fold["finish"]):
                count = builder.coerce(count, builder.type_of(FLOAT), "count")
            acc = g.as_tensor(part("finish", {"acc": acc, "count": count}, builder.type_of(kind)))
        if dtype and not op.cast_inputs:
            acc = self._cast(acc, dtype)
        keepdim = scope.get("keepdim", g.literal(False))
        assert isinstance(keepdim, Plain)
        return self._bounded(op, scope, acc if builder.decide(keepdim.syntax) else g.dropped(acc))

    def _folded(self, combine: str, value: Tensor, dim: Node, init: Node | None) -> Tensor:
        table = self.language.rows
        if combine in table.rewritten:
            code = Code.parse(self.builder.op.source, "forward", table.rewritten[combine])
            return g.as_tensor(self.formula(code, {"x": value, "dim": dim}, None))
        if combine not in table.folds:
            raise self._refusal(f"a reduction by {combine.lstrip('_')}")
        how: Literal["sum", "max", "min"] = table.folds[combine]
        if value.type.kind != FLOAT:
            # Floats count flags exactly in any row that a kernel takes, but add no other Ints so.
            count = g.reduce(how, self._as_count(value))
            self.builder.counts.add(count)
            return self._convert(count, value.type.kind)
        total = g.reduce(how, value)
        if init is None or (isinstance(init, Plain) and init.known == (_IDENTITIES[how],)):
            return total
        return g.as_tensor(self.apply(self.builder.find(combine), [total, init]))

    def _as_count(self, value: Tensor) -> Tensor:
        if value.type.kind == BOOL:
            return self._convert(value, FLOAT)
        if isinstance(value, g.Convert) and value.value.type.kind == BOOL:
            return self._convert(value.value, FLOAT)
        if isinstance(value, Call) and value.op == self.language.roles.select:
            condition, *numbers = g.operands(value)
            if all(isinstance(x, Constant) and g.number_in(x) in (0, 1) for x in numbers):
                real = self.builder.type_of(FLOAT)
                floats = [g.constant(x.plain, real) for x in numbers if isinstance(x, Constant)]
                return g.call(value.op, (condition, *floats), real)
        raise self._refusal("a reduction of Ints")


def _result(value: Value) -> Tensor:
    if isinstance(node := one(value), Plain):
        raise MisuseError("this result is not a tensor.")
    return node


def _parts_of(test: ast.expr) -> set[str]:
    return {ast.unparse(node) for node in ast.walk(test) if isinstance(node, ast.Call)}

"""The builder for graphs over rows, which notes what must hold for a kernel to stand in."""

from __future__ import annotations

import ast

from opgen.formula import graph as g
from opgen.formula.branches import Case
from opgen.formula.build import Builder
from opgen.formula.elaborate import plain_of
from opgen.formula.graph import Call, Dropped, Inlined, Input, Node, Plain, Tensor
from opgen.formula.language import Vocabulary
from opgen.formula.plain import expression
from opgen.formula.schedule import Names
from opgen.formula.values import MisuseError
from opgen.kernel import extents
from opgen.spec.code import names_in
from opgen.spec.op import Op
from opgen.spec.signature import BOOL, FLOAT, INT, Parameter

COLUMNS = g.plain("_columns", INT)  # the length of a row


class RowBuilder(Builder):
    """A row is the last axis. With `moves` it is whichever axes the body reduces."""

    def __init__(self, vocabulary: Vocabulary, op: Op, case: Case, moves: bool = False) -> None:
        super().__init__(vocabulary, op, case)
        self.moves = moves
        self.dims: list[Plain] = []  # each that was taken to name a row's axes
        self.axes = "-1"  # the code of those axes
        self.guards: dict[str, None] = {}  # conditions, in the formula language
        self.views: dict[Input, str] = {}  # the operands that are views of inputs, with their code
        self.viewed: dict[Input, str] = {}  # the input that each of them is a view of
        self.tentative: set[Input] = set()  # views that are their whole input where a guard fails
        self.shaped_like: dict[Input, Tensor] = {}  # for the gradient of each result, that result
        self.counts: set[Tensor] = set()  # reductions of flags, which are whole numbers
        self.measured: list[Tensor] = []  # values that were taken to have a whole row
        self.shapes: dict[Node, Tensor] = {}  # the tensor whose shape a plain value is
        self.sizes: set[str] = set()  # the code of numbers of elements, none of which is 0
        self.late = {COLUMNS.code}  # the code of sizes that are right only once the guards hold
        self._names = Names([*self.arguments(), *vocabulary.reserved])
        self.name(COLUMNS, "count")

    def _argument(self, parameter: Parameter) -> Node:
        node, shape = super()._argument(parameter), getattr(parameter.type, "shape", None)
        is_flat = shape and (
            shape.entries[-1] == "1" and not self.moves if shape.entries else not shape.batched
        )
        if isinstance(node, Input) and is_flat and self.op.family == "composite":
            return g.tensor_input(node.name, node.type, node.optional, per_row=True)
        return node

    def present_arguments(self) -> dict[str, Node]:
        """As `arguments`, with None for each input that this case leaves out."""
        return {
            name: g.literal(None)
            if isinstance(x, Input) and x.optional and self.decide(expression(f"{name} is None"))
            else x
            for name, x in self.arguments().items()
        }

    def decide(self, condition: ast.expr) -> bool:
        match condition:
            case ast.Compare(
                ast.Call(ast.Name("working_dtype")),
                [ast.Eq()],
                [ast.Constant("float16" | "bfloat16")],
            ):
                return False
            case ast.Compare(left, [ast.Eq() | ast.Gt() as op], [ast.Constant(0)]):
                if ast.unparse(left) in self.sizes:
                    return isinstance(op, ast.Gt)
            case ast.BoolOp() | ast.UnaryOp():
                return super().decide(condition)
        if ast.unparse(condition) in self.sizes:
            return True
        if {COLUMNS.code, *(x.name for x in self.views)} & set(names_in(condition)):
            raise MisuseError("a kernel cannot branch on the size of a value that it computes.")
        return super().decide(condition)

    def settled_attributes(self) -> dict[str, Node]:
        """Those that this case has found equal to a constant."""
        found: dict[str, Node] = {}
        for code, holds in self.case.assumed.items():
            match expression(code):
                case ast.Compare(ast.Name(name), [ast.Eq()], [ast.Constant(value)]) if holds:
                    found[name] = g.literal(value)
        return found

    def noun(self, node: Tensor) -> str:
        """What to call a value, or one that is named after it."""
        while isinstance(node, Call) and node.op == self.language.roles.convert:
            node = g.operands(node)[0]
        if isinstance(node, Input) or node in self.hints:
            return node.name if isinstance(node, Input) else self.hints[node]
        if isinstance(node, Call | Inlined):
            return self.language.nouns.get(node.op, [node.op.lstrip("_")])[0]
        return self.noun(g.operands(node)[0]) if g.operands(node) else "value"

    def guard(self, condition: ast.expr, problem: str) -> None:
        """`problem` is for a condition that cannot hold."""
        if isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.And):
            for part in condition.values:
                self.guard(part, problem)
            return
        test = plain_of(condition, BOOL)
        holds = test.known[0] if test.known else self.case.assumed.get(test.code)
        if holds is None:
            self.guards[test.code] = None
        elif not holds:
            raise MisuseError(problem)

    def along_rows(self, dim: Node, value: Tensor) -> None:
        """Note that `dim` is to name a row's axes in `value`, and `value` to have a whole row."""
        if not extents.is_wide(value):
            raise MisuseError("this reduces a value that has no row left.")
        self.measured.append(value)
        self.names_row(dim, value)

    def names_row(self, dim: Node, value: Tensor) -> None:
        assert isinstance(dim, Plain)
        if dim.known == (None,):
            raise MisuseError("this reduces all the axes, which leaves no rows to share out.")
        rank = extents.rank_code(g.substituted(value, lambda x: self.shaped_like.get(x, x)))
        axes, problem = f"_row_axes({dim.code}, {rank})", "this reduces other axes than the rest."
        if any(_differ(dim, other) for other in self.dims):
            raise MisuseError(problem)
        self.dims.append(dim)
        if not self.moves:
            if is_never_last(dim) and self.op.family != "composite":
                raise MisuseError("this reduces another axis than the last.")
            if constant_axes(dim) != (-1,):
                self.guard(expression(f"_is_last_axis({dim.code}, {rank})"), problem)
        elif not self.dims[1:]:
            self.axes = axes
        elif axes != self.axes:
            self.guard(expression(f"{axes} == {self.axes}"), problem)

    def shape_of(self, node: Tensor) -> Plain:
        shape = g.plain(extents.shape_code(node, self.axes), None)
        self.shapes[shape] = node
        if not extents.has_inputs_shape(node):
            self.late.add(shape.code)
        return shape

    def rank_of(self, node: Tensor) -> Plain:
        rank = g.plain(extents.rank_code(node, self.axes), INT)
        if isinstance(node, Dropped):
            self.late.add(rank.code)
        return rank

    def view(self, x: Input, pattern: str, suffix: str, per_row: bool) -> Input:
        """An operand that the API function makes of an input, as `pattern` with `{0}` for it says."""
        if x in self.shaped_like:
            raise MisuseError("a kernel cannot take a view of `grad`.")
        code = pattern.format(self.views.get(x, x.name))
        known = next((view for view, text in self.views.items() if text == code), None)
        view = known or g.tensor_input(
            self._names.fresh(f"{x.name}_{suffix}"), x.type, False, per_row
        )
        self.views[view], self.viewed[view] = code, self.viewed.get(x, x.name)
        return view

    @property
    def own_dtype(self) -> Plain:
        """That of the Float inputs, in which results are stored."""
        anchor = self.anchor(FLOAT)
        return g.plain(f"{anchor.name if anchor else 'grad'}.dtype", None)

    @property
    def working_dtype(self) -> Plain:
        return g.plain(f"working_dtype({self.own_dtype.code})", None)

    def dtype_of(self, node: Tensor) -> Plain:
        """What it would be in the body. A kernel computes every Float in the working dtype."""
        found: dict[Tensor, Plain] = {}
        for each in g.walk(node):
            if isinstance(each, Call) and each.op == self.language.roles.convert:
                assert isinstance(each.args[1], Plain)
                found[each] = each.args[1]
            elif isinstance(each, Inlined):
                found[each] = self.dtype_of(each.body)
            else:
                parts = [
                    found[x] for x in g.operands(each)[: 1 if type(each) is g.Spread else None]
                ]
                others = [x for x in parts if x is not self.own_dtype and each.type.kind == FLOAT]
                widest = self.working_dtype if self.working_dtype in others else None
                found[each] = widest or next(iter(others), self.own_dtype)
        return found[node]


def constant_axes(dim: Plain) -> tuple[int, ...] | None:
    match dim.known:
        case [int(axis)]:
            return (axis,)
        case [tuple(axes) | list(axes)]:
            return tuple(sorted(axes))
    return None


def is_never_last(dim: Plain) -> bool:
    axes = constant_axes(dim)
    return axes is not None and (len(axes) != 1 or axes[0] < -1)


def _differ(dim: Plain, other: Plain) -> bool:
    """Whether they name other axes at every rank."""
    first, second = constant_axes(dim), constant_axes(other)
    if first is None or second is None:
        return False
    return len(first) != len(second) or (max(first + second, default=0) < 0 and first != second)

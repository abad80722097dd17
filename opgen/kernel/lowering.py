"""From a graph of ops to one of primitives and reductions, which a backend can spell."""

from __future__ import annotations

import ast
from collections.abc import Container, Sequence

from opgen.formula import graph as g
from opgen.formula.elaborate import Elaborator, operate_on_plain
from opgen.formula.graph import (
    Call,
    Constant,
    Convert,
    Detach,
    Inlined,
    Node,
    Plain,
    Reduce,
    Spread,
    Tensor,
)
from opgen.kernel import extents
from opgen.kernel.guards import COLUMNS
from opgen.kernel.inlining import Inliner
from opgen.spec.signature import BOOL, FLOAT, INT


class Lowerer:
    """`loose` are the sums from which a factor that a whole row shares may be taken out."""

    def __init__(self, inliner: Inliner, loose: Container[Tensor] = ()) -> None:
        self.inliner = inliner
        self.builder = inliner.builder
        self.loose = loose
        self._primitives = Elaborator(self.builder, lower=True)
        self._done: dict[Tensor, Tensor] = {}

    def lower(self, root: Tensor) -> Tensor:
        for node in g.walk(root, self._done):
            if node not in self._done:
                low = self._done[node] = self._lowered(node)
                self._pass_name_on(node, low)
        return self._done[root]

    def _pass_name_on(self, node: Tensor, low: Tensor) -> None:
        builder = self.builder
        is_cast = isinstance(node, Call) and node.op == builder.language.roles.convert
        if not isinstance(low, Call | Convert | Reduce | g.Running) or (
            is_cast and node not in builder.preferred
        ):
            return
        if node in builder.hints or isinstance(node, Inlined):
            builder.name(low, builder.noun(node), node in builder.preferred)

    def _lowered(self, node: Tensor) -> Tensor:
        match node:
            case Inlined():
                return self.lower(node.body)
            case Detach() | Spread():
                return self._done[node.value]
            case Call(op=self.builder.language.roles.convert):
                return self._done[g.operands(node)[0]]
            case Call():
                return self._call(node)
            case Convert():
                return self._converted(self._done[node.value], node)
            case Reduce():
                return self._reduced(self._done[node.value], node)
            case g.Running():
                return g.running(self._done[node.value], node.backwards)
        return node

    def _call(self, node: Call) -> Tensor:
        op = self.builder.find(node.op)
        if op.forward is None:
            args = [arg if isinstance(arg, Plain) else self._done[arg] for arg in node.args]
            return self._of_numbers(node, args) or g.as_tensor(self._primitives.apply(op, args))
        # From the arguments as they were, which still tell their dtypes.
        low = self.lower(self.inliner.opened(node))
        if op.name in self.builder.language.nouns and node not in self.builder.hints:
            self.builder.name(low, self.builder.noun(node))
        return low

    def _of_numbers(self, node: Call, args: Sequence[Node]) -> Tensor | None:
        """The gradient of `x ** 3` must show its exponent of 2, to become a product."""
        symbol, numbers = self.builder.operator_of.get(node.op), [*map(g.number_in, args)]
        if symbol == "Pow" and numbers[1] == 0:
            return self.builder.number(1, node.type)
        if symbol not in ("Add", "Sub", "Eq") or not all(
            x is not None and x % 0.5 == 0 for x in numbers
        ):
            return None
        plains = [x.plain for x in args if isinstance(x, Constant)]
        (value,) = operate_on_plain(getattr(ast, symbol)(), plains).known
        return self.builder.number(value, node.type)

    def _converted(self, value: Tensor, node: Convert) -> Tensor:
        """A flag or a count that has gone through Int is the same without."""
        if isinstance(value, Convert) and node.type.kind == FLOAT:
            if value.value.type.kind == BOOL:
                return g.convert(value.value, node.type)
            if value.type.kind == INT and value.value in map(self._done.get, self.builder.counts):
                return value.value
        return g.convert(value, node.type)

    def _reduced(self, value: Tensor, node: Reduce) -> Tensor:
        operate = self.builder.operate
        if not extents.is_wide(value):
            count = g.constant(COLUMNS, value.type)
            return operate("Mult", value, count) if node.how == "sum" else value
        if node in self.loose and isinstance(value, Call):
            # The sum then need not wait for the pass that gives the factor.
            symbol, parts = self.builder.operator_of.get(value.op), g.operands(value)
            if symbol == "USub":
                return operate(symbol, self._reduced(parts[0], node))
            if symbol in ("Mult", "Div") and not extents.is_wide(parts[1]):
                return operate(symbol, self._reduced(parts[0], node), parts[1])
            if symbol == "Mult" and not extents.is_wide(parts[0]):
                return operate(symbol, parts[0], self._reduced(parts[1], node))
        reduction = g.reduce(node.how, value)
        if node in self.builder.hints:
            self.builder.name(reduction, self.builder.hints[node])
        return reduction

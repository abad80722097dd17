"""Reverse mode over a graph of rows, from each op's own gradient, given or derived.

Inputs are taken as broadcast to the kernel's whole shape; the runtime sums their gradients back.
So the only sum made here is for a value of a whole row that each element of the row uses.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from opgen.formula import graph as g
from opgen.formula.analysis import gradient_formulas
from opgen.formula.counting import count_is_tensor
from opgen.formula.graph import Call, Detach, Dropped, Inlined, Input, Plain, Spread, Tensor
from opgen.formula.unroll import Value, one, several
from opgen.formula.values import MisuseError
from opgen.kernel import extents
from opgen.kernel.guards import COLUMNS
from opgen.kernel.inlining import Inliner
from opgen.spec.code import Code
from opgen.spec.op import Op, inputs_of
from opgen.spec.signature import FLOAT


def given_gradients(
    inliner: Inliner, op: Op, key: str, code: Code, scope: Mapping[str, Value]
) -> list[Tensor]:
    """What the formula under a key of `[grad]` comes to, for each input that the key names."""
    builder = inliner.builder
    real = builder.type_of(FLOAT)
    if op.family == "reduction":
        is_tensor = count_is_tensor(builder.language, op, code)
        scope = {"count": builder.coerce(COLUMNS, real, "count") if is_tensor else COLUMNS, **scope}

    def typed(value: Value) -> list[Tensor]:
        items = several(value) if len(inputs_of(key)) > 1 else [value]
        found = [builder.coerce(one(item), real, "a gradient") for item in items]
        if any(isinstance(each, Dropped) for each in found):
            raise MisuseError("this gradient has lost the axes of a row.")
        return found

    return inliner.run(code, inliner.with_sizes(op, code, scope), op is builder.op, typed)


class Reverser:
    def __init__(self, inliner: Inliner, variables: Collection[Input]) -> None:
        self.inliner = inliner
        self.builder = inliner.builder
        self.sums: set[Tensor] = set()  # those made here, whose terms may be regrouped
        self._forward: set[Tensor] = set()
        self.moving: set[Tensor] = set(variables)  # the values that a variable reaches

    def gradients(self, seeds: Sequence[tuple[Tensor, Tensor]]) -> dict[Tensor, Tensor]:
        """The gradient of each value that a variable reaches, given each result with its own."""
        order = g.walk_all(result for result, _ in seeds)
        self._forward = set(order)
        moving = self.moving
        for node in order:
            carries = node.type.kind == FLOAT and not isinstance(node, Detach)
            parts = g.operands(node)[: 1 if isinstance(node, Spread) else None]
            if carries and moving.intersection(parts):
                moving.add(node)
        found: dict[Tensor, Tensor] = {}
        for result, grad in seeds:
            if result in moving:
                self._add(found, result, grad)
        for node in reversed(order):
            if node in found and not isinstance(node, Input):
                if node in self.builder.preferred:
                    self.builder.name(found[node], f"d_{self.builder.hints[node]}", True)
                for operand, part in self._parts(node, found[node], moving):
                    if operand in moving:
                        self._add(found, operand, part)
        return found

    def _add(self, found: dict[Tensor, Tensor], node: Tensor, part: Tensor) -> None:
        if extents.is_wide(part) and not extents.is_wide(node):
            part = g.reduce("sum", part)
            self.sums.add(part)
            self.builder.name(part, f"d_{self.builder.noun(node)}")
        elif extents.is_wide(node) and not extents.is_wide(part):
            part = g.spread(part, node)
        found[node] = self.builder.operate("Add", found[node], part) if node in found else part

    def _parts(
        self, node: Tensor, grad: Tensor, moving: set[Tensor]
    ) -> list[tuple[Tensor, Tensor]]:
        if not isinstance(node, Call | Inlined) or node.op == self.builder.language.roles.convert:
            return [(g.operands(node)[0], grad)]
        op = self.builder.find(node.op)
        args = dict(zip(op.signature.by_name, node.args, strict=True))
        wanted = {name for name, arg in args.items() if arg in moving}
        if not op.spec.differentiable:
            return []
        if refused := wanted - {p.name for p in op.differentiable_inputs}:
            raise MisuseError(f"{op.shown_name} has no gradient for {min(refused)}.")
        scope: dict[str, Value] = {**args, "grad": grad, "out": node}
        if isinstance(node, Call):
            scope |= self.inliner.at_result(node, grad)
        elif op.fold:  # its gradient is written at the input's shape
            first = g.operands(node)[0]
            scope |= {"grad": g.spread(grad, first), "out": g.spread(node, first)}
        elif node.dropped:
            scope |= {"grad": g.dropped(grad), "out": g.dropped(node)}
        parts = []
        for key, code in gradient_formulas(self.builder.vocabulary, op).items():
            if wanted.intersection(inputs_of(key)):
                if code is None:
                    raise MisuseError(f"the spec of {op.shown_name} has no gradient for {key}.")
                found = given_gradients(self.inliner, op, key, code, scope)
                if isinstance(node, Call) and node.item is not None:
                    found = [self._without_zeros(part) for part in found]
                pairs = zip((args[name] for name in inputs_of(key)), found, strict=True)
                parts += [(x, part) for x, part in pairs if not isinstance(x, Plain)]
        return parts

    def _without_zeros(self, gradient: Tensor) -> Tensor:
        """Less the terms for an op's other results, whose gradient is 0 here and whose slope may be NaN."""
        builder, done = self.builder, dict[Tensor, Tensor]()
        for node in g.walk(gradient, self._forward):
            done[node] = node
            if node in self._forward or not isinstance(node, Call):
                continue
            new = done[node] = g.rebuilt(node, done.__getitem__)
            assert isinstance(new, Call)
            zeros = [g.number_in(x) == 0 for x in g.operands(new)]
            symbol = builder.operator_of.get(node.op, "")
            factors = {"Mult": zeros, "Div": zeros[:1], "USub": zeros}.get(symbol, ())
            if any(factors) or (node.op == builder.language.roles.select and all(zeros[1:])):
                done[node] = builder.number(0, node.type)
            elif simpler := builder.shortcut(node.op, new.args):
                done[node] = g.as_tensor(simpler)
        return done[gradient]

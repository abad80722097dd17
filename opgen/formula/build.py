"""Making graph nodes: the types of a call, and the shortcuts that change no result."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from opgen.formula import graph as g
from opgen.formula.branches import Case, UndecidedError
from opgen.formula.calls import CONVERSIONS
from opgen.formula.graph import WEAK, Call, Constant, Input, Node, Plain, Tensor, Type
from opgen.formula.language import Vocabulary
from opgen.formula.negation import negated
from opgen.formula.values import MisuseError, wrong_kind
from opgen.spec.op import Op
from opgen.spec.signature import BOOL, FLOAT, INT, KINDS, Parameter, TensorType


def _compared_with_constant(test: ast.expr) -> tuple[str, object] | None:
    """The two sides of `name == constant`; once one such test holds, the others are settled."""
    match test:
        case ast.Compare(left=ast.Name(id=name), ops=[ast.Eq() | ast.Is()], comparators=[value]):
            known = g.plain(ast.unparse(value), None).known
            return (name, known[0]) if known else None
    return None


class Builder:
    """Builds the graph of one op, in one case of its kinds and conditions."""

    def __init__(self, vocabulary: Vocabulary, op: Op, case: Case) -> None:
        self.vocabulary = vocabulary
        self.language = vocabulary.language
        self.op = op
        self.case = case
        self.operator_of = {name: symbol for symbol, name in self.language.operators.items()}
        roles = self.language.roles
        self.symbols = self.operator_of | {roles.greater: "max", roles.lesser: "min"}
        self.symbols[roles.select] = "where"
        # What the specs call each value; `preferred` are the op's own names, which always appear.
        self.hints: dict[Node, str] = {}
        self.preferred: set[Node] = set()

    def arguments(self) -> dict[str, Node]:
        """What a formula's names stand for: the parameters, in order, and then the named sizes."""
        signature = self.op.kernel_signature
        sizes = {name: g.plain(code, INT) for name, code in signature.sizes.items()}
        for name, size in sizes.items():
            self.name(size, name.lower())
        return {p.name: self._argument(p) for p in signature.parameters} | sizes

    def _argument(self, parameter: Parameter) -> Node:
        if isinstance(parameter.type, TensorType):
            of = self.case.types[parameter.type.group]
            return g.tensor_input(parameter.name, of, parameter.type.optional)
        return g.plain(parameter.name, CONVERSIONS.get(parameter.type.only or ""))

    def result_type(self) -> Type:
        return self.result_types()[0]

    def result_types(self) -> list[Type]:
        groups = [item.group for item in self.op.signature.result.items]
        return [self.case.types.get(group) or Type(group, group) for group in groups]

    def results_of(self, op: Op, args: Sequence[Node]) -> tuple[Call, ...]:
        """A node for each result of an op that gives a tuple, given its typed arguments."""
        pairs = zip(op.signature.parameters, args, strict=True)
        types = {p.tensor.group: x.type for p, x in pairs if not isinstance(x, Plain)}
        return tuple(
            g.call(op.name, tuple(args), types.get(item.group) or self.type_of(item.group), place)
            for place, item in enumerate(op.signature.result.items)
        )

    def anchor(self, kind: str) -> Input | None:
        """The input whose dtype the values of a kind have."""
        inputs = [node for node in self.arguments().values() if isinstance(node, Input)]
        return next((x for x in inputs if x.type.kind == kind and not x.optional), None)

    def type_of(self, kind: str) -> Type:
        anchor = self.anchor(kind)
        return anchor.type if anchor else Type(kind, kind)

    def find(self, name: str) -> Op:
        op = self.vocabulary.find(name)
        if op is None:
            raise MisuseError(f"this needs the op {name!r}, which is not in the tree. Add it.")
        return op

    def decide(self, condition: ast.expr) -> bool:
        """Whether a plain condition holds in this case."""
        match condition:
            case ast.BoolOp(op=ast.And(), values=parts):
                return all(self.decide(part) for part in parts)
            case ast.BoolOp(values=parts):
                return any(self.decide(part) for part in parts)
            case ast.UnaryOp(op=ast.Not(), operand=inner):
                return not self.decide(inner)
            case ast.Compare(ops=[ast.IsNot() | ast.NotEq() | ast.NotIn()]):
                return not self.decide(negated(condition))
        test = g.plain(ast.unparse(condition), BOOL)
        if test.known:
            return bool(test.known[0])
        subject = _compared_with_constant(test.syntax)
        for code, holds in self.case.assumed.items() if subject else ():
            if holds and (other := _compared_with_constant(g.plain(code, BOOL).syntax)):
                if subject and other[0] == subject[0]:
                    return bool(other[1] == subject[1])
        if test.code not in self.case.assumed:
            raise UndecidedError(test.code)
        return self.case.assumed[test.code]

    def coerce(self, node: Node, to: Type, user: str) -> Tensor:
        """`node` as a tensor of the type `to`, which a plain or weak number may take."""
        if isinstance(node, Input) and node.optional:
            if self.case.assumed.get(f"{node.name} is None", True):
                raise MisuseError(
                    f"{node.name} may be None here. Test it: `a if {node.name} is None else b`."
                )
        kind = (node.kind or to.kind) if isinstance(node, Plain) else node.type.kind
        adapts = isinstance(node, Plain) or node.type.label == WEAK
        if kind != to.kind and not (adapts and (kind, to.kind) == (INT, FLOAT)):
            raise MisuseError(wrong_kind(user, to.kind, kind))
        if isinstance(node, Plain):
            if node.known and not isinstance(node.known[0], int | float):
                raise MisuseError(f"{user} needs a number here, not {node.code}.")
            return g.constant(node, to)
        if not adapts or node.type == to:
            return node
        if isinstance(node, Constant):
            return g.constant(node.plain, to)
        assert isinstance(node, Call)
        if to.kind not in self.find(node.op).signature.result.items[0].kinds:
            raise MisuseError(wrong_kind(user, to.kind, kind))
        args = tuple(
            self.coerce(arg, to, user)
            if not isinstance(arg, Plain) and arg.type == node.type
            else arg
            for arg in node.args
        )
        retyped = g.call(node.op, args, to)
        if node in self.hints:
            self.name(retyped, self.hints[node], node in self.preferred)
        return retyped

    def name(self, node: Node, name: str, preferred: bool = False) -> None:
        if preferred and node not in self.preferred:
            self.preferred.add(node)
            self.hints[node] = name
        self.hints.setdefault(node, name)

    def typed_arguments(self, op: Op, args: Sequence[Node]) -> tuple[list[Node], Type]:
        """The arguments of a call with each group brought to one type, and the result's type."""
        parameters = op.signature.parameters
        result = op.signature.result.items[0]
        members: dict[TensorType, list[int]] = {}
        for index, (parameter, arg) in enumerate(zip(parameters, args, strict=True)):
            if isinstance(parameter.type, TensorType):
                if not (parameter.type.optional and arg is g.literal(None)):
                    members.setdefault(TensorType(parameter.type.kinds), []).append(index)
            elif not isinstance(arg, Plain):
                raise MisuseError(f"{op.shown_name}'s {parameter.name} is not a tensor.")
        typed, types = list(args), {}
        for declared, indices in members.items():
            found = self._group_type(op, declared, [args[index] for index in indices])
            adapts = declared.kinds == result.kinds and len(result.kinds) > 1 and not op.gives_tuple
            if found.label == WEAK and not adapts:
                found = self.type_of(found.kind)
            types[declared.group] = found
            for index in indices:
                arg = args[index]
                passed_on = isinstance(arg, Input) and parameters[index].type.optional
                typed[index] = arg if passed_on else self.coerce(arg, found, op.shown_name)
        if len(result.kinds) > 1:
            return typed, types[result.group]
        return typed, types.get(result.group) or (
            Type(BOOL, BOOL) if result.group == BOOL else self.type_of(result.group)
        )

    def _group_type(self, op: Op, declared: TensorType, args: list[Node]) -> Type:
        tensors = [arg for arg in args if not isinstance(arg, Plain)]
        firm = next((arg.type for arg in tensors if arg.type.label != WEAK), None)
        if firm is not None:
            if firm.kind not in declared.kinds:
                raise MisuseError(wrong_kind(op.shown_name, declared.label, firm.kind))
            return firm
        present = {arg.kind if isinstance(arg, Plain) else arg.type.kind for arg in args}
        allowed = [kind for kind in KINDS if kind in declared.kinds]
        # A number of unknown kind, such as `highest(x)`, fits wherever an int does.
        widest = next((kind for kind in KINDS if kind in present), INT)
        return Type(widest if widest in allowed else allowed[0], WEAK)

    def symbol(self, value: Node) -> str | None:
        return self.symbols.get(value.op) if isinstance(value, Call) else None

    def operate(self, symbol: str, *operands: Tensor) -> Tensor:
        """An operator, by the name of its `ast` class, on operands of one type."""
        return g.call(self.language.operators[symbol], operands, operands[0].type)

    def number(self, value: float, of: Type) -> Constant:
        return g.constant(g.literal(value), of)

    def shortcut(self, name: str, args: Sequence[Node]) -> Node | None:
        """A simpler node for a call, where one gives the same result."""
        first = args[0].plain.known if isinstance(args[0], Constant) else ()
        if name == self.language.roles.select and first:
            return args[1] if first[0] else args[2]
        symbol = self.operator_of.get(name)
        if symbol == "USub" and isinstance(args[0], Call) and args[0].op == name:
            return args[0].args[0]
        if symbol is None or len(args) != 2:
            return None
        for flag, other in (args, args[::-1]) if symbol in ("BitAnd", "BitOr") else ():
            if isinstance(flag, Constant) and flag.type.kind == BOOL and flag.plain.known:
                return other if flag.plain.known[0] == (symbol == "BitAnd") else flag
        neutral = {"Add": 0, "Sub": 0, "Mult": 1, "Div": 1, "Pow": 1}.get(symbol)
        if neutral is not None and g.number_in(args[1]) == neutral:
            return args[0]
        if symbol in ("Add", "Mult") and g.number_in(args[0]) == neutral:
            return args[1]
        return None

    def cheaper_power(self, base: Tensor, exponent: float | None) -> Tensor | None:
        """Small powers as products and roots, which take a fraction of the time of `pow`."""
        if exponent is None or (base.type.kind != FLOAT and exponent < 0):
            return None
        if exponent < 0:
            positive = self.cheaper_power(base, -exponent)
            return positive and self.operate("Div", self.number(1, base.type), positive)
        if exponent == 0.5:
            return g.call(self.language.roles.root, (base,), base.type)
        if exponent not in (1, 2, 3, 4, 5, 6):
            return None
        if exponent == 1:
            return base
        half = self.cheaper_power(base, exponent // 2) or base
        square = self.operate("Mult", half, half)
        return self.operate("Mult", square, base) if exponent % 2 else square

"""Checking a formula's expressions, and rewriting them as Python over the Tensor API."""

from __future__ import annotations

import ast
import copy
from collections.abc import Callable, Mapping

from opgen.errors import suggestion
from opgen.formula import values as v
from opgen.formula.calls import Call, Calls, Typed
from opgen.formula.language import DTYPE_NAMES, MARKED_CONSTANTS
from opgen.formula.plain import expression, fill_in
from opgen.formula.setting import Setting
from opgen.formula.values import MisuseError, PlainValue, SequenceValue, TensorValue, Value
from opgen.spec.code import CONSTANTS
from opgen.spec.signature import FLOAT, KIND_OF_NUMBER, KINDS

_LIBRARIES = ("np", "numpy", "math", "torch", "scipy", "jnp", "tf", "fw", "F")

# Reserved for the sake of arguments alone: no code around a formula reads them after it.
_SAFE_AS_LOCALS = ("grad", "item", "out")
_TENSOR_FACTS: dict[str, Value] = {
    **{"shape": SequenceValue(v.INTEGER), "ndim": v.INTEGER},
    **{"dtype": v.PLAIN, "kind": v.PLAIN},
}


class Expressions:
    def __init__(self, setting: Setting, names: Mapping[str, Value]) -> None:
        self.setting = setting
        self.language = setting.vocabulary.language
        self.names = dict(names)
        self._spelled = dict(setting.renamed)

    @property
    def calls(self) -> Calls:
        return Calls(self.setting, self.names)

    def translate(self, node: ast.expr) -> Typed:
        handler: Callable[[ast.expr], Typed] | None = getattr(self, f"_{type(node).__name__}", None)
        try:
            if handler is None:
                raise MisuseError(
                    "this syntax is not part of the formula language. See docs/spec.md."
                )
            code, value = handler(node)
            pattern = self.setting.around.get(node)
            return (fill_in(pattern, [code]) if pattern else code), value
        except MisuseError as error:
            error.node = error.node or node
            raise

    def condition(self, node: ast.expr) -> ast.expr:
        code, value = self.translate(node)
        if isinstance(value, TensorValue):
            raise MisuseError(
                "`if`, `and`, `or` and `not` work on attributes, not on a tensor's elements. "
                "Use where(condition, a, b), `&`, `|` and `~`.",
                node,
            )
        return code

    def assign(self, target: ast.expr, value: Value) -> ast.expr:
        match target:
            case ast.Name(id=name):
                taken = name in self.setting.vocabulary.reserved and name not in _SAFE_AS_LOCALS
                if taken and name not in self.names:
                    self._spelled[name] = f"{name}_"
                self.names[name] = value
                return ast.Name(self._spelled.get(name, name))
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                known = value.items if isinstance(value, SequenceValue) else None
                items = known if known and len(known) == len(targets) else None
                pairs = zip(targets, items or [v.item_of(value)] * len(targets), strict=True)
                return ast.Tuple([self.assign(*pair) for pair in pairs])
            case ast.Starred(value=inner):
                return ast.Starred(self.assign(inner, SequenceValue(value)))
            case ast.Subscript(value=ast.Name(id=name)) if not isinstance(
                self.names.get(name), TensorValue
            ):
                return self.translate(target)[0]
        raise MisuseError(
            "only a name, or an item of a list, can be assigned to. For a tensor with other "
            "elements, use where, scatter or cat.",
            target,
        )

    def _all(self, nodes: list[ast.expr]) -> tuple[list[ast.expr], list[Value]]:
        pairs = [self.translate(node) for node in nodes]
        return [code for code, _ in pairs], [value for _, value in pairs]

    def _Constant(self, node: ast.Constant) -> Typed:
        if isinstance(node.value, complex | bytes):
            raise MisuseError("only numbers, bools, strings and None can be written here.")
        return node, PlainValue(KIND_OF_NUMBER.get(type(node.value)))

    def _Name(self, node: ast.Name) -> Typed:
        name = node.id
        if name in self.names:
            return expression(self._spelled.get(name, name)), self.names[name]
        if name in (sizes := self.setting.op.signature.sizes):
            return self.translate(expression(sizes[name]))[0], v.INTEGER
        if name in CONSTANTS or name in MARKED_CONSTANTS:
            return expression(f"math.{name.lstrip('_')}"), v.NUMBER
        if name in DTYPE_NAMES:
            return ast.Constant(name), v.PLAIN
        if name in (*KINDS, "int", "float", "bool", "str", "tuple"):
            return node, v.PLAIN
        if name in self.setting.vocabulary.callable_names():
            raise MisuseError(f"{name} is an op. Call it, as in {name}(x).")
        remedy = "Add it to the signature, or assign it on an earlier line."
        here = list(dict.fromkeys([*self.names, *sizes]))
        remedy += f" The names here are {', '.join(here)}." if here else ""
        hint = self.language.advice(name) or suggestion(name, [*here, *CONSTANTS], remedy)
        raise MisuseError(f"there is no name {name!r}.{hint}")

    def _Attribute(self, node: ast.Attribute) -> Typed:
        self._refuse_library(node)
        base, value = self.translate(node.value)
        code = ast.Attribute(base, node.attr)
        if isinstance(value, TensorValue) and node.attr in _TENSOR_FACTS:
            saved = self.setting.renamed.get(ast.unparse(node))
            return (expression(saved) if saved else code), _TENSOR_FACTS[node.attr]
        if isinstance(value, TensorValue) and node.attr in ("T", "mT"):
            return code, value
        if isinstance(value, SequenceValue) and value.items and node.attr in value.fields:
            position = value.fields.index(node.attr)
            by_position = ast.Subscript(base, ast.Constant(position))
            return (by_position if value.bare else code), value.items[position]
        if isinstance(value, SequenceValue) and v.holds_tensor(value):
            remedy = f"Its fields are {', '.join(value.fields)}." if value.fields else "Index it."
            raise MisuseError(f"these are several tensors, with no field {node.attr!r}. {remedy}")
        hint = (
            self.language.advice(node.attr) or " A tensor has shape, ndim, dtype, kind, T and mT."
        )
        raise MisuseError(f"there is no attribute {node.attr!r}.{hint}")

    def _refuse_library(self, node: ast.Attribute) -> None:
        root = ast.unparse(node).partition(".")[0]
        if root in _LIBRARIES and root not in self.names:
            known = [*self.setting.vocabulary.callable_names(), *CONSTANTS]
            exact = f" Write {node.attr}, without `{ast.unparse(node.value)}.`."
            hint = exact if node.attr in known else suggestion(node.attr, known, "See docs/ops.md.")
            raise MisuseError(f"a formula uses ops, not {root}.{hint}", node)

    def _Subscript(self, node: ast.Subscript) -> Typed:
        base, value = self.translate(node.value)
        index, _ = self.translate(node.slice)
        code = ast.Subscript(base, index)
        if not isinstance(value, SequenceValue):
            return code, value
        if isinstance(node.slice, ast.Slice):
            return code, SequenceValue(value.each)
        match node.slice:
            case ast.Constant(value=int(position)) if position < len(value.items or ()):
                return code, (value.items or ())[position]
        return code, value.each

    def _Slice(self, node: ast.Slice) -> Typed:
        parts = (node.lower, node.upper, node.step)
        lower, upper, step = (part and self.translate(part)[0] for part in parts)
        return ast.Slice(lower, upper, step), v.PLAIN

    def _Tuple(self, node: ast.Tuple | ast.List) -> Typed:
        items, values = self._all(node.elts)
        starred = any(isinstance(item, ast.Starred) for item in items)
        value = SequenceValue(v.join(*values)) if starred else v.sequence_of(values)
        return type(node)(items), value

    _List = _Tuple

    def _Dict(self, node: ast.Dict) -> Typed:
        items, values = self._all(node.values)
        keys = [key and self.translate(key)[0] for key in node.keys]
        return ast.Dict(keys, items), SequenceValue(v.join(*values))

    def _Starred(self, node: ast.Starred) -> Typed:
        code, value = self.translate(node.value)
        return ast.Starred(code), v.item_of(value)

    def _JoinedStr(self, node: ast.JoinedStr) -> Typed:
        return ast.JoinedStr(self._all(node.values)[0]), v.PLAIN

    def _FormattedValue(self, node: ast.FormattedValue) -> Typed:
        style = node.format_spec and self.translate(node.format_spec)[0]
        return ast.FormattedValue(self.translate(node.value)[0], node.conversion, style), v.PLAIN

    def _IfExp(self, node: ast.IfExp) -> Typed:
        test = self.condition(node.test)
        (body, orelse), values = self._all([node.body, node.orelse])
        return ast.IfExp(test, body, orelse), v.join(*values)

    def _BoolOp(self, node: ast.BoolOp) -> Typed:
        for operand in node.values:
            self.condition(operand)
        operands, values = self._all(node.values)
        return ast.BoolOp(node.op, operands), v.join(*values)

    def _ListComp(self, node: ast.ListComp | ast.GeneratorExp | ast.DictComp) -> Typed:
        outer, code = dict(self.names), copy.copy(node)
        code.generators = []
        for clause in node.generators:
            if clause.is_async:
                raise MisuseError("`async` is not part of the formula language.")
            source, value = self.translate(clause.iter)
            target = self.assign(clause.target, v.item_of(value))
            tests = [self.condition(test) for test in clause.ifs]
            code.generators.append(ast.comprehension(target, source, tests, 0))
        if isinstance(code, ast.DictComp):
            (code.key, code.value), (_, each) = self._all([code.key, code.value])
        else:
            code.elt, each = self.translate(code.elt)
        self.names = outer
        return code, SequenceValue(each)

    _GeneratorExp = _DictComp = _ListComp

    def _UnaryOp(self, node: ast.UnaryOp) -> Typed:
        if isinstance(node.op, ast.Not):
            return ast.UnaryOp(node.op, self.condition(node.operand)), v.FLAG
        operand, value = self.translate(node.operand)
        if isinstance(value, TensorValue) and not isinstance(node.op, ast.UAdd):
            value = self._operator(node.op, [value])
        return ast.UnaryOp(node.op, operand), value

    def _BinOp(self, node: ast.BinOp) -> Typed:
        (left, right), values = self._all([node.left, node.right])
        return ast.BinOp(left, node.op, right), self.binary(node.op, values)

    def binary(self, operator: ast.operator, values: list[Value]) -> Value:
        floats = (v.NUMBER, TensorValue(frozenset({FLOAT})))
        if isinstance(operator, ast.BitXor) and any(value in floats for value in values):
            raise MisuseError("`^` is Python's exclusive or. For a power, write `**`.")
        sequences = [value for value in values if isinstance(value, SequenceValue)]
        if any(isinstance(value, TensorValue) for value in values):
            return self._operator(operator, values)
        if sequences:
            return SequenceValue(v.join(*(value.each for value in sequences)))
        if isinstance(operator, ast.Div) or v.NUMBER in values:
            return v.NUMBER
        return v.PLAIN if isinstance(operator, ast.Pow) else v.join(*values)

    def _Compare(self, node: ast.Compare) -> Typed:
        (left, *rights), values = self._all([node.left, *node.comparators])
        operators = list(node.ops)
        for index, operator in enumerate(operators):
            pair = (left if index == 0 else rights[index - 1], rights[index])
            if isinstance(operator, ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
                operators[index], rights[index] = _sameness(operator, *pair)
        code = ast.Compare(left, operators, rights)
        elementwise = any(
            type(operator).__name__ in self.language.operators for operator in operators
        )
        if not elementwise or not any(isinstance(value, TensorValue) for value in values):
            return code, v.FLAG
        if len(operators) > 1:
            raise MisuseError("comparisons of tensors do not chain. Write (a < x) & (x < b).")
        return code, self._operator(operators[0], values)

    def _operator(self, operator: ast.AST, values: list[Value]) -> Value:
        return self.setting.result_of(
            self.setting.use(self.language.operators[type(operator).__name__]), values, {}
        )

    def _Call(self, node: ast.Call) -> Typed:
        args, values = self._all(node.args)
        keywords, keyword_values = [], {}
        for keyword in node.keywords:
            if keyword.arg is None or keyword.arg in keyword_values:
                raise MisuseError("name each keyword argument, once.", keyword)
            code, keyword_values[keyword.arg] = self.translate(keyword.value)
            keywords.append(ast.keyword(keyword.arg, code))
        call = Call(node, args, values, keywords, keyword_values)
        if isinstance(node.func, ast.Name):
            return self.calls.function(node.func.id, call)
        if not isinstance(node.func, ast.Attribute):
            raise MisuseError("only an op can be called. Is a `*` missing?", node.func)
        self._refuse_library(node.func)
        return self.calls.method(node.func, self.translate(node.func.value), call)


def _sameness(operator: ast.cmpop, left: ast.expr, right: ast.expr) -> tuple[ast.cmpop, ast.expr]:
    """None and kinds are compared with `is`, and literals with `==`, however the spec wrote it."""
    about_kinds = isinstance(left, ast.Attribute) and left.attr == "kind"
    if about_kinds and isinstance(right, ast.Constant) and right.value in KINDS:
        right = ast.Name(str(right.value))
    same = isinstance(operator, ast.Eq | ast.Is)
    if about_kinds or ast.unparse(right) in ("None", "True", "False"):
        return (ast.Is() if same else ast.IsNot()), right
    return (ast.Eq() if same else ast.NotEq()), right

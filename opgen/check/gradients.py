"""Which of its inputs a gradient rule records."""

from __future__ import annotations

import ast
import re

from msgspec import Struct

from opgen.check.flow.interpreter import Interpreter, bound_parameters
from opgen.check.flow.values import (
    ANYTHING,
    UNKNOWN,
    Arguments,
    Class,
    Constant,
    Function,
    Items,
    NoReturnError,
    Value,
    Values,
    function_of,
    one,
    union,
)

API_OPS = re.compile(r"framework/api/ops/|(?!framework/)\w+/ops/")
_GRAPH = "framework/autodiff/graph.py"


class Tracking(Struct, frozen=True):
    """A value through which gradients flow to these inputs. With `UNKNOWN`, perhaps to others."""

    inputs: Values


class RuleInterpreter(Interpreter):
    tensor = ANYTHING

    def derived(self, parts: Values, how: str = "") -> Values:
        if how in ("[]", "[0]", ".value") and all(type(each) is Tracking for each in parts):
            return self.tensor if how == ".value" else parts
        return ANYTHING

    def call_one(self, function: Value, arguments: Arguments) -> Values:
        if type(function) is Function and API_OPS.match(function.scope.module.path):
            if bound_parameters(function.node.args, arguments) is not None:
                return ANYTHING  # it is judged as part of the API
        if type(function) is Function and function.scope.module.path == _GRAPH:
            if function.name in ("record", "record_all"):
                pairs = union(arguments.positional[1:]) | arguments.spread
                grad = self.tensor if function.name == "record" else ANYTHING
                return one(Tracking(union([self._recorded(pair, grad) for pair in pairs])))
        if type(function) is Class and function.scope.module.path == _GRAPH:
            if function.node.name == "Tracked" and arguments == Arguments(arguments.positional[:1]):
                return one(Tracking(frozenset()))
        return super().call_one(function, arguments)

    def _recorded(self, pair: Value, grad: Values) -> Values:
        if type(pair) is not Items or len(pair.items) != 2:
            return ANYTHING
        source, backward = pair.items
        try:
            gradients = self.call(backward, Arguments((grad,)))
        except NoReturnError:
            return frozenset()
        if all(type(each) is Constant for each in gradients):
            return frozenset()
        return inputs_in(source)


def inputs_in(values: Values) -> Values:
    found: set[Value] = set()
    for each in values:
        if type(each) is Items:
            found |= inputs_in(union(each.items))
        elif type(each) is not Constant:
            found |= each.inputs if type(each) is Tracking else ANYTHING
    return frozenset(found)


def left_out(rule: Value, results: Values, inputs: list[str]) -> list[str]:
    """The inputs that no path records."""
    recorded, function = inputs_in(results), function_of(rule)
    if UNKNOWN in recorded:
        if function is None:
            return []
        # A wrapper, which has other names for them, cannot be judged so.
        recorded |= _passed_on(function) | (set(inputs) - {a.arg for a in function.node.args.args})
    return [name for name in inputs if name not in recorded]


def _passed_on(rule: Function) -> frozenset[str]:
    """The names that are used for more than their values, where it cannot be told for what."""
    read_only: set[ast.AST] = set()
    for node in ast.walk(rule.node):
        match node:
            case ast.Attribute(value=name, attr="value") | ast.Compare(left=name):
                read_only.add(name)
            case ast.Call(func=ast.Name(id="unwrap"), args=[name]):
                read_only.add(name)
    names = (node for node in ast.walk(rule.node) if isinstance(node, ast.Name))
    return frozenset(node.id for node in names if node not in read_only)

"""An operator's function body, as a formula."""

from __future__ import annotations

import ast
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
import onnx
from onnx import AttributeProto, FunctionProto, NodeProto, TensorProto, defs, helper, numpy_helper

from opgen.onnx.arguments import Argument, free_name, plain, snake_case
from opgen.onnx.claims import claims_in
from opgen.onnx.installed import default_of, histories
from opgen.render.templates import python_literal
from opgen.tree import Tree

Schema = Any  # `defs.OpSchema`, whose type stub lacks what concerns function bodies

_FLOAT_CODES = (TensorProto.FLOAT16, TensorProto.FLOAT, TensorProto.DOUBLE)
_LONGEST_PART = 60  # characters, above which a part of the formula gets a name


class Wording(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The form of templates/onnx.toml."""

    formulas: dict[str, str]
    plain: dict[str, str]
    arguments: dict[str, str]


class NoFormulaError(Exception):
    """The message says why, as the end of a sentence."""


@dataclass(eq=False)
class Term:
    """A pattern over other terms, by position."""

    pattern: str
    operands: Sequence[Term] = ()
    is_tensor: bool = False
    name: str = ""

    def code(self, named: Mapping[Term, str]) -> str:
        texts = (named.get(each) or f"({each.code(named)})" for each in self.operands)
        return ast.unparse(ast.parse(self.pattern.format(*texts)))


def _applied(pattern: str, operands: Sequence[Term]) -> Term:
    return Term(pattern, operands, any(each.is_tensor for each in operands))


def _literal(value: object) -> Term:
    """A whole number is written as an int, which suits tensors of either kind."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**31:
        value = int(value)
    return Term(repr(value).replace("{", "{{").replace("}", "}}"))


@dataclass
class _Scope:
    values: dict[str, Term]
    attributes: Mapping[str, Term]
    referred: set[str] = field(default_factory=set)


def formula_of(
    tree: Tree,
    wording: Wording,
    schema: Schema,
    arguments: Sequence[Argument],
    choices: Mapping[str, Sequence[str]],
) -> str:
    """`choices` has the values of each string attribute. A body may depend on those, and on which
    inputs are given, and then each case becomes a branch."""
    translator = _Translator(tree, wording)
    given = {each.theirs: Term(each.name, is_tensor=bool(each.kinds)) for each in arguments}
    cases: list[list[tuple[str, str, Any]]] = []
    if schema.has_context_dependent_function:
        for each in arguments:
            if each.kinds and not each.required:
                cases.append([(f"{each.name} is None", each.theirs, None), ("", each.theirs, ...)])
            elif values := choices.get(each.theirs):
                cases.append(
                    [
                        (f"{each.name} == {python_literal(value)}", each.theirs, value)
                        for value in values
                    ]
                )
    if len(cases) > 3:
        raise NoFormulaError("its function body takes too many forms")
    branches: dict[str, Term] = {}
    for case in itertools.product(*cases):
        fixed = {theirs: value for _, theirs, value in case if value is not ...}
        term = translator.inline(schema, given, fixed)
        branches[" and ".join(condition for condition, _, _ in case if condition)] = term
    taken = {*tree.names(), *tree.reserved, *(each.name for each in arguments)}
    if len({term.code({}) for term in branches.values()}) == 1:
        return _with_locals(term, taken)
    *others, (_, last) = ((condition, term.code({})) for condition, term in branches.items())
    lines = [f"{f'({code})' if ' if ' in code else code} if {test} else" for test, code in others]
    return "\n".join(["(", *(f"    {line}" for line in (*lines, last)), ")"])


def _with_locals(result: Term, taken: set[str]) -> str:
    """Parts that are used twice, or are long, get the names that the body has for them."""
    order: dict[Term, None] = {}

    def visit(term: Term) -> None:
        if term not in order:
            for operand in term.operands:
                visit(operand)
            order[term] = None

    visit(result)
    uses = Counter(operand for term in order for operand in term.operands)
    named: dict[Term, str] = {}
    lines = []
    for term in list(order)[:-1]:
        code = term.code(named)
        if term.operands and term.is_tensor and (uses[term] > 1 or len(code) > _LONGEST_PART):
            named[term] = free_name(snake_case(term.name) or "part", {*taken, *named.values()})
            lines.append(f"{named[term]} = {code}")
    return "\n".join([*lines, result.code(named)])


class _Translator:
    def __init__(self, tree: Tree, wording: Wording) -> None:
        self.tree = tree
        self.wording = wording
        self.ops = {claim.operator: claim.op for claim in claims_in(tree) if claim.op}

    def inline(self, schema: Schema, given: Mapping[str, Term], fixed: Mapping[str, Any]) -> Term:
        """`given` has the inputs and attributes by name; `fixed` what this case assumes of them."""
        present = {
            each.name: given[each.name]
            for each in schema.inputs
            if each.name in given and fixed.get(each.name, ...) is not None
        }
        function = _body(schema, present, fixed)
        formal = (each.name for each in schema.inputs)
        values = {
            inner: present[name]
            for inner, name in zip(function.input, formal, strict=False)
            if name in present
        }
        scope = _Scope(values, {name: given[name] for name in schema.attributes if name in given})
        results = self._results(function.node, function.output, scope)
        if len(results) > 1:
            raise NoFormulaError("its function body has several results")
        if unused := sorted(scope.attributes.keys() - scope.referred - fixed.keys()):
            raise NoFormulaError(f"its function body is made anew for each {unused[0]}")
        return results[0]

    def _results(
        self, nodes: Iterable[NodeProto], names: Iterable[str], scope: _Scope
    ) -> list[Term]:
        for node in nodes:
            if len(node.output) != 1:
                raise NoFormulaError(f"its function body uses {node.op_type}")
            term = scope.values[node.output[0]] = self._node(node, scope)
            term.name = term.name or node.output[0]
        if not scope.values.keys() >= set(names):
            raise NoFormulaError("its function body leaves out a result")
        return [scope.values[name] for name in names]

    def _node(self, node: NodeProto, scope: _Scope) -> Term:
        inputs = [scope.values.get(name) for name in node.input]
        own = {each.name: each for each in node.attribute}
        match node.op_type, inputs:
            case "Constant", [] if value := self._attribute(node.attribute[0], scope):
                return value
            case "If", [Term(is_tensor=False) as condition]:
                graphs = (own["then_branch"].g, own["else_branch"].g)
                yes, no = (self._results(g.node, [g.output[0].name], scope)[0] for g in graphs)
                return _applied("{0} if {1} else {2}", [yes, condition, no])
            # A formula has one Float dtype, and its numbers take their tensor's.
            case "CastLike", [Term() as value, _]:
                return value
            case "Cast", [Term() as value] if own["to"].i in _FLOAT_CODES:
                return value
        history = histories().get((node.domain, node.op_type))
        if not history:
            raise NoFormulaError(f"its function body uses {node.op_type}")
        schema = history[-1]
        given = {name: term for name in own if (term := self._attribute(own[name], scope))}
        named = zip(schema.inputs, inputs, strict=False)
        given |= {formal.name: term for formal, term in named if term}
        return self._operator(schema, [term for term in inputs if term], given)

    def _operator(self, schema: Schema, inputs: list[Term], given: dict[str, Term]) -> Term:
        def argument(name: str) -> Term:
            default = plain(default_of(schema, name))
            return given.get(name) or Term(repr(default))

        pattern = self.wording.formulas.get(schema.name)
        if not any(each.is_tensor for each in inputs):
            pattern = self.wording.plain.get(schema.name, pattern)
        if pattern is None and (
            op := self.tree.find(self.ops.get((schema.domain, schema.name), ""))
        ):
            mapped = op.spec.onnx.attrs if op.spec.onnx else {}
            holes = [f"{{{index}}}" for index in range(len(op.signature.inputs))][: len(inputs)]
            holes += [f"{ours}={{{theirs}}}" for ours, theirs in mapped.items()]
            pattern = f"{op.name}({', '.join(holes)})"
        if pattern is None:
            if not (schema.has_function or schema.has_context_dependent_function):
                raise NoFormulaError(f"its function body uses {schema.name}")
            return self.inline(
                schema, {name: argument(name) for name in schema.attributes} | given, {}
            )
        holes = re.findall(r"\{(\w+)\}", pattern)
        if not given.keys() & schema.attributes.keys() <= {*holes, *self.wording.arguments}:
            raise NoFormulaError(f"its function body uses attributes of {schema.name}")
        if schema.inputs[-1].option == defs.OpSchema.FormalParameterOption.Variadic:
            result, *rest = inputs
            for term in rest:
                result = _applied(pattern, [result, term])
            return result
        operands = [inputs[int(hole)] if hole.isdigit() else argument(hole) for hole in holes]
        return _applied(re.sub(r"\{\w+\}", "{}", pattern), operands)

    def _attribute(self, attribute: AttributeProto, scope: _Scope) -> Term | None:
        if attribute.ref_attr_name:
            scope.referred.add(attribute.ref_attr_name)
            return scope.attributes.get(attribute.ref_attr_name)
        value = helper.get_attribute_value(attribute)
        if isinstance(value, TensorProto):
            array = numpy_helper.to_array(value)
            if array.ndim > 1 or array.dtype.kind not in "fiub":
                raise NoFormulaError("its function body has a table of constants")
            if array.dtype.name == "float64" and not array.ndim:
                return _literal(array.item())
            value = array.tolist()
        if not isinstance(value, int | float | bytes | list):
            raise NoFormulaError("its function body has a subgraph")
        return _literal(plain(value))


def _body(schema: Schema, present: Mapping[str, Term], fixed: Mapping[str, Any]) -> FunctionProto:
    if schema.has_function:
        body: FunctionProto = schema.function_body
        return body
    if not schema.has_context_dependent_function:
        raise NoFormulaError("it has no function body")
    inputs = [each.name * (each.name in present) for each in schema.inputs]
    values = {name: value for name, value in fixed.items() if name in schema.attributes}
    node = helper.make_node(schema.name, inputs, [each.name for each in schema.outputs], **values)
    single = helper.make_tensor_type_proto(TensorProto.FLOAT, None).SerializeToString()
    try:
        made = schema.get_context_dependent_function(
            node.SerializeToString(), [single] * len(inputs)
        )
    except (RuntimeError, ValueError, onnx.shape_inference.InferenceError):
        made = b""
    if not made:
        raise NoFormulaError("its function body depends on its inputs' types or shapes")
    parsed: FunctionProto = FunctionProto.FromString(made)
    return parsed

"""The context for an op's autodiff rule. Each closure refers only to what its gradient needs."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, replace
from typing import Any

from opgen.errors import SpecError
from opgen.formula import values as v
from opgen.formula.analysis import derived_gradient, gradient_formulas
from opgen.formula.counting import count_is_tensor
from opgen.formula.language import Vocabulary
from opgen.formula.plain import expression
from opgen.formula.schedule import Names
from opgen.formula.setting import Setting
from opgen.formula.statements import Body, translate_body
from opgen.formula.unparse import unparse
from opgen.formula.values import MisuseError, SequenceValue, TensorValue, Value
from opgen.kernel.backward import Backward, backward_of
from opgen.loops.programs import derived_inputs
from opgen.render import declarations
from opgen.render.templates import tuple_of
from opgen.spec.code import Code, names_in
from opgen.spec.op import Op, inputs_of
from opgen.spec.signature import FLOAT

_FACTS = ("shape", "ndim", "dtype")


@dataclass(frozen=True)
class Gradient:
    input: str
    function: str  # a lambda, or the name of a function whose body is `lines`
    lines: list[str]


def rule_context(vocabulary: Vocabulary, op: Op) -> dict[str, Any]:
    return _Rule(vocabulary, op, gradient_formulas(vocabulary, op)).context()


class _Rule:
    def __init__(self, vocabulary: Vocabulary, op: Op, formulas: dict[str, Code | None]) -> None:
        self.vocabulary = vocabulary
        self.op = op
        self.signature = op.kernel_signature
        self.formulas = {name: code for name, code in formulas.items() if code is not None}
        self.missing = [name for name in formulas if name not in self.formulas]
        self.mentioned = {name for code in self.formulas.values() for name in code.names}
        self.names = Names([*self.signature.by_name, *self.mentioned, *vocabulary.reserved])
        self.several = self.signature.result.form != "one"
        self.values = self._value_names()
        self.before: list[str] = []  # lines that run with the forward, outside the closures
        self.out = self.names.fresh("result") if op.family == "reduction" else "out"
        self.facts: dict[str, str] = {}
        for parameter in self.signature.inputs:
            if not parameter.tensor.many and not parameter.type.optional:
                for fact in _FACTS:
                    self.facts[f"{parameter.name}.{fact}"] = self.names.fresh(
                        f"{parameter.name}_{fact}"
                    )

    def _value_names(self) -> dict[str, str]:
        inputs = self.signature.inputs
        if len(inputs) == 1:
            word = "values" if inputs[0].tensor.many else "value"
            return {inputs[0].name: self.names.fresh(word, f"{inputs[0].name}_{word}")}
        return {p.name: self.names.fresh(f"{p.name}_value{'s' * p.tensor.many}") for p in inputs}

    def context(self) -> dict[str, Any]:
        gradients = [self._gradient(key) for key in self.formulas]
        gradients += self._by_loops()
        kernel = self._kernel()
        code = "\n".join(
            [*self.before, kernel, *(f"{g.function}\n" + "\n".join(g.lines) for g in gradients)]
        )
        used = set(re.findall(r"\w+", code))
        spelled, lines = {}, []
        for parameter in self.signature.inputs:
            name, value = parameter.name, self.values[parameter.name]
            simple = not parameter.tensor.many and not parameter.type.optional
            spelled[name] = f"{name}.value" if simple else f"unwrap({name})"
            if value in used:
                lines.append(f"{value} = {spelled[name]}")
                spelled[name] = value
        for fact, local in self.facts.items():
            if local in used:
                name, _, attribute = fact.partition(".")
                lines.append(f"{local} = {spelled[name]}.{attribute}")
        forward = self._forward(spelled)
        if self.out in used or self.missing:
            lines.append(f"{self.out} = {forward}")
            forward = self.out
        exact = not self.several and not any(
            p.tensor.many or p.type.optional for p in self.signature.inputs
        )
        exact = exact and all(key in self.signature.by_name for key in self.formulas)
        return {
            "header": declarations.method_header(self.op, "Tracked"),
            "lines": [*lines, *self.before],
            "forward": forward,
            "gradients": gradients,
            "kernel": kernel,
            "gradient_type": "Tensor[Any]" if exact else "Any",
            "several": self.several,
            "missing": self.missing,
            "reason": self._reason(),
            "widens": self._widens(),
        }

    def _by_loops(self) -> list[Gradient]:
        op = self.op
        if op.family != "loops" or not (derived := derived_inputs(op)):
            return []
        sources, names = f"[{', '.join(derived)}]", list(self.signature.by_name)
        second = [names.index(p.name) for p in op.differentiable_inputs]
        arguments = ", ".join(self.values.get(name, name) for name in names)
        return [
            Gradient(
                sources,
                f'by_loops("{op.qualified_name}", {sources}, {arguments}, second={second})',
                [],
            )
        ]

    def _reason(self) -> str:
        """Why the gradient of a reduction or a scan is not derived."""
        for name in self.missing if self.op.fold else ():
            try:
                derived_gradient(self.vocabulary, self.op, self.signature.by_name[name])
            except SpecError as error:
                return " ".join(error.message.split())
        return ""

    def _kernel(self) -> str:
        """The op's name and the arguments of its backward kernel, if it has one."""
        op, backward = self.op, backward_of(self.vocabulary, self.op)
        if not isinstance(backward, Backward):
            return ""
        saved = [self.values.get(name, self.out) for name in backward.saved]
        arguments = [f'"{op.qualified_name}"', *saved, *(p.name for p in self.signature.attributes)]
        kernel = tuple_of(arguments)
        inputs = [self.signature.by_name[name] for name in backward.worthwhile]
        if len(inputs) == len(op.differentiable_inputs) or any(p.type.optional for p in inputs):
            return kernel
        return f"{kernel} if {' or '.join(f'{p.name}.node' for p in inputs)} else None"

    def _widens(self) -> bool:
        """Whether float16 takes the gradient in float32. A random op cannot run a second time."""
        bare = all(code.text.strip() in ("grad", "0") for code in self.formulas.values())
        spec = self.op.spec
        return bool(self.missing or not bare) and not (spec.grad_rounds_once or spec.random)

    def _forward(self, spelled: dict[str, str]) -> str:
        op = self.op
        if op.fold and len(self.signature.inputs) > 1 and self.signature.shapes:
            given = [spelled.get(name, name) for name in self.signature.by_name]
            return f'run_kernel("{op.qualified_name}", {", ".join(given)})'
        arguments = declarations.call_arguments(self.signature, spelled)
        if op.cast_inputs and op.dtype_argument:
            arguments += f", {op.dtype_argument.name}={spelled[op.cast_inputs[0].name]}.dtype"
        if not self.signature.inputs:
            return f"{op.reference}({arguments}{', ' * bool(arguments)}backend=self.base)"
        if op.is_method and len(self.signature.inputs) == 1:
            receiver, _, rest = arguments.partition(", ")
            return f"{receiver}.{op.name}({rest})"
        return f"{op.reference}({arguments})"

    def _shape(self) -> str:
        assert self.signature.anchor is not None
        return self.facts[f"{self.signature.anchor.name}.shape"]

    def _axis(self) -> str:
        return self.signature.attributes_of("Dim", "Dims")[0].name

    def _known(self, code: Code) -> dict[str, Value]:
        # Only Float inputs are ever tracked, but the types here are the declared ones.
        known = v.arguments_of(self.signature)
        result = v.result_of(self.op, self.signature, {})
        known["out"] = result
        if isinstance(result, SequenceValue):
            known["grad"] = replace(result, bare=True)
        else:
            known["grad"] = TensorValue(frozenset({FLOAT}))
        if self.op.family == "reduction":
            known["count"] = known["grad"] if self._counts_in_tensor(code) else v.INTEGER
        return known

    def _counts_in_tensor(self, code: Code) -> bool:
        return count_is_tensor(self.vocabulary.language, self.op, code)

    def _gradient(self, key: str) -> Gradient:
        code, inputs = self.formulas[key], inputs_of(key)
        parameter = self.signature.by_name[inputs[0]]
        source = f"({', '.join(inputs)})" if len(inputs) > 1 else parameter.name
        place = self.op.float_place or 0 if self.op.family == "elementwise" else 0
        first = f"grad[{place}]" if self.several else "grad"
        renamed = {**self.values, **self.facts}
        setting = Setting(self.vocabulary, self.op, f"{first}.backend", renamed)

        def finish(python: ast.expr, value: Value) -> ast.expr:
            if len(inputs) > 1:
                if not isinstance(value, SequenceValue) or len(value.items or ()) != len(inputs):
                    raise MisuseError(f"this must give a tuple of {len(inputs)} gradients.")
                if not all(map(v.holds_tensor, value.items or ())):
                    raise MisuseError("each gradient in the tuple must be a tensor.")
                return python
            if parameter.tensor.many != isinstance(value, SequenceValue):
                wanted = "a list of tensors" if parameter.tensor.many else "one tensor"
                raise MisuseError(f"the gradient of {parameter.name} must be {wanted}.")
            if isinstance(value, TensorValue) and FLOAT not in value.kinds:
                raise MisuseError("a gradient is Float. Write where(condition, grad, 0).")
            if isinstance(value, TensorValue) and value.or_number:
                label = ast.Constant(self.op.shown_name)
                return ast.Call(ast.Name("as_tensor"), [label, python, expression(first)], [])
            if v.holds_tensor(value):
                return python
            return ast.Call(ast.Name("scalar_like"), [expression(first), python], [])

        _refuse_reassignment(code, self._known(code))
        body = self._hoist(translate_body(code, setting, self._known(code), finish))
        lines = str(body).split("\n")
        if self.op.family == "reduction":
            lines = [*self._expansions(code), *lines]
            if lines[-1] == "return grad" and len(lines) == 2:
                lines = [lines[0].replace("grad =", "return")]
        if len(lines) == 1 and len(lines[0]) < 80:
            # Unparsing puts back the brackets that a tuple needs in a lambda.
            result = unparse(expression(lines[0].removeprefix("return ")))
            return Gradient(source, f"lambda grad: {result}", [])
        name = "joint_grad" if len(inputs) > 1 else f"{parameter.name}_grad"
        return Gradient(source, self.names.fresh(name), lines)

    def _expansions(self, code: Code) -> list[str]:
        """A reduction's gradient is written over `grad` and `out` at the input's shape."""
        place = f"{self._shape()}, {self._axis()}"
        count = f"reduced_count({place})"
        count = f"scalar_like(grad, {count})" if self._counts_in_tensor(code) else count
        lines = {
            "grad": f"grad = restore_axes(grad, {place})",
            "out": f"out = restore_axes({self.out}, {place})",
            "count": f"count = {count}",
        }
        return [line for name, line in lines.items() if name in code.names]

    def _hoist(self, body: Body) -> Body:
        """Sizes taken from a list of inputs are worked out at once, so that the list can go."""
        lists = {self.values[p.name] for p in self.signature.inputs if p.tensor.many}
        statements = list(body.statements)
        while lists and body.plain[len(body.statements) - len(statements)]:
            names = set(names_in(statements[0]))
            if not names & lists or names & {"grad", "out"} or len(self.formulas) > 1:
                break
            self.before.append(unparse(statements.pop(0)))
        return Body(statements, body.plain[-len(statements) :])


def _refuse_reassignment(code: Code, known: dict[str, Value]) -> None:
    """A closure that assigns to a name can no longer read the one outside it."""
    for statement in code.body:
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                if node.id in known and node.id != "grad":
                    raise code.error(
                        node, f"a gradient cannot assign to {node.id}. Use a new name."
                    )

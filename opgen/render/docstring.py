"""An API function's docstring: the spec's text, its formula, its arguments and an example."""

from __future__ import annotations

import ast
import builtins
import inspect
import textwrap

from opgen.render.declarations import takes_scalars
from opgen.render.templates import python_literal
from opgen.spec.code import Code, names_in
from opgen.spec.op import Op
from opgen.spec.signature import FLOAT, FLOATS, INTS, Parameter, TensorType
from opgen.spec.test_table import argument_values, kind_of_data, rounding_of

_WIDTH = 94
_WORDS = {
    **{"int": "an int", "float": "a number", "bool": "a bool", "str": "a string"},
    **{"Scalar": "a scalar", INTS: "ints", FLOATS: "numbers"},
    **{"Dim": "an axis", "Dims": "an axis, several, or None for all"},
    "NewDim": "the position of the new axis",
}


def docstring(op: Op) -> str:
    text = inspect.cleandoc(op.spec.doc)
    sections = ["\n".join(_wrap(line) for line in text.split("\n"))]
    if not op.private:
        sections += [_formula(op), _arguments(op), _example(op)]
    return "\n\n".join(section for section in sections if section)


def _wrap(line: str) -> str:
    indent = line[: len(line) - len(line.lstrip())]
    wrapped = textwrap.wrap(line, _WIDTH, subsequent_indent=indent, break_long_words=False)
    return "\n".join(wrapped)


def _section(title: str, lines: list[str]) -> str:
    return f"{title}:\n" + textwrap.indent("\n".join(lines), "    ") if lines else ""


def _formula(op: Op) -> str:
    if op.family == "elementwise" and op.forward:
        return _section("Formula", [op.forward.text])
    parts = [part for part in ("map", "init", "combine", "finish") if part in op.fold]
    return _section("Formula", [f"{part}: {op.fold[part].text}" for part in parts])


def _condition(code: Code) -> tuple[str, list[str]] | None:
    """A requirement as written but for its message, and its names; None if it says little."""
    whole = code.expression
    condition = whole.elts[0] if isinstance(whole, ast.Tuple) and whole.elts else whole
    calls = [node.func for node in ast.walk(condition) if isinstance(node, ast.Call)]
    if any(isinstance(call, ast.Name) and not hasattr(builtins, call.id) for call in calls):
        return None
    text = ast.get_source_segment(code.text, condition) or ""
    return " ".join(text.split()), names_in(condition)


def _arguments(op: Op) -> str:
    lines, required = [], [found for code in op.requires if (found := _condition(code))]
    for parameter in op.signature.parameters:
        conditions = [
            f"`{text}`" for text, names in required if parameter.name in names and len(text) < 60
        ]
        needs = f" Needs {' and '.join(conditions)}." if conditions else ""
        line = f"{parameter.name}: {_describe(op, parameter)}{needs}"
        lines.append(textwrap.fill(line, _WIDTH - 4, subsequent_indent="    "))
    return _section("Args", lines)


def _describe(op: Op, parameter: Parameter) -> str:
    declared = parameter.type
    if isinstance(declared, TensorType):
        if declared.many:
            return f"{declared.label} tensors."
        number = ", or a number" if takes_scalars(op) or declared.or_number else ""
        none = ", or None" if declared.optional else ""
        return f"A tensor of kind {declared.label}{number}{none}."
    if declared.only == "DType":
        return "The result's dtype."
    if parameter.name == "keepdim":
        return "Whether each reduced axis stays, with size 1."
    options = [_WORDS[option] for option in declared.options]
    options += [*map(python_literal, declared.literals), *["None"] * declared.optional]
    text = ", ".join([*options[:-2], " or ".join(options[-2:])])
    return f"{text[0].upper()}{text[1:]}."


def _example(op: Op) -> str:
    if not op.spec.test.examples or op.spec.random:
        return ""
    example = op.spec.test.examples[0]
    values = argument_values(op, example.inputs)
    lines, arguments, by_position = [">>> import framework as fw"], [], True
    for parameter in op.signature.parameters:
        name = parameter.name
        by_position &= name in values and not parameter.keyword_only
        if name not in values:
            continue
        if isinstance(parameter.type, TensorType):
            lines.append(f">>> {name} = {_tensor(parameter.type, values[name])}")
            arguments.append(name if by_position else f"{name}={name}")
        else:
            by_position &= parameter.required
            arguments.append(("" if by_position else f"{name}=") + python_literal(values[name]))
    call = f"fw.{op.name}({', '.join(arguments)})"
    rounding = rounding_of(example.expect)
    expected = python_literal(example.expect) + (f", atol={rounding}" if rounding > 1e-5 else "")
    lines.append(f">>> fw.testing.assert_close({call}, {expected})")
    if any("math." in line for line in lines):
        lines.insert(0, ">>> import math")
    return _section("Example", lines)


def _tensor(declared: TensorType, data: object) -> str:
    if declared.many and isinstance(data, list):
        return f"[{', '.join(_tensor(TensorType(declared.kinds), item) for item in data)}]"
    kind = kind_of_data(data)
    wanted = FLOAT if FLOAT in declared.kinds else min(declared.kinds)
    dtype = "" if kind in declared.kinds else f", dtype=fw.{wanted}"
    return f"fw.tensor({python_literal(data)}{dtype})"

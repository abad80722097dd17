"""An API function's docstring: the spec's text, its formula, its arguments and an example."""

from __future__ import annotations

import ast
import builtins
import inspect
import re
import textwrap
from collections.abc import Iterator

from opgen.render.declarations import takes_scalars
from opgen.render.templates import python_literal
from opgen.spec.code import condition_of, names_in
from opgen.spec.op import Op
from opgen.spec.signature import FLOAT, FLOATS, INT_LISTS, INTS, SIZES, Parameter, TensorType
from opgen.spec.test_values import as_arguments, kind_of_data, rounding_of

_WIDTH = 94
_LAID_OUT = re.compile(r"\s|[-*] |\d+\. |>>>|\|")
_WORDS = {
    **{"int": "an int", "float": "a number", "bool": "a bool", "str": "a string"},
    **{"Scalar": "a scalar", INTS: "ints", FLOATS: "numbers"},
    **{SIZES: "ints or Nones", INT_LISTS: "sequences of ints"},
}
# The types that say more than the annotation does.
_MEANINGS = {
    **{"Dim": "An axis", "Dims": "An axis, several, or None for all"},
    **{"NewDim": "The position of the new axis", "DType": "The result's dtype"},
}


def docstring(op: Op) -> str:
    summary, _, details = inspect.cleandoc(op.spec.doc).partition("\n")
    sections = [_wrap_line(summary), *map(_wrap, details.strip("\n").split("\n\n"))]
    if not op.private:
        sections += [_formula(op), *_arguments(op), _results(op), _example(op)]
    return "\n\n".join(section for section in sections if section)


def _wrap(paragraph: str) -> str:
    """Prose is filled as a whole, so that no line's last word is left on one of its own."""
    lines = paragraph.split("\n")
    if max(map(len, lines)) > _WIDTH and not any(map(_LAID_OUT.match, lines)):
        lines = [" ".join(lines)]
    return "\n".join(map(_wrap_line, lines))


def _wrap_line(line: str) -> str:
    indent = line[: len(line) - len(line.lstrip())]
    wrapped = textwrap.wrap(line, _WIDTH, subsequent_indent=indent, break_long_words=False)
    return "\n".join(wrapped)


def _section(title: str, lines: list[str]) -> str:
    return f"{title}:\n" + textwrap.indent("\n".join(lines), "    ") if lines else ""


def _formula(op: Op) -> str:
    if op.family in ("elementwise", "loops") and op.forward:
        return _section("Formula", [op.forward.text])
    parts = [part for part in ("map", "init", "combine", "finish") if part in op.fold]
    return _section("Formula", [f"{part}: {op.fold[part].text}" for part in parts])


def _conditions(op: Op) -> Iterator[tuple[str, list[str]]]:
    """Each requirement that a reader can follow, without its message, and the arguments in it."""
    for code in op.requires:
        condition = condition_of(code)
        calls = [node.func for node in ast.walk(condition) if isinstance(node, ast.Call)]
        if all(hasattr(builtins, call.id) for call in calls if isinstance(call, ast.Name)):
            text = " ".join((ast.get_source_segment(code.text, condition) or "").split())
            yield text, [name for name in names_in(condition) if name in op.signature.by_name]


def _arguments(op: Op) -> list[str]:
    """A short condition on one argument goes with it, and the others in a section after them."""
    apart, lines = list(_conditions(op)), []
    for parameter in op.signature.parameters:
        line = " ".join([f"{parameter.name}:", *_sentences(op, parameter)])
        own = [each for each in apart if each[1] == [parameter.name]]
        needs = f" Needs {' and '.join(f'`{text}`' for text, _ in own)}."
        if own and len(line + needs) <= _WIDTH - 4:
            line, apart = line + needs, [each for each in apart if each not in own]
        lines += [line] * (line != f"{parameter.name}:")
    sections = {"Args": lines, "Needs": [text for text, _ in apart]}
    return [_section(title, list(map(_hanging, texts))) for title, texts in sections.items()]


def _hanging(entry: str) -> str:
    return textwrap.fill(entry, _WIDTH - 4, subsequent_indent="    ", break_long_words=False)


def _results(op: Op) -> str:
    result = op.signature.result
    shapes = [f"`[{item.shape}]`" if item.shape else "any" for item in result.items]
    shaped = any(item.shape for item in result.items)
    of_shapes = f" of shape{'s' * (len(shapes) > 1)} {_listed(shapes, 'and')}" if shaped else ""
    if not op.spec.outputs:
        what = "A tensor" if result.form == "one" else "Tensors"
        return _section("Returns", [_hanging(f"{what}{of_shapes}.")] * shaped)
    mixed = result.form == "mixed"
    named = f"the named tuple `({', '.join(op.spec.outputs)})`{of_shapes}."
    text = f"A tensor, or {named}" if mixed else named[0].upper() + named[1:]
    return _section("Returns", [_hanging(text)])


def _listed(words: list[str], joint: str) -> str:
    return ", ".join([*words[:-2], f" {joint} ".join(words[-2:])])


def _sentences(op: Op, parameter: Parameter) -> list[str]:
    own = " ".join(op.spec.args.get(parameter.name, "").split())
    own += "." * (own[-1:] not in ".!?")
    constant = "It gets no gradient." * (parameter.name in op.constant_inputs)
    return [text for text in (own, _describe(op, parameter), constant) if text]


def _describe(op: Op, parameter: Parameter) -> str:
    declared = parameter.type
    if isinstance(declared, TensorType):
        if declared.many:
            shape = f" of shape `[{declared.shape}]`" if declared.shape else ""
            return f"{declared.label} tensors{shape}."
        shape = f" and shape `[{declared.shape}]`" if declared.shape else ""
        may_be_0d = not (declared.shape and declared.shape.entries)
        number = ", or a number" if may_be_0d and (takes_scalars(op) or declared.or_number) else ""
        none = ", or None" if declared.optional else ""
        return f"A tensor of kind {declared.label}{shape}{number}{none}."
    if declared.literals:
        options = [_WORDS[option] for option in declared.options]
        options += [*map(python_literal, declared.literals), *["None"] * declared.optional]
        text = _listed(options, "or")
        return f"{text[0].upper()}{text[1:]}."
    if parameter.name in op.spec.args:
        return ""
    if parameter.name == "keepdim":
        return "Whether each reduced axis stays, with size 1."
    meaning = _MEANINGS.get(declared.only or "")
    none = ", or None" if declared.optional and declared.only != "DType" else ""
    return f"{meaning}{none}." if meaning else ""


def _example(op: Op) -> str:
    if not op.spec.test.examples or op.spec.random:
        return ""
    example = op.spec.test.examples[0]
    values = as_arguments(op, example.inputs)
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
    lines[1:1] = [f">>> from {op.package} import {op.name}"] * bool(op.package)
    call = f"{'fw.' * (not op.package)}{op.name}({', '.join(arguments)})"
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

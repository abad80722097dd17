"""The lines at the top of an API function, which check its arguments and normalise them."""

from __future__ import annotations

import ast

from opgen.formula.negation import negated
from opgen.formula.ranks import Ranks
from opgen.formula.setting import Setting
from opgen.formula.statements import translate_plain, with_op_name
from opgen.formula.unparse import unparse
from opgen.formula.values import MisuseError
from opgen.render import sizes
from opgen.render.declarations import VARIADIC, keeps_none, takes_scalars
from opgen.render.templates import python_literal, tuple_of
from opgen.spec.code import Code, names_in
from opgen.spec.op import FORMULA_FAMILIES, Op
from opgen.spec.signature import BOOL, FLOAT, FLOATS, INT_LISTS, INTS, KINDS, SIZES, Parameter

_CHECKS = {
    **{"int": "integer", "float": "number", "bool": "flag", "str": "text", "Scalar": "scalar"},
    **{INTS: "integers", FLOATS: "numbers", SIZES: "sizes", INT_LISTS: "integer_lists"},
}
_OF_THE_SHAPE = ("ndim", "numel", "shape")


def anchor_code(op: Op) -> str | None:
    """A tensor that is sure to be there, once the inputs are checked."""
    anchor = op.signature.anchor
    return anchor.first if anchor else None


def backend_code(op: Op) -> str:
    anchor = anchor_code(op)
    return f"{anchor}.backend" if anchor else "backend"


class Checks:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.names = sizes.api_names(setting.op)
        self.op = setting.op
        self.label = python_literal(self.op.shown_name)

    def lines(self) -> list[str]:
        op = self.op
        lines = self._inputs()
        lines += [f'check.untracked({self.label}, "{x}", {x})' for x in op.constant_inputs]
        # A shape may use an attribute, and an axis refers to the inputs once they have broadcast.
        shaping = [op.signature.by_name[name] for name in sizes.attributes_in_shapes(op)]
        for parameter in shaping:
            lines += self._attribute(parameter)
        lines += sizes.check_lines(self.setting)
        if op.fold and len(op.signature.inputs) > 1:
            present = ", ".join(p.name for p in op.signature.inputs)
            lines.append(f"{present} = broadcast_together({self.label}, {present})")
        for parameter in op.signature.attributes:
            lines += [] if parameter in shaping else self._attribute(parameter)
        lines += self._dtype()
        lines += self._requirements()
        if op.family == "reduction" and "init" not in op.fold:
            (axis,) = op.signature.attributes_of("Dim", "Dims")
            lines.append(f"check.not_empty({self.label}, {anchor_code(op)}, {axis.name})")
        return lines

    def _given(self, parameter: Parameter) -> str:
        name = parameter.name
        spread = f'check.spread({self.label}, "{name}", {VARIADIC}, {name})'
        return spread if parameter.variadic else name

    def _inputs(self) -> list[str]:
        op, inputs = self.op, self.op.signature.inputs
        if not inputs:
            return ["backend = get_backend(backend)"]
        if len(inputs) == 1 and not inputs[0].tensor.many:
            return [f"check.kind({self.label}, {inputs[0].name}, {inputs[0].tensor.group})"]
        lines = []
        for p in inputs:
            if p.tensor.many:
                listed = f'{p.name} = Several({self.label}, "{p.name}", {self._given(p)})'
                lines += _unless_none(p.name, listed) if p.type.optional else [listed]
            if p.tensor.or_number and not takes_scalars(op):
                peer = op.signature.peer_of(p)
                like = peer.first if peer else anchor_code(op)
                kind = "" if peer else f", kind={p.tensor.group}"
                lines.append(f"{p.name} = as_tensor({self.label}, {p.name}, like={like}{kind})")
        lines.append(self._gather(lift=op.in_trait))
        return lines

    def _gather(self, lift: bool) -> str:
        inputs = self.op.signature.inputs
        groups = [parameter.tensor.group for parameter in inputs]
        names = [parameter.name for parameter in inputs]
        arguments = [self.label, groups[0] if len(set(groups)) == 1 else tuple_of(groups), *names]
        if optional := [str(index) for index, p in enumerate(inputs) if p.type.optional]:
            arguments.append(f"optional={tuple_of(optional)}")
        if takes_scalars(self.op) and (use := self._use_of_numbers()):
            arguments.append(f'numbers="{use}"')
        if not lift:
            arguments.append("lift=False")
        if not self.op.spec.promotes:
            arguments.append("promotes=False")
        targets = ", ".join(names) if len(names) > 1 else tuple_of(names)
        function = "unify" if takes_scalars(self.op) else "align"
        return f"{targets} = {function}({', '.join(arguments)})"

    def _use_of_numbers(self) -> str | None:
        """None where the op computes with a Python number, as most do."""
        if self.op.chooses_dtype:
            return "rounded"
        floats = any(FLOAT in parameter.tensor.kinds for parameter in self.op.signature.inputs)
        flags = all(item.kinds == {BOOL} for item in self.op.signature.result.items)
        return "compared" if floats and flags else None

    def _attribute(self, parameter: Parameter) -> list[str]:
        name, declared, given = parameter.name, parameter.attribute, self._given(parameter)
        rank = f"{anchor_code(self.op)}.ndim"
        axis_checks = {
            "Dim": f"check.dim({self.label}, {given}, {rank})",
            "NewDim": f"check.dim({self.label}, {given}, {rank} + 1)",
            "Dims": f"check.dims({self.label}, {given}, {rank})",
        }
        head = f'{self.label}, "{name}", {given}'
        literals = list(map(python_literal, declared.literals))
        if declared.only == "DType":
            return []
        if declared.only in axis_checks:
            check = axis_checks[declared.only]
        elif declared.only:
            check = f"check.{_CHECKS[declared.only]}({head})"
        elif not declared.options:
            return [f"check.choice({', '.join([head, *literals, *['None'] * declared.optional])})"]
        else:
            alternatives = [f"check.{_CHECKS[option]}" for option in declared.options]
            check = f"check.one_of({', '.join([head, *alternatives, *literals])})"
        lines = [f"{name} = {check}"]
        if declared.only == "Scalar" and self.op.family in FORMULA_FAMILIES:
            lines.append(f"check.fits({self.label}, {name}, {self._computed_in()}.dtype)")
        return (
            _unless_none(name, *lines)
            if declared.optional or keeps_none(self.op, parameter)
            else lines
        )

    def _computed_in(self) -> str | None:
        """The input whose dtype a Scalar attribute takes."""
        group = self.op.signature.result.items[0].group
        inputs = [p for p in self.op.signature.inputs if not p.type.optional]
        return next((p.name for p in inputs if p.tensor.group == group), anchor_code(self.op))

    def _dtype(self) -> list[str]:
        op, argument = self.op, self.op.dtype_argument
        if argument is None and not (op.dtype and op.family in FORMULA_FAMILIES):
            return []
        name, result = dtype_name(op), op.signature.result.items[0]
        wanted = self._default_dtype()
        if argument is not None:
            wanted = f"({wanted}) if {name} is None else {name}" if argument.type.optional else name
        arguments = [
            self.label,
            wanted,
            backend_code(op),
            *[result.group] * (result.group != "Kind"),
        ]
        lines = [f"{name} = check.dtype({', '.join(arguments)})"]
        for parameter in () if casts_as_it_folds(op) else op.cast_inputs:
            cast = f"{parameter.name} = F.cast({parameter.name}, {name})"
            lines += [f"if {parameter.name}.dtype != {name}:", f"    {cast}"]
        return lines

    def _default_dtype(self) -> str:
        """The first result's dtype where no DType argument gives one."""
        op, result = self.op, self.op.signature.result.items[0]
        if op.dtype is not None:
            return unparse(translate_plain(op.dtype, self.setting, self.names))
        for parameter in op.signature.inputs:
            if parameter.tensor.group == result.group and not parameter.type.optional:
                return f"{parameter.first}.dtype"
        return next(kind for kind in KINDS if kind in result.kinds)

    def _requirements(self) -> list[str]:
        op, lines, ranks = self.op, [], Ranks(self.op)
        for code in (*op.requires, *sizes.result_conditions(op)):
            lines += self._ranks(ranks.before_requirement(code))
            python = translate_plain(code, self.setting, self.names)
            if isinstance(python, ast.Tuple):
                lines += self._explained(code, python)
                continue
            used = [name for name in names_in(code.expression) if name in self.names]
            shown = [f"{name}={self.setting.renamed.get(name, name)}" for name in used]
            text = python_literal(" ".join(code.text.split()))
            lines.append(f"check.holds({', '.join([self.label, unparse(python), text, *shown])})")
        if op.family == "composite" and op.forward:
            lines += self._ranks(ranks.before_body(op.forward))
        return lines

    def _ranks(self, least: dict[str, int]) -> list[str]:
        tests = {name: f"{name}.ndim >= {rank}" for name, rank in least.items()}
        return [
            f'check.holds({self.label}, {test}, "{test}", {x}={x})' for x, test in tests.items()
        ]

    def _explained(self, code: Code, python: ast.Tuple) -> list[str]:
        """A requirement written as `condition, "message"`, like the operands of `assert`."""
        try:
            condition, message = python.elts
            message = with_op_name(self.op, message)
        except (ValueError, MisuseError):
            raise code.error(
                code.expression, 'write a condition, or `condition, "message"`.'
            ) from None
        facts = {node.attr for node in ast.walk(condition) if isinstance(node, ast.Attribute)}
        error = "TypeError" if facts & {"kind", "dtype"} else "ValueError"
        return [
            f"if {unparse(negated(condition))}:",
            f"    raise {error}({unparse(message)})",
        ]


def casts_as_it_folds(op: Op) -> bool:
    """Whether a reduction or a scan can leave the cast of its one input to `fold_as`."""
    first = op.signature.parameters[0]
    if not op.fold or not op.cast_inputs == tuple(op.signature.inputs) == (first,):
        return False
    # A requirement would see the input before its cast, which only its shape does not show.
    nodes = [node for code in op.requires for node in ast.walk(code.expression)]
    shapes = [x.value for x in nodes if isinstance(x, ast.Attribute) and x.attr in _OF_THE_SHAPE]
    return all(x in shapes for x in nodes if isinstance(x, ast.Name) and x.id == first.name)


def dtype_name(op: Op) -> str:
    if op.dtype_argument:
        return op.dtype_argument.name
    return "result_dtype" if "dtype" in op.signature.by_name else "dtype"


def _unless_none(name: str, *lines: str) -> list[str]:
    return [f"if {name} is not None:", *(f"    {line}" for line in lines)]

"""The methods that run an op's compiled kernels on one backend, and the functions that they call."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from opgen.backends import BackendConfig
from opgen.edit.slots import BACKWARD, FORWARD, ROW_MARK, SCALAR_MARK
from opgen.formula.analysis import Part, arriving, kernel_parts
from opgen.formula.branches import Case, Choice, describe, explore, leaves, mapped, nest
from opgen.formula.graph import Input, Plain
from opgen.formula.plain import replaced
from opgen.formula.schedule import Names
from opgen.kernel.backward import Backward, backward_of
from opgen.kernel.composites import Rows, has_rows, rows_of
from opgen.kernel.extents import crosses_row
from opgen.kernel.guards import COLUMNS, RowBuilder
from opgen.kernel.ir import Output
from opgen.kernel.kernels import Kernel, python_of
from opgen.kernel.saving import with_saved_values
from opgen.render import declarations
from opgen.render.row_spelling import RowFunction, RowSpeller
from opgen.render.spelling import (
    MissingSpellingError,
    ScalarFunction,
    Speller,
    Text,
    as_tuple,
    fill,
)
from opgen.spec.op import Op
from opgen.spec.signature import FLOAT
from opgen.tree import Tree

_LONG = 20  # characters


@dataclass(frozen=True)
class Method:
    header: str
    body: str


@dataclass(frozen=True)
class _Call:
    """A method's code for one case. In `line`, each `{}` stands for a function's name."""

    functions: tuple[ScalarFunction | RowFunction, ...]
    line: str


def dtypes_in_method(op: Op, config: BackendConfig) -> dict[str, str]:
    """How a backend's method writes the dtype of each input."""
    names = [p.name for p in op.signature.inputs]
    return {f"{x}.dtype": fill(config.scalars.dtype_of, input=Text(x)).code for x in names}


def gets_rows(tree: Tree, op: Op, backend: str) -> bool:
    """Whether a composite has generated kernels there."""
    takes_rows = tree.backends[backend].rows is not None and backend not in op.spec.kernels
    return op.family == "composite" and takes_rows and has_rows(tree, op)


class Compiled:
    """It is empty where the op has no such kernels, or the backend takes none."""

    def __init__(self, tree: Tree, op: Op, backend: str) -> None:
        self.tree, self.op, self.config = tree, op, tree.backends[backend]
        self.methods: list[Method] = []
        self._names: dict[ScalarFunction | RowFunction, str] = {}
        self._function_names = Names([])
        # What the methods call their own parameters.
        taken = Names([*op.signature.by_name, *tree.reserved])
        self.shape, self.wanted, self.grads, self.saved, self.views = (
            taken.fresh(word, f"kernel_{word}")
            for word in ("shape", "wanted", "grads", "saved", "views")
        )
        if gets_rows(tree, op, backend):
            self._composite()
            return
        if op.family == "elementwise" and op.gives_tuple and self.config.scalars.witness:
            self._results()
        if self.config.rows and isinstance(backward := backward_of(tree, op), Backward):
            self._formula(backward)

    @property
    def scalar_functions(self) -> list[tuple[str, ScalarFunction]]:
        return [(name, f) for f, name in self._names.items() if isinstance(f, ScalarFunction)]

    @property
    def row_functions(self) -> list[tuple[str, RowFunction]]:
        return [(name, f) for f, name in self._names.items() if isinstance(f, RowFunction)]

    def _results(self) -> None:
        """The method of an elementwise op that gives a tuple: one kernel, or else one for each result."""
        op, config = self.op, self.config
        renamed = dtypes_in_method(op, config)
        stems = op.spec.outputs or [f"result_{i}" for i in range(len(op.signature.result.items))]
        taken = [*op.signature.by_name, *self.tree.reserved, *config.scalars.keywords, self.shape]

        def call(case: Case) -> _Call:
            builder = RowBuilder(self.tree, op, case)
            part = kernel_parts(builder)[0]["map"]
            inputs = [x.name for x in part.inputs]

            def python(value: Plain) -> str:
                return python_of(builder, value.code, renamed)

            if not config.rows:
                parts = (Part(part.inputs, result) for result in part.results)
                scalars = [Speller(config, builder, x, python, Names(taken)).spell() for x in parts]
                calls = [_escaped(", ".join([*inputs, *each.numbers])) for each in scalars]
                return _Call(tuple(scalars), f"return {as_tuple([f'{{}}({x})' for x in calls])}")
            outputs = [Output(f"{a}_out", b) for a, b in zip(stems, part.results, strict=True)]
            kernel = Kernel(builder, part.inputs, tuple(outputs))
            function = RowSpeller(config, kernel, python, Names(taken)).spell_rows()
            shapes = ", ".join(f"{name}.shape" for name in inputs)
            lines = [f"{self.shape} = np.broadcast_shapes({shapes})"] if inputs[1:] else []
            operands = ", ".join([self.shape if lines else shapes, *inputs, *function.numbers])
            names = Names(taken)
            results = as_tuple([names.fresh(stem) for stem in stems])
            lines += [f"{results} = {{}}.apply({_escaped(operands)})", f"return {results}"]
            return _Call((function,), "\n".join(lines))

        body = self._body("", explore(op, call), renamed, stems)
        self.methods.append(Method(declarations.method_header(op, config.primitive), body))

    def _formula(self, backward: Backward) -> None:
        op, primitive = self.op, self.config.primitive
        grad = f"grad[{op.float_place or 0}]" if op.gives_tuple else "grad"
        floats = [p.name for p in op.kernel_signature.inputs if FLOAT in p.tensor.kinds]
        renamed = {
            f"{name}.dtype": f"{grad}.dtype" for name in floats if name not in backward.saved
        }
        before = []
        if op.family == "reduction":
            dim = op.signature.attributes_of("Dim", "Dims")[0].name
            renamed[COLUMNS.code] = f"reduced_count(grad.shape, {dim})"
            for name in ("grad", *(["out"] if "out" in backward.saved else [])):
                before.append(f"{name} = unreduced(self, {name}, {self.wanted}, {dim})")
        may_sum = op.family != "reduction" and len(op.signature.inputs) > 1

        def call(kernel: object) -> _Call | str:
            if not isinstance(kernel, Kernel):
                return "return None"
            grads = enumerate(arriving(kernel.builder) if op.gives_tuple else ())
            operands = renamed | {x.name: f"grad[{place}]" for place, x in grads}
            found = self._call(kernel, operands, f"{grad}.shape", may_sum)
            tests = [python_of(kernel.builder, code, renamed) for code in kernel.builder.guards]
            if any(crosses_row(output.value) for output in kernel.outputs):
                tests.append("are_rows(grad.shape)")
            if isinstance(found, str) or not tests:
                return found
            declined = f"if not ({' and '.join(tests)}):\n    return None\n"
            return _Call(found.functions, _escaped(declined) + found.line)

        parameters = [
            f"{self.wanted}: Wanted",
            f"grad: list[{primitive}]" if op.gives_tuple else f"grad: {primitive}",
            *declarations.method_parameters(op, primitive, backward.saved),
        ]
        self._method(
            BACKWARD, parameters, "Gradients", mapped(backward.cases, call), renamed, before
        )

    def _composite(self) -> None:
        cases, primitive = rows_of(self.tree, self.op), self.config.primitive
        assert cases is not None and self.config.rows is not None
        if self.config.rows.keeps:
            cases = mapped(cases, lambda x: with_saved_values(x) if isinstance(x, Rows) else x)
            assert cases is not None
        compiled = [leaf for _, leaf in leaves(cases) if isinstance(leaf, Rows)]
        arguments = declarations.method_parameters(self.op, primitive)
        if any(rows.entry.views for rows in compiled):
            arguments.append(f"*{self.views}: {primitive}")

        def call(rows: object, is_backward: bool) -> _Call | str | None:
            """None where the API function does not call the method."""
            kernel = isinstance(rows, Rows) and (rows.backward if is_backward else rows.forward)
            if not kernel or not isinstance(rows, Rows):
                return None
            renamed = {name: f"{self.views}[{i}]" for i, (name, _) in enumerate(rows.entry.views)}
            renamed |= {x.name: f"{self.grads}[{i}]" for i, x in enumerate(rows.grads)}
            renamed |= {x.name: f"{self.saved}[{i}]" for i, x in enumerate(rows.saved)}
            renamed[COLUMNS.code] = f"{self.shape}[-1]"
            return self._call(
                kernel, renamed, self.shape, is_backward and len(rows.entry.operands) > 1
            )

        shape = f"{self.shape}: Shape"
        forward = mapped(cases, lambda rows: call(rows, False))
        self._method(FORWARD, [shape, *arguments], "Results", forward, {})
        if backward := mapped(cases, lambda rows: call(rows, True)):
            lists = [f"{name}: list[{primitive}]" for name in (self.grads, self.saved)]
            own = [shape, f"{self.wanted}: Wanted", *lists]
            self._method(BACKWARD, [*own, *arguments], "Gradients", backward, {})

    def _call(
        self, kernel: Kernel, renamed: Mapping[str, str], shape: str, may_sum: bool
    ) -> _Call | str:
        def python(value: Plain) -> str:
            return python_of(kernel.builder, value.code, renamed)

        taken = [*self.op.signature.by_name, *self.tree.reserved, *self.config.scalars.keywords]
        taken += [self.shape, self.wanted, self.grads, self.saved, self.views]
        names = Names([*taken, *(x.name for x in kernel.inputs)])
        (first, *others), places = kernel.outputs, kernel.gradients
        function: ScalarFunction | RowFunction
        is_scalar = not (others or may_sum or crosses_row(first.value) or len(places) > 1)
        try:
            if is_scalar and kernel.inputs and not kernel.needs_rows:
                part = Part(kernel.inputs, first.value)
                speller = Speller(self.config, kernel.builder, part, python, names, kernel.loose)
                function = speller.spell()
            else:
                function = RowSpeller(self.config, kernel, python, names).spell_rows()
        except MissingSpellingError:
            return "return None"
        lines, numbers = _named_numbers(function, len(kernel.inputs))
        operands = [*(renamed.get(x.name, x.name) for x in kernel.inputs), *numbers]
        if isinstance(function, ScalarFunction):
            line = f"return [@({', '.join(operands)})]"
        elif not places:
            line = f"return @.results({', '.join([shape, *operands])})"
        else:
            if places != tuple(range(len(places))):
                operands.append(f"of={places}")
            if copies := _copies(kernel):
                operands.append(f"copies={copies}")
            line = f"return @.gradients({', '.join([shape, self.wanted, *operands])})"
        line = _escaped(line).replace("@", "{}", 1)
        return _Call((function,), "\n".join([*map(_escaped, lines), line]))

    def _method(
        self,
        ending: str,
        parameters: list[str],
        result: str,
        cases: Choice[_Call | str] | _Call | str | None,
        renamed: Mapping[str, str],
        before: list[str] | None = None,
    ) -> None:
        assert cases is not None
        if ending == BACKWARD and all(isinstance(leaf, str) for _, leaf in leaves(cases)):
            return
        body = self._body("backward" * (ending == BACKWARD), cases, renamed)
        header = f"{self.op.name}{ending}({', '.join(['self', *parameters])})"
        header += f" -> {result}[{self.config.primitive}]"
        self.methods.append(Method(header, "\n".join([*(before or []), body])))

    def _body(
        self,
        word: str,
        cases: Choice[Any] | _Call | str,
        renamed: Mapping[str, str],
        stems: Sequence[str] = (),
    ) -> str:
        """It names the functions after `word` and their case, and several of one case by `stems`."""
        # The case that no condition picks comes last, and has first claim on the plain name.
        for path, leaf in reversed(list(leaves(cases))):
            functions = leaf.functions if isinstance(leaf, _Call) else ()
            for place, function in enumerate(functions):
                if function not in self._names:
                    mark = SCALAR_MARK if isinstance(function, ScalarFunction) else ROW_MARK
                    words = [stems[place] if functions[1:] else word, *map(describe, path)]
                    suffix = "".join(f"_{x}" for x in words if x).replace(SCALAR_MARK, "_")
                    self._names[function] = self._function_names.fresh(self.op.name + mark + suffix)

        def code(leaf: object) -> str:
            if not isinstance(leaf, _Call):
                return str(leaf)
            return leaf.line.format(*(self._names[function] for function in leaf.functions))

        return nest(cases, self._condition(renamed), code)

    def _condition(self, renamed: Mapping[str, str]) -> Callable[[str], str]:
        return lambda test: declarations.method_condition(self.tree, self.op, test, renamed)


def _escaped(code: str) -> str:
    return code.replace("{", "{{").replace("}", "}}")


def _named_numbers(
    function: ScalarFunction | RowFunction, inputs: int
) -> tuple[list[str], list[str]]:
    """The lines that name each long number which another one uses, and then all the numbers."""
    names = [name for name, _ in function.parameters[inputs:]]
    numbers, lines = list(function.numbers), []
    for index in sorted(range(len(numbers)), key=lambda index: len(numbers[index])):
        code, name = numbers[index], names[index]
        others = [replaced(other, code, name) for other in numbers]
        if len(code) > _LONG and sum(a != b for a, b in zip(numbers, others, strict=True)) > 1:
            lines.append(f"{name} = {code}")
            numbers = others
    return lines, numbers


def _copies(kernel: Kernel) -> dict[int, int]:
    """The outputs that are an operand as it is, each with its place among the operands."""
    values = [output.value for output in kernel.outputs]
    pairs = ((i, x) for i, x in enumerate(values) if isinstance(x, Input))
    return {i: kernel.inputs.index(x) for i, x in pairs if x.per_row == kernel.outputs[i].per_row}

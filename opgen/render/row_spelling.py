"""Writing a program over rows in a backend's own words. Its template lays the lines out."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from opgen.backends import BackendConfig
from opgen.formula.analysis import Part
from opgen.formula.graph import Call, Constant, Input, Plain, Reduce, Tensor, Type, operands
from opgen.formula.schedule import Names, schedule
from opgen.kernel import ir
from opgen.kernel.kernels import Kernel
from opgen.kernel.passes import Passes
from opgen.render.spelling import MissingSpellingError, Speller, Text, fill
from opgen.spec.signature import BOOL, FLOAT, PYTHON_TYPES


@dataclass(frozen=True)
class Line:
    kind: str  # let, store, store_one, loop, run or run_back; or sum, max or min, which accumulate
    name: str = ""
    value: str = ""
    body: tuple[Line, ...] = ()

    @property
    def reductions(self) -> list[Line]:
        return [line for line in self.body if line.kind in ("sum", "max", "min")]


@dataclass(frozen=True)
class RowFunction:
    parameters: tuple[tuple[str, str], ...]  # each with its annotation
    lines: tuple[Line, ...]
    length: str  # the names of the row's length, and of a place in it
    index: str
    real: str  # the type of a Float
    is_pointwise: bool
    numbers: tuple[str, ...]  # what the method passes after the inputs, as Python


class RowSpeller(Speller):
    def __init__(
        self, config: BackendConfig, kernel: Kernel, python: Callable[[Plain], str], names: Names
    ) -> None:
        part = Part(kernel.inputs, kernel.outputs[0].value)
        super().__init__(config, kernel.builder, part, python, names, kernel.loose)
        assert config.rows is not None
        self.words = config.rows
        self.passes = Passes(
            kernel.outputs, self.builder.language.rows.cheap if self.words.keeps else None
        )
        self.length, self.index = names.fresh("columns", "length"), names.fresh("i", "column")
        self.outputs = {output: names.fresh(output.name) for output in kernel.outputs}
        self.kept: dict[Tensor, str] = {}
        loose = {
            x
            for x in self.passes.nodes
            if isinstance(x, Call) and x.op in self.words.regrouped and x.type.kind == FLOAT
        }
        self.fenced = {x for user in loose for x in operands(user) if x in loose}

    def spell_rows(self) -> RowFunction:
        roots, needed = [output.value for output in self.outputs], self.passes.needs_names
        self.named = schedule(self.builder, roots, self.names, {}, self._uses, needed)
        self.kept = {x: self.names.fresh(f"kept_{self.named[x]}") for x in self.passes.kept}
        lines = tuple(map(self._line, self.passes.program(self.named)))
        real = "" if self.passes.is_pointwise else self._type(self.builder.type_of(FLOAT)).code
        for output in self.outputs:
            self._carrier(output.value.type)
        kinds = {self._annotation(Type(k, k)): name for k, name in PYTHON_TYPES.items()}
        parameters = [
            *(
                (self._own(x.name), _role(x, "{}" if x.per_row else "Row[{}]"))
                for x in self.part.inputs
            ),
            *((name, kinds[annotation]) for name, annotation, _ in self.passed.values()),
            *((name, _role(x.value, _outer(x))) for x, name in self.outputs.items()),
            *((name, "Kept") for name in self.kept.values()),
        ]
        return RowFunction(
            parameters=tuple(parameters),
            lines=(*(Line("let", *local) for local in self.type_locals.values()), *lines),
            length=self.length,
            index=self.index,
            real=real,
            is_pointwise=self.passes.is_pointwise,
            numbers=tuple(argument for _, _, argument in self.passed.values()),
        )

    def _line(self, statement: ir.Statement) -> Line:
        match statement:
            case ir.Loop(body=body):
                return Line("loop", body=tuple(map(self._line, body)))
            case ir.Let(value=value):
                return Line("let", self.named[value], self._define(value).code)
            case ir.Keep(value=value):
                return Line("store", self.kept[value], self.named[value])
            case ir.Recall(value=value):
                return Line("let", self.named[value], self._load(self.kept[value], FLOAT).code)
            case ir.Accumulate(value=reduction):
                return Line(reduction.how, self.named[reduction], self._whole(reduction.value))
            case ir.Gather(value=running):
                return Line("store", self.kept[running], self._whole(running.value))
            case ir.Run(value=running):
                if not self.words.runs:
                    raise MissingSpellingError(self.builder.language.folds.running_sum)
                kind = "run_back" if running.backwards else "run"
                return Line(kind, self.kept[running], self.names.fresh("total"))
        output = statement.output
        kind = "store_one" if output.per_row else "store"
        return Line(kind, self.outputs[output], self._whole(output.value))

    def _whole(self, node: Tensor) -> str:
        return (self._typed(node) if isinstance(node, Constant) else self._refer(node)).code

    def _load(self, array: str, kind: str) -> Text:
        if kind == BOOL and self.words.load_flag:
            return fill(self.words.load_flag, array=Text(array), index=Text(self.index))
        code = self.words.load.format(array=array, index=self.index)
        return Text(f"({code})" if " " in self.words.load else code)

    def _define(self, node: Tensor, last: bool = False) -> Text:
        assert not isinstance(node, Reduce)
        if isinstance(node, Input) and not node.per_row:
            return self._load(self._own(node.name), node.type.kind)
        text = super()._define(node, last)
        return fill(self.config.scalars.fence, value=text) if node in self.fenced else text

    def _carrier(self, of: Type) -> tuple[str, str] | None:
        carrier = super()._carrier(of)
        own = next((x for x in self.part.inputs if x.type.kind == of.kind), None)
        if carrier is None or own is None or own.per_row:
            return carrier
        return self.words.load.format(array=carrier[0], index=0), carrier[1]


def _outer(output: ir.Output) -> str:
    return "Saved[{}]" if output.is_saved else "OutValue[{}]" if output.per_row else "Out[{}]"


def _role(node: Tensor, pattern: str) -> str:
    """In every language a kernel's parameters are declared in Python: see backends/rows.py."""
    return pattern.format(PYTHON_TYPES[node.type.kind])

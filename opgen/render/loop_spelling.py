"""Writing a launch in a backend's own words. Its template lays the lines out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from opgen.backends import BackendConfig
from opgen.formula import graph as g
from opgen.formula.analysis import Part
from opgen.formula.graph import Constant, Input, Plain, Tensor, Type
from opgen.formula.schedule import Names
from opgen.loops import ir
from opgen.loops.building import TYPES, LoopBuilder
from opgen.render.spelling import Speller, Text, fill
from opgen.spec.signature import BOOL, INT, PYTHON_TYPES


@dataclass(frozen=True)
class Line:
    kind: str  # let, cell, scratch, assign, store, check, for or if
    name: str = ""
    value: str = ""  # of a loop, its start; of a check and an `if`, the condition
    type: str = ""  # the kind of what is named
    index: str = ""  # of a loop, its stop; of a check, its error's number
    how: str = "set"  # of a loop: sequential, descending, independent or spread
    combined: str = ""  # the value that a maximum or a minimum leaves
    body: tuple[Line, ...] = ()
    otherwise: tuple[Line, ...] = ()
    # The cells that a loop's turns accumulate into, and how.
    totals: tuple[tuple[str, str], ...] = ()
    slot: int = 0  # where a thread that may pause keeps the value


class LoopSpeller(Speller):
    """`outer` has the method's names, which the function keeps. `rows` are arrays over the lanes alone."""

    def __init__(
        self,
        config: BackendConfig,
        builder: LoopBuilder,
        python: Callable[[Plain], str],
        outer: Iterable[str],
        taken: Iterable[str],
    ) -> None:
        assert config.loops is not None
        self.words, self.loops = config.loops, builder
        self._outer = set(outer)
        self._barred = {*taken, *config.scalars.keywords, *self.words.keywords}
        super().__init__(
            config, builder, Part((), builder.items), python, Names([*self._outer, *self._barred])
        )
        self.standalone = True
        self.errors: list[tuple[str, str]] = []
        self._loads: dict[Tensor, Text] = {}
        self.mentioned: set[Input] = set()

    def _own(self, argument: str) -> str:
        if argument not in self.renamed:
            is_kept = (
                argument in self._outer and argument not in self._barred and argument.isascii()
            )
            stem = self.loops.stem(argument) if argument.isascii() else "value"
            self.renamed[argument] = argument if is_kept else self.names.fresh(stem)
        return self.renamed[argument]

    name = _own

    def _type(self, of: Type) -> Text:
        return Text(self.words.types[of.kind])

    def _carrier(self, of: Type) -> None:
        return None

    def _annotation(self, of: Type) -> str:
        return PYTHON_TYPES[of.kind]

    def _constant(self, node: Constant, pattern: str) -> Text:
        is_bare = (
            node.type.kind == INT
            and self.words.bare_ints
            and pattern == self.config.scalars.constant
        )
        return super()._constant(node, "{value}" if is_bare else pattern)

    def _define(self, node: Tensor, last: bool = False) -> Text:
        if isinstance(node, Input):
            self.mentioned.add(node)
        return self._loads.get(node) or super()._define(node, last=True)

    def _value(self, node: Tensor) -> str:
        is_float = isinstance(node, Constant) and not (
            node.type.kind == INT and self.words.bare_ints
        )
        return (
            self._typed(node) if isinstance(node, Constant) and is_float else self._define(node)
        ).code

    def _index(self, array: ir.Array, index: ir.Index) -> str:
        flat: Tensor = index[0] if index else self.loops.literal(0)
        for axis, (place, size) in enumerate(zip(index[1:], array.shape[1:], strict=True), 1):
            if not isinstance(size, Input | Constant):
                size = self.loops.parameter(
                    self.loops.code(size) or "", INT, f"{self.loops.stem(array.name)}_size{axis}"
                )
            flat = self.loops.make("Add", self.loops.make("Mult", flat, size), place)
        return self._value(flat)

    def _element(self, array: ir.Array, index: ir.Index) -> Text:
        name = Text(self._own(array.name))
        if array.is_cell:
            return Text(self.words.cell.format(name=name.code))
        text = Text(self.words.load.format(array=name.code, index=self._index(array, index)))
        return fill(self.words.flag, value=text) if array.kind == BOOL else text

    def lines(self, block: ir.Block) -> tuple[Line, ...]:
        done: list[Line] = []
        in_place: list[Tensor] = []
        for place, each in enumerate(block):
            if isinstance(each, ir.Load) and _fits_in_place(each, block[place + 1 :]):
                self._loads[each.variable] = self._element(each.array, each.index)
                in_place.append(each.variable)
                continue
            line = self._line(each)
            empty = [
                i
                for i, x in enumerate(done)
                if (x.kind, x.name, x.how) == ("cell", line.name, "unset")
            ]
            if (
                line.kind == "assign"
                and empty
                and not any(_mentions(x, line.name) for x in done[empty[0] + 1 :])
            ):
                line = replace(done.pop(empty[0]), value=line.value, how="set")
            done.append(line)
        for variable in in_place:
            del self._loads[variable]
        return tuple(done)

    def _line(self, each: ir.Statement) -> Line:
        match each:
            case ir.Let(variable=variable):
                value = self._value(each.value)
                self.definitions[variable] = self.definitions.get(each.value, each.value)
                return Line("let", self._own(variable.name), value, variable.type.kind)
            case ir.Load(variable=variable):
                value = self._element(each.array, each.index).code
                return Line("let", self._own(variable.name), value, variable.type.kind)
            case ir.Declare(array=array):
                zero = self._typed(self.loops.literal(0, array.kind)).code
                kind = "cell" if array.is_cell else "scratch"
                return Line(
                    kind,
                    self._own(array.name),
                    zero,
                    array.kind,
                    how="set" if each.zeroed else "unset",
                )
            case ir.Store(array=array, how=how):
                index = "" if array.is_cell else self._index(array, each.index)
                kind, combined = "assign" if array.is_cell else "store", ""
                if how in ("max", "min"):
                    before = g.tensor_input("", TYPES[array.kind])
                    self._loads[before] = self._element(array, each.index)
                    combined = self._value(self.loops.make(how, before, each.value))
                return Line(
                    kind,
                    self._own(array.name),
                    self._value(each.value),
                    array.kind,
                    index,
                    how,
                    combined,
                )
            case ir.Check():
                self.errors += [(each.error, each.message)] * (
                    (each.error, each.message) not in self.errors
                )
                number = self.errors.index((each.error, each.message)) + 1
                return Line("check", value=self._value(each.condition), index=str(number))
            case ir.If():
                if not each.then:
                    each = ir.If(self.loops.make("Invert", each.condition), each.otherwise)
                test = self._value(each.condition)
                return Line(
                    "if",
                    value=test,
                    body=self.lines(each.then),
                    otherwise=self.lines(each.otherwise),
                )
        order = (
            ("descending" if each.descending else "sequential")
            if each.is_sequential
            else "independent"
        )
        shared: Mapping[ir.Array, str] = each.verdict.shared
        start, stop, name = (
            self._value(each.start),
            self._value(each.stop),
            self._own(each.variable.name),
        )
        totals = tuple((self._own(x.name), how) for x, how in shared.items() if x.is_cell)
        is_unused = each.variable not in ir.used(each.body)
        order = "spread" if each.is_spread else order
        return Line(
            "for",
            self.words.unused.format(name=name) if is_unused else name,
            start,
            INT,
            stop,
            order,
            body=self.lines(each.body),
            totals=totals,
        )


def _mentions(line: Line, name: str) -> bool:
    return line.name == name or any(_mentions(x, name) for x in (*line.body, *line.otherwise))


def _fits_in_place(load: ir.Load, rest: ir.Block) -> bool:
    """Whether the element can be written where it is used: once, in this block, and as it was."""
    uses, is_changed = 0, False
    for each in rest:
        if any(load.variable in ir.used(inner) for inner in ir.blocks_of(each)):
            return False
        writes = load.array in ir.stored([each])
        count = sum(_count(load.variable, value) for value in ir.values_of(each))
        if count and (is_changed or isinstance(each, ir.Load | ir.For)):
            return False
        uses, is_changed = uses + count, is_changed or writes
    return uses == 1 or not load.index


def _count(variable: Input, value: Tensor) -> int:
    if variable not in ir.variables_in(value):
        return 0
    return 1 if value is variable else sum(_count(variable, x) for x in g.operands(value))

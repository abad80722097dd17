"""The methods of a `loops` op on one backend, and the functions that they launch."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from opgen.backends import BackendConfig
from opgen.edit.slots import LOOP_MARK
from opgen.formula.expressions import Expressions
from opgen.formula.graph import Plain, Tensor
from opgen.formula.plain import expression
from opgen.formula.setting import Setting
from opgen.formula.values import INTEGER, NUMBER, arguments_of
from opgen.loops import ir
from opgen.loops.channels import channels_of, most_terms
from opgen.loops.coalescing import Streams, coalesced, reuse
from opgen.loops.lanes import Lanes, with_lanes
from opgen.loops.launches import Launch, Schedule
from opgen.loops.lowering import with_zeros_stored
from opgen.loops.mapping import mapped
from opgen.loops.programs import programs_of
from opgen.loops.teams import is_apart, with_teams
from opgen.render import declarations
from opgen.render.compiled import Method, dtypes_in_method
from opgen.render.loop_pauses import with_slots
from opgen.render.loop_spelling import Line, LoopSpeller
from opgen.render.templates import python_literal, tuple_of
from opgen.spec.code import names_in
from opgen.spec.op import Op
from opgen.spec.signature import FLOAT, INTS, PYTHON_TYPES
from opgen.tree import Tree


@dataclass
class Function:
    name: str
    places: list[str]
    parameters: list[tuple[str, str]]  # each with its annotation
    lines: tuple[Line, ...]
    options: dict[str, str] = field(default_factory=dict)  # of its decorator
    lanes: str = ""  # the name of their count
    rows: frozenset[str] = frozenset()  # the scratch arrays that have one element for each lane


def loops_context(tree: Tree, op: Op, config: BackendConfig) -> dict[str, Any]:
    functions: list[Function] = []
    methods = []
    programs = programs_of(tree, op)
    is_for_gpu = config.loops and config.loops.schedule in ("threads", "teams")
    for ending, schedule in (programs.gathering if is_for_gpu else programs.schedules).items():
        method = _Method(tree, op, config, ending, mapped(programs.builder, schedule))
        methods.append(method.method())
        functions += method.functions
    return {"functions": functions, "methods": methods}


class _Method:
    def __init__(
        self, tree: Tree, op: Op, config: BackendConfig, ending: str, schedule: Schedule
    ) -> None:
        assert config.loops is not None
        self.tree, self.op, self.config, self.words = tree, op, config, config.loops
        self.ending, self.schedule = ending, schedule
        self.programs = programs_of(tree, op)
        self.builder = self.programs.builder
        self.work, self.wanted, self.batch, self.vmap = self.programs.locals
        self.functions: list[Function] = []
        self._needed: set[str] = set()  # the names that its code mentions
        self._numbers: dict[str, str] = {}

    def python(self, code: str) -> str:
        syntax = expression(code)
        self._needed.update(names_in(syntax))
        known = {
            x.name: NUMBER if x.type.kind == FLOAT else INTEGER for x in self.builder.parameters
        }
        setting = Setting(self.tree, self.op, renamed=dtypes_in_method(self.op, self.config))
        return ast.unparse(
            Expressions(setting, known | arguments_of(self.op.signature)).translate(syntax)[0]
        )

    def size(self, value: Tensor) -> str:
        return self.python(self.builder.code(value) or "")

    def method(self) -> Method:
        schedule, work = self.schedule, self.work
        calls = [self._launch(each, place) for place, each in enumerate(schedule.launches)]
        bodies = [x for launch in schedule.launches for x in launch.body]
        arrays = [
            self._array(x.name, f"read({x.name}, ", x)
            for x in schedule.inputs
            if x in ir.loaded(bodies)
        ]
        for place, each in enumerate(schedule.results):
            name = each.array.name
            if self.ending:
                arrays.append(
                    f"{name} = {work}.gradient({self.wanted}[{place}]{', zeroed=False' * (not each.zeroed)})"
                )
            else:
                arrays.append(self._array(name, "zeros(" if each.zeroed else "empty(", each.array))
        arrays += [
            self._array(x.array.name, "zeros(" if x.zeroed else "empty(", x.array)
            for x in schedule.scratch
        ]
        ending = f"return {self._results()}"
        inputs = ", ".join(x.name for x in schedule.inputs)
        attributes = [p.name for p in self.op.signature.attributes_of("int")]
        attributes = [f"{name}={name}" for name in attributes]
        attributes += [
            f"{p.name}=sum([x if x > 0 else -x for x in {p.name} or ()])"
            for p in self.op.signature.attributes_of(INTS)
        ]
        start = f"{work} = Loops({', '.join([python_literal(self.op.shown_name), f'[{inputs}]', *attributes])})"
        numbers = [f"{name} = {code}" for code, name in self._numbers.items()]
        return Method(
            self._header(),
            "\n".join([start, *self._parameters(), *numbers, *arrays, *calls, ending]),
        )

    def _header(self) -> str:
        op, primitive = self.op, self.config.primitive
        if not self.ending:
            return declarations.method_header(op, primitive)
        seeds = [x.name for x in self.schedule.inputs if x.name not in op.signature.by_name]
        first = len(self.programs.schedules["backward"].results) * (self.ending == "second")
        declared = [
            f"{name}: {primitive}{' | None' * (place < first)}" for place, name in enumerate(seeds)
        ]
        declared = [
            "self",
            f"{self.wanted}: Wanted",
            *declared,
            *declarations.method_parameters(op, primitive),
        ]
        return f"{op.name}__{self.ending}({', '.join(declared)}) -> Gradients[{primitive}]"

    def _array(self, name: str, call: str, array: ir.Array) -> str:
        return f"{name} = {self.work}.{call}{', '.join([PYTHON_TYPES[array.kind], *map(self.size, array.shape)])})"

    def _results(self) -> str:
        arrays = [each.array for each in self.schedule.results]
        if self.ending:
            return f"{self.work}.gradients({', '.join(x.name for x in arrays)})"
        results = []
        spread: dict[Tensor, str] = {
            self.builder.items: f"*{self.batch}",
            self.builder.samples: f"*{self.vmap}",
        }
        for array in arrays:
            sizes = [spread.get(x) or self.size(x) for x in array.shape]
            results.append(f"{self.work}.result({', '.join([array.name, *sizes])})")
        return ", ".join(results) + "," * (self.op.gives_tuple and len(results) == 1)

    def _parameters(self) -> list[str]:
        """The lines that work out those which are needed. One may use those before it."""
        lines: list[str] = []
        sources = {x: array.name for array, x in self.builder.magnitudes.items()}
        for variable, code in reversed(list(self.builder.parameters.items())):
            if variable.name not in self._needed or variable.name == code:
                continue
            if variable in (self.builder.items, self.builder.samples):
                is_batch = variable is self.builder.items
                name = self.batch if is_batch else self.vmap
                lines += [
                    f"{variable.name} = math.prod({name})",
                    f"{name} = {self._undeclared_axes(is_batch)}",
                ]
            else:
                value = (
                    f"{self.work}.magnitude({sources[variable]})"
                    if variable in sources
                    else self.python(code)
                )
                lines.append(f"{variable.name} = {value}")
        return lines[::-1]

    def _undeclared_axes(self, of_batch: bool) -> str:
        """Code for the axes of `...`; or for those that `vmap` has put in front of every input."""
        start = f"len({self.vmap})" * (of_batch and self.builder.samples.name in self._needed)
        found = ""
        for p in sorted(self.op.signature.inputs, key=lambda p: p.type.optional):
            if (shape := p.tensor.shape) and shape.batched == of_batch:
                stop = str(-len(shape.entries) or "")
                axes = f"{p.name}.shape{f'[{start}:{stop}]' * bool(start or stop)}"
                if not p.type.optional:
                    return axes
                found += f"{axes} if {p.name} is not None else "
        return f"{found}()"

    def _scheduled(
        self, launch: Launch, function: Function
    ) -> tuple[Launch, Lanes | None, Tensor | None]:
        """With its lanes, and the width of its teams."""
        dependence, style = self.programs.dependence, self.words.schedule
        lanes = width = None
        if style != "arrays":
            launch = replace(launch, body=with_zeros_stored(self.builder, launch.body))
        if style == "lanes":
            launch, lanes = with_lanes(dependence, launch)
            function.options |= {"lanes": str(lanes.axis)} if lanes else {}
        elif style != "arrays":
            launch = coalesced(self.builder, launch)
        if style == "teams":
            hints = reuse(self.builder, launch) if launch.grid else {}
            function.options |= {key: python_literal(x) for key, x in hints.items()}
            launch, width = with_teams(dependence, launch)
            function.options |= {"apart": "True"} if width and is_apart(launch) else {}
            if width and Streams(self.builder, launch).want_teams():
                function.options["in_teams"] = "True"
        elif style == "arrays":
            launch = replace(
                launch, body=dependence.classified(launch.body, launch.facts(dependence))
            )
        else:
            launch = replace(launch, body=ir.rewritten(launch.body, _in_order))
        return launch, lanes, width

    def _launch(self, launch: Launch, place: int) -> str:
        builder, schedule = self.builder, self.schedule
        words = [self.ending, f"part{place + 1}" * (len(schedule.launches) > 1)]
        function = Function(
            self.op.name + LOOP_MARK + "".join(f"_{x}" for x in words if x), [], [], ()
        )
        launch, run, width = self._scheduled(launch, function)
        lanes = run.count if run else None
        moves: dict[str, Mapping[ir.Array, object]] = (
            {"transposed": run.transposed, "weights": run.weights} if run else {}
        )
        copies = {x.name: x for each in moves.values() for x in each}
        arrays = [*schedule.inputs, *(x.array for x in (*schedule.results, *schedule.scratch))]
        arrays = [copies.get(x.name, x) for x in arrays]
        outer = [*(x.name for x in builder.parameters), *(x.name for x in arrays)]
        speller = LoopSpeller(
            self.config, builder, self._number, outer, set(self.tree.reserved) - {"out"}
        )
        function.places = [speller.name(variable.name) for variable, _ in launch.grid]
        function.lanes = speller.name(lanes.name) if lanes else ""
        function.lines = speller.lines(launch.body)
        if self.words.pauses:
            function.lines, slots = with_slots(function.lines)
            function.options |= {"slots": str(slots)} if slots else {}
        given = [
            (speller.name(x.name), PYTHON_TYPES[x.type.kind], x.name)
            for x in builder.parameters
            if x in speller.mentioned
        ]
        self._needed.update(name for _, _, name in given)
        given += speller.passed.values()
        stores = [x for x in ir.walk(launch.body) if isinstance(x, ir.Store)]
        read = ir.loaded(launch.body) | {x.array for x in stores if x.how in ("max", "min")}
        for array in (x for x in arrays if x in read or x in ir.stored(stores)):
            role = (
                "Read" if array not in ir.stored(stores) else "Update" if array in read else "Write"
            )
            given.append(
                (speller.name(array.name), f"{role}[{PYTHON_TYPES[array.kind]}]", array.name)
            )
        spread = ir.declared(
            x for x in ir.walk(launch.body) if isinstance(x, ir.For) and x.is_spread
        )
        for array in dict.fromkeys(
            x.array
            for x in ir.walk(launch.body)
            if isinstance(x, ir.Declare) and not x.array.is_cell
        ):
            if array.shape == (lanes,):
                function.rows |= {speller.name(array.name)}
            else:
                role = "Joint" if width and array not in spread else "Own"
                count = self.size(
                    builder.joined("Mult", (x for x in array.shape if x is not lanes))
                )
                given.append(
                    (speller.name(array.name), f"{role}[{PYTHON_TYPES[array.kind]}]", count)
                )
        function.parameters = [(name, annotation) for name, annotation, _ in given]
        if launch.sums and self.words.schedule != "arrays":
            function.options["sums"] = python_literal(
                {
                    speller.name(x.name): axes
                    for x, axes in launch.sums.items()
                    if copies.get(x.name, x) in ir.stored(stores)
                }
            )
        for option, moved in moves.items():
            if axes := {speller.name(x.name): moved[x] for x in arrays if x in moved}:
                function.options[option] = python_literal(axes)
        options = {"width": width}
        if self.words.schedule == "teams" and (channels := channels_of(builder, launch)):
            function.options["channels"] = python_literal(
                {
                    speller.name(x.name): (axis, in_sum, speller.name(source.name), in_source)
                    for x, (axis, in_sum, source, in_source) in channels.items()
                }
            )
            options["terms"] = most_terms(builder, launch.body, set(channels))
        if speller.errors:
            function.options["errors"] = (
                f"[{', '.join(f'({kind}, {python_literal(text)})' for kind, text in speller.errors)}]"
            )
            if self.ending and self.words.schedule == "teams":
                function.options["repeats_checks"] = "True"
        function.lanes = "team" if width else function.lanes
        self.functions.append(function)
        grid = tuple_of([self.size(size) for _, size in launch.grid])
        arguments = [
            self.work,
            grid,
            *(code for _, _, code in given),
            *(f"{name}={self.size(x)}" for name, x in options.items() if x),
        ]
        return f"{function.name}.run({', '.join(arguments)})"

    def _number(self, value: Plain) -> str:
        """One that is not constant is worked out first, as it may ask for an input's dtype."""
        code = self.python(value.code)
        return code if value.known else self._numbers.setdefault(code, self.builder.fresh("number"))


def _in_order(each: ir.Statement) -> list[ir.Statement]:
    """One thread takes the turns as they are written, so no verdict is needed."""
    if isinstance(each, ir.For) and each.descending:
        return [replace(each, verdict=ir.Verdict(carried=tuple(ir.stored(each.body))))]
    return [each]

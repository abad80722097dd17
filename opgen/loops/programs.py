"""A `loops` op's three programs: for its results, its gradients, and the gradients of those."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from opgen.errors import SpecError
from opgen.formula.language import Vocabulary, remembered
from opgen.formula.values import MisuseError
from opgen.loops import ir
from opgen.loops.checkpoints import checkpointed
from opgen.loops.dependence import Dependence
from opgen.loops.gathers import gathered
from opgen.loops.launches import Schedule, schedule_of
from opgen.loops.lowering import Lowerer
from opgen.loops.nesting import Nester
from opgen.loops.privatizing import privatized
from opgen.loops.reverse import Reverser, Tape
from opgen.loops.statements import read
from opgen.loops.tidying import pruned, tidied, without_derivatives
from opgen.spec.op import Op, inputs_of
from opgen.spec.signature import FLOAT


@dataclass(frozen=True)
class Derived:
    program: ir.Program
    tapes: list[Tape]


@remembered
def programs_of(vocabulary: Vocabulary, op: Op) -> Programs:
    return Programs(vocabulary, op)


def derived_inputs(op: Op) -> list[str]:
    """Those that have a gradient, and no formula for it."""
    given = {name for key in op.grads for name in inputs_of(key)}
    return [p.name for p in op.differentiable_inputs if p.name not in given]


class Programs:
    def __init__(self, vocabulary: Vocabulary, op: Op) -> None:
        self.op = op
        self.builder, program = read(vocabulary, op)
        self.dependence = Dependence(self.builder)
        self.as_written = self.dependence.classified(program.body)
        program = tidied(self.builder, program, keeps_checks=True)
        body = self.dependence.classified(program.body)
        body = Nester(self.dependence, may_fail=True).nested(body, self.dependence.prover.start())
        self.forward = replace(program, body=privatized(self.builder, body, program.results))
        in_a_method = ("work", "wanted", "batch_shape", "vmap_shape")
        self.locals = [*map(self.builder.fresh, in_a_method)]
        self._lowerer = Lowerer(self.builder)

    @cached_property
    def _taped(self) -> Derived:
        return self._reversed(self.forward, derived_inputs(self.op), "{}_grad")

    @cached_property
    def backward(self) -> Derived:
        body = checkpointed(self.builder, self.forward.body, self._taped.tapes)
        if ir.defined(body) == ir.defined(self.forward.body):
            return self._taped
        return self._reversed(replace(self.forward, body=body), derived_inputs(self.op), "{}_grad")

    @cached_property
    def second(self) -> Derived:
        first = self._taped.program
        seeds = [x.name for x in first.inputs if x not in self.forward.inputs]
        return self._reversed(
            first, [*seeds, *(p.name for p in self.op.differentiable_inputs)], "d_{}"
        )

    @cached_property
    def schedules(self) -> dict[str, Schedule]:
        """By the ending of a backend's method."""
        programs = {"": self.forward}
        if derived_inputs(self.op):
            programs["backward"] = self.backward.program
            programs |= {"second": self.second.program} if self.op.spec.second_order else {}
        return {key: self._schedule(program, not key) for key, program in programs.items()}

    @cached_property
    def gathering(self) -> dict[str, Schedule]:
        """The same, for a backend on which a shared sum is slow."""
        return {key: gathered(self.dependence, each) for key, each in self.schedules.items()}

    def _schedule(self, program: ir.Program, keeps_checks: bool) -> Schedule:
        program = tidied(self.builder, without_derivatives(program), keeps_checks)
        schedule = schedule_of(self.dependence, program, keeps_checks)
        try:
            launches = [replace(x, body=self._lowerer.block(x.body)) for x in schedule.launches]
        except MisuseError as error:
            raise self.op.source.error("forward", str(error)) from None
        arrays = [*schedule.inputs, *(x.array for x in (*schedule.results, *schedule.scratch))]
        for each in launches:
            ir.verify(each.body, [*self.builder.parameters, *dict(each.grid)], arrays)
        return replace(schedule, launches=tuple(launches))

    def _reversed(self, program: ir.Program, names: Sequence[str], pattern: str) -> Derived:
        builder, by_name = self.builder, {x.name: x for x in program.inputs}
        floats = [x for x in program.results if x.kind == FLOAT]
        seeds = {
            x: replace(x, name=builder.fresh(f"grad_{builder.stem(x.name)}"), role="input")
            for x in floats
        }
        gradients = {
            by_name[x]: replace(
                by_name[x], name=builder.fresh(pattern.format(builder.stem(x))), role="result"
            )
            for x in names
        }
        program = replace(program, body=self.dependence.classified(program.body))
        try:
            reverser = Reverser(self.dependence, program, seeds, gradients)
            found = tidied(builder, reverser.program(), keeps_checks=False)
        except MisuseError as error:
            raise self.op.source.error("forward", f"cannot derive the gradient: {error}") from None
        kept = ir.loaded(pruned(without_derivatives(found).body, found.results, False))
        tapes = [tape for tape in reverser.tapes.values() if tape.array in kept]
        for tape in tapes:
            if tape.unbounded:
                raise self._unbounded(tape, is_second=program.results != self.forward.results)
        return Derived(found, tapes)

    def _unbounded(self, tape: Tape, is_second: bool) -> SpecError:
        assert self.op.forward is not None and tape.unbounded is not None
        node = next(
            x
            for x in self.op.forward.nodes
            if getattr(x, "lineno", 0) == max(tape.unbounded.line, 1)
        )
        what, other = (
            ("second derivative", ", or say `second_order = false`")
            if is_second
            else ("gradient", "")
        )
        return self.op.forward.error(
            node,
            f"the {what} must keep {self.builder.stem(tape.of.name)} from each iteration of this loop, and no "
            f"bound on its iterations is known. Write its end as min(end, N), for a size N{other}.",
        )

"""A chain of elementwise ops from `fw.Fusion`, in as few shaders as can bind its arrays."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from framework.backends.strided.layout import Layout, planned
from framework.backends.wgpu.runtime import device
from framework.backends.wgpu.runtime.array import WgpuArray, number
from framework.backends.wgpu.runtime.elementwise import Elementwise
from framework.backends.wgpu.runtime.library import COMPUTED, cast
from framework.backends.wgpu.runtime.maps import Formula
from framework.backends.wgpu.runtime.plans import Plan
from framework.trait.dtypes import DType, Shape, working_dtype
from framework.trait.fusing import Apply, Fold, Fuser, Input, Program


class _Stretch(NamedTuple):
    """Some steps in a row. Like the values that they read and write, each is a position in the program."""

    steps: dict[int, Apply]
    reads: list[int]
    writes: list[int]


def _stretch(program: Program, steps: dict[int, Apply], last_use: dict[int, int]) -> _Stretch:
    reads = {operand for step in steps.values() for operand in step.operands} - steps.keys()
    end = max(steps)
    writes = [at for at in steps if at in program.outputs or last_use.get(at, at) > end]
    return _Stretch(steps, sorted(reads), writes)


def _stretches(program: Program, immediates: Collection[int]) -> Iterator[_Stretch]:
    """Each is the longest, from where the last one ended, whose arrays fit in a shader."""
    left = [(at, value) for at, value in enumerate(program.values) if isinstance(value, Apply)]
    last_use = {operand: at for at, step in left for operand in step.operands}
    while left:
        for length in range(len(left), 0, -1):
            found = _stretch(program, dict(left[:length]), last_use)
            arrays = len(found.writes) + sum(at not in immediates for at in found.reads)
            if arrays <= device.current().max_arrays:
                break
        yield found
        left = left[length:]


def _formula(program: Program, stretch: _Stretch) -> Formula:
    dtypes = [value.dtype for value in program.values]
    # Names count from the stretch's start, so that like stretches share a shader.
    names = {at: f"value{place}" for place, at in enumerate([*stretch.reads, *stretch.steps])}
    functions: dict[tuple[Elementwise, tuple[DType, ...]], str] = {}
    parts, lines = [], []
    for at, (function, operands, dtype) in stretch.steps.items():
        given = tuple([dtypes[operand] for operand in operands])
        # A driver that saw two operands to be one value would make `x - x` 0 at NaN too.
        code = ", ".join(
            f"fenced({names[operand]})" if place and given[place].kind == "f" else names[operand]
            for place, operand in enumerate(operands)
        )
        if function is None:
            code = cast(code, given[0], dtype)
        else:
            if (function, given) not in functions:
                functions[function, given] = name = f"step{len(functions)}"
                parts.append(function.instance(name, function.types_for(given)))
            code = f"{functions[function, given]}({code})"
        # Each is rounded as if it were stored, and the driver may not merge it with the next.
        code = f"round_to_half({code})" if dtype == "float16" else code
        lines.append(f"let {names[at]} = {f'fenced({code})' if dtype.kind == 'f' else code};")

    def declared(positions: Sequence[int]) -> str:
        return ", ".join(f"{names[at]}: {COMPUTED[dtypes[at].name]}" for at in positions)

    members = tuple([names[at] for at in stretch.writes])
    body = "".join(f"    {line}\n" for line in [*lines, f"return Results({', '.join(members)});"])
    parts.append(f"struct Results {{ {declared(stretch.writes)} }}")
    parts.append(f"fn formula({declared(stretch.reads)}) -> Results {{\n{body}}}")
    return Formula("\n".join(parts), tuple([dtypes[at] for at in stretch.writes]), members)


@planned
def _shaders(
    program: Program, immediates: tuple[bool, ...]
) -> tuple[list[int], list[tuple[_Stretch, Formula]]]:
    """The inputs' positions, and each stretch with its code."""
    inputs = [at for at, value in enumerate(program.values) if isinstance(value, Input)]
    unbound = {at for at, is_immediate in zip(inputs, immediates, strict=True) if is_immediate}
    return inputs, [(each, _formula(program, each)) for each in _stretches(program, unbound)]


@planned
def _plan(formula: Formula, shape: Shape, *inputs: Layout) -> Plan:
    return Plan(formula, inputs, shape=shape)


class WgpuFuser(Fuser[WgpuArray]):
    def is_scalar_function(self, candidate: object) -> bool:
        return isinstance(candidate, Elementwise)

    def signature(
        self, function: Any, dtypes: tuple[DType | None, ...]
    ) -> tuple[Sequence[DType], DType] | None:
        types = function.types_for(dtypes)
        return [working_dtype(types[name]) for name in function.inputs], types[function.output]

    def run(
        self, program: Program, arguments: Sequence[Any], shape: Shape, folds: Sequence[Fold]
    ) -> list[WgpuArray]:
        inputs = [x if type(x) is WgpuArray else number(x) for x in arguments]
        positions, shaders = _shaders(program, tuple([x.memory is None for x in inputs]))
        values = dict(zip(positions, inputs, strict=True))
        for stretch, formula in shaders:
            read = [values[at] for at in stretch.reads]
            results = _plan(formula, shape, *[x.layout for x in read])(read)
            values.update(zip(stretch.writes, results, strict=True))
        return [values[at] for at in program.outputs]

"""A chain of elementwise ops from `fw.Fusion`, as one kernel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from framework.backends.cuda.runtime.array import DeviceArray, allocate, number
from framework.backends.cuda.runtime.elementwise import Elementwise, plan_launch
from framework.backends.cuda.runtime.launch import Launch
from framework.backends.strided.layout import Layout, planned, result_layout
from framework.trait.dtypes import DType, Shape, working_dtype
from framework.trait.fusing import Fold, Fuser, Input, Program


def _definition(program: Program) -> str:
    functions: dict[tuple[Elementwise, tuple[DType, ...]], str] = {}
    parts, parameters, lines = [], [], []
    for position, value in enumerate(program.values):
        declared = f"Computed<{value.dtype.name}> v{position}"
        if isinstance(value, Input):
            parameters.append(declared)
            continue
        code = ", ".join(f"v{operand}" for operand in value.operands)
        if function := value.function:
            dtypes = tuple([program.values[operand].dtype for operand in value.operands])
            if (function, dtypes) not in functions:
                functions[function, dtypes] = scope = f"step{len(functions)}"
                parts.append(function.in_namespace(scope, function.types_for(dtypes)))
            code = f"{functions[function, dtypes]}::{function.name}({code})"
        lines.append(f"{declared}(convert<{value.dtype.name}>({code}));")
    for slot, position in enumerate(program.outputs):
        parameters.append(f"Computed<{program.values[position].dtype.name}>& out{slot}")
        lines.append(f"out{slot} = v{position};")
    body = "".join(f"    {line}\n" for line in lines)
    fused = f"void fused({', '.join(parameters)}) {{\n{body}}}"
    return f"{''.join(parts)}namespace formula {{\n{fused}\n}}"


@planned
def _plan(program: Program, shape: Shape, *inputs: Layout) -> tuple[Launch, list[Layout]]:
    dtypes = [program.values[position].dtype for position in program.outputs]
    outputs = [result_layout(dtype, shape, inputs) for dtype in dtypes]
    return plan_launch("fused", _definition(program), False, inputs, outputs), outputs


class CudaFuser(Fuser[DeviceArray]):
    def is_scalar_function(self, candidate: object) -> bool:
        return isinstance(candidate, Elementwise)

    def signature(
        self, function: Any, dtypes: tuple[DType | None, ...]
    ) -> tuple[Sequence[DType], DType] | None:
        types = function.types_for(dtypes)
        return [working_dtype(types[name]) for name in function.inputs], types[function.output]

    def run(
        self, program: Program, arguments: Sequence[Any], shape: Shape, folds: Sequence[Fold]
    ) -> list[DeviceArray]:
        inputs = [x if type(x) is DeviceArray else number(x) for x in arguments]
        launch, layouts = _plan(program, shape, *[x.layout for x in inputs])
        outs = [allocate(layout) for layout in layouts]
        launch(*[x.word for x in inputs], *[out.word for out in outs])
        return outs

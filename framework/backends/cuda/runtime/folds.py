"""Reductions and scans from the scalar functions of a spec's `map`, `combine` and `finish`.

A pass combines runs of neighbours along one axis, in order, and passes repeat until one value is
left. So `combine` need only be associative, rounding error stays small, and results are repeatable.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from framework.backends.cuda.runtime.array import DeviceArray, allocate, empty
from framework.backends.cuda.runtime.copies import contiguous, in_memory
from framework.backends.cuda.runtime.elementwise import Elementwise, number_code
from framework.backends.cuda.runtime.launch import WORD_MASK, Launch, instance
from framework.backends.strided.layout import (
    VECTOR_BYTES,
    Layout,
    axes_of,
    dense,
    dense_strides,
    planned,
    walk,
)
from framework.trait.dtypes import DTYPES, DType, Scalar, Shape, code_of, working_dtype
from framework.trait.shapes import as_axes, reduced_shape
from framework.trait.widening import Widened

_WARP = 32
_SHORT_ROW = 16  # below this, one thread takes a whole row
_ROW_RUN = 2048  # elements that a warp combines in one pass, unless a row is at most twice that
_COLUMN_RUN = 64  # likewise for a thread
_BUSY_THREADS = 2**17  # with this many, a scan need not split its axis

_SOURCE = """#include "folds.cuh"
{definitions}
struct Steps {{
    using Total = Computed<{total}>;
    {fields}
    template <class T> Total map(T x) const {{ return Total({map}); }}
    Total combine(Total lhs, Total rhs) const {{ return {combine}; }}
    Total start(Total total) const {{ return {start}; }}
    auto finish(Total total) const {{ return {finish}; }}
}};
"""


class Step:
    """A scalar function with the plain numbers that follow its tensor arguments."""

    __slots__ = ("form", "function", "numbers")

    def __init__(self, function: Elementwise, *numbers: Any) -> None:
        self.function = function
        self.numbers = numbers
        # A 0-d array among them only carries a dtype.
        self.form = (function, *[x.dtype if type(x) is np.ndarray else None for x in numbers])


class _Program(NamedTuple):
    source: str
    codes: str  # of the fields of `Steps`
    total: DType  # of partial results
    result: DType


@planned
def _program(
    dtype: DType, map: Any, combine: Any, finish: Any, has_init: bool, is_scan: bool
) -> _Program:
    """`map`, `combine` and `finish` are the forms of steps. `dtype` is what the input is read as."""
    definitions: list[str] = []
    fields: list[DType] = []

    def call(scope: str, form: Any, dtype: DType, *values: str) -> tuple[str, DType]:
        if form is None:
            return values[0], dtype
        function, *carried = form
        types = function.types_for([dtype] * len(values) + carried)
        definitions.append(function.in_namespace(scope, types))
        for name in function.inputs[len(values) :]:
            values += (f"number{len(fields)}.value()",)
            fields.append(working_dtype(types[name]))
        return f"{scope}::{function.name}({', '.join(values)})", types[function.output]

    mapped, stored = call("mapping", map, dtype, f"Computed<{dtype.name}>(x)")
    # Running totals are kept in float64, as PyTorch keeps them on the CPU.
    total = DTYPES["float64"] if is_scan and code_of(stored) == "f" else working_dtype(stored)
    combined, _ = call("combining", combine, total, "lhs", "rhs")
    finished, result = call("finishing", finish, stored, "total")
    declared = [f"Plain<{each.name}> number{place};" for place, each in enumerate(fields)]
    source = _SOURCE.format(
        definitions="".join(definitions),
        total=total.name,
        fields=" ".join([*declared, f"Plain<{total.name}> init;"]),
        map=mapped,
        combine=combined,
        start="combine(init.value(), total)" if has_init else "total",
        finish=finished,
    )
    return _Program(
        source, "".join([number_code(each) for each in (*fields, total)]), total, result
    )


def _numbers(codes: str, steps: Sequence[Step | None], init: Scalar | None) -> list[Any]:
    given = [*[x for step in steps if step for x in step.numbers], init or 0]
    return [x if code == "d" else int(x) & WORD_MASK for x, code in zip(given, codes, strict=True)]


def _one_input(
    inputs: Sequence[DeviceArray | Widened], map: Step | None
) -> tuple[DeviceArray, DType, Step | None]:
    """The array to go through, the dtype that it stands for, and what is left of `map`."""
    if map is None or len(inputs) == 1:
        x = inputs[0]
        return in_memory(x.source if isinstance(x, Widened) else x), x.dtype, map
    function = map.function
    dtypes = [*[x.dtype for x in inputs], *[None] * len(map.numbers)]
    stored = function.types_for(dtypes)[function.output]
    return function(*inputs, *map.numbers, dtype=working_dtype(stored)), stored, None


class _Runs:
    """An axis cut into runs, each for one thread or, along a row, for some lanes of a warp."""

    def __init__(self, x: Layout, axis: int, whole_if_busy: bool = False) -> None:
        self.x, self.axis = x, axis
        self.count, self.stride = x.shape[axis], x.strides[axis]
        self.is_row = self.stride == 1 and self.count >= _SHORT_ROW
        self.width = min(VECTOR_BYTES // x.dtype.itemsize, 8)
        packs = -(-self.count // self.width)
        self.lanes = min(1 << (packs - 1).bit_length(), _WARP) if self.is_row else 1
        length = _ROW_RUN if self.is_row else _COLUMN_RUN
        is_busy = whole_if_busy and x.size // self.count * self.lanes >= _BUSY_THREADS
        self.length = self.count if self.count <= 2 * length or is_busy else length
        runs = -(-self.count // self.length) if self.count else 1
        self.shape = (*x.shape[:axis], runs, *x.shape[axis + 1 :])  # of the runs' totals

    def launch(
        self,
        program: _Program,
        kind: str,
        arrays: int,
        first: bool,
        last: bool,
        out: DType,
        *more: int,
    ) -> Launch:
        x, axis = self.x, self.axis
        strides, starts = list(x.strides), [0] * len(x.shape)
        strides[axis], starts[axis] = self.stride * self.length, self.length
        axes = axes_of(self.shape, dense_strides(self.shape), strides, starts)
        # Neighbouring threads take neighbouring runs.
        axes.sort(key=lambda axis: -(abs(axis[1][1]) or math.inf))
        rank, places = walk(axes, 3)
        items = math.prod(self.shape)
        template: list[Any] = ["Steps", first, last, out, x.dtype, rank]
        if self.is_row:
            others = [step for place, step in enumerate(x.strides) if place != axis]
            aligned = x.phase == 0 and not any(step % self.width for step in others)
            template += [self.width, "Wide" if aligned else "Stepped"]
        kernel = instance(
            program.source, f"{kind}_{'rows' if self.is_row else 'columns'}", *template
        )
        sizes = (items, self.count, self.length, self.stride, self.lanes)
        return Launch(
            kernel, items * self.lanes, [*"Q" * arrays, program.codes], sizes, places, *more
        )


def _merge_reduced(x: Layout, axes: Shape) -> tuple[Layout, list[int]]:
    """The layout with as few reduced axes as can be, but at least one; and which those are."""
    shape: list[int] = []
    strides: list[int] = []
    reduced: list[int] = []
    for axis, (size, stride) in enumerate(zip(x.shape, x.strides, strict=True)):
        if size == 1:
            continue
        if axis in axes and reduced and (strides[reduced[-1]] == size * stride):
            shape[reduced[-1]] *= size
            strides[reduced[-1]] = stride
            continue
        reduced += [len(shape)] * (axis in axes)
        shape.append(size)
        strides.append(stride)
    if not reduced:
        return x.view([*shape, 1], [*strides, 0]), [len(shape)]
    return x.view(shape, strides), reduced


@planned
def _passes(
    program: _Program, x: Layout, dim: int | Shape, keepdim: bool
) -> list[tuple[Launch, Layout]]:
    result = dense(program.result, reduced_shape(x.shape, dim, keepdim))
    axes, passes = as_axes(dim, len(x.shape)), list[tuple[Launch, Layout]]()
    while True:
        x, reduced = _merge_reduced(x, axes)
        runs = _Runs(x, reduced[-1])
        last = len(reduced) == 1 and runs.shape[reduced[0]] == 1
        out = result if last else dense(program.total, runs.shape)
        passes.append((runs.launch(program, "fold", 2, not passes, last, out.dtype), out))
        if last:
            return passes
        x, axes = out, tuple(reduced)


def fold(
    inputs: Sequence[DeviceArray | Widened],
    dim: int | Shape,
    keepdim: bool,
    combine: Step,
    map: Step | None = None,
    finish: Step | None = None,
    init: Scalar | None = None,
) -> DeviceArray:
    """Apply `map` to each element, `combine` the results along `dim`, and apply `finish`."""
    x, dtype, map = _one_input(inputs, map)
    forms = map and map.form, combine.form, finish and finish.form
    program = _program(dtype, *forms, init is not None, False)
    numbers = _numbers(program.codes, (map, combine, finish), init)
    for launch, layout in _passes(program, x.layout, dim, keepdim):
        out = allocate(layout)
        launch(out.word, x.word, *numbers)
        x = out
    return x


@planned
def _scanner(
    program: _Program, x: Layout, dim: int, first: bool
) -> tuple[Launch, Launch | None, Layout]:
    """The scan; and if its axis is cut, the launch that totals each run, and those totals' layout."""
    outer, inner = math.prod(x.shape[:dim]), math.prod(x.shape[dim + 1 :])
    shape = (outer, x.size // outer // inner, inner)
    runs = _Runs(x.view(shape, dense_strides(shape)), 1, whole_if_busy=True)
    out = program.result if first else program.total
    scanner = runs.launch(program, "scan", 3, first, False, out, inner)
    adder = (
        runs.launch(program, "fold", 2, first, False, program.total) if runs.shape[1] > 1 else None
    )
    return scanner, adder, dense(program.total, runs.shape)


def _scan(
    program: _Program, x: DeviceArray, dim: int, numbers: list[Any], first: bool
) -> DeviceArray:
    scanner, adder, layout = _scanner(program, x.layout, dim, first)
    before = None
    if adder:
        totals = allocate(layout)
        adder(totals.word, x.word, *numbers)
        before = _scan(program, totals, 1, numbers, first=False)
    out = empty(x.shape, program.result if first else program.total)
    scanner(out.word, x.word, before.word if before else 0, *numbers)
    return out


def scan(
    inputs: Sequence[DeviceArray | Widened], dim: int, combine: Step, map: Step | None = None
) -> DeviceArray:
    """Apply `map` to each element, and `combine` each result with all before it along `dim`."""
    x, dtype, map = _one_input(inputs, map)
    program = _program(dtype, map and map.form, combine.form, None, False, True)
    if x.size == 0:
        return empty(x.shape, program.result)
    numbers = _numbers(program.codes, (map, combine), None)
    return _scan(program, contiguous(x), dim, numbers, first=True)

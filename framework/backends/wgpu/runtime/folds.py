"""Reductions and scans from the scalar functions of a spec's `map`, `combine` and `finish`.

In a pass each thread combines a short run of elements, and passes repeat until one value is left. So
rounding error stays small, and results are repeatable. Unless `combine` commutes, the order is kept.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from framework.backends.strided.layout import Layout, axes_of, dense, planned
from framework.backends.wgpu.runtime import walks
from framework.backends.wgpu.runtime.array import WgpuArray, allocate, empty
from framework.backends.wgpu.runtime.copies import in_memory
from framework.backends.wgpu.runtime.launch import Interface, Launch, check_count, compiled
from framework.backends.wgpu.runtime.library import cast, loaded, stored
from framework.backends.wgpu.runtime.steps import (
    COMPUTED,
    STORED,
    Call,
    Program,
    Step,
    packed_numbers,
    program_of,
)
from framework.trait.dtypes import DType, Scalar, Shape, working_dtype
from framework.trait.shapes import as_axes, reduced_shape
from framework.trait.widening import Widened

__all__ = ["Step", "fold", "scan"]

_RUN = 32  # elements to a thread, unless there are at most twice that
_SCANNED_ROW_RUN = 8  # a thread writes its run alone, which is slow for a long one
_BLOCK = 64
_Order: TypeAlias = Literal["any", "kept", "scan"]

# `line` counts the positions along the axes that stay, and `item` those along the folded ones.
_ELEMENT = """
fn element(first: i32, item: i32) -> {total} {{
    {inner}
    let x = {load};
    return {map};
}}
fn thread(index: i32) {{
    let across = index / params.inside;
    let outer = across / params.runs;
    let run = across - outer * params.runs;
    let inner = index - across * params.inside;
    let line = outer * params.inside + inner;
    {outer}
    let first = params.offset + {first};
    let start = run * params.spacing;
    let stop = start + min(params.reach, params.count - start);
    {work}
}}"""
_FOLD = """var total = {init};
    if stop > start {{ total = element(first, start); }}
    for (var item = start; item < stop - params.skip; item += params.skip) {{
        let next = element(first, item + params.skip);
        total = {combine};
    }}
    {close}
    out[index] = {result};"""
_START_FROM_INIT = "if stop > start {{ let next = total; total = {init}; total = {combine}; }}"
# A run's own total is kept apart from that of the runs before, as a large one would swallow it.
_SCAN = """var own = element(first, start);
    for (var item = start; item < stop; item++) {{
        if item > start {{ let total = own; let next = element(first, item); own = {combine}; }}
        var total = own;
        if run > 0 {{ let next = own; total = before[index - params.inside]{as_total}; total = {combine}; }}
        out[(outer * params.count + item) * params.inside + inner] = {result};
    }}"""


class _Pass:
    """One launch over the runs of an array. Their totals have the shape (outside, runs, inside)."""

    def __init__(
        self, program: Program, x: Layout, axes: Shape, is_first: bool, order: _Order
    ) -> None:
        self._program, self._x, self._is_first = program, x, is_first
        every = axes_of(x.shape, x.strides)
        kept = [axis for dim, axis in enumerate(every) if dim not in axes]
        self._kept = walks.simplified(kept, 1, x.size >= walks.LARGE)
        self._folded = walks.simplified([every[dim] for dim in axes], 1, x.size >= walks.LARGE)
        self.count = math.prod(x.shape[dim] for dim in axes)
        check_count(self.count)
        after = max(axes, default=-1) + 1
        outside = math.prod(size for dim, size in enumerate(x.shape[:after]) if dim not in axes)
        inside = math.prod(x.shape[after:])
        length = _SCANNED_ROW_RUN if order == "scan" and inside == 1 else _RUN
        length = length if self.count > 2 * _RUN else max(self.count, 1)
        self.runs = max(-(-self.count // length), 1)
        self.totals = dense(program.total, (outside, self.runs, inside))
        # Along a row, memory is fastest if the threads take turns at its elements.
        self._spread = {"spacing": length, "skip": 1, "reach": length}
        if order == "any" and inside == 1:
            self._spread = {"spacing": 1, "skip": self.runs, "reach": self.count}

    def folder(self) -> _Started:
        program, is_last = self._program, self.runs == 1
        init = program.init or f"{COMPUTED[program.total.name]}()"
        close = _START_FROM_INIT if is_last and program.init else ""
        finish = program.finish if is_last else Call("", "total")
        result = program.result if is_last else program.total
        work = _FOLD.format(
            init=init,
            combine=program.combine.code,
            close=close.format(init=init, combine=program.combine.code),
            result=stored(finish.code, result),
        )
        return self._started(work, finish.definition, result, ())

    def scanner(self, result: DType) -> _Started:
        """It reads `before`, the scan of the runs' totals."""
        program = self._program
        work = _SCAN.format(
            combine=program.combine.code,
            as_total=" != 0u" if program.total.kind == "b" else "",
            result=stored(program.finish.code if self._is_first else "total", result),
        )
        return self._started(work, "", result, (("before", STORED[program.total.name]),))

    def _started(
        self, work: str, definition: str, result: DType, reads: tuple[tuple[str, str], ...]
    ) -> _Started:
        program, kept, folded = self._program, len(self._kept), len(self._folded)
        map = program.map if self._is_first else Call("", "x")
        item = f"values[first + {walks.position('item_', folded, 0)}]"
        load = loaded(item, self._x.dtype)
        body = _ELEMENT.format(
            total=COMPUTED[program.total.name],
            inner="\n    ".join(walks.coordinates("item_", folded, "item")),
            load=cast(load, self._x.dtype, program.given) if self._is_first else load,
            map=map.code,
            outer="\n    ".join(walks.coordinates("line_", kept, "line")),
            first=walks.position("line_", kept, 0),
            work=work,
        )
        fixed = {"count": self.count, "runs": self.runs, **self._spread}
        fixed |= {"inside": self.totals.shape[2]}
        fixed |= walks.fields("line_", self._kept) | walks.fields("item_", self._folded)
        fields = [(f"number{place}", "vec2<u32>") for place in range(len(program.numbers))]
        fields += [(name, "i32") for name in ("offset", *fixed)]
        arrays = (("values", STORED[self._x.dtype.name]), *reads)
        interface = Interface((("out", STORED[result.name]),), arrays, tuple(fields))
        source = "\n".join([map.definition, program.combine.definition, definition, body])
        launch = Launch(compiled(source, interface, _BLOCK, False), self.totals.size, _BLOCK)
        return _Started(launch, struct.pack(f"<{len(fixed)}i", *fixed.values()))


class _Started(NamedTuple):
    launch: Launch
    fixed: bytes

    def __call__(self, numbers: bytes, out: WgpuArray, x: WgpuArray, *others: WgpuArray) -> None:
        self.launch((out, x, *others), numbers + x.offset.to_bytes(4, "little") + self.fixed)


def _one_input(
    inputs: Sequence[WgpuArray | Widened], map: Step | None
) -> tuple[WgpuArray, DType, Step | None]:
    """The array to go through, the dtype that it stands for, and what is left of `map`."""
    if map is None or len(inputs) == 1:
        x = inputs[0]
        return in_memory(x.source if isinstance(x, Widened) else x), x.dtype, map
    function, *carried = map.form
    dtype = function.types_for([*[x.dtype for x in inputs], *carried])[function.output]
    return function(*inputs, *map.numbers, dtype=working_dtype(dtype)), dtype, None


@planned
def _passes(
    program: Program, x: Layout, dim: int | Shape, keepdim: bool, commutes: bool
) -> tuple[list[tuple[_Started, Layout]], Layout]:
    """Each pass with the layout that it writes, and that of the result."""
    result = dense(program.result, reduced_shape(x.shape, dim, keepdim))
    passes: list[tuple[_Started, Layout]] = []
    axes = tuple(sorted(as_axes(dim, len(x.shape))))
    while result.size:
        step = _Pass(program, x, axes, not passes, "any" if commutes else "kept")
        passes.append((step.folder(), step.totals if step.runs > 1 else result))
        if step.runs == 1:
            break
        x, axes = step.totals, (1,)
    return passes, result


def fold(
    inputs: Sequence[WgpuArray | Widened],
    dim: int | Shape,
    keepdim: bool,
    combine: Step,
    map: Step | None = None,
    finish: Step | None = None,
    init: Scalar | None = None,
    commutes: bool = False,
) -> WgpuArray:
    """Apply `map` to each element, `combine` the results along `dim`, and apply `finish`."""
    x, dtype, map = _one_input(inputs, map)
    program = program_of(
        dtype, map and map.form, combine.form, finish and finish.form, init is not None
    )
    numbers = packed_numbers(program, (map, combine, finish), init)
    passes, result = _passes(program, x.layout, dim, keepdim, commutes)
    for start, layout in passes:
        out = allocate(layout)
        start(numbers, out, x)
        x = out
    return x if passes else allocate(result)


@planned
def _scanner(
    program: Program, x: Layout, dim: int, is_first: bool
) -> tuple[_Started, _Started | None, Layout]:
    """The scan; and if its axis is cut, the launch that totals each run, and those totals' layout."""
    step = _Pass(program, x, (dim,) if x.shape else (), is_first, "scan")
    scanner = step.scanner(program.result if is_first else program.total)
    return scanner, step.folder() if step.runs > 1 else None, step.totals


def _scan(program: Program, x: WgpuArray, dim: int, numbers: bytes, is_first: bool) -> WgpuArray:
    out = empty(x.shape, program.result if is_first else program.total)
    if out.size:
        scanner, folder, layout = _scanner(program, x.layout, dim, is_first)
        before = x  # not read where there is one run
        if folder:
            totals = allocate(layout)
            folder(numbers, totals, x)
            before = _scan(program, totals, 1, numbers, is_first=False)
        scanner(numbers, out, x, before)
    return out


def scan(
    inputs: Sequence[WgpuArray | Widened], dim: int, combine: Step, map: Step | None = None
) -> WgpuArray:
    """Apply `map` to each element, and `combine` each result with all before it along `dim`."""
    x, dtype, map = _one_input(inputs, map)
    program = program_of(dtype, map and map.form, combine.form, None, False)
    return _scan(program, x, dim, packed_numbers(program, (map, combine), None), is_first=True)

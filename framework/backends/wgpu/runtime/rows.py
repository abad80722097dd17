"""From a function of one row to a kernel over arrays. row_shader.py writes its WGSL."""

from __future__ import annotations

import struct
import textwrap
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from framework.backends.rows import RowKernel, check_shapes
from framework.backends.strided.layout import Layout, planned
from framework.backends.strided.row_work import Made, RowWork, Spread
from framework.backends.wgpu.runtime import device, views, walks
from framework.backends.wgpu.runtime.array import WgpuArray, allocate, number
from framework.backends.wgpu.runtime.copies import convert
from framework.backends.wgpu.runtime.folds import Step, fold
from framework.backends.wgpu.runtime.launch import Launch, check_count
from framework.backends.wgpu.runtime.plans import pooled
from framework.backends.wgpu.runtime.row_shader import Operand, pipeline
from framework.backends.wgpu.runtime.scalar import as_array, with_types
from framework.backends.wgpu.runtime.steps import addition
from framework.backends.wgpu.runtime.teams import LANES, LONGEST_ROW, PER_LANE, team_for
from framework.trait.dtypes import DTYPES, DType, Shape
from framework.trait.moved_rows import order_in_memory

_NEIGHBOURS = 8  # lanes that read side by side, however short a row is: 32 bytes of float32
# Threads that keep a GPU busy. Runs go by this and not by the adapter, so sums are grouped alike on any.
_FULL_LOAD = 2**17
_MOST_TURNS = 32  # a run's sum does not carry its rounding error
# Of a lane, in all passes. lavapipe ends a thread's loops after 65,535 turns, and `fmod` may take 32.
_MOST_ELEMENTS = 2**11


class _Plan(NamedTuple):
    launch: Launch | None  # None if there are no elements
    bound: list[int]  # the operands whose buffers it reads
    fixed: bytes
    made: list[Made | None]


class Rows(RowKernel[WgpuArray]):
    def __init__(self, function: Callable[..., str], is_pointwise: bool) -> None:
        super().__init__(function, is_pointwise)
        self.body = textwrap.dedent(function(*[None] * function.__code__.co_argcount)).strip()
        self.passes = max(self.body.count("for ("), 1)

    def reshaped(self, x: WgpuArray, shape: Shape) -> WgpuArray:
        return views.reshape(x, shape)

    def permuted(self, x: WgpuArray, order: Shape) -> WgpuArray:
        return views.permute(x, order)

    def run(
        self, shape: Shape, operands: Sequence[Any], targets: tuple[Shape | None, ...]
    ) -> list[Any] | None:
        """None for a row that is too long, which a pointwise function does not have."""
        if order_in_memory(shape):  # a team's lanes would not read side by side
            return None
        gpu = device.current()
        given = [number(x) if type(x) is np.ndarray else x for x in operands]
        defaults = {"float": DTYPES["float32"], "int": gpu.whole, "bool": DTYPES["bool"]}
        types = self.types_for([x.dtype if type(x) is WgpuArray else None for x in given], defaults)
        inputs = [
            x if type(x) is WgpuArray else as_array(x, types[p.type])
            for p, x in zip(self.inputs, given, strict=True)
        ]
        # A shader binds only so many arrays. Inputs that leave no room for an output share
        # buffers, and outputs that do not fit are left to further launches.
        room = gpu.max_arrays - sum([x.memory is not None for x in inputs])
        if is_pooled := room < 1:
            inputs = pooled(inputs)
            room = gpu.max_arrays - len({x.dtype for x in inputs if x.memory})
        layouts = tuple([x.layout for x in inputs])
        wanted = [index for index, target in enumerate(targets) if target is not None]
        found: list[WgpuArray | None] = [None] * len(targets)
        for start in range(0, len(wanted), room):
            now = wanted[start : start + room]
            some = tuple([x if index in now else None for index, x in enumerate(targets)])
            if (plan := _plan(self, shape, layouts, some, tuple(types.items()), is_pooled)) is None:
                return None
            for index, out in zip(now, _launched(plan, inputs), strict=True):
                found[index] = out
        return found


@planned
def _plan(
    kernel: Rows,
    shape: Shape,
    inputs: tuple[Layout, ...],
    targets: tuple[Shape | None, ...],
    dtypes: tuple[tuple[str, DType], ...],
    is_pooled: bool,
) -> _Plan | None:
    check_shapes(shape, [*(x.shape for x in inputs), *targets])
    types = dict(dtypes)
    work = RowWork(kernel, shape, [x for x in inputs if x.phase is not None], targets)
    team = max(team_for(work.columns), min(team_for(work.columns * PER_LANE), _NEIGHBOURS))
    tile = team * PER_LANE if work.may_tile else max(work.columns, 1)
    most_turns = _MOST_ELEMENTS // (kernel.passes * -(-tile // team))
    if tile > LONGEST_ROW or not most_turns:
        return None
    threads = work.bands * work.rows * -(-work.columns // tile) * team
    turns = min(threads // _FULL_LOAD, _MOST_TURNS, most_turns) if "added" in work.ways else 1
    spread = work.spread(tile, max(turns, 1), types)
    if not threads:
        return _Plan(None, [], b"", spread.made)

    operands = []
    bound: dict[object, int] = {}  # for each buffer, the first operand that is in it
    for place, (p, x) in enumerate(zip(kernel.inputs, inputs, strict=True)):
        if x.phase is None:
            operands.append(Operand(p, types[p.type], x.dtype, "immediate"))
        else:
            binding = bound.setdefault(x.dtype.name if is_pooled else place, place)
            operands.append(Operand(p, types[p.type], x.dtype, "loaded", binding))
    for p, way, made in zip(kernel.outputs, work.ways, spread.made, strict=True):
        dtype = made.layout.dtype if made else types[p.type]
        operands.append(Operand(p, types[p.type], dtype, way, len(operands)))

    teams = work.bands * spread.runs * spread.tiles
    check_count(max(teams, work.columns))
    is_large = threads * PER_LANE >= walks.LARGE
    axes = walks.simplified(spread.teams, len(spread.per_turn), is_large)
    fixed = {"team": team, "teams": teams, "tile": tile, "columns": work.columns}
    fixed |= {"rows": work.rows, **_fields(spread), **walks.fields("", axes)}
    body = with_types(kernel.body, {"Real": types["float"], "Integer": types["int"]})
    compiled = pipeline(body, tuple(operands), len(axes), tuple(fixed))
    packed = struct.pack(f"<{len(fixed)}i", *fixed.values())
    launch = Launch(compiled, -(-teams * team // LANES))
    return _Plan(launch, list(bound.values()), packed, spread.made)


def _fields(spread: Spread) -> dict[str, int]:
    found = {"runs": spread.runs, "turns": spread.turns, "tiles": spread.tiles}
    for array, (down, along) in enumerate(zip(spread.per_turn, spread.per_column, strict=True)):
        found |= {f"per_turn{array}": down, f"per_column{array}": along}
    return found


def _launched(plan: _Plan, inputs: Sequence[WgpuArray]) -> list[WgpuArray]:
    made = [each for each in plan.made if each]
    outs = [allocate(each.layout) for each in made]
    if plan.launch:
        words = [x.offset if x.memory else x.word for x in inputs]
        arrays = [*outs, *[inputs[place] for place in plan.bound]]
        plan.launch(arrays, struct.pack(f"<{len(words)}Q", *words) + plan.fixed)
    return [_finished(out, each) for out, each in zip(outs, made, strict=True)]


def _finished(out: WgpuArray, made: Made) -> WgpuArray:
    if made.target is None:
        return out
    if out.size > made.target.size:
        out = fold([out], made.axes, False, Step(addition), init=0, commutes=True)
    return views.reshape(convert(out, made.target.dtype), made.target.shape)


def row_kernel(function: Callable[..., str]) -> Rows:
    """The kernel for a function of one row, from a function that declares it and returns its body."""
    return Rows(function, is_pointwise=False)


def pointwise(function: Callable[..., str]) -> Rows:
    """As `row_kernel`, for a function that reduces nothing."""
    return Rows(function, is_pointwise=True)

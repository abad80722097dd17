"""From a function of one point to a shader over a grid.

A shader may bind as few as 8 buffers, so all of a call's arrays of one dtype share one. The function
reaches an array through `load_x(i)`, `store_x(i, value)` and `add_x(i, value)`.

lavapipe ends a thread's loops after 65,535 turns in all. On a CPU a thread therefore `pauses` well
before that, and is launched again. Its variables go through `keep_float(slot, value)` and the like,
which give their old values while it finds its way back to that loop.
"""

from __future__ import annotations

import functools
import itertools
import math
import struct
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from framework.backends.loops import LoopKernel, LoopWork
from framework.backends.wgpu.runtime import device, views
from framework.backends.wgpu.runtime.array import WgpuArray, empty
from framework.backends.wgpu.runtime.copies import copy, copy_into, filled
from framework.backends.wgpu.runtime.launch import Interface, Launch, check_count, compiled
from framework.backends.wgpu.runtime.library import COMPUTED, STORED, loaded, stored
from framework.backends.wgpu.runtime.scalar import bits_of, from_bits, with_types
from framework.backends.wgpu.runtime.storage import download
from framework.trait.dtypes import DTYPES, Array, DType, Shape

_BLOCK = 64
_LEAST_SCRATCH = 1 << 22  # bytes that any call may take
_CUT_SHORT = 2**31 - 1
_SUMS = (Path(__file__).parent / "loop_sums.wgsl").read_text(encoding="utf-8")
# Threads that run as one vector may each take other loops, and all of those turns count.
_TURNS = 4000
# Once lavapipe has ended a thread's loops, it ends each new one after its first turn. The loop that
# finds that out must not be bounded by `params.zero`: lavapipe compiles such a uniform in.
_SHADER = """{sums}
const PAUSED = 0xffffffffu;
const MAY_PAUSE = {may_pause};
var<private> thread_: i32;
var<private> turns_: i32;
var<private> paused_in_: i32;  // the loop that it is on its way back to, or 0
fn is_live_() -> bool {{ return !MAY_PAUSE || paused_in_ == 0; }}
fn fails(holds: bool) -> bool {{ return is_live_() && !holds; }}
fn pauses(slot: i32) -> bool {{
    if !is_live_() {{
        paused_in_ = select(paused_in_, 0, paused_in_ == slot);
        return false;
    }}
    turns_++;
    if MAY_PAUSE && turns_ > {turns} {{ paused_in_ = slot; }}
    return !is_live_();
}}
{accessors}
fn body({parameters}) -> u32 {{
{body}
    return 0u;
}}
fn thread(index: i32) {{
    thread_ = index;
    var rest = params.first + index;
    {places}
    if params.again != 0 {{ paused_in_ = i32(own_int[thread_]); }}
    if paused_in_ < 0 {{ return; }}
    var fault = body({arguments});
    if MAY_PAUSE {{ own_int[thread_] = {whole}(select(-1, paused_in_, fault == PAUSED)); }}
    if fault == PAUSED {{
        atomicMax(&tally[1], u32(params.launch));
        fault = 0u;
    }}
    var turns = 0u;
    for (; turns < u32(index < 0) + 3u; turns++) {{ atomicLoad(&tally[0]); }}
    if turns != 3u {{ fault = {cut_short}u; }}
    if fault != 0u {{ atomicMax(&tally[0], fault); }}
}}"""
_SETTLING = """{sums}
fn thread(index: i32) {{
    let at = params.tallied + 3 * index;
    target_[params.first + index] += {total};
}}"""


@dataclass
class _Span:
    dtype: DType
    start: int
    count: int


class Loops(LoopWork[WgpuArray]):
    def __init__(
        self, op: str, inputs: Sequence[WgpuArray | None], **attributes: int | None
    ) -> None:
        super().__init__(op, inputs, **attributes)
        self._sizes = dict.fromkeys(self.types.values(), 0)
        self._given: list[tuple[_Span, WgpuArray]] = []

    @functools.cached_property
    def pools(self) -> dict[DType, WgpuArray]:
        """A method has named all of its arrays before its first launch."""
        pools = {dtype: filled((max(size, 1),), 0, dtype) for dtype, size in self._sizes.items()}
        for span, x in self._given:
            copy_into(
                views.reshape(views.take(pools[span.dtype], 0, span.start, span.count), x.shape), x
            )
        return pools

    def _whole(self) -> DType:
        return device.current().whole

    def _flat(self, x: WgpuArray, dtype: DType) -> _Span:
        span = self._new(x.size, dtype, False)
        self._given += [(span, x)] * bool(x.size)
        return span

    def _new(self, count: int, dtype: DType, zeroed: bool) -> _Span:
        self._sizes[dtype] += count
        return _Span(dtype, self._sizes[dtype] - count, count)

    def _shaped(self, data: _Span, shape: Shape, dtype: DType) -> WgpuArray:
        if not data.count:
            return empty(shape, dtype)
        return views.reshape(
            copy(views.take(self.pools[data.dtype], 0, data.start, data.count), dtype), shape
        )

    def _on_host(self, x: WgpuArray) -> Array:
        return download(x)


class _Kernel(LoopKernel):
    def __init__(self, function: Callable[..., str], slots: int = 0, **options: Any) -> None:
        super().__init__(function, **options)
        self._slots = slots
        self._body = textwrap.dedent(function(*[None] * function.__code__.co_argcount)).strip()
        self._pipeline = functools.cache(self._written)

    def _run(self, work: Any, grid: Shape, arguments: Sequence[Any]) -> int:
        check_count(points := math.prod(grid))
        may_pause = bool(self._slots) and device.current().is_cpu
        scratch = self.scratch_bytes(work, arguments) + 16 * self._slots * may_pause
        room = max(work.nbytes, _LEAST_SCRATCH) // max(scratch, 1)
        at_once, words, ways = max(min(points, room), 1), list[int](), list[str]()
        spaces = dict.fromkeys(work.types.values(), (self._slots + 1) * at_once * may_pause)
        tallied, sums, launch = 2, [], 0  # first an error's number, and the last launch to pause
        for p, x in zip(self.passed, arguments, strict=True):
            dtype, way = work.types[p.type], "Dropped" if x is None else p.role
            if way == "Own":
                words.append(spaces[dtype])
                spaces[dtype] += max(x, 0) * at_once
            elif x and p.name in self.sums:
                words.append(tallied)
                sums.append((x.data, tallied))
                tallied, way = tallied + 3 * x.data.count, "Sum"
            else:
                words.append(0 if x is None else x.data.start if way else bits_of(x, dtype))
            ways.append(way)
        tally = filled((tallied,), 0, DTYPES["int32"])
        own = [empty((max(size, 1),), dtype) for dtype, size in spaces.items()]
        for measures in (
            (True, False) if any(span.dtype.kind == "f" for span, _ in sums) else (False,)
        ):
            # The first run must leave no trace.
            pools = [copy(x) if measures else x for x in work.pools.values()]
            pipeline = self._pipeline(tuple(work.types.items()), tuple(ways), measures, may_pause)
            for first in range(0, points, at_once):
                start = Launch(pipeline, min(at_once, points - first), _BLOCK)
                for again in itertools.count():
                    launch += 1
                    numbers = first, at_once, again, launch, *grid
                    start(
                        [tally, *pools, *own],
                        struct.pack(f"<{len(words)}Q{len(numbers)}i", *words, *numbers),
                    )
                    if not may_pause or download(views.take(tally, 0, 0, 2)).tolist() != [
                        0,
                        launch,
                    ]:
                        break
        for span, place in (each for each in sums if each[0].count):
            Launch(_settling(span.dtype), span.count, _BLOCK)(
                [tally, work.pools[span.dtype]], struct.pack("<2i", place, span.start)
            )
        if not self.errors and not device.current().is_cpu:
            return 0
        number = int(download(views.take(tally, 0, 0, 1))[0])
        if number == _CUT_SHORT:
            raise ValueError(
                f"{work.op}: {device.current().description} ended the loops of its maths too soon"
            )
        return number

    def _written(
        self,
        dtypes: tuple[tuple[str, DType], ...],
        ways: tuple[str, ...],
        measures: bool,
        may_pause: bool,
    ) -> device.Pipeline:
        types, accessors, axes = dict(dtypes), [], range(len(self.places))
        whole = COMPUTED[types["int"].name]
        parameters = [f"{p.name}: {whole}" for p in self.places]
        # lavapipe 22 miscompares a place that it knows to have been widened.
        arguments = [from_bits(f"u32(place{k})", "params.zero", types["int"]) for k in axes]
        for place, (p, way) in enumerate(zip(self.passed, ways, strict=True)):
            dtype, word = types[p.type], f"params.word{place}"
            kind, start = COMPUTED[dtype.name], f"i32({word}.x)"
            if not way:
                parameters.append(f"{p.name}: {kind}")
                arguments.append(from_bits(f"{word}.x", f"{word}.y", dtype))
                continue
            element = f"pool_{p.type}[{start} + i32(at)]"
            if way == "Own":
                element = f"own_{p.type}[{start} + i32(at) * params.at_once + thread_]"
            store, add = (
                f"{element} = {stored('value', dtype)};",
                f"{element} += value;" * (p.type != "bool"),
            )
            if way == "Dropped":
                store = add = ""
            elif way == "Sum":
                store, add = "", _adding(dtype, f"{start} + 3 * i32(at)", measures)
            accessors.append(
                f"fn load_{p.name}(at: {whole}) -> {kind} {{ return {loaded(element, dtype)}; }}"
            )
            for verb, code in (("store", store), ("add", add)):
                accessors.append(
                    f"fn {verb}_{p.name}(at: {whole}, value: {kind}) {{ if is_live_() {{ {code} }} }}"
                )
        accessors += [_keeping(*each) for each in dtypes]
        source = _SHADER.format(
            sums=_SUMS,
            accessors="\n".join(accessors),
            parameters=", ".join(parameters),
            body=textwrap.indent(
                with_types(self._body, {"Real": types["float"], "Integer": types["int"]}), "    "
            ),
            places="\n    ".join(
                f"let place{k} = rest % params.size{k}; rest /= params.size{k};"
                for k in reversed(axes)
            ),
            arguments=", ".join(arguments),
            cut_short=_CUT_SHORT,
            may_pause=str(may_pause).lower(),
            turns=_TURNS,
            whole=whole,
        )
        arrays = [
            (f"{stem}_{kind}", STORED[dtype.name])
            for stem in ("pool", "own")
            for kind, dtype in dtypes
        ]
        fields = [(f"word{place}", "vec2<u32>") for place in range(len(ways))]
        fields += [
            (name, "i32")
            for name in ("first", "at_once", "again", "launch", *(f"size{k}" for k in axes))
        ]
        return compiled(
            source, Interface((("tally", "atomic<u32>"), *arrays), (), tuple(fields)), _BLOCK, False
        )


def _keeping(name: str, dtype: DType) -> str:
    kind, element = COMPUTED[dtype.name], f"own_{name}[slot * params.at_once + thread_]"
    return f"""fn keep_{name}(slot: i32, value: {kind}) -> {kind} {{
    if !is_live_() {{ return {loaded(element, dtype)}; }}
    if MAY_PAUSE {{ {element} = {stored("value", dtype)}; }}
    return value;
}}"""


def _adding(dtype: DType, at: str, measures: bool) -> str:
    if dtype.kind == "f":
        return f"{'measure' if measures else 'count'}({at}, value);"
    high = "u32(value >> 32u)" if dtype.itemsize == 8 else "0u"
    return "" if measures else f"count_words({at}, u32(value), {high});"


@functools.cache
def _settling(dtype: DType) -> device.Pipeline:
    words = from_bits("atomicLoad(&tally[at + 1])", "atomicLoad(&tally[at + 2])", dtype)
    source = _SETTLING.format(sums=_SUMS, total="counted(at)" if dtype.kind == "f" else words)
    arrays = ("tally", "atomic<u32>"), ("target_", STORED[dtype.name])
    return compiled(
        source, Interface(arrays, (), (("tallied", "i32"), ("first", "i32"))), _BLOCK, False
    )


loop_kernel = _Kernel.declare

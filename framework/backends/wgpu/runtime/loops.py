"""From a function of one point to a shader over a grid.

A shader may bind as few as 8 buffers, so all of a call's arrays of one dtype share one. The function
reaches an array through `load_x(i)`, `store_x(i, value)` and `add_x(i, value)`.
"""

from __future__ import annotations

import functools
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
# lavapipe ends a thread's loops after 65,535 turns in all, and then each new one after its first.
_SHADER = """{sums}
var<private> thread_: i32;
{accessors}
fn body({parameters}) -> u32 {{
{body}
    return 0u;
}}
fn thread(index: i32) {{
    thread_ = index;
    var rest = params.first + index;
    {places}
    var fault = body({arguments});
    var turns = 0u;
    for (; turns < params.zero + 3u; turns++) {{ atomicLoad(&tally[0]); }}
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
    def __init__(self, function: Callable[..., str], **options: Any) -> None:
        super().__init__(function, **options)
        self._body = textwrap.dedent(function(*[None] * function.__code__.co_argcount)).strip()
        self._pipeline = functools.cache(self._written)

    def _run(self, work: Any, grid: Shape, arguments: Sequence[Any]) -> int:
        check_count(points := math.prod(grid))
        room = max(work.nbytes, _LEAST_SCRATCH) // max(self.scratch_bytes(work, arguments), 1)
        at_once, words, ways = max(min(points, room), 1), list[int](), list[str]()
        spaces, tallied, sums = dict.fromkeys(work.types.values(), 0), 1, []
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
            pipeline = self._pipeline(tuple(work.types.items()), tuple(ways), measures)
            for first in range(0, points, at_once):
                fields = struct.pack(
                    f"<{len(words)}Q{len(grid) + 2}i", *words, first, at_once, *grid
                )
                Launch(pipeline, min(at_once, points - first), _BLOCK)(
                    [tally, *pools, *own], fields
                )
        for span, start in (each for each in sums if each[0].count):
            Launch(_settling(span.dtype), span.count, _BLOCK)(
                [tally, work.pools[span.dtype]], struct.pack("<2i", start, span.start)
            )
        if not self.errors and not device.current().is_cpu:
            return 0
        number = int(download(views.take(tally, 0, 0, 1))[0])
        if number == _CUT_SHORT:
            raise ValueError(
                f"{work.op}: {device.current().description} ends a thread's loops after 65,535 turns"
            )
        return number

    def _written(
        self, dtypes: tuple[tuple[str, DType], ...], ways: tuple[str, ...], measures: bool
    ) -> device.Pipeline:
        types, accessors, axes = dict(dtypes), [], range(len(self.places))
        whole = COMPUTED[types["int"].name]
        parameters, arguments = (
            [f"{p.name}: {whole}" for p in self.places],
            [f"{whole}(place{k})" for k in axes],
        )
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
                accessors.append(f"fn {verb}_{p.name}(at: {whole}, value: {kind}) {{ {code} }}")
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
        )
        arrays = [
            (f"{stem}_{kind}", STORED[dtype.name])
            for stem in ("pool", "own")
            for kind, dtype in dtypes
        ]
        fields = [(f"word{place}", "vec2<u32>") for place in range(len(ways))]
        fields += [(name, "i32") for name in ("first", "at_once", *(f"size{k}" for k in axes))]
        return compiled(
            source, Interface((("tally", "atomic<u32>"), *arrays), (), tuple(fields)), _BLOCK, False
        )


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

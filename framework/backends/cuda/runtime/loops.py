"""From a function of one point to a kernel over a grid. include/loop_kernel.cuh is its other half."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from framework.backends.cuda.runtime import device, views
from framework.backends.cuda.runtime.array import DeviceArray, empty
from framework.backends.cuda.runtime.compiler import Kernel
from framework.backends.cuda.runtime.copies import contiguous, convert, copy, filled
from framework.backends.cuda.runtime.launch import instance, run
from framework.backends.loops import SCRATCH, LoopKernel, LoopWork
from framework.trait.dtypes import DTYPES, Array, DType, Shape

_FULL_LOAD = 1 << 17  # threads that keep a GPU busy
_LARGEST_TEAM = 512
_LEAST_SCRATCH = 1 << 24  # bytes that any call may take
_COUNTED_WORDS, _MOST_COPIES = 1 << 18, 64
_HEADER = '#include "loop_kernel.cuh"\n'
_SOURCE = """{header}using Real = {real};
using Integer = Whole<int64>;
using Offset = {offset};
template <class Members, {types}>
bool {name}(Members team, {parameters}) {{
{body}
    return true;
}}
__global__ void __launch_bounds__(Team<{team}>::BLOCK) over_points(uint32* fault, Index first, Index points, {declared}) {{
    Index thread = thread_index(), threads = points * {team};
    if (thread >= threads) return;
    Offset rest = first + thread / {team};
    {places}
    {name}(Team<{team}>{{fault}}, {arguments});
}}
"""


def _download(x: DeviceArray) -> Array:
    x, values = contiguous(x), np.empty(x.shape, x.dtype)
    if values.size:
        device.current.download(values, x.address)
    return values


class Loops(LoopWork[DeviceArray]):
    def _flat(self, x: DeviceArray, dtype: DType) -> DeviceArray:
        return contiguous(convert(x, dtype))

    def _new(self, count: int, dtype: DType, zeroed: bool) -> DeviceArray:
        return filled((count,), 0, dtype) if zeroed else empty((count,), dtype)

    def _shaped(self, data: DeviceArray, shape: Shape, dtype: DType) -> DeviceArray:
        return convert(views.reshape(data, shape), dtype)

    def _on_host(self, x: DeviceArray) -> Array:
        return _download(x)


class _Sum:
    """What an array that several threads add to needs beside itself."""

    def __init__(self, target: DeviceArray) -> None:
        self.target = target
        self.words = target.size * (1 + (target.dtype == np.float64))
        self.copies = max(min(_COUNTED_WORDS // max(self.words, 1), _MOST_COPIES), 1)
        counted = self.words * self.copies
        self._space = filled((counted + -(-target.size // 2),), 0, DTYPES["int64"])
        self.addresses = self._space.address + 8 * counted, self._space.address

    def settle(self) -> None:
        kernel, size = instance(_HEADER, "settle_sums", self.target.dtype), self.target.size
        run(kernel, size, self.target, *self.addresses, size, self.copies)


class _Kernel(LoopKernel):
    def __init__(self, function: Callable[..., str], **options: Any) -> None:
        super().__init__(function, **options)
        self._body = textwrap.dedent(function(*[None] * function.__code__.co_argcount)).strip()
        self._kernels: dict[object, Kernel] = {}

    def _run(self, work: Any, grid: Shape, arguments: Sequence[Any], width: int = 1) -> int:
        """`width` is the most turns that a team could share out."""
        points = math.prod(grid)
        team = 1 << max(min(width - 1, _FULL_LOAD // points - 1, _LARGEST_TEAM - 1), 0).bit_length()
        given = dict(zip(self.passed, arguments, strict=True))
        scratch = team * self.scratch_bytes(work, arguments) + self.scratch_bytes(
            work, arguments, "Joint"
        )
        at_once = max(min(points, max(work.nbytes, _LEAST_SCRATCH) // max(scratch, 1)), 1)
        for p, count in given.items():
            if p.role in SCRATCH:
                each = max(count, 0) if p.role == "Own" else -(-max(count, 0) // team)
                given[p] = work.empty(
                    {"float": float, "int": int}.get(p.type, bool), each * at_once * team
                )
        sums = {p: _Sum(x.data) for p, x in given.items() if x and p.name in self.sums}
        offset = "uint32" if max(work.nbytes, points) < 2**32 else "uint64"
        fault = filled((1,), 0, DTYPES["int32"]) if self.errors else 0
        for measures in (True, False) if any(p.type == "float" for p in sums) else (False,):
            values, ways = list[Any](), []
            for p, x in given.items():
                if p in sums:
                    values.append((*sums[p].addresses, sums[p].words, sums[p].copies))
                    ways.append("Measured" if measures else "Counted")
                elif not p.role:
                    values.append(float(x) if p.type == "float" else int(x))
                    ways.append("")
                else:
                    # The first run must leave no trace.
                    is_dropped = x is None or (measures and p.role == "Write")
                    values.append(
                        0
                        if is_dropped
                        else copy(x.data)
                        if measures and p.role == "Update"
                        else x.data
                    )
                    ways.append("Dropped" if is_dropped else p.role)
            key = work.types["float"], team, offset, tuple(ways)
            kernel = self._kernels.get(key) or self._kernels.setdefault(
                key, self._written(work.types, team, offset, ways)
            )
            for first in range(0, points, at_once):
                count = min(at_once, points - first)
                run(
                    kernel,
                    count * team,
                    fault,
                    first,
                    count,
                    *grid,
                    *values,
                    block=team if team > 32 else 64,
                )
        for each in sums.values():
            each.settle()
        return int(_download(fault)[0]) if isinstance(fault, DeviceArray) else 0

    def _written(self, types: dict[str, DType], team: int, offset: str, ways: list[str]) -> Kernel:
        axes = range(len(self.places))
        declared, arguments = (
            [f"uint64 size{axis}" for axis in axes],
            [f"Integer(place{axis})" for axis in axes],
        )
        places = [
            f"Offset place{k} = {f'rest % Offset(size{k}); rest /= Offset(size{k})' if k else 'rest'};"
            for k in reversed(axes)
        ]
        for place, (p, way) in enumerate(zip(self.passed, ways, strict=True)):
            name, kind = f"given{place}", types[p.type].name
            number = {"float": "Real", "int": "Integer", "bool": "bool"}[p.type]
            exponents = f"reinterpret_cast<uint32*>({name}[0])"
            words = (
                f"reinterpret_cast<uint64*>({name}[1]) + blockIdx.x % uint32({name}[3]) * {name}[2]"
            )
            parameter, argument = {
                "": ("double" if p.type == "float" else "Index", f"{number}({name})"),
                "Dropped": ("Word", "Dropped()"),
                "Measured": ("Offsets<4>", f"Measured<{kind}>{{{exponents}}}"),
                "Counted": ("Offsets<4>", f"Counted<{kind}>{{{exponents}, {words}}}"),
                "Read": (f"const {kind}*", f"Read<{kind}, Offset>{{{name}}}"),
                "Own": (
                    f"{kind}* __restrict__",
                    f"Held<{kind}, Offset, 1>{{{name} + thread, Offset(threads)}}",
                ),
                "Joint": (
                    f"{kind}*",
                    f"Held<{kind}, Offset, {team}>{{{name} + thread / {team} * {team}, Offset(threads)}}",
                ),
            }.get(
                way, (f"{kind}*{' __restrict__' * (team == 1)}", f"Held<{kind}, Offset>{{{name}}}")
            )
            declared.append(f"{parameter} {name}")
            arguments.append(argument)
        names = [p.name for p in (*self.places, *self.passed)]
        source = _SOURCE.format(
            header=_HEADER,
            real=types["float"].name,
            name=self.name,
            team=team,
            offset=offset,
            types=", ".join(f"class T{place}" for place in range(len(names))),
            parameters=", ".join(f"T{place} {name}" for place, name in enumerate(names)),
            body=self._body,
            declared=", ".join(declared),
            places="\n    ".join(places),
            arguments=", ".join(arguments),
        )
        return Kernel(source, "over_points")


loop_kernel = _Kernel.declare

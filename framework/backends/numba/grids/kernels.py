"""From a function of one point, or of a run of lanes, to a threaded kernel over a grid."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numba
import numpy as np

from framework.backends.loops import LoopKernel, LoopWork
from framework.backends.numba.grids import boxes
from framework.backends.numba.grids.intrinsics import Dropped, arrays_are_apart
from framework.backends.numba.grids.vectorising import with_lanes
from framework.backends.numba.runtime import jit, pool
from framework.backends.numba.runtime.elementwise import contiguous, store_as
from framework.backends.numba.runtime.native import call, pointer, prefer_wide_vectors
from framework.backends.numba.runtime.threads import THREADED_SIZE, parallel_for
from framework.backends.rows import Parameter
from framework.trait.dtypes import Array, DType, Shape

Lanes: TypeAlias = int  # how many neighbours of the point, along one axis, the function does too
Real: TypeAlias = type[float]
# The words of a box: the error's number, the lanes, each axis's start and stop, then the arguments.
_FAULT, _LANES, _SPANS = range(3)
_SMALL_ATTRIBUTE, _LEAST_TUNED = 4, 1 << 20  # the latter in bytes

_SOURCE = """
def points(box, {names}):
    arrays_are_apart()
{loops}
{indent}fault = function({arguments})
{indent}if fault:
{indent}    return fault
    return 0

def run(address, space):
    prefer_wide_vectors()
    box = pointer(address, intp)
    box[0] = compiled_points(box, {values})
"""


class Loops(LoopWork[Array]):
    def _flat(self, x: Array, dtype: DType) -> Array:
        return contiguous(x if x.dtype == dtype else x.astype(dtype))

    def _new(self, count: int, dtype: DType, zeroed: bool) -> Array:
        made = pool.empty((count,), dtype)
        if zeroed:
            parallel_for(_clear, made.nbytes, 1, made.ctypes.data)
        return made

    def _shaped(self, data: Array, shape: Shape, dtype: DType) -> Array:
        return store_as(data.reshape(shape), dtype)

    def _on_host(self, x: Array) -> Array:
        return x


@jit.kernel
def _clear(address: int, start: int, stop: int) -> None:
    data = pointer(address, np.uint8)
    for index in range(start, stop):
        data[index] = 0


@jit.kernel
def _drive(function: int, table: int, box_bytes: int, scratch: int, start: int, stop: int) -> None:
    memory = np.empty(scratch + 64, np.uint8)
    for box in range(start, stop):
        call(function, (table + box * box_bytes, (np.intp(memory.ctypes.data) + 63) & -64))
    memory[0] = 0  # Numba frees an array after its last use


def _constant(work: Loops, p: Parameter, x: Any) -> str:
    """What is compiled in for an argument, if anything. With a stride unknown, LLVM has vectors only for 1."""
    if x is None:
        return "dropped"
    is_small = p.name in work.attributes and p.type == "int" and 0 < x <= _SMALL_ATTRIBUTE
    return f"int_({x})" if is_small and work.nbytes >= _LEAST_TUNED else ""


class _Kernel(LoopKernel):
    """With `lanes`, the function does a run of that axis of the grid."""

    def __init__(
        self, function: Callable[..., int], lanes: int | None = None, **options: Any
    ) -> None:
        super().__init__(function, **options)
        self._function, self._axis = jit.merged(function), lanes
        self._compiled: dict[object, Any] = {}
        self._cut = functools.lru_cache(256)(self._cut_anew)

    def _cut_anew(
        self, grid: Shape, scratch: int, nbytes: int, sums: tuple[tuple[Shape, int], ...]
    ) -> boxes.Cut:
        lanes = 1 if self._axis is None else boxes.lanes_for(grid, self._axis, scratch, nbytes)
        by_axes = {axes: sum(size for other, size in sums if other == axes) for axes, _ in sums}
        is_large = nbytes + 16 * math.prod(grid) >= THREADED_SIZE
        return boxes.cut(grid, self._axis, lanes, by_axes, nbytes, is_large)

    def _run(self, work: Any, grid: Shape, arguments: Sequence[Any]) -> int:
        given = list(zip(self.passed, arguments, strict=True))
        sums = tuple(
            [(self.sums[p.name], x.data.nbytes) for p, x in given if x and p.name in self.sums]
        )
        lanes, parts, spans = self._cut(
            grid, self.scratch_bytes(work, arguments), work.nbytes, sums
        )
        words, space, partial = [], 0, []
        for p, x in given:
            if p.role == "Own":
                words.append(space)
                # An odd number of cache lines apart, so that they do not evict each other.
                space += 64 * (-(-max(x, 0) * lanes * work.types[p.type].itemsize // 64) | 1)
            elif p.role:
                words.append(x.data.ctypes.data if x else 0)
            else:
                words.append(int(np.float64(x).view(np.int64) if p.type == "float" else x))
        table = np.array(
            [[0, lanes, *[end for _, *ends in box for end in ends], *words] for box in spans],
            np.intp,
        )
        for column, (p, x) in enumerate(given, _SPANS + 2 * len(grid)):
            shape = [parts[axis] for axis in self.sums.get(p.name, ())]
            if x and (copies := math.prod(shape) - 1):
                # The first copy is the array itself.
                others = work._new(copies * x.data.size, x.data.dtype, True).reshape(
                    copies, x.data.size
                )
                partial.append((x.data, others))
                which = np.ravel_multi_index(
                    [[box[k][0] for box in spans] for k in self.sums[p.name]], shape
                )
                table[which > 0, column] = (
                    others.ctypes.data + (which[which > 0] - 1) * x.data.nbytes
                )
        function = self._compile(work.types, tuple([_constant(work, *each) for each in given]))
        parallel_for(
            _drive,
            len(table),
            THREADED_SIZE,
            function.address,
            table.ctypes.data,
            table.strides[0],
            space,
        )
        with np.errstate(all="ignore"):
            for total, others in partial:
                total += others.sum(0) if len(others) > 1 else others[0]
        return next(filter(None, table[:, _FAULT].tolist()), 0)

    def _compile(self, types: dict[str, DType], constants: tuple[str, ...]) -> Any:
        key = types["float"], constants
        if key not in self._compiled:
            names: dict[str, Any] = {
                "__name__": __name__,
                "arrays_are_apart": arrays_are_apart,
                "bool_": np.uint8,  # Numba cannot read or write a bool through a pointer
                "double": np.float64,
                "dropped": Dropped(),
                "float_": types["float"].type,
                "function": self._function,
                "int_": np.int64,
                "intp": np.intp,
                "pointer": pointer,
                "prefer_wide_vectors": prefer_wide_vectors,
            }
            exec(self._source(constants), names)
            names["compiled_points"] = with_lanes(names["points"])
            compiled = jit.callback(names["run"], numba.intp, numba.intp)
            self._compiled.setdefault(key, compiled)  # another thread may be running its own
        return self._compiled[key]

    def _source(self, constants: tuple[str, ...]) -> str:
        loops, spelled, values = [], {}, []
        for axis, p in enumerate(self.places):
            start, stop = (f"box[{_SPANS + 2 * axis + end}]" for end in (0, 1))
            step = f", box[{_LANES}]" * (axis == self._axis)
            loops.append(f"{'    ' * (axis + 1)}for place{axis} in range({start}, {stop}{step}):")
            spelled[p.name] = f"place{axis}"
        for place, (p, constant) in enumerate(zip(self.passed, constants, strict=True)):
            column = _SPANS + 2 * len(self.places) + place
            numbers = {
                "float": f"float_(pointer(address, double)[{column}])",
                "bool": f"box[{column}] != 0",
            }
            array = f"pointer({'space + ' * (p.role == 'Own')}box[{column}], {p.type}_)"
            values.append(array if p.role else numbers.get(p.type, f"box[{column}]"))
            spelled[p.name] = constant or f"given{place}"
        stop = f"box[{_SPANS + 2 * (self._axis or 0) + 1}]"
        ours = {"Real": "float_", "Lanes": f"min(box[{_LANES}], {stop} - place{self._axis})"}
        arguments = [spelled.get(p.name) or ours[p.type] for p in self.parameters]
        # Python packs over 30 arguments into a tuple. Numba unpacks it only if one has a keyword.
        arguments[-1] = f"{self.parameters[-1].name}={arguments[-1]}"
        values[-1] = f"given{len(values) - 1}={values[-1]}"
        return _SOURCE.format(
            names=", ".join(f"given{place}" for place in range(len(values))),
            loops="\n".join(loops),
            indent="    " * (len(loops) + 1),
            arguments=", ".join(arguments),
            values=", ".join(values),
        )


loop_kernel = _Kernel.declare

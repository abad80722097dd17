"""From a function of one point, or of a run of lanes, to a threaded kernel over a grid."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numba
import numpy as np

from framework.backends.loops import LoopKernel, LoopWork
from framework.backends.numba.grids import boxes, lane_copies
from framework.backends.numba.grids.intrinsics import Dropped, arrays_are_apart
from framework.backends.numba.grids.vectorising import WIDTH, mask_last_vector, with_lanes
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
_SMALL_ATTRIBUTE = 4
_LEAST_TUNED_BYTES = 1 << 20

_SOURCE = """
def points(box, space, {names}):
    arrays_are_apart()
    {mask}
{loops}
{indent}fault = function({arguments})
{indent}if fault:
{indent}    return fault
{indent}{copies}
    return 0

def run(address, space):
    prefer_wide_vectors()
    box = pointer(address, intp)
    box[0] = compiled_points(box, space, {values})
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


def _padded(size: int) -> int:
    """To an odd number of cache lines, so that arrays do not evict each other."""
    return 64 * (-(-size // 64) | 1)


def _is_ragged(size: int, lanes: int) -> bool:
    """Whether masks, which cost every vector a third more, save more on the lanes that fill none."""
    runs, last = divmod(size, lanes)
    return 25 * (runs * (lanes % WIDTH) + last % WIDTH) > size


def _constant(work: Loops, p: Parameter, x: Any) -> str:
    """What is compiled in for an argument, if anything. With a stride unknown, LLVM has vectors only for 1."""
    if x is None:
        return "dropped"
    is_small = p.name in work.attributes and p.type == "int" and 0 < x <= _SMALL_ATTRIBUTE
    return f"int_({x})" if is_small and work.nbytes >= _LEAST_TUNED_BYTES else ""


class _Kernel(LoopKernel):
    """With `lanes`, the function does a run of that axis of the grid.

    `transposed` has the arrays whose first axes are the grid's, in the order given. The function gets
    only its own part of each, with the lanes as the last axis. It gets all of each of the `weights`,
    with the axis that is given moved to the end.
    """

    def __init__(
        self,
        function: Callable[..., int],
        lanes: int | None = None,
        transposed: Mapping[str, Shape] = {},
        weights: Mapping[str, int] = {},
        **options: Any,
    ) -> None:
        super().__init__(function, **options)
        self._function, self._axis, self._transposed = jit.merged(function), lanes, transposed
        self._weights = {i: weights[p.name] for i, p in enumerate(self.passed) if p.name in weights}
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
        given, views = list(arguments), {}
        for i, axis in self._weights.items():
            if x := given[i]:
                views[i] = np.moveaxis(x.data.reshape(x.shape), axis, -1)
                given[i] = replace(x, data=views[i].flatten())
        number = self._launch(work, grid, given)
        for i, view in views.items():
            if self.passed[i].role != "Read":
                view[...] = given[i].data.reshape(view.shape)
        return number

    def _launch(self, work: Any, grid: Shape, arguments: Sequence[Any]) -> int:
        given = list(zip(self.passed, arguments, strict=True))
        sums = tuple(
            [(self.sums[p.name], x.data.nbytes) for p, x in given if x and p.name in self.sums]
        )
        points = math.prod(grid)
        copied = {p: x.data.nbytes // points for p, x in given if x and p.name in self._transposed}
        scratch = self.scratch_bytes(work, arguments) + sum(copied.values())
        lanes, parts, spans = self._cut(grid, scratch, work.nbytes, sums)
        words, space, partial, records = [], 0, [], []
        for p, x in given:
            if p.role == "Own":
                words.append(space)
                space += _padded(max(x, 0) * lanes * work.types[p.type].itemsize)
            elif p in copied:
                records.append(lane_copies.record_of(x, grid, self._transposed[p.name], space))
                words.append(records[-1].ctypes.data)
                space += _padded(copied[p] * lanes * (lanes > 1))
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
        is_masked = (
            work.nbytes >= _LEAST_TUNED_BYTES
            and lanes > 2
            and _is_ragged(grid[self._axis or 0], lanes)
        )
        constants = tuple([_constant(work, *each) for each in given])
        function = self._compile(work.types, constants, is_masked)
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

    def _compile(self, types: dict[str, DType], constants: tuple[str, ...], is_masked: bool) -> Any:
        key = types["float"], constants, is_masked
        if key not in self._compiled:
            names: dict[str, Any] = {
                "__name__": __name__,
                "arrays_are_apart": arrays_are_apart,
                "bool_": np.uint8,  # Numba cannot read or write a bool through a pointer
                "copied_in": lane_copies.copied_in,
                "copy_out": lane_copies.copy_out,
                "double": np.float64,
                "dropped": Dropped(),
                "float_": types["float"].type,
                "function": self._function,
                "int_": np.int64,
                "intp": np.intp,
                "mask_last_vector": mask_last_vector,
                "pointer": pointer,
                "prefer_wide_vectors": prefer_wide_vectors,
            }
            exec(self._source(constants, is_masked), names)
            names["compiled_points"] = with_lanes(names["points"])
            compiled = jit.callback(names["run"], numba.intp, numba.intp)
            self._compiled.setdefault(key, compiled)  # another thread may be running its own
        return self._compiled[key]

    def _source(self, constants: tuple[str, ...], is_masked: bool) -> str:
        loops, spelled, values, copies = [], {}, [], []
        for axis, p in enumerate(self.places):
            start, stop = (f"box[{_SPANS + 2 * axis + end}]" for end in (0, 1))
            step = f", box[{_LANES}]" * (axis == self._axis)
            loops.append(f"{'    ' * (axis + 1)}for place{axis} in range({start}, {stop}{step}):")
            spelled[p.name] = f"place{axis}"
        stop = f"box[{_SPANS + 2 * (self._axis or 0) + 1}]"
        ours = {"Real": "float_", "Lanes": f"min(box[{_LANES}], {stop} - place{self._axis})"}
        run = f"space, ({', '.join(spelled.values())},), {self._axis}, {ours['Lanes']}"
        for place, (p, constant) in enumerate(zip(self.passed, constants, strict=True)):
            column = _SPANS + 2 * len(self.places) + place
            numbers = {
                "float": f"float_(pointer(address, double)[{column}])",
                "bool": f"box[{column}] != 0",
            }
            array = f"pointer({'space + ' * (p.role == 'Own')}box[{column}], {p.type}_)"
            values.append(array if p.role else numbers.get(p.type, f"box[{column}]"))
            spelled[p.name] = constant or f"given{place}"
            if p.name in self._transposed and not constant:
                spelled[p.name] = f"pointer(copied_in(box[{column}], {run}), {p.type}_)"
                copies += [f"copy_out(box[{column}], {run})"] * (p.role != "Read")
        arguments = [spelled.get(p.name) or ours[p.type] for p in self.parameters]
        # Python packs over 30 arguments into a tuple. Numba unpacks it only if one has a keyword.
        arguments[-1] = f"{self.parameters[-1].name}={arguments[-1]}"
        values[-1] = f"given{len(values) - 1}={values[-1]}"
        return _SOURCE.format(
            names=", ".join(f"given{place}" for place in range(len(values))),
            mask="mask_last_vector()" * is_masked,
            loops="\n".join(loops),
            indent="    " * (len(loops) + 1),
            arguments=", ".join(arguments),
            values=", ".join(values),
            copies="; ".join(copies),
        )


loop_kernel = _Kernel.declare

"""From a function of scalars to a kernel over arrays."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numba
import numpy as np

from framework.backends.numba.runtime import jit, pool
from framework.backends.numba.runtime.native import (
    independent_loops_above,
    pointer,
    prefer_wide_vectors,
)
from framework.backends.numba.runtime.sweep import compiled_sweep, sweep
from framework.backends.numba.runtime.threads import parallel_for
from framework.backends.numba.runtime.transposing import transpose_into, transposed_axis
from framework.backends.numba.runtime.vectors import AHEAD, prefetch
from framework.trait.dtypes import (
    DTYPES,
    Array,
    DType,
    Shape,
    code_of,
    is_narrow,
    scalar_array,
    working_dtype,
)
from framework.trait.ownership import claim
from framework.trait.shapes import broadcast_pair
from framework.trait.stand_ins import Call, StandIn

DEFAULTS = {"float": DTYPES["float32"], "int": DTYPES["int64"], "bool": DTYPES["bool"]}
LEAST_TUNED = 1 << 18  # elements from which a call is worth a kernel for its own broadcasting
_MAX_LAUNCHES = 256
_RUN = 128  # elements between two prefetches, which cannot be part of a vectorised loop
# Python does not cache look-ups in a module that has `__getattr__`, as NumPy does.
_empty, _ndarray = np.empty, np.ndarray

_LOOP = """
def loop(count, addresses, streams):
    prefer_wide_vectors()
    table = pointer(addresses, intp)
    {arrays}, = {pointers},
    {hoisted}
    run = {run} if streams else count
    for first in range(0, count, run):
        if streams:
            {fetches}
        for index in range(uintp(first), uintp(min(first + run, count))):
            array0[index] = scalar({elements})
    independent_loops_above(False)
"""
_LOOP_NAMES = {
    "__name__": __name__,
    "independent_loops_above": independent_loops_above,
    "intp": np.intp,
    "pointer": pointer,
    "prefer_wide_vectors": prefer_wide_vectors,
    "prefetch": prefetch,
    "uintp": np.uintp,
}


class _Loop:
    """The scalar function compiled for one set of dtypes.

    The operands that are `single` are loaded once, so that the work on them leaves the loop.
    """

    def __init__(self, scalar: Any, dtypes: list[DType], result: DType, single: Shape) -> None:
        self.result = result
        slots = [result, *dtypes]
        # Numba cannot read or write a bool through a pointer, so one is stored as a byte.
        loads = [
            f"array{i}[index]{' != 0' * (code_of(dtype) == 'b')}" for i, dtype in enumerate(slots)
        ]
        hoisted = [f"value{i} = {loads[i].replace('index', '0')}" for i in single]
        source = _LOOP.format(
            arrays=", ".join(f"array{slot}" for slot in range(len(slots))),
            pointers=", ".join(f"pointer(table[{i}], type{i})" for i in range(len(slots))),
            hoisted="; ".join(hoisted),
            run=_RUN,
            fetches="; ".join(
                f"prefetch(table[{i}] + first * {x.itemsize} + {AHEAD}, {_RUN * x.itemsize})"
                for i, x in enumerate(slots)
            ),
            elements=", ".join(
                [f"value{i}" if i in single else x for i, x in enumerate(loads)][1:]
            ),
        )
        names: dict[str, Any] = {
            f"type{slot}": np.uint8 if code_of(dtype) == "b" else dtype.type
            for slot, dtype in enumerate(slots)
        }
        names.update(_LOOP_NAMES, scalar=scalar)
        exec(source, names)
        self._compiled = jit.callback(names["loop"], *[numba.intp] * 3)
        sizes = [dtype.itemsize for dtype in slots]
        self.table = np.array([self._compiled.address, len(slots), *sizes], np.intp)
        self.sweep = compiled_sweep()


# All that the operands' dtypes and shapes decide: the loop; the result's shape and size; each operand
# to convert, with its dtype; and the dtype to round the result to, if it is computed in another.
_Launch: TypeAlias = tuple[_Loop, Shape, int, list[tuple[int, DType]], DType | None]


class Elementwise:
    """A scalar function applied to arrays, which broadcast, and to Python numbers.

    Parameters with the same annotation share a dtype: that of the first array given for one of
    them, else the annotation's default. The return annotation picks the result's in the same way.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.scalar = jit.inline(function)
        *self._groups, self._result_group = map(_group_name, function.__annotations__.values())
        self._loops: dict[tuple[Any, ...], _Loop] = {}
        self._launches: dict[tuple[Any, ...], _Launch] = {}
        # The loops whose operands all have one dtype and need no converting, by that dtype.
        self._uniform: dict[DType, _Loop] = {}

    def dtypes_for(self, *operands: Any) -> tuple[list[DType], DType]:
        """The dtype that each operand is computed in, and the dtype that the result is stored in."""
        found: dict[str, DType] = {}
        for group, operand in zip(self._groups, operands, strict=True):
            if isinstance(operand, np.ndarray):
                found.setdefault(group, operand.dtype)
        stored = [found.get(group) or DEFAULTS[group] for group in self._groups]
        result = found.get(self._result_group) or DEFAULTS[self._result_group]
        return [working_dtype(dtype) for dtype in stored], result

    def __call__(self, *operands: Any) -> Array:
        key: tuple[Any, ...] = ()
        for operand in operands:
            if type(operand) is _ndarray:
                key += (operand.dtype, operand.shape)
            elif isinstance(operand, StandIn):
                return Call(self, operands)  # type: ignore[return-value]
            else:
                key += (None,)
        loop, shape, size, changes, stored = self._launches.get(key) or self._plan(key, operands)
        given = _changed(operands, changes) if changes else operands
        if size < pool.LEAST_SIZE:
            out = _empty(shape, loop.result)
            arrays = (loop.table, out, *given)
            loop.sweep(id(arrays), 0, size)
        else:
            out = _large_result(loop, given, shape)
        return out if stored is None else store_as(out, stored)

    def over_a_claim(self, *operands: Any) -> Array:
        """As a call, but the result takes the place of an operand that may be claimed, if one fits."""
        key = tuple([x for operand in operands for x in _form(operand)])
        loop, shape, _, changes, stored = self._launches.get(key) or self._plan(key, operands)
        for x in operands if stored is None else ():
            if _form(x) == (loop.result, shape) and claim(x):
                out: Array = x
                _fill(loop, out, _changed(operands, changes))
                return out
        return self(*operands)

    def _plan(self, key: tuple[Any, ...], operands: tuple[Any, ...]) -> _Launch:
        dtypes, stored = self.dtypes_for(*operands)
        shape = functools.reduce(_broadcast, map(np.shape, operands))
        single = [i for i, x in enumerate(operands, 1) if type(x) is _ndarray and x.size == 1]
        single *= math.prod(shape) >= LEAST_TUNED
        result = working_dtype(stored)
        signature = (tuple(single), *dtypes, result)
        if signature not in self._loops:
            self._loops[signature] = _Loop(self.scalar, dtypes, result, tuple(single))
        changes = [
            (position, dtype)
            for position, (operand, dtype) in enumerate(zip(operands, dtypes, strict=True))
            if type(operand) is not _ndarray or operand.dtype != dtype
        ]
        if len(self._launches) > _MAX_LAUNCHES:
            self._launches.clear()
        rounded = stored if stored != result else None
        if not (changes or single) and rounded is None and len(set(dtypes)) == 1:
            self._uniform[dtypes[0]] = self._loops[signature]
        self._launches[key] = self._loops[signature], shape, math.prod(shape), changes, rounded
        return self._launches[key]


class _Unary(Elementwise):
    """For a small array, finding the general plan would take as long as the kernel."""

    def __call__(self, x: Array, /) -> Array:
        loop = self._uniform.get(x.dtype)
        if loop is None or type(x) is not _ndarray or (size := x.size) >= pool.LEAST_SIZE:
            return Call(self, (x,)) if isinstance(x, StandIn) else super().__call__(x)
        out = _empty(x.shape, loop.result)
        arrays = (loop.table, out, x)
        loop.sweep(id(arrays), 0, size)
        return out


class _Binary(Elementwise):
    """As `_Unary`, for a second array of the same form."""

    def __call__(self, x: Array, y: Any, /) -> Array:
        loop = self._uniform.get(dtype := x.dtype)
        if loop is None or type(y) is not _ndarray or type(x) is not _ndarray:
            return Call(self, (x, y)) if isinstance(x, StandIn) else super().__call__(x, y)
        size = x.size
        if size >= pool.LEAST_SIZE or y.dtype is not dtype or (shape := x.shape) != y.shape:
            return super().__call__(x, y)
        out = _empty(shape, loop.result)
        arrays = (loop.table, out, x, y)
        loop.sweep(id(arrays), 0, size)
        return out


def _broadcast(first: Shape, second: Shape) -> Shape:
    # The driver trusts the shapes, and a hand-written kernel may call with any.
    shape = broadcast_pair(first, second)
    if shape is None:
        raise ValueError(f"cannot broadcast {first} and {second}")
    return shape


def _changed(operands: tuple[Any, ...], changes: list[tuple[int, DType]]) -> list[Any]:
    arrays = list(operands)
    for position, dtype in changes:
        operand = operands[position]
        is_array = isinstance(operand, np.ndarray)
        arrays[position] = np.array(operand, dtype) if is_array else scalar_array(operand, dtype)
    return arrays


def _form(operand: Any) -> tuple[Any, ...]:
    return (operand.dtype, operand.shape) if type(operand) is _ndarray else (None,)


def _fill(loop: _Loop, out: Array, operands: Sequence[Array]) -> None:
    arrays = (loop.table, out, *map(_untransposed, operands))
    parallel_for(sweep, out.size, 1, id(arrays))


def _untransposed(x: Array) -> Array:
    if x.flags.c_contiguous or (axis := transposed_axis(x)) is None:
        return x
    out = pool.empty(x.shape, x.dtype)
    transpose_into(out, x, axis)
    return out


def _large_result(loop: _Loop, operands: Sequence[Array], shape: Shape) -> Array:
    """If the first operand of the full shape is transposed, so is the result: that moves nothing."""
    first = next((x for x in operands if x.shape == shape and 0 not in x.strides), None)
    if first is None or first.flags.c_contiguous or transposed_axis(first) is None:
        out = pool.empty(shape, loop.result)
        _fill(loop, out, operands)
        return out
    order = sorted(range(len(shape)), key=lambda axis: -abs(first.strides[axis]))
    out = pool.empty(tuple([shape[axis] for axis in order]), loop.result)
    moved = [x[(None,) * (len(shape) - x.ndim)].transpose(order) if x.ndim else x for x in operands]
    _fill(loop, out, moved)
    return out.transpose(np.argsort(order))


def _group_name(annotation: Any) -> str:
    return str(getattr(annotation, "__name__", annotation))


def store_as(x: Array, dtype: DType) -> Array:
    """A result rounded back from the dtype that it was computed in."""
    if x.dtype == dtype:
        return x
    with np.errstate(all="ignore"):
        return x.astype(dtype)


def elementwise(function: Callable[..., Any]) -> Elementwise:
    """Turn a function of scalars into a vectorised, threaded kernel over arrays of any layout."""
    return {1: _Unary, 2: _Binary}.get(function.__code__.co_argcount, Elementwise)(function)


@elementwise
def copy(x: jit.Number) -> jit.Number:
    return x


def copy_of(x: Array) -> Array:
    """`x` as a new array in C order."""
    moved = _untransposed(x)
    return copy(x) if moved is x else moved


def contiguous(x: Array) -> Array:
    """`x` in C order, in the dtype that it is computed in; a copy only if it has to be."""
    if is_narrow(x.dtype):
        x = x.astype(working_dtype(x.dtype))
    flags = x.flags
    if not flags.c_contiguous:
        return copy_of(x)
    # Numba would compile a kernel a second time for a read-only array.
    return x if flags.writeable else x.copy()

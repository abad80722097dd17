"""From a function of scalars to a kernel over arrays."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from framework.backends.numba.runtime import jit
from framework.backends.numba.runtime.native import pointer, prefer_wide_vectors
from framework.backends.numba.runtime.sweep import compiled_sweep
from framework.backends.numba.runtime.threads import THREADED_SIZE, parallel_for
from framework.trait.dtypes import DTYPES, Array, DType, scalar_array
from framework.trait.shapes import broadcast_pair

_HALF, _SINGLE = DTYPES["float16"], DTYPES["float32"]
_DEFAULTS = {"float": _SINGLE, "int": DTYPES["int64"], "bool": DTYPES["bool"]}

_LOOP = """
def loop(count, addresses):
    prefer_wide_vectors()
    table = pointer(addresses, intp)
    {arrays}, = {pointers},
    for index in range(count):
        array0[index] = scalar({elements})
"""


class _Loop:
    """The scalar function compiled for one set of dtypes."""

    def __init__(self, scalar: Any, dtypes: list[DType], result: DType) -> None:
        self.dtypes = dtypes
        self.result = result
        slots = [result, *dtypes]
        # Numba cannot read or write a bool through a pointer, so one is stored as a byte.
        loads = [f"array{i}[index]{' != 0' * (dtype.kind == 'b')}" for i, dtype in enumerate(slots)]
        source = _LOOP.format(
            arrays=", ".join(f"array{slot}" for slot in range(len(slots))),
            pointers=", ".join(f"pointer(table[{i}], type{i})" for i in range(len(slots))),
            elements=", ".join(loads[1:]),
        )
        names: dict[str, Any] = {
            f"type{slot}": np.uint8 if dtype.kind == "b" else dtype.type
            for slot, dtype in enumerate(slots)
        }
        names.update(scalar=scalar, pointer=pointer, prefer_wide_vectors=prefer_wide_vectors)
        names.update(intp=np.intp, __name__=__name__)
        exec(source, names)
        self._compiled = jit.callback(names["loop"], numba.intp, numba.intp)
        sizes = [dtype.itemsize for dtype in slots]
        self.table = np.array([self._compiled.address, len(slots), *sizes], np.intp)
        self.sweep = compiled_sweep()


class Elementwise:
    """A scalar function applied to arrays, which broadcast, and to Python numbers.

    Parameters with the same annotation share a dtype: that of the first array given for one of
    them, else the annotation's default. The return annotation picks the result's in the same way.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.scalar = jit.inline(function)
        *self._groups, self._result_group = map(_group_name, function.__annotations__.values())
        self._loops: dict[tuple[DType | None, ...], _Loop] = {}
        self._by_first_dtype: dict[DType, _Loop] = {}

    def dtypes_for(self, *operands: Any) -> tuple[list[DType], DType]:
        """The dtype that each operand is computed in, and the dtype that the result is stored in."""
        found: dict[str, DType] = {}
        for group, operand in zip(self._groups, operands, strict=True):
            if isinstance(operand, np.ndarray):
                found.setdefault(group, operand.dtype)
        stored = [found.get(group) or _DEFAULTS[group] for group in self._groups]
        result = found.get(self._result_group) or _DEFAULTS[self._result_group]
        return [computed_in(dtype) for dtype in stored], result

    def __call__(self, first: Array, /, *others: Any) -> Array:
        loop = self._by_first_dtype.get(first.dtype)
        if loop is None:
            return self._call_any(first, *others)
        shape, dtype = first.shape, first.dtype
        for other in others:
            if type(other) is not np.ndarray or other.dtype is not dtype or other.shape != shape:
                return self._launch(loop, (first, *others))
        out = np.empty(shape, loop.result)
        _run(loop, (loop.table, out, first, *others), out.size)
        return out

    def _call_any(self, *operands: Any) -> Array:
        """The first call for a dtype, and every call that mixes kinds or has float16."""
        key = tuple([getattr(operand, "dtype", None) for operand in operands])
        loop = self._loops.get(key)
        if loop is None:
            dtypes, result = self.dtypes_for(*operands)
            loop = self._loops[key] = _Loop(self.scalar, dtypes, computed_in(result))
            if len(set(self._groups)) == 1 and key[0] != _HALF:
                self._by_first_dtype[dtypes[0]] = loop
        out = self._launch(loop, operands)
        if any(dtype is not None and dtype == _HALF for dtype in key):
            return store_as(out, self.dtypes_for(*operands)[1])
        return out

    @staticmethod
    def _launch(loop: _Loop, operands: tuple[Any, ...]) -> Array:
        arrays = []
        shape: tuple[int, ...] | None = ()
        for operand, dtype in zip(operands, loop.dtypes, strict=True):
            if type(operand) is not np.ndarray:
                arrays.append(scalar_array(operand, dtype))
                continue
            arrays.append(operand if operand.dtype is dtype else operand.astype(dtype, copy=False))
            if operand.shape and operand.shape != shape:
                shape = broadcast_pair(shape, operand.shape) if shape else operand.shape
            if shape is None:
                raise ValueError(f"cannot broadcast {[np.shape(item) for item in operands]}")
        out = np.empty(shape or (), loop.result)
        _run(loop, (loop.table, out, *arrays), out.size)
        return out


def _run(loop: _Loop, arrays: tuple[Array, ...], size: int) -> None:
    if size < THREADED_SIZE:
        loop.sweep(id(arrays), 0, size)
    else:
        # The closure keeps the tuple alive for the workers even if this thread is interrupted.
        parallel_for(lambda start, stop: loop.sweep(id(arrays), start, stop), size, 1)


def _group_name(annotation: Any) -> str:
    return str(getattr(annotation, "__name__", annotation))


def computed_in(dtype: DType) -> DType:
    """Numba has no float16, which is computed in float32."""
    return _SINGLE if dtype == _HALF else dtype


def store_as(x: Array, dtype: DType) -> Array:
    """A result rounded back from the dtype that it was computed in."""
    if x.dtype == dtype:
        return x
    with np.errstate(over="ignore"):
        return x.astype(dtype)


def elementwise(function: Callable[..., Any]) -> Elementwise:
    """Turn a function of scalars into a vectorised, threaded kernel over arrays of any layout."""
    return Elementwise(function)


@elementwise
def copy(x: jit.Number) -> jit.Number:
    return x


def contiguous(x: Array) -> Array:
    """`x` in C order, in the dtype that it is computed in; a copy only if it has to be."""
    x = x.astype(computed_in(x.dtype), copy=False)
    if not x.flags.c_contiguous:
        return copy(x)
    # Numba would compile a kernel a second time for a read-only array.
    return x if x.flags.writeable else x.copy()

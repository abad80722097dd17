"""From a function of one row to a threaded kernel over arrays."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import extending

from framework.backends.numba.runtime import jit, pool
from framework.backends.numba.runtime import row_driver as driver
from framework.backends.numba.runtime.elementwise import DEFAULTS, LEAST_TUNED, copy_of, store_as
from framework.backends.numba.runtime.native import (
    independent_loops_above,
    pointer,
    prefer_wide_vectors,
)
from framework.backends.numba.runtime.row_table import Slot, table_for
from framework.backends.numba.runtime.threads import THREADED_SIZE, parallel_for
from framework.backends.rows import RowKernel, check_shapes, is_summed
from framework.backends.strided.layout import strides_in
from framework.trait.dtypes import DTYPES, Array, DType, Shape, scalar_array, working_dtype
from framework.trait.moved_rows import order_in_memory
from framework.trait.ownership import claim, offered

_DOUBLE = DTYPES["float64"]
_MAX_PLANS = 256
_TURNED_COLUMNS = range(32, 1025)  # shorter rows cost a call each, and longer ones leave the cache
_MAX_CHUNKS = 64
_TERMS = 16  # at least so many go into each partial sum, or the sums would cost more than they save
# A call that moves this much leaves little of its results in the cache, so they are written past it.
_CACHE_BYTES = 24 << 20
_ndarray = np.ndarray

_WRAPPER = """
def row(count, addresses):
    prefer_wide_vectors()
    table = pointer(addresses, intp)
    function(count, {arguments})
    independent_loops_above(True)
"""


class _Nowhere(NamedTuple):
    """In place of an output that is not wanted, so that the compiler drops the work for it."""

    unused: int = 0


@extending.overload(operator.setitem)
def _store_nowhere(target, index, value):  # type: ignore[no-untyped-def]
    if getattr(target, "instance_class", None) is _Nowhere:
        return lambda target, index, value: None
    return None


class _Same(NamedTuple):
    """In place of a row that has one value, so that the compiler takes its work out of the loop."""

    value: Any


@extending.overload(operator.getitem, jit_options={"forceinline": True})
def _load_the_same(source, index):  # type: ignore[no-untyped-def]
    if getattr(source, "instance_class", None) is _Same:
        return lambda source, index: source.value
    return None


class _Made(NamedTuple):
    """An output's array. Partial sums have a first axis for the chunks."""

    shape: Shape
    dtype: DType
    is_partial: bool
    stored: DType
    alike: tuple[int, ...] = ()  # the operands that it could take the place of
    order: Shape | None = None  # of its axes in memory


class _Plan(NamedTuple):
    table: Array
    floats: list[int]  # the operands that are Python floats, which go in one array
    arrays: list[tuple[int, DType | None]]  # the others, each with the dtype of a copy in C order
    made: list[_Made | None]
    chunks: int
    cost: int  # of a chunk


class Rows(RowKernel[Array]):
    def __init__(self, function: Callable[..., None], is_pointwise: bool) -> None:
        super().__init__(function, is_pointwise)
        self._function = jit.merged(function)
        self._compiled: dict[tuple[Any, ...], Any] = {}
        self._plans: dict[tuple[Any, ...], _Plan] = {}

    def reshaped(self, x: Array, shape: Shape) -> Array:
        return x.reshape(shape)

    def permuted(self, x: Array, order: Shape) -> Array:
        return x.transpose(order)

    def run(
        self, shape: Shape, operands: Sequence[Any], targets: tuple[Shape | None, ...]
    ) -> list[Any] | None:
        order = order_in_memory(shape)
        # The body's reductions go down the columns as they lie, which wins if that is all the work.
        if order and (shape[-1] not in _TURNED_COLUMNS or not any(self.are_whole)):
            return None
        key: tuple[Any, ...] = (shape, targets, bool(offered) and self.is_pointwise, order)
        for x in operands:
            key += (x.dtype, x.shape, x.strides) if type(x) is _ndarray else (None,)
        table, floats, others, made, chunks, cost = self._plans.get(key) or self._plan(
            key, operands
        )
        numbers = np.array([operands[i] for i in floats], _DOUBLE)
        arrays = [operands[i] if to is None else _changed(operands[i], to) for i, to in others]
        outs = [each and _allocate(each, operands) for each in made]
        arrays += [out for out in outs if out is not None]
        everything = (table, numbers, *arrays, *[table] * len(self.kept))
        if chunks == 1:
            self._drive(id(everything), 0, 1)
        elif chunks:
            parallel_for(driver.drive, chunks, cost, id(everything))
        return [each and _finished(out, each) for each, out in zip(made, outs, strict=True)]

    def _plan(self, key: tuple[Any, ...], operands: Sequence[Any]) -> _Plan:
        shape, targets, in_place, order = key[:4]
        given = [x if type(x) is _ndarray else None for x in operands]
        check_shapes(shape, [*(x.shape for x in given if x is not None), *targets])
        stored = self.types_for([None if x is None else x.dtype for x in given], DEFAULTS)
        types = {name: working_dtype(dtype) for name, dtype in stored.items()}
        size = math.prod(shape)
        slots = [Slot(driver.DIRECT, _DOUBLE, (0,) * len(shape))]
        floats, arrays = list[int](), list[tuple[int, DType | None]]()
        for position, (p, x) in enumerate(zip(self.inputs, given, strict=True)):
            if x is None and p.role == "" and p.type == "float":
                floats.append(position)
                continue
            dtype = types[p.type]
            steps = (0,) * len(shape) if x is None else _steps(x.shape, x.strides, shape)
            is_strided = p.role == "Row" and bool(shape) and steps[-1] not in (0, dtype.itemsize)
            if is_strided and x is not None and self._is_turned(x, dtype, shape, steps):
                arrays.append((position, None))
                slots.append(Slot(driver.GATHERED, dtype, steps))
                continue
            is_copied = x is None or x.dtype != dtype or is_strided
            arrays.append((position, dtype if is_copied else None))
            if is_copied and x is not None:
                steps = _dense_steps(x.shape, dtype, shape)
            slots.append(Slot(driver.REPEATED if p.role == "Row" else driver.DIRECT, dtype, steps))

        limits = [_chunks_for(target, size) for target in targets if target is not None]
        chunks = min([_chunks_for((), size), *filter(None, limits)])
        whole = [x.shape for x in given if x is not None].count(shape) + targets.count(shape)
        streams = whole * size * types["float"].itemsize >= _CACHE_BYTES and not in_place
        order = order if any(slot.mode == driver.GATHERED for slot in slots) else None
        made: list[_Made | None] = []
        for p, target in zip(self.outputs, targets, strict=True):
            extent, dtype = self.extent(p, shape), types[p.type]
            if target is None:
                made.append(None)
            elif (
                p.role == "Out" and size and is_summed(target, extent) and _chunks_for(target, size)
            ):
                steps = _dense_steps(target, _DOUBLE, shape)
                slots.append(Slot(driver.ADDED, dtype, steps, 8 * math.prod(target)))
                made.append(_Made(target, _DOUBLE, True, stored[p.type]))
            else:
                mode = driver.STREAMED if streams and p.role == "Out" else driver.DIRECT
                turned = order if p.role == "Out" and p.type == "float" else None
                steps = _dense_steps(extent, dtype, shape, turned)
                slots.append(Slot(driver.SCATTERED if turned else mode, dtype, steps))
                rounded = dtype if is_summed(target, extent) else self.stored_as(p, stored)
                alike = _alike(given, extent, dtype) if in_place else ()
                made.append(_Made(extent, dtype, False, rounded, alike, turned))
        slots += [Slot(driver.KEPT, types["float"], (0,) * len(shape))] * len(self.kept)

        table, modes = table_for(shape, slots, chunks, self.joins_axes(shape))
        same = [i for i, x in enumerate(modes) if x == driver.REPEATED and size >= LEAST_TUNED]
        wanted = tuple(x is not None for x in targets)
        table[driver.FUNCTION] = self._compile(types, (*floats,), wanted, (*same,)).address
        chunks = int(table[driver.CHUNKS]) if size else 0
        made = [x._replace(shape=(chunks, *x.shape)) if x and x.is_partial else x for x in made]
        if len(self._plans) > _MAX_PLANS:
            self._plans.clear()
        self._drive = driver.compiled_drive()
        cost = 2 * size // max(chunks, 1)
        plan = self._plans[key] = _Plan(table, floats, arrays, made, chunks, cost)
        return plan

    def _is_turned(self, x: Array, dtype: DType, shape: Shape, steps: Shape) -> bool:
        """Whether neighbouring rows lie side by side, for the driver to transpose."""
        if self.is_pointwise or x.dtype != dtype or dtype.kind != "f":
            return False
        down = [step for size, step in zip(shape[:-1], steps, strict=False) if size > 1][-1:]
        is_wide = steps[-1] >= 8 * x.itemsize
        return down == [x.itemsize] and is_wide and shape[-1] in _TURNED_COLUMNS

    def _compile(
        self, types: dict[str, DType], floats: Shape, wanted: tuple[bool, ...], same: Shape
    ) -> Any:
        key = (*types.values(), floats, wanted, same)
        if key not in self._compiled:
            arguments, slot = [], 1
            uses = [*[True] * len(self.inputs), *wanted, *[True] * len(self.kept)]
            parameters = (*self.inputs, *self.outputs, *self.kept)
            for position, (p, is_used) in enumerate(zip(parameters, uses, strict=True)):
                if position in floats:
                    arguments.append(f"float_(pointer(table[0], double)[{floats.index(position)}])")
                    continue
                # Numba cannot read or write a bool through a pointer, so one is stored as a byte.
                load = "" if p.role else "[0] != 0" if p.type == "bool" else "[0]"
                given = f"pointer(table[{slot}], {p.type}_){load}"
                given = f"Same({given}[0])" if slot in same else given
                arguments.append(given if is_used else "nowhere")
                slot += is_used
            # Python packs over 30 arguments into a tuple. Numba unpacks it only if one has a keyword.
            arguments[-1] = f"{p.name}={arguments[-1]}"
            names = {
                "__name__": __name__,
                **{f"{name}_": dtype.type for name, dtype in types.items()},
                "Same": _Same,
                "bool_": np.uint8,
                "double": np.float64,
                "function": self._function,
                "independent_loops_above": independent_loops_above,
                "intp": np.intp,
                "nowhere": _Nowhere(),
                "pointer": pointer,
                "prefer_wide_vectors": prefer_wide_vectors,
            }
            exec(_WRAPPER.format(arguments=", ".join(arguments)), names)
            compiled = jit.callback(names["row"], numba.intp, numba.intp)  # type: ignore[arg-type]
            self._compiled.setdefault(key, compiled)  # another thread may be running its own
        return self._compiled[key]


def _steps(own: Shape, strides: Sequence[int], shape: Shape) -> Shape:
    used = [stride if size > 1 else 0 for size, stride in zip(own, strides, strict=True)]
    return (0,) * (len(shape) - len(own)) + tuple(used)


def _dense_steps(own: Shape, dtype: DType, shape: Shape, order: Shape | None = None) -> Shape:
    return _steps(own, [stride * dtype.itemsize for stride in strides_in(order, own)], shape)


def _chunks_for(target: Shape, size: int) -> int:
    """How many sets of partial sums it is worth. 0 if it is better summed afterwards, by all threads."""
    if size < THREADED_SIZE // 2:
        return 1
    most = min(size // max(_TERMS * math.prod(target), THREADED_SIZE // 4), _MAX_CHUNKS)
    return 1 << (most.bit_length() - 1) if most > 1 else 0


def _changed(operand: Any, dtype: DType) -> Array:
    if type(operand) is not _ndarray:
        return scalar_array(operand, dtype)
    is_copied = operand.dtype == dtype
    return np.ascontiguousarray(copy_of(operand)) if is_copied else operand.astype(dtype, order="C")


def _alike(arrays: Sequence[Array | None], shape: Shape, dtype: DType) -> tuple[int, ...]:
    forms = [x is not None and (x.shape, x.dtype, x.flags.c_contiguous) for x in arrays]
    return tuple([i for i, form in enumerate(forms) if form == (shape, dtype, True)])


def _allocate(made: _Made, operands: Sequence[Array]) -> Array:
    for position in made.alike:
        if claim(operands[position]):
            return operands[position]
    if made.order is None:
        return pool.empty(made.shape, made.dtype)
    sizes = tuple([made.shape[axis] for axis in made.order])
    return np.moveaxis(pool.empty(sizes, made.dtype), made.order.index(len(sizes) - 1), -1)


def _finished(out: Any, made: _Made) -> Array:
    if made.is_partial:
        with np.errstate(all="ignore"):
            return np.asarray(out.sum(0), made.stored)
    return store_as(out, made.stored)


def row_kernel(function: Callable[..., None]) -> Rows:
    """Turn a function of one row into a kernel. Its loops are vectorised."""
    return Rows(function, is_pointwise=False)


def pointwise(function: Callable[..., None]) -> Rows:
    """As `row_kernel`, for a function that reduces nothing."""
    return Rows(function, is_pointwise=True)

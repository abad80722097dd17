"""Running a program: its compiled loop, its outputs, and the rounds of its folds."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from framework.backends.numba.fusing import drivers
from framework.backends.numba.fusing.assembly import combining_loop, program_loop
from framework.backends.numba.fusing.drivers import COLUMN_BLOCK, SPAN
from framework.backends.numba.fusing.machine import Loaded
from framework.backends.numba.fusing.scalars import scalar_code
from framework.backends.numba.runtime import folds as unfused
from framework.backends.numba.runtime import pool
from framework.backends.numba.runtime.elementwise import Elementwise, store_as
from framework.backends.numba.runtime.jit import kept
from framework.backends.numba.runtime.threads import parallel_for
from framework.trait.dtypes import Array, DType, Shape, scalar_array, working_dtype
from framework.trait.fusing import Apply, Fold, Input, Program
from framework.trait.shapes import reduced_shape

MAX_LOADED = 512
_NO_BYTES = np.dtype([])
_TILE = 1024  # columns that are folded together
# With fewer elements under each outer index, a driver's calls cost more than a second pass.
_FEW_FOR_COLUMNS = 128


def launch(
    program: Program, arguments: Sequence[Array], shape: Shape, folds: Sequence[Fold]
) -> list[Array]:
    loop = _loop_for(program, len(folds))
    if not folds:
        return _store(loop, arguments, shape)
    stores, axes = len(loop.outputs) - len(folds), folds[0].axes
    _, count, inner = _split(shape, axes)
    if inner > 1 and count * inner < _FEW_FOR_COLUMNS:
        outs = _store(loop, arguments, shape)
        finish = _fold_unfused
    else:
        outs, axes = _fold_blocks(loop, arguments, shape, axes, folds)
        finish = _fold_partials
    return outs[:stores] + [
        finish(out, axes, fold).reshape(reduced_shape(shape, fold.axes, fold.keepdim))
        for out, fold in zip(outs[stores:], folds, strict=True)
    ]


class _Loop(NamedTuple):
    code: Loaded
    outputs: list[DType]
    sizes: list[int]  # of each slot's items, as the drivers want them
    plain_table: Array  # for storing every output


@functools.lru_cache(MAX_LOADED)
def _loop_for(program: Program, folds: int) -> _Loop:
    outputs = [program.values[at].dtype for at in program.outputs]
    stores = len(outputs) - folds
    outputs[stores:] = map(working_dtype, outputs[stores:])
    code = Loaded(*program_loop(program, outputs))
    inputs = [value for value in program.values if isinstance(value, Input)]
    sizes = [value.dtype.itemsize * (value.form == "array") for value in inputs]
    sizes += [dtype.itemsize for dtype in outputs]
    table = np.array([code.address, len(inputs), len(outputs), 0, 0, *sizes], np.intp)
    return _Loop(code, outputs, sizes, table)


@kept
def _combiner(function: Elementwise, dtype: DType, numbers: int, spacing: int) -> Loaded:
    return Loaded(*combining_loop(function, dtype, numbers, spacing))


def _store(loop: _Loop, arguments: Sequence[Array], shape: Shape) -> list[Array]:
    outs, size = [pool.empty(shape, dtype) for dtype in loop.outputs], math.prod(shape)
    arrays = (loop.plain_table, np.empty(shape, _NO_BYTES), *arguments, *outs)
    parallel_for(drivers.along_rows, -(-size // SPAN), SPAN, id(arrays), 1, size)
    return outs


def _split(shape: Shape, axes: tuple[int, ...]) -> tuple[range, int, int]:
    """The axes that are folded first, the elements along them, and the elements inside those."""
    run = unfused.last_run(axes)
    return run, math.prod(shape[run.start : run.stop]), math.prod(shape[run.stop :])


def _typed_numbers(step: unfused.Step, *dtypes: DType) -> list[Array]:
    """The numbers of a step whose tensor arguments have these dtypes."""
    code = scalar_code(step.function, dtypes + (None,) * len(step.numbers))
    return list(map(scalar_array, step.numbers, code.parameters[len(dtypes) :]))


def _fold_blocks(
    loop: _Loop,
    arguments: Sequence[Array],
    shape: Shape,
    axes: tuple[int, ...],
    folds: Sequence[Fold],
) -> tuple[list[Array], tuple[int, ...]]:
    """The outputs, with partial results for the folds; and the axes left to fold in those."""
    run, count, inner = _split(shape, axes)
    blocks = -(-count // (SPAN if inner == 1 else COLUMN_BLOCK))
    stores, partial = (
        len(loop.outputs) - len(folds),
        (*shape[: run.start], blocks, *shape[run.stop :]),
    )
    outs = [
        pool.empty(shape if i < stores else partial, each) for i, each in enumerate(loop.outputs)
    ]
    most = max(len(fold.combine.numbers) for fold in folds)
    words = [loop.code.address, len(arguments), stores, len(folds), most, *loop.sizes]
    slots = [*arguments, *outs]
    for fold, dtype in zip(folds, loop.outputs[stores:], strict=True):
        function, numbers = fold.combine.function, _typed_numbers(fold.combine, dtype, dtype)
        pairing = _combiner(function, dtype, len(numbers), 2).address if inner == 1 else 0
        merging = _combiner(function, dtype, len(numbers), 1).address
        words += pairing, merging, len(slots), len(numbers)
        slots += numbers
    arrays = (np.array(words, np.intp), np.empty(shape, _NO_BYTES), *slots)
    size = math.prod(shape)
    outer = size // (count * inner)
    if inner == 1:
        items = -(-outer // max(SPAN // count, 1)) * blocks
        parallel_for(drivers.along_rows, items, size // items, id(arrays), outer, count)
    else:
        tile = -(-inner // -(-inner // _TILE))  # of about equal widths
        items = outer * blocks * -(-inner // tile)
        parallel_for(drivers.down_columns, items, size // items, id(arrays), count, inner, tile)
    return outs, tuple(axis for axis in axes if axis <= run.start)


def _fold_unfused(x: Array, axes: tuple[int, ...], fold: Fold) -> Array:
    total = unfused.fold([x], axes, False, fold.combine, finish=fold.finish, init=fold.init)
    return store_as(total, fold.dtype)


def _fold_partials(x: Array, axes: tuple[int, ...], fold: Fold) -> Array:
    """As `_fold_unfused`, which would cost a reduction's first use seconds of compiling."""
    dtype = x.dtype
    values: list[Input | Apply] = [Input("array", dtype)]
    while axes := tuple(axis for axis in axes if x.shape[axis] > 1):
        copy = _loop_for(Program(tuple(values), (0,)), 1)
        (x,), axes = _fold_blocks(copy, [x], x.shape, axes, [fold])
    arguments = [x]

    def apply(step: unfused.Step, *operands: int) -> None:
        dtypes, first = (dtype,) * len(operands), len(values)
        numbers = _typed_numbers(step, *dtypes)
        values.extend(Input("number", number.dtype) for number in numbers)
        arguments.extend(numbers)
        result = scalar_code(step.function, dtypes + (None,) * len(numbers)).result
        values.append(Apply(step.function, (*operands, *range(first, len(values))), result))

    if fold.init is not None:
        values.append(Input("scalar", dtype))
        arguments.append(scalar_array(fold.init, dtype))
        apply(fold.combine, 1, 0)
    if fold.finish is not None:
        apply(fold.finish, len(values) - 1)
    if values[-1].dtype != fold.dtype:
        values.append(Apply(None, (len(values) - 1,), fold.dtype))
    if len(values) == 1:
        return x
    return _store(_loop_for(Program(tuple(values), (len(values) - 1,)), 0), arguments, x.shape)[0]

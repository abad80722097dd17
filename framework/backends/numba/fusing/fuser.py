"""The numba backend's side of fusion: which calls it takes, and how it launches a program."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from framework.backends.numba.fusing import drivers
from framework.backends.numba.fusing.assembly import combining_loop, program_loop
from framework.backends.numba.fusing.drivers import COLUMN_BLOCK, SPAN
from framework.backends.numba.fusing.machine import Loaded, has_half_instructions
from framework.backends.numba.fusing.scalars import scalar_code
from framework.backends.numba.runtime import folds as unfused
from framework.backends.numba.runtime import pool
from framework.backends.numba.runtime.elementwise import Elementwise, computed_in, store_as
from framework.backends.numba.runtime.threads import parallel_for
from framework.trait.dtypes import DTYPES, Array, DType, Shape, scalar_array
from framework.trait.fusing import Fold, Fuser, Input, Program
from framework.trait.shapes import reduced_shape

MAX_LOADED = 512
_HALF = DTYPES["float16"]
_NO_BYTES = np.dtype([])
_TILE = 1024  # columns that are folded together
# With fewer elements under each outer index, a driver's calls cost more than a second pass.
_FEW_FOR_COLUMNS = 128


class NumbaFuser(Fuser[Array]):
    min_size = 1 << 16
    fold = staticmethod(unfused.fold)
    step = unfused.Step

    def is_scalar_function(self, candidate: object) -> bool:
        return isinstance(candidate, Elementwise)

    def signature(
        self, function: Elementwise, dtypes: tuple[DType | None, ...]
    ) -> tuple[Sequence[DType], DType] | None:
        # Compiling it now makes a mistake in a hand-edited function show at its op.
        code = scalar_code(function, dtypes)
        pairs = zip(dtypes, code.parameters, strict=True)
        if not all(given is None or self.can_cast(given, wanted) for given, wanted in pairs):
            return None
        return (code.parameters, code.stored) if code.bitcode else None

    def can_cast(self, source: DType, target: DType) -> bool:
        if _HALF in (source, target) and not has_half_instructions():
            return False
        # The first would round twice. For the second, what NumPy does depends on its compiler.
        rounds_twice = source == np.float64 and target == _HALF
        return not rounds_twice and not (source.kind == "f" and target == np.uint64)

    def run(
        self, program: Program, arguments: Sequence[Any], shape: Shape, folds: Sequence[Fold]
    ) -> list[Array]:
        loop = _loop_for(program, len(folds))
        stores = len(loop.outputs) - len(folds)
        axes = folds[0].axes if folds else ()
        run = unfused.last_run(axes)
        count, inner = math.prod(shape[run.start : run.stop]), math.prod(shape[run.stop :])
        if not folds or (inner > 1 and count * inner < _FEW_FOR_COLUMNS):
            outs = [pool.empty(shape, dtype) for dtype in loop.outputs]
            size = math.prod(shape)
            arrays = (loop.plain_table, np.empty(shape, _NO_BYTES), *arguments, *outs)
            parallel_for(drivers.along_rows, -(-size // SPAN), SPAN, id(arrays), 1, size)
        else:
            blocks = -(-count // (SPAN if inner == 1 else COLUMN_BLOCK))
            partial = (*shape[: run.start], blocks, *shape[run.stop :])
            outs = [
                pool.empty(shape if position < stores else partial, dtype)
                for position, dtype in enumerate(loop.outputs)
            ]
            _fold_blocks(loop, (*arguments, *outs), shape, folds, count, inner)
            axes = tuple(axis for axis in axes if axis <= run.start)
        totals = [_finish(*pair, axes, shape) for pair in zip(outs[stores:], folds, strict=True)]
        return outs[:stores] + totals


class _Loop(NamedTuple):
    code: Loaded
    outputs: list[DType]
    sizes: list[int]  # of each slot's items, as the drivers want them
    plain_table: Array  # for storing every output


@functools.lru_cache(MAX_LOADED)
def _loop_for(program: Program, folds: int) -> _Loop:
    outputs = [program.values[at].dtype for at in program.outputs]
    stores = len(outputs) - folds
    outputs[stores:] = map(computed_in, outputs[stores:])
    code = Loaded(*program_loop(program, outputs))
    inputs = [value for value in program.values if isinstance(value, Input)]
    sizes = [value.dtype.itemsize * (value.form == "array") for value in inputs]
    sizes += [dtype.itemsize for dtype in outputs]
    table = np.array([code.address, len(inputs), len(outputs), 0, 0, *sizes], np.intp)
    return _Loop(code, outputs, sizes, table)


@functools.cache
def _combiner(function: Elementwise, dtype: DType, numbers: int, spacing: int) -> Loaded:
    return Loaded(*combining_loop(function, dtype, numbers, spacing))


def _fold_blocks(
    loop: _Loop,
    slots: tuple[Array, ...],
    shape: Shape,
    folds: Sequence[Fold],
    count: int,
    inner: int,
) -> None:
    stores, most = len(loop.outputs) - len(folds), max(len(f.combine.numbers) for f in folds)
    words = [loop.code.address, len(slots) - len(loop.outputs), stores, len(folds), most]
    words += loop.sizes
    numbers: list[Array] = []
    for fold, dtype in zip(folds, loop.outputs[stores:], strict=True):
        function, given = fold.combine.function, fold.combine.numbers
        pairing = _combiner(function, dtype, len(given), 2).address if inner == 1 else 0
        merging = _combiner(function, dtype, len(given), 1).address
        words += pairing, merging, len(slots) + len(numbers), len(given)
        if given:
            code = scalar_code(function, (dtype, dtype, *[None] * len(given)))
            numbers += map(scalar_array, given, code.parameters[2:])
    arrays = (np.array(words, np.intp), np.empty(shape, _NO_BYTES), *slots, *numbers)
    size = math.prod(shape)
    outer = size // (count * inner)
    if inner == 1:
        items = -(-outer // max(SPAN // count, 1)) * -(-count // SPAN)
        parallel_for(drivers.along_rows, items, size // items, id(arrays), outer, count)
    else:
        tile = -(-inner // -(-inner // _TILE))  # of about equal widths
        items = outer * -(-count // COLUMN_BLOCK) * -(-inner // tile)
        parallel_for(drivers.down_columns, items, size // items, id(arrays), count, inner, tile)


def _finish(partial: Array, fold: Fold, axes: tuple[int, ...], shape: Shape) -> Array:
    total = unfused.fold([partial], axes, False, fold.combine, finish=fold.finish, init=fold.init)
    return store_as(total, fold.dtype).reshape(reduced_shape(shape, fold.axes, fold.keepdim))

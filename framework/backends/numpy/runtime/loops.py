"""Loop kernels over NumPy's arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from framework.backends.array_loops import ArrayKernel, Lanes, Values
from framework.backends.loops import LoopWork
from framework.trait.dtypes import Array, DType, Shape

_COMBINERS: dict[str, Any] = {"add": np.add, "max": np.maximum, "min": np.minimum}


class _Lanes(Lanes):
    xp = np

    def __init__(self, work: LoopWork[Array], most: int) -> None:
        super().__init__(work, most)
        self.real, self.integer, self.truth = work.types.values()

    def typed(self, value: Values, kind: str) -> Values:
        return np.asarray(value, self.work.types[kind])

    def count(self, start: int, stop: int) -> Values:
        return np.arange(start, stop)

    def take(self, data: Values, index: Values) -> Values:
        return data.take(index, mode="clip")

    def reduce(self, how: str, value: Values, axes: Shape) -> Values:
        # Along any axis but the last, NumPy adds one term after another.
        wide = np.float64 if self.is_float(value) else None
        return _COMBINERS[how].reduce(value, axes, wide, keepdims=True).astype(value.dtype)

    def combine_at(self, how: str, data: Values, index: Values, value: Values) -> None:
        _COMBINERS[how].at(data, index, value)


class Loops(LoopWork[Array]):
    def lanes(self, most: int) -> Lanes:
        return _Lanes(self, most)

    def _flat(self, x: Array, dtype: DType) -> Array:
        return x.astype(dtype, copy=False).ravel()

    def _new(self, count: int, dtype: DType, zeroed: bool) -> Array:
        return np.zeros(count, dtype)

    def _shaped(self, data: Array, shape: Shape, dtype: DType) -> Array:
        with np.errstate(all="ignore"):
            return data.reshape(shape).astype(dtype, copy=False)

    def _on_host(self, x: Array) -> Array:
        return x


class _Kernel(ArrayKernel):
    def _run(self, work: Any, grid: Shape, arguments: Sequence[Any]) -> int:
        with np.errstate(all="ignore"):
            return super()._run(work, grid, arguments)


loop_kernel = _Kernel.declare

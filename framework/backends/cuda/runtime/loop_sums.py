"""The arrays of a loop kernel that several threads add to. Each way gives the same bits on every run."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.copies import filled
from framework.backends.cuda.runtime.folds import fold
from framework.backends.cuda.runtime.launch import instance, run
from framework.backends.cuda.runtime.loop_grids import WARP, Division
from framework.backends.cuda.runtime.loop_source import HEADER, Argument
from framework.backends.cuda.runtime.rows import ADD
from framework.trait.dtypes import DTYPES, Shape, code_of

_COUNTED_WORDS, _MOST_COPIES = 1 << 18, 64
_FEW_TERMS = 8


def sharers(division: Division, axes: Shape, rank: int) -> list[tuple[str, str, int]]:
    """What tells apart the threads that may add to one element: in CUDA, with its size there and here.

    A team is the axis after the grid's last.
    """
    members = [("thread % TEAM", "TEAM", division.team)] * (rank in axes and division.team > 1)
    digits = enumerate(division.digits)
    return members + [(f"digit{i}", f"base{i}", x.size) for i, x in digits if x.axis in axes]


class Copies:
    """Each of those threads has a copy, and the copies are then added up."""

    is_measured = False

    def __init__(self, target: DeviceArray, among: list[tuple[str, str, int]], holder: str) -> None:
        self.target, self._among, self._holder = target, among, holder
        count = math.prod(size for _, _, size in among)
        # Where neighbouring threads have different copies, those are interleaved.
        self._axis = int(bool(among) and among[0][0] in ("thread % TEAM", "digit0"))
        shape = (target.size, count) if self._axis else (count, target.size)
        self._space = filled(shape, 0, target.dtype)
        self.numbers, self.values = {"length": shape[1]}, [self._space]

    def argument(self, name: str, measures: bool) -> Argument:
        kind, copy = self.target.dtype.name, "0"
        for place, size, _ in reversed(self._among):
            copy = f"({copy}) * {size} + {place}"
        length = f"uint64({name}_length)"
        held = (
            f"1>{{{name} + {copy}, {length}}}"
            if self._axis
            else f"0>{{{name} + ({copy}) * {length}}}"
        )
        value = "Dropped()" if measures else f"{self._holder}<{kind}, {held}"
        return Argument(value, (f"Pointer<{kind}> {name}",))

    def settle(self) -> None:
        totals, size = fold([self._space], self._axis, False, ADD, init=0), self.target.size
        run(instance(HEADER, "add_totals", totals.dtype), size, self.target, totals, size)


class Counts:
    """The terms are added as integers, by atomics. include/loop_kernel.cuh says how."""

    def __init__(self, target: DeviceArray, terms: int, is_shared_in_warps: bool) -> None:
        self.target, self.is_measured = target, code_of(target.dtype) == "f"
        self._is_busy = terms > _FEW_TERMS * target.size
        self._is_crowded = is_shared_in_warps and terms > WARP * target.size
        words = target.size * (1 + (target.dtype == np.float64))
        copies = max(min(_COUNTED_WORDS // max(words, 1), _MOST_COPIES), 1)
        self._space = filled((words * copies + -(-target.size // 2),), 0, DTYPES["int64"])
        self.numbers = {"words": words, "copies": copies}
        self.values = [self._space.address + 8 * words * copies, self._space.address]

    def argument(self, name: str, measures: bool) -> Argument:
        kind, words = (
            self.target.dtype.name,
            f"{name} + blockIdx.x % uint32({name}_copies) * {name}_words",
        )
        counted = f"Counted<{kind}, {int(self._is_crowded)}>{{{name}_exponents, {words}}}"
        value = (
            f"Measured<{kind}, {int(self._is_busy)}>{{{name}_exponents}}" if measures else counted
        )
        return Argument(value, (f"uint32* {name}_exponents", f"uint64* {name}"))

    def settle(self) -> None:
        kernel, size = instance(HEADER, "settle_sums", self.target.dtype), self.target.size
        run(kernel, size, self.target, *self.values, size, self.numbers["copies"])

"""The arrays of a loop kernel that several threads add to. Each way gives the same bits on every run."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.copies import filled
from framework.backends.cuda.runtime.folds import fold
from framework.backends.cuda.runtime.launch import Launch, instance
from framework.backends.cuda.runtime.loop_grids import WARP, Division
from framework.backends.cuda.runtime.loop_source import HEADER, Argument, Passed
from framework.backends.cuda.runtime.rows import ADD
from framework.backends.strided.layout import Layout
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

    def __init__(self, target: Layout, among: list[tuple[str, str, int]], holder: str) -> None:
        self._dtype, self._among, self._holder = target.dtype, among, holder
        count = math.prod(size for _, _, size in among)
        # Where neighbouring threads have different copies, those are interleaved.
        self._axis = int(bool(among) and among[0][0] in ("thread % TEAM", "digit0"))
        self._shape = (target.size, count) if self._axis else (count, target.size)
        self._add = Launch(
            instance(HEADER, "add_totals", target.dtype), target.size, "QQ", target.size
        )
        self.numbers = {"length": self._shape[1]}

    def space(self) -> DeviceArray:
        return filled(self._shape, 0, self._dtype)

    def passed(self, name: str, measures: bool) -> Passed:
        kind, copy = self._dtype.name, "0"
        for place, size, _ in reversed(self._among):
            copy = f"({copy}) * {size} + {place}"
        length = f"uint64({name}_length)"
        held = (
            f"1>{{{name} + {copy}, {length}}}"
            if self._axis
            else f"0>{{{name} + ({copy}) * {length}}}"
        )
        value = "Dropped()" if measures else f"{self._holder}<{kind}, {held}"
        return Passed(Argument(value, (f"Pointer<{kind}> {name}",)), "Q", lambda space: [space])

    def settle(self, target: DeviceArray, space: DeviceArray) -> None:
        totals = fold([space], self._axis, False, ADD, init=0)
        self._add(target.address, totals.address)


class Counts:
    """The terms are added as integers, by atomics. include/loop_kernel.cuh says how."""

    def __init__(self, target: Layout, terms: int, is_shared_in_warps: bool) -> None:
        self._kind, self.is_measured = target.dtype.name, code_of(target.dtype) == "f"
        self._is_busy = terms > _FEW_TERMS * target.size
        self._is_crowded = is_shared_in_warps and terms > WARP * target.size
        words = target.size * (1 + (target.dtype == np.float64))
        copies = max(min(_COUNTED_WORDS // max(words, 1), _MOST_COPIES), 1)
        self._words, self._size = words * copies, target.size
        kernel = instance(HEADER, "settle_sums", target.dtype)
        self._add = Launch(kernel, target.size, "QQQ", target.size, copies)
        self.numbers = {"words": words, "copies": copies}

    def space(self) -> DeviceArray:
        """The words, and then an exponent for each element."""
        return filled((self._words + -(-self._size // 2),), 0, DTYPES["int64"])

    def _addresses(self, space: DeviceArray) -> list[int]:
        return [space.address + 8 * self._words, space.address]

    def passed(self, name: str, measures: bool) -> Passed:
        words = f"{name} + blockIdx.x % uint32({name}_copies) * {name}_words"
        counted = f"Counted<{self._kind}, {int(self._is_crowded)}>{{{name}_exponents, {words}}}"
        measured = f"Measured<{self._kind}, {int(self._is_busy)}>{{{name}_exponents}}"
        declared = (f"uint32* {name}_exponents", f"uint64* {name}")
        return Passed(Argument(measured if measures else counted, declared), "QQ", self._addresses)

    def settle(self, target: DeviceArray, space: DeviceArray) -> None:
        self._add(target.address, *self._addresses(space))

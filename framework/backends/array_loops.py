"""Running a loop kernel as array code: an independent loop is an axis, and a branch is a mask.

A value has one element for each lane, or broadcasts to that. The newest axis is the first, so values
from further out broadcast as they are.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeAlias

from framework.backends.loops import LoopKernel, LoopWork, T
from framework.trait.dtypes import Shape

Values: TypeAlias = Any
Place: TypeAlias = Any
_MOST_LANES = 1 << 18
_LEAST_SCRATCH = 1 << 20  # bytes that any call may take


class _Failed(Exception):
    """With the number of a kernel's error."""


class Lanes(ABC):
    """The turns that are running side by side. `xp` is NumPy, or a library that has its names."""

    xp: Any
    real: Any
    integer: Any
    truth: Any

    def __init__(self, work: LoopWork[Any], most: int) -> None:
        self.work, self._most = work, most
        self.shape: Shape = ()
        self.mask: Values = None
        self._otherwise: Values = None

    @abstractmethod
    def typed(self, value: Values, kind: str) -> Values: ...

    @abstractmethod
    def count(self, start: int, stop: int) -> Values: ...

    @abstractmethod
    def take(self, data: Values, index: Values) -> Values:
        """A lane that is masked may have any index."""

    @abstractmethod
    def reduce(self, how: str, value: Values, axes: Shape) -> Values:
        """By "add", "max" or "min". The axes stay."""

    @abstractmethod
    def combine_at(self, how: str, data: Values, index: Values, value: Values) -> None:
        """Both have one axis. The same index may come several times."""

    def _within(self, mask: Values, axis: Shape = ()) -> Iterator[None]:
        outer = self.mask, self.shape
        if mask is not None and self.mask is not None:
            mask = mask & self.mask
        if mask is None or mask.any():
            self.mask = self.mask if mask is None else None if mask.all() else mask
            self.shape = (*axis, *self.shape)
            yield
            self.mask, self.shape = outer

    def where(self, condition: Values) -> Iterator[None]:
        condition = self.typed(condition, "bool")
        yield from self._within(condition)
        self._otherwise = ~condition

    def otherwise(self) -> Iterator[None]:
        return self._within(self._otherwise)

    def require(self, condition: Values, number: int) -> None:
        for _ in self._within(~self.typed(condition, "bool")):
            raise _Failed(number)

    def _turns(self, start: Values, stop: Values) -> tuple[int, Values]:
        """The most that a lane takes, and each lane's if they differ."""
        counts = self.typed(stop - start, "int")
        if not counts.ndim:
            return int(counts), None
        return int(
            (counts if self.mask is None else self.xp.where(self.mask, counts, 0)).max()
        ), counts

    def along(self, start: Values, stop: Values, descending: bool = False) -> Iterator[Values]:
        """One turn after another."""
        most, counts = self._turns(start, stop)
        for turn in range(most):
            place = stop - 1 - turn if descending else start + turn
            if counts is None:
                yield place
            else:
                yield from (place for _ in self._within(turn < counts))

    def across(self, start: Values, stop: Values) -> Iterator[Values]:
        """As many turns at once as there is room for."""
        most, counts = self._turns(start, stop)
        run = max(self._most // math.prod(self.shape), 1)
        for first in range(0, most, run):
            turns = self.count(first, min(first + run, most)).reshape(-1, *[1] * len(self.shape))
            for _ in self._within(None if counts is None else turns < counts, (len(turns),)):
                yield start + turns

    def cell(self, value: Values) -> Cell:
        return Cell(self, value)

    def terms(self, how: str, value: Values, kept: Shape) -> Values:
        """The lanes' values, combined along each axis that `kept` lacks or has one element in."""
        kept = (1,) * (len(self.shape) - len(kept)) + tuple(kept)
        if self.mask is not None:
            # A maximum is of floats, or else of 0s and 1s.
            neutral = (
                0
                if how == "add" or not self.is_float(value)
                else math.inf
                if how == "min"
                else -math.inf
            )
            value = self.xp.where(self.mask, value, neutral)
        axes = tuple([axis for axis, size in enumerate(kept) if size != self.shape[axis]])
        return self.reduce(how, self.xp.broadcast_to(value, self.shape), axes) if axes else value

    def is_float(self, value: Values) -> bool:
        return "float" in str(value.dtype)


class Cell:
    """A scalar of each lane."""

    def __init__(self, lanes: Lanes, value: Values) -> None:
        self._lanes, self._shape, self.value = lanes, lanes.shape, lanes.xp.asarray(value)

    def set(self, value: Values) -> None:
        mask = self._lanes.mask
        self.value = (
            self._lanes.xp.asarray(value)
            if mask is None
            else self._lanes.xp.where(mask, value, self.value)
        )

    def combine(self, how: str, value: Values) -> None:
        lanes = self._lanes
        value = lanes.terms(how, lanes.xp.asarray(value, dtype=self.value.dtype), self._shape)
        value = value[(0,) * (value.ndim - len(self._shape))]
        if how == "add":
            self.value = self.value + value
        else:
            self.value = (lanes.xp.maximum if how == "max" else lanes.xp.minimum)(self.value, value)


class Indexed(Generic[T]):
    """An array that lanes index. Without `data`, whatever is written to it is dropped."""

    def __init__(self, lanes: Lanes, kind: str, data: Values, size: int = 0) -> None:
        self._lanes, self._kind, self._data, self._size = lanes, kind, data, size
        self._first: Values = 0

    def clear(self) -> None:
        """Make it zeros of each lane's own."""
        lanes = self._lanes
        count = math.prod(lanes.shape)
        self._data = lanes.work.zeros(
            {"float": float, "int": int}.get(self._kind, bool), count, self._size
        ).data
        self._first = lanes.count(0, count).reshape(lanes.shape) * self._size

    def __getitem__(self, index: Values) -> Values:
        return self._lanes.take(self._data, self._lanes.typed(index + self._first, "int"))

    def __setitem__(self, index: Values, value: Values) -> None:
        if self._data is not None:
            lanes = self._lanes
            given = (lanes.typed(index + self._first, "int"), lanes.typed(value, self._kind))
            index, value = (lanes.xp.broadcast_to(x, lanes.shape) for x in given)
            if lanes.mask is not None:
                mask = lanes.xp.broadcast_to(lanes.mask, lanes.shape)
                index, value = index[mask], value[mask]
            self._data[index] = value

    def combine(self, how: str, index: Values, value: Values) -> None:
        if self._data is not None:
            lanes = self._lanes
            index = lanes.typed(index + self._first, "int")
            value = lanes.terms(how, lanes.typed(value, self._kind), index.shape)
            shape = lanes.xp.broadcast_shapes(index.shape, value.shape)
            index, value = (lanes.xp.broadcast_to(x, shape).reshape(-1) for x in (index, value))
            # A masked lane adds nothing, wherever it does.
            lanes.combine_at(how, self._data, index.clip(0, len(self._data) - 1), value)


Read = Indexed
Write = Indexed
Update = Indexed
Own = Indexed


class ArrayKernel(LoopKernel):
    def __init__(self, function: Callable[..., None], **options: Any) -> None:
        super().__init__(function, **options)
        self._function = function

    def _run(self, work: Any, grid: Shape, arguments: Sequence[Any]) -> int:
        room = max(work.nbytes // 2, _LEAST_SCRATCH) // max(self.scratch_bytes(work, arguments), 1)
        lanes, given = work.lanes(max(min(room, _MOST_LANES), 1)), []
        for p, x in zip(self.passed, arguments, strict=True):
            if not p.role:
                given.append(lanes.typed(x, p.type))
            else:
                given.append(
                    Indexed(
                        lanes, p.type, *((None, max(x, 0)) if p.role == "Own" else (x and x.data,))
                    )
                )

        def visit(places: tuple[Values, ...]) -> None:
            if len(places) == len(grid):
                return self._function(lanes, *places, *given)
            # From the last axis, along which neighbours are nearest.
            for place in lanes.across(0, grid[-1 - len(places)]):
                visit((place, *places))

        try:
            visit(())
        except _Failed as failed:
            return int(failed.args[0])
        return 0

"""Rows that lie along other axes than the last alone, as in a norm over an image's channels."""

from __future__ import annotations

import math
from functools import lru_cache

from framework.trait.dtypes import Shape


class MovedShape(tuple[int, ...]):
    """`whole` as a kernel over rows sees it: its axes `start` to `stop` are one, which comes last."""

    whole: Shape
    start: int
    stop: int

    def _parts(self, shape: Shape) -> tuple[Shape, Shape, Shape]:
        padded = (1,) * (len(self.whole) - len(shape)) + shape
        return padded[: self.start], padded[self.start : self.stop], padded[self.stop :]

    def takes(self, shape: Shape) -> bool:
        """Whether an operand of this shape has all of a row or one element of it."""
        return math.prod(self._parts(shape)[1]) in (1, self[-1])

    def joined(self, shape: Shape) -> Shape:
        """An operand's shape with the row's axes as one, which `order` then moves."""
        outer, row, inner = self._parts(shape)
        return (*outer, math.prod(row), *inner)

    def moved(self, shape: Shape) -> Shape:
        outer, row, inner = self._parts(shape)
        return (*outer, *inner, math.prod(row))

    def restored(self, moved: Shape) -> Shape:
        row = self.whole[self.start : self.stop]
        sizes = row if moved[-1] > 1 else (1,) * len(row)
        return (*moved[: self.start], *sizes, *moved[self.start : -1])

    @property
    def order(self) -> Shape:
        return (*range(self.start), *range(self.start + 1, len(self)), self.start)

    @property
    def order_back(self) -> Shape:
        return (*range(self.start), len(self) - 1, *range(self.start, len(self) - 1))


@lru_cache(maxsize=1024)
def moved_shape(whole: Shape, axes: Shape) -> MovedShape:
    """`axes` are neighbours, counted from the end."""
    start, stop = len(whole) + axes[0], len(whole) + axes[-1] + 1
    shape = MovedShape((*whole[:start], *whole[stop:], math.prod(whole[start:stop])))
    shape.whole, shape.start, shape.stop = whole, start, stop
    return shape


def order_in_memory(shape: Shape) -> Shape | None:
    """The order of the axes that gives a result in C order, if that is not their own."""
    if isinstance(shape, MovedShape) and math.prod(shape[shape.start : -1]) > 1:
        return shape.order_back
    return None

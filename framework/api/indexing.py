"""Reading and assigning with NumPy's index syntax, out of ops, so that gradients flow through both."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from framework.api import functional as F
from framework.api import in_place, index_checks, interop, operands, tracking, views
from framework.api.index_keys import Key, Selection, select
from framework.api.journal import remember
from framework.api.kinds import Float, Int, Kind, KindT
from framework.trait.dtypes import Array, Shape, code_of
from framework.trait.shapes import broadcast_pair

if TYPE_CHECKING:
    from framework.api.tensor import Tensor

_READ, _ASSIGN = "getitem", "setitem"
# Working out the position of a row costs about as much as copying this many elements.
_COST_OF_A_POSITION = 16


def read(x: Tensor[KindT], key: Key) -> Tensor[KindT]:
    """The elements that `key` selects, as in NumPy. Ints and slices give a view."""
    selection = select(_READ, x, key)
    if selection.index is None:
        found = _region(x, selection)
        if found is x:
            return views.as_view_of(x, x.clone())
        in_place.release(x, found)
        return views.as_view_of(x, found)
    picking = _Picking(selection, selection.index)
    if picking.would_copy(x) and (rows := picking.as_rows(x)) is not None:
        positions, width = rows
        found = F._index_select(_shaped(x, (x.numel() // width, width)), 0, positions)
    else:
        found = F._index_select(picking.merged(_region(x, selection)), picking.dim, picking.vector)
    return _shaped(found, picking.result_shape)


def assign(
    x: Tensor[KindT], key: Key, value: Tensor[KindT] | float | Sequence[Any] | Array
) -> None:
    """Give the object `x` contents with `value` at `key`. Of several for one place, the last wins.

    `x` keeps its dtype. No other tensor changes, even one that was read from `x`. If there is none
    to see it, the memory of `x` is written over, so that the time depends only on what is assigned.
    """
    replace_contents(_ASSIGN, x, lambda: _updated(x, key, _as_values(x, value)))


def replace_contents(op: str, x: Tensor[KindT], contents: Callable[[], Tensor[KindT]]) -> None:
    """Make the object `x` what `contents` gives. A view or a tracked leaf is a ValueError.

    `contents` runs once a journal has noted `x`, which then keeps its memory from being written over.
    """
    tracking.refuse_leaf(op, x)
    views.refuse_write(op, x)
    remember(x, "backend", "primitive")
    new = contents()
    x.backend, x.primitive = new.backend, new.primitive


def _updated(x: Tensor[KindT], key: Any, values: Tensor[KindT]) -> Tensor[KindT]:
    if not values.shape and _is_full_mask(x, key):
        return F.where(key, values, x)
    selection = select(_ASSIGN, x, key)
    if selection.index is None:
        region = _spread(values, tuple(selection.shape))
        return _with_region(in_place.target(x, region.numel()), selection, region)
    picking = _Picking(selection, selection.index)
    values = _spread(values, picking.result_shape)
    if (rows := picking.as_rows(x)) is not None:
        positions, width = rows
        src = _shaped(values, (positions.numel(), width))
        return F._set_rows(in_place.target(x, src.numel()), positions, src)
    old = picking.merged(_region(x, selection))
    shape = index_checks.with_size(old.shape, picking.dim, picking.vector.numel())
    index = index_checks.along(picking.vector, picking.dim, shape)
    new = picking.unmerged(F._scatter(old, picking.dim, index, _shaped(values, shape)))
    if selection.ranges == list(map(range, x.shape)):
        return _shaped(new, x.shape)
    return _with_region(x, selection, new)


def _is_full_mask(x: Tensor[Any], key: Any) -> bool:
    if getattr(key, "backend", None) is not x.backend.base:
        return False
    return bool(code_of(key.dtype) == "b" and key.shape == x.shape)


class _Picking:
    """The picked axes of a region merged into one, which a vector of positions then indexes."""

    def __init__(self, selection: Selection, index: Tensor[Int]) -> None:
        shape, picked = selection.shape, selection.picked
        others = [axis for axis in range(len(shape)) if axis not in picked]
        self._selection = selection
        self.dim = 0 if selection.in_front else picked[0]
        self.vector = _shaped(index, (index.numel(),))
        self._order = [*others[: self.dim], *picked, *others[self.dim :]]
        self._ordered_shape = tuple([shape[axis] for axis in self._order])
        before, after = (
            self._ordered_shape[: self.dim],
            self._ordered_shape[self.dim + len(picked) :],
        )
        self._merged_shape = (*before, math.prod([shape[axis] for axis in picked]), *after)
        self.result_shape = (*before, *index.shape, *after)

    def merged(self, region: Tensor[KindT]) -> Tensor[KindT]:
        return _shaped(_permuted(region, self._order), self._merged_shape)

    def unmerged(self, merged: Tensor[KindT]) -> Tensor[KindT]:
        back = [self._order.index(axis) for axis in range(len(self._order))]
        return _permuted(_shaped(merged, self._ordered_shape), back)

    def would_copy(self, x: Tensor[Any]) -> bool:
        """Whether merging the region is likely to copy most of `x`, even if that is in C order."""
        selection = self._selection
        is_rearranged = len(selection.picked) > 1 and self._order != sorted(self._order)
        is_flipped = any(positions.step < 0 for positions in selection.ranges)
        return (is_rearranged or is_flipped) and 2 * math.prod(selection.shape) >= x.numel()

    def as_rows(self, x: Tensor[Any]) -> tuple[Tensor[Int], int] | None:
        """What is picked as rows of `x` in C order: their positions and width. None for too many."""
        selection, count = self._selection, math.prod(self.result_shape)
        if not in_place.is_small_part(count, x) or self.vector.backend.recorder:
            return None
        axes = _axes_in_memory(x.shape, selection)
        picked = [axes[axis] for axis in selection.picked]
        before = [axes[axis] for axis in self._order[: self.dim]]
        after = [axes[axis] for axis in self._order[self.dim + len(picked) :]]
        width = 1
        while after and after[-1].is_whole and after[-1].step in (0, width):
            width *= after.pop().size
        if count // width * _COST_OF_A_POSITION > x.numel():
            return None
        vector = self.vector.backend.to_host(self.vector.primitive).astype(np.intp)
        coordinates = np.unravel_index(vector, [axis.size for axis in picked])
        offsets = np.dot([axis.step for axis in picked], coordinates)
        grid = np.ix_(*[axis.offsets for axis in before], offsets, *[a.offsets for a in after])
        starts = zip(selection.ranges, _strides(x.shape), strict=True)
        places = sum(grid, sum(positions.start * stride for positions, stride in starts))
        return interop.tensor(np.ravel(places) // width, Int, x.backend.base), width


class _Axis(NamedTuple):
    """An axis of a region, with the distance between its elements when the tensor is in C order."""

    size: int
    step: int
    is_whole: bool

    @property
    def offsets(self) -> Array:
        return np.arange(self.size) * self.step


def _strides(shape: Shape) -> list[int]:
    return [math.prod(shape[dim + 1 :]) for dim in range(len(shape))]


def _axes_in_memory(shape: Shape, selection: Selection) -> list[_Axis]:
    # The region and the tensor differ only in axes that have one element.
    others = (
        _Axis(len(positions), positions.step * stride, len(positions) == size)
        for positions, size, stride in zip(selection.ranges, shape, _strides(shape), strict=True)
        if len(positions) != 1
    )
    return [_Axis(1, 0, True) if size == 1 else next(others) for size in selection.shape]


def _shaped(x: Tensor[KindT], shape: Shape) -> Tensor[KindT]:
    return x if x.shape == shape else F._reshape(x, shape)


def _permuted(x: Tensor[KindT], order: list[int]) -> Tensor[KindT]:
    return x if order == sorted(order) else F._permute(x, order)


def _rising(positions: range) -> tuple[int, int, int]:
    """The start, stop and step of the same positions from low to high, all within the axis."""
    if len(positions) < 2:
        return (positions[0], positions[0] + 1, 1) if positions else (0, 0, 1)
    low, high = sorted((positions[0], positions[-1]))
    return low, high + 1, abs(positions.step)


def _flipped(x: Tensor[KindT], ranges: list[range]) -> Tensor[KindT]:
    falling = [dim for dim, each in enumerate(ranges) if each.step < 0 and len(each) > 1]
    return F._flip(x, falling) if falling else x


def _region(x: Tensor[KindT], selection: Selection) -> Tensor[KindT]:
    for dim, positions in enumerate(selection.ranges):
        if len(positions) < x.shape[dim]:
            x = F._slice(x, dim, *_rising(positions))
    return _shaped(_flipped(x, selection.ranges), tuple(selection.shape))


def _with_region(x: Tensor[KindT], selection: Selection, region: Tensor[KindT]) -> Tensor[KindT]:
    ranges = selection.ranges
    region = _flipped(_shaped(region, tuple(map(len, ranges))), ranges)
    rising = list(map(_rising, ranges))
    starts, steps = [start for start, _, _ in rising], [step for _, _, step in rising]
    return F._set_slices(x, region, starts, steps)


def _as_values(x: Tensor[Any], value: Any) -> Tensor[Any]:
    """What is assigned, as a tensor with the dtype and backend of `x`."""
    if isinstance(value, list | tuple | range | np.ndarray):
        values = _from_data(x, value)
    else:
        values = operands.as_tensor(_ASSIGN, value, like=x)
    operands.align(_ASSIGN, (Kind, x.kind), x, values, lift=False)
    return values if values.dtype == x.dtype else F.cast(values, x.dtype)


def _from_data(x: Tensor[Any], data: Sequence[Any] | Array) -> Tensor[Any]:
    """Python numbers that fit the kind of `x` take its dtype directly, and so are rounded once."""
    try:
        values = interop.tensor(data, backend=x.backend.base)
        fits = (
            values.kind is x.kind or (values.kind is Int and x.kind is Float) or not values.numel()
        )
        if fits and not isinstance(data, np.ndarray):
            return interop.tensor(data, x.dtype, x.backend.base)
    except (TypeError, ValueError, OverflowError) as error:
        raise type(error)(f"{_ASSIGN}: {str(error).removeprefix('tensor: ')}") from None
    return values


def _spread(values: Tensor[KindT], shape: Shape) -> Tensor[KindT]:
    """`values` broadcast to `shape`. As in NumPy, they may have extra axes of size 1 in front."""
    extra = max(values.ndim - len(shape), 0)
    kept = values.shape[extra:]
    if math.prod(values.shape[:extra]) != 1 or broadcast_pair(kept, shape) != shape:
        raise ValueError(f"{_ASSIGN}: cannot broadcast shape {values.shape} to {shape}")
    values = _shaped(values, kept)
    return values if kept == shape else F._expand(values, shape)

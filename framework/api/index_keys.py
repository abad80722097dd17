"""What the key in `x[key]` selects, by NumPy's rules."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from types import EllipsisType
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from framework.api import functional as F
from framework.api import index_checks, interop, operands
from framework.api.kinds import Bool, Int, IntOrBool, Kind
from framework.trait.dtypes import Array, Shape, code_of
from framework.trait.shapes import broadcast_pair

if TYPE_CHECKING:
    from framework.api.tensor import Tensor

Key: TypeAlias = "int | np.integer[Any] | slice | EllipsisType | Tensor[Int] | Tensor[Bool] | Array | Sequence[Any] | None"
_PLAIN = (int, slice, type(None), EllipsisType)


@dataclass(slots=True)
class Selection:
    """A key in two stages: slices cut out a region, and index tensors pick from some of its axes."""

    # The positions that the region has on each axis of the tensor.
    ranges: list[range] = field(default_factory=list)
    # The region's shape, less the axes that an int took and with those that None added.
    shape: list[int] = field(default_factory=list)
    # The axes of `shape` that are picked from.
    picked: list[int] = field(default_factory=list)
    # Positions in the picked axes, flattened together. None if there is nothing to pick.
    index: Tensor[Int] | None = None
    # Whether the index's axes come first in the result, and not where the picked ones were.
    in_front: bool = False

    def pick(self, op: str, index: Tensor[Int], sizes: Shape) -> None:
        """Add axes of these sizes, with positions in them."""
        self.picked += range(len(self.shape), len(self.shape) + len(sizes))
        self.shape += sizes
        if self.index is not None:
            if broadcast_pair(self.index.shape, index.shape) is None:
                raise IndexError(
                    f"{op}: cannot broadcast indices of shapes {self.index.shape} and {index.shape}"
                )
            index = self.index.int() * math.prod(sizes) + index.int()
        self.index = index


def select(op: str, x: Tensor[Any], key: Key) -> Selection:
    items = [
        item if type(item) in _PLAIN else _normalised(op, x, item)
        for item in (key if isinstance(key, tuple) else (key,))
    ]
    spare = x.ndim - sum(map(_axes_taken, items))
    if spare < 0:
        raise IndexError(f"{op}: got {x.ndim - spare} indices for a tensor of shape {x.shape}")
    ellipses = sum([item is ... for item in items])
    if ellipses > 1:
        raise IndexError(f"{op}: a key can have only one `...`")
    found = Selection()
    for item in items if ellipses else (*items, ...):
        dim = len(found.ranges)
        if item is None:
            found.shape.append(1)
        elif item is ...:
            found.ranges += map(range, x.shape[dim : dim + spare])
            found.shape += x.shape[dim : dim + spare]
        elif type(item) is int:
            position = _position(op, item, dim, x.shape[dim])
            found.ranges.append(range(position, position + 1))
        elif type(item) is slice:
            found.ranges.append(_range(op, item, x.shape[dim]))
            found.shape.append(len(found.ranges[-1]))
        else:
            sizes = x.shape[dim : dim + _axes_taken(item)]
            found.ranges += map(range, sizes)
            # A lone True or False picks from a new axis.
            found.pick(op, _positions(op, x, item, dim, sizes), sizes or (1,))
    if found.index is not None:
        # Beside an index tensor, an int counts as one too.
        places = [i for i, item in enumerate(items) if type(item) not in _PLAIN[1:]]
        found.in_front = places[-1] - places[0] >= len(places)
    return found


def _normalised(op: str, x: Tensor[Any], item: Any) -> Any:
    """An int, or else a tensor or an array of ints or bools."""
    if hasattr(item, "primitive"):
        operands.align(op, (Kind, IntOrBool), x, item, lift=False)
        if item.backend.recorder is not None:  # under vmap it is no one number
            return item
    else:
        item = _as_array(op, item)
    return item.item() if code_of(item.dtype) != "b" and not item.shape else item


def _as_array(op: str, item: Any) -> Array:
    try:
        array = np.asarray(item.__index__() if _is_number(item) else item)
    except ValueError as error:
        raise ValueError(f"{op}: an index is not rectangular: {error}") from None
    if array.size == 0 and not hasattr(item, "dtype"):
        return array.astype(np.intp)
    if code_of(array.dtype) not in "iub":
        got = type(item).__name__ + f" of {array.dtype}" * (array.ndim > 0)
        raise TypeError(
            f"{op}: an index is an int, a slice, None, `...`, or ints or bools in a tensor, an "
            f"array or a list; got {got}"
        )
    return array


def _is_number(item: Any) -> bool:
    """Whether Python would take `item` for an int, which NumPy does with all but bools."""
    return hasattr(item, "__index__") and not isinstance(item, bool) and not hasattr(item, "dtype")


def _axes_taken(item: Any) -> int:
    if item is None or item is ...:
        return 0
    return 1 if type(item) in _PLAIN or code_of(item.dtype) != "b" else len(item.shape)


def _position(op: str, index: int, dim: int, size: int) -> int:
    if not -size <= index < size:
        raise index_checks.out_of_range(op, index, dim, size)
    return index % size


def _range(op: str, item: slice, size: int) -> range:
    try:
        return range(size)[item]
    except TypeError:
        raise TypeError(f"{op}: a slice takes ints and None, got {item}") from None
    except ValueError:
        raise ValueError(f"{op}: the step of a slice cannot be zero") from None


def _positions(op: str, x: Tensor[Any], item: Any, dim: int, sizes: Shape) -> Tensor[Int]:
    """An index or a mask, as positions in the axes from `dim` on that have these sizes."""
    is_mask = code_of(item.dtype) == "b"
    if is_mask and item.shape != sizes:
        raise IndexError(
            f"{op}: a mask of shape {item.shape} does not match shape {x.shape} at dim {dim}"
        )
    if isinstance(item, np.ndarray):
        # Checked first, since the backend's integers may be narrower than the array's.
        for bound in (item.min(), item.max()) if item.size and not is_mask else ():
            _position(op, int(bound), dim, sizes[0])
        item = interop.tensor(item, Bool if is_mask else Int, x.backend.base)
    if is_mask:
        return F._true_positions(item)
    return index_checks.checked_index(op, item, dim, sizes[0])

"""Checks on index tensors, which formulas call. Each takes the op's name first, for its message.

An index is checked once, by the op that the user called. The private ops under it clamp whatever
they get, so that a gradient need not read the index back from a device again.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from framework.api import check, operands
from framework.api import functional as F
from framework.api.donation import stored
from framework.api.kinds import Bool, Int, KindT
from framework.trait.dtypes import Array, Scalar, Shape, code_of

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def every_entry(x: Tensor[Any]) -> Array:
    """The values, to read only. Under `vmap` they are those of all the items."""
    values = stored(x)
    return values.backend.to_host(values.primitive)


def holds_anywhere(flags: Tensor[Bool]) -> bool:
    """As `flags.any().item()`. Under `vmap`, whether it does for any item."""
    return bool(every_entry(flags.any()).any())


def bounds_of(index: Tensor[Int]) -> tuple[int, int]:
    """The least and the greatest entry; `(0, -1)` if there are none."""
    entries = every_entry(index)
    return (int(entries.min()), int(entries.max())) if entries.size else (0, -1)


def can_divide(y: Tensor[Any]) -> bool:
    """Whether it has no Int 0, by which no quotient is right."""
    return code_of(y.dtype) == "f" or bool(every_entry(y).all())


def out_of_range(op: str, index: int, dim: int, size: int) -> IndexError:
    return IndexError(f"{op}: index {index} is out of range for dim {dim} of size {size}")


def checked_index(op: str, index: Tensor[Int], dim: int, size: int) -> Tensor[Int]:
    """Positions along an axis of `size` elements, all counted from the front."""
    least, greatest = bounds_of(index)
    if least < -size or greatest >= size:
        raise out_of_range(op, least if least < -size else greatest, dim, size)
    if least >= 0:
        return index
    index = index.int()  # `size` may not fit the index's own dtype
    return F.where(index < 0, index + size, index)


def at_least_1d(x: Tensor[KindT]) -> Tensor[KindT]:
    """The index ops take a 0-d tensor for a vector of one element."""
    return x if x.shape else F._reshape(x, (1,))


def fits_beside(index: Shape, x: Shape, dim: int) -> bool:
    """Whether an index has the rank of `x`, and reaches past it on no axis but `dim`."""
    return len(index) == len(x) > 0 and all(
        axis == dim or size <= x[axis] for axis, size in enumerate(index)
    )


def element_index(op: str, index: Tensor[Int], x: Tensor[Any], dim: int) -> Tensor[Int]:
    """The index of `gather` or `scatter`, with an entry for each element that moves."""
    shape = x.shape or (1,)
    if not fits_beside(index.shape or (1,), shape, dim):
        raise ValueError(
            f"{op}: an index of shape {index.shape} does not fit shape {x.shape}: it needs the "
            f"same rank, and can be larger only in dim {dim}"
        )
    return checked_index(op, at_least_1d(index), dim, shape[dim])


def slice_index(op: str, index: Tensor[Int], x: Tensor[Any], dim: int) -> Tensor[Int]:
    """The index of `index_select` or `index_add`, with an entry for each slice that moves."""
    if index.ndim > 1:
        raise ValueError(f"{op}: index must be a vector, got shape {index.shape}")
    return checked_index(op, at_least_1d(index), dim, (x.shape or (1,))[dim])


def scattered_part(op: str, src: Tensor[KindT], index: Tensor[Int]) -> Tensor[KindT]:
    """The elements of `src` that have an entry in `index`. A 0-d `src` serves for all of them."""
    if not src.shape:
        return F._expand(src, index.shape)
    if not fits_beside(index.shape, src.shape, -1):
        raise ValueError(
            f"{op}: src of shape {src.shape} does not cover an index of shape {index.shape}"
        )
    for dim, size in enumerate(index.shape):
        if size < src.shape[dim]:
            src = F._slice(src, dim, 0, size, 1)
    return src


def number_like(op: str, x: Tensor[KindT], value: Scalar) -> Tensor[KindT]:
    """A user's number as a 0-d tensor with the dtype of `x`, which it must fit."""
    check.fits(op, value, x.dtype)
    return operands.scalar_like(x, value)


def along(vector: Tensor[KindT], dim: int, shape: Shape) -> Tensor[KindT]:
    """A vector laid along `dim` of `shape`, and repeated on the other axes."""
    return F._expand(F._reshape(vector, vector.shape + (1,) * (len(shape) - dim - 1)), shape)


def with_size(shape: Shape, dim: int, size: int) -> Shape:
    return (*shape[:dim], size, *shape[dim + 1 :])

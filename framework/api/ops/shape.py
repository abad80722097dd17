"""The shape ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from framework.api import check
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.kinds import KindT
from framework.api.operands import Several, align, as_tensor, scalar_like
from framework.api.sizes import as_tuple, fitted_shape, valid_shape
from framework.api.views import as_view_of
from framework.trait.kinds import Float, Int, Kind

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _expand(x: Tensor[KindT], size: Sequence[int]) -> Tensor[KindT]:
    """`x` broadcast to a shape that is given in full."""
    check.kind("expand", x, Kind)
    size = check.integers("expand", "size", size)
    if not (
        len(valid_shape("expand", size)) >= x.ndim
        and all(had in (1, wanted) for had, wanted in zip(x.shape[::-1], size[::-1], strict=False))
    ):
        raise ValueError(f"expand: cannot expand shape {x.shape} to {size}")
    return x.wrap(x.backend._expand(x.primitive, size))


def _flip(x: Tensor[KindT], dims: Sequence[int]) -> Tensor[KindT]:
    """`x` in reverse order along each of `dims`, counted from the front."""
    check.kind("flip", x, Kind)
    dims = check.integers("flip", "dims", dims)
    check.holds(
        "flip",
        all(0 <= axis < x.ndim for axis in dims),
        "all(0 <= axis < x.ndim for axis in dims)",
        x=x,
        dims=dims,
    )
    if len(set(dims)) != len(dims):
        raise ValueError(f"flip: dims {dims} name an axis twice")
    return x.wrap(x.backend._flip(x.primitive, dims))


def _per_channel(x: Tensor[Float], rank: int) -> Tensor[Float]:
    """A vector shaped to broadcast along axis 1 of a tensor with `rank` axes."""
    check.kind("per_channel", x, Float)
    rank = check.integer("per_channel", "rank", rank)
    check.holds("per_channel", x.ndim == 1, "x.ndim == 1", x=x)
    return x.reshape(x.shape + (1,) * (rank - 2))


def _permute(x: Tensor[KindT], dims: Sequence[int]) -> Tensor[KindT]:
    """`x` with its axes in the order of `dims`, each counted from the front."""
    check.kind("permute", x, Kind)
    dims = check.integers("permute", "dims", dims)
    if sorted(dims) != list(range(x.ndim)):
        raise ValueError(f"permute: dims {dims} do not name each axis of shape {x.shape} once")
    return x.wrap(x.backend._permute(x.primitive, dims))


def _reshape(x: Tensor[KindT], shape: Sequence[int]) -> Tensor[KindT]:
    """The same elements in a shape that is given in full."""
    check.kind("reshape", x, Kind)
    shape = check.integers("reshape", "shape", shape)
    check.holds(
        "reshape",
        math.prod(valid_shape("reshape", shape)) == x.numel(),
        "prod(valid_shape(shape)) == x.numel()",
        shape=shape,
        x=x,
    )
    return x.wrap(x.backend._reshape(x.primitive, shape))


def broadcast_to(x: Tensor[KindT], size: Sequence[int]) -> Tensor[KindT]:
    """`x` repeated to a shape that it broadcasts to, without a copy.

    Args:
        x: A tensor of kind Float, Int or Bool.

    Needs:
        len(size) >= x.ndim and all(have == 1 or want in (have, -1) for have, want in
            zip(x.shape[::-1], size[::-1], strict=False))

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0])
        >>> fw.testing.assert_close(fw.broadcast_to(x, (2, 2)), [[1.0, 2.0], [1.0, 2.0]])
    """
    check.kind("broadcast_to", x, Kind)
    size = check.integers("broadcast_to", "size", size)
    if not (
        len(size) >= x.ndim
        and all(
            have == 1 or want in (have, -1)
            for have, want in zip(x.shape[::-1], size[::-1], strict=False)
        )
    ):
        raise ValueError(f"broadcast_to: shape {x.shape} does not broadcast to {size}")
    extra = len(size) - x.ndim
    return as_view_of(
        x,
        F._expand(
            x,
            valid_shape(
                "broadcast_to",
                [
                    x.shape[at - extra] if n == -1 and at >= extra else n
                    for at, n in enumerate(size)
                ],
            ),
        ),
    )


@composite_op
def diag(x: Tensor[KindT], diagonal: int = 0) -> Tensor[KindT]:
    """A square matrix with the vector `x` on a diagonal, or that diagonal of the matrix `x`.

    A positive `diagonal` is above the main one.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim in (1, 2)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0])
        >>> fw.testing.assert_close(fw.diag(x), [[1.0, 0.0], [0.0, 2.0]])
    """
    check.kind("diag", x, Kind)
    diagonal = check.integer("diag", "diagonal", diagonal)
    if x.ndim not in (1, 2):
        raise ValueError(f"diag: needs a vector or a matrix, got shape {x.shape}")
    if x.ndim == 2:
        return x.diagonal(diagonal)
    side = x.shape[0] + abs(diagonal)
    shape = valid_shape("diag", (side, side))
    return F._reshape(
        F._unslice(x, 0, max(diagonal, -diagonal * side), side + 1, side * side), shape
    )


@composite_op
def diag_embed(x: Tensor[KindT], offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor[KindT]:
    """Square matrices over `dim1` and `dim2`, with the last axis of `x` on one diagonal and zeros
    elsewhere.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim > 0`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0])
        >>> fw.testing.assert_close(fw.diag_embed(x), [[1.0, 0.0], [0.0, 2.0]])
    """
    check.kind("diag_embed", x, Kind)
    offset = check.integer("diag_embed", "offset", offset)
    dim1 = check.integer("diag_embed", "dim1", dim1)
    dim2 = check.integer("diag_embed", "dim2", dim2)
    if x.ndim <= 0:
        raise ValueError("diag_embed: a 0-d tensor has no axis to lay on a diagonal")
    size = x.shape[-1] + abs(offset)
    first, second = (
        check.dim("diag_embed", dim1, x.ndim + 1),
        check.dim("diag_embed", dim2, x.ndim + 1),
    )
    if first == second:
        raise ValueError(f"diag_embed: dim1 and dim2 must differ, got {dim1} and {dim2}")
    shape = valid_shape("diag_embed", (*x.shape[:-1], size, size))
    flat = F._unslice(
        x, x.ndim - 1, offset if offset > 0 else -offset * size, size + 1, size * size
    )
    return flat.reshape(shape).movedim((-2, -1), (first, second))


def diagonal(x: Tensor[KindT], offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor[KindT]:
    """The diagonals of the matrices that `dim1` and `dim2` span, as a new last axis.

    A positive `offset` picks a diagonal above the main one.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim1: An axis.
        dim2: An axis.

    Needs:
        dim1 != dim2

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.diagonal(x), [1.0, 4.0])
    """
    check.kind("diagonal", x, Kind)
    offset = check.integer("diagonal", "offset", offset)
    dim1 = check.dim("diagonal", dim1, x.ndim)
    dim2 = check.dim("diagonal", dim2, x.ndim)
    if dim1 == dim2:
        raise ValueError(
            f"diagonal: needs two different axes, got dim {dim1} of shape {x.shape} twice"
        )
    check.holds("diagonal", x.ndim >= 1, "x.ndim >= 1", x=x)
    rows, columns = x.shape[dim1], x.shape[dim2]
    length = max(min(rows + min(offset, 0), columns - max(offset, 0)), 0)
    flat = x.movedim((dim1, dim2), (-2, -1)).flatten(-2)
    start = max(offset, -offset * columns) if length else 0
    return as_view_of(
        x,
        F._slice(flat, -1, start, min(start + length * (columns + 1), rows * columns), columns + 1),
    )


def expand(
    x: Tensor[KindT], *args: int | Sequence[int], size: Sequence[int] | None = None
) -> Tensor[KindT]:
    """`x` repeated along its axes of size 1, and along new ones in front, without a copy.

    A size of -1 keeps that axis as it is.

    Args:
        x: A tensor of kind Float, Int or Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0], [2.0]])
        >>> fw.testing.assert_close(fw.expand(x, (-1, 3)), [[1.0, 1.0, 1.0], [2.0, 2.0, 2.0]])
    """
    check.kind("expand", x, Kind)
    size = check.integers("expand", "size", check.spread("expand", "size", args, size))
    old = (1,) * (len(size) - x.ndim) + x.shape
    new = tuple([had if wanted == -1 else wanted for had, wanted in zip(old, size, strict=False)])
    if len(size) < x.ndim or -1 in size[: len(size) - x.ndim]:
        raise ValueError(f"expand: cannot expand shape {x.shape} to {size}")
    return as_view_of(x, F._expand(x, new))


def flatten(x: Tensor[KindT], start_dim: int = 0, end_dim: int = -1) -> Tensor[KindT]:
    """`x` with the axes from `start_dim` to `end_dim`, both included, merged into one.

    Args:
        x: A tensor of kind Float, Int or Bool.
        start_dim: An axis.
        end_dim: An axis.

    Needs:
        start_dim <= end_dim

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.flatten(x), [1.0, 2.0, 3.0, 4.0])
    """
    check.kind("flatten", x, Kind)
    start_dim = check.dim("flatten", start_dim, x.ndim)
    end_dim = check.dim("flatten", end_dim, x.ndim)
    if not start_dim <= end_dim:
        raise ValueError(f"flatten: start_dim {start_dim} comes after end_dim {end_dim}")
    merged = math.prod(x.shape[start_dim : end_dim + 1])
    return as_view_of(x, F._reshape(x, x.shape[:start_dim] + (merged,) + x.shape[end_dim + 1 :]))


@composite_op
def flip(
    x: Tensor[KindT], *args: int | Sequence[int], dims: Sequence[int] | None = None
) -> Tensor[KindT]:
    """`x` in reverse order along each of `dims`.

    Args:
        x: A tensor of kind Float, Int or Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.flip(x, (1,)), [[2.0, 1.0], [4.0, 3.0]])
    """
    check.kind("flip", x, Kind)
    dims = check.integers("flip", "dims", check.spread("flip", "dims", args, dims))
    axes = [check.dim("flip", axis, x.ndim) for axis in dims]
    return F._flip(x, axes if x.ndim else [])


@composite_op
def meshgrid(
    *args: Tensor[KindT] | Sequence[Tensor[KindT]],
    tensors: Sequence[Tensor[KindT]] | None = None,
    indexing: Literal["ij", "xy"] = "ij",
) -> tuple[Tensor[KindT], ...]:
    """Each vector repeated over the grid that all of them span, without a copy.

    With `indexing="xy"` the first two axes of the grid are swapped.

    Args:
        tensors: Float, Int or Bool tensors. Needs `all(each.ndim <= 1 for each in tensors)`.
        indexing: "ij" or "xy".

    Example:
        >>> import framework as fw
        >>> tensors = [fw.tensor([1.0, 2.0]), fw.tensor([3.0])]
        >>> fw.testing.assert_close(fw.meshgrid(tensors), [[[1.0], [2.0]], [[3.0], [3.0]]])
    """
    tensors = Several("meshgrid", "tensors", check.spread("meshgrid", "tensors", args, tensors))
    (tensors,) = align("meshgrid", Kind, tensors, lift=False)
    check.choice("meshgrid", "indexing", indexing, "ij", "xy")
    if not all(each.ndim <= 1 for each in tensors):
        raise ValueError(
            f"meshgrid: needs vectors or 0-d tensors, got shapes {[each.shape for each in tensors]}"
        )
    rank = len(tensors)
    axes = [1, 0] + list(range(2, rank)) if indexing == "xy" and rank > 1 else list(range(rank))
    shape = valid_shape("meshgrid", [tensors[axis].numel() for axis in axes])
    return tuple(
        F._expand(F._reshape(each, (each.numel(),) + (1,) * (rank - 1 - axis)), shape)
        for each, axis in zip(tensors, axes, strict=False)
    )


def movedim(
    x: Tensor[KindT], source: int | Sequence[int], destination: int | Sequence[int]
) -> Tensor[KindT]:
    """`x` with the axes at `source` moved to `destination`, and the others in their old order.

    Args:
        x: A tensor of kind Float, Int or Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0]])
        >>> fw.testing.assert_close(fw.movedim(x, 0, 1), [[1.0], [2.0]])
    """
    check.kind("movedim", x, Kind)
    source = check.one_of("movedim", "source", source, check.integer, check.integers)
    destination = check.one_of("movedim", "destination", destination, check.integer, check.integers)
    old = [check.dim("movedim", axis, x.ndim) for axis in as_tuple(source)]
    new = [check.dim("movedim", axis, x.ndim) for axis in as_tuple(destination)]
    if not len(old) == len(new) == len(set(old)) == len(set(new)):
        raise ValueError(
            f"movedim: source {source} and destination {destination} must name equally many axes, each once"
        )
    others = [axis for axis in range(x.ndim) if axis not in old]
    return as_view_of(
        x,
        F._permute(
            x, [old[new.index(place)] if place in new else others.pop(0) for place in range(x.ndim)]
        ),
    )


def permute(
    x: Tensor[KindT], *args: int | Sequence[int], dims: Sequence[int] | None = None
) -> Tensor[KindT]:
    """`x` with its axes in the order of `dims`, without a copy.

    Args:
        x: A tensor of kind Float, Int or Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0]])
        >>> fw.testing.assert_close(fw.permute(x, (1, 0)), [[1.0], [2.0]])
    """
    check.kind("permute", x, Kind)
    dims = check.integers("permute", "dims", check.spread("permute", "dims", args, dims))
    if any(not -x.ndim <= axis < x.ndim for axis in dims):
        raise IndexError(f"permute: dims {dims} are out of range for shape {x.shape}")
    return as_view_of(x, F._permute(x, tuple([axis % x.ndim for axis in dims])))


@composite_op
def repeat(
    x: Tensor[KindT], *args: int | Sequence[int], repeats: Sequence[int] | None = None
) -> Tensor[KindT]:
    """`x` tiled so many times along each axis. Further counts, in front, make new axes.

    Args:
        x: A tensor of kind Float, Int or Bool.
        repeats: Needs `min(repeats, default=0) >= 0`.

    Needs:
        len(repeats) >= x.ndim

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([5.0, 6.0])
        >>> fw.testing.assert_close(fw.repeat(x, (2,)), [5.0, 6.0, 5.0, 6.0])
    """
    check.kind("repeat", x, Kind)
    repeats = check.integers("repeat", "repeats", check.spread("repeat", "repeats", args, repeats))
    if len(repeats) < x.ndim:
        raise ValueError(f"repeat: needs a count for each axis of shape {x.shape}, got {repeats}")
    if not min(repeats, default=0) >= 0:
        raise ValueError(f"repeat: a count cannot be negative, got {repeats}")
    sizes = (1,) * (len(repeats) - x.ndim) + x.shape
    shape = valid_shape(
        "repeat", [count * size for count, size in zip(repeats, sizes, strict=False)]
    )
    single: list[int] = []
    tiled: list[int] = []
    for count, size in zip(repeats, sizes, strict=False):
        if count * size != 1:
            single.extend([1, size])
            tiled.extend([count, size])
    return F._reshape(F._expand(F._reshape(x, single), tiled), shape)


@composite_op
def repeat_interleave(
    x: Tensor[KindT],
    repeats: Tensor[Int] | int | None = None,
    dim: int | None = None,
    *,
    output_size: int | None = None,
) -> Tensor[KindT]:
    """Each slice of `x` along `dim` repeated in place: all equally often, or each by its own count.

    Without `dim`, `x` is taken flat. Given only a vector of counts, it repeats their positions.
    `output_size`, if given, must be the length of the result.

    Args:
        x: A tensor of kind Float, Int or Bool.
        repeats: A tensor of kind Int, or a number, or None.
        dim: An axis, or None.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([5.0, 6.0, 7.0])
        >>> repeats = fw.tensor([2, 0, 1])
        >>> fw.testing.assert_close(fw.repeat_interleave(x, repeats), [5.0, 5.0, 7.0])
    """
    repeats = as_tensor("repeat_interleave", repeats, like=x, kind=Int)
    x, repeats = align("repeat_interleave", (Kind, Int), x, repeats, optional=(1,), lift=False)
    if dim is not None:
        dim = check.dim("repeat_interleave", dim, x.ndim)
    if output_size is not None:
        output_size = check.integer("repeat_interleave", "output_size", output_size)
    if repeats is None:
        if x.kind is not Int:
            raise TypeError(
                f"repeat_interleave: needs repeats, unless its only argument is Int counts; got {x.dtype}"
            )
        repeats = x.int()
        x = F.arange(x.numel(), backend=x.backend)
    source = x.flatten() if dim is None or x.ndim == 0 else x
    axis = dim or 0
    before, length, after = source.shape[:axis], source.shape[axis], source.shape[axis + 1 :]
    if repeats.ndim > 1 or repeats.numel() not in (1, length):
        raise ValueError(
            f"repeat_interleave: needs one count or {length} of them, got repeats of shape {repeats.shape}"
        )
    counts = repeats.flatten().tolist()
    if min(counts, default=0) < 0:
        raise ValueError(f"repeat_interleave: a count cannot be negative, got {min(counts)}")
    total = counts[0] * length if len(counts) == 1 else sum(counts)
    if output_size not in (None, total):
        raise ValueError(
            f"repeat_interleave: output_size is {output_size}, but the counts give {total}"
        )
    shape = valid_shape("repeat_interleave", before + (total,) + after)
    if len(counts) == 1:
        return F._reshape(
            F._expand(source.unsqueeze(axis + 1), before + (length, counts[0]) + after), shape
        )
    return F._index_select(
        source,
        axis,
        F.searchsorted(repeats.cumsum(0), F.arange(total, backend=x.backend), right=True),
    )


def reshape(
    x: Tensor[KindT], *args: int | Sequence[int], shape: Sequence[int] | None = None
) -> Tensor[KindT]:
    """The same elements in another shape. One size may be -1, for whatever is left.

    Args:
        x: A tensor of kind Float, Int or Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0, 4.0])
        >>> fw.testing.assert_close(fw.reshape(x, (2, -1)), [[1.0, 2.0], [3.0, 4.0]])
    """
    check.kind("reshape", x, Kind)
    shape = check.integers("reshape", "shape", check.spread("reshape", "shape", args, shape))
    return as_view_of(x, F._reshape(x, fitted_shape("reshape", shape, x.shape)))


@composite_op
def rot90(x: Tensor[KindT], k: int = 1, dims: Sequence[int] = (0, 1)) -> Tensor[KindT]:
    """`x` turned by `k` quarter turns, from the first of `dims` towards the second.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dims: Needs `len(dims) == 2`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.rot90(x), [[2.0, 4.0], [1.0, 3.0]])
    """
    check.kind("rot90", x, Kind)
    k = check.integer("rot90", "k", k)
    dims = check.integers("rot90", "dims", dims)
    if len(dims) != 2:
        raise ValueError(f"rot90: needs two axes, got {dims}")
    first, second = check.dim("rot90", dims[0], x.ndim), check.dim("rot90", dims[1], x.ndim)
    if first == second:
        raise ValueError(f"rot90: needs two different axes, got {dims} for shape {x.shape}")
    flipped = F._flip(x, [(), (second,), tuple(sorted([first, second])), (first,)][k % 4])
    return flipped.transpose(first, second) if k % 2 else flipped


def squeeze(x: Tensor[KindT], dim: int | Sequence[int] | None = None) -> Tensor[KindT]:
    """`x` without its axes of size 1: all of them, or those among `dim`.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0], [2.0]])
        >>> fw.testing.assert_close(fw.squeeze(x), [1.0, 2.0])
    """
    check.kind("squeeze", x, Kind)
    dim = check.dims("squeeze", dim, x.ndim)
    return as_view_of(
        x,
        F._reshape(
            x, tuple([size for axis, size in enumerate(x.shape) if size != 1 or axis not in dim])
        ),
    )


@composite_op
def tile(
    x: Tensor[KindT], *args: int | Sequence[int], dims: Sequence[int] | None = None
) -> Tensor[KindT]:
    """`x` tiled so many times along each of its last axes. Further counts, in front, make new axes.

    Args:
        x: A tensor of kind Float, Int or Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0], [2.0]])
        >>> fw.testing.assert_close(fw.tile(x, (2,)), [[1.0, 1.0], [2.0, 2.0]])
    """
    check.kind("tile", x, Kind)
    dims = check.integers("tile", "dims", check.spread("tile", "dims", args, dims))
    return x.repeat((1,) * (x.ndim - len(dims)) + dims)


def transpose(x: Tensor[KindT], dim0: int, dim1: int) -> Tensor[KindT]:
    """`x` with two axes swapped, without a copy.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim0: An axis.
        dim1: An axis.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.transpose(x, 0, 1), [[1.0, 3.0], [2.0, 4.0]])
    """
    check.kind("transpose", x, Kind)
    dim0 = check.dim("transpose", dim0, x.ndim)
    dim1 = check.dim("transpose", dim1, x.ndim)
    swapped = {dim0: dim1, dim1: dim0}
    return as_view_of(x, F._permute(x, tuple([swapped.get(axis, axis) for axis in range(x.ndim)])))


@composite_op
def tril(x: Tensor[KindT], diagonal: int = 0) -> Tensor[KindT]:
    """Each matrix of `x` with zeros above a diagonal: the main one, or so many to the right of it.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim >= 2`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.tril(x), [[1.0, 0.0], [3.0, 4.0]])
    """
    check.kind("tril", x, Kind)
    diagonal = check.integer("tril", "diagonal", diagonal)
    if x.ndim < 2:
        raise ValueError(f"tril: needs a matrix or a batch of them, got shape {x.shape}")
    rows, columns = x.shape[-2:]
    last_kept = F.arange(rows, backend=x.backend).unsqueeze(1) + max(-rows, min(diagonal, columns))
    return F.where(F.arange(columns, backend=x.backend) <= last_kept, x, scalar_like(x, 0))


@composite_op
def triu(x: Tensor[KindT], diagonal: int = 0) -> Tensor[KindT]:
    """Each matrix of `x` with zeros below a diagonal: the main one, or so many to the right of it.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim >= 2`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.triu(x), [[1.0, 2.0], [0.0, 4.0]])
    """
    check.kind("triu", x, Kind)
    diagonal = check.integer("triu", "diagonal", diagonal)
    if x.ndim < 2:
        raise ValueError(f"triu: needs a matrix or a batch of them, got shape {x.shape}")
    rows, columns = x.shape[-2:]
    first_kept = F.arange(rows, backend=x.backend).unsqueeze(1) + max(-rows, min(diagonal, columns))
    return F.where(F.arange(columns, backend=x.backend) >= first_kept, x, scalar_like(x, 0))


def unflatten(x: Tensor[KindT], dim: int, sizes: Sequence[int]) -> Tensor[KindT]:
    """`x` with the axis `dim` split into several. One size may be -1, for whatever is left.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim > 0`.
        dim: An axis.
        sizes: Needs `len(sizes) > 0`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0, 4.0])
        >>> fw.testing.assert_close(fw.unflatten(x, 0, (2, -1)), [[1.0, 2.0], [3.0, 4.0]])
    """
    check.kind("unflatten", x, Kind)
    dim = check.dim("unflatten", dim, x.ndim)
    sizes = check.integers("unflatten", "sizes", sizes)
    if x.ndim <= 0:
        raise ValueError("unflatten: a 0-d tensor has no axis to split")
    check.holds("unflatten", len(sizes) > 0, "len(sizes) > 0", sizes=sizes)
    return as_view_of(
        x,
        F._reshape(
            x,
            valid_shape(
                "unflatten",
                x.shape[:dim]
                + fitted_shape("unflatten", sizes, x.shape[dim : dim + 1])
                + x.shape[dim + 1 :],
            ),
        ),
    )


def unsqueeze(x: Tensor[KindT], dim: int) -> Tensor[KindT]:
    """`x` with a new axis of size 1 at `dim`.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: The position of the new axis.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0])
        >>> fw.testing.assert_close(fw.unsqueeze(x, 1), [[1.0], [2.0]])
    """
    check.kind("unsqueeze", x, Kind)
    dim = check.dim("unsqueeze", dim, x.ndim + 1)
    return as_view_of(
        x, F._reshape(x, valid_shape("unsqueeze", x.shape[:dim] + (1,) + x.shape[dim:]))
    )

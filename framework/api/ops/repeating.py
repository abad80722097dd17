"""The repeating ops, as users call them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from framework.api import check
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.kinds import KindT
from framework.api.operands import Several, align, as_tensor
from framework.api.sizes import valid_shape
from framework.trait.kinds import Int, Kind

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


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

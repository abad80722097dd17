"""The axes ops, as users call them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from framework.api import check
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.kinds import KindT
from framework.api.sizes import as_tuple
from framework.api.views import as_view_of
from framework.trait.kinds import Kind

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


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


def _permute(x: Tensor[KindT], dims: Sequence[int]) -> Tensor[KindT]:
    """`x` with its axes in the order of `dims`, each counted from the front."""
    check.kind("permute", x, Kind)
    dims = check.integers("permute", "dims", dims)
    if sorted(dims) != list(range(x.ndim)):
        raise ValueError(f"permute: dims {dims} do not name each axis of shape {x.shape} once")
    return x.wrap(x.backend._permute(x.primitive, dims))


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

"""The axes ops, as users call them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from framework.api import check
from framework.api import functional as F
from framework.api.kinds import KindT
from framework.trait.kinds import Kind

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _permute(x: Tensor[KindT], dims: Sequence[int]) -> Tensor[KindT]:
    """`x` with its axes in the order of `dims`, each counted from the front."""
    check.kind("permute", x, Kind)
    dims = check.integers("permute", "dims", dims)
    if sorted(dims) != list(range(x.ndim)):
        raise ValueError(f"permute: dims {dims} do not name each axis of shape {x.shape} once")
    return x.wrap(x.backend._permute(x.primitive, dims))


def flip(
    x: Tensor[KindT], *args: int | Sequence[int], dims: Sequence[int] | None = None
) -> Tensor[KindT]:
    """`x` in reverse order along each of `dims`.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dims: An axis, several, or None for all.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.flip(x, (1,)), [[2.0, 1.0], [4.0, 3.0]])
    """
    check.kind("flip", x, Kind)
    dims = check.dims("flip", check.spread("flip", "dims", args, dims), x.ndim)
    return x.wrap(x.backend.flip(x.primitive, dims))


def permute(
    x: Tensor[KindT], *args: int | Sequence[int], dims: Sequence[int] | None = None
) -> Tensor[KindT]:
    """`x` with its axes in the order of `dims`, without a copy.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dims: Ints.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0]])
        >>> fw.testing.assert_close(fw.permute(x, (1, 0)), [[1.0], [2.0]])
    """
    check.kind("permute", x, Kind)
    dims = check.integers("permute", "dims", check.spread("permute", "dims", args, dims))
    if any(not -x.ndim <= axis < x.ndim for axis in dims):
        raise IndexError(f"permute: dims {dims} are out of range for shape {x.shape}")
    return F._permute(x, tuple([axis % x.ndim for axis in dims]))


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
    return F._permute(x, tuple([swapped.get(axis, axis) for axis in range(x.ndim)]))

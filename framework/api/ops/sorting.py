"""The sorting ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Generic, NamedTuple

from framework.api import check
from framework.api import functional as F
from framework.api.kinds import KindT, NumericT
from framework.trait.kinds import Int, Kind, Numeric

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _argsort(x: Tensor[KindT], dim: int, descending: bool, count: int) -> Tensor[Int]:
    """The first `count` of the positions that put `x` in order along `dim`.

    Equal elements keep their order, in either direction. NaN is greater than any number.
    """
    check.kind("argsort", x, Kind)
    dim = check.dim("argsort", dim, x.ndim)
    descending = check.flag("argsort", "descending", descending)
    count = check.integer("argsort", "count", count)
    check.holds(
        "argsort",
        x.ndim > 0 and 0 <= count <= x.shape[dim],
        "x.ndim > 0 and 0 <= count <= x.shape[dim]",
        x=x,
        count=count,
        dim=dim,
    )
    return x.wrap(x.backend._argsort(x.primitive, dim, descending, count))


def argsort(
    x: Tensor[KindT], dim: int = -1, descending: bool = False, *, stable: bool = False
) -> Tensor[Int]:
    """The positions that put `x` in order along `dim`. NaN is greater than any number.

    Equal elements always keep their order, whatever `stable` says.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.
        descending: A bool.
        stable: A bool.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([3.0, math.nan, 1.0, 3.0])
        >>> fw.testing.assert_close(fw.argsort(x), [2, 0, 3, 1])
    """
    check.kind("argsort", x, Kind)
    dim = check.dim("argsort", dim, x.ndim)
    descending = check.flag("argsort", "descending", descending)
    stable = check.flag("argsort", "stable", stable)
    return (
        F._argsort(x, dim, descending, x.shape[dim])
        if x.ndim
        else F.zeros((), dtype=Int, backend=x.backend)
    )


class SortResult(NamedTuple, Generic[KindT]):
    values: Tensor[KindT]
    indices: Tensor[Int]


def sort(
    x: Tensor[KindT], dim: int = -1, descending: bool = False, *, stable: bool = False
) -> SortResult[KindT]:
    """The elements in order along `dim`, and where each came from. NaN is greater than any number.

    Equal elements always keep their order, whatever `stable` says.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.
        descending: A bool.
        stable: A bool.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([3.0, math.nan, 1.0, 3.0])
        >>> fw.testing.assert_close(fw.sort(x), [[1.0, 3.0, 3.0, math.nan], [2, 0, 3, 1]])
    """
    check.kind("sort", x, Kind)
    dim = check.dim("sort", dim, x.ndim)
    descending = check.flag("sort", "descending", descending)
    stable = check.flag("sort", "stable", stable)
    indices = x.argsort(dim, descending, stable=stable)
    return SortResult(F._gather(x, dim, indices) if x.ndim else x.clone(), indices)


class TopkResult(NamedTuple, Generic[NumericT]):
    values: Tensor[NumericT]
    indices: Tensor[Int]


def topk(
    x: Tensor[NumericT], k: int, dim: int = -1, largest: bool = True, sorted: bool = True
) -> TopkResult[NumericT]:
    """The `k` largest or smallest elements along `dim`, and where each came from.

    They are always in order, whatever `sorted` says, and the first of equal elements comes first.
    NaN
    is greater than any number.

    Args:
        x: A tensor of kind Float or Int.
        k: An int.
        dim: An axis.
        largest: A bool.
        sorted: A bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 5.0, 3.0, 4.0])
        >>> fw.testing.assert_close(fw.topk(x, 2), [[5.0, 4.0], [1, 3]])
    """
    check.kind("topk", x, Numeric)
    k = check.integer("topk", "k", k)
    dim = check.dim("topk", dim, x.ndim)
    largest = check.flag("topk", "largest", largest)
    sorted = check.flag("topk", "sorted", sorted)
    if not (0 <= k <= x.shape[dim] if x.ndim else k == 1):
        raise ValueError(f"topk: cannot take k = {k} elements from dim {dim} of shape {x.shape}")
    if x.ndim == 0:
        return TopkResult(x.clone(), F.zeros((), dtype=Int, backend=x.backend))
    indices = F._argsort(x, dim, largest, k)
    return TopkResult(F._gather(x, dim, indices), indices)

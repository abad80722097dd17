"""The reduction ops, as users call them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

from framework.api import check
from framework.api import functional as F
from framework.api.kinds import NumericT
from framework.trait.dtypes import DTypeLike
from framework.trait.kinds import Bool, Float, Int, Kind, Numeric

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


@overload
def sum(
    x: Tensor[NumericT],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[NumericT]: ...


@overload
def sum(
    x: Tensor[Bool],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Int]: ...


def sum(
    x: Tensor[Any],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Any]:
    """The sum along `dim`. That of Int or Bool is int64.

    Formula:
        init: 0
        combine: lhs + rhs

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.sum(x, dim=1), [3.0, 7.0])
    """
    check.kind("sum", x, Kind)
    dim = check.dims("sum", dim, x.ndim)
    keepdim = check.flag("sum", "keepdim", keepdim)
    dtype = check.dtype(
        "sum", (x.dtype if x.kind is Float else Int) if dtype is None else dtype, x.backend, Numeric
    )
    if x.dtype != dtype:
        x = F.cast(x, dtype)
    return x.wrap(x.backend.sum(x.primitive, dim, keepdim))

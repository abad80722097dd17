"""The reduction ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

from framework.api import check
from framework.api import functional as F
from framework.api.autocasting import autocast_wide
from framework.api.composites import composite_op
from framework.api.folding import fold_as
from framework.api.kinds import KindT, NumericT
from framework.trait.dtypes import DTypeLike
from framework.trait.kinds import Bool, Float, Int, Kind, Numeric
from framework.trait.shapes import reduced_count

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def all(
    x: Tensor[KindT], dim: int | Sequence[int] | None = None, keepdim: bool = False
) -> Tensor[Bool]:
    """Whether every element along `dim` is true, or not zero.

    Formula:
        map: x.bool()
        init: True
        combine: logical_and(lhs, rhs)

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[True, True], [True, False], [False, False]])
        >>> fw.testing.assert_close(fw.all(x, dim=1), [True, False, False])
    """
    check.kind("all", x, Kind)
    dim = check.dims("all", dim, x.ndim)
    keepdim = check.flag("all", "keepdim", keepdim)
    return x.wrap(x.backend.all(x.primitive, dim, keepdim))


def amax(
    x: Tensor[KindT], dim: int | Sequence[int] | None = None, keepdim: bool = False
) -> Tensor[KindT]:
    """The largest value along `dim`, or NaN if there is one. Ties share the gradient.

    Formula:
        combine: maximum(lhs, rhs)

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[4.0, 4.0, 1.0], [2.0, 7.0, 3.0]])
        >>> fw.testing.assert_close(fw.amax(x, dim=1), [4.0, 7.0])
    """
    check.kind("amax", x, Kind)
    dim = check.dims("amax", dim, x.ndim)
    keepdim = check.flag("amax", "keepdim", keepdim)
    check.not_empty("amax", x, dim)
    return x.wrap(x.backend.amax(x.primitive, dim, keepdim))


def amin(
    x: Tensor[KindT], dim: int | Sequence[int] | None = None, keepdim: bool = False
) -> Tensor[KindT]:
    """The smallest value along `dim`, or NaN if there is one. Ties share the gradient.

    Formula:
        combine: minimum(lhs, rhs)

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 1.0, 4.0], [2.0, -7.0, 3.0]])
        >>> fw.testing.assert_close(fw.amin(x, dim=1), [1.0, -7.0])
    """
    check.kind("amin", x, Kind)
    dim = check.dims("amin", dim, x.ndim)
    keepdim = check.flag("amin", "keepdim", keepdim)
    check.not_empty("amin", x, dim)
    return x.wrap(x.backend.amin(x.primitive, dim, keepdim))


def any(
    x: Tensor[KindT], dim: int | Sequence[int] | None = None, keepdim: bool = False
) -> Tensor[Bool]:
    """Whether any element along `dim` is true, or not zero.

    Formula:
        map: x.bool()
        init: False
        combine: logical_or(lhs, rhs)

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[True, True], [True, False], [False, False]])
        >>> fw.testing.assert_close(fw.any(x, dim=1), [True, True, False])
    """
    check.kind("any", x, Kind)
    dim = check.dims("any", dim, x.ndim)
    keepdim = check.flag("any", "keepdim", keepdim)
    return x.wrap(x.backend.any(x.primitive, dim, keepdim))


@composite_op
def count_nonzero(x: Tensor[KindT], dim: int | Sequence[int] | None = None) -> Tensor[Int]:
    """How many elements along `dim` are true, or not zero.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([[0.0, 3.0, math.nan], [0.0, -0.0, -1.0]])
        >>> fw.testing.assert_close(fw.count_nonzero(x, dim=1), [2, 1])
    """
    check.kind("count_nonzero", x, Kind)
    dim = check.dims("count_nonzero", dim, x.ndim)
    return x.bool().sum(dim)


@autocast_wide
def logsumexp(
    x: Tensor[Float], dim: int | Sequence[int] | None = None, keepdim: bool = False
) -> Tensor[Float]:
    """`log(sum(exp(x)))` along `dim`, without overflow on the way.

    An element of `-inf` has a gradient of 0.

    Formula:
        init: -inf
        combine: logaddexp(lhs, rhs)

    Args:
        x: A tensor of kind Float.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([[0.0, 0.0], [1000.0, -math.inf]])
        >>> fw.testing.assert_close(fw.logsumexp(x, dim=1), [0.693147181, 1000.0])
    """
    check.kind("logsumexp", x, Float)
    dim = check.dims("logsumexp", dim, x.ndim)
    keepdim = check.flag("logsumexp", "keepdim", keepdim)
    return x.wrap(x.backend.logsumexp(x.primitive, dim, keepdim))


@autocast_wide
@composite_op
def mean(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Float]:
    """The mean along `dim`. That of no elements is NaN.

    It is finite if the elements are. In return, it has fewer digits where it is less than their
    number times the smallest normal float.

    Args:
        x: A tensor of kind Float.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 6.0]])
        >>> fw.testing.assert_close(fw.mean(x, dim=1), [1.5, 4.5])
    """
    check.kind("mean", x, Float)
    dim = check.dims("mean", dim, x.ndim)
    keepdim = check.flag("mean", "keepdim", keepdim)
    dtype = check.dtype("mean", (x.dtype) if dtype is None else dtype, x.backend, Float)
    # A power of two changes no digit, and this one keeps the sum within the range of its terms.
    shrink = 0.5 ** math.ceil(math.log2(max(reduced_count(x.shape, dim), 1)))
    return F._mean(x, dim, keepdim, shrink, dtype=dtype)


@overload
def prod(
    x: Tensor[NumericT],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[NumericT]: ...


@overload
def prod(
    x: Tensor[Bool],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Int]: ...


@autocast_wide
def prod(
    x: Tensor[Any],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Any]:
    """The product along `dim`. That of Int or Bool is int64.

    Formula:
        init: 1
        combine: lhs * rhs

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[5.0, 2.0, 4.0], [5.0, 0.0, 4.0], [0.0, 3.0, 0.0]])
        >>> fw.testing.assert_close(fw.prod(x, dim=1), [40.0, 0.0, 0.0])
    """
    check.kind("prod", x, Kind)
    dim = check.dims("prod", dim, x.ndim)
    keepdim = check.flag("prod", "keepdim", keepdim)
    dtype = check.dtype(
        "prod",
        (x.dtype if x.kind is Float else Int) if dtype is None else dtype,
        x.backend,
        Numeric,
    )
    if x.dtype != dtype:
        return fold_as(dtype, "prod", x, dim, keepdim)
    return x.wrap(x.backend.prod(x.primitive, dim, keepdim))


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


@autocast_wide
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
        return fold_as(dtype, "sum", x, dim, keepdim)
    return x.wrap(x.backend.sum(x.primitive, dim, keepdim))

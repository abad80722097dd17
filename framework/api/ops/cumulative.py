"""The cumulative ops, as users call them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, overload

from framework.api import check, index_checks, widening
from framework.api import functional as F
from framework.api.autocasting import autocast_wide
from framework.api.composites import composite_op
from framework.api.folding import fold_as
from framework.api.index_checks import along
from framework.api.kinds import KindT, NumericT
from framework.api.operands import align, unify
from framework.trait.dtypes import DTypeLike, working_dtype
from framework.trait.kinds import Bool, Float, Int, Kind, Numeric

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _carry(
    total: Tensor[Float] | float,
    level: Tensor[Float] | float,
    earlier: Tensor[Float] | float,
    earlier_level: Tensor[Float] | float,
    binary: bool,
) -> Tensor[Float]:
    """One step of `_levelled_cumsum`: `total`, plus `earlier` brought from its own level to that of
    `total`.
    """
    total, level, earlier, earlier_level = unify(
        "carry", Float, total, level, earlier, earlier_level
    )
    binary = check.flag("carry", "binary", binary)
    return total.wrap(
        total.backend._carry(
            total.primitive, level.primitive, earlier.primitive, earlier_level.primitive, binary
        )
    )


class _FactorsResult(NamedTuple):
    factors: Tensor[Float]
    powers: Tensor[Float]
    levels: Tensor[Float]


def _factors(x: Tensor[Float], dim: int) -> _FactorsResult:
    """`x` as `factors * 2 ** powers`, such that the running product of `factors` along `dim` stays
    near 1.

    `levels` is the running sum of `powers`. Zeros, infinities and NaN are their own factors.
    """
    check.kind("factors", x, Float)
    dim = check.dim("factors", dim, x.ndim)
    check.holds("factors", x.ndim >= 1, "x.ndim >= 1", x=x)
    wide = x.cast(working_dtype(x.dtype))
    levels = wide.detach().abs().log2().nan_to_num(0, 0, 0).cumsum(dim).round()
    powers = F.diff(
        levels,
        1,
        dim,
        F.zeros(index_checks.with_size(x.shape, dim, 1), dtype=wide.dtype, backend=x.backend),
    )
    return _FactorsResult(F._ldexp(wide, -powers), powers, levels)


def _ldexp(x: Tensor[Float] | float, power: Tensor[Float] | float) -> Tensor[Float]:
    """`x * 2 ** power` for a whole `power`, even one that would overflow alone."""
    x, power = unify("ldexp", Float, x, power)
    return x.wrap(x.backend._ldexp(x.primitive, power.primitive))


def _levelled_cumsum(
    x: Tensor[Float], levels: Tensor[Float], dim: int, binary: bool
) -> Tensor[Float]:
    """`cumsum(x * exp(levels)) / exp(levels)` for finite `levels` that never fall; if `binary`, with
    `exp2`.

    Only differences of levels are exponentiated, so they may be of any size. Each round doubles
    the run that an element has added up.
    """
    x, levels = align("levelled_cumsum", Float, x, levels, lift=False)
    dim = check.dim("levelled_cumsum", dim, x.ndim)
    binary = check.flag("levelled_cumsum", "binary", binary)
    check.holds(
        "levelled_cumsum",
        x.ndim >= 1 and x.shape == levels.shape,
        "x.ndim >= 1 and x.shape == levels.shape",
        x=x,
        levels=levels,
    )
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
        levels = widening.widen(levels)
    length = x.shape[dim]
    for step in [2**turn for turn in range(math.ceil(math.log2(max(length, 1))))]:
        totals, own = [part.narrow(dim, step, length - step) for part in (x, levels)]
        earlier, theirs = [part.narrow(dim, 0, length - step) for part in (x, levels)]
        x = F.cat([x.narrow(dim, 0, step), F._carry(totals, own, earlier, theirs, binary)], dim)
    return widening.narrow(x.clone(), stored)


def _running_extreme(x: Tensor[KindT], dim: int, largest: bool) -> Tensor[KindT]:
    """The largest or the smallest value so far along `dim`."""
    check.kind("running_extreme", x, Kind)
    dim = check.dim("running_extreme", dim, x.ndim)
    largest = check.flag("running_extreme", "largest", largest)
    return x.wrap(x.backend._running_extreme(x.primitive, dim, largest))


def _running_extreme_index(x: Tensor[KindT], dim: int, largest: bool) -> Tensor[Int]:
    """Where the largest or the smallest value so far along `dim`, or NaN, was last seen."""
    check.kind("running_extreme_index", x, Kind)
    dim = check.dim("running_extreme_index", dim, x.ndim)
    largest = check.flag("running_extreme_index", "largest", largest)
    check.holds("running_extreme_index", x.ndim >= 1, "x.ndim >= 1", x=x)
    if (from_kernel := x.backend._running_extreme_index(x.primitive, dim, largest)) is not None:
        return x.wrap(from_kernel)
    is_record = (x == F._running_extreme(x, dim, largest)) | (x != x)
    positions = along(F.arange(x.shape[dim], backend=x.backend), dim, x.shape)
    return F._running_extreme(F.where(is_record, positions, 0), dim, True)


class CummaxResult(NamedTuple, Generic[KindT]):
    values: Tensor[KindT]
    indices: Tensor[Int]


@composite_op
def cummax(x: Tensor[KindT], dim: int) -> CummaxResult[KindT]:
    """The largest value so far along `dim`, and where it was last seen.

    From a NaN onwards, the values are NaN.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.

    Returns:
        The named tuple `(values, indices)`.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([2.0, 1.0, 2.0, 5.0, math.nan, 7.0])
        >>> fw.testing.assert_close(fw.cummax(x, 0), [[2.0, 2.0, 2.0, 5.0, math.nan, math.nan], [0, 0, 2, 3, 4, 4]])
    """
    check.kind("cummax", x, Kind)
    dim = check.dim("cummax", dim, x.ndim)
    lines = index_checks.at_least_1d(x)
    indices = F._running_extreme_index(lines, dim, True)
    return CummaxResult(F._gather(lines, dim, indices).reshape(x.shape), indices.reshape(x.shape))


class CumminResult(NamedTuple, Generic[KindT]):
    values: Tensor[KindT]
    indices: Tensor[Int]


@composite_op
def cummin(x: Tensor[KindT], dim: int) -> CumminResult[KindT]:
    """The smallest value so far along `dim`, and where it was last seen.

    From a NaN onwards, the values are NaN.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.

    Returns:
        The named tuple `(values, indices)`.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([2.0, 3.0, 2.0, 0.0, math.nan, 7.0])
        >>> fw.testing.assert_close(fw.cummin(x, 0), [[2.0, 2.0, 2.0, 0.0, math.nan, math.nan], [0, 0, 2, 3, 4, 4]])
    """
    check.kind("cummin", x, Kind)
    dim = check.dim("cummin", dim, x.ndim)
    lines = index_checks.at_least_1d(x)
    indices = F._running_extreme_index(lines, dim, False)
    return CumminResult(F._gather(lines, dim, indices).reshape(x.shape), indices.reshape(x.shape))


@overload
def cumprod(
    x: Tensor[NumericT], dim: int, *, dtype: DTypeLike | None = None
) -> Tensor[NumericT]: ...


@overload
def cumprod(x: Tensor[Bool], dim: int, *, dtype: DTypeLike | None = None) -> Tensor[Int]: ...


@autocast_wide
def cumprod(x: Tensor[Any], dim: int, *, dtype: DTypeLike | None = None) -> Tensor[Any]:
    """The running product along `dim`. That of Int or Bool is int64.

    Formula:
        combine: lhs * rhs

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([2.0, 3.0, 0.0, 5.0, 0.0, 7.0])
        >>> fw.testing.assert_close(fw.cumprod(x, 0), [2.0, 6.0, 0.0, 0.0, 0.0, 0.0])
    """
    check.kind("cumprod", x, Kind)
    dim = check.dim("cumprod", dim, x.ndim)
    dtype = check.dtype(
        "cumprod",
        (x.dtype if x.kind is Float else Int) if dtype is None else dtype,
        x.backend,
        Numeric,
    )
    if x.dtype != dtype:
        return fold_as(dtype, "cumprod", x, dim)
    return x.wrap(x.backend.cumprod(x.primitive, dim))


@overload
def cumsum(
    x: Tensor[NumericT], dim: int, *, dtype: DTypeLike | None = None
) -> Tensor[NumericT]: ...


@overload
def cumsum(x: Tensor[Bool], dim: int, *, dtype: DTypeLike | None = None) -> Tensor[Int]: ...


@autocast_wide
def cumsum(x: Tensor[Any], dim: int, *, dtype: DTypeLike | None = None) -> Tensor[Any]:
    """The running sum along `dim`. That of Int or Bool is int64.

    Formula:
        combine: lhs + rhs

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0])
        >>> fw.testing.assert_close(fw.cumsum(x, 0), [1.0, 3.0, 6.0])
    """
    check.kind("cumsum", x, Kind)
    dim = check.dim("cumsum", dim, x.ndim)
    dtype = check.dtype(
        "cumsum",
        (x.dtype if x.kind is Float else Int) if dtype is None else dtype,
        x.backend,
        Numeric,
    )
    if x.dtype != dtype:
        return fold_as(dtype, "cumsum", x, dim)
    return x.wrap(x.backend.cumsum(x.primitive, dim))


@composite_op
def diff(
    x: Tensor[KindT],
    n: int = 1,
    dim: int = -1,
    prepend: Tensor[KindT] | None = None,
    append: Tensor[KindT] | None = None,
) -> Tensor[KindT]:
    """Each element less the one before it along `dim`, `n` times over. For Bool, whether they
    differ.

    `prepend` and `append` are joined to `x` first, unless `n` is 0.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim >= 1`.
        n: Needs `n >= 0`.
        dim: An axis.
        prepend: A tensor of kind Float, Int or Bool, or None.
        append: A tensor of kind Float, Int or Bool, or None.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 4.0, 9.0, 16.0])
        >>> fw.testing.assert_close(fw.diff(x), [3.0, 5.0, 7.0])
    """
    x, prepend, append = align("diff", Kind, x, prepend, append, optional=(1, 2), lift=False)
    n = check.integer("diff", "n", n)
    dim = check.dim("diff", dim, x.ndim)
    check.holds("diff", x.ndim >= 1, "x.ndim >= 1", x=x)
    check.holds("diff", n >= 0, "n >= 0", n=n)
    parts = [part for part in (prepend, x, append) if part is not None]
    for part in parts:
        if part.ndim != x.ndim or index_checks.with_size(part.shape, dim, x.shape[dim]) != x.shape:
            raise ValueError(f"diff: cannot join shape {part.shape} to {x.shape} along dim {dim}")
    dtype = working_dtype(x.dtype) if n > 1 else x.dtype
    rest: Tensor[Any] = (F.cat(parts, dim) if n > 0 and len(parts) > 1 else x).cast(dtype)
    for length in reversed(range(rest.shape[dim])[-n:] if n else range(0)):
        later, earlier = rest.narrow(dim, 1, length), rest.narrow(dim, 0, length)
        rest = (later != earlier if x.kind is Bool else later - earlier).cast(dtype)
    return rest.cast(x.dtype)


@autocast_wide
def logcumsumexp(x: Tensor[Float], dim: int) -> Tensor[Float]:
    """`log(cumsum(exp(x)))` along `dim`, without overflow on the way.

    Formula:
        combine: logaddexp(lhs, rhs)

    Args:
        x: A tensor of kind Float.
        dim: An axis.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 0.0, 1000.0])
        >>> fw.testing.assert_close(fw.logcumsumexp(x, 0), [0.0, 0.693147181, 1000.0])
    """
    check.kind("logcumsumexp", x, Float)
    dim = check.dim("logcumsumexp", dim, x.ndim)
    return x.wrap(x.backend.logcumsumexp(x.primitive, dim))

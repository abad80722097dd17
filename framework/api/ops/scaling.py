"""The scaling ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from framework.api import check, index_checks, widening
from framework.api import functional as F
from framework.api.folding import fold_as
from framework.api.operands import align, unify
from framework.trait.dtypes import DTypeLike, working_dtype
from framework.trait.kinds import Float
from framework.trait.shapes import reduced_count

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


def _half_gap(x: Tensor[Float] | float, y: Tensor[Float] | float) -> Tensor[Float]:
    """Half of `x - y`, which is finite if they are."""
    x, y = unify("half_gap", Float, x, y)
    return x.wrap(x.backend._half_gap(x.primitive, y.primitive))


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


def _mean(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    shrink: float = 1.0,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Float]:
    """The mean along `dim`. The terms are multiplied by `shrink` while they are added up."""
    check.kind("mean", x, Float)
    dim = check.dims("mean", dim, x.ndim)
    keepdim = check.flag("mean", "keepdim", keepdim)
    shrink = check.number("mean", "shrink", shrink)
    dtype = check.dtype("mean", (x.dtype) if dtype is None else dtype, x.backend, Float)
    check.holds("mean", shrink > 0, "shrink > 0", shrink=shrink)
    if x.dtype != dtype:
        return fold_as(dtype, "_mean", x, dim, keepdim, shrink)
    return x.wrap(x.backend._mean(x.primitive, dim, keepdim, shrink))


def _mean_square(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    divisor: float = 1.0,
) -> Tensor[Float]:
    """The sum of squares along `dim` over `divisor`, which overflows only if its value does."""
    check.kind("mean_square", x, Float)
    dim = check.dims("mean_square", dim, x.ndim)
    keepdim = check.flag("mean_square", "keepdim", keepdim)
    divisor = check.number("mean_square", "divisor", divisor)
    return F._square_sum(x, dim, keepdim, divisor, 0.5 ** math.ceil(math.log2(max(divisor, 1)) / 2))


def _other_products(x: Tensor[Float], dim: int | Sequence[int] | None) -> Tensor[Float]:
    """For each element, the product of the others along `dim`, whether or not that of all of them
    fits.
    """
    check.kind("other_products", x, Float)
    dim = check.dims("other_products", dim, x.ndim)
    count = reduced_count(x.shape, dim)
    if count == 1 or x.numel() == 0:
        return F.ones(x.shape, dtype=working_dtype(x.dtype), backend=x.backend)
    last = tuple(range(x.ndim - len(dim), x.ndim))
    moved = x.movedim(dim, last)
    factors, powers, levels = F._factors(moved.reshape(-1, count), 1)
    # From both ends, so that nothing is divided by a zero.
    before = factors.pad((1, -1), value=1.0).cumprod(1)
    after = factors.flip(1).pad((1, -1), value=1.0).cumprod(1).flip(1)
    others = F._ldexp(before * after, levels.narrow(1, count - 1, 1) - powers)
    return others.reshape(moved.shape).movedim(last, dim)


def _square_sum(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    divisor: float = 1.0,
    shrink: float = 1.0,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Float]:
    """The sum of squares along `dim` over `divisor`. `x` is multiplied by `shrink` before it is
    squared.
    """
    check.kind("square_sum", x, Float)
    dim = check.dims("square_sum", dim, x.ndim)
    keepdim = check.flag("square_sum", "keepdim", keepdim)
    divisor = check.number("square_sum", "divisor", divisor)
    shrink = check.number("square_sum", "shrink", shrink)
    dtype = check.dtype("square_sum", (x.dtype) if dtype is None else dtype, x.backend, Float)
    check.holds("square_sum", shrink > 0, "shrink > 0", shrink=shrink)
    if x.dtype != dtype:
        return fold_as(dtype, "_square_sum", x, dim, keepdim, divisor, shrink)
    return x.wrap(x.backend._square_sum(x.primitive, dim, keepdim, divisor, shrink))


def _unit_scale(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    least: float = 0.0,
) -> Tensor[Float]:
    """The power of two that brings the largest magnitude along `dim`, or `least` if larger, near 1.

    Multiplying by it is exact, and leaves squares that neither overflow nor vanish. It stays
    clear of the dtype's limits, where a GPU may flush it to 0.
    """
    check.kind("unit_scale", x, Float)
    dim = check.dims("unit_scale", dim, x.ndim)
    keepdim = check.flag("unit_scale", "keepdim", keepdim)
    least = check.number("unit_scale", "least", least)
    return x.wrap(x.backend._unit_scale(x.primitive, dim, keepdim, least))

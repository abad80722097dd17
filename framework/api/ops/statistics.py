"""The statistics ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, overload

from framework.api import check, index_checks, widening
from framework.api import functional as F
from framework.api.autocasting import autocast_wide
from framework.api.composites import composite_op
from framework.api.folding import fold_as
from framework.api.index_checks import holds_anywhere
from framework.api.kinds import KindT, NumericT
from framework.api.operands import align, as_tensor, scalar_like, unify
from framework.api.rows import find_rows
from framework.api.sizes import valid_shape
from framework.trait.dtypes import DTypeLike, working_dtype
from framework.trait.kinds import Float, Int, Kind, Numeric
from framework.trait.shapes import reduced_count, reduced_shape, row_axes

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _half_deviations(
    x: Tensor[Float], dim: int | Sequence[int] | None
) -> tuple[Tensor[Float], Tensor[Float]]:
    """Half of `x` less its mean along `dim`, which cannot overflow, and that mean; in float32 for
    float16.

    A second pass removes the rounding error of the first, so that equal values give exactly 0.
    """
    check.kind("half_deviations", x, Float)
    dim = check.dims("half_deviations", dim, x.ndim)
    wide = x.cast(working_dtype(x.dtype))
    centre = wide.mean(dim, keepdim=True)
    rough = F._half_gap(wide, centre.detach())
    return rough - rough.mean(dim, keepdim=True), centre


def _half_gap(x: Tensor[Float] | float, y: Tensor[Float] | float) -> Tensor[Float]:
    """Half of `x - y`, which is finite if they are."""
    x, y = unify("half_gap", Float, x, y)
    return x.wrap(x.backend._half_gap(x.primitive, y.primitive))


class _MomentsResult(NamedTuple):
    centred: Tensor[Float]
    inverse: Tensor[Float]
    scale: Tensor[Float]
    mean: Tensor[Float]
    spread: Tensor[Float]


def _moments(x: Tensor[Float], dim: int | Sequence[int] | None, eps: float) -> _MomentsResult:
    """What standardises `x` along `dim`, at any magnitude; in float32 for float16.

    `centred` is `x - mean` times the power of two `scale`, and `spread` is its mean square.
    `centred * inverse` has variance 1 but for `eps`.
    """
    check.kind("moments", x, Float)
    dim = check.dims("moments", dim, x.ndim)
    eps = check.number("moments", "eps", eps)
    halves, centre = F._half_deviations(x, dim)
    unit = F._unit_scale(halves.detach(), dim, True, math.sqrt(max(eps, 0)) / 2)
    centred, scale = halves * unit, unit * 0.5
    spread = F._square_sum(centred, dim, True, reduced_count(x.shape, dim))
    return _MomentsResult(centred, (spread + scale * eps * scale).rsqrt(), scale, centre, spread)


class AminmaxResult(NamedTuple, Generic[KindT]):
    min: Tensor[KindT]
    max: Tensor[KindT]


@composite_op
def aminmax(
    x: Tensor[KindT], *, dim: int | None = None, keepdim: bool = False
) -> AminmaxResult[KindT]:
    """The least and the greatest elements along `dim`, or of all.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, or None.
        keepdim: Whether each reduced axis stays, with size 1.

    Returns:
        The named tuple `(min, max)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([2.0, 7.0, 1.0])
        >>> fw.testing.assert_close(fw.aminmax(x), [1.0, 7.0])
    """
    check.kind("aminmax", x, Kind)
    if dim is not None:
        dim = check.dim("aminmax", dim, x.ndim)
    keepdim = check.flag("aminmax", "keepdim", keepdim)
    return AminmaxResult(x.amin(dim, keepdim), x.amax(dim, keepdim))


@overload
def bincount(x: Tensor[Int], *, minlength: int = 0) -> Tensor[Int]: ...


@overload
def bincount(x: Tensor[Int], weights: Tensor[Float], minlength: int = 0) -> Tensor[Float]: ...


@composite_op
def bincount(x: Tensor[Any], weights: Tensor[Any] | None = None, minlength: int = 0) -> Tensor[Any]:
    """How often each whole number from 0 up comes in the vector `x`, or the sum of its `weights`.

    Args:
        x: A tensor of kind Int.
        weights: A tensor of kind Float, or None.
        minlength: Needs `minlength >= 0`.

    Needs:
        x.ndim == 1 and (weights is None or weights.shape == x.shape)

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1, 3, 1])
        >>> fw.testing.assert_close(fw.bincount(x), [0, 2, 0, 1])
    """
    x, weights = align("bincount", (Int, Float), x, weights, optional=(1,), lift=False)
    minlength = check.integer("bincount", "minlength", minlength)
    check.holds("bincount", minlength >= 0, "minlength >= 0", minlength=minlength)
    if not (x.ndim == 1 and (weights is None or weights.shape == x.shape)):
        raise ValueError(
            f"bincount: needs a vector, and a weight for each entry, got shape {x.shape}"
        )
    least, greatest = index_checks.bounds_of(x)
    if least < 0:
        raise ValueError(f"bincount: x has a negative entry, {least}")
    size = valid_shape("bincount", [max(greatest + 1, minlength)])
    if weights is None:
        return F._index_add(
            F.zeros(size, dtype=Int, backend=x.backend),
            0,
            x,
            F.ones(x.shape, dtype=Int, backend=x.backend),
        )
    return F._index_add(F.zeros(size, dtype=weights.dtype, backend=x.backend), 0, x, weights)


@autocast_wide
@composite_op
def cov(
    x: Tensor[Float],
    *,
    correction: float = 1.0,
    fweights: Tensor[Int] | None = None,
    aweights: Tensor[Float] | None = None,
) -> Tensor[Float]:
    """The covariance matrix of the variables in the rows of `x`. One variable gives a 0-d result.

    `fweights` say how often each column was seen, and `aweights` how much it counts.

    Args:
        x: A tensor of kind Float. Needs `x.ndim <= 2`.
        fweights: A tensor of kind Int, or None.
        aweights: A tensor of kind Float, or None.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 3.0, 5.0], [2.0, 1.0, 0.0]])
        >>> fw.testing.assert_close(fw.cov(x), [[4.0, -2.0], [-2.0, 1.0]])
    """
    x, fweights, aweights = align(
        "cov", (Float, Int, Float), x, fweights, aweights, optional=(1, 2), lift=False
    )
    correction = check.number("cov", "correction", correction)
    if x.ndim > 2:
        raise ValueError(f"cov: needs at most two axes, got shape {x.shape}")
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
        aweights = widening.widen(aweights)
    rows = x if x.ndim == 2 else x.reshape(1, x.numel())
    weights = F.ones(rows.shape[1], dtype=x.dtype, backend=x.backend)
    for given in (None if fweights is None else fweights.cast(x.dtype), aweights):
        if given is not None:
            if given.shape != weights.shape or holds_anywhere(given < 0):
                raise ValueError(
                    f"cov: weights need shape {weights.shape} and no negative entry, got shape {given.shape}"
                )
            weights = weights * given
    total = weights.sum()
    shifted = rows - rows.narrow(1, 0, min(rows.shape[1], 1)).detach().sum(1, True)
    centered = shifted - (shifted * weights).sum(1, True) / total
    freedom = total - correction * (
        scalar_like(x, 1) if aweights is None else (weights * aweights).sum() / total
    )
    matrix = centered * weights @ centered.mT / F.clamp(freedom, min=0)
    return widening.narrow(matrix.reshape(()) if rows.shape[0] == 1 else matrix, stored)


@composite_op
def histc(x: Tensor[Float], bins: int = 100, min: float = 0.0, max: float = 0.0) -> Tensor[Float]:
    """How many elements fall in each of `bins` equal parts of the range from `min` to `max`.

    If those are equal, the range is that of the elements, which must then be finite. Others, and
    NaN, are left out.

    Args:
        x: A tensor of kind Float.
        bins: Needs `bins > 0`.

    Needs:
        -inf < min <= max < inf

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 1.0, 9.0])
        >>> fw.testing.assert_close(fw.histc(x, bins=3, min=0.0, max=3.0), [0.0, 2.0, 1.0])
    """
    check.kind("histc", x, Float)
    bins = check.integer("histc", "bins", bins)
    min = check.number("histc", "min", min)
    max = check.number("histc", "max", max)
    check.holds("histc", bins > 0, "bins > 0", bins=bins)
    check.holds("histc", valid_shape("histc", (bins,)), "valid_shape((bins,))", bins=bins)
    check.holds(
        "histc", -math.inf < min <= max < math.inf, "-inf < min <= max < inf", min=min, max=max
    )
    values = x.cast(working_dtype(x.dtype)).flatten()
    low, high = scalar_like(values, min), scalar_like(values, max)
    if min == max and x.numel():
        low, high = values.amin(), values.amax()
        if holds_anywhere(~(low.isfinite() & high.isfinite())):
            raise ValueError("histc: x has a NaN or an infinity; give min and max")
    is_point = low == high
    low, high = F.where(is_point, low - 1, low), F.where(is_point, high + 1, high)
    places = F.clamp(((values - low) * bins / (high - low)).int(), 0, bins - 1)
    return (
        F._index_add(
            F.zeros(bins, dtype=Int, backend=x.backend),
            0,
            places,
            ((values >= low) & (values <= high)).int(),
        )
        .cast(x.dtype)
        .detach()
    )


class KthvalueResult(NamedTuple, Generic[NumericT]):
    values: Tensor[NumericT]
    indices: Tensor[Int]


@composite_op
def kthvalue(
    x: Tensor[NumericT], k: int, dim: int = -1, keepdim: bool = False
) -> KthvalueResult[NumericT]:
    """The `k`-th least elements along `dim`, counted from 1, and their positions. NaN is the
    greatest.

    Args:
        x: A tensor of kind Float or Int.
        dim: An axis.
        keepdim: Whether each reduced axis stays, with size 1.

    Returns:
        The named tuple `(values, indices)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([4.0, 1.0, 2.0])
        >>> fw.testing.assert_close(fw.kthvalue(x, 2), [2.0, 2])
    """
    check.kind("kthvalue", x, Numeric)
    k = check.integer("kthvalue", "k", k)
    dim = check.dim("kthvalue", dim, x.ndim)
    keepdim = check.flag("kthvalue", "keepdim", keepdim)
    if not 1 <= k <= reduced_count(x.shape, dim):
        raise ValueError(f"kthvalue: k = {k} is out of range for dim {dim} of shape {x.shape}")
    indices = (
        F._argsort(index_checks.at_least_1d(x.detach()), dim, False, k)
        .narrow(dim, k - 1, 1)
        .reshape(reduced_shape(x.shape, dim, keepdim))
    )
    return KthvalueResult(F._pick(x, dim, indices), indices)


class ModeResult(NamedTuple, Generic[KindT]):
    values: Tensor[KindT]
    indices: Tensor[Int]


@composite_op
def mode(x: Tensor[KindT], dim: int = -1, keepdim: bool = False) -> ModeResult[KindT]:
    """The commonest value along `dim`, the least if several are, and the last position that has it.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis.
        keepdim: Whether each reduced axis stays, with size 1.

    Returns:
        The named tuple `(values, indices)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([2.0, 7.0, 2.0, 1.0])
        >>> fw.testing.assert_close(fw.mode(x), [2.0, 2])
    """
    check.kind("mode", x, Kind)
    dim = check.dim("mode", dim, x.ndim)
    keepdim = check.flag("mode", "keepdim", keepdim)
    if not reduced_count(x.shape, dim) > 0:
        raise ValueError(f"mode: cannot reduce an empty axis: shape {x.shape}, dim {dim}")
    ordered, order = index_checks.at_least_1d(x.detach()).movedim(dim, -1).sort(stable=True)
    places = F.arange(ordered.shape[-1], backend=x.backend)
    starts = F.where(ordered != ordered.roll(1, -1), places, 0).cummax(-1).values
    indices = order.gather(-1, (places - starts).argmax(-1, True)).reshape(
        reduced_shape(x.shape, dim, keepdim)
    )
    return ModeResult(F._pick(x, dim, indices), indices)


@autocast_wide
@composite_op
def nanmean(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Float]:
    """The mean along `dim` of the elements that are not NaN.

    Args:
        x: A tensor of kind Float.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.
        dtype: The result's dtype.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, math.nan, 2.0])
        >>> fw.testing.assert_close(fw.nanmean(x), 1.5)
    """
    check.kind("nanmean", x, Float)
    dim = check.dims("nanmean", dim, x.ndim)
    keepdim = check.flag("nanmean", "keepdim", keepdim)
    dtype = check.dtype("nanmean", (x.dtype) if dtype is None else dtype, x.backend, Float)
    wide = x.cast(dtype).cast(working_dtype(dtype))
    present = ~wide.isnan()
    # Dividing first keeps the sum in range.
    counts = present.sum(dim, True).cast(wide.dtype)
    total = (F.where(present, wide, 0.0) / F.maximum(counts, 1)).sum(dim, True)
    return (
        F.where(counts == 0, math.nan, total)
        .reshape(reduced_shape(x.shape, dim, keepdim))
        .cast(dtype)
    )


@autocast_wide
def nansum(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Float]:
    """The sum along `dim` of the elements that are not NaN.

    Formula:
        map: where(isnan(x), 0, x)
        init: 0
        combine: lhs + rhs

    Args:
        x: A tensor of kind Float.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.
        dtype: The result's dtype.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, math.nan, 2.0])
        >>> fw.testing.assert_close(fw.nansum(x), 3.0)
    """
    check.kind("nansum", x, Float)
    dim = check.dims("nansum", dim, x.ndim)
    keepdim = check.flag("nansum", "keepdim", keepdim)
    dtype = check.dtype("nansum", (x.dtype) if dtype is None else dtype, x.backend, Float)
    if x.dtype != dtype:
        return fold_as(dtype, "nansum", x, dim, keepdim)
    return x.wrap(x.backend.nansum(x.primitive, dim, keepdim))


@composite_op
def quantile(
    x: Tensor[Float],
    q: Tensor[Float] | float,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    interpolation: Literal["linear", "lower", "higher", "nearest", "midpoint"] = "linear",
) -> Tensor[Float]:
    """The values below which the fractions `q` of the elements along `dim` lie, or NaN if one of
    those is.

    A vector of fractions gives the result a first axis. `interpolation` says what stands between
    two elements.

    Args:
        x: A tensor of kind Float. Needs `x.numel() > 0`.
        q: A tensor of kind Float, or a number. Needs `q.ndim <= 1`.
        dim: An axis, or None.
        keepdim: Whether each reduced axis stays, with size 1.
        interpolation: "linear", "lower", "higher", "nearest" or "midpoint".

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([4.0, 1.0, 2.0])
        >>> q = fw.tensor([0.5, 0.75])
        >>> fw.testing.assert_close(fw.quantile(x, q), [2.0, 3.0])
    """
    q = as_tensor("quantile", q, like=x)
    x, q = align("quantile", Float, x, q, lift=False)
    if dim is not None:
        dim = check.dim("quantile", dim, x.ndim)
    keepdim = check.flag("quantile", "keepdim", keepdim)
    check.choice(
        "quantile",
        "interpolation",
        interpolation,
        "linear",
        "lower",
        "higher",
        "nearest",
        "midpoint",
    )
    if q.ndim > 1:
        raise ValueError(f"quantile: q must be a number or a vector, got shape {q.shape}")
    if x.numel() <= 0:
        raise ValueError("quantile: x cannot be empty")
    if holds_anywhere(~((q >= 0) & (q <= 1))):
        raise ValueError("quantile: q must be from 0 to 1")
    lines = x.flatten() if dim is None else index_checks.at_least_1d(x).movedim(dim, -1)
    ordered, last = lines.cast(working_dtype(x.dtype)).sort().values, lines.shape[-1] - 1
    rank = q.cast(ordered.dtype).flatten() * last
    below, above = F.minimum(rank.floor().int(), last), F.minimum(rank.ceil().int(), last)
    if interpolation in ("linear", "midpoint"):
        share = rank - below.cast(rank.dtype) if interpolation == "linear" else rank.full_like(0.5)
        low = F._index_select(ordered, -1, below)
        found = F.where(
            below == above, low, F.lerp(low, F._index_select(ordered, -1, above), share)
        )
    else:
        found = F._index_select(
            ordered,
            -1,
            {"lower": below, "higher": above, "nearest": F.minimum(rank.round().int(), last)}[
                interpolation
            ],
        )
    found = F.where(ordered.narrow(-1, last, 1).isnan(), math.nan, found)
    shape = reduced_shape(x.shape, tuple(range(x.ndim)) if dim is None else dim, keepdim)
    return found.movedim(-1, 0).reshape(q.shape + shape).cast(x.dtype)


@autocast_wide
@composite_op
def std(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    *,
    correction: float = 1.0,
    keepdim: bool = False,
) -> Tensor[Float]:
    """The standard deviation along `dim`.

    The sum of squared deviations is divided by the number of elements less `correction`.

    Args:
        x: A tensor of kind Float.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 3.0, 5.0], [0.1, 0.1, 0.1]])
        >>> fw.testing.assert_close(fw.std(x, dim=1), [2.0, 0.0])
    """
    check.kind("std", x, Float)
    dim = check.dims("std", dim, x.ndim)
    correction = check.number("std", "correction", correction)
    keepdim = check.flag("std", "keepdim", keepdim)
    if math.isnan(correction):
        raise ValueError("std: correction cannot be NaN")
    if 0 < reduced_count(x.shape, dim) < correction:
        raise ValueError(
            f"std: correction {correction} is more than the {reduced_count(x.shape, dim)} elements along dim {dim} of shape {x.shape}"
        )
    as_rows = find_rows("std", x, along=row_axes(dim, x.ndim))
    if as_rows and (from_rows := as_rows.run(x, dim, correction, keepdim)):
        return from_rows[0] if keepdim else from_rows[0].squeeze(as_rows.axes)
    freedom = max(reduced_count(x.shape, dim) - correction, 0.0)
    factor = 2 / math.sqrt(freedom) if freedom else math.inf
    return F._power_norm(F._half_deviations(x, dim)[0], 2, dim, keepdim, factor).cast(x.dtype)


@autocast_wide
@composite_op
def std_mean(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    *,
    correction: float = 1.0,
    keepdim: bool = False,
) -> tuple[Tensor[Float], Tensor[Float]]:
    """The standard deviation and the mean along `dim`.

    Args:
        x: A tensor of kind Float.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 3.0, 5.0])
        >>> fw.testing.assert_close(fw.std_mean(x), [2.0, 3.0])
    """
    check.kind("std_mean", x, Float)
    dim = check.dims("std_mean", dim, x.ndim)
    correction = check.number("std_mean", "correction", correction)
    keepdim = check.flag("std_mean", "keepdim", keepdim)
    wide = x.cast(working_dtype(x.dtype))
    return wide.std(dim, correction=correction, keepdim=keepdim).cast(x.dtype), wide.mean(
        dim, keepdim
    ).cast(x.dtype)


@overload
def unique(
    x: Tensor[KindT],
    sorted: bool = True,
    return_inverse: Literal[False] = False,
    return_counts: Literal[False] = False,
    dim: int | None = None,
) -> Tensor[KindT]: ...


@overload
def unique(
    x: Tensor[KindT],
    sorted: bool = True,
    *,
    return_inverse: Literal[True],
    return_counts: Literal[False] = False,
    dim: int | None = None,
) -> tuple[Tensor[KindT], Tensor[Int]]: ...


@overload
def unique(
    x: Tensor[KindT],
    sorted: bool = True,
    return_inverse: Literal[False] = False,
    *,
    return_counts: Literal[True],
    dim: int | None = None,
) -> tuple[Tensor[KindT], Tensor[Int]]: ...


@overload
def unique(
    x: Tensor[KindT],
    sorted: bool = True,
    *,
    return_inverse: Literal[True],
    return_counts: Literal[True],
    dim: int | None = None,
) -> tuple[Tensor[KindT], Tensor[Int], Tensor[Int]]: ...


@composite_op
def unique(
    x: Tensor[Any],
    sorted: bool = True,
    return_inverse: Literal[False, True] = False,
    return_counts: Literal[False, True] = False,
    dim: int | None = None,
) -> object:
    """The distinct elements in rising order, or with `dim` the distinct slices. No NaN equals
    another.

    `return_inverse` adds which of them each of the input's is, and `return_counts` how often each
    comes.

    Args:
        x: A tensor of kind Float, Int or Bool.
        return_inverse: False or True.
        return_counts: False or True.
        dim: An axis, or None.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([3.0, 1.0, 3.0])
        >>> fw.testing.assert_close(fw.unique(x), [1.0, 3.0])
    """
    check.kind("unique", x, Kind)
    sorted = check.flag("unique", "sorted", sorted)
    check.choice("unique", "return_inverse", return_inverse, False, True)
    check.choice("unique", "return_counts", return_counts, False, True)
    if dim is not None:
        dim = check.dim("unique", dim, x.ndim)
    items = x.flatten() if dim is None else index_checks.at_least_1d(x).movedim(dim, 0)
    count = items.shape[0]
    rows = items.reshape(count, math.prod(items.shape[1:]))
    # Each turn replaces two columns by the ranks of their pairs, so that wide slices take few turns.
    keys = rows if rows.shape[1] else F.zeros(count, 1, dtype=rows.dtype, backend=x.backend)
    for _ in range(int(math.ceil(math.log2(keys.shape[1])))):
        even = F.cat([keys, keys.narrow(1, 0, keys.shape[1] % 2)], 1)
        pairs = even.reshape(count, even.shape[1] // 2, 2)
        order = pairs.select(2, 1).argsort(0, stable=True)
        order = F._gather(order, 0, F._gather(pairs.select(2, 0), 0, order).argsort(0, stable=True))
        later = F._gather(pairs, 0, order.unsqueeze(2).expand(pairs.shape))
        earlier = later.roll(1, 0)
        differs = (later != earlier) & ((later == later) | (earlier == earlier))
        keys = F._scatter(order, 0, order, differs.any(2).cumsum(0))
    order = keys.flatten().argsort(stable=True)
    ordered = F._index_select(rows, 0, order)
    is_new = (ordered != ordered.roll(1, 0)).any(1) | (F.arange(count, backend=x.backend) == 0)
    starts = F._true_positions(is_new)
    found = F._index_select(items, 0, F._index_select(order, 0, starts))
    values = found if dim is None else found.movedim(0, dim)
    if not (return_inverse or return_counts):
        return values.detach()
    counts = F.diff(F.cat([starts, F.full((1,), count, dtype=starts.dtype, backend=x.backend)]))
    if not return_inverse:
        return values.detach(), counts.detach()
    inverse = F._scatter(order, 0, order, is_new.cumsum(0) - 1).reshape(
        x.shape if dim is None else (count,)
    )
    if return_counts:
        return values.detach(), inverse.detach(), counts.detach()
    return values.detach(), inverse.detach()


@autocast_wide
@composite_op
def var(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    *,
    correction: float = 1.0,
    keepdim: bool = False,
) -> Tensor[Float]:
    """The variance along `dim`.

    The sum of squared deviations is divided by the number of elements less `correction`.

    Args:
        x: A tensor of kind Float.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 3.0, 5.0], [0.1, 0.1, 0.1]])
        >>> fw.testing.assert_close(fw.var(x, dim=1), [4.0, 0.0])
    """
    check.kind("var", x, Float)
    dim = check.dims("var", dim, x.ndim)
    correction = check.number("var", "correction", correction)
    keepdim = check.flag("var", "keepdim", keepdim)
    if math.isnan(correction):
        raise ValueError("var: correction cannot be NaN")
    if 0 < reduced_count(x.shape, dim) < correction:
        raise ValueError(
            f"var: correction {correction} is more than the {reduced_count(x.shape, dim)} elements along dim {dim} of shape {x.shape}"
        )
    as_rows = find_rows("var", x, along=row_axes(dim, x.ndim))
    if as_rows and (from_rows := as_rows.run(x, dim, correction, keepdim)):
        return from_rows[0] if keepdim else from_rows[0].squeeze(as_rows.axes)
    freedom = max(reduced_count(x.shape, dim) - correction, 0.0)
    return F._mean_square(F._half_deviations(x, dim)[0], dim, keepdim, freedom / 4).cast(x.dtype)


@autocast_wide
@composite_op
def var_mean(
    x: Tensor[Float],
    dim: int | Sequence[int] | None = None,
    *,
    correction: float = 1.0,
    keepdim: bool = False,
) -> tuple[Tensor[Float], Tensor[Float]]:
    """The variance and the mean along `dim`.

    Args:
        x: A tensor of kind Float.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 3.0, 5.0])
        >>> fw.testing.assert_close(fw.var_mean(x), [4.0, 3.0])
    """
    check.kind("var_mean", x, Float)
    dim = check.dims("var_mean", dim, x.ndim)
    correction = check.number("var_mean", "correction", correction)
    keepdim = check.flag("var_mean", "keepdim", keepdim)
    wide = x.cast(working_dtype(x.dtype))
    return wide.var(dim, correction=correction, keepdim=keepdim).cast(x.dtype), wide.mean(
        dim, keepdim
    ).cast(x.dtype)

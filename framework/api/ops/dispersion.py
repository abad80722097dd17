"""The dispersion ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from framework.api import check
from framework.api import functional as F
from framework.api.autocasting import autocast_wide
from framework.api.composites import composite_op
from framework.api.operands import align, broadcast_together
from framework.api.rows import find_rows
from framework.trait.dtypes import DTypeLike, working_dtype
from framework.trait.kinds import Float
from framework.trait.shapes import is_last_axis, reduced_count, reduced_shape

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


def _power_norm(
    x: Tensor[Float],
    ord: float,
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    factor: float = 1.0,
) -> Tensor[Float]:
    """`factor * sum(abs(x) ** ord) ** (1 / ord)` along `dim`, for `x` of any magnitude.

    Where it has no slope, the gradient is 0.
    """
    check.kind("power_norm", x, Float)
    ord = check.number("power_norm", "ord", ord)
    dim = check.dims("power_norm", dim, x.ndim)
    keepdim = check.flag("power_norm", "keepdim", keepdim)
    factor = check.number("power_norm", "factor", factor)
    check.holds(
        "power_norm", math.isfinite(ord) and ord != 0, "isfinite(ord) and ord != 0", ord=ord
    )
    if (from_kernel := x.backend._power_norm(x.primitive, ord, dim, keepdim, factor)) is not None:
        return x.wrap(from_kernel)
    # its squares all fit float32
    if ord == 2 and x.dtype == "float16":
        return (F._square_sum(x, dim, keepdim, dtype="float32").sqrt() * factor).cast(x.dtype)
    wide = x.cast(working_dtype(x.dtype))
    if ord == 1:
        return (wide.abs().sum(dim, keepdim) * factor).cast(x.dtype)
    if ord == 2:
        unit = 1 / F._unit_scale(wide, dim, True)
    elif abs(ord) < 1 or x.numel() == 0:
        unit = F.ones(reduced_shape(x.shape, dim, True), dtype=wide.dtype, backend=x.backend)
    else:
        # The largest term must be exactly 1, for a high power of anything else may be out of range.
        unit = wide.abs().amax(dim, True) if ord > 0 else wide.abs().amin(dim, True)
        unit = F.where((unit > 0) & (unit < math.inf), unit, 1)
    norm = F._power_sum(wide, unit, ord, dim, True) * factor * unit
    return norm.reshape(reduced_shape(x.shape, dim, keepdim)).cast(x.dtype)


def _power_sum(
    x: Tensor[Float],
    unit: Tensor[Float],
    ord: float,
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
) -> Tensor[Float]:
    """`sum(abs(x / unit) ** ord) ** (1 / ord)` along `dim`."""
    x, unit = align("power_sum", Float, x, unit)
    x, unit = broadcast_together("power_sum", x, unit)
    ord = check.number("power_sum", "ord", ord)
    dim = check.dims("power_sum", dim, x.ndim)
    keepdim = check.flag("power_sum", "keepdim", keepdim)
    check.holds("power_sum", math.isfinite(ord) and ord != 0, "isfinite(ord) and ord != 0", ord=ord)
    return x.wrap(x.backend._power_sum(x.primitive, unit.primitive, ord, dim, keepdim))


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
    as_rows = find_rows("std", x)
    if (
        as_rows
        and is_last_axis(dim, x.ndim)
        and (from_rows := as_rows.run(x, dim, correction, keepdim))
    ):
        return from_rows[0] if keepdim else from_rows[0].squeeze(-1)
    freedom = max(reduced_count(x.shape, dim) - correction, 0.0)
    factor = 2 / math.sqrt(freedom) if freedom else math.inf
    return F._power_norm(F._half_deviations(x, dim)[0], 2, dim, keepdim, factor).cast(x.dtype)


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
    as_rows = find_rows("var", x)
    if (
        as_rows
        and is_last_axis(dim, x.ndim)
        and (from_rows := as_rows.run(x, dim, correction, keepdim))
    ):
        return from_rows[0] if keepdim else from_rows[0].squeeze(-1)
    freedom = max(reduced_count(x.shape, dim) - correction, 0.0)
    return F._mean_square(F._half_deviations(x, dim)[0], dim, keepdim, freedom / 4).cast(x.dtype)


@autocast_wide
@composite_op
def vector_norm(
    x: Tensor[Float],
    ord: float = 2.0,
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: DTypeLike | None = None,
) -> Tensor[Float]:
    """`sum(abs(x) ** ord) ** (1 / ord)` along `dim`.

    `ord = inf` gives the largest magnitude, `-inf` the smallest, and 0 the number that are not
    zero.

    Args:
        x: A tensor of kind Float.
        dim: An axis, several, or None for all.
        keepdim: Whether each reduced axis stays, with size 1.
        dtype: The result's dtype.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[300.0, -400.0], [0.0, 0.0]])
        >>> fw.testing.assert_close(fw.vector_norm(x, dim=1), [500.0, 0.0])
    """
    check.kind("vector_norm", x, Float)
    ord = check.number("vector_norm", "ord", ord)
    dim = check.dims("vector_norm", dim, x.ndim)
    keepdim = check.flag("vector_norm", "keepdim", keepdim)
    dtype = check.dtype("vector_norm", (x.dtype) if dtype is None else dtype, x.backend, Float)
    if math.isnan(ord):
        raise ValueError("vector_norm: ord cannot be NaN")
    if not (0 <= ord < math.inf or reduced_count(x.shape, dim) > 0):
        raise ValueError(
            f"vector_norm: the norm of order {ord} has no value on an empty axis: shape {x.shape}, dim {dim}"
        )
    as_rows = find_rows("vector_norm", x)
    if (
        as_rows
        and ord == 2
        and dtype == x.dtype
        and is_last_axis(dim, x.ndim)
        and (from_rows := as_rows.run(x, ord, dim, keepdim, dtype))
    ):
        return from_rows[0] if keepdim else from_rows[0].squeeze(-1)
    x = x.cast(dtype)
    if ord == math.inf:
        return x.abs().amax(dim, keepdim)
    if ord == -math.inf:
        return x.abs().amin(dim, keepdim)
    if ord == 0:
        return F.where(x.isnan(), 1, x.sign().abs()).sum(dim, keepdim)
    return F._power_norm(x, ord, dim, keepdim)

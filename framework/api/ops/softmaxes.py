"""The softmaxes ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from framework.api import check
from framework.api import functional as F
from framework.api.autocasting import autocast_wide
from framework.api.composites import composite_op
from framework.api.operands import align
from framework.api.rows import find_rows
from framework.trait.dtypes import DTypeLike, working_dtype
from framework.trait.kinds import Float
from framework.trait.shapes import is_last_axis

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _below_peak(x: Tensor[Float], dim: int) -> Tensor[Float]:
    """`x` less its largest value along `dim`, so that `exp` cannot overflow; in float32 for float16."""
    check.kind("below_peak", x, Float)
    dim = check.dim("below_peak", dim, x.ndim)
    wide = x.cast(working_dtype(x.dtype))
    return wide - wide.amax(dim, keepdim=True) if x.numel() else wide


def _log_softmax_backward(slope: Tensor[Float], result: Tensor[Float], dim: int) -> Tensor[Float]:
    """The gradient of the input of `log_softmax`, from its result and that result's gradient."""
    slope, result = align("log_softmax_backward", Float, slope, result)
    dim = check.dim("log_softmax_backward", dim, slope.ndim)
    check.holds(
        "log_softmax_backward",
        slope.shape == result.shape,
        "slope.shape == result.shape",
        slope=slope,
        result=result,
    )
    if (
        from_kernel := slope.backend._log_softmax_backward(slope.primitive, result.primitive, dim)
    ) is not None:
        return slope.wrap(from_kernel)
    dtype = working_dtype(slope.dtype)
    return (
        slope - F._times(result.cast(dtype).exp(), slope.sum(dim, keepdim=True, dtype=dtype))
    ).cast(slope.dtype)


def _softmax_backward(slope: Tensor[Float], result: Tensor[Float], dim: int) -> Tensor[Float]:
    """The gradient of the input of `softmax`, from its result and that result's gradient."""
    slope, result = align("softmax_backward", Float, slope, result)
    dim = check.dim("softmax_backward", dim, slope.ndim)
    check.holds(
        "softmax_backward",
        slope.shape == result.shape,
        "slope.shape == result.shape",
        slope=slope,
        result=result,
    )
    if (
        from_kernel := slope.backend._softmax_backward(slope.primitive, result.primitive, dim)
    ) is not None:
        return slope.wrap(from_kernel)
    wide = slope.cast(working_dtype(slope.dtype))
    return F._times(result, wide - F._times(wide, result).sum(dim, keepdim=True)).cast(slope.dtype)


@autocast_wide
@composite_op
def log_softmax(x: Tensor[Float], dim: int, dtype: DTypeLike | None = None) -> Tensor[Float]:
    """The logarithm of `softmax`, which stays accurate where that rounds to 0.

    Args:
        x: A tensor of kind Float.
        dim: An axis.
        dtype: The result's dtype.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1000.0, 0.0, -math.inf])
        >>> fw.testing.assert_close(fw.log_softmax(x, 0), [0.0, -1000.0, -math.inf])
    """
    check.kind("log_softmax", x, Float)
    dim = check.dim("log_softmax", dim, x.ndim)
    dtype = check.dtype("log_softmax", (x.dtype) if dtype is None else dtype, x.backend, Float)
    if (from_kernel := x.backend.log_softmax(x.primitive, dim, dtype)) is not None:
        return x.wrap(from_kernel)
    shifted = F._below_peak(x.cast(dtype), dim)
    return (shifted - shifted.exp().sum(dim, keepdim=True).log()).cast(dtype)


@autocast_wide
@composite_op
def softmax(x: Tensor[Float], dim: int, dtype: DTypeLike | None = None) -> Tensor[Float]:
    """`exp(x)`, scaled to sum to 1 along `dim`.

    A slice that is all `-inf` gives NaN, and a gradient of 0 if its result is not used.

    Args:
        x: A tensor of kind Float.
        dim: An axis.
        dtype: The result's dtype.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([[1000.0, 1000.0, -math.inf], [-math.inf, -math.inf, -math.inf]])
        >>> fw.testing.assert_close(fw.softmax(x, 1), [[0.5, 0.5, 0.0], [math.nan, math.nan, math.nan]])
    """
    check.kind("softmax", x, Float)
    dim = check.dim("softmax", dim, x.ndim)
    dtype = check.dtype("softmax", (x.dtype) if dtype is None else dtype, x.backend, Float)
    if (from_kernel := x.backend.softmax(x.primitive, dim, dtype)) is not None:
        return x.wrap(from_kernel)
    powers = F._below_peak(x.cast(dtype), dim).exp()
    return (powers / powers.sum(dim, keepdim=True)).cast(dtype)


@autocast_wide
@composite_op
def softmin(x: Tensor[Float], dim: int, dtype: DTypeLike | None = None) -> Tensor[Float]:
    """`exp(-x)`, scaled to sum to 1 along `dim`.

    Args:
        x: A tensor of kind Float.
        dim: An axis.
        dtype: The result's dtype.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 0.0, math.inf])
        >>> fw.testing.assert_close(fw.softmin(x, 0), [0.5, 0.5, 0.0])
    """
    check.kind("softmin", x, Float)
    dim = check.dim("softmin", dim, x.ndim)
    dtype = check.dtype("softmin", (x.dtype) if dtype is None else dtype, x.backend, Float)
    as_rows = find_rows("softmin", x)
    if (
        as_rows
        and dtype == x.dtype
        and is_last_axis(dim, x.ndim)
        and (from_rows := as_rows.run(x, dim, dtype))
    ):
        return from_rows[0]
    return (-x).softmax(dim, dtype)

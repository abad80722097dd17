"""The activation ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from framework.api import check, widening
from framework.api import functional as F
from framework.api.autocasting import autocast_narrow, autocast_wide
from framework.api.composites import composite_op
from framework.api.kinds import NumericT
from framework.api.operands import align
from framework.api.rows import find_rows
from framework.trait.dtypes import DTypeLike, working_dtype
from framework.trait.kinds import Float, Numeric
from framework.trait.shapes import row_axes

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


def celu(x: Tensor[Float], alpha: float = 1.0) -> Tensor[Float]:
    """An exponential linear unit whose slope is continuous for any `alpha`.

    Formula:
        where(x > 0, x, alpha * expm1(x / alpha))

    Args:
        x: A tensor of kind Float.
        alpha: Needs `alpha != 0`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-1.0, 2.0])
        >>> fw.testing.assert_close(fw.celu(x), [-0.632120559, 2.0])
    """
    check.kind("celu", x, Float)
    alpha = check.number("celu", "alpha", alpha)
    check.holds("celu", alpha != 0, "alpha != 0", alpha=alpha)
    return x.wrap(x.backend.celu(x.primitive, alpha))


def elu(x: Tensor[Float], alpha: float = 1.0) -> Tensor[Float]:
    """The exponential linear unit.

    Formula:
        where(x > 0, x, alpha * expm1(x))

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-1.0, 2.0])
        >>> fw.testing.assert_close(fw.elu(x), [-0.632120559, 2.0])
    """
    check.kind("elu", x, Float)
    alpha = check.number("elu", "alpha", alpha)
    return x.wrap(x.backend.elu(x.primitive, alpha))


def gelu(x: Tensor[Float], approximate: Literal["none", "tanh"] = "none") -> Tensor[Float]:
    """`x` times the chance that a standard normal value is below it.

    Formula:
        # `1 + erf` and `1 + tanh` would cancel for negative `x`.
        inner = sqrt(8 / pi) * (x + 0.044715 * x * x * x)
        x / (1 + exp(-inner)) if approximate == "tanh" else 0.5 * x * erfc(x * -sqrt(0.5))

    Args:
        x: A tensor of kind Float.
        approximate: "none" or "tanh".

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.gelu(x), [0.0, 0.841344746])
    """
    check.kind("gelu", x, Float)
    check.choice("gelu", "approximate", approximate, "none", "tanh")
    return x.wrap(x.backend.gelu(x.primitive, approximate))


@composite_op
def glu(x: Tensor[Float], dim: int = -1) -> Tensor[Float]:
    """The gated linear unit: the first half of `x` along `dim`, times the sigmoid of the second.

    Args:
        x: A tensor of kind Float.
        dim: An axis.

    Needs:
        x.ndim >= 1 and x.shape[dim] % 2 == 0

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([4.0, 6.0, 0.0, 100.0])
        >>> fw.testing.assert_close(fw.glu(x), [2.0, 6.0])
    """
    check.kind("glu", x, Float)
    dim = check.dim("glu", dim, x.ndim)
    if not (x.ndim >= 1 and x.shape[dim] % 2 == 0):
        raise ValueError(f"glu: cannot halve dim {dim} of shape {x.shape}")
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
    half = x.shape[dim] // 2
    return widening.narrow(x.narrow(dim, 0, half) * x.narrow(dim, half, half).sigmoid(), stored)


@autocast_wide
@composite_op
def gumbel_softmax(
    logits: Tensor[Float], tau: float = 1.0, hard: bool = False, *, dim: int = -1
) -> Tensor[Float]:
    """A soft sample from the classes along `dim`, which is nearer to one-hot for a lower `tau`.

    With `hard` it is one-hot, and has the soft one's gradient.

    Args:
        logits: A tensor of kind Float.
        tau: Needs `tau > 0`.
        dim: An axis.
    """
    check.kind("gumbel_softmax", logits, Float)
    tau = check.number("gumbel_softmax", "tau", tau)
    hard = check.flag("gumbel_softmax", "hard", hard)
    dim = check.dim("gumbel_softmax", dim, logits.ndim)
    check.holds("gumbel_softmax", tau > 0, "tau > 0", tau=tau)
    wide = logits.cast(working_dtype(logits.dtype))
    # A seed gives every dtype the same noise. A draw of 0 would give an infinity.
    uniform = F.maximum(
        F.rand(logits.shape, dtype="float32", backend=logits.backend), 2.0 ** (-25)
    ).cast(wide.dtype)
    soft = ((wide - (-uniform.log()).log()) / tau).softmax(dim)
    if hard and soft.numel():
        chosen = soft.zeros_like().scatter(dim, soft.argmax(dim, True), 1.0)
        soft = chosen + (soft - soft.detach())
    return soft.cast(logits.dtype)


def hardshrink(x: Tensor[Float], lambd: float = 0.5) -> Tensor[Float]:
    """0 where `x` is within `lambd` of zero, and `x` elsewhere.

    Formula:
        where(abs(x) <= lambd, 0, x)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-1.0, 0.5, 2.0])
        >>> fw.testing.assert_close(fw.hardshrink(x), [-1.0, 0.0, 2.0])
    """
    check.kind("hardshrink", x, Float)
    lambd = check.number("hardshrink", "lambd", lambd)
    return x.wrap(x.backend.hardshrink(x.primitive, lambd))


def hardsigmoid(x: Tensor[Float]) -> Tensor[Float]:
    """A sigmoid made of three straight pieces.

    Formula:
        clamp(x + 3, 0, 6) / 6

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-4.0, 0.0, 1.5])
        >>> fw.testing.assert_close(fw.hardsigmoid(x), [0.0, 0.5, 0.75])
    """
    check.kind("hardsigmoid", x, Float)
    return x.wrap(x.backend.hardsigmoid(x.primitive))


def hardswish(x: Tensor[Float]) -> Tensor[Float]:
    """`x` times its `hardsigmoid`.

    Formula:
        x * hardsigmoid(x)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-4.0, 1.5, 4.0])
        >>> fw.testing.assert_close(fw.hardswish(x), [0.0, 1.125, 4.0])
    """
    check.kind("hardswish", x, Float)
    return x.wrap(x.backend.hardswish(x.primitive))


def hardtanh(x: Tensor[Float], min_val: float = -1.0, max_val: float = 1.0) -> Tensor[Float]:
    """`x` clamped to a range, with no gradient at the range's ends.

    Formula:
        clamp(x, min_val, max_val)

    Args:
        x: A tensor of kind Float.

    Needs:
        min_val <= max_val

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-2.0, 0.5, 1.0])
        >>> fw.testing.assert_close(fw.hardtanh(x), [-1.0, 0.5, 1.0])
    """
    check.kind("hardtanh", x, Float)
    min_val = check.number("hardtanh", "min_val", min_val)
    max_val = check.number("hardtanh", "max_val", max_val)
    check.holds(
        "hardtanh", min_val <= max_val, "min_val <= max_val", min_val=min_val, max_val=max_val
    )
    return x.wrap(x.backend.hardtanh(x.primitive, min_val, max_val))


def leaky_relu(x: Tensor[Float], negative_slope: float = 0.01) -> Tensor[Float]:
    """`x` where it is positive, and `negative_slope * x` elsewhere.

    Formula:
        where(x > 0, x, x * negative_slope)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-100.0, 2.0])
        >>> fw.testing.assert_close(fw.leaky_relu(x), [-1.0, 2.0])
    """
    check.kind("leaky_relu", x, Float)
    negative_slope = check.number("leaky_relu", "negative_slope", negative_slope)
    return x.wrap(x.backend.leaky_relu(x.primitive, negative_slope))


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


def logsigmoid(x: Tensor[Float]) -> Tensor[Float]:
    """The logarithm of `sigmoid`, finite for any finite `x`.

    Formula:
        minimum(x, 0) - log1p(exp(-abs(x)))

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-200.0, 0.0])
        >>> fw.testing.assert_close(fw.logsigmoid(x), [-200.0, -0.693147181])
    """
    check.kind("logsigmoid", x, Float)
    return x.wrap(x.backend.logsigmoid(x.primitive))


def mish(x: Tensor[Float]) -> Tensor[Float]:
    """`x` times the tanh of its softplus.

    Formula:
        x * tanh(softplus(x))

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.mish(x), [0.0, 0.865098388])
    """
    check.kind("mish", x, Float)
    return x.wrap(x.backend.mish(x.primitive))


@autocast_narrow
@composite_op
def prelu(x: Tensor[Float], weight: Tensor[Float]) -> Tensor[Float]:
    """A leaky ReLU with a learned slope: one for each channel (axis 1), or one for all.

    Args:
        x: A tensor of kind Float.
        weight: A tensor of kind Float.

    Needs:
        weight.ndim <= 1 and (weight.numel() == 1 or weight.shape == x.shape[1:2])

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[-2.0, -2.0], [0.0, 3.0]])
        >>> weight = fw.tensor([0.5, 0.25])
        >>> fw.testing.assert_close(fw.prelu(x, weight), [[-1.0, -0.5], [0.0, 3.0]])
    """
    x, weight = align("prelu", Float, x, weight, lift=False)
    if not (weight.ndim <= 1 and (weight.numel() == 1 or weight.shape == x.shape[1:2])):
        raise ValueError(
            f"prelu: needs one slope, or one for each channel of shape {x.shape}, got shape {weight.shape}"
        )
    wide, slopes = x.cast(working_dtype(x.dtype)), weight.cast(working_dtype(x.dtype))
    slopes = slopes.reshape(()) if weight.numel() == 1 else F._per_channel(slopes, x.ndim)
    # The unused branch has a gradient of 0, which must not meet an infinite `x`.
    return F.where(wide > 0, wide, F._times(wide, slopes)).cast(x.dtype)


def relu(x: Tensor[NumericT]) -> Tensor[NumericT]:
    """`x` where it is positive, and 0 elsewhere.

    Formula:
        maximum(x, 0)

    Args:
        x: A tensor of kind Float or Int.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-1.0, 0.0, 2.0])
        >>> fw.testing.assert_close(fw.relu(x), [0.0, 0.0, 2.0])
    """
    check.kind("relu", x, Numeric)
    return x.wrap(x.backend.relu(x.primitive))


def relu6(x: Tensor[Float]) -> Tensor[Float]:
    """`relu`, capped at 6.

    Formula:
        clamp(x, 0, 6)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-1.0, 3.0, 6.0, 7.0])
        >>> fw.testing.assert_close(fw.relu6(x), [0.0, 3.0, 6.0, 6.0])
    """
    check.kind("relu6", x, Float)
    return x.wrap(x.backend.relu6(x.primitive))


def selu(x: Tensor[Float]) -> Tensor[Float]:
    """The exponential linear unit, scaled to keep activations normalised.

    Formula:
        1.0507009873554805 * elu(x, 1.6732632423543772)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-1.0, 1.0])
        >>> fw.testing.assert_close(fw.selu(x), [-1.111330738, 1.050700987])
    """
    check.kind("selu", x, Float)
    return x.wrap(x.backend.selu(x.primitive))


def sigmoid(x: Tensor[Float]) -> Tensor[Float]:
    """The logistic function.

    Formula:
        1 / (1 + exp(-x))

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-200.0, 0.0, 200.0])
        >>> fw.testing.assert_close(fw.sigmoid(x), [0.0, 0.5, 1.0])
    """
    check.kind("sigmoid", x, Float)
    return x.wrap(x.backend.sigmoid(x.primitive))


def silu(x: Tensor[Float]) -> Tensor[Float]:
    """`x` times its sigmoid; also called swish.

    Formula:
        x / (1 + exp(-x))

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0, -200.0])
        >>> fw.testing.assert_close(fw.silu(x), [0.0, 0.731058579, 0.0])
    """
    check.kind("silu", x, Float)
    return x.wrap(x.backend.silu(x.primitive))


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
    as_rows = find_rows("softmin", x, along=row_axes(dim, x.ndim))
    if as_rows and dtype == x.dtype and (from_rows := as_rows.run(x, dim, dtype)):
        return from_rows[0]
    return (-x).softmax(dim, dtype)


def softplus(x: Tensor[Float], beta: float = 1.0, threshold: float = 20.0) -> Tensor[Float]:
    """A smooth ReLU, which is `x` itself where `beta * x` is above `threshold`.

    Formula:
        scaled = x * beta
        where(scaled > threshold, x, (maximum(scaled, 0) + log1p(exp(-abs(scaled)))) / beta)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 200.0])
        >>> fw.testing.assert_close(fw.softplus(x), [0.693147181, 200.0])
    """
    check.kind("softplus", x, Float)
    beta = check.number("softplus", "beta", beta)
    threshold = check.number("softplus", "threshold", threshold)
    return x.wrap(x.backend.softplus(x.primitive, beta, threshold))


def softshrink(x: Tensor[Float], lambd: float = 0.5) -> Tensor[Float]:
    """`x` moved `lambd` towards zero, and no further.

    Formula:
        where(abs(x) <= lambd, 0, x - copysign(lambd, x))

    Args:
        x: A tensor of kind Float.
        lambd: Needs `lambd >= 0`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-1.0, 0.25, 2.0])
        >>> fw.testing.assert_close(fw.softshrink(x), [-0.5, 0.0, 1.5])
    """
    check.kind("softshrink", x, Float)
    lambd = check.number("softshrink", "lambd", lambd)
    check.holds("softshrink", lambd >= 0, "lambd >= 0", lambd=lambd)
    return x.wrap(x.backend.softshrink(x.primitive, lambd))


def softsign(x: Tensor[Float]) -> Tensor[Float]:
    """`x` squeezed into (-1, 1) by a quotient.

    Formula:
        x / (1 + abs(x))

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([-1.0, 3.0])
        >>> fw.testing.assert_close(fw.softsign(x), [-0.5, 0.75])
    """
    check.kind("softsign", x, Float)
    return x.wrap(x.backend.softsign(x.primitive))


def tanhshrink(x: Tensor[Float]) -> Tensor[Float]:
    """`x` less its tanh.

    Formula:
        # The difference cancels near 0. There it is a ratio of polynomials, from tanh's continued fraction.
        z = x * x
        top = 11486475 + z * (810810 + z * (12870 + z * 44))
        bottom = 34459425 + z * (16216200 + z * (945945 + z * (13860 + z * 45)))
        where(abs(x) < 0.5, x * z * top / bottom, x - tanh(x))

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.tanhshrink(x), [0.0, 0.238405844])
    """
    check.kind("tanhshrink", x, Float)
    return x.wrap(x.backend.tanhshrink(x.primitive))


def threshold(x: Tensor[Float], threshold: float, value: float) -> Tensor[Float]:
    """`value` where `x` is at most `threshold`, and `x` elsewhere.

    Formula:
        where(x <= threshold, value, x)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.5, 1.0, 2.0])
        >>> fw.testing.assert_close(fw.threshold(x, 1.0, -9.0), [-9.0, -9.0, 2.0])
    """
    check.kind("threshold", x, Float)
    threshold = check.number("threshold", "threshold", threshold)
    value = check.number("threshold", "value", value)
    return x.wrap(x.backend.threshold(x.primitive, threshold, value))

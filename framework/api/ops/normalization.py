"""The normalization ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from framework.api import check, widening
from framework.api import functional as F
from framework.api.autocasting import autocast_wide
from framework.api.composites import composite_op
from framework.api.operands import align, scalar_like, unify
from framework.api.rows import find_rows
from framework.api.sizes import valid_shape
from framework.trait.dtypes import epsilon, highest, working_dtype
from framework.trait.kinds import Float
from framework.trait.shapes import reduced_count, row_axes

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _batch_norm(
    x: Tensor[Float],
    eps: float,
    weight: Tensor[Float] | None = None,
    bias: Tensor[Float] | None = None,
) -> tuple[Tensor[Float], Tensor[Float], Tensor[Float]]:
    """Each channel (axis 1) standardised, scaled and shifted; its mean; and its biased variance.

    Beside a narrow `x`, what has an element for each channel may all be float32.
    """
    x, weight, bias = align("batch_norm", Float, x, weight, bias, optional=(1, 2), promotes=False)
    eps = check.number("batch_norm", "eps", eps)
    check.holds("batch_norm", x.ndim >= 2, "x.ndim >= 2", x=x)
    check.holds(
        "batch_norm",
        weight is None or weight.shape == x.shape[1:2],
        "weight is None or weight.shape == x.shape[1:2]",
        weight=weight,
        x=x,
    )
    check.holds(
        "batch_norm",
        bias is None or bias.shape == x.shape[1:2],
        "bias is None or bias.shape == x.shape[1:2]",
        bias=bias,
        x=x,
    )
    check.holds(
        "batch_norm",
        weight is None or weight.dtype in (x.dtype, working_dtype(x.dtype)),
        "weight is None or weight.dtype in (x.dtype, working_dtype(x.dtype))",
        weight=weight,
        x=x,
    )
    check.holds(
        "batch_norm",
        bias is None or bias.dtype == (x.dtype if weight is None else weight.dtype),
        "bias is None or bias.dtype == (x.dtype if weight is None else weight.dtype)",
        bias=bias,
        x=x,
        weight=weight,
    )
    if (
        from_kernel := x.backend._batch_norm(
            x.primitive,
            eps,
            None if weight is None else weight.primitive,
            None if bias is None else bias.primitive,
        )
    ) is not None:
        return x.wrap_all(from_kernel)
    centred, inverse, scale, centre, spread = F._moments(x, (0, *range(2, x.ndim)), eps)
    gain = inverse if weight is None else inverse * F._per_channel(weight, x.ndim)
    result = (
        centred * gain
        if bias is None
        else F._rescale(centred, 0, gain, F._per_channel(bias, x.ndim))
    )
    variance = spread / scale / scale
    dtype = x.dtype if weight is None else weight.dtype
    return result.cast(x.dtype), centre.flatten().cast(dtype), variance.flatten().cast(dtype)


def _batch_norm_backward(
    slope: Tensor[Float],
    mean_slope: Tensor[Float],
    variance_slope: Tensor[Float],
    x: Tensor[Float],
    eps: float,
    weight: Tensor[Float] | None = None,
) -> tuple[Tensor[Float], Tensor[Float], Tensor[Float]]:
    """The gradients of the input, weight and bias of `_batch_norm`, from those of its results."""
    slope, mean_slope, variance_slope, x, weight = align(
        "batch_norm_backward",
        Float,
        slope,
        mean_slope,
        variance_slope,
        x,
        weight,
        optional=(4,),
        promotes=False,
    )
    eps = check.number("batch_norm_backward", "eps", eps)
    check.holds(
        "batch_norm_backward",
        x.ndim >= 2 and slope.shape == x.shape,
        "x.ndim >= 2 and slope.shape == x.shape",
        x=x,
        slope=slope,
    )
    check.holds(
        "batch_norm_backward",
        mean_slope.shape == variance_slope.shape == x.shape[1:2],
        "mean_slope.shape == variance_slope.shape == x.shape[1:2]",
        mean_slope=mean_slope,
        variance_slope=variance_slope,
        x=x,
    )
    check.holds(
        "batch_norm_backward",
        weight is None or weight.shape == x.shape[1:2],
        "weight is None or weight.shape == x.shape[1:2]",
        weight=weight,
        x=x,
    )
    check.holds(
        "batch_norm_backward",
        slope.dtype == x.dtype and mean_slope.dtype in (x.dtype, working_dtype(x.dtype)),
        "slope.dtype == x.dtype and mean_slope.dtype in (x.dtype, working_dtype(x.dtype))",
        slope=slope,
        x=x,
        mean_slope=mean_slope,
    )
    check.holds(
        "batch_norm_backward",
        mean_slope.dtype == variance_slope.dtype == (x.dtype if weight is None else weight.dtype),
        "mean_slope.dtype == variance_slope.dtype == (x.dtype if weight is None else weight.dtype)",
        mean_slope=mean_slope,
        variance_slope=variance_slope,
        x=x,
        weight=weight,
    )
    if (
        from_kernel := slope.backend._batch_norm_backward(
            slope.primitive,
            mean_slope.primitive,
            variance_slope.primitive,
            x.primitive,
            eps,
            None if weight is None else weight.primitive,
        )
    ) is not None:
        return slope.wrap_all(from_kernel)
    if x.numel() == 0:
        return slope.clone(), mean_slope.zeros_like(), mean_slope.zeros_like()
    axes = (0, *range(2, x.ndim))
    share = 1 / reduced_count(x.shape, axes)
    centred, inverse, scale, _, _ = F._moments(x, axes, eps)
    wide, of_mean, of_variance = [
        part.cast(scale.dtype) for part in (slope, mean_slope, variance_slope)
    ]
    weight_slope, bias_slope = (wide * centred).sum(axes, True) * inverse, wide.sum(axes, True)
    gain = inverse * scale if weight is None else inverse * scale * F._per_channel(weight, x.ndim)
    spread = F._per_channel(of_variance, x.ndim) * (2 * share) / scale - gain * inverse * (
        weight_slope * share
    )
    offset = (F._per_channel(of_mean, x.ndim) - gain * bias_slope) * share
    x_slope = F._rescale(wide, 0, gain, F._rescale(centred, 0, spread, offset))
    return (
        x_slope.cast(x.dtype),
        weight_slope.flatten().cast(mean_slope.dtype),
        bias_slope.flatten().cast(mean_slope.dtype),
    )


def _layer_norm_backward(
    slope: Tensor[Float],
    x: Tensor[Float],
    rank: int,
    eps: float,
    weight: Tensor[Float] | None = None,
) -> tuple[Tensor[Float], Tensor[Float], Tensor[Float]]:
    """The gradients of the input, weight and bias of a `layer_norm` over the last `rank` axes."""
    slope, x, weight = align("layer_norm_backward", Float, slope, x, weight, optional=(2,))
    rank = check.integer("layer_norm_backward", "rank", rank)
    eps = check.number("layer_norm_backward", "eps", eps)
    check.holds(
        "layer_norm_backward", slope.shape == x.shape, "slope.shape == x.shape", slope=slope, x=x
    )
    check.holds("layer_norm_backward", 1 <= rank <= x.ndim, "1 <= rank <= x.ndim", rank=rank, x=x)
    check.holds(
        "layer_norm_backward",
        weight is None or weight.shape == x.shape[-rank:],
        "weight is None or weight.shape == x.shape[-rank:]",
        weight=weight,
        x=x,
        rank=rank,
    )
    if (
        from_kernel := slope.backend._layer_norm_backward(
            slope.primitive, x.primitive, rank, eps, None if weight is None else weight.primitive
        )
    ) is not None:
        return slope.wrap_all(from_kernel)
    axes = tuple(range(-rank, 0))
    centred, inverse, scale, _, _ = F._moments(x, axes, eps)
    standard, wide = centred * inverse, slope.cast(scale.dtype)
    scaled = wide if weight is None else wide * weight
    overlap = (scaled * standard).mean(axes, keepdim=True)
    x_slope = inverse * scale * (scaled - scaled.mean(axes, keepdim=True) - standard * overlap)
    rows = (math.prod(x.shape[:-rank]), *x.shape[-rank:])
    weight_slope, bias_slope = (wide * standard).reshape(rows).sum(0), wide.reshape(rows).sum(0)
    return x_slope.cast(x.dtype), weight_slope.cast(x.dtype), bias_slope.cast(x.dtype)


def _rescale(
    x: Tensor[Float] | float,
    centre: Tensor[Float] | float,
    scale: Tensor[Float] | float,
    shift: Tensor[Float] | float,
) -> Tensor[Float]:
    """`x` standardised with known statistics, in one pass."""
    x, centre, scale, shift = unify("rescale", Float, x, centre, scale, shift)
    return x.wrap(
        x.backend._rescale(x.primitive, centre.primitive, scale.primitive, shift.primitive)
    )


class BatchNormResult(NamedTuple):
    output: Tensor[Float]
    running_mean: Tensor[Float]
    running_var: Tensor[Float]


@composite_op
def batch_norm(
    x: Tensor[Float],
    running_mean: Tensor[Float] | None,
    running_var: Tensor[Float] | None,
    weight: Tensor[Float] | None = None,
    bias: Tensor[Float] | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-05,
) -> BatchNormResult:
    """Each channel (axis 1) standardised, scaled and shifted; and the new running statistics.

    In training it uses the batch's statistics, and the running ones move `momentum` of the way to
    the batch's mean and unbiased variance, through which no gradient flows. Where they are None,
    the batch's are returned. Otherwise it uses the running statistics, and returns them
    unchanged.

    Args:
        x: A tensor of kind Float. Needs `x.ndim >= 2`.
        running_mean: A tensor of kind Float, or None.
        running_var: A tensor of kind Float, or None.
        weight: A tensor of kind Float, or None.
        bias: A tensor of kind Float, or None.
        eps: Needs `eps >= 0`.

    Needs:
        (running_mean is None) == (running_var is None)

    Returns:
        The named tuple `(output, running_mean, running_var)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0], [5.0]])
        >>> running_mean = fw.tensor([0.0])
        >>> running_var = fw.tensor([1.0])
        >>> fw.testing.assert_close(fw.batch_norm(x, running_mean, running_var, training=True, eps=0.0), [[[-1.0], [1.0]], [0.3], [1.7]])
    """
    x, running_mean, running_var, weight, bias = align(
        "batch_norm",
        Float,
        x,
        running_mean,
        running_var,
        weight,
        bias,
        optional=(1, 2, 3, 4),
        lift=False,
    )
    training = check.flag("batch_norm", "training", training)
    momentum = check.number("batch_norm", "momentum", momentum)
    eps = check.number("batch_norm", "eps", eps)
    if x.ndim < 2:
        raise ValueError(f"batch_norm: needs a shape (N, C, ...), got {x.shape}")
    if (running_mean is None) != (running_var is None):
        raise ValueError("batch_norm: give both running_mean and running_var, or neither")
    check.holds("batch_norm", eps >= 0, "eps >= 0", eps=eps)
    for vector in (running_mean, running_var, weight, bias):
        if vector is not None and vector.shape != x.shape[1:2]:
            raise ValueError(
                f"batch_norm: the statistics, weight and bias need shape {x.shape[1:2]}, got {vector.shape}"
            )
    wide = x.cast(working_dtype(x.dtype))
    running_mean, running_var, weight, bias = [
        None if vector is None else vector.cast(wide.dtype)
        for vector in (running_mean, running_var, weight, bias)
    ]
    if training:
        samples = reduced_count(x.shape, (0, *range(2, x.ndim)))
        if samples < 2:
            raise ValueError(
                f"batch_norm: training needs more than one value per channel, got shape {x.shape}"
            )
        result, mean, variance = F._batch_norm(wide, eps, weight, bias)
        new_mean, new_var = mean.detach(), variance.detach() * (samples / (samples - 1))
        if running_mean is not None and running_var is not None:
            new_mean, new_var = (
                F.lerp(running_mean, new_mean, momentum),
                F.lerp(running_var, new_var, momentum),
            )
    else:
        if running_mean is None or running_var is None:
            raise ValueError("batch_norm: needs running_mean and running_var unless training")
        scale = (running_var + eps).rsqrt()
        gain = F._per_channel(scale if weight is None else scale * weight, x.ndim)
        shift = scalar_like(wide, 0) if bias is None else F._per_channel(bias, x.ndim)
        result = F._rescale(wide, F._per_channel(running_mean, x.ndim), gain, shift)
        new_mean, new_var = running_mean, running_var
    return BatchNormResult(result.cast(x.dtype), new_mean.cast(x.dtype), new_var.cast(x.dtype))


@autocast_wide
@composite_op
def group_norm(
    x: Tensor[Float],
    num_groups: int,
    weight: Tensor[Float] | None = None,
    bias: Tensor[Float] | None = None,
    eps: float = 1e-05,
) -> Tensor[Float]:
    """Each sample's groups of channels (axis 1) brought to mean 0 and variance 1.

    `weight` and `bias` then scale and shift each channel.

    Args:
        x: A tensor of kind Float.
        weight: A tensor of kind Float, or None.
        bias: A tensor of kind Float, or None.

    Needs:
        x.ndim >= 2 and num_groups > 0 and x.shape[1] % num_groups == 0

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 3.0, 10.0, 30.0]])
        >>> fw.testing.assert_close(fw.group_norm(x, 2, eps=0.0), [[-1.0, 1.0, -1.0, 1.0]])
    """
    x, weight, bias = align("group_norm", Float, x, weight, bias, optional=(1, 2), lift=False)
    num_groups = check.integer("group_norm", "num_groups", num_groups)
    eps = check.number("group_norm", "eps", eps)
    if not (x.ndim >= 2 and num_groups > 0 and x.shape[1] % num_groups == 0):
        raise ValueError(
            f"group_norm: cannot split the channels (dim 1) of shape {x.shape} into {num_groups} groups"
        )
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
        weight = widening.widen(weight)
        bias = widening.widen(bias)
    for vector in (weight, bias):
        if vector is not None and vector.shape != x.shape[1:2]:
            raise ValueError(
                f"group_norm: weight and bias need shape {x.shape[1:2]}, got {vector.shape}"
            )
    size = math.prod(x.shape[1:]) // num_groups
    groups = x.reshape(x.shape[0], num_groups, size)
    result = F.layer_norm(groups, (size,), eps=eps).reshape(x.shape)
    if weight is not None:
        result = result * F._per_channel(weight, x.ndim)
    return widening.narrow(
        result if bias is None else result + F._per_channel(bias, x.ndim), stored
    )


@autocast_wide
@composite_op
def instance_norm(
    x: Tensor[Float],
    running_mean: Tensor[Float] | None = None,
    running_var: Tensor[Float] | None = None,
    weight: Tensor[Float] | None = None,
    bias: Tensor[Float] | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-05,
) -> Tensor[Float]:
    """Each channel (axis 1) of each sample brought to mean 0 and variance 1, and then scaled and
    shifted.

    Without `use_input_stats` it goes by the running statistics. Only the layers update those, so
    `momentum` does nothing.

    Args:
        x: A tensor of kind Float.
        running_mean: A tensor of kind Float, or None.
        running_var: A tensor of kind Float, or None.
        weight: A tensor of kind Float, or None.
        bias: A tensor of kind Float, or None.

    Needs:
        not use_input_stats or (running_mean is None and running_var is None)

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[1.0, 3.0]]])
        >>> fw.testing.assert_close(fw.instance_norm(x, eps=0.0), [[[-1.0, 1.0]]])
    """
    x, running_mean, running_var, weight, bias = align(
        "instance_norm",
        Float,
        x,
        running_mean,
        running_var,
        weight,
        bias,
        optional=(1, 2, 3, 4),
        lift=False,
    )
    use_input_stats = check.flag("instance_norm", "use_input_stats", use_input_stats)
    momentum = check.number("instance_norm", "momentum", momentum)
    eps = check.number("instance_norm", "eps", eps)
    if not (x.ndim > 2 and math.prod(x.shape[2:]) > 1):
        raise ValueError(
            f"instance_norm: needs (batch, channels, ...) with more than one value per channel, got shape {x.shape}"
        )
    if not (not use_input_stats or (running_mean is None and running_var is None)):
        raise ValueError(
            "instance_norm: cannot update running statistics; use a layer such as nn.InstanceNorm2d"
        )
    if not use_input_stats:
        return F.batch_norm(x, running_mean, running_var, weight, bias, eps=eps)[0]
    return F.group_norm(x, max(x.shape[1], 1), weight, bias, eps)


@autocast_wide
@composite_op
def layer_norm(
    x: Tensor[Float],
    normalized_shape: Sequence[int],
    weight: Tensor[Float] | None = None,
    bias: Tensor[Float] | None = None,
    eps: float = 1e-05,
) -> Tensor[Float]:
    """`x` brought to mean 0 and variance 1 over its last axes, then scaled and shifted.

    `normalized_shape` is the shape of those axes, and of `weight` and `bias`.

    Args:
        x: A tensor of kind Float.
        weight: A tensor of kind Float, or None.
        bias: A tensor of kind Float, or None.

    Needs:
        normalized_shape and x.shape[-len(normalized_shape) :] == normalized_shape
        weight is None or weight.shape == normalized_shape
        bias is None or bias.shape == normalized_shape

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 5.0], [-900.0, 900.0]])
        >>> bias = fw.tensor([0.0, 10.0])
        >>> fw.testing.assert_close(fw.layer_norm(x, (2,), bias=bias, eps=0.0), [[-1.0, 11.0], [-1.0, 11.0]])
    """
    x, weight, bias = align("layer_norm", Float, x, weight, bias, optional=(1, 2))
    normalized_shape = check.integers("layer_norm", "normalized_shape", normalized_shape)
    eps = check.number("layer_norm", "eps", eps)
    if not (normalized_shape and x.shape[-len(normalized_shape) :] == normalized_shape):
        raise ValueError(
            f"layer_norm: normalized_shape {normalized_shape} is not the end of shape {x.shape}"
        )
    if not (weight is None or weight.shape == normalized_shape):
        raise ValueError(f"layer_norm: weight needs shape {normalized_shape}, got {weight.shape}")
    if not (bias is None or bias.shape == normalized_shape):
        raise ValueError(f"layer_norm: bias needs shape {normalized_shape}, got {bias.shape}")
    if (
        from_kernel := x.backend.layer_norm(
            x.primitive,
            normalized_shape,
            None if weight is None else weight.primitive,
            None if bias is None else bias.primitive,
            eps,
        )
    ) is not None:
        return x.wrap(from_kernel)
    centred, inverse, _, _, _ = F._moments(x, tuple(range(-len(normalized_shape), 0)), eps)
    result = centred * inverse
    if weight is not None:
        result = result * weight
    return (result if bias is None else result + bias).cast(x.dtype)


@composite_op
def local_response_norm(
    x: Tensor[Float], size: int, alpha: float = 0.0001, beta: float = 0.75, k: float = 1.0
) -> Tensor[Float]:
    """`x / (k + alpha * m) ** beta`, where `m` is the mean square over `size` nearby channels.

    The channels are axis 1, and those beyond its ends count as 0.

    Args:
        x: A tensor of kind Float. Needs `x.ndim >= 3`.
        size: Needs `size > 0`.
        alpha: Needs `alpha >= 0`.
        k: Needs `k >= 0`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[1.0], [2.0]]])
        >>> fw.testing.assert_close(fw.local_response_norm(x, 3, alpha=3.0, beta=1.0, k=5.0), [[[0.1], [0.2]]])
    """
    check.kind("local_response_norm", x, Float)
    size = check.integer("local_response_norm", "size", size)
    alpha = check.number("local_response_norm", "alpha", alpha)
    beta = check.number("local_response_norm", "beta", beta)
    k = check.number("local_response_norm", "k", k)
    if x.ndim < 3:
        raise ValueError(
            f"local_response_norm: needs a shape (batch, channels, ...) of at least 3 axes, got {x.shape}"
        )
    check.holds("local_response_norm", size > 0, "size > 0", size=size)
    check.holds("local_response_norm", alpha >= 0, "alpha >= 0", alpha=alpha)
    check.holds("local_response_norm", k >= 0, "k >= 0", k=k)
    check.holds(
        "local_response_norm",
        valid_shape("local_response_norm", (x.shape[0], x.shape[1] + size, *x.shape[2:])),
        "valid_shape((x.shape[0], x.shape[1] + size, *x.shape[2:]))",
        x=x,
        size=size,
    )
    wide = x.cast(working_dtype(x.dtype))
    terms = (wide * math.sqrt(alpha / size)).pad(
        (0, 0) * (x.ndim - 2) + (size // 2, (size - 1) // 2)
    )
    # The root of `k + alpha * m`, with no square to overflow. `hypot` has no gradient at two zeros.
    root = scalar_like(wide, max(math.sqrt(k), 4 / highest(wide)))
    for offset in range(size):
        root = F.hypot(root, terms.narrow(1, offset, x.shape[1]))
    return (wide / root * root ** (1 - 2 * beta)).cast(x.dtype)


@autocast_wide
@composite_op
def rms_norm(
    x: Tensor[Float],
    normalized_shape: Sequence[int],
    weight: Tensor[Float] | None = None,
    eps: float | None = None,
) -> Tensor[Float]:
    """`x` divided by its root mean square over its last axes, then scaled.

    `normalized_shape` is the shape of those axes, and of `weight`. `eps` defaults to the machine
    epsilon of the dtype that `x` is computed in.

    Args:
        x: A tensor of kind Float.
        weight: A tensor of kind Float, or None.

    Needs:
        normalized_shape and x.shape[-len(normalized_shape) :] == normalized_shape
        weight is None or weight.shape == normalized_shape

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([100.0, 700.0])
        >>> fw.testing.assert_close(fw.rms_norm(x, (2,)), [0.2, 1.4])
    """
    x, weight = align("rms_norm", Float, x, weight, optional=(1,), lift=False)
    normalized_shape = check.integers("rms_norm", "normalized_shape", normalized_shape)
    if eps is not None:
        eps = check.number("rms_norm", "eps", eps)
    if not (normalized_shape and x.shape[-len(normalized_shape) :] == normalized_shape):
        raise ValueError(
            f"rms_norm: normalized_shape {normalized_shape} is not the end of shape {x.shape}"
        )
    if not (weight is None or weight.shape == normalized_shape):
        raise ValueError(f"rms_norm: weight needs shape {normalized_shape}, got {weight.shape}")
    as_rows = find_rows(
        "rms_norm",
        x,
        weight,
        wide=[(x,)],
        along=row_axes(tuple(range(-len(normalized_shape), 0)), x.ndim),
    )
    if as_rows and (from_rows := as_rows.run(x, normalized_shape, weight, eps)):
        return from_rows[0]
    wide, axes = x.cast(working_dtype(x.dtype)), tuple(range(-len(normalized_shape), 0))
    least = epsilon(wide.dtype) if eps is None else eps
    scale = F._unit_scale(wide.detach(), axes, True, math.sqrt(max(least, 0)))
    scaled = wide * scale
    result = (
        scaled
        * (
            F._square_sum(scaled, axes, True, math.prod(normalized_shape)) + scale * least * scale
        ).rsqrt()
    )
    return (result if weight is None else result * weight.cast(wide.dtype)).cast(x.dtype)

"""The classification ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from framework.api import check
from framework.api import functional as F
from framework.api.autocasting import autocast_wide
from framework.api.class_labels import class_axis, class_labels
from framework.api.composites import composite_op
from framework.api.index_checks import along
from framework.api.kinds import NumericT
from framework.api.operands import align
from framework.trait.dtypes import DTypeLike, working_dtype
from framework.trait.kinds import Float, Int, Numeric
from framework.trait.shapes import reduced_shape

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _cross_entropy(
    x: Tensor[Float],
    labels: Tensor[Int],
    ignore_index: int,
    reduction: Literal["none", "mean", "sum"],
) -> Tensor[Float]:
    """The cross entropy of each row of logits against its label, which has been checked."""
    x, labels = align("cross_entropy", (Float, Int), x, labels)
    ignore_index = check.integer("cross_entropy", "ignore_index", ignore_index)
    check.choice("cross_entropy", "reduction", reduction, "none", "mean", "sum")
    check.holds(
        "cross_entropy",
        x.ndim == 2 and x.shape[1] > 0 and labels.shape == x.shape[:1],
        "x.ndim == 2 and x.shape[1] > 0 and labels.shape == x.shape[:1]",
        x=x,
        labels=labels,
    )
    if (
        from_kernel := x.backend._cross_entropy(
            x.primitive, labels.primitive, ignore_index, reduction
        )
    ) is not None:
        return x.wrap(from_kernel)
    return F._label_loss(
        x.log_softmax(1, working_dtype(x.dtype)), labels, 1, ignore_index, reduction, 0, x.dtype
    )


def _cross_entropy_backward(
    slope: Tensor[Float],
    x: Tensor[Float],
    labels: Tensor[Int],
    ignore_index: int,
    reduction: Literal["none", "mean", "sum"],
) -> Tensor[Float]:
    """The gradient of the logits of `_cross_entropy`, from that of its result."""
    slope, x, labels = align("cross_entropy_backward", (Float, Float, Int), slope, x, labels)
    ignore_index = check.integer("cross_entropy_backward", "ignore_index", ignore_index)
    check.choice("cross_entropy_backward", "reduction", reduction, "none", "mean", "sum")
    check.holds(
        "cross_entropy_backward",
        x.ndim == 2 and x.shape[1] > 0 and labels.shape == x.shape[:1],
        "x.ndim == 2 and x.shape[1] > 0 and labels.shape == x.shape[:1]",
        x=x,
        labels=labels,
    )
    check.holds(
        "cross_entropy_backward",
        slope.shape == (labels.shape if reduction == "none" else ()),
        'slope.shape == (labels.shape if reduction == "none" else ())',
        slope=slope,
        labels=labels,
        reduction=reduction,
    )
    if (
        from_kernel := slope.backend._cross_entropy_backward(
            slope.primitive, x.primitive, labels.primitive, ignore_index, reduction
        )
    ) is not None:
        return slope.wrap(from_kernel)
    dtype = working_dtype(x.dtype)
    counted = labels.int() != ignore_index
    share = (
        slope.cast(dtype) / F.maximum(counted.cast(dtype).sum(), 1)
        if reduction == "mean"
        else slope.cast(dtype)
    )
    shares = F.where(counted, share, 0).unsqueeze(1)
    return F._scatter_add(
        F._times(x.softmax(1, dtype), shares), 1, labels.unsqueeze(1), -shares
    ).cast(x.dtype)


def _label_loss(
    logs: Tensor[Float],
    labels: Tensor[Int],
    axis: int,
    ignore_index: int,
    reduction: Literal["none", "mean", "sum"],
    smoothing: float,
    dtype: DTypeLike,
    weight: Tensor[Float] | None = None,
) -> Tensor[Float]:
    """The loss for log-probabilities along `axis`, and labels that have been checked."""
    logs, labels, weight = align(
        "label_loss", (Float, Int, Float), logs, labels, weight, optional=(2,), lift=False
    )
    axis = check.dim("label_loss", axis, logs.ndim)
    ignore_index = check.integer("label_loss", "ignore_index", ignore_index)
    check.choice("label_loss", "reduction", reduction, "none", "mean", "sum")
    smoothing = check.number("label_loss", "smoothing", smoothing)
    dtype = check.dtype("label_loss", dtype, logs.backend, Float)
    check.holds(
        "label_loss",
        logs.ndim >= 1
        and logs.shape[axis] > 0
        and labels.shape == reduced_shape(logs.shape, axis, False),
        "logs.ndim >= 1 and logs.shape[axis] > 0 and labels.shape == reduced_shape(logs.shape, axis, False)",
        logs=logs,
        axis=axis,
        labels=labels,
    )
    check.holds(
        "label_loss",
        weight is None or weight.shape == (logs.shape[axis],),
        "weight is None or weight.shape == (logs.shape[axis],)",
        weight=weight,
        logs=logs,
        axis=axis,
    )
    weight = None if weight is None else weight.cast(working_dtype(logs.dtype))
    counted = labels.int() != ignore_index
    losses = -F._pick(logs, axis, labels)
    if weight is None:
        shares = counted.cast(logs.dtype)
    else:
        shares = F.where(counted, F._gather(weight, 0, labels.flatten()).reshape(labels.shape), 0)
        losses = F._times(losses, shares)
    if smoothing > 0:
        weighted = logs if weight is None else F._times(logs, along(weight, axis, logs.shape))
        uniform = -smoothing * weighted.mean(axis)
        losses = uniform if smoothing == 1 else (1 - smoothing) * losses + uniform
    return F._reduce_losses(F.where(counted, losses, 0), reduction, dtype, shares)


@autocast_wide
@composite_op
def cross_entropy(
    x: Tensor[Float],
    target: Tensor[NumericT],
    weight: Tensor[Float] | None = None,
    *,
    ignore_index: int = -100,
    reduction: Literal["none", "mean", "sum"] = "mean",
    label_smoothing: float = 0.0,
) -> Tensor[Float]:
    """The cross entropy between `target` and the softmax of the logits `x`.

    `x` has shape `(C,)` or `(N, C, ...)`. An Int `target` holds classes, as for `nll_loss`. A
    Float one holds probabilities, in the shape of `x`. `label_smoothing` mixes that much of the
    uniform distribution into the target.

    Args:
        x: A tensor of kind Float.
        target: A tensor of kind Float or Int.
        weight: A tensor of kind Float, or None.
        reduction: "none", "mean" or "sum".
        label_smoothing: Needs `0 <= label_smoothing <= 1`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[0.0, 0.0], [1000.0, 0.0]])
        >>> target = fw.tensor([1, 1])
        >>> fw.testing.assert_close(fw.cross_entropy(x, target, reduction="none"), [0.693147181, 1000.0])
    """
    x, target, weight = align(
        "cross_entropy", (Float, Numeric, Float), x, target, weight, optional=(2,), lift=False
    )
    ignore_index = check.integer("cross_entropy", "ignore_index", ignore_index)
    check.choice("cross_entropy", "reduction", reduction, "none", "mean", "sum")
    label_smoothing = check.number("cross_entropy", "label_smoothing", label_smoothing)
    check.holds(
        "cross_entropy",
        0 <= label_smoothing <= 1,
        "0 <= label_smoothing <= 1",
        label_smoothing=label_smoothing,
    )
    axis = class_axis("cross_entropy", x, weight)
    if target.kind is Int:
        labels = class_labels("cross_entropy", target, x, axis, ignore_index)
        if x.ndim == 2 and weight is None and label_smoothing == 0:
            return F._cross_entropy(x, labels, ignore_index, reduction)
        logs = x.log_softmax(axis, working_dtype(x.dtype))
        return F._label_loss(
            logs, labels, axis, ignore_index, reduction, label_smoothing, x.dtype, weight
        )
    if target.shape != x.shape:
        raise ValueError(
            f"cross_entropy: a Float target holds probabilities, and needs shape {x.shape}, got {target.shape}; convert class indices with .int()"
        )
    if ignore_index >= 0:
        raise ValueError(
            f"cross_entropy: ignore_index = {ignore_index} needs class indices, not probabilities"
        )
    logs = x.log_softmax(axis, working_dtype(x.dtype))
    wanted = target.cast(logs.dtype)
    if label_smoothing > 0:
        wanted = wanted * (1 - label_smoothing) + label_smoothing / x.shape[axis]
    if weight is not None:
        wanted = wanted * along(weight.cast(logs.dtype), axis, x.shape)
    return F._reduce_losses(-F._times(logs, wanted).sum(axis), reduction, x.dtype)


@autocast_wide
@composite_op
def nll_loss(
    x: Tensor[Float],
    target: Tensor[Int],
    weight: Tensor[Float] | None = None,
    *,
    ignore_index: int = -100,
    reduction: Literal["none", "mean", "sum"] = "mean",
) -> Tensor[Float]:
    """Minus the log-probability that `x` gives to each target class.

    `x` has shape `(C,)` or `(N, C, ...)`, and `target` that shape without `C`. `weight` has an
    entry for each class. The mean divides by the total weight of the targets that are not
    `ignore_index`.

    Args:
        x: A tensor of kind Float.
        target: A tensor of kind Int.
        weight: A tensor of kind Float, or None.
        reduction: "none", "mean" or "sum".

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([[-1.0, -2.0], [-math.inf, -3.0], [-math.inf, math.nan]])
        >>> target = fw.tensor([0, 1, -100])
        >>> fw.testing.assert_close(fw.nll_loss(x, target), 2.0)
    """
    x, target, weight = align(
        "nll_loss", (Float, Int, Float), x, target, weight, optional=(2,), lift=False
    )
    ignore_index = check.integer("nll_loss", "ignore_index", ignore_index)
    check.choice("nll_loss", "reduction", reduction, "none", "mean", "sum")
    axis = class_axis("nll_loss", x, weight)
    labels = class_labels("nll_loss", target, x, axis, ignore_index)
    logs = x.cast(working_dtype(x.dtype))
    return F._label_loss(logs, labels, axis, ignore_index, reduction, 0, x.dtype, weight)

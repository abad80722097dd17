"""The loss ops, as users call them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Literal

from framework.api import check, index_checks, widening
from framework.api import functional as F
from framework.api.autocasting import autocast_wide
from framework.api.class_labels import class_axis, class_labels
from framework.api.composites import composite_op
from framework.api.index_checks import along, holds_anywhere
from framework.api.kinds import NumericT
from framework.api.named_sizes import check_sizes
from framework.api.operands import align, as_tensor, unify
from framework.trait.dtypes import DTypeLike, working_dtype
from framework.trait.kinds import Float, Int, Numeric
from framework.trait.shapes import fits_within, reduced_shape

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


def _ctc_gradient(
    slope: Tensor[Float],
    log_probs: Tensor[Float],
    targets: Tensor[Int],
    input_lengths: Tensor[Int],
    target_lengths: Tensor[Int],
    blank: int,
) -> Tensor[Float]:
    """The gradient of `_ctc_losses`: minus the share of the alignments that emit each class at each
    step.

    The paths from the start and those from the end are summed side by side. A derived gradient
    would take one after the other.
    """
    slope, log_probs, targets, input_lengths, target_lengths = align(
        "ctc_gradient",
        (Float, Float, Int, Int, Int),
        slope,
        log_probs,
        targets,
        input_lengths,
        target_lengths,
    )
    check_sizes(
        "ctc_gradient",
        "slope[N], log_probs[T, N, C], targets[N, S], input_lengths[N], target_lengths[N]",
        slope.shape,
        log_probs.shape,
        targets.shape,
        input_lengths.shape,
        target_lengths.shape,
    )
    C = log_probs.shape[-1]
    blank = check.integer("ctc_gradient", "blank", blank)
    check.holds("ctc_gradient", 0 <= blank < C, "0 <= blank < C", blank=blank, C=C)
    return slope.wrap(
        slope.backend._ctc_gradient(
            slope.primitive,
            log_probs.primitive,
            targets.primitive,
            input_lengths.primitive,
            target_lengths.primitive,
            blank,
        )
    )


def _ctc_losses(
    log_probs: Tensor[Float],
    targets: Tensor[Int],
    input_lengths: Tensor[Int],
    target_lengths: Tensor[Int],
    blank: int,
) -> Tensor[Float]:
    """Minus the log-probability of all the alignments of each target. With none it is inf, and has a
    gradient of 0.
    """
    log_probs, targets, input_lengths, target_lengths = align(
        "ctc_losses", (Float, Int, Int, Int), log_probs, targets, input_lengths, target_lengths
    )
    check_sizes(
        "ctc_losses",
        "log_probs[T, N, C], targets[N, S], input_lengths[N], target_lengths[N]",
        log_probs.shape,
        targets.shape,
        input_lengths.shape,
        target_lengths.shape,
    )
    C = log_probs.shape[-1]
    blank = check.integer("ctc_losses", "blank", blank)
    if not 0 <= blank < C:
        raise ValueError(f"ctc_losses: blank {blank} is not one of {C} classes")
    return log_probs.wrap(
        log_probs.backend._ctc_losses(
            log_probs.primitive,
            targets.primitive,
            input_lengths.primitive,
            target_lengths.primitive,
            blank,
        )
    )


def _divergence(
    x: Tensor[Float] | float, target: Tensor[Float] | float, log_target: bool
) -> Tensor[Float]:
    """One term of `kl_div`. A probability of 0 gives 0, with no gradient."""
    x, target = unify("divergence", Float, x, target)
    log_target = check.flag("divergence", "log_target", log_target)
    return x.wrap(x.backend._divergence(x.primitive, target.primitive, log_target))


def _errors(
    x: Tensor[Float], target: Tensor[Float], weight: Tensor[Float] | None = None
) -> Tensor[Float]:
    """`x - target`, in float32 for float16, with 0 for one that is not finite and has no weight."""
    x, target, weight = align("errors", Float, x, target, weight, optional=(2,), lift=False)
    errors = x.cast(working_dtype(x.dtype)) - target.cast(working_dtype(x.dtype))
    return errors if weight is None else F._masked(errors, weight.detach())


def _huber(error: Tensor[Float], delta: float) -> Tensor[Float]:
    """Half the square of `error` up to `delta`, and the tangent line beyond."""
    check.kind("huber", error, Float)
    delta = check.number("huber", "delta", delta)
    return error.wrap(error.backend._huber(error.primitive, delta))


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


def _reduce_losses(
    losses: Tensor[Float],
    reduction: Literal["none", "mean", "sum"],
    dtype: DTypeLike,
    weight: Tensor[Float] | None = None,
) -> Tensor[Float]:
    """The losses, their mean or their sum, in `dtype`. The mean is over the total of `weight`, if
    given.
    """
    losses, weight = align("reduce_losses", Float, losses, weight, optional=(1,), lift=False)
    check.choice("reduce_losses", "reduction", reduction, "none", "mean", "sum")
    dtype = check.dtype("reduce_losses", dtype, losses.backend, Float)
    if reduction == "mean":
        wide = working_dtype(losses.dtype)
        total = losses.mean() if weight is None else losses.sum(dtype=wide) / weight.sum(dtype=wide)
        return total.cast(dtype)
    return (losses.sum() if reduction == "sum" else losses).cast(dtype)


def _surprise(x: Tensor[Float] | float, target: Tensor[Float] | float) -> Tensor[Float]:
    """The cross entropy between two probabilities, with each logarithm held above -100."""
    x, target = unify("surprise", Float, x, target)
    return x.wrap(x.backend._surprise(x.primitive, target.primitive))


@autocast_wide
@composite_op
def binary_cross_entropy(
    x: Tensor[Float],
    target: Tensor[Float],
    weight: Tensor[Float] | None = None,
    *,
    reduction: Literal["none", "mean", "sum"] = "mean",
) -> Tensor[Float]:
    """The cross entropy between the probabilities `target` and `x`, at most 100 an element.

    `weight` scales each element's loss, and broadcasts to `x`. An `x` or a `target` outside [0,
    1] makes the loss and its gradients NaN, unless its weight is 0.

    Args:
        x: A tensor of kind Float.
        target: A tensor of kind Float.
        weight: A tensor of kind Float, or None.
        reduction: "none", "mean" or "sum".

    Needs:
        target.shape == x.shape

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.5, 0.0, 1.0])
        >>> target = fw.tensor([1.0, 1.0, 1.0])
        >>> fw.testing.assert_close(fw.binary_cross_entropy(x, target, reduction="none"), [0.693147181, 100.0, 0.0])
    """
    x, target, weight = align(
        "binary_cross_entropy", Float, x, target, weight, optional=(2,), lift=False
    )
    check.choice("binary_cross_entropy", "reduction", reduction, "none", "mean", "sum")
    if target.shape != x.shape:
        raise ValueError(
            f"binary_cross_entropy: target needs the shape of x, {x.shape}, got {target.shape}"
        )
    if (
        weight is not None
        and check.broadcast("binary_cross_entropy", x.shape, weight.shape) != x.shape
    ):
        raise ValueError(
            f"binary_cross_entropy: a weight of shape {weight.shape} does not fit shape {x.shape}"
        )
    dtype = working_dtype(x.dtype)
    losses = F._surprise(x.cast(dtype), target.cast(dtype))
    return F._reduce_losses(
        losses if weight is None else F._times(losses, weight.cast(dtype)), reduction, x.dtype
    )


@autocast_wide
@composite_op
def binary_cross_entropy_with_logits(
    x: Tensor[Float],
    target: Tensor[Float],
    weight: Tensor[Float] | None = None,
    *,
    reduction: Literal["none", "mean", "sum"] = "mean",
    pos_weight: Tensor[Float] | None = None,
) -> Tensor[Float]:
    """The cross entropy between the probabilities `target` and `sigmoid(x)`.

    `weight` scales each element's loss, and `pos_weight` its positive term. Both broadcast to
    `x`.

    Args:
        x: A tensor of kind Float.
        target: A tensor of kind Float.
        weight: A tensor of kind Float, or None.
        reduction: "none", "mean" or "sum".
        pos_weight: A tensor of kind Float, or None.

    Needs:
        target.shape == x.shape

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 200.0, -200.0])
        >>> target = fw.tensor([1.0, 0.0, 0.0])
        >>> fw.testing.assert_close(fw.binary_cross_entropy_with_logits(x, target, reduction="none"), [0.693147181, 200.0, 0.0])
    """
    x, target, weight, pos_weight = align(
        "binary_cross_entropy_with_logits",
        Float,
        x,
        target,
        weight,
        pos_weight,
        optional=(2, 3),
        lift=False,
    )
    check.choice("binary_cross_entropy_with_logits", "reduction", reduction, "none", "mean", "sum")
    if target.shape != x.shape:
        raise ValueError(
            f"binary_cross_entropy_with_logits: target needs the shape of x, {x.shape}, got {target.shape}"
        )
    for factor in (weight, pos_weight):
        if (
            factor is not None
            and check.broadcast("binary_cross_entropy_with_logits", x.shape, factor.shape)
            != x.shape
        ):
            raise ValueError(
                f"binary_cross_entropy_with_logits: a weight of shape {factor.shape} does not fit shape {x.shape}"
            )
    dtype = working_dtype(x.dtype)
    logits, wanted = x.cast(dtype), target.cast(dtype)
    if weight is not None:
        weight = weight.cast(dtype)
        logits, wanted = F._masked(logits, weight.detach()), F._masked(wanted, weight.detach())
    positive = wanted if pos_weight is None else wanted * pos_weight.cast(dtype)
    losses = F._times(wanted - 1, (-logits).logsigmoid()) - F._times(positive, logits.logsigmoid())
    return F._reduce_losses(
        losses if weight is None else F._times(losses, weight), reduction, x.dtype
    )


@autocast_wide
@composite_op
def cosine_embedding_loss(
    x1: Tensor[Float],
    x2: Tensor[Float],
    target: Tensor[NumericT],
    margin: float = 0.0,
    *,
    reduction: Literal["none", "mean", "sum"] = "mean",
) -> Tensor[Float]:
    """1 less the cosine of each pair where `target` is 1; and where that is -1, how far the cosine
    is above `margin`.

    Args:
        x1: A tensor of kind Float and shape `[..., D]`.
        x2: A tensor of kind Float and shape `[..., D]`.
        target: A tensor of kind Float or Int and shape `[...]`. It gets no gradient.
        reduction: "none", "mean" or "sum".

    Example:
        >>> import framework as fw
        >>> x1 = fw.tensor([[1.0, 0.0]])
        >>> x2 = fw.tensor([[3.0, 4.0]])
        >>> target = fw.tensor([1])
        >>> fw.testing.assert_close(fw.cosine_embedding_loss(x1, x2, target), 0.4)
    """
    x1, x2, target = align(
        "cosine_embedding_loss", (Float, Float, Numeric), x1, x2, target, lift=False
    )
    check.untracked("cosine_embedding_loss", "target", target)
    check_sizes(
        "cosine_embedding_loss",
        "x1[..., D], x2[..., D], target[...]",
        x1.shape,
        x2.shape,
        target.shape,
    )
    margin = check.number("cosine_embedding_loss", "margin", margin)
    check.choice("cosine_embedding_loss", "reduction", reduction, "none", "mean", "sum")
    a, b = [x.cast(working_dtype(x.dtype)) for x in (x1, x2)]
    cosine = (a * b).sum(-1) * ((a * a).sum(-1) + 1e-12).rsqrt() * ((b * b).sum(-1) + 1e-12).rsqrt()
    losses = F.where(
        target == 1, 1 - cosine, F.where(target + 1 == 0, F.clamp(cosine - margin, min=0), 0.0)
    )
    return F._reduce_losses(losses, reduction, x1.dtype)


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
def ctc_loss(
    log_probs: Tensor[Float],
    targets: Tensor[Int],
    input_lengths: Tensor[Int],
    target_lengths: Tensor[Int],
    blank: int = 0,
    reduction: Literal["none", "mean", "sum"] = "mean",
    zero_infinity: bool = False,
) -> Tensor[Float]:
    """Connectionist temporal classification: minus the log-probability of each target, over all its
    alignments.

    `log_probs` is (time, [batch,] classes). `targets` has a padded row for each sequence, or all
    their labels end to end. The mean divides each loss by its target's length first. A target
    that has no alignment has a loss of inf, or of 0 with `zero_infinity`, and a gradient of 0.

    Args:
        log_probs: A tensor of kind Float.
        targets: A tensor of kind Int.
        input_lengths: A tensor of kind Int.
        target_lengths: A tensor of kind Int.
        reduction: "none", "mean" or "sum".

    Needs:
        log_probs.ndim in (2, 3) and targets.ndim in (1, 2)

    Example:
        >>> import framework as fw
        >>> log_probs = fw.tensor([[-0.6931471805599453, -0.6931471805599453], [-0.6931471805599453, -0.6931471805599453]])
        >>> targets = fw.tensor([1])
        >>> input_lengths = fw.tensor(2)
        >>> target_lengths = fw.tensor(1)
        >>> fw.testing.assert_close(fw.ctc_loss(log_probs, targets, input_lengths, target_lengths), 0.2876820724517809)
    """
    log_probs, targets, input_lengths, target_lengths = align(
        "ctc_loss",
        (Float, Int, Int, Int),
        log_probs,
        targets,
        input_lengths,
        target_lengths,
        lift=False,
    )
    blank = check.integer("ctc_loss", "blank", blank)
    check.choice("ctc_loss", "reduction", reduction, "none", "mean", "sum")
    zero_infinity = check.flag("ctc_loss", "zero_infinity", zero_infinity)
    if not (log_probs.ndim in (2, 3) and targets.ndim in (1, 2)):
        raise ValueError(
            f"ctc_loss: needs log_probs of (time, [batch,] classes) and targets of 1 or 2 axes, got {log_probs.shape} and {targets.shape}"
        )
    if stored := widening.narrow_dtype(log_probs):
        log_probs = widening.widen(log_probs)
    batch = log_probs if log_probs.ndim == 3 else log_probs.unsqueeze(1)
    steps, counts = input_lengths.reshape(-1), target_lengths.reshape(-1)
    labels = targets
    if targets.ndim == 1 and log_probs.ndim == 2:
        labels = targets.unsqueeze(0)
    elif targets.ndim == 1:
        total = counts.sum().item()
        if total != targets.shape[0]:
            raise ValueError(
                f"ctc_loss: target_lengths add up to {total}, but there are {targets.shape[0]} targets"
            )
        starts = counts.cumsum(0) - counts
        places = starts.unsqueeze(1) + F.arange(
            max(index_checks.bounds_of(counts)[1], 0), backend=log_probs.backend
        )
        labels = F._index_select(targets, 0, places.reshape(-1)).reshape(places.shape)
    losses = F._ctc_losses(batch, labels, steps, counts, blank)
    if zero_infinity:
        losses = F.where(losses == math.inf, 0, losses)
    if reduction == "mean":
        return widening.narrow((losses / F.maximum(counts, 1).cast(losses.dtype)).mean(), stored)
    return widening.narrow(
        losses if reduction == "none" and log_probs.ndim == 3 else losses.sum(), stored
    )


@autocast_wide
@composite_op
def gaussian_nll_loss(
    x: Tensor[Float],
    target: Tensor[Float],
    var: Tensor[Float] | float,
    full: bool = False,
    eps: float = 1e-06,
    reduction: Literal["none", "mean", "sum"] = "mean",
) -> Tensor[Float]:
    """The negative log-likelihood of `target` at the means `x` and the variances `var`.

    `var` has the shape of `x`, or lacks its last axis. It counts as at least `eps`. `full` adds
    the constant term.

    Args:
        x: A tensor of kind Float.
        target: A tensor of kind Float.
        var: A tensor of kind Float, or a number.
        reduction: "none", "mean" or "sum".

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0])
        >>> target = fw.tensor([3.0])
        >>> var = fw.tensor([1.0])
        >>> fw.testing.assert_close(fw.gaussian_nll_loss(x, target, var), 2.0)
    """
    var = as_tensor("gaussian_nll_loss", var, like=x)
    x, target, var = align("gaussian_nll_loss", Float, x, target, var, lift=False)
    full = check.flag("gaussian_nll_loss", "full", full)
    eps = check.number("gaussian_nll_loss", "eps", eps)
    check.choice("gaussian_nll_loss", "reduction", reduction, "none", "mean", "sum")
    if holds_anywhere(var < 0):
        raise ValueError("gaussian_nll_loss: var has a negative entry")
    mean, observed, variance = [each.cast(working_dtype(x.dtype)) for each in (x, target, var)]
    if var.ndim and var.shape == x.shape[:-1]:
        variance = variance.unsqueeze(-1)
    if variance.ndim not in (0, x.ndim) or not fits_within(variance.shape, x.shape):
        raise ValueError(
            f"gaussian_nll_loss: var of shape {var.shape} does not fit shape {x.shape}"
        )
    # The gradient goes on to a variance that is too small, so that it can grow.
    variance = F.where(variance < eps, eps + (variance - variance.detach()), variance)
    losses = 0.5 * (variance.log() + (mean - observed).square() / variance)
    return F._reduce_losses(
        losses + 0.5 * math.log(2 * math.pi) if full else losses, reduction, x.dtype
    )


@autocast_wide
@composite_op
def huber_loss(
    x: Tensor[Float],
    target: Tensor[Float],
    reduction: Literal["none", "mean", "sum"] = "mean",
    delta: float = 1.0,
    weight: Tensor[Float] | None = None,
) -> Tensor[Float]:
    """Half the squared error where that is below `delta`, and linear beyond.

    `weight` scales each element's loss; the mean still divides by the number of elements.

    Args:
        x: A tensor of kind Float.
        target: A tensor of kind Float.
        reduction: "none", "mean" or "sum".
        delta: Needs `delta > 0`.
        weight: A tensor of kind Float, or None.

    Needs:
        weight is None or weight.shape == x.shape

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.5, 3.0])
        >>> target = fw.tensor([0.0, 0.0])
        >>> fw.testing.assert_close(fw.huber_loss(x, target, reduction="none"), [0.125, 2.5])
    """
    x, target, weight = align("huber_loss", Float, x, target, weight, optional=(2,), lift=False)
    check.choice("huber_loss", "reduction", reduction, "none", "mean", "sum")
    delta = check.number("huber_loss", "delta", delta)
    check.holds("huber_loss", delta > 0, "delta > 0", delta=delta)
    if not (target.ndim in (0, x.ndim) and fits_within(target.shape, x.shape)):
        raise ValueError(
            f"huber_loss: target needs the shape of x, {x.shape}, got {target.shape}; only a 0-d target or its axes of size 1 broadcast"
        )
    if not (weight is None or weight.shape == x.shape):
        raise ValueError(f"huber_loss: weight needs shape {x.shape}, got {weight.shape}")
    weight = None if weight is None else weight.cast(working_dtype(x.dtype))
    losses = F._huber(F._errors(x, target, weight), delta)
    return F._reduce_losses(
        losses if weight is None else F._times(losses, weight), reduction, x.dtype
    )


@autocast_wide
@composite_op
def kl_div(
    x: Tensor[Float],
    target: Tensor[Float],
    *,
    reduction: Literal["none", "mean", "sum", "batchmean"] = "mean",
    log_target: bool = False,
) -> Tensor[Float]:
    """The Kullback-Leibler divergence of the log-probabilities `x` from the probabilities `target`.

    `"batchmean"` divides the sum by the size of the first axis, and so gives the mean divergence.
    With `log_target`, `target` holds logarithms too. A probability of 0 adds nothing, and has no
    gradient.

    Args:
        x: A tensor of kind Float.
        target: A tensor of kind Float.
        reduction: "none", "mean", "sum" or "batchmean".

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[-2.0, -1.0]])
        >>> target = fw.tensor([[1.0, 0.0]])
        >>> fw.testing.assert_close(fw.kl_div(x, target, reduction="batchmean"), 2.0)
    """
    x, target = align("kl_div", Float, x, target, lift=False)
    check.choice("kl_div", "reduction", reduction, "none", "mean", "sum", "batchmean")
    log_target = check.flag("kl_div", "log_target", log_target)
    if not (target.ndim in (0, x.ndim) and fits_within(target.shape, x.shape)):
        raise ValueError(
            f"kl_div: target needs the shape of x, {x.shape}, got {target.shape}; only a 0-d target or its axes of size 1 broadcast"
        )
    dtype = working_dtype(x.dtype)
    losses = F._divergence(x.cast(dtype), target.cast(dtype), log_target)
    if reduction == "batchmean":
        return (losses.sum() / (x.shape[0] if x.ndim else 1)).cast(x.dtype)
    return F._reduce_losses(losses, reduction, x.dtype)


@autocast_wide
@composite_op
def l1_loss(
    x: Tensor[Float],
    target: Tensor[Float],
    *,
    reduction: Literal["none", "mean", "sum"] = "mean",
    weight: Tensor[Float] | None = None,
) -> Tensor[Float]:
    """The absolute error. With a `weight` for each element, the mean is the weighted mean.

    Args:
        x: A tensor of kind Float.
        target: A tensor of kind Float.
        reduction: "none", "mean" or "sum".
        weight: A tensor of kind Float, or None.

    Needs:
        weight is None or weight.shape == x.shape

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 400.0, 0.0])
        >>> target = fw.tensor([1.0, 2.0, 0.0, 0.0])
        >>> fw.testing.assert_close(fw.l1_loss(x, target), 100.0)
    """
    x, target, weight = align("l1_loss", Float, x, target, weight, optional=(2,), lift=False)
    check.choice("l1_loss", "reduction", reduction, "none", "mean", "sum")
    if not (target.ndim in (0, x.ndim) and fits_within(target.shape, x.shape)):
        raise ValueError(
            f"l1_loss: target needs the shape of x, {x.shape}, got {target.shape}; only a 0-d target or its axes of size 1 broadcast"
        )
    if not (weight is None or weight.shape == x.shape):
        raise ValueError(f"l1_loss: weight needs shape {x.shape}, got {weight.shape}")
    weight = None if weight is None else weight.cast(working_dtype(x.dtype))
    errors = F._errors(x, target, weight).abs()
    return F._reduce_losses(
        errors if weight is None else errors * weight, reduction, x.dtype, weight
    )


@autocast_wide
@composite_op
def margin_ranking_loss(
    x1: Tensor[Float],
    x2: Tensor[Float],
    target: Tensor[NumericT],
    margin: float = 0.0,
    *,
    reduction: Literal["none", "mean", "sum"] = "mean",
) -> Tensor[Float]:
    """How far `x1` falls short of being above `x2` by `margin` where `target` is 1, or below it
    where that is -1.

    Args:
        x1: A tensor of kind Float.
        x2: A tensor of kind Float.
        target: A tensor of kind Float or Int. It gets no gradient.
        reduction: "none", "mean" or "sum".

    Needs:
        x1.ndim == x2.ndim == target.ndim

    Example:
        >>> import framework as fw
        >>> x1 = fw.tensor([1.0, 1.0])
        >>> x2 = fw.tensor([3.0, 3.0])
        >>> target = fw.tensor([1, -1])
        >>> fw.testing.assert_close(fw.margin_ranking_loss(x1, x2, target), 1.0)
    """
    x1, x2, target = align(
        "margin_ranking_loss", (Float, Float, Numeric), x1, x2, target, lift=False
    )
    check.untracked("margin_ranking_loss", "target", target)
    margin = check.number("margin_ranking_loss", "margin", margin)
    check.choice("margin_ranking_loss", "reduction", reduction, "none", "mean", "sum")
    if not x1.ndim == x2.ndim == target.ndim:
        raise ValueError(
            f"margin_ranking_loss: needs as many axes in each, got shapes {x1.shape}, {x2.shape} and {target.shape}"
        )
    dtype = working_dtype(x1.dtype)
    lead = (x1.cast(dtype) - x2.cast(dtype)) * target.cast(dtype)
    return F._reduce_losses(F.clamp(margin - lead, min=0), reduction, x1.dtype)


@autocast_wide
@composite_op
def mse_loss(
    x: Tensor[Float],
    target: Tensor[Float],
    *,
    reduction: Literal["none", "mean", "sum"] = "mean",
    weight: Tensor[Float] | None = None,
) -> Tensor[Float]:
    """The squared error. With a `weight` for each element, the mean is the weighted mean.

    Args:
        x: A tensor of kind Float.
        target: A tensor of kind Float.
        reduction: "none", "mean" or "sum".
        weight: A tensor of kind Float, or None.

    Needs:
        weight is None or weight.shape == x.shape

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 400.0, 0.0])
        >>> target = fw.tensor([1.0, 2.0, 0.0, 0.0])
        >>> fw.testing.assert_close(fw.mse_loss(x, target), 40000.0)
    """
    x, target, weight = align("mse_loss", Float, x, target, weight, optional=(2,), lift=False)
    check.choice("mse_loss", "reduction", reduction, "none", "mean", "sum")
    if not (target.ndim in (0, x.ndim) and fits_within(target.shape, x.shape)):
        raise ValueError(
            f"mse_loss: target needs the shape of x, {x.shape}, got {target.shape}; only a 0-d target or its axes of size 1 broadcast"
        )
    if not (weight is None or weight.shape == x.shape):
        raise ValueError(f"mse_loss: weight needs shape {x.shape}, got {weight.shape}")
    weight = None if weight is None else weight.cast(working_dtype(x.dtype))
    errors = F._errors(x, target, weight)
    if weight is None and reduction != "none":
        return F._mean_square(errors, None, False, x.numel() if reduction == "mean" else 1).cast(
            x.dtype
        )
    return F._reduce_losses(
        F._times(errors, errors if weight is None else errors * weight), reduction, x.dtype, weight
    )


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


@autocast_wide
@composite_op
def poisson_nll_loss(
    x: Tensor[Float],
    target: Tensor[Float],
    log_input: bool = True,
    full: bool = False,
    *,
    eps: float = 1e-08,
    reduction: Literal["none", "mean", "sum"] = "mean",
) -> Tensor[Float]:
    """The negative log-likelihood of the counts `target` at the rates `x`, or with `log_input` at
    `exp(x)`.

    `full` adds Stirling's estimate of the term that does not depend on `x`.

    Args:
        x: A tensor of kind Float.
        target: A tensor of kind Float.
        reduction: "none", "mean" or "sum".

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0])
        >>> target = fw.tensor([2.0])
        >>> fw.testing.assert_close(fw.poisson_nll_loss(x, target), 1.0)
    """
    x, target = align("poisson_nll_loss", Float, x, target, lift=False)
    log_input = check.flag("poisson_nll_loss", "log_input", log_input)
    full = check.flag("poisson_nll_loss", "full", full)
    eps = check.number("poisson_nll_loss", "eps", eps)
    check.choice("poisson_nll_loss", "reduction", reduction, "none", "mean", "sum")
    rate, count = [each.cast(working_dtype(x.dtype)) for each in (x, target)]
    losses = rate.exp() - count * rate if log_input else rate - count * (rate + eps).log()
    if full:
        many = F.where(count > 1, count, 1.0)
        losses = losses + F.where(
            count > 1, many * many.log() - many + 0.5 * (2 * math.pi * many).log(), 0.0
        )
    return F._reduce_losses(losses, reduction, x.dtype)


@autocast_wide
@composite_op
def smooth_l1_loss(
    x: Tensor[Float],
    target: Tensor[Float],
    *,
    reduction: Literal["none", "mean", "sum"] = "mean",
    beta: float = 1.0,
) -> Tensor[Float]:
    """The absolute error less `beta / 2`, rounded off by a parabola where it is below `beta`.

    Args:
        x: A tensor of kind Float.
        target: A tensor of kind Float.
        reduction: "none", "mean" or "sum".
        beta: Needs `beta >= 0`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 5.0])
        >>> target = fw.tensor([0.0, 0.0])
        >>> fw.testing.assert_close(fw.smooth_l1_loss(x, target, reduction="none", beta=2.0), [0.25, 4.0])
    """
    x, target = align("smooth_l1_loss", Float, x, target, lift=False)
    check.choice("smooth_l1_loss", "reduction", reduction, "none", "mean", "sum")
    beta = check.number("smooth_l1_loss", "beta", beta)
    check.holds("smooth_l1_loss", beta >= 0, "beta >= 0", beta=beta)
    if not (target.ndim in (0, x.ndim) and fits_within(target.shape, x.shape)):
        raise ValueError(
            f"smooth_l1_loss: target needs the shape of x, {x.shape}, got {target.shape}; only a 0-d target or its axes of size 1 broadcast"
        )
    errors = F._errors(x, target)
    return F._reduce_losses(
        F._huber(errors, beta) / beta if beta else errors.abs(), reduction, x.dtype
    )


@autocast_wide
@composite_op
def triplet_margin_loss(
    anchor: Tensor[Float],
    positive: Tensor[Float],
    negative: Tensor[Float],
    margin: float = 1.0,
    p: float = 2.0,
    eps: float = 1e-06,
    swap: bool = False,
    *,
    reduction: Literal["none", "mean", "sum"] = "mean",
) -> Tensor[Float]:
    """How far `positive` falls short of being nearer to `anchor` than `negative` is, by `margin`.

    With `swap`, the distance from `positive` to `negative` counts where it is the less.

    Args:
        anchor: A tensor of kind Float.
        positive: A tensor of kind Float.
        negative: A tensor of kind Float.
        margin: Needs `margin > 0`.
        reduction: "none", "mean" or "sum".

    Needs:
        anchor.ndim == positive.ndim == negative.ndim > 0

    Example:
        >>> import framework as fw
        >>> anchor = fw.tensor([0.0, 0.0])
        >>> positive = fw.tensor([3.0, 4.0])
        >>> negative = fw.tensor([0.0, 2.0])
        >>> fw.testing.assert_close(fw.triplet_margin_loss(anchor, positive, negative, eps=0.0), 4.0)
    """
    anchor, positive, negative = align(
        "triplet_margin_loss", Float, anchor, positive, negative, lift=False
    )
    margin = check.number("triplet_margin_loss", "margin", margin)
    p = check.number("triplet_margin_loss", "p", p)
    eps = check.number("triplet_margin_loss", "eps", eps)
    swap = check.flag("triplet_margin_loss", "swap", swap)
    check.choice("triplet_margin_loss", "reduction", reduction, "none", "mean", "sum")
    check.holds("triplet_margin_loss", margin > 0, "margin > 0", margin=margin)
    if not anchor.ndim == positive.ndim == negative.ndim > 0:
        raise ValueError(
            f"triplet_margin_loss: needs as many axes in each, got shapes {anchor.shape}, {positive.shape} and {negative.shape}"
        )
    center, near, far = [x.cast(working_dtype(x.dtype)) for x in (anchor, positive, negative)]
    apart = F.pairwise_distance(center, far, p, eps)
    if swap:
        apart = F.minimum(apart, F.pairwise_distance(near, far, p, eps))
    return F._reduce_losses(
        F.clamp(margin + F.pairwise_distance(center, near, p, eps) - apart, min=0),
        reduction,
        anchor.dtype,
    )

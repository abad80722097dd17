"""PyTorch has no gradient for the weights, so tracked ones scale its unweighted loss.

It gives a masked element of a target a gradient of NaN, where ours is 0, so those are detached.
"""

import torch
from torch.nn import functional


def kl_div(x, target, reduction="mean", log_target=False):
    target = target if log_target else target.where(target != 0, target.detach())
    return functional.kl_div(x, target, reduction=reduction, log_target=log_target)


def binary_cross_entropy(x, target, weight=None, reduction="mean"):
    target = target if weight is None else target.where(weight != 0, target.detach())
    if not any(each is not None and each.requires_grad for each in (target, weight)):
        return functional.binary_cross_entropy(x, target, weight, reduction=reduction)
    # At an `x` of 0 or 1 the loss is linear in the target, and PyTorch's gradient is infinite.
    held, fixed = (x == 0) | (x == 1), target.detach()
    losses = functional.binary_cross_entropy(x, fixed.where(held, target), reduction="none")
    losses = losses + held * (target - fixed) * (100 - 200 * x.detach())
    losses = losses if weight is None else losses * weight
    return {"none": losses, "sum": losses.sum(), "mean": losses.mean()}[reduction]


def binary_cross_entropy_with_logits(x, target, weight=None, reduction="mean", pos_weight=None):
    function = functional.binary_cross_entropy_with_logits
    if not any(each is not None and each.requires_grad for each in (weight, pos_weight)):
        return function(x, target, weight, reduction=reduction, pos_weight=pos_weight)
    losses = function(x, target, reduction="none")
    if pos_weight is not None:
        losses = losses - (pos_weight - 1) * target * functional.logsigmoid(x)
    losses = losses if weight is None else losses * weight
    return {"none": losses, "sum": losses.sum(), "mean": losses.mean()}[reduction]


def ctc_loss(log_probs, targets, *lengths, blank=0, reduction="mean", zero_infinity=False):
    """PyTorch's gradient is the true one only after it has gone through a log_softmax."""
    normalized, (steps, counts) = log_probs.log_softmax(-1), lengths
    plain = functional.ctc_loss(log_probs.detach(), targets, *lengths, blank, "none")
    losses = functional.ctc_loss(normalized, targets, *lengths, blank, "none", True)
    # Each path takes one class a step, so normalizing a step moves all paths alike.
    shifts = functional.pad(log_probs.logsumexp(-1).cumsum(0).movedim(0, -1), (1, 0))
    losses = losses - shifts.gather(-1, steps.reshape(*plain.shape, 1)).squeeze(-1)
    losses = losses.where(plain.isfinite(), 0 if zero_infinity else plain)
    if reduction == "mean":
        return (losses / counts.clamp(min=1)).mean()
    return losses.sum() if reduction == "sum" else losses


def cosine_embedding_loss(x1, x2, target, margin=0.0, reduction="mean"):
    """PyTorch takes one axis of pairs at most."""
    pairs = [x.reshape(target.numel(), x.shape[-1]) for x in (x1, x2)]
    found = functional.cosine_embedding_loss(*pairs, target.flatten(), margin, reduction=reduction)
    return found.reshape(target.shape) if reduction == "none" else found


def poisson_nll_loss(x, target, log_input=True, full=False, **options):
    """With `full`, PyTorch's gradient of a target of 0 is NaN. The term that it adds is 0 up to 1."""
    found = functional.poisson_nll_loss(x, target, log_input, False, **options)
    if not full:
        return found
    x, many = torch.broadcast_tensors(x.detach(), target.where(target > 1, 1.0))
    more, less = (
        functional.poisson_nll_loss(x * 0, many, True, f, **options) for f in (True, False)
    )
    return found + (more - less)


def nll_loss(x, target, weight=None, ignore_index=-100, reduction="mean"):
    if weight is None or not weight.requires_grad:
        return functional.nll_loss(x, target, weight, None, ignore_index, None, reduction)
    shares = weight[target].where(target != ignore_index, 0)
    losses = shares * functional.nll_loss(x, target, ignore_index=ignore_index, reduction="none")
    return {"none": losses, "sum": losses.sum(), "mean": losses.sum() / shares.sum()}[reduction]

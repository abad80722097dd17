"""PyTorch has no gradient for the weights, so tracked ones scale its unweighted loss."""

from torch.nn import functional


def binary_cross_entropy(x, target, weight=None, reduction="mean"):
    if weight is None or not weight.requires_grad:
        return functional.binary_cross_entropy(x, target, weight, reduction=reduction)
    losses = functional.binary_cross_entropy(x, target, reduction="none") * weight
    return {"none": losses, "sum": losses.sum(), "mean": losses.mean()}[reduction]

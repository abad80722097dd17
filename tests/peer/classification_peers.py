"""PyTorch has no gradient for the class weights, so tracked ones scale its unweighted loss."""

from torch.nn import functional


def nll_loss(x, target, weight=None, ignore_index=-100, reduction="mean"):
    if weight is None or not weight.requires_grad:
        return functional.nll_loss(x, target, weight, None, ignore_index, None, reduction)
    shares = weight[target].where(target != ignore_index, 0)
    losses = shares * functional.nll_loss(x, target, ignore_index=ignore_index, reduction="none")
    return {"none": losses, "sum": losses.sum(), "mean": losses.sum() / shares.sum()}[reduction]
